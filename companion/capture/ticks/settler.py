"""From looks at a running game to ticks: every one once, none torn."""

from collections.abc import Callable

from companion.capture.attach import Clock
from companion.capture.ticks.cruise import cruise
from companion.capture.ticks.look import Look, Looker, counter_of, screen_of, timer_of
from companion.capture.ticks.noise import Noise
from companion.capture.ticks.rhythm import Rhythm
from companion.capture.ticks.row_maker import RowMaker
from companion.capture.ticks.schedule import FIRST_CHECK, IDLE_POLL, LEEWAY, POLL, STEADY, Schedule
from companion.capture.ticks.tearing import SteadyLook, Tearing, play_begins, play_breaks_off, scene_changed
from companion.game.layout import Screen
from companion.recording.doubts import Reason

PATIENCE = 2.0
"""Seconds for which the last tick stays open to correction when the game goes quiet inside a level."""
MAX_HELD = 12
MAX_COUNTER_STEP = 100
"""A counter that moves further than this outside a level has been set, not counted up."""
MID_BURST_LOOKS, MID_BURST_INTERVAL = 200, 10.0
"""Looks caught in mid-burst are common and alike, so after the first 200 one is kept every 10 seconds."""


class Settler:
    """Call `poll`, sleep for as long as it says, and take what it has found from `rows`."""

    def __init__(self, looker: Looker, rows: RowMaker, now: float) -> None:
        self.looker, self.rows = looker, rows
        self.look = Look()
        self._rhythm, self._noise = Rhythm(), Noise()
        self._tearing = Tearing(self._rhythm, self._noise)
        self.schedule = Schedule(self._rhythm)
        self._began = self._polled_at = self._poll_due = self._differed_at = self._changed_at = now
        self._quiet_until = self._burst_began = now
        """When we last looked before the newest burst of changes, and when we first saw it."""
        self._settled = True
        self._counter: int | None = None
        self._last_tick: int | None = None
        self._held: list[SteadyLook] = []
        """Everything seen under the newest tick's counter. Which is the tick is decided when the next comes."""
        self._between: SteadyLook | None = None
        self._mid_burst_allowance, self._mid_burst_kept_at = MID_BURST_LOOKS, now

    def poll(self, now: float) -> float:
        self.rows.held_back = False
        self.schedule.note_wake(late=now - self._poll_due)
        wait = self._look(now)
        self._poll_due = now + wait
        return wait

    def _look(self, now: float) -> float:
        look = self.looker.look()
        old, self.look = self.look, look
        if look != old and self._is_more_than_noise(old, now):
            self._note_change(old, now)
        elif not self._settled and now - self._changed_at >= STEADY:
            self._settled = True
            self._accept(look, now)
        elif self._settled and self._held:
            self._held[-1].last = now
        self._polled_at = now
        if not self._settled:
            return self.schedule.while_settling(self._changed_at + STEADY - now)
        return self._tend_tick(now) if self._held else self._tend_idle(look, now)

    def finish(self) -> None:
        self._close_tick(None)
        self.rows.finish()

    @property
    def may_cruise(self) -> bool:
        if self.schedule.watched and self.rows.tentative is None:  # the newest tick has yet to be shown
            return False
        return self.schedule.cruising and not self.schedule.watch_next_tick and self._settled and len(self._held) == 1

    def cruise(self, clock: Clock, going_on: Callable[[float], bool]) -> None:
        """Replaces the sleep after a poll, and takes ticks while nothing unusual happens. Then poll at once.

        While someone watches it takes just one, so that each is shown as it comes.
        """
        watched, newest, before = self.schedule.watched, self._held[0], self._tearing.before_burst
        ticks = cruise(self.looker, self.schedule, clock, newest, before, lambda now: not watched and going_on(now))
        for tick in ticks:
            self._tearing.keep(self._held[0].look)
            self.rows.keep_tick(self._held[0])
            self._held, self.look = [tick], tick.look
            self._last_tick = self._counter = counter = counter_of(tick.look) or 0
            self._differed_at = tick.first
            self.schedule.note_cruised_tick(counter)
        if watched and ticks:
            self._offer_when_safe(ticks[-1], ticks[-1].last)
        self._polled_at, self._poll_due = self._held[0].last, self._rhythm.due + FIRST_CHECK * self._rhythm.period

    def _is_more_than_noise(self, old: Look, now: float) -> bool:
        periods, self._differed_at = (now - self._differed_at) / self._rhythm.period, now
        return self._noise.matters(old, self.look, periods)

    def _note_change(self, old: Look, now: float) -> None:
        self._tearing.note_change(old, self.look, now)
        if self._settled:
            self._quiet_until, self._burst_began = self._polled_at, now
            if self.schedule.cruising and self.schedule.in_quiet_middle(now):
                self._quiet_until = max(self._polled_at, self._rhythm.due)  # we slept on purpose: no stall
        elif self._held and (self._mid_burst_allowance > 0 or now - self._mid_burst_kept_at > MID_BURST_INTERVAL):
            self._mid_burst_allowance, self._mid_burst_kept_at = self._mid_burst_allowance - 1, now
            self.rows.doubt(old, Reason.STILL_CHANGING, self._changed_at, self._polled_at)
        self._changed_at, self._settled = now, False

    def _accept(self, look: Look, now: float) -> None:
        counter = counter_of(look)
        is_tick = counter is not None and self._is_new_tick(look, counter)
        if is_tick and self._counter is None:
            self._count_ticks_before(look)
        if counter is not None:
            self._counter = counter
        same_tick = counter == self._last_tick and self._may_belong_to_tick(look)
        extras = self.looker.extras(look, is_tick or same_tick)
        seen = SteadyLook(look, extras, self._quiet_until, self._changed_at, now)
        if is_tick and counter is not None:
            self._begin_tick(seen, counter)
            return
        if self.schedule.cruising or not same_tick:
            self.schedule.note_surprise()
        if same_tick:
            self._held.append(seen)
        else:
            self._close_tick(None, play_broke_off=bool(self._held) and play_breaks_off(self._held[-1].look, look))
            self._rhythm.interrupt()
            self._tearing.before_burst = look
            self._keep_between(seen)

    def _begin_tick(self, seen: SteadyLook, counter: int) -> None:
        schedule, follows = self.schedule, counter - 1 == self._last_tick
        self._close_tick(seen)
        self._held, self._last_tick = [seen], counter
        game_stalls = self._tearing.has_stalled_for(LEEWAY * self._rhythm.period)
        if schedule.cruising and follows and schedule.on_the_beat(self._burst_began) and not game_stalls:
            schedule.note_cruised_tick(counter)
        else:
            if schedule.cruising or not follows:
                schedule.note_surprise()
            self._rhythm.note(counter, self._quiet_until, self._burst_began)
            schedule.note_timed_tick(game_stalls=game_stalls)
        schedule.watch_next_tick = schedule.cruising and self._tearing.looks_unfinished(seen.look)

    def _count_ticks_before(self, first: Look) -> None:
        """Until a moved build's pointers have been found, its ticks go by unseen."""
        since_attaching = int((self._changed_at - self._began) / self._rhythm.period)
        self.rows.count_missed_before_start(min(since_attaching, (timer_of(first) or 1) - 1))

    def _may_belong_to_tick(self, look: Look) -> bool:
        if not 0 < len(self._held) < MAX_HELD:
            return False
        newest = self._held[-1]
        if not scene_changed(newest.look, look):
            return True
        same_burst = self._quiet_until - newest.first < self._rhythm.period / 4
        return same_burst and (play_begins(newest.look, look) or play_breaks_off(newest.look, look))

    def _is_new_tick(self, look: Look, counter: int) -> bool:
        if counter in (self._counter, self._last_tick):
            return False
        playing = screen_of(look) in (Screen.LEVEL, None) and (timer_of(look) or 0) > 0
        return playing or (self._counter is not None and 0 < counter - self._counter < MAX_COUNTER_STEP)

    def _close_tick(self, following: SteadyLook | None, *, play_broke_off: bool = False) -> None:
        if not self._held:
            return
        play_broke_off = play_broke_off or play_breaks_off(self._held[0].look, self._held[-1].look)
        tick, doubted, later = self._tearing.choose(self._held, following, play_broke_off=play_broke_off)
        if tick:
            self.rows.keep_tick(tick)
        else:
            self.rows.drop_tick()
        if not later and following is None and screen_of(self._held[-1].look) in (Screen.PAUSED, Screen.CLEAR):
            self._keep_between(self._held[-1])  # the pause or clear screen has a row of its own, as it usually does
        for seen in later:
            if following is None or play_broke_off or following.first - seen.first > 3 * self._rhythm.period:
                self._keep_between(seen)
            else:
                doubted.append((seen, Reason.START_OF_NEXT))
        for seen, reason in doubted:
            self.rows.doubt(seen.look, reason, seen.first, seen.last)
        self._held = []

    def _keep_between(self, seen: SteadyLook) -> None:
        if any(seen.look) or self._between or self._last_tick is not None:
            seen.extras = self.looker.extras(seen.look, is_tick=False)
            self._between = seen
            self.rows.keep_between(seen)

    def _tend_tick(self, now: float) -> float:
        newest, period, schedule = self._held[-1], self._rhythm.period, self.schedule
        if now - newest.first > (PATIENCE if len(self._held) == 1 else 3 * period):
            self._close_tick(None)
            self._rhythm.interrupt()
            return IDLE_POLL
        if schedule.cruising and now > self._rhythm.due + period / 4:
            schedule.note_surprise()  # the next tick is late
        wait = schedule.after_tick(now, newest.first, long_stalls=self._tearing.long_stalls)
        may_be_the_tick = len(self._held) == 1 or newest.first < self._rhythm.due - period / 2
        if not self.may_cruise and self.rows.tentative is None and may_be_the_tick:
            wait = min(wait, self._offer_when_safe(newest, now))
        return max(wait, schedule.shortest_wait(now, newest.first))

    def _offer_when_safe(self, newest: SteadyLook, now: float) -> float:
        """Returns the longest that the next look may wait."""
        caution = self._tearing.wait_before_showing
        if (remaining := newest.first + caution - now) > 0:
            # A window draws a frame for each message, so the tick before waits a moment to go with this one.
            self.rows.held_back = not self.schedule.eager and remaining < self._rhythm.period / 2
            return min(remaining, caution / 3)  # a stall is measured from look to look, so keep looking
        if self._tearing.looks_unfinished(newest.look):
            return 2 * POLL
        self.rows.offer(newest)
        return PATIENCE

    def _tend_idle(self, look: Look, now: float) -> float:
        last = self._between
        if self.looker.has_watches and last and now - last.last >= self._rhythm.period:
            last.last = now
            if self.looker.extras(look, is_tick=False) != last.extras:
                self._keep_between(SteadyLook(look, b"", now, now, now))
        return self.schedule.with_no_ticks(screen_of(look))
