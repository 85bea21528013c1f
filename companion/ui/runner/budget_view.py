"""Where one attempt's ticks went."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from companion.judge.session import Session
from companion.runs.attempts import Attempt
from companion.runs.progress.budget import Budget, Use, budget_of
from companion.times import game_time
from companion.ui import theme
from companion.ui.widgets import Cell, Column, Split, Table, card, column, label

WASTED = (Use.STANDING, Use.ROLLING_BACK, Use.REDONE)
LEVEL_TIME = Column("Level time", True, "What the game's timer showed when it began")


class BudgetView(QWidget):
    jump = Signal(int)
    """To the tick of this index."""

    def __init__(self) -> None:
        super().__init__()
        self.budget: Budget | None = None
        self.uses = Table(["Spent", Column("Ticks", True), Column("Share", stretch=True)])
        self.moments = Table([Column("Ticks lost", True), LEVEL_TIME, "What happened"])
        self.steps = Table(
            [
                LEVEL_TIME,
                "Step",
                Column("Ticks", True),
                Column("Lost", True, "Ticks more than the same step takes at fullspeed. Blank if that is not known"),
                Column("Speed", True),
                Column("Boost", True),
            ]
        )
        self.moments.chosen.connect(lambda n: self.budget and self.jump.emit(self.budget.moments[n].start))
        self.steps.chosen.connect(lambda n: self.budget and self.jump.emit(self.budget.steps[n].start))
        cards = (
            card("Where the time went", self.uses),
            card("Costliest moments", self.moments, label("click to replay", faint=True, scale=theme.SMALL)),
            card("Every step", self.steps),
        )
        self.setLayout(column(Split(*cards, shares=(10, 10, 11))))

    def clear(self, why: str = "") -> None:
        self.budget, self.uses.empty, self.moments.empty = None, why, ""
        for table in (self.uses, self.moments, self.steps):
            table.show_rows([])

    def show_attempt(self, session: Session, attempt: Attempt) -> None:
        self.budget = budget = budget_of(session, attempt)
        ticks, colours = session.timeline.ticks, theme.current()
        tints = dict.fromkeys(WASTED, colours.bad) | {Use.FULLSPEED: colours.good, Use.NOT_CAPTURED: colours.faint}
        rows: list[tuple[object, ...]] = []
        for use, spent in sorted(budget.spent.items(), key=lambda each: -each[1]):
            if spent:
                share = spent / attempt.ticks
                rows.append((use.value, spent, Cell(f"{share:.0%}", bar=share, colour=tints.get(use))))
            if use is Use.SPEEDING_UP and budget.fresher_prism:
                hint = "What the same steps would have saved with a prism taken just before them"
                saving = Cell("   a prism would save", colour=colours.faint, hint=hint)
                rows.append((saving, Cell(str(budget.fresher_prism), colour=colours.faint), ""))
        self.uses.show_rows([*rows, (Cell("total", bold=True), Cell(str(attempt.ticks), bold=True), "")])

        def time_at(index: int) -> str:
            return game_time(int(ticks["timer"][index]))

        def moment_cells(number: int) -> tuple[object, ...]:
            moment = budget.moments[number]
            where = "At block {}, {}, {}".format(*moment.place)
            return moment.lost, time_at(moment.start), Cell(moment.what, hint=f"{moment.what.capitalize()}. {where}")

        def step_cells(number: int) -> tuple[object, ...]:
            step = budget.steps[number]
            lost = Cell(
                "" if step.least is None else str(step.lost), colour=colours.bad if step.lost else colours.faint
            )
            return time_at(step.start), step.kind, step.ticks, lost, step.speed, step.boost

        self.moments.empty = "No ticks were lost."
        self.moments.show_lazily(len(budget.moments), moment_cells)
        self.steps.show_lazily(len(budget.steps), step_cells)
