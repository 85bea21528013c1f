"""From looks at a running game to rows: every tick once, none torn."""

from companion.capture.look import Look, Looker, counter_of, screen_of, timer_of
from companion.capture.messages import Rows
from companion.capture.restless import Restless
from companion.capture.rhythm import Rhythm
from companion.capture.tearing import Sight, Tearing, play_begins, scene_changed
from companion.game.layout import Screen
from companion.game.rows import IS_TICK, STARTS_RUN

# All in seconds.
SETTLE = 0.0005
"""A look counts once it has stayed the same for this long."""
POLL, CLOSE_POLL = 0.0006, 0.002
LEAD = 0.0005
"""Polling starts this long before a tick is due."""
IDLE_POLL, MENU_POLL = 0.004, 0.008
PATIENCE = 2.0
"""How long the last tick stays open to correction when the game goes quiet inside a level."""
MAX_SIGHTS = 12
CHECK_AFTER, CHECK_BEFORE = 0.3, 0.23
"""In case it was unfinished, a tick is looked at again this share of a period after it came, and before the next."""


class Settler:
    """Call `poll`, sleep for as long as it says, and `take` what it has found."""

    def __init__(self, looker: Looker, origin: float, *, starts_run: bool = True) -> None:
        self.looker = looker
        self.look = Look()
        self._origin = origin
        self._run_flag = STARTS_RUN if starts_run else 0
        self._rhythm = Rhythm()
        self._restless = Restless()
        self._tearing = Tearing(self._rhythm, self._restless)
        self._polled = self._changed = self._quiet_until = self._stirred = self._differed = origin
        self._settled = True
        self._counter: int | None = None
        self._last_tick: int | None = None
        self._held: list[Sight] = []
        """Everything seen under the newest tick's counter. Which is the tick is decided when the next comes."""
        self._between: Sight | None = None
        self._final: list[bytes] = []
        self._tentative: bytes | None = None
        self._news = False

    def poll(self, now: float) -> float:
        look = self.looker.look()
        old, self.look = self.look, look
        if look != old and self._matters(old, now):
            self._note_change(old, now)
        elif not self._settled and now - self._changed >= SETTLE * 0.9:
            self._settled = True
            self._accept(look, now)
        elif self._settled and self._held:
            self._held[-1].last = now
        self._polled = now
        if not self._settled:
            return SETTLE
        return self._tend_tick(now) if self._held else self._tend_idle(look, now)

    def take(self) -> Rows | None:
        if not self._news:
            return None
        rows, self._final, self._news = Rows(self._final, self._tentative), [], False
        return rows

    def finish(self) -> None:
        self._close_tick(None)

    def _matters(self, old: Look, now: float) -> bool:
        periods, self._differed = (now - self._differed) / self._rhythm.period, now
        return self._restless.matters(old, self.look, periods)

    def _note_change(self, old: Look, now: float) -> None:
        self._tearing.note_change(old, self.look, now)
        if self._settled:
            self._quiet_until, self._stirred = self._polled, now
        self._changed, self._settled = now, False

    def _accept(self, look: Look, now: float) -> None:
        counter = counter_of(look)
        is_tick = counter is not None and self._is_new_tick(look, counter)
        if counter is not None:
            self._counter = counter
        same_tick = counter == self._last_tick and self._may_belong_to_tick(look)
        sight = Sight(look, self.looker.extras(look, is_tick or same_tick), self._quiet_until, self._changed, now)
        if is_tick and counter is not None:
            self._close_tick(sight)
            self._rhythm.note(counter, self._quiet_until, self._stirred)
            self._held, self._last_tick = [sight], counter
        elif same_tick:
            self._held.append(sight)
        else:
            self._close_tick(None)
            self._rhythm.interrupt()
            self._tearing.before_burst = look
            self._keep_between(sight)

    def _may_belong_to_tick(self, look: Look) -> bool:
        if not 0 < len(self._held) < MAX_SIGHTS:
            return False
        newest = self._held[-1]
        soon = self._quiet_until - newest.first < self._rhythm.period / 4
        return not scene_changed(newest.look, look) or (soon and play_begins(newest.look, look))

    def _is_new_tick(self, look: Look, counter: int) -> bool:
        if counter in (self._counter, self._last_tick):
            return False
        # A counter that is new to us or has leapt is a tick only if a level is being played.
        playing = screen_of(look) in (Screen.LEVEL, None) and (timer_of(look) or 0) > 0
        return playing or (self._counter is not None and 0 < counter - self._counter < 100)

    def _close_tick(self, following: Sight | None) -> None:
        if not self._held:
            return
        tick, later = self._tearing.choose(self._held, following)
        if tick:
            self._keep(self._row(tick, IS_TICK))
        for sight in later:
            if following is None or following.first - sight.first > 3 * self._rhythm.period:
                self._keep_between(sight)
        self._held, self._tentative, self._news = [], None, True

    def _keep_between(self, sight: Sight) -> None:
        if any(sight.look) or self._between or self._last_tick is not None:
            sight.extras = self.looker.extras(sight.look, is_tick=False)
            self._between = sight
            self._keep(self._row(sight, 0))

    def _keep(self, row: bytes) -> None:
        self._final.append(row)
        self._news = True
        if row[0] & IS_TICK:
            self._run_flag = 0

    def _row(self, sight: Sight, flags: int) -> bytes:
        flags |= self._run_flag if flags else 0
        return self.looker.row(sight.look, sight.extras, flags, sight.first - self._origin)

    def _tend_tick(self, now: float) -> float:
        newest, period, due = self._held[-1], self._rhythm.period, self._rhythm.due
        if now - newest.first > (PATIENCE if len(self._held) == 1 else 3 * period):
            self._close_tick(None)
            self._rhythm.interrupt()
            return IDLE_POLL
        wait = POLL
        if self._rhythm.known:
            checks = (newest.first + CHECK_AFTER * period, due - CHECK_BEFORE * period)
            wait = min(due - LEAD, *(at if at > now + POLL else due for at in checks)) - now
            wait = min(wait, CLOSE_POLL) if self._tearing.needs_close_watch else wait
        if self._tentative is None and (len(self._held) == 1 or newest.first < due - period / 2):
            caution = self._tearing.caution
            if (remaining := newest.first + caution - now) > 0:
                wait = min(wait, remaining, caution / 3)  # or stalls would seem as long as this wait, and lengthen it
            elif self._tearing.looks_unfinished(newest.look):
                wait = min(wait, 2 * POLL)
            else:
                self._tentative, self._news = self._row(newest, IS_TICK), True
        return max(wait, POLL if now < newest.first + 2 * period else IDLE_POLL)

    def _tend_idle(self, look: Look, now: float) -> float:
        last = self._between
        if self.looker.has_watches and last and now - last.last >= self._rhythm.period:
            last.last = now
            if self.looker.extras(look, is_tick=False) != last.extras:
                self._keep_between(Sight(look, b"", now, now, now))
        screen = screen_of(look)
        return MENU_POLL if screen is not None and Screen.FIRST_MENU <= screen < Screen.LOADING else IDLE_POLL
