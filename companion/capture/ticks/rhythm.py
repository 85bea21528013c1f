"""When the game's next tick is due, learnt from when its last ones came."""

from collections import deque
from statistics import fmean

from companion.times import TICKS_PER_SECOND

BASELINE = 8
"""The period is measured over this many ticks, and the earliest of them sets the beat."""
SLACK_MEMORY, OUTLIERS = 48, 4
"""The slack is the greatest delay among the last 48 ticks, leaving out the 4 worst."""
SHORTEST_PERIOD, LONGEST_PERIOD = 0.002, 0.1
NUDGE, PERIOD_NUDGE = 0.001, 0.00002
"""Seconds by which the beat and the period move towards a tick that was found to be before or after its time."""


class Rhythm:
    def __init__(self) -> None:
        self.period = 1 / TICKS_PER_SECOND
        self.due = 0.0
        self.slack = 0.0
        """How late this game's ticks ordinarily are: a frame may wait for the screen, or for a coarse timer."""
        self._beats: deque[tuple[int, float]] = deque(maxlen=BASELINE)
        self._periods: deque[float] = deque(maxlen=2 * BASELINE)
        self._delays = deque([0.0] * (OUTLIERS + 1), maxlen=SLACK_MEMORY)

    @property
    def known(self) -> bool:
        return len(self._periods) >= 3

    def note(self, counter: int, absent: float, seen: float) -> None:
        """The tick came between the two times."""
        if self._beats and not 0 < counter - self._beats[-1][0] <= BASELINE:
            self._beats.clear()
        if not self._beats and self.known and seen - absent > self.period / 8:
            self.due = max(absent, seen - self.period / 2) + self.period  # too vague for a beat: time the next one
            return
        if self._beats and counter == self._beats[-1][0] + 1 and len(self._periods) >= BASELINE:
            self._delays.append(max(absent - self.due, 0))
            self.slack = sorted(self._delays)[-OUTLIERS - 1]
        if len(self._beats) == BASELINE or (self._beats and len(self._periods) < BASELINE):
            oldest, then = self._beats[0]
            self._note_period((seen - then) / (counter - oldest))
        self._beats.append((counter, seen))
        # A tick can be late, or be seen late, but never early: the earliest gives the beat.
        self.due = min([at + (counter + 1 - tick) * self.period for tick, at in self._beats])

    def _note_period(self, period: float) -> None:
        """A tick that was seen late skews some of these, so only the middle half counts."""
        self._periods.append(period)
        if self.known:
            quarter = (len(self._periods) + 1) // 4
            self.period = min(max(fmean(sorted(self._periods)[quarter:-quarter]), SHORTEST_PERIOD), LONGEST_PERIOD)

    def assume_on_time(self, counter: int) -> None:
        """After ticks that were not timed, the newest of them carries the beat on."""
        self._beats.clear()
        self._beats.append((counter, self.due - self.period))

    def nudge(self, *, later: bool) -> None:
        self.due += NUDGE if later else -NUDGE
        self.period += PERIOD_NUDGE if later else -PERIOD_NUDGE

    def interrupt(self) -> None:
        """After a pause the beat starts afresh."""
        self._beats.clear()
