"""Drawing the lines of `model/board.py`, in the Race layout and in the overlay alike."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent

from companion.runs.splits import Pace
from companion.ui import theme
from companion.ui.model.board import Item, Style, board
from companion.ui.panel import Context, Panel
from companion.ui.widgets import LEFT, RIGHT

GAP_COLUMN = 56
"""A gap ends this far from the right, or further if the time beside it is long."""
CLOCK_INTERVAL = 50
"""Milliseconds between redraws of a run's clock, which goes on while no tick comes."""
KEY_CAPS = {
    "key_w": ("W", 1, 0), "key_a": ("A", 0, 1), "key_s": ("S", 1, 1), "key_d": ("D", 2, 1),
    "key_up": ("↑", 4.5, 0), "key_left": ("←", 3.5, 1), "key_down": ("↓", 4.5, 1), "key_right": ("→", 5.5, 1),
}  # fmt: skip
"""Each key's field, with its letter, column and row."""
KEY_PITCH, KEY_SIDE, KEYS_WIDTH = 30, 26, 191


class Sizes(NamedTuple):
    height: int
    name: int
    text: int


SIZES = {
    Style.HEADING: Sizes(26, 15, 12),
    Style.CLOCK: Sizes(54, 26, 44),
    Style.FIGURE: Sizes(26, 13, 17),
    Style.BAR: Sizes(33, 13, 17),
    Style.SPLIT: Sizes(22, 13, 14),
    Style.KEYS: Sizes(66, 13, 13),
}


class Board(Panel):
    """Its sizes are in units that the painter multiplies by `scale`."""

    scale, margin = 1.0, 0
    is_live = False
    """Whether it is of the newest tick of the live game, and not of the tick under the cursor."""
    is_outlined = False
    """With no dark ground behind it, text needs an outline to be read over the game's white levels."""

    def __init__(self, context: Context, names: Collection[str]) -> None:
        super().__init__(context)
        self.names = names
        self.items: list[Item] = []
        self._ticking = QTimer(self, singleShot=True, interval=CLOCK_INTERVAL)
        self._ticking.timeout.connect(self.redraw)
        ticks = self.workspace.live_advanced if self.is_live else self.workspace.cursor_moved
        self.follow(self.redraw, ticks, context.standings.changed, context.standings.run_changed, every_frame=True)

    def colours(self) -> theme.Theme:
        return theme.current()

    def redraw(self) -> None:
        source = self.workspace.live if self.is_live else self.workspace.source
        if (items := board(self.context.standings, source, self.names, newest=self.is_live)) != self.items:
            before, self.items = dict(enumerate(self.items)), items
            self.setFixedHeight(round(self.scale * (sum(SIZES[each.style].height for each in items) + 2 * self.margin)))
            for number, (item, _, pixels) in enumerate(self._lines()):
                if item != before.get(number):  # in most ticks only the clocks change
                    self.update(pixels)
        if source.is_playing and "Run" in self.names and self.isVisible():
            self._ticking.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.scale, self.scale)
            for item, line, pixels in self._lines():
                if not event.region().intersects(pixels):
                    continue
                if item.held is None:
                    self._draw_line(painter, item, line)
                else:
                    self._draw_keys(painter, item.held, line)

    def _lines(self) -> Iterator[tuple[Item, QRectF, QRect]]:
        """Each item with its place, in the painter's units and in the widget's pixels."""
        top, width = self.margin, self.width()
        for item in self.items:
            height = SIZES[item.style].height
            pixels = QRectF(0, top * self.scale, width, height * self.scale).toAlignedRect()
            yield item, QRectF(theme.MARGIN, top, width / self.scale - 2 * theme.MARGIN, height), pixels
            top += height

    def _draw_keys(self, painter: QPainter, held: Collection[str], line: QRectF) -> None:
        """As they lie on the keyboard."""
        colours, left = self.colours(), line.center().x() - KEYS_WIDTH / 2
        painter.setFont(_font(12, True))
        for field, (letter, across, down) in KEY_CAPS.items():
            cap = QRectF(left + across * KEY_PITCH, line.top() + theme.GAP + down * KEY_PITCH, KEY_SIDE, KEY_SIDE)
            painter.setPen(colours.border)
            painter.setBrush(colours.accent if field in held else colours.raised)
            painter.drawRoundedRect(cap, theme.TIGHT, theme.TIGHT)
            painter.setPen(colours.on_accent if field in held else colours.faint)
            painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, letter)

    def _draw_line(self, painter: QPainter, item: Item, line: QRectF) -> None:
        colours, sizes, heading = self.colours(), SIZES[item.style], item.style is Style.HEADING
        if item.style is Style.BAR:
            line.setHeight(SIZES[Style.FIGURE].height)
            bar = QRectF(line.left(), line.bottom(), line.width(), 4)
            painter.fillRect(bar, colours.guide)
            bar.setWidth(bar.width() * min(item.share, 1))
            painter.fillRect(bar, colours.accent)
        plain = colours.faint if item.faint or heading else colours.text
        paced = colours.of_pace(item.pace) or plain
        taken = self._write(
            painter,
            line,
            item.text,
            _font(sizes.text, not (heading or item.faint)),
            plain if item.gap else paced,
            RIGHT,
        )
        if item.gap:
            line.setRight(line.right() - max(taken + theme.GAP, GAP_COLUMN))
            taken = self._write(painter, line, item.gap, _font(SIZES[Style.SPLIT].text, True), paced, RIGHT)
        line.setRight(line.right() - taken - theme.GAP)
        new_best = item.pace is Pace.BEST_SEGMENT and not item.text
        strong = new_best or item.style is Style.CLOCK or (heading and not item.faint)
        self._write(
            painter,
            line,
            item.name,
            _font(sizes.name, strong),
            paced if new_best else colours.text if strong else colours.faint,
            LEFT,
        )

    def _write(
        self, painter: QPainter, line: QRectF, text: str, font: QFont, colour: QColor, side: Qt.AlignmentFlag
    ) -> int:
        """Returns the width that it took."""
        flags = side | Qt.TextFlag.TextSingleLine
        painter.setFont(font)
        text = painter.fontMetrics().elidedText(text[:100], Qt.TextElideMode.ElideRight, int(line.width()))
        if self.is_outlined:
            painter.setPen(QColor("black"))
            for x, y in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
                painter.drawText(line.translated(x, y), flags, text)
        painter.setPen(colour)
        painter.drawText(line, flags, text)
        return painter.fontMetrics().horizontalAdvance(text)


@cache
def _font(pixels: int, bold: bool) -> QFont:
    font = theme.font(bold=bold)
    font.setPixelSize(pixels)
    return font
