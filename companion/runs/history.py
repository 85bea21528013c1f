"""One player's attempts at one level, with their bests."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from companion.runs.attempts import EXIT, Attempt, Mark
from companion.runs.splits import BestSegments, Junction, Segment, Split, best_segments, compare_splits, sum_of_best


class History:
    """The attempts are oldest first, with none struck out. All are real, or all simulated."""

    def __init__(self, level_id: int | None, attempts: Sequence[Attempt] = (), *, all_prisms: bool = False) -> None:
        self.level_id = level_id
        self.attempts = attempts
        self.all_prisms = all_prisms
        """Whether they are for 100%, so that segments join only with as many prisms taken."""
        # Where the level could not be told, the attempts may be at different levels, and so have no bests.
        self._comparable = attempts if level_id is not None else ()

    @property
    def simulated(self) -> bool:
        return any(attempt.simulated for attempt in self.attempts[:1])

    @cached_property
    def any_percent(self) -> Attempt | None:
        return _fastest(self._comparable)

    @cached_property
    def hundred_percent(self) -> Attempt | None:
        return _fastest(attempt for attempt in self._comparable if attempt.every_prism)

    @cached_property
    def best_segments(self) -> BestSegments:
        return best_segments(segment for attempt in self._comparable for segment in self._segments_of(attempt))

    @property
    def sum_of_best(self) -> int | None:
        return sum_of_best(self.best_segments, EXIT)

    @property
    def new_bests(self) -> list[Attempt]:
        """Each clear that was quicker than all before it."""
        found: list[Attempt] = []
        for attempt in self.attempts:
            if _fastest([*found[-1:], attempt]) is attempt:
                found.append(attempt)
        return found

    def of_kind(self, *, all_prisms: bool) -> "History":
        """Only the clears with every prism, or only the others, and the attempts that were on the way to such a clear.

        That is told at the checkpoints: by no fewer prisms than a 100% clear had there, or no more than another had.
        """
        clears = [attempt for attempt in self.attempts if attempt.completed]
        wanted = [attempt for attempt in clears if attempt.every_prism == all_prisms]
        if not wanted and (all_prisms or clears):
            return History(self.level_id, all_prisms=all_prisms)
        if len(wanted) == len(clears) and not all_prisms:
            return self
        counts: dict[int, set[int]] = {}
        for attempt in wanted:
            for mark in attempt.checkpoints:
                counts.setdefault(mark.checkpoint, set()).add(mark.prisms)

        def belongs(attempt: Attempt) -> bool:
            if attempt.completed:
                return attempt.every_prism == all_prisms
            known = [
                (mark.prisms, counts[mark.checkpoint]) for mark in attempt.checkpoints if mark.checkpoint in counts
            ]
            if all_prisms:
                return all(prisms >= min(theirs) for prisms, theirs in known)
            return all(prisms <= max(theirs) for prisms, theirs in known)

        return History(self.level_id, list(filter(belongs, self.attempts)), all_prisms=all_prisms)

    def junction(self, mark: Mark) -> Junction:
        return Junction(mark.checkpoint, mark.place, mark.prisms if self.all_prisms else 0)

    def splits(self, ours: Attempt, theirs: Attempt | None) -> list[Split]:
        """One for each mark that either reached."""
        our_times = {mark.checkpoint: mark.ticks for mark in ours.marks}
        their_times = {mark.checkpoint: mark.ticks for mark in theirs.marks} if theirs else {}
        marks = list(our_times)
        place = 0
        for mark in their_times:  # a mark that only they have goes after the last one that we share
            if mark not in our_times:
                marks.insert(len(marks) if mark == EXIT else place + 1, mark)
            place = marks.index(mark)
        return compare_splits(marks[1:], our_times, their_times, self._segments_of(ours), self.best_segments)

    def _segments_of(self, attempt: Attempt) -> list[Segment]:
        passed = [(self.junction(mark), mark.ticks) for mark in attempt.marks]
        return [
            Segment(here, there, now - then, attempt) for (here, then), (there, now) in pairwise(passed) if now >= then
        ]


def final_time(attempt: Attempt | None) -> int | None:
    return attempt.final_ticks if attempt else None


def _fastest(attempts: Iterable[Attempt]) -> Attempt | None:
    """Of equal times, the first."""
    timed = [attempt for attempt in attempts if attempt.final_ticks is not None]
    return min(timed, key=lambda attempt: attempt.final_ticks or 0, default=None)
