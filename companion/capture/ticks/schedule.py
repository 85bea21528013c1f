"""When to look at the game next.

Timing a tick takes several looks around the moment that it is due, and shows it at once. That is only worth its cost
while a program waits for it. Otherwise a steady game is *cruised*. Anything unexpected ends the cruise, until a tick
has been timed on the beat again.
"""

from companion.capture.ticks.rhythm import Rhythm

# In seconds.
SETTLE = 0.0005
"""The wait before a changed look is taken again."""
EAGER_SETTLE = 0.00001
"""The same for a program that waits on each tick. With no sleep at all, we could take the game's core from it."""
STEADY = 0.9 * SETTLE
"""A look counts once it has stayed the same for this long. It is less, as a wait can end a little early."""
POLL = 0.0006
"""Between looks while a tick is expected. Polling starts this long before one is due."""
SLOW_POLL = 0.002
"""The same for a beat too uneven to cruise, and all through the frame in a game that stalls for long."""
EAGER_POLL, EAGER_FOR = 0.00018, 0.002
"""Between looks for a program that waits on each tick, and for how long around the moment that one is due."""
IDLE_POLL, MENU_POLL = 0.004, 0.016
"""Between looks while the game does not tick. No tick comes straight after a menu, as the level has to load."""

# As shares of a period.
FIRST_CHECK, LAST_CHECK = 0.3, 0.8
"""The two moments in a frame at which its tick is looked at, in case it was unfinished."""
LEEWAY = 0.15
"""How far a tick may stray from the beat, or stall, in a game that is cruised."""

# In ticks.
STEADY_ENOUGH = 60
"""Timed ticks before the first cruise."""
AFTER_STRAY_TICK = 16
"""Timed ticks after one that was off the beat."""
AFTER_LATE_WAKE = 300
"""Timed ticks after the computer has woken us late. A cruise has less time to spare for that."""


class Schedule:
    def __init__(self, rhythm: Rhythm) -> None:
        self.watched, self.eager = True, False
        self.cruising = False
        self._rhythm = rhythm
        self._ticks_to_time = STEADY_ENOUGH

    @property
    def _too_uneven(self) -> bool:
        return self._rhythm.slack >= FIRST_CHECK * self._rhythm.period

    def note_tick(self, absent: float, seen: float, *, trusted: bool) -> None:
        """The tick came between the two times. Call this before the rhythm hears of this tick."""
        rhythm, leeway = self._rhythm, LEEWAY * self._rhythm.period
        on_the_beat = rhythm.due - leeway < seen and absent < rhythm.due + rhythm.slack + leeway
        self._ticks_to_time = max(self._ticks_to_time - 1, 0 if trusted else 1, 0 if on_the_beat else AFTER_STRAY_TICK)
        self.cruising = not (self._ticks_to_time or self._too_uneven)

    def note_wake(self, late: float) -> None:
        if late > FIRST_CHECK * self._rhythm.period:
            self.cruising, self._ticks_to_time = False, AFTER_LATE_WAKE

    def after_tick(self, now: float, arrived: float, *, long_stalls: bool) -> float:
        """The seconds until the next look, when the newest tick came at `arrived`."""
        period, due = self._rhythm.period, self._rhythm.due
        if not self._rhythm.known:
            return POLL
        checks = [arrived + FIRST_CHECK * period, due - (1 - LAST_CHECK) * period]
        wait = min([due - POLL, *(at for at in checks if at > now + POLL)]) - now
        return min(wait, SLOW_POLL) if long_stalls else wait

    def shortest_wait(self, now: float, arrived: float) -> float:
        """Once the next tick is a whole period late, the game has probably stopped, and polling slows."""
        if self.eager and abs(now - self._rhythm.due) < EAGER_FOR:
            return EAGER_POLL
        if now >= arrived + 2 * self._rhythm.period:
            return IDLE_POLL
        thrifty = self._too_uneven and not (self._ticks_to_time or self.eager)
        return SLOW_POLL if thrifty else POLL
