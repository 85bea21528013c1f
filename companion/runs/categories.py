"""Comparing runs. Only runs through the same levels in the same order can be compared: they make a category."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from companion.level.catalogue import Levels, packs
from companion.runs.whole_runs import Clock, Player, WholeRun


class Split(NamedTuple):
    """One level of a run, against the best. Times are in the clock's units, and None where there is none."""

    time: int | None
    segment: int | None
    gap: int | None
    """To the best run at this point; positive is behind."""
    best_segment: int | None

    @property
    def is_best_segment(self) -> bool:
        return self.segment is not None and self.segment == self.best_segment

    @property
    def possible_saving(self) -> int | None:
        return None if self.segment is None or self.best_segment is None else self.segment - self.best_segment


class Category:
    """One player's runs along a list of levels. A run that stopped sooner is a reset; one that went on finished it."""

    def __init__(self, level_ids: tuple[int, ...], player: Player, all_runs: Sequence[WholeRun]) -> None:
        self.level_ids, self.player, self._all_runs = level_ids, player, all_runs
        self._bests: dict[Clock, WholeRun | None] = {}
        self._best_segments: dict[Clock, list[int | None]] = {}

    def __len__(self) -> int:
        return len(self.level_ids)

    @cached_property
    def runs(self) -> list[WholeRun]:
        """Oldest first, less those with a clear that is struck out."""
        return [
            run
            for run in self._all_runs
            if run.player == self.player and not run.struck and agree(run.level_ids, self.level_ids)
        ]

    def name(self, levels: Levels) -> str:
        whole_pack = next((pack for pack, level_ids in packs().items() if level_ids == self.level_ids), None)
        first, last = (levels.info(self.level_ids[end]).name for end in (0, -1))
        name = f"{whole_pack} levels" if whole_pack else f"{first} to {last}, {len(self)} levels"
        whose = [f"{self.player.friend}'s"] * (self.player.friend is not None) + ["simulated"] * self.player.simulated
        return f"{name} ({', '.join(whose)})" if whose else name

    def finished(self, run: WholeRun) -> bool:
        return run.cleared >= len(self)

    def time(self, run: WholeRun, clock: Clock) -> int | None:
        return run.splits(clock)[len(self) - 1] if self.finished(run) else None

    def best(self, clock: Clock) -> WholeRun | None:
        """Of equal times, the first."""
        if clock not in self._bests:
            timed = [(time, run) for run in self.runs if (time := self.time(run, clock)) is not None]
            self._bests[clock] = min(timed, key=lambda pair: pair[0])[1] if timed else None
        return self._bests[clock]

    def best_time(self, clock: Clock) -> int | None:
        best = self.best(clock)
        return self.time(best, clock) if best else None

    def best_segments(self, clock: Clock) -> list[int | None]:
        if clock not in self._best_segments:
            times: list[list[int]] = [[] for _ in self.level_ids]
            for run in self.runs:
                for known, segment in zip(times, run.segments(clock), strict=False):
                    if segment is not None:
                        known.append(segment)
            self._best_segments[clock] = [min(known, default=None) for known in times]
        return self._best_segments[clock]

    def sum_of_best(self, clock: Clock) -> int | None:
        segments = self.best_segments(clock)
        return None if None in segments else sum(filter(None, segments))

    @cached_property
    def resets(self) -> list[int]:
        """For each level, how many runs ended without clearing it, having cleared the one before."""
        ended = Counter(run.cleared for run in self.runs if not run.in_progress)
        return [ended[place] for place in range(len(self))]

    def splits(self, run: WholeRun, clock: Clock) -> list[Split]:
        """One for each of the category's levels, reached or not."""
        best = self.best(clock)
        theirs = self._padded(best.splits(clock) if best else [])
        times, segments = self._padded(run.splits(clock)), self._padded(run.segments(clock))
        return [
            Split(time, segment, None if time is None or their is None else time - their, best_segment)
            for time, segment, their, best_segment in zip(
                times, segments, theirs, self.best_segments(clock), strict=True
            )
        ]

    def result(self, run: WholeRun, levels: Levels) -> str:
        if self.finished(run):
            return "finished"
        if run.in_progress:
            return "in progress"
        return f"reset {'after' if run.completed else 'in'} {levels.info(run.level_ids[-1]).name}"

    def _padded(self, times: Sequence[int | None]) -> list[int | None]:
        return [*times[: len(self)], *[None] * (len(self) - len(times))]


def agree(one: tuple[int, ...], other: tuple[int, ...]) -> bool:
    """Whether two lists of levels are the same as far as both go."""
    return one[: len(other)] == other[: len(one)]


def find_categories(runs: Sequence[WholeRun]) -> list[Category]:
    """One for each list of levels that a run completed, or that only resets have followed.

    The user's own come first, and among them the one with the most levels cleared.
    """
    shapes = {(run.player, run.level_ids, run.completed): run.cleared for run in runs if not run.struck}
    completed = {(player, level_ids) for player, level_ids, whole in shapes if whole}
    gone_past = {(player, level_ids[:count]) for player, level_ids, _ in shapes for count in range(len(level_ids))}
    order = sorted(
        (player.simulated, player.friend or "", -cleared, not whole, level_ids, player)
        for (player, level_ids, whole), cleared in shapes.items()
        if whole or ((player, level_ids) not in completed and (player, level_ids) not in gone_past)
    )
    return [Category(level_ids, player, runs) for *_, level_ids, player in order]
