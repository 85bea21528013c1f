"""Drawing the overlay's lines, in units that the painter scales to the chosen size."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter

from companion.runs.splits import Pace
from companion.ui import theme
from companion.ui.model.overlay_items import Item, Style
from companion.ui.widgets import LEFT, RIGHT
from companion.ui.widgets.keys import draw_keys

WIDTH, PAD, CORNER, SIMULATED_HEIGHT = 250, 12, 10, 18
GAP_COLUMN = 66
"""A gap ends this far from the right, or further if the time beside it is long."""
COLOURS = theme.DARK._replace(text=QColor("white"), faint=QColor("#b4bdcc"))
KEYABLE = COLOURS._replace(
    ahead=QColor("#56b4e9"),
    ahead_but_losing=QColor("#a5d4ef"),
    behind=QColor("#ff8c42"),
    behind_but_gaining=QColor("#ffbf96"),
)
"""None of these is near green or magenta, which OBS would cut out."""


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
    Style.KEYS: Sizes(70, 13, 13),
}


def height_of(items: Sequence[Item], *, simulated: bool) -> int:
    return sum(SIZES[item.style].height for item in items) + (SIMULATED_HEIGHT if simulated else 0) + 2 * PAD


class Drawing:
    def __init__(self, painter: QPainter, colours: theme.Theme, *, outlined: bool) -> None:
        """With no dark ground behind it, text needs an outline to be read over the game's white levels."""
        self._painter, self._outlined = painter, outlined
        self._colours = colours._replace(faint=colours.text) if outlined else colours

    def draw(self, items: Sequence[Item], held: frozenset[str] | None, *, simulated: bool) -> None:
        top, previous = PAD, None
        for item in items:
            line = QRectF(PAD, top, WIDTH - 2 * PAD, SIZES[item.style].height)
            if previous and (previous is Style.SPLIT) != (item.style is Style.SPLIT) and not self._outlined:
                self._painter.fillRect(QRectF(PAD, top, line.width(), 1), theme.translucent(self._colours.text, 0.14))
            if item.style is Style.KEYS:
                draw_keys(self._painter, line.adjusted(0, 10, 0, 0), held, self._colours)
            else:
                self._draw_line(item, line)
            top, previous = top + SIZES[item.style].height, item.style
        if simulated:
            line = QRectF(PAD, top + 4, WIDTH - 2 * PAD, SIMULATED_HEIGHT)
            self._write(line, "SIMULATED", _font(11, True), self._colours.warning, Qt.AlignmentFlag.AlignCenter)

    def _draw_line(self, item: Item, line: QRectF) -> None:
        colours, sizes, heading = self._colours, SIZES[item.style], item.style is Style.HEADING
        if item.style is Style.BAR:
            line.setHeight(SIZES[Style.FIGURE].height)
            bar = QRectF(line.left(), line.bottom(), line.width(), 4)
            self._painter.fillRect(bar, colours.guide)
            bar.setWidth(bar.width() * min(max(item.share, 0), 1))
            self._painter.fillRect(bar, colours.accent)
        plain = colours.faint if item.faint or heading else colours.text
        paced, font = self._colours.of_pace(item.pace) or plain, _font(sizes.text, not heading)
        taken = self._write(line, item.text, font, plain if item.gap else paced, RIGHT)
        if item.gap:
            line.setRight(line.right() - max(taken + theme.GAP, GAP_COLUMN))
            taken = self._write(line, item.gap, _font(SIZES[Style.SPLIT].text, True), paced, RIGHT)
        line.setRight(line.right() - taken - theme.GAP)
        strong = (heading and not item.faint) or item.style is Style.CLOCK
        new_best = item.pace is Pace.BEST_SEGMENT and item.style is not Style.SPLIT and not item.gap
        colour = colours.gold if new_best else colours.text if strong else colours.faint
        self._write(line, item.name, _font(sizes.name, strong or new_best), colour, LEFT)

    def _write(self, line: QRectF, text: str, font: QFont, colour: QColor, side: Qt.AlignmentFlag) -> int:
        """Returns the width that it took."""
        painter, flags = self._painter, side | Qt.TextFlag.TextSingleLine
        painter.setFont(font)
        text = painter.fontMetrics().elidedText(text[:100], Qt.TextElideMode.ElideRight, int(line.width()))
        if self._outlined:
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
