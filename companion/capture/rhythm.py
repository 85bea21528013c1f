"""When the game's next tick is due, learnt from when its last ones came."""

from collections import deque

from companion.rates import TICKS_PER_SECOND

BASELINE = 8
"""Ticks over which the period is measured, and whose earliest sets the beat."""
SLACK_MEMORY, RARE = 48, 4
"""Over so many ticks, all but so many were late by no more than the slack."""
SHORTEST_PERIOD, LONGEST_PERIOD = 0.002, 0.1


class Rhythm:
    def __init__(self) -> None:
        self.period = 1 / TICKS_PER_SECOND
        self.due = 0.0
        self._beats: deque[tuple[int, float]] = deque(maxlen=BASELINE)
        # More than twice as many as can rest on one tick that was seen late.
        self._periods: deque[float] = deque(maxlen=2 * BASELINE + 1)
        self._delays = deque([0.0] * (RARE + 1), maxlen=SLACK_MEMORY)

    @property
    def known(self) -> bool:
        return len(self._periods) >= 3

    @property
    def slack(self) -> float:
        """How late this game's ticks ordinarily are: a frame may wait for the screen, or for a coarse timer."""
        return sorted(self._delays)[-RARE - 1]

    def note(self, counter: int, absent: float, seen: float) -> None:
        """The tick came between the two times."""
        if self._beats and not 0 < counter - self._beats[-1][0] <= BASELINE:
            self.interrupt()
        if self._beats:
            self._delays.append(max(absent - self.due, 0) * (counter == self._beats[-1][0] + 1))
            oldest, then = self._beats[0]
            self._periods.append((seen - then) / (counter - oldest))
        if self.known:  # one tick seen late would skew an earlier estimate
            median = sorted(self._periods)[len(self._periods) // 2]
            self.period = min(max(median, SHORTEST_PERIOD), LONGEST_PERIOD)
        self._beats.append((counter, seen))
        # A tick can be late, or be seen late, but never early: the earliest gives the beat.
        self.due = min([at + (counter + 1 - tick) * self.period for tick, at in self._beats])

    def interrupt(self) -> None:
        """After a pause the beat starts afresh."""
        self._beats.clear()
