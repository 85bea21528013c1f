"""Every known field and derived channel, with its value at the cursor. Its box plots it."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit, QMenu, QTreeWidgetItem

from companion.game.layout import MEANINGS
from companion.game.watches import TABLE_GROUP, missing_entries
from companion.memory.values import Value, ValueType
from companion.recording import named_fields
from companion.ui.dialogs import reporting
from companion.ui.model.reading import signed
from companion.ui.panel import Context
from companion.ui.research.expression_box import ExpressionBox
from companion.ui.research.tool import Tool
from companion.ui.widgets import button, column, row, tooltip
from companion.ui.widgets.tree import Tree, children

NAME = Qt.ItemDataRole.UserRole
CHANNELS = ("Derived channels",)
DEEPEST_GROUP = 16
"""A table may nest deeper, but the indented names would then have no room."""


class Fields(Tool):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace
        self.items: dict[str, QTreeWidgetItem] = {}
        self._groups: dict[tuple[str, ...], QTreeWidgetItem] = {}
        self.search = QLineEdit(placeholderText="Search. Check a box to plot its field", clearButtonEnabled=True)
        self.search.textChanged.connect(self._filter)
        self.tree = Tree(["Field", "Value", "Change"])
        self.tree.headerItem().setToolTip(0, tooltip("Check a field's box to plot it."))
        self.tree.headerItem().setToolTip(2, tooltip("Since the tick before."))
        header, digit = self.tree.header(), self.fontMetrics().horizontalAdvance("0")
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(1, 13 * digit)
        header.resizeSection(2, 10 * digit)
        self.tree.itemChanged.connect(self._toggled)
        self.tree.expanded.connect(self.refresh)
        self.tree.verticalScrollBar().valueChanged.connect(self.refresh)
        self.tree.verticalScrollBar().rangeChanged.connect(self.refresh)  # more rows have come into view
        self.tree.every_row_wanted.connect(lambda: self._show_values(self.items.values()))
        header.sortIndicatorChanged.connect(self.refresh)
        self.tree.menu_opening.connect(self._offer_to_forget)
        add = reporting(self, self._add_channel)
        self.formula = ExpressionBox(self.source, "New channel: diff(angle_speed)", numeric=True)
        self.channel_name = QLineEdit(placeholderText="Its name")
        self.channel_name.setMaximumWidth(12 * digit)
        self.formula.returnPressed.connect(add)
        self.channel_name.returnPressed.connect(add)
        self.add_button = button("Add", add, "Plot this expression, and keep it as a field of every recording.")
        foot = row(self.formula, self.channel_name, self.add_button, grow=self.formula)
        self.setLayout(column(self.search, self.tree, foot, self.formula.problem, margin=6))
        self.follow(self._list, workspace.fields.changed)
        self.follow(
            self.refresh,
            workspace.cursor_moved,
            workspace.ticks_added,
            workspace.fields.changed,
            workspace.plots.changed,
            workspace.verdicts_changed,
        )

    def refresh(self) -> None:
        self._show_values(self._in_view())

    def _in_view(self) -> Iterator[QTreeWidgetItem]:
        item = self.tree.itemAt(0, 0)
        while item and self.tree.visualItemRect(item).top() < self.tree.viewport().height():
            if item.data(0, NAME) is not None:
                yield item
            item = self.tree.itemBelow(item)

    def _show_values(self, items: Iterable[QTreeWidgetItem]) -> None:
        workspace = self.workspace
        timeline, cursor, layout = workspace.timeline, workspace.viewport.cursor, workspace.timeline.description.layout
        # In a menu no ticks pass, but the values still change: the newest row has them.
        if cursor is not None:
            now = (workspace.viewport.following and timeline.last_row()) or timeline.ticks.raw(cursor)
            before = timeline.ticks.raw(max(cursor - 1, 0))
        elif newest := timeline.last_row():
            now = before = newest
        else:
            return
        with QSignalBlocker(self.tree):
            for item in items:
                name = item.data(0, NAME)
                if name in layout.fields:
                    value, earlier, kind = layout.value(now, name), layout.value(before, name), layout.fields[name].type
                else:
                    (earlier, value), kind = self._channel_values(name), ValueType()
                item.setText(1, "unavailable" if value is None else kind.show(value))
                item.setText(2, _change(value, earlier))
                if kind.numeric:
                    plotted = name in workspace.plots.plotted
                    item.setCheckState(0, Qt.CheckState.Checked if plotted else Qt.CheckState.Unchecked)

    def _channel_values(self, name: str) -> list[Value | None]:
        """In the tick before the cursor's, and in the cursor's."""
        cursor = self.workspace.viewport.cursor
        found = None if cursor is None else self.source().column(name, max(cursor - 1, 0), cursor + 1)
        return [None, None, *(found.cells(None) if found else ())][-2:]

    def _add_channel(self) -> None:
        if self.formula.read():
            self.workspace.fields.define_channel(self.channel_name.text(), self.formula.text())
            self.formula.show_text("")
            self.channel_name.clear()
            self.search.clear()

    def _list(self) -> None:
        layout = self.workspace.timeline.description.layout
        self.tree.blockSignals(True)
        self.tree.clear()
        self._groups = {(): self.tree.root}
        # What the user brought comes first, then the cube.
        order = {named_fields.GROUP[0]: 0, TABLE_GROUP: 1, "Cube": 2}
        self.items = {}
        for name, expression in self.workspace.timeline.channels.items():
            item = self.items[name] = self._add(CHANNELS, name)
            item.setData(0, NAME, name)
            item.setToolTip(0, tooltip(expression.text))
            item.setCheckState(0, Qt.CheckState.Unchecked)
        for field in sorted(layout.fields.values(), key=lambda field: order.get("".join(field.group[:1]), 3)):
            item = self.items[field.name] = self._add(field.group, field.name)
            item.setData(0, NAME, field.name)
            if field.name in MEANINGS:
                item.setToolTip(0, tooltip(f"{MEANINGS[field.name]}. At {field.block}+{field.offset:X}."))
            if field.type.numeric:
                item.setCheckState(0, Qt.CheckState.Unchecked)
        for entry in missing_entries(layout, self.workspace.fields.entries):
            item = self._add((TABLE_GROUP, *entry.group), entry.description)
            item.setText(1, "skipped" if entry.skipped else "not recorded")
            item.setToolTip(1, tooltip(entry.skipped or "This recording does not hold those bytes."))
            item.setDisabled(True)
        self.tree.blockSignals(False)
        if self.tree.header().isSortIndicatorShown():
            self.tree.sort()
        self._filter()

    def _add(self, group: tuple[str, ...], text: str) -> QTreeWidgetItem:
        group = group[:DEEPEST_GROUP]
        if group not in self._groups:
            self._groups[group] = self._add(group[:-1], group[-1])
            self._groups[group].setExpanded(True)
        return self.tree.add(self._groups[group], text)

    def _filter(self) -> None:
        words = self.search.text().lower().replace("_", " ").split()

        def show(item: QTreeWidgetItem, path: str) -> bool:
            path += " " + item.text(0).lower().replace("_", " ")
            within = [show(child, path) for child in children(item)]
            shown = any(within) or all(word in path for word in words)
            item.setHidden(not shown)
            return shown

        for child in children(self.tree.root):
            show(child, "")
        self.refresh()

    def _toggled(self, item: QTreeWidgetItem, number: int) -> None:
        if number == 0 and (name := item.data(0, NAME)):
            self.workspace.plots.plot(name, shown=item.checkState(0) == Qt.CheckState.Checked)

    def _offer_to_forget(self, menu: QMenu, item: QTreeWidgetItem) -> None:
        name, fields = item.data(0, NAME), self.workspace.fields
        if name in fields.channels or any(field.name == name for field in fields.named):
            forget = fields.forget_channel if name in fields.channels else fields.forget
            menu.addAction("Forget this name", reporting(self, lambda: forget(str(name))))


def _change(value: Value | None, earlier: Value | None) -> str:
    if not (isinstance(value, int | float) and isinstance(earlier, int | float)) or value == earlier:
        return ""
    step = value - earlier
    return signed(step) if isinstance(step, int) else f"{step:+.3g}"
