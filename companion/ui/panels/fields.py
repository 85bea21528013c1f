"""Every known field and derived channel, with its value at the cursor. Its box plots it."""

from typing import NamedTuple

from PySide6.QtWidgets import QLineEdit, QMenu

from companion.export.table import TickTable
from companion.game.layout import MEANINGS
from companion.game.watches import TABLE_GROUP, missing_entries
from companion.memory.values import Value, ValueType
from companion.recording import named_fields
from companion.ui import theme
from companion.ui.dialogs import reporting
from companion.ui.model.reading import signed
from companion.ui.panel import Context, Panel
from companion.ui.research.expression_box import ExpressionBox
from companion.ui.widgets import Cell, Column, Table, button, column, row

COLUMNS = (
    Column("Field", hint="Click a field's name, or press Enter, to plot it."),
    Column("Value", True, room_for="00000000000"),
    Column("Change", True, "Since the tick before."),
    Column("Group", stretch=True, optional=True),
)
FIRST_GROUPS = (named_fields.GROUP[0], TABLE_GROUP, "Cube")


class _Listed(NamedTuple):
    name: str
    group: tuple[str, ...]
    hint: str
    kind: ValueType | None = ValueType()
    """None for an entry of a table that cannot be read."""
    excuse: str = "unavailable"


class Fields(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace
        self._rows: list[bytes] = []
        """The game's bytes in the tick before the cursor's, and in the cursor's."""
        self.search = QLineEdit(placeholderText="Search. Click a field to plot it", clearButtonEnabled=True)
        self.search.textChanged.connect(self._list)
        self.table = Table(COLUMNS, self._cells)
        self.table.chosen.connect(self._toggle)
        self.table.menu_opening.connect(self._offer_to_forget)
        self.formula = ExpressionBox(workspace, "New channel: diff(angle_speed)", numeric=True)
        self.channel_name = QLineEdit(placeholderText="Its name")
        self.channel_name.setMaximumWidth(100)
        add = button("Add", self._add_channel, "Plot this expression, and keep it as a field of every recording.")
        self.formula.returnPressed.connect(add.click)
        self.channel_name.returnPressed.connect(add.click)
        foot = row(self.formula, self.channel_name, add, grow=self.formula)
        self.setLayout(column(self.search, self.table, foot, self.formula.problem, margin=6))
        changes = (workspace.cursor_moved, workspace.ticks_added, workspace.plots.changed, workspace.verdicts_changed)
        self.follow(self._read, *changes, context.fields.changed)
        self.follow(self._list, context.fields.changed)

    def _read(self) -> None:
        timeline, viewport = self.workspace.timeline, self.workspace.viewport
        # In a menu no ticks pass, but the values still change: the newest row has them.
        newest = timeline.last_row()
        if (cursor := viewport.cursor) is not None:
            now = newest if newest and viewport.following else timeline.ticks.raw(cursor)
            self._rows = [timeline.ticks.raw(max(cursor - 1, 0)), now]
        else:
            self._rows = [newest, newest] if newest else []
        self.table.refresh()

    def _list(self) -> None:
        timeline = self.workspace.timeline
        layout = timeline.description.layout
        listed = [_Listed(name, ("Derived channels",), each.text) for name, each in timeline.channels.items()]
        order = {group: place for place, group in enumerate(FIRST_GROUPS)}
        for field in sorted(layout.fields.values(), key=lambda field: order.get("".join(field.group[:1]), len(order))):
            hint = f"{MEANINGS[field.name]}. At {field.block}+{field.offset:X}." if field.name in MEANINGS else ""
            listed.append(_Listed(field.name, field.group, hint, field.type))
        for entry in missing_entries(layout, self.context.fields.entries):
            hint = entry.skipped or "This recording does not hold those bytes."
            excuse = "skipped" if entry.skipped else "not recorded"
            listed.append(_Listed(entry.description, (TABLE_GROUP, *entry.group), hint, None, excuse))
        words = _plain(self.search.text()).split()
        self.table.show_items(
            [each for each in listed if all(word in _plain(" ".join((*each.group, each.name))) for word in words)]
        )

    def _cells(self, field: _Listed) -> tuple[object, ...]:
        faint, kind = theme.current().faint, field.kind
        earlier, value = [None, None, *self._values(field)][-2:]
        box = "checked" if field.name in self.workspace.plots.plotted else "box"
        group = " › ".join(field.group)  # its own column is left out of a narrow panel
        name = Cell(field.name, icon=box if kind and kind.numeric else "", hint=f"{group}. {field.hint}")
        shown = Cell(field.excuse, colour=faint, hint=field.hint) if kind is None or value is None else kind.show(value)
        return name, shown, _change(value, earlier), Cell(group, colour=faint)

    def _values(self, field: _Listed) -> list[Value | None]:
        """In the tick before the cursor's, and in the cursor's, as far as there are such ticks."""
        layout, cursor = self.workspace.timeline.description.layout, self.workspace.viewport.cursor
        if field.kind and field.name in layout.fields:
            return [layout.value(each, field.name) for each in self._rows]
        if field.kind is None or cursor is None:
            return []
        channel = TickTable(self.workspace.session).column(field.name, max(cursor - 1, 0), cursor + 1)
        return list(channel.cells(None)) if channel else []

    def _toggle(self, field: _Listed) -> None:
        plots = self.workspace.plots
        if self.table.currentIndex().column() == 0 and field.kind and field.kind.numeric:
            plots.plot(field.name, shown=field.name not in plots.plotted)

    def _add_channel(self) -> None:
        if self.formula.read():
            self.context.fields.define_channel(self.channel_name.text(), self.formula.text())
            self.formula.show_text("")
            self.channel_name.clear()
            self.search.clear()

    def _offer_to_forget(self, menu: QMenu, field: _Listed) -> None:
        fields = self.context.fields
        if field.name in fields.channels or any(each.name == field.name for each in fields.named):
            menu.addAction("Forget this name", reporting(self, lambda: fields.forget(field.name)))


def _plain(text: str) -> str:
    return text.lower().replace("_", " ")


def _change(value: Value | None, earlier: Value | None) -> str:
    if not (isinstance(value, int | float) and isinstance(earlier, int | float)) or value == earlier:
        return ""
    step = value - earlier
    return signed(step) if isinstance(step, int) else f"{step:+.3g}"
