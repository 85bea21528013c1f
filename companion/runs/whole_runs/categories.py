"""Comparing runs. Only runs through the same levels in the same order can be compared: they make a category."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import takewhile

from companion.errors import CompanionError
from companion.level.catalogue import Levels, packs
from companion.runs.attempts import Player
from companion.runs.splits import BestSegments, Split, best_segments, compare_splits, sum_of_best
from companion.runs.whole_runs import WholeRun, ends_of
from companion.times import Clock


class Category:
    """One player's runs along a list of levels. A run that stopped sooner is a reset; one that went on is cut short."""

    def __init__(
        self, level_ids: tuple[int, ...], player: Player, all_runs: Sequence[WholeRun], *, midway: bool = False
    ) -> None:
        """With `midway`, a run that began at an earlier level counts too, from when the first of these was loaded."""
        self.level_ids = level_ids
        self.player = player
        self._all_runs = all_runs
        self.midway = midway

    def __len__(self) -> int:
        return len(self.level_ids)

    def part_of(self, run: WholeRun) -> WholeRun | None:
        """As much of a run as lies within this category."""
        first = run.level_ids.index(self.level_ids[0]) if self.midway and self.level_ids[0] in run.level_ids else 0
        agrees = run.level_ids[first : first + len(self)] == self.level_ids[: len(run.level_ids) - first]
        return run.part(first, len(self)) if agrees and run.first.player == self.player else None

    @cached_property
    def _parts(self) -> list[WholeRun]:
        return list(filter(None, map(self.part_of, self._all_runs)))

    @cached_property
    def runs(self) -> list[WholeRun]:
        """Oldest first, less those in which one of these levels' clears is struck out."""
        return [run for run in self._parts if not run.struck]

    @cached_property
    def best(self) -> dict[Clock, WholeRun | None]:
        return {clock: self._quickest(self.runs, clock) for clock in Clock}

    def _quickest(self, runs: Iterable[WholeRun], clock: Clock) -> WholeRun | None:
        """Of equal times, the first."""
        timed = {run: time for run in runs if (time := self.time(run, clock)) is not None}
        return min(timed, key=timed.__getitem__, default=None)

    @cached_property
    def _best_segments(self) -> dict[Clock, BestSegments]:
        """A struck clear takes only its own segment with it."""
        return {
            clock: best_segments(
                each for run in self._parts for each in run.segments(clock) if not each.attempt.note.struck
            )
            for clock in Clock
        }

    @cached_property
    def resets(self) -> list[int]:
        """For each level, how many runs ended without clearing it, having cleared the one before."""
        ended = Counter(len(run.clears) for run in self.runs if not run.in_progress)
        return [ended[place] for place in range(len(self))]

    def name(self, levels: Levels) -> str:
        whole_pack = next((pack for pack, level_ids in packs().items() if level_ids == self.level_ids), None)
        first, last = (levels.info(self.level_ids[end]).name for end in (0, -1))
        name = f"{whole_pack} levels" if whole_pack else f"{first} to {last}, {len(self)} levels"
        whose = [f"{self.player.friend}'s"] if self.player.friend else []
        if self.player.simulated:
            whose.append("simulated")
        return f"{name} ({', '.join(whose)})" if whose else name

    def finished(self, run: WholeRun) -> bool:
        return len(run.clears) == len(self)

    def time(self, run: WholeRun | None, clock: Clock) -> int | None:
        return run.splits(clock).get(len(self) - 1) if run and self.finished(run) else None

    def best_time(self, clock: Clock) -> int | None:
        return self.time(self.best[clock], clock)

    def best_segment(self, place: int, clock: Clock) -> int | None:
        segment = self._best_segments[clock].get(ends_of(place))
        return segment and segment.time

    def sum_of_best(self, clock: Clock) -> int | None:
        return sum_of_best(self._best_segments[clock], len(self) - 1)

    def splits(self, run: WholeRun, clock: Clock) -> list[Split]:
        """One for each of the category's levels, reached or not: against the best run, or for that the next best."""
        best = self.best[clock]
        if best and best.began == run.began:
            best = self._quickest((each for each in self.runs if each is not best), clock)
        theirs = best.splits(clock) if best else {}
        return compare_splits(
            range(len(self)), run.splits(clock), theirs, run.segments(clock), self._best_segments[clock]
        )

    def result(self, run: WholeRun, levels: Levels) -> str:
        if self.finished(run):
            return "finished"
        if run.in_progress:
            return "in progress"
        return f"reset {'after' if run.last.completed else 'in'} {levels.info(run.level_ids[-1]).name}"


def find_categories(runs: Sequence[WholeRun]) -> list[Category]:
    """One for each list of levels that a run ended by clearing. The run that got furthest before it was given up
    makes two: the levels that it cleared, and those that it began.

    The user's own come first. Among them, those that have been finished do, and then the longest.
    """
    finished: set[tuple[Player, tuple[int, ...]]] = set()
    given_up = set()
    for run in runs:
        sound = len(list(takewhile(lambda clear: not clear.note.struck, run.clears)))
        if run.last.completed or run.struck:
            finished.add((run.first.player, run.level_ids[:sound]))
        else:
            given_up.add((run.first.player, run.level_ids))
    gone_past = {(player, ids[:count]) for player, ids in finished | given_up for count in range(len(ids))}
    given_up -= finished | gone_past
    finished |= {(player, ids[:-1]) for player, ids in given_up}
    order = sorted(
        (player.order(), (player, ids) in given_up, -len(ids), ids, player)
        for player, ids in finished | given_up
        if len(ids) > 1
    )
    return [Category(ids, player, runs) for *_, ids, player in order]


def chosen_category(runs: Sequence[WholeRun], first: int | None, last: int | None, levels: Levels) -> Category:
    """From one level to another, in the game's order or else as they were played. One left out is its pack's end."""
    for route in (*packs().values(), *(run.level_ids for run in reversed(runs))):
        if (first is None or first in route) and (last is None or last in route):
            start = 0 if first is None else route.index(first)
            level_ids = route[start : None if last is None else route.index(last) + 1]
            if len(level_ids) > 1:
                players = sorted({run.first.player for run in runs}, key=Player.order)
                categories = (Category(level_ids, player, runs, midway=True) for player in players)
                return next((each for each in categories if each.runs), Category(level_ids, Player(), ()))
    names = [
        "the first level" if first is None else levels.info(first).name,
        "the last" if last is None else levels.info(last).name,
    ]
    raise CompanionError("No run goes on from {} to {}.".format(*names))
