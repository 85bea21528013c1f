"""From looks at a running game to ticks: every one once, none torn."""

from collections.abc import Callable

from companion.capture.attach import Clock
from companion.capture.ticks.cruise import cruise
from companion.capture.ticks.look import Look, Looker, counter_of, screen_of, timer_of
from companion.capture.ticks.noise import Noise
from companion.capture.ticks.rhythm import Rhythm
from companion.capture.ticks.row_maker import RowMaker
from companion.capture.ticks.schedule import (
    EAGER_SETTLE,
    FIRST_CHECK,
    IDLE_POLL,
    LEEWAY,
    MENU_POLL,
    POLL,
    SETTLE,
    STEADY,
    Schedule,
)
from companion.capture.ticks.tearing import (
    SteadyLook,
    Tearing,
    may_be_in_a_level,
    play_begins,
    play_breaks_off,
    scene_changed,
)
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
    """Call `advance` again and again, and take what it has found from `rows`."""

    def __init__(self, looker: Looker, rows: RowMaker, clock: Clock) -> None:
        self.looker, self.rows, self._clock = looker, rows, clock
        self.look = Look()
        self._rhythm, self._noise = Rhythm(), Noise()
        self._tearing = Tearing(self._rhythm, self._noise)
        self.schedule = Schedule(self._rhythm)
        now = clock.perf_counter()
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

    def advance(self, going_on: Callable[[float], bool]) -> None:
        """Sleeps until it is time for a look, and takes it. Unwatched, it may take many ticks while `going_on(now)`."""
        self.rows.held_back = False
        if not self._may_cruise:
            now = self._clock.perf_counter()
            self._poll_due = max(self._poll_due, now)  # our own slowness is no late wake
            self._clock.sleep(self._poll_due - now)
        elif self._cruise(going_on):
            return
        now = self._clock.perf_counter()
        self.schedule.note_wake(late=now - self._poll_due)
        self._poll_due = now + self._look(now)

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
            return EAGER_SETTLE if self.schedule.eager else SETTLE
        return self._tend_tick(now) if self._held else self._tend_idle(look, now)

    def finish(self) -> None:
        self._close_tick(None)
        self.rows.finish()

    @property
    def _may_cruise(self) -> bool:
        schedule = self.schedule
        yet_to_show = schedule.watched and self.rows.tentative is None
        return schedule.cruising and not schedule.eager and not yet_to_show

    def _cruise(self, going_on: Callable[[float], bool]) -> bool:
        """Returns whether all went as expected. While someone watches it takes one tick, to show it as it comes."""
        schedule, ticks = self.schedule, []
        before = self._tearing.before_burst
        for tick in cruise(self.looker, self._rhythm, self._noise, self._clock, self._held[0], before):
            ticks.append(tick)
            if schedule.watched or not going_on(tick.last):
                break
        else:
            schedule.cruising = False
        for tick in ticks:
            self._tearing.keep(self._held[0].look)
            self.rows.keep_tick(self._held[0])
            self._held = [tick]
        newest = self._held[0]
        self.look, self._differed_at, self._polled_at = newest.look, newest.first, newest.last
        self._last_tick = self._counter = counter_of(newest.look)
        self._rhythm.assume_on_time(self._counter)
        if not schedule.cruising:
            self._poll_due = self._rhythm.due + self._rhythm.slack + FIRST_CHECK * self._rhythm.period
            return False
        self._poll_due = newest.last
        if schedule.watched:
            self._offer_when_safe(newest, newest.last)
        return True

    def _is_more_than_noise(self, old: Look, now: float) -> bool:
        periods, self._differed_at = (now - self._differed_at) / self._rhythm.period, now
        return self._noise.matters(old, self.look, periods)

    def _note_change(self, old: Look, now: float) -> None:
        if self._settled:
            self._quiet_until, self._burst_began = self._polled_at, now
        elif self._held and (self._mid_burst_allowance > 0 or now - self._mid_burst_kept_at > MID_BURST_INTERVAL):
            self._mid_burst_allowance, self._mid_burst_kept_at = self._mid_burst_allowance - 1, now
            self.rows.doubt(old, Reason.STILL_CHANGING, self._changed_at, self._polled_at)
        self._changed_at = now
        self._settled = self.schedule.cruising = False

    def _accept(self, look: Look, now: float) -> None:
        counter = counter_of(look)
        is_tick = look.world is not None and self._is_new_tick(look, counter)
        if is_tick and self._counter is None:
            self._count_ticks_before(look)
        if look.world:
            self._counter = counter
        same_tick = counter == self._last_tick and self._may_belong_to_tick(look)
        extras = self.looker.extras(look, is_tick or same_tick)
        seen = SteadyLook(look, extras, self._quiet_until, self._changed_at, now)
        if is_tick:
            self._begin_tick(seen, counter)
        elif same_tick:
            self._held.append(seen)
        else:
            self._close_tick(None, play_broke_off=bool(self._held) and play_breaks_off(self._held[-1].look, look))
            self._rhythm.interrupt()
            self._tearing.before_burst = look
            self._keep_between(seen)

    def _begin_tick(self, seen: SteadyLook, counter: int) -> None:
        self._close_tick(seen)
        game_stalls = self._tearing.has_stalled_for(LEEWAY * self._rhythm.period)
        trusted = counter - 1 == self._last_tick and not game_stalls and not self._tearing.looks_unfinished(seen.look)
        self._held, self._last_tick = [seen], counter
        self.schedule.note_tick(self._quiet_until, self._burst_began, trusted=trusted)
        self._rhythm.note(counter, self._quiet_until, self._burst_began)

    def _count_ticks_before(self, first: Look) -> None:
        """Until a moved build's pointers have been found, its ticks go by unseen."""
        since_attaching = int((self._changed_at - self._began) / self._rhythm.period)
        self.rows.count_missed_before_start(min(since_attaching, max(timer_of(first) - 1, 0)))

    def _may_belong_to_tick(self, look: Look) -> bool:
        if not 0 < len(self._held) < MAX_HELD:
            return False
        newest = self._held[-1]
        if not scene_changed(newest.look, look):
            return True
        same_burst = self._quiet_until - newest.first < self._rhythm.period / 2
        return same_burst and (play_begins(newest.look, look) or play_breaks_off(newest.look, look))

    def _is_new_tick(self, look: Look, counter: int) -> bool:
        if counter in (self._counter, self._last_tick):
            return False
        playing = may_be_in_a_level(look) and timer_of(look) > 0
        return playing or (self._counter is not None and 0 < counter - self._counter < MAX_COUNTER_STEP)

    def _close_tick(self, next_tick: SteadyLook | None, *, play_broke_off: bool = False) -> None:
        if not self._held:
            return
        play_broke_off = play_broke_off or play_breaks_off(self._held[0].look, self._held[-1].look)
        tick, doubted, later = self._tearing.choose(self._held, next_tick, play_broke_off=play_broke_off)
        if tick:
            self.rows.keep_tick(tick)
        else:
            self.rows.drop_tick()
        if not later and next_tick is None and screen_of(self._held[-1].look) in (Screen.PAUSED, Screen.CLEAR):
            self._keep_between(self._held[-1])  # the pause or clear screen has a row of its own, as it usually does
        for seen in later:
            if next_tick is None or play_broke_off or next_tick.first - seen.first > 3 * self._rhythm.period:
                self._keep_between(seen)
            else:
                doubted.append((seen, Reason.START_OF_NEXT))
        for seen, reason in doubted:
            self.rows.doubt(seen.look, reason, seen.first, seen.last)
        self._held, self.schedule.cruising = [], False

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
        wait = schedule.after_tick(now, newest.first, long_stalls=self._tearing.long_stalls)
        may_be_the_tick = len(self._held) == 1 or newest.first < self._rhythm.due - period / 2
        if not self._may_cruise and self.rows.tentative is None and may_be_the_tick:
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
        if last and now - last.last >= self._rhythm.period:
            last.last = now
            if self.looker.extras(look, is_tick=False) != last.extras:
                self._keep_between(SteadyLook(look, b"", now, now, now))
        return MENU_POLL if Screen.FIRST_MENU <= screen_of(look) < Screen.LOADING else IDLE_POLL
