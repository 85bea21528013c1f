"""Runs: levels played one after another, timed as the community's autosplitter times them.

A run starts when "go" is chosen in a level list, splits when a level shows its clear, and ends in the menus.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate, chain, groupby, pairwise, takewhile

from companion.level.catalogue import packs
from companion.runs.attempts import START, Attempt, Player
from companion.runs.attempts.identity import CLOCK_SLACK, LONGEST_UNSEEN_PAUSE
from companion.runs.attempts.screens import Waits
from companion.runs.splits import Junction, Segment
from companion.times import TICKS_PER_SECOND, Clock

UNSEEN_TICKS = range(-2, TICKS_PER_SECOND)
"""The ticks that may be missing between two recordings of one run: more could hide a whole attempt.

The range starts below 0 since the game's timer and its counter may be read a little apart.
"""
QUICKEST_MENU_VISIT = 2
"""Seconds. In less unseen time than this, nobody went to the menus and chose another level."""


class WholeRun:
    def __init__(self, levels: Sequence[Sequence[Attempt]], *, in_progress: bool) -> None:
        self.levels = levels
        """The attempts at each level. All but the last were retried."""
        self.in_progress = in_progress
        self.level_ids = tuple(attempts[0].level_id or 0 for attempts in levels)
        self.clears = [attempts[-1] for attempts in levels if attempts[-1].completed]
        self.first = levels[0][0]
        self.last = levels[-1][-1]
        self.partial = self.first.partial or self.first.chosen_at is None
        """Its start was not recorded, so its real time is not known."""
        self.began = self.first.began if self.partial else self.first.chosen_at or 0
        self.ended = self.last.cleared_at or self.last.ended

    @property
    def struck(self) -> bool:
        """One of its clears is struck out."""
        return any(clear.note.struck for clear in self.clears)

    @property
    def elapsed_seconds(self) -> float:
        return round(max(self.ended - self.began, 0.0), 3)

    def part(self, first: int, count: int) -> "WholeRun":
        """So many of its levels, as a run of their own."""
        goes_on = self.in_progress and first + count >= len(self.levels)
        return WholeRun(self.levels[first : first + count], in_progress=goes_on)

    def segments(self, clock: Clock) -> list[Segment]:
        """For each level cleared, the time since the clear before it, where that is known."""
        times = [clear.final_ticks for clear in self.clears]
        if clock is Clock.REAL:
            moments = [None if self.partial else self.began, *(clear.cleared_at for clear in self.clears)]
            times = [_milliseconds(before, now) for before, now in pairwise(moments)]
        return [
            Segment(*ends_of(place), time, self.clears[place]) for place, time in enumerate(times) if time is not None
        ]

    def splits(self, clock: Clock) -> dict[int, int]:
        """For each level cleared, by its place in the run from 0: the time since the start, where that is known."""
        times: Iterable[int | None]
        if clock is Clock.GAME:
            times = accumulate(takewhile(bool, (clear.final_ticks or 0 for clear in self.clears)))
        else:
            times = (_milliseconds(None if self.partial else self.began, clear.cleared_at) for clear in self.clears)
        return {place: time for place, time in enumerate(times) if time is not None}

    def spent(self) -> dict[str, float]:
        """Where its real time went, in seconds. The parts add up to the whole."""
        attempts = list(chain(*self.levels))
        waited = [each.during for each in attempts] + [each.after for each in attempts[:-1]]
        waits = Waits(*map(sum, zip(*waited, strict=True)))
        parts = {
            "playing": sum(_playing(level[-1]) for level in self.levels),
            "retries": sum(_playing(attempt) for level in self.levels for attempt in level[:-1]),
            "menus": waits.menus + waits.clear_screen,
            "loading": self.first.began - self.began + waits.loading,
            "paused": waits.paused,
        }
        # The game may play on for a moment after a clear, and between two recordings nothing is seen at all.
        parts["other"] = self.ended - self.began - sum(parts.values())
        return {name: round(max(seconds, 0.0), 3) for name, seconds in parts.items()}


def ends_of(place: int) -> tuple[Junction, Junction]:
    """Of the segment in which a run's level is played."""
    return Junction(place - 1 if place else START), Junction(place)


def _milliseconds(earlier: float | None, later: float | None) -> int | None:
    return None if earlier is None or later is None else round(1000 * later) - round(1000 * earlier)


def _playing(attempt: Attempt) -> float:
    return min(attempt.cleared_at or attempt.ended, attempt.ended) - attempt.began - sum(attempt.during)


def find_runs(attempts: Iterable[Attempt], *, least_levels: int = 2) -> list[WholeRun]:
    """`attempts` holds each once, oldest first. Retrying a single level is practice, and no run."""
    series: list[list[Attempt]] = []
    by_recording: dict[tuple[str | None, str], list[Attempt]] = {}
    by_player: dict[Player, list[Attempt]] = {}
    for attempt in attempts:
        if attempt.level_id is None:
            continue
        recording = attempt.friend, attempt.maker.started
        for earlier in (by_recording.get(recording), by_player.get(attempt.player)):
            if earlier and _carries_on(earlier[-1], attempt):
                earlier.append(attempt)
                break
        else:
            earlier = [attempt]
            series.append(earlier)
        by_recording[recording] = by_player[attempt.player] = earlier
    return [run for run in map(_as_run, series) if len(run.levels) >= least_levels]


def _as_run(attempts: Sequence[Attempt]) -> WholeRun:
    levels = [list(each) for _, each in groupby(attempts, lambda attempt: attempt.level_id)]
    # Another go at the last level, begun after clearing it and then given up, is no part of the run.
    if any(attempt.completed for attempt in levels[-1]):
        while not levels[-1][-1].completed:
            levels[-1].pop()
    return WholeRun(levels, in_progress=attempts[-1].growing and not attempts[-1].left_the_levels)


def _carries_on(before: Attempt, after: Attempt) -> bool:
    same_level = before.level_id == after.level_id
    if before.left_the_levels or not (same_level or before.completed) or before.simulated != after.simulated:
        return False
    if after.number == before.number + 1 and after.path == before.path:
        return True
    # In another file. The game's tick counter runs only in levels, so it shows whether anything was played between.
    unseen_ticks = after.first_origin - (before.last_origin + before.ticks)
    gap = after.began - after.first_timer / TICKS_PER_SECOND - before.ended
    unseen_seconds = gap - sum(before.after)
    if unseen_ticks not in UNSEEN_TICKS or gap < -CLOCK_SLACK or unseen_seconds > LONGEST_UNSEEN_PAUSE:
        return False
    return same_level or unseen_seconds < QUICKEST_MENU_VISIT or _next_levels().get(before.level_id) == after.level_id


@cache
def _next_levels() -> dict[int | None, int]:
    return {level: following for pack in packs().values() for level, following in pairwise(pack)}
