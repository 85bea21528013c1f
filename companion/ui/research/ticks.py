"""A table of the ticks around the cursor, or of all those where a condition holds."""

import numpy as np
from PySide6.QtWidgets import QGridLayout

from companion.errors import CompanionError
from companion.expressions.column import Column as Values
from companion.expressions.evaluation import check, evaluate
from companion.expressions.syntax import Expression, parse
from companion.text import counted
from companion.ui import theme
from companion.ui.model.setting import Setting
from companion.ui.panel import Context, Panel
from companion.ui.research.expression_box import ExpressionBox
from companion.ui.widgets import Cell, Column, Line, Table, action_button, column, label, row

USUAL_COLUMNS = "speed, angle, angle_speed, diff(angle_speed), action, verdict"


class Ticks(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace, matches = self.workspace, self.context.matches
        self._indices, self._shown = np.zeros(0, int), list[Expression]()
        self.where = ExpressionBox(workspace, "Every tick. Or type a condition: diff(speed) < 0")
        self.where.changed.connect(lambda: matches.look_for(self.where.expression))
        self.columns = ExpressionBox(workspace, "Expressions, with commas between them", several=True)
        self.columns.remember_in(Setting(context.settings, "research/columns", USUAL_COLUMNS))
        self.columns.changed.connect(self._begin)
        self.count = Line(right=True, faint=True, room_for="000,000 ticks")
        self.table = Table([], self._cells, empty="The condition holds in no tick.", sort_values=self._sort_values)
        self.table.current_changed.connect(self._go_to)
        self.table.chosen.connect(self._go_to)
        steps = [action_button(icon, context.actions[f"{icon} tick found"]) for icon in ("previous", "next")]
        top = QGridLayout()
        top.addWidget(label("Where", faint=True), 0, 0)
        top.addLayout(row(self.where, self.count, *steps, grow=self.where), 0, 1)
        top.addWidget(label("Show", faint=True), 1, 0)
        top.addWidget(self.columns, 1, 1)
        top.setSpacing(theme.TIGHT)
        self.setLayout(column(top, self.where.problem, self.columns.problem, self.table, margin=6, grow=self.table))
        self.setFocusProxy(self.where)
        self.follow(self._begin, matches.changed)
        self.follow(self._list, workspace.ticks_added)
        self.follow(self._select, workspace.cursor_moved)

    def _begin(self) -> None:
        for box in (self.where, self.columns):
            if not box.hasFocus():  # another recording may lack one of its names
                box.read()
        self._shown = [parse("tick"), *self.columns.expressions]
        self.table.set_columns([Column(each.text, numeric=not self._is_text(each)) for each in self._shown])
        self._list()
        self._select()

    def _is_text(self, expression: Expression) -> bool:
        try:
            return check(expression, self.where.source()).is_text
        except CompanionError:
            return False

    def _list(self) -> None:
        self._indices = self.context.matches.indices()
        self.count.show_text(counted(len(self._indices), "tick"))
        self.table.show_items(self._indices)

    def _values(self, expression: Expression, start: int, stop: int) -> Values:
        """The recording on show may lack a name, or have just been changed for a shorter one."""
        try:
            if stop <= len(self.workspace.session):
                return evaluate(expression, self.where.source(), start, stop)
        except CompanionError:
            pass
        return Values.unavailable(stop - start)

    def _cells(self, index: int) -> list[object]:
        return [_cell(self._values(each, index, index + 1).cells(None)[0]) for each in self._shown]

    def _sort_values(self, number: int) -> np.ndarray:
        found = self._values(self._shown[number], 0, int(self._indices.max(initial=-1)) + 1).at(self._indices)
        return np.unique(found.values, return_inverse=True)[1] if found.is_text else found.filled()

    def _select(self) -> None:
        cursor = self.workspace.viewport.cursor or 0
        number = int(self._indices.searchsorted(cursor))
        if number == len(self._indices) or self._indices[number] != cursor:
            self.table.select(None)
        elif number != self.table.current:
            self.table.select(number, scroll=False)
            self.table.scrollTo(self.table.currentIndex(), Table.ScrollHint.PositionAtCenter)

    def _go_to(self, index: int) -> None:
        self.workspace.go_to(int(index))


def _cell(value: int | float | str | None) -> Cell:
    if value is None:
        return Cell("–", colour=theme.current().faint, hint="Unavailable in this tick")
    if value == "mismatch":
        return Cell("mismatch", colour=theme.current().bad, bold=True)
    return Cell(f"{value:.7g}" if isinstance(value, float) else str(value))
