"""Cutting a timeline into attempts at levels."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

import numpy as np

from companion.game.layout import Screen
from companion.judge.context import LONGEST_SPAN
from companion.level.catalogue import Levels, rank
from companion.recording.columns import TIME_WORD, Columns
from companion.recording.timeline import Timeline


class Ending(StrEnum):
    CLEAR = "clear"
    RETRY = "retry"
    QUIT = "quit"
    UNFINISHED = "unfinished"
    """Still being played, or the recording stops."""


@dataclass(frozen=True)
class Attempt:
    """A death does not end one: the game's timer runs on."""

    start: int
    stop: int
    """Its ticks' indexes in the timeline."""
    began: float
    """Seconds since 1970."""
    level_id: int | None
    ending: Ending
    ticks: int
    """The level timer at its end."""
    edge_ticks: int
    final_ticks: int | None
    prisms: int
    level_prisms: int | None
    deaths: int
    splits: tuple[tuple[int, int], ...]
    """Each checkpoint, and the timer less edge time when it was first reached."""
    partial: bool
    """Capture began after the attempt did."""
    simulated: bool

    @property
    def completed(self) -> bool:
        return self.ending is Ending.CLEAR

    @property
    def every_prism(self) -> bool:
        return self.level_prisms is not None and self.prisms >= self.level_prisms

    def rank(self, levels: Levels) -> str | None:
        thresholds = levels.info(self.level_id).thresholds
        if self.final_ticks is None or thresholds is None:
            return None
        return rank(thresholds, self.final_ticks, self.every_prism)


def counted_time(ticks: Columns, start: int, stop: int) -> np.ndarray:
    """The time that counts towards the rank: the timer less edge time."""
    return np.asarray(
        ticks.values("timer", start, stop) - ticks.values("total_edge_time", start, stop).astype(np.int64)
    )


def find_attempts(timeline: Timeline, start: int = 0, stop: int | None = None) -> list[Attempt]:
    """`start` must be where an attempt begins."""
    stop = len(timeline) if stop is None else stop
    if start >= stop:
        return []
    ticks, between = timeline.ticks, timeline.between
    timer, level = ticks.values("timer", start, stop).astype(np.int64), ticks.values("level_id", start, stop)
    span, elapsed = timeline.span[start + 1 : stop], np.diff(timer)
    restarted = (elapsed < 0) | ((elapsed != span) & (timer[1:] <= span) & (span > 1))
    known = ticks.readable("level_id", start, stop)
    cuts = restarted | ((level[1:] != level[:-1]) & known[1:] & known[:-1])
    rows = ticks.rows[start:stop]
    low, high = between.rows.searchsorted(rows[[0, -1]])
    left_level = between.rows[low:high][_outside_level(between, low, high)]
    # A menu seen from the pause screen does not end an attempt: the timer carries straight on.
    after_menu = rows.searchsorted(left_level) - 1
    cuts[after_menu] |= elapsed[after_menu] != span[after_menu]
    edges = [start, *(np.flatnonzero(cuts) + start + 1).tolist(), stop]
    return [
        _attempt(timeline, first, end)
        for first, end in pairwise(edges)
        if timer[end - 1 - start] > 0 and level[end - 1 - start] != -1
    ]


def _outside_level(columns: Columns, start: int, stop: int) -> np.ndarray:
    screen = columns.values("screen", start, stop)
    return np.asarray((screen >= Screen.FIRST_MENU.value) & (screen <= Screen.LOADING.value))


def _attempt(timeline: Timeline, start: int, stop: int) -> Attempt:
    ticks, between = timeline.ticks, timeline.between
    has_next = stop < len(ticks)
    end_row = ticks.rows[stop] if has_next else np.int32(len(timeline.store))
    low, high = (int(between.rows.searchsorted(row)) for row in (ticks.rows[stop - 1], end_row))
    screens = between.values("screen", low, high)

    # The clear screen comes with no tick, and has the last word on the time.
    ours = np.logical_and.accumulate(~_outside_level(between, low, high))
    ours &= between.values("timer", low, high) >= ticks["timer"][stop - 1]
    cleared = np.flatnonzero(ours & _cleared(between, low, high))
    columns, last = (between, low + int(cleared[-1])) if len(cleared) else (ticks, stop - 1)

    def at_end(name: str) -> int:
        return int(columns[name][last])

    level_id = ticks.at("level_id", stop - 1) or ticks.at("level_id", start)
    next_level = ticks.at("level_id", stop) if has_next else level_id
    completed = bool(len(cleared)) or bool(_cleared(ticks, stop - 1, stop)[0])
    in_a_menu = bool(((screens >= Screen.FIRST_MENU.value) & (screens < Screen.LOADING.value)).any())
    ending = Ending.RETRY if has_next else Ending.UNFINISHED
    ending = Ending.CLEAR if completed else Ending.QUIT if in_a_menu or next_level != level_id else ending

    final = at_end("timer") - at_end("total_edge_time")
    if at_end("screen") == Screen.CLEAR and 0 < at_end("final_time") <= at_end("timer"):
        final = at_end("final_time")
    checkpoint, time = ticks.values("checkpoint", start, stop), counted_time(ticks, start, stop)
    splits: dict[int, int] = {}
    for index in np.flatnonzero((checkpoint[1:] != checkpoint[:-1]) & (checkpoint[1:] >= 0)) + 1:
        splits.setdefault(int(checkpoint[index]), int(time[index]))
    return Attempt(
        start=start,
        stop=stop,
        began=timeline.description.started.timestamp() + int(ticks.word(TIME_WORD)[start]) / 1000,
        level_id=level_id,
        ending=ending,
        ticks=at_end("timer"),
        edge_ticks=at_end("total_edge_time"),
        final_ticks=final if completed else None,
        prisms=at_end("prisms"),
        level_prisms=ticks.at("level_prisms", stop - 1),
        deaths=at_end("deaths"),
        splits=tuple(splits.items()),
        partial=int(ticks["timer"][start]) > LONGEST_SPAN,
        simulated=timeline.description.simulated,
    )


def _cleared(columns: Columns, start: int, stop: int) -> np.ndarray:
    on_clear_screen = columns.values("screen", start, stop) == Screen.CLEAR.value
    return np.asarray(on_clear_screen | (columns.values("level_clear", start, stop) != 0))


class Attempts:
    """A timeline's attempts, kept up to date at the cost of the last one only."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._all: list[Attempt] = []
        self._seen: tuple[int, int | None] = (0, 0)

    def all(self, stop: int | None = None) -> list[Attempt]:
        """Up to tick `stop`, which leaves out a tick that may still be corrected."""
        if self._seen != (len(self._timeline.store), stop):
            self._seen = len(self._timeline.store), stop
            self._all += find_attempts(self._timeline, self._all.pop().start if self._all else 0, stop)
        return self._all
