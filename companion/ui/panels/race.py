"""The panels of the Race layout. They only draw what `runs/standing.py` has worked out."""

from collections.abc import Iterable, Sequence

from companion.runs.splits import Pace, Split
from companion.runs.summaries import mark_name
from companion.times import Clock
from companion.ui import theme
from companion.ui.panel import Context, Panel
from companion.ui.panels.board import Board
from companion.ui.widgets import Cell, Column, Remark, Table, column, row

GAP = Column(
    "Gap",
    True,
    "Behind (+) or ahead (−). Green is ahead and red behind, paler if the last segment went the other way. "
    "Gold, with a star, is your best segment yet.",
)


def gap_cell(split: Split, clock: Clock) -> Cell:
    icon = "starred" if split.pace is Pace.BEST_SEGMENT else ""
    colour, hint = theme.current().of_pace(split.pace), (split.pace or "").capitalize()
    return Cell(clock.text(split.gap, signed=True), split.gap, colour, bold=True, icon=icon, hint=hint)


class Timer(Board):
    def __init__(self, context: Context) -> None:
        super().__init__(context, ("Timer", "Prisms", "Gap", "Best", "Run", "Best possible"))


class HeldKeys(Board):
    def __init__(self, context: Context) -> None:
        super().__init__(context, ("Keys",))


class _SplitTable(Table):
    def __init__(self, of_what: str) -> None:
        theirs = Column("To beat", True, "The ghost's, or the best run's.")
        change = Column("Change", True, "Gained (−) or lost (+) since the split before.", optional=True)
        super().__init__((Column(of_what, stretch=True), GAP, Column("Time", True), theirs, change), _cells)

    def show_splits(self, names: Iterable[str], splits: Sequence[Split], clock: Clock) -> None:
        items = [(split, name, clock) for split, name in zip(splits, names, strict=True)]
        if items != self.items:  # the cursor moves far more often than it passes a checkpoint
            self.show_items(items)
            self.select(max((number for number, each in enumerate(splits, 1) if each.ours is not None), default=0))


def _cells(item: tuple[Split, str, Clock]) -> tuple[object, ...]:
    split, name, clock = item
    ink = theme.current().faint if split.ours is None else None
    ours, theirs = Cell(clock.text(split.ours), bold=True), Cell(clock.text(split.theirs), colour=ink)
    return Cell(name, colour=ink), gap_cell(split, clock), ours, theirs, clock.text(split.change, signed=True)


class Splits(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.table = _SplitTable("Split")
        self.table.chosen.connect(lambda each: self._go_to(each[0].mark))
        self.against = Remark(scale=theme.SMALL)
        self.setLayout(column(self.table, row(self.against, margin=theme.TIGHT), margin=theme.TIGHT, grow=self.table))
        self.follow(self._redraw, self.workspace.cursor_moved, context.standings.changed)

    def _redraw(self) -> None:
        contest = self.context.standings.shown()
        splits = contest.at(self.workspace.viewport.cursor or 0).splits if contest else []
        self.table.show_splits((mark_name(each.mark).capitalize() for each in splits), splits, Clock.GAME)
        rival = contest and contest.rival
        against = f"Against {rival.name}. {rival.remark}" if rival else ""
        self.against.say(f"{contest.remark} {against}".strip() if contest else "")

    def _go_to(self, mark: int) -> None:
        if attempt := self.workspace.attempt:
            for each in attempt.marks:
                if each.checkpoint == mark:
                    self.workspace.go_to(each.at)


class RunSplits(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.table = _SplitTable("Level")
        self.table.empty = "This attempt is in no run. At 100%, each clear of a run needs every prism."
        self.setLayout(column(self.table, margin=theme.TIGHT))
        self.follow(self._redraw, self.workspace.cursor_moved, context.standings.changed, context.standings.run_changed)

    def _redraw(self) -> None:
        workspace, standings = self.workspace, self.context.standings
        contest, viewport = standings.shown(), workspace.viewport
        if contest and (run := standings.run(workspace.source, contest, viewport.cursor or 0, now=False)):
            self.table.show_splits((workspace.levels.info(each).name for each in run.level_ids), run.splits, run.clock)
        else:
            self.table.show_items([])
