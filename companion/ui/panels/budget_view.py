"""Where one attempt's ticks went."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from companion.game.clock import game_time
from companion.judge.session import Session
from companion.runs.attempts import Attempt
from companion.runs.budget import Budget, Use, budget_of
from companion.ui.widgets import Table, column, label, row

BAR = 14


class BudgetView(QWidget):
    jump = Signal(int)
    """To the tick of this index."""

    def __init__(self) -> None:
        super().__init__()
        self.budget: Budget | None = None
        self.uses = Table(("Spent", "Ticks", "Share"), [1], empty="Choose an attempt above.")
        self.moments = Table(("Ticks lost", "At", "Block", "What happened"), [0, 1], empty="No ticks were lost.")
        self.steps = Table(("At", "Step", "Ticks", "Least", "Speed", "Boost"), [0, 2, 3, 4, 5])
        self.steps.setToolTip("Least is the fewest ticks that the step takes at fullspeed")
        self.moments.chosen.connect(lambda n: self.budget and self.jump.emit(self.budget.costliest[n].start))
        self.steps.chosen.connect(lambda n: self.budget and self.jump.emit(self.budget.steps[n].start))
        titled = (
            ("Where the ticks went", self.uses),
            ("Costliest moments (click to replay)", self.moments),
            ("Steps", self.steps),
        )
        layout = row(*(column(label(title, bold=True), table) for title, table in titled))
        for number in range(len(titled)):
            layout.setStretch(number, 1)
        self.setLayout(layout)

    def clear(self) -> None:
        self.budget = None
        for table in (self.uses, self.moments, self.steps):
            table.show_rows([])

    def show_attempt(self, session: Session, attempt: Attempt) -> None:
        self.budget = budget = budget_of(session, attempt)
        ticks = session.timeline.ticks
        rows: list[tuple[str, int, str]] = []
        for use, spent in budget.spent.items():
            share = spent / attempt.ticks
            if spent:
                rows.append((use, spent, f"{share:\u2007>4.0%} {'▮' * max(round(BAR * share), 1)}"))
            if use is Use.SPEEDING_UP and spent:
                rows.append(("    a fresh prism would save", budget.fresher_prism, ""))
        self.uses.show_rows([*rows, ("total", attempt.ticks, "")])

        def time_at(index: int) -> str:
            return game_time(int(ticks["timer"][index]))

        self.moments.show_rows(
            [(each.lost, time_at(each.start), ", ".join(map(str, each.place)), each.what) for each in budget.costliest]
        )

        def step_cells(number: int) -> tuple[object, ...]:
            step = budget.steps[number]
            return time_at(step.start), step.kind, step.ticks, step.least or "", step.speed, step.boost

        self.steps.show_lazily(len(budget.steps), step_cells)
