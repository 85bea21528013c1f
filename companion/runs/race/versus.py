"""Two attempts on one axis: the level timer of the first."""

from typing import NamedTuple

import numpy as np

from companion.game.tick import STEERING_KEYS
from companion.runs.attempts import Replay
from companion.runs.race import Race

KEYS = {arrow.removeprefix("key_"): (letter, arrow) for letter, arrow in STEERING_KEYS.values()}
"""Up, left, down and right."""


class Track(NamedTuple):
    replay: Replay
    across: np.ndarray
    """For each of its ticks, where it lies on the axis."""

    def values(self, name: str) -> np.ndarray:
        """NaN where it could not be read."""
        ticks = self.replay.timeline.ticks
        start = self.replay.attempt.start
        stop = self.replay.attempt.stop
        return np.where(ticks.readable(name, start, stop), ticks.values(name, start, stop), np.nan)

    @property
    def joined(self) -> np.ndarray:
        """For each tick, whether the next one follows it with none missed, and no blank on the axis."""
        none_missed = self.replay.timeline.span[self.replay.attempt.start + 1 : self.replay.attempt.stop] == 1
        return np.append(none_missed & (np.diff(self.across) < 1.5), False)

    def presses(self, key: str) -> np.ndarray:
        """(n, 2): where on the axis each hold of one of KEYS, by its letter or its arrow, began and ended."""
        letter, arrow = (self.values(name) > 0 for name in KEYS[key])
        held = letter | arrow
        goes_on = held & self.joined & np.append(held[1:], False)
        firsts = held & ~np.append(False, goes_on[:-1])
        lasts = held & ~goes_on
        return np.column_stack((self.across[firsts] - 0.5, self.across[lasts] + 0.5))

    def arrivals(self) -> dict[int, float]:
        """Where on the axis it came to each mark that it has a time for."""
        attempt = self.replay.attempt
        return {mark.checkpoint: float(self.across[mark.at - attempt.start]) for mark in attempt.marks}

    def index_at(self, place: float) -> int:
        """The last tick at or before a place on the axis, or else the first."""
        return self.replay.attempt.start + max(int(self.across.searchsorted(place, "right")) - 1, 0)


class Versus:
    def __init__(self, ours: Replay, theirs: Replay) -> None:
        self.race = Race(ours, theirs)
        self.ours = Track(ours, _timer(ours))
        self.gaps = self.race.gaps(ours.attempt.start, ours.attempt.stop)
        """For each of our ticks."""
        self.theirs_by_time = Track(theirs, _timer(theirs))
        self.theirs_by_place = Track(theirs, self._by_place(ours, theirs))
        """Shifted and squeezed so that it comes to each block of the common route when we do."""

    def _by_place(self, ours: Replay, theirs: Replay) -> np.ndarray:
        timer = _timer(theirs)
        our_times = ours.timeline.ticks["timer"][self.race.places[0]].astype(float)
        their_times = theirs.timeline.ticks["timer"][self.race.their_ticks()].astype(float)
        if not len(our_times):
            return timer
        # Each of their ticks is placed by how long it came before their next arrival. So where we were slower, a
        # blank opens before the step; where they were, their ticks are squeezed together.
        coming = their_times.searchsorted(timer)
        scales = np.minimum(np.diff(our_times) / np.maximum(np.diff(their_times), 1), 1)
        scale = np.concatenate(([1], scales, [1]))[coming]
        coming = coming.clip(max=len(their_times) - 1)
        return np.asarray(our_times[coming] - (their_times[coming] - timer) * scale)


def _timer(replay: Replay) -> np.ndarray:
    return replay.values("timer").astype(float)
