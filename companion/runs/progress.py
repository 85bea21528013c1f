"""How a player is doing on a level: the usual time, where it is lost, and where attempts end."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low, quantiles
from typing import NamedTuple
from weakref import WeakKeyDictionary

from companion.runs.attempts import Ending
from companion.runs.bests import Segment, marks_of
from companion.runs.entry import Entry
from companion.runs.history import History
from companion.runs.setbacks import Place

RECENT = 100
"""The figures come from so many of the latest attempts, since older ones show a player who has moved on."""
FEWEST_TIMES = 3
"""For a usual time or a spread."""
FEWEST_ATTEMPTS = 5
"""For advice on what to practise."""
NEARBY = 2
"""Blocks within which deaths, or resets, are at one spot."""


class SegmentProgress(NamedTuple):
    segment: Segment
    times: int
    """How many recent attempts have a time for it."""
    best: int
    best_entry: Entry
    usual: int | None
    example: Entry | None
    """The latest attempt that took the usual time."""
    setbacks: int
    resets: int

    @property
    def saving(self) -> int | None:
        return None if self.usual is None else self.usual - self.best


class Mishap(NamedTuple):
    entry: Entry
    place: Place
    lost: int
    at: int
    """The index of the tick at which it was over."""


class Spot(NamedTuple):
    """A place where something keeps going wrong."""

    place: Place
    mishaps: Sequence[Mishap]
    """Oldest first."""

    @property
    def lost(self) -> int:
        return sum(each.lost for each in self.mishaps)


@dataclass(frozen=True)
class Progress:
    level_id: int | None
    attempts: int
    """The recent attempts that ended in a clear, a retry or a quit."""
    clears: int
    median: int | None
    middle_half: tuple[int, int] | None
    """The quartiles of the recent final times."""
    segments: list[SegmentProgress]
    deaths: list[Spot]
    """With returns to a checkpoint from the pause menu. The costliest come first."""
    resets: list[Spot]

    @property
    def finish_rate(self) -> float | None:
        return self.clears / self.attempts if self.attempts else None

    @property
    def spread(self) -> int | None:
        return self.middle_half and self.middle_half[1] - self.middle_half[0]

    @property
    def enough(self) -> bool:
        return self.attempts >= FEWEST_ATTEMPTS

    @property
    def caveat(self) -> str:
        if not self.enough:
            return f"Too few attempts to tell what to practise: {self.attempts} of the {FEWEST_ATTEMPTS} needed."
        if self.median is None:
            return f"Too few clears to tell your usual time: {self.clears} of the {FEWEST_TIMES} needed."
        return ""


_known: WeakKeyDictionary[History, Progress] = WeakKeyDictionary()


def progress_of(history: History) -> Progress:
    if history not in _known:
        _known[history] = _progress(history)
    return _known[history]


def new_bests(history: History) -> list[Entry]:
    """Each clear that was quicker than all before it."""
    found, best = [], None
    for entry in history.entries:
        final = entry.attempt.final_ticks
        if final is not None and (best is None or final < best):
            found.append(entry)
            best = final
    return found


def _progress(history: History) -> Progress:
    recent = history.entries[-RECENT:]
    ended = [entry for entry in recent if entry.attempt.ending is not Ending.UNFINISHED]
    finals = [entry.attempt.final_ticks for entry in ended if entry.attempt.final_ticks is not None]
    given_up = [entry for entry in ended if not entry.attempt.completed]
    middle_half = None
    if len(finals) >= FEWEST_TIMES:
        low, _, high = quantiles(finals, method="inclusive")
        middle_half = round(low), round(high)
    deaths = [Mishap(entry, each.place, each.lost, each.stop) for entry in recent for each in entry.attempt.setbacks]
    resets = [Mishap(entry, entry.attempt.last_place, entry.attempt.ticks, entry.attempt.stop) for entry in given_up]
    return Progress(
        level_id=history.level_id,
        attempts=len(ended),
        clears=len(ended) - len(given_up),
        median=_usual(finals),
        middle_half=middle_half,
        segments=_segments(history, recent, given_up),
        deaths=_spots(deaths),
        resets=_spots(resets),
    )


def _usual(times: Sequence[int]) -> int | None:
    """The median. Of two middle times it is the lower, so that it is one that was played."""
    return median_low(times) if len(times) >= FEWEST_TIMES else None


def _segments(history: History, recent: Sequence[Entry], given_up: Sequence[Entry]) -> list[SegmentProgress]:
    """Along the way through the checkpoints that the player takes most."""
    marks = [(entry, dict(marks_of(entry.attempt))) for entry in recent]
    ways = Counter(tuple(times) for entry, times in marks if entry.attempt.final_ticks is not None)
    if ways:
        way = max(ways, key=lambda each: (ways[each], len(each)))
    else:
        way = max((tuple(times) for _, times in marks), key=len, default=())
    setbacks = Counter(each.checkpoint for entry in recent for each in entry.attempt.setbacks)
    resets = Counter(entry.attempt.last_checkpoint for entry in given_up)

    found = []
    for here, there in pairwise(way):
        timed = [(times[there] - times[here], entry) for entry, times in marks if here in times and there in times]
        timed = [each for each in timed if each[0] >= 0]
        ever = [history.segments[here, there]] if (here, there) in history.segments else []
        if timed:
            best, best_entry = min([*ever, *timed], key=lambda each: each[0])
            usual = _usual([ticks for ticks, _ in timed])
            example = next((entry for ticks, entry in reversed(timed) if ticks == usual), None)
            counts = setbacks[here], resets[here]
            found.append(SegmentProgress((here, there), len(timed), best, best_entry, usual, example, *counts))
    return found


def _spots(mishaps: Iterable[Mishap]) -> list[Spot]:
    """The block with most mishaps takes those near it, then the next, and so on."""
    by_place: dict[Place, list[Mishap]] = {}
    for mishap in mishaps:
        by_place.setdefault(mishap.place, []).append(mishap)
    spots, reach = [], range(-NEARBY, NEARBY + 1)
    for x, y, z in sorted(by_place, key=lambda place: -len(by_place[place])):
        if (x, y, z) in by_place:
            near = [(x + east, y + south, z + up) for east in reach for south in reach for up in (-1, 0, 1)]
            there = [mishap for place in by_place.keys() & near for mishap in by_place.pop(place)]
            spots.append(Spot((x, y, z), sorted(there, key=lambda each: (each.entry.attempt.began, each.at))))
    return sorted(spots, key=lambda spot: -spot.lost)
