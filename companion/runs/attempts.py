"""The attempts that a timeline holds, and what is known of each."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

import numpy as np

from companion.errors import CompanionError
from companion.game.layout import Screen
from companion.level.catalogue import Levels, rank
from companion.recording.columns import TIME_WORD, Columns
from companion.recording.timeline import Timeline
from companion.runs.cuts import find_cuts
from companion.runs.identity import Identity, trail_of
from companion.runs.screens import Waits, in_menu, outside_level, screens_shown, waits
from companion.runs.setbacks import Place, Setback, find_setbacks, place_on_ground
from companion.runs.timing import CountedTime, counted_time, steadied

LATEST_START = 6
"""An attempt first seen with its timer past this is partial."""
SHORTEST_CLEAR_SCREEN = 0.3
"""Seconds. A hole in the recording that is shorter than this hides no clear."""
MAX_ATTEMPTS = 20_000
"""In one recording: a retry every two seconds for eleven hours."""
MAX_EVENTS = 100_000
"""Splits and setbacks in one recording."""
MAX_CHECKPOINTS = 1000
"""Changes of checkpoint in one attempt; later ones give no split."""


class Ending(StrEnum):
    CLEAR = "clear"
    RETRY = "retry"
    QUIT = "quit"
    UNFINISHED = "unfinished"
    """Still being played, or its end was not recorded."""


@dataclass(frozen=True)
class Attempt:
    """A death does not end one: the game's timer runs on."""

    start: int
    stop: int
    """Its ticks' indexes in the timeline."""
    began: float
    ended: float
    """When its first and last tick were seen, in seconds since 1970."""
    level_id: int | None
    ending: Ending
    ticks: int
    """The level timer at its end."""
    edge_ticks: int
    final_ticks: int | None
    """None unless the level was cleared and the time of the clear was seen."""
    prisms: int
    level_prisms: int | None
    deaths: int
    splits: tuple[tuple[int, int], ...]
    """Each checkpoint whose first arrival was seen, and the timer less edge time then."""
    partial: bool
    """Capture began after the attempt did."""
    end_seen: bool
    """No tick was missed just before its last one, or between that and its clear, so `ended` is when it ended."""
    simulated: bool
    identity: Identity
    setbacks: tuple[Setback, ...]
    last_place: Place
    """Where the cube last had ground under it."""
    last_checkpoint: int
    during: Waits
    after: Waits
    """From its last tick to the next attempt's first, or to the end of the recording."""
    menus_after: tuple[int, ...]
    """The menu screens (2 to 15) shown in that time, each once, in order."""

    @property
    def completed(self) -> bool:
        return self.ending is Ending.CLEAR

    @property
    def every_prism(self) -> bool:
        return self.level_prisms is not None and self.prisms >= self.level_prisms

    @property
    def elapsed_seconds(self) -> float:
        """From the first tick seen to the last, by the wall clock, so with any pauses."""
        return round(max(self.ended - self.began, 0.0), 3)

    def rank(self, levels: Levels) -> str | None:
        thresholds = levels.info(self.level_id).thresholds
        if self.final_ticks is None or thresholds is None:
            return None
        return rank(thresholds, self.final_ticks, self.every_prism)

    def counted_time(self, timeline: Timeline) -> CountedTime:
        return counted_time(timeline, self.start, self.stop, self.ticks, self.final_ticks)


def find_attempts(timeline: Timeline, start: int = 0, stop: int | None = None) -> list[Attempt]:
    """`start` must be where an attempt begins. Ticks from `stop` on are taken as not yet played."""
    stop = len(timeline) if stop is None else stop
    if start >= stop:
        return []
    ticks = timeline.ticks
    edges = np.concatenate(([start], find_cuts(timeline, start, stop), [stop]))
    lasts, screen = edges[1:] - 1, ticks.values("screen", start, stop)
    # The levels behind the menus and the credits play themselves.
    played = np.logical_or.reduceat(~outside_level(screen), edges[:-1] - start)
    kept = np.flatnonzero(played & (ticks["timer"][lasts] > 0) & (ticks["level_id"][lasts] != -1))
    if len(kept) > MAX_ATTEMPTS:
        raise CompanionError(f"The recording holds {len(kept):,} attempts; the limit is {MAX_ATTEMPTS:,}.")
    firsts = pairwise([*edges[kept].tolist(), stop])
    attempts, events = [], 0
    for (first, following), end in zip(firsts, edges[kept + 1].tolist(), strict=True):
        attempts.append(attempt := _attempt(timeline, first, end, following, has_next=following < stop))
        if (events := events + len(attempt.splits) + len(attempt.setbacks)) > MAX_EVENTS:
            raise CompanionError(f"The recording holds more splits and deaths than the limit of {MAX_EVENTS:,}.")
    return attempts


