"""The time at each checkpoint, against the ghost or else the best, in LiveSplit's colours."""

from companion.runs.attempts import EXIT
from companion.runs.history import History
from companion.runs.splits import Pace, Split
from companion.runs.summaries import mark_name
from companion.times import Clock, game_time
from companion.ui import theme
from companion.ui.model.standing import history_before, splits_at
from companion.ui.panel import Context, Panel
from companion.ui.widgets import Cell, Column, Line, Table, column, row

GAP_HINT = (
    "Behind (+) or ahead (−). Green is ahead and red behind, paler if the last segment went the other way. "
    "Gold, with a star, is your best segment yet."
)


class Splits(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._before: History | None = None
        self._splits: list[Split] = []
        time = Column("Time", numeric=True, hint="Yours once you are there; until then, in grey, the time to beat.")
        self.table = Table(
            (Column("Split", stretch=True), Column("Gap", numeric=True, hint=GAP_HINT), time),
            empty="The cursor is not in an attempt.",
        )
        self.table.chosen.connect(self._go_to_split)
        self.against = Line(scale=theme.SMALL, faint=True)
        self.setLayout(column(self.table, row(self.against, margin=theme.TIGHT), margin=theme.TIGHT))
        workspace = self.workspace
        if not workspace.library.loaded:
            workspace.library.load()
        changes = (workspace.attempt_changed, workspace.library.changed)
        self.follow(self._recall, *changes)
        self.follow(self._redraw, workspace.cursor_moved, workspace.ghosts.changed, *changes)

    def _recall(self) -> None:
        attempt = self.workspace.attempt
        self._before = history_before(self.workspace, attempt) if attempt else None
        self._splits = []
        self.table.show_rows([])

    def _redraw(self) -> None:
        workspace = self.workspace
        attempt, cursor, race = workspace.attempt, workspace.viewport.cursor, workspace.ghosts.race()
        best = self._before.any_percent if self._before else None
        against = race.ghost.attempt if race else best
        whom = workspace.ghosts.name if race else "your best"
        self.against.show_text(f"Compared with {whom}" if against else "Nothing to compare with yet")
        if attempt is None or cursor is None:
            return
        splits = splits_at(attempt, cursor, against, self._before)
        if splits != self._splits:  # the cursor moves far more often than it passes a checkpoint
            self._splits = splits
            self.table.show_rows([_cells(split) for split in splits])
            self.table.select(
                max((number + 1 for number, each in enumerate(splits) if each.ours is not None), default=0)
            )

    def _go_to_split(self, number: int) -> None:
        attempt, mark = self.workspace.attempt, self._splits[number].mark
        if attempt is None:
            return
        there = self.workspace.timeline.ticks.values("checkpoint", attempt.start, attempt.stop) == mark
        if mark == EXIT and attempt.completed:
            self.workspace.go_to(attempt.stop - 1)
        elif mark != EXIT and there.any():
            self.workspace.go_to(attempt.start + int(there.argmax()))


def _cells(split: Split) -> tuple[Cell, ...]:
    colours, name = theme.current(), mark_name(split.mark).capitalize()
    if split.ours is None:
        time = "–" if split.theirs is None else game_time(split.theirs)
        return Cell(name, colour=colours.faint), Cell(""), Cell(time, colour=colours.faint)
    return Cell(name), gap_cell(split), Cell(game_time(split.ours), bold=True)


def gap_cell(split: Split, clock: Clock = Clock.GAME) -> Cell:
    icon, colour = "starred" if split.pace is Pace.BEST_SEGMENT else "", theme.current().of_pace(split.pace)
    return Cell(
        clock.text(split.gap, signed=True),
        split.gap,
        colour,
        bold=True,
        icon=icon,
        hint=(split.pace or "").capitalize(),
    )
