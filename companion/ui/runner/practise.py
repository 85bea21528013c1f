"""What to practise. A line leads to an example of it."""

from collections.abc import Sequence

from companion.runs.history import History
from companion.runs.progress import LevelProgress, SegmentProgress, Spot
from companion.runs.progress.practice import Advice, advice_across, advice_for
from companion.runs.standing import RecordBook
from companion.times import game_time
from companion.ui.documents import Documents
from companion.ui.panel import Context
from companion.ui.widgets import Cell, Column, Table

LEAD_IN, AFTERMATH = 90, 10
"""Ticks that are played before a death or a reset, and after it."""
COLUMNS = (
    Column("What", hint="Click a line to see an example.", stretch=True),
    Column("Costs", True, "The time that it takes from an average attempt"),
)


class Practise(Table):
    def __init__(self, context: Context) -> None:
        super().__init__(COLUMNS, self._cells, wraps=True)
        self._workspace, self._jobs = context.workspace, context.jobs
        self._names_levels = False
        self.chosen.connect(lambda advice: show_example(context.documents, advice.about))

    def show_level(self, progress: LevelProgress) -> None:
        self.empty = progress.caveat or "Nothing stands out to practise."
        self.show_items(advice_for(progress))

    def show_across(self, book: RecordBook, histories: Sequence[History]) -> None:
        self._names_levels = True
        self.empty = "No level has enough attempts to tell, or nothing stands out."
        self._jobs.run(lambda _: advice_across(list(map(book.progress, histories))), self.show_items, kind=self)

    def _cells(self, advice: Advice) -> tuple[object, ...]:
        level = f"{self._workspace.levels.info(advice.example.level_id).name}: " if self._names_levels else ""
        return f"{level}{advice.what}. {advice.reason}", Cell(game_time(advice.cost), bold=True)


def show_example(documents: Documents, trouble: SegmentProgress | Spot) -> None:
    """A typical mishap against the ghost, or a usual go at a segment against the best one."""
    if isinstance(trouble, Spot):
        attempt, at = trouble.typical.attempt, trouble.typical.at
        documents.compare(attempt, None, range(max(at - LEAD_IN, attempt.start), min(at + AFTERMATH, attempt.stop)))
    else:
        attempt, best = (trouble.usual or trouble.best).attempt, trouble.best.attempt
        first, last = (mark.at for mark in attempt.marks if mark.checkpoint in trouble.marks)
        documents.compare(attempt, None if attempt is best else best, range(first, last + 1))
