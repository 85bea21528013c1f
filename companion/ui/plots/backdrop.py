"""The parts of the lanes that stand still while ticks scroll by: stripes, guides, titles and captions."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QFontMetricsF, QPainter, QStaticText

from companion.ui import theme
from companion.ui.model.picture import Lane
from companion.ui.plots.scales import Scale
from companion.ui.plots.strokes import laid_out, thin_pen

INDENT, AFTER_TITLE = 6, 12


class Backdrop:
    """It is laid out once, and drawn in every frame until the lanes' places or scales change."""

    def __init__(self, lanes: Sequence[tuple[Lane, Scale]], width: int) -> None:
        self._plain, self._bold = theme.font(), theme.font(bold=True)
        # A compact lane has no stripe, and its title is on the value axis.
        lanes = [(lane, scale) for lane, scale in lanes if not lane.bands]
        self._stripes = [QRectF(0, scale.top, width, scale.bottom - scale.top) for _, scale in lanes[::2]]
        levels = [float(scale.pixels(value)) for lane, scale in lanes for value, _ in lane.guides]
        self._guides = [QLineF(0, y, width, y) for y in levels]
        self._titles = [(QPointF(INDENT, scale.top + 1), laid_out(lane.title)) for lane, scale in lanes]
        self._captions: list[tuple[QPointF, QStaticText]] = []
        for lane, scale in lanes:
            caption = ", ".join(words.format(value) for value, words in lane.guides)
            left = INDENT + QFontMetricsF(self._bold).horizontalAdvance(lane.title) + AFTER_TITLE
            if caption and left + QFontMetricsF(self._plain).horizontalAdvance(caption) < width:
                self._captions.append((QPointF(left, scale.top + 1), laid_out(caption)))

    def draw_stripes(self, painter: QPainter) -> None:
        for stripe in self._stripes:
            painter.fillRect(stripe, theme.current().stripe)

    def draw_guides(self, painter: QPainter) -> None:
        painter.setPen(thin_pen(theme.current().guide))
        for guide in self._guides:
            painter.drawLine(guide)

    def draw_words(self, painter: QPainter) -> None:
        """On each lane's top line, where they hide no data. The painter is left with the plain font."""
        colours = theme.current()
        for texts, font, colour in (
            (self._titles, self._bold, colours.text),
            (self._captions, self._plain, colours.faint),
        ):
            painter.setFont(font)
            painter.setPen(colour)
            for corner, text in texts:
                painter.drawStaticText(corner, text)
