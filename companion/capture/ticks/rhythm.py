"""When the game's next tick is due, learnt from when its last ones came."""

from collections import deque

from companion.times import TICKS_PER_SECOND

BASELINE = 8
"""The period is measured over this many ticks, and the earliest of them sets the beat."""
SLACK_MEMORY, OUTLIERS = 48, 4
"""The slack is the greatest delay among the last 48 ticks, leaving out the 4 worst."""
SHORTEST_PERIOD, LONGEST_PERIOD = 0.002, 0.1


class Rhythm:
    def __init__(self) -> None:
        self.period = 1 / TICKS_PER_SECOND
        self.due = 0.0
        self._beats: deque[tuple[int, float]] = deque(maxlen=BASELINE)
        # One tick seen late can skew up to BASELINE of these, so the median needs more than twice as many.
        self._periods: deque[float] = deque(maxlen=2 * BASELINE + 1)
        self._delays = deque([0.0] * (OUTLIERS + 1), maxlen=SLACK_MEMORY)
        self._assumed: int | None = None
        self._landmark: tuple[int, float] | None = None
        """A tick of long ago and when it was due, to measure the period finely."""

    @property
    def known(self) -> bool:
        return len(self._periods) >= 3

    @property
    def slack(self) -> float:
        """How late this game's ticks ordinarily are: a frame may wait for the screen, or for a coarse timer."""
        return sorted(self._delays)[-OUTLIERS - 1]

    def note(self, counter: int, absent: float, seen: float) -> None:
        """The tick came between the two times."""
        if self._beats and not 0 < counter - self._beats[-1][0] <= BASELINE:
            self._beats.clear()
        if self._beats:
            self._delays.append(max(absent - self.due, 0) * (counter == self._beats[-1][0] + 1))
            oldest, then = self._beats[0]
            if oldest != self._assumed:
                self._periods.append((seen - then) / (counter - oldest))
        if self.known:  # one tick seen late would skew an earlier estimate
            median = sorted(self._periods)[len(self._periods) // 2]
            self.period = min(max(median, SHORTEST_PERIOD), LONGEST_PERIOD)
        self._beats.append((counter, seen))
        # A tick can be late, or be seen late, but never early: the earliest gives the beat.
        self.due = min([at + (counter + 1 - tick) * self.period for tick, at in self._beats])

    def refine(self) -> None:
        """Call before a stretch of ticks that will not be timed: it measures the period since the last such call."""
        counter = self._beats[-1][0]
        if self._landmark and counter > self._landmark[0]:
            period = (self.due - self._landmark[1]) / (counter - self._landmark[0])
            if abs(period - self.period) < self.period / 50:  # otherwise the game has skipped or lagged since
                self.period = period
        self._landmark = counter, self.due

    def assume_on_time(self, counter: int) -> None:
        """For a tick that was not timed. It carries the beat on, but says nothing of the period."""
        self._beats.clear()
        self._beats.append((counter, self.due))
        self._assumed = counter
        self.due += self.period

    def interrupt(self) -> None:
        """After a pause the beat starts afresh."""
        self._beats.clear()
        self._landmark = None
