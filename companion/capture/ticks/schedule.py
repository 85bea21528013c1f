"""When to look at the game next.

Timing a tick takes several looks around the moment that it is due, and shows it at once. That is only worth its cost
while a program waits for it. Otherwise a steady game is *cruised*: each tick is taken from the quiet middle of its
frame, and checked once more before the next. Anything unexpected ends the cruise.
"""

from collections.abc import Iterator

from companion.capture.ticks.rhythm import BASELINE, Rhythm
from companion.game.layout import Screen

# In seconds.
SETTLE = 0.0005
"""The wait before a changed look is taken again."""
STEADY = 0.9 * SETTLE
"""A look counts once it has stayed the same for this long. It is less, as a wait can end a little early."""
POLL, STALL_POLL = 0.0006, 0.002
"""Between looks while a tick is expected, and all through the frame in a game that stalls for long."""
UNEVEN_POLL = 0.002
"""Between looks while a tick is expected, in a game whose beat is too uneven to cruise."""
EAGER_POLL, EAGER_FOR = 0.00018, 0.002
"""Between looks for a program that waits on each tick, and for how long around the moment that one is due."""
LEAD = 0.0005
"""Polling starts this long before a tick is due."""
IDLE_POLL, MENU_POLL, UNWATCHED_MENU_POLL = 0.004, 0.008, 0.016

# As shares of a period.
FIRST_CHECK, LAST_CHECK = 0.3, 0.77
"""The two moments in a frame at which its tick is looked at, in case it was unfinished."""
LEEWAY = 0.15
"""How far a tick may stray from the beat, or stall, in a game that is cruised."""

# In ticks.
STEADY_ENOUGH = 60
"""Timed ticks before the first cruise."""
AFTER_LATE_WAKE = 300
"""Timed ticks after the computer has woken us late. A cruise has less time to spare for that."""
SHORTEST_CRUISE, LONGEST_CRUISE = 2 * BASELINE, 256
"""Each cruise that ends well doubles the next. Between two, the beat is measured again."""


class Schedule:
    def __init__(self, rhythm: Rhythm) -> None:
        self.watched, self.eager = True, False
        self.cruising = False
        self.watch_next_tick = False
        """In a cruise: poll until the next tick arrives, because the newest may be unfinished."""
        self._rhythm = rhythm
        self._ticks_left = STEADY_ENOUGH
        self._cruise_length = SHORTEST_CRUISE
        self._slack = 0.0
        self._too_uneven = False

    def note_timed_tick(self, *, game_stalls: bool) -> None:
        self._ticks_left, self._too_uneven = self._ticks_left - 1, False
        if self._ticks_left > 0 or self.eager or game_stalls:
            return
        self._slack = self._rhythm.slack
        self._too_uneven = self._slack >= FIRST_CHECK * self._rhythm.period
        if not self._too_uneven:
            self._rhythm.refine()
            self.cruising, self._ticks_left = True, self._cruise_length

    def note_cruised_tick(self, counter: int) -> None:
        self._rhythm.assume_on_time(counter)
        self._ticks_left -= 1
        if self.cruising and (self._ticks_left <= 0 or self.eager):
            self.cruising, self._ticks_left = False, BASELINE
            self._cruise_length = min(2 * self._cruise_length, LONGEST_CRUISE)

    def cruise_times(self) -> Iterator[tuple[float, float, float, float]]:
        """For each tick left: when it is due, when to check the one before, when to look, and when that is too late."""
        period, first = self._rhythm.period, self._rhythm.due
        delay = max(FIRST_CHECK * period, self._slack + LEEWAY * period)
        for number in range(self._ticks_left):
            due = first + number * period
            yield due, due - (1 - LAST_CHECK) * period, due + delay, due + LAST_CHECK * period

    def note_surprise(self) -> None:
        self.cruising, self._ticks_left = False, max(2 * BASELINE, 0 if self.cruising else self._ticks_left)
        self._cruise_length = max(self._cruise_length // 2, SHORTEST_CRUISE)

    def note_wake(self, late: float) -> None:
        if late > FIRST_CHECK * self._rhythm.period:
            self.cruising, self._ticks_left = False, AFTER_LATE_WAKE

    def on_the_beat(self, seen: float) -> bool:
        """Whether a tick seen arriving at this time lets a cruise go on."""
        leeway = LEEWAY * self._rhythm.period
        first_seen_in_the_middle = not self.watch_next_tick and self.in_quiet_middle(seen)
        return first_seen_in_the_middle or -leeway < seen - self._rhythm.due < self._slack + leeway

    def in_quiet_middle(self, now: float) -> bool:
        """Whether the tick that is due has had time to be written, and the one after it cannot have begun."""
        period = self._rhythm.period
        return LEEWAY * period < now - self._rhythm.due < LAST_CHECK * period

    def after_tick(self, now: float, arrived: float, *, long_stalls: bool) -> float:
        """The seconds until the next look, when the newest tick came at `arrived`."""
        period, due = self._rhythm.period, self._rhythm.due
        if not self._rhythm.known:
            return POLL
        checks = [arrived + FIRST_CHECK * period, due - (1 - LAST_CHECK) * period]
        wait = min([due - LEAD, *(at for at in checks if at > now + POLL)]) - now
        return min(wait, STALL_POLL) if long_stalls else wait

    def shortest_wait(self, now: float, arrived: float) -> float:
        """Once the next tick is a whole period late, the game has probably stopped, and polling slows."""
        if self.eager and abs(now - self._rhythm.due) < EAGER_FOR:
            return EAGER_POLL
        if now >= arrived + 2 * self._rhythm.period:
            return IDLE_POLL
        return UNEVEN_POLL if self._too_uneven else POLL

    def while_settling(self, remaining: float) -> float:
        """A sleep always overruns, so an eager wait covers only half of what remains."""
        return min(EAGER_POLL, remaining / 2) if self.eager else SETTLE

    def with_no_ticks(self, screen: int | None) -> float:
        if screen is not None and Screen.FIRST_MENU <= screen < Screen.LOADING:
            return MENU_POLL if self.watched else UNWATCHED_MENU_POLL
        return IDLE_POLL
