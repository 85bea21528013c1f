"""The key to the plots. It is part of the scene, so that an exported picture has it too."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF, QPainter

from companion.ui import theme
from companion.ui.model.picture import Ink, Mark
from companion.ui.plots.strokes import SHAPES, STRIP, draw_line, draw_marks

SAMPLE, SPACE = 22, 10
"""In pixels: the width of a key's sample, and the space after its words."""
Key = tuple[Ink | Mark | None, str]
"""With no ink or mark, the text is a warning."""


class Legend(pg.GraphicsWidget):
    def __init__(self) -> None:
        super().__init__()
        self.keys: Sequence[Key] = ()
        self._height = 0.0
        self.setFont(theme.font(theme.SMALL))
        self.geometryChanged.connect(self._fit)

    def show_keys(self, keys: Sequence[Key]) -> None:
        if keys != self.keys:
            self.keys = keys
            self._fit()
            self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        colours = theme.current()
        painter.setFont(self.font())
        for (key, text), corner in zip(self.keys, self._places(), strict=True):
            x, middle = corner.x(), corner.y() + STRIP / 2
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, key in (Ink.GHOST, Ink.FORECAST, *SHAPES))
            if isinstance(key, Ink):
                draw_line(painter, key, x + np.linspace(2, SAMPLE - 4, 4), np.full(4, middle), colours)
            elif key:
                half = 5 if key is Mark.GAP else 0
                ends = x + SAMPLE / 2 + np.array([[-half], [half]])
                lift = -6 if key is Mark.STEP else 0
                draw_marks(painter, key, ends, QRectF(x, corner.y() + lift, SAMPLE, STRIP), colours)
            painter.setPen(colours.faint if key else colours.warning)
            painter.drawText(QPointF(x + SAMPLE * bool(key), middle + QFontMetricsF(self.font()).capHeight() / 2), text)

    def _places(self) -> list[QPointF]:
        places, x, y = list[QPointF](), float(theme.GAP), 2.0
        for key, text in self.keys:
            width = SAMPLE * bool(key) + QFontMetricsF(self.font()).horizontalAdvance(text)
            if places and x + width > self.size().width():
                x, y = theme.GAP, y + STRIP
            places.append(QPointF(x, y))
            x += width + SPACE
        return places

    def _fit(self) -> None:
        height = max((place.y() for place in self._places()), default=0) + STRIP + 2
        if height != self._height:
            self._height = height
            self.setFixedHeight(height)