def _attempt(timeline: Timeline, start: int, stop: int, following: int, *, has_next: bool) -> Attempt:
    """`following` is the next attempt's first tick, or else the end of the ticks."""
    ticks = timeline.ticks
    clear = _clear(timeline, start, stop)
    columns, last, final = clear or (ticks, stop - 1, None)
    level_id = ticks.at("level_id", stop - 1) or ticks.at("level_id", start)
    timer = int(columns["timer"][last])

    screens, seconds = screens_shown(timeline, stop - 1, following, to_end=not has_next)
    menus = tuple(dict.fromkeys(screens[in_menu(screens)].tolist()))
    if clear:
        ending = Ending.CLEAR
    elif has_next and seconds[0] > SHORTEST_CLEAR_SCREEN and _origin(ticks, following) > ticks["tick"][stop - 1]:
        ending = Ending.UNFINISHED  # play went on unseen, and may have ended in a clear
    elif menus or (has_next and ticks.at("level_id", following) != level_id):
        ending = Ending.QUIT
    elif has_next and timeline.span[following] > 0:
        ending = Ending.RETRY
    else:
        ending = Ending.UNFINISHED

    epoch = timeline.description.started.timestamp()
    began, ended = (epoch + int(ticks.word(TIME_WORD)[at]) / 1000 for at in (start, stop - 1))
    timers = [int(ticks["timer"][at]) for at in (start, stop - 1)]
    simulated = timeline.description.simulated
    return Attempt(
        start=start,
        stop=stop,
        began=began,
        ended=ended,
        level_id=level_id,
        ending=ending,
        ticks=timer,
        edge_ticks=int(columns["total_edge_time"][last]),
        final_ticks=final,
        prisms=int(columns["prisms"][last]),
        level_prisms=ticks.at("level_prisms", stop - 1),
        deaths=int(columns["deaths"][last]),
        splits=_splits(timeline, start, stop, timer, final),
        partial=timers[0] > LATEST_START,
        end_seen=bool(timeline.span[stop - 1] == 1 and columns["tick"][last] == ticks["tick"][stop - 1]),
        simulated=simulated,
        identity=Identity(
            level_id=level_id,
            simulated=simulated,
            first_origin=_origin(ticks, start),
            last_origin=_origin(ticks, stop - 1),
            first_timer=timers[0],
            last_timer=timers[1],
            began=began,
            ended=ended,
            final_ticks=final,
            trail=trail_of(timeline, start, stop),
        ),
        setbacks=find_setbacks(timeline, start, stop),
        last_place=place_on_ground(timeline, start, stop),
        last_checkpoint=int(ticks["checkpoint"][stop - 1]),
        during=waits(*screens_shown(timeline, start, stop - 1, to_end=False)),
        after=waits(screens, seconds),
        menus_after=menus,
    )


def _origin(ticks: Columns, index: int) -> int:
    """What the game's tick counter showed when the attempt of that tick began."""
    return int(ticks["tick"][index]) - int(ticks["timer"][index])


def _clear(timeline: Timeline, start: int, stop: int) -> tuple[Columns, int, int | None] | None:
    """If the level was cleared: the row that shows how the attempt ended, and the final time if it can be known."""
    ticks, between = timeline.ticks, timeline.between
    end_row = ticks.rows[stop] if stop < len(ticks) else len(timeline.store)
    low, high = (int(between.rows.searchsorted(np.int32(row))) for row in (ticks.rows[stop - 1], end_row))
    timer, counter = (between.values(name, low, high).astype(np.int64) for name in ("timer", "tick"))
    # After missed ticks, a clear screen may belong to a later attempt. It does if its timer fits into the gap.
    unseen = counter - int(ticks["tick"][stop - 1])
    ours = np.logical_and.accumulate(~outside_level(between.values("screen", low, high)))
    ours &= (timer >= ticks["timer"][stop - 1]) & (unseen >= 0) & (unseen < timer)
    shown = np.flatnonzero(ours & _cleared(between, low, high))
    if len(shown):  # the clear screen is shown after the last tick, so its figures are the final ones
        columns, row = between, low + int(shown[-1])
    elif _cleared(ticks, stop - 1, stop)[0]:
        columns, row = ticks, stop - 1
    else:
        return None

    timer_then, edge, final = (int(columns[name][row]) for name in ("timer", "total_edge_time", "final_time"))
    on_clear_screen = columns["screen"][row] == Screen.CLEAR
    if 0 < final <= timer_then and (on_clear_screen or final == timer_then - edge):
        return columns, row, final
    if columns is between or on_clear_screen or timeline.span[row] == 1:
        return columns, row, timer_then - edge if 0 <= edge < timer_then else None
    return columns, row, None


def _cleared(columns: Columns, start: int, stop: int) -> np.ndarray:
    on_clear_screen = columns.values("screen", start, stop) == Screen.CLEAR.value
    return np.asarray(on_clear_screen | (columns.values("level_clear", start, stop) != 0))


def _splits(timeline: Timeline, start: int, stop: int, timer: int, final: int | None) -> tuple[tuple[int, int], ...]:
    checkpoint = steadied(timeline.ticks.values("checkpoint", start, stop))
    changes = np.flatnonzero((checkpoint[1:] != checkpoint[:-1]) & (checkpoint[1:] >= 0)) + 1
    if not len(changes):
        return ()
    time, span = counted_time(timeline, start, stop, timer, final), timeline.span[start:stop]
    joined_late = timeline.ticks["timer"][start] > 1
    first_gap = 0 if joined_late else int(np.flatnonzero(span[1:] != 1).min(initial=len(span))) + 1
    reached, splits = {int(checkpoint[0]) if joined_late else -1}, []
    for index in changes[:MAX_CHECKPOINTS].tolist():
        number = int(checkpoint[index])
        # Coming to a lower checkpoint may be coming back to one that was first reached in a gap.
        first_arrival = number not in reached and (index < first_gap or number > max(reached))
        if first_arrival and span[index] == 1 and time.known[index]:
            splits.append((number, int(time.ticks[index])))
        reached.add(number)
    return tuple(splits)
