"""An object's raw bytes: what changed in this tick is lit, and named fields are boxed. Any offset can be plotted."""

import math

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QFontDatabase, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from companion.game.rows import Field
from companion.memory.values import ValueType
from companion.recording import named_fields
from companion.recording.field_source import place_name
from companion.research.fields.raw_bytes import names_of_bytes
from companion.ui import theme
from companion.ui.panel import Context, Panel
from companion.ui.widgets import Line, button, choice, column, row, scrolling, tooltip

OBJECTS = {"Cube": "cube", "Other cube": "other", "World": "world"}
TYPES = {
    "4 bytes": "i32", "4 bytes, unsigned": "u32", "2 bytes": "i16", "2 bytes, unsigned": "u16", "byte": "u8",
    "byte, signed": "i8", "8 bytes": "i64", "float": "f32", "double": "f64",
}  # fmt: skip
PER_LINE, MARGIN = 16, 4
"""Bytes on a line, and characters before the first."""
LEAST_PADDING, GROUP_GAP = 3, 5
"""Pixels round a byte's two digits, and between groups of four bytes."""


class _Grid(QWidget):
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.now = b""
        self.changed: list[int] = []
        self.selection = range(0)
        self.names: dict[int, str] = {}
        """Of the field in which each byte lies."""
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF())
        self.setFont(font)

    def show_bytes(self, now: bytes, before: bytes, selection: range) -> None:
        self.now, self.selection = now, selection
        self.changed = [offset for offset, (a, b) in enumerate(zip(now, before, strict=False)) if a != b]
        self.setMinimumSize(self._least_width(), math.ceil(len(now) / PER_LINE) * self.cell(0).height() + 2)
        self.update()

    def cell(self, offset: int) -> QRect:
        digit, height = self.fontMetrics().horizontalAdvance("0"), self.fontMetrics().height() + 1
        spare = min(max(self.width() - self._least_width(), 0) // PER_LINE, 2 * digit)
        width, (line, place) = 2 * digit + LEAST_PADDING + spare, divmod(offset, PER_LINE)
        return QRect(MARGIN * digit + place * width + place // 4 * GROUP_GAP, line * height, width, height)

    def _least_width(self) -> int:
        digit = self.fontMetrics().horizontalAdvance("0")
        return MARGIN * digit + PER_LINE * (2 * digit + LEAST_PADDING) + PER_LINE // 4 * GROUP_GAP

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (offset := self._offset_at(event.position().toPoint())) is not None:
            self.picked.emit(offset)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (offset := self._offset_at(event.pos())) is not None:
            self.setToolTip(tooltip(f"+{offset:X}: {self.names.get(offset, 'unnamed')}"))
        return super().event(event)

    def _offset_at(self, point: QPoint) -> int | None:
        return next((offset for offset in range(len(self.now)) if self.cell(offset).contains(point)), None)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, changed, height = theme.current(), set(self.changed), self.cell(0).height()
        first, last = (edge // height * PER_LINE for edge in (event.rect().top(), event.rect().bottom()))
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), colours.background)
            for offset, byte in enumerate(self.now[first : last + PER_LINE], first):
                cell = self.cell(offset)
                if offset % PER_LINE == 0:
                    painter.setPen(colours.faint)
                    painter.drawText(QRect(2, cell.top(), cell.left(), height), f"{offset:03X}")
                if name := self.names.get(offset):
                    begins, ends = (self.names.get(offset + side) != name for side in (-1, 1))
                    painter.fillRect(cell.adjusted(begins, 1, -ends, -1), colours.selection)
                if offset in changed:
                    painter.fillRect(cell.adjusted(1, 2, -1, -2) if name else cell, colours.highlight)
                if offset in self.selection:
                    painter.fillRect(cell.adjusted(0, height - 2, 0, 0), colours.live)
                painter.setPen(colours.text if byte or offset in changed else colours.guide)
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, f"{byte:02X}")


class RawBytes(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace
        self.offset = 0
        self.grid, self.selected = _Grid(), Line()
        self.grid.picked.connect(self.pick)
        self.object = choice(OBJECTS, lambda _: self.refresh(), "Which of the game's objects to show")
        self.type = choice(TYPES, lambda _: self.refresh(), "How to read the chosen bytes")
        self.name = QLineEdit()
        hint = "Name this value and plot it. The name is kept for every recording."
        self.plot_button = button("Plot", lambda: context.fields.name(self._field()), hint)
        self.name.returnPressed.connect(self.plot_button.click)
        top, bottom = row(self.object, self.selected, grow=self.selected), row(self.type, self.name, self.plot_button)
        key = Line(faint=True, scale=theme.SMALL)
        key.show_text("Boxed bytes have a name. Lit ones changed in this tick.")
        self.setLayout(column(top, scrolling(column(self.grid)), key, bottom, margin=6))
        self.follow(self.refresh, workspace.cursor_moved, context.fields.changed)

    def pick(self, offset: int) -> None:
        """A first click takes the whole aligned value; a second takes that very byte as its start."""
        aligned = offset - offset % min(self._field().type.size, 4)
        self.offset = offset if self.offset == aligned else aligned
        self.refresh()

    def refresh(self) -> None:
        timeline, cursor, field = self.workspace.timeline, self.workspace.viewport.cursor, self._field()
        if cursor is None:
            return
        layout, size = timeline.description.layout, field.type.size
        now, before = (
            layout.block_bytes(timeline.ticks.raw(at), field.block) or b"" for at in (cursor, max(cursor - 1, 0))
        )
        self.grid.names = names_of_bytes(layout, field.block)
        self.grid.show_bytes(now, before, range(self.offset, self.offset + size))
        data = now[self.offset : self.offset + size]
        value = field.type.show(field.type.decode(data)) if len(data) == size else "unavailable"
        self.selected.show_text(f"+{self.offset:X} = {value}  ({self.grid.names.get(self.offset, 'unnamed')})")
        self.name.setPlaceholderText(f"Name, e.g. {self._usual_name()}")

    def _usual_name(self) -> str:
        return place_name(OBJECTS[self.object.currentText()], self.offset, TYPES[self.type.currentText()])

    def _field(self) -> Field:
        name, kind = self.name.text().strip() or self._usual_name(), ValueType(TYPES[self.type.currentText()])
        return Field(name, OBJECTS[self.object.currentText()], self.offset, kind, named_fields.GROUP)
