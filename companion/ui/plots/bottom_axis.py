"""The axis under the lanes. It scrolls with every tick, and pyqtgraph's own is too slow at laying out labels."""

from collections.abc import Callable

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from companion.ui import theme
from companion.ui.model.axis import Label, round_labels
from companion.ui.plots.cover import Cover
from companion.ui.plots.strokes import laid_out

Labeller = Callable[[float, float, float], list[Label]]
"""Given the axis's two ends, and the least distance between labels."""
LABEL_SPACING = 90
"""The least number of pixels between two labels."""


class BottomAxis(Cover):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.labels: Labeller = round_labels
        self.ends = (0.0, 1.0)

    def show_ends(self, low: float, high: float) -> None:
        if (low, high) != self.ends:
            self.ends = low, high
            self.update()

    def shown_labels(self) -> list[Label]:
        low, high = self.ends
        return self.labels(low, high, (high - low) * LABEL_SPACING / max(self.width(), 1))

    def paint(self, painter: QPainter) -> None:
        (low, high), width, colours = self.ends, self.width(), theme.current()
        painter.setPen(colours.guide)
        painter.drawLine(QLineF(0, 0, width, 0))
        painter.setPen(colours.faint)
        for place, text in self.shown_labels():
            label = laid_out(text)
            x, half = (place - low) / (high - low) * width, label.size().width() / 2
            if half < x < width - half:
                painter.drawLine(QLineF(x, 0, x, 4))
                painter.drawStaticText(QPointF(x - half, 5), label)
