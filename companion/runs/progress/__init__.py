"""How a player is doing on a level: the usual time, where it is lost, and where attempts end."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from statistics import median_low, mode, quantiles
from typing import NamedTuple

from companion.level.model import Point
from companion.runs.attempts import Attempt, Mark
from companion.runs.history import History
from companion.runs.splits import Junction, Segment

RECENT = 100
"""The figures come from so many of the latest attempts, since older ones show a player who has moved on."""
FEWEST_TIMES = 3
"""For a usual time or a spread."""
FEWEST_ATTEMPTS = 5
"""For advice on what to practise."""
NEARBY = 2
"""Blocks within which deaths, or resets, are at one spot."""


class SegmentProgress(NamedTuple):
    best: Segment
    usual: Segment | None
    times: int
    """How many recent attempts have a time for it."""
    setbacks: int
    resets: int

    @property
    def marks(self) -> tuple[int, int]:
        return self.best.here.mark, self.best.there.mark

    @property
    def saving(self) -> int | None:
        return self.usual and self.usual.time - self.best.time


class Mishap(NamedTuple):
    attempt: Attempt
    place: Point
    lost: int
    at: int
    """The index of the tick at which it was over."""


class Spot(NamedTuple):
    """A place where something keeps going wrong."""

    place: Point
    mishaps: Sequence[Mishap]

    @property
    def lost(self) -> int:
        return sum(each.lost for each in self.mishaps)

    @property
    def typical(self) -> Mishap:
        """The one with the middle loss."""
        return sorted(self.mishaps, key=lambda each: (each.lost, each.attempt.began))[len(self.mishaps) // 2]


class LevelProgress:
    """Of the attempts at 100%, or of the others. Unless `all_prisms` says which, of the kind most often cleared."""

    def __init__(self, every_kind: History, all_prisms: bool | None = None) -> None:
        if all_prisms is None:
            kinds = [attempt.every_prism for attempt in every_kind.attempts if attempt.completed][-RECENT:]
            all_prisms = mode(reversed(kinds)) if kinds else False  # of a tie, the latest
        self.history = every_kind.of_kind(all_prisms=all_prisms)
        self.kind = "100%" if all_prisms else "any%"
        recent = self.history.attempts[-RECENT:]
        given_up = [attempt for attempt in recent if attempt.is_reset]
        self.clears = sum(attempt.completed for attempt in recent)
        self.attempts = self.clears + len(given_up)
        """The recent attempts that ended in a clear, a retry or a quit."""
        self.finish_rate = self.clears / self.attempts if self.attempts else None
        self.enough = self.attempts >= FEWEST_ATTEMPTS

        self.median: int | None = None
        """Of two middle times it is the lower, so that it is one that was played."""
        self.middle_half: tuple[int, int] | None = None
        self.spread: int | None = None
        finals = [attempt.final_ticks for attempt in recent if attempt.final_ticks is not None]
        if len(finals) >= FEWEST_TIMES:
            low, _, high = map(round, quantiles(finals, method="inclusive"))
            self.median = median_low(finals)
            self.middle_half = low, high
            self.spread = high - low

        self.segments = _segments(self.history, recent, given_up)
        self.deaths = _spots(
            Mishap(attempt, each.place, each.lost, each.stop) for attempt in recent for each in attempt.setbacks
        )
        """With returns to a checkpoint from the pause menu. The costliest come first."""
        self.resets = _spots(Mishap(attempt, attempt.last_place, attempt.ticks, attempt.stop) for attempt in given_up)

    @property
    def caveat(self) -> str:
        if not self.enough:
            return f"Too few attempts to tell what to practise: {self.attempts} of the {FEWEST_ATTEMPTS} needed."
        if self.median is None:
            return f"Too few clears to tell your usual time: {self.clears} of the {FEWEST_TIMES} needed."
        return ""


def _segments(history: History, recent: Sequence[Attempt], given_up: Sequence[Attempt]) -> list[SegmentProgress]:
    """Along the way through the checkpoints that the player takes most."""
    passed = [(attempt, {history.junction(mark): mark for mark in attempt.marks}) for attempt in recent]
    ways = Counter(tuple(marks) for attempt, marks in passed if attempt.final_ticks is not None)
    way: Sequence[Junction]
    if ways:
        way = max(ways, key=lambda each: (ways[each], len(each)))
    else:
        way = max((tuple(marks) for _, marks in passed), key=len, default=())
    setbacks = Counter(each.checkpoint for attempt in recent for each in attempt.setbacks)
    resets = Counter(attempt.last_checkpoint for attempt in given_up)

    found = []
    for here, there in pairwise(way):
        timed = []
        clean = []
        for attempt, marks in passed:
            if here in marks and there in marks and marks[there].ticks >= marks[here].ticks:
                timed.append(Segment(here, there, marks[there].ticks - marks[here].ticks, attempt))
                if not _went_back(attempt, marks[here], marks[there]):
                    clean.append(timed[-1])
        if timed:
            best = min(history.best_segments.get((here, there), timed[0]), *timed, key=lambda each: each.time)
            found.append(
                SegmentProgress(best, _usual(timed, clean), len(timed), setbacks[here.mark], resets[here.mark])
            )
    return found


def _went_back(attempt: Attempt, since: Mark, until: Mark) -> bool:
    return any(since.at < setback.stop <= until.at for setback in attempt.setbacks)


def _usual(timed: Sequence[Segment], clean: Sequence[Segment]) -> Segment | None:
    """The go with the middle time. Unless the player mostly dies there, it is the nearest to that with no death."""
    if len(timed) < FEWEST_TIMES:
        return None
    middle = median_low(each.time for each in timed)
    typical = clean if 2 * len(clean) >= len(timed) else timed
    return min(reversed(typical), key=lambda each: (abs(each.time - middle), len(each.attempt.setbacks)))


def _spots(mishaps: Iterable[Mishap]) -> list[Spot]:
    """The block with most mishaps takes those near it, then the next, and so on."""
    by_place: dict[Point, list[Mishap]] = {}
    for mishap in mishaps:
        by_place.setdefault(mishap.place, []).append(mishap)
    spots = []
    reach = range(-NEARBY, NEARBY + 1)
    for middle in sorted(by_place, key=lambda place: -len(by_place[place])):
        if middle in by_place:
            near = (middle.moved(*offset) for offset in product(reach, reach, (-1, 0, 1)))
            spots.append(Spot(middle, [mishap for place in near for mishap in by_place.pop(place, ())]))
    return sorted(spots, key=lambda spot: -spot.lost)
