"""The whole recording as a bar: a piece for each attempt, with clears marked above and mismatches below."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRect, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy

from companion.runs.attempts import Attempt
from companion.ui import theme
from companion.ui.widgets import tooltip

KNOB, THICKNESS, LEAST_PIECE = 6, 4, 8
HINT = "The whole recording. Each piece is an attempt; a mark above the bar is a clear, and one below it a mismatch."


class Scrubber(QAbstractSlider):
    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._starts: np.ndarray = np.zeros(0, int)
        self._clears = self._mismatches = self._starts
        self.setToolTip(tooltip(HINT))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_attempts(self, attempts: Sequence[Attempt]) -> None:
        self._starts = np.array([each.start for each in attempts[1:]], int)
        self._clears = np.array([each.stop - 1 for each in attempts if each.completed], int)
        self.update()

    def show_mismatches(self, indexes: np.ndarray) -> None:
        self._mismatches = indexes
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(60, 24)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setValue(round((event.position().x() - KNOB) / self._length * self.maximum()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, middle = theme.current(), self.height() // 2
        top, played = middle - THICKNESS // 2, round(self._length * self.value() / max(self.maximum(), 1))
        with QPainter(self) as painter:
            painter.fillRect(KNOB, top, self._length, THICKNESS, colours.guide)
            painter.fillRect(KNOB, top, played, THICKNESS, colours.accent)
            painter.setPen(Qt.PenStyle.NoPen)
            marks = [(self._mismatches, colours.bad, middle + 5)]
            if len(self._starts) * LEAST_PIECE < self._length:  # more pieces would only be a blur
                marks += [(self._starts, colours.window, top), (self._clears, colours.good, top - 7)]
            for indexes, colour, y in marks:
                painter.setBrush(colour)
                painter.drawRects([QRect(KNOB + x, y, 2, THICKNESS) for x in self._pixels(indexes)])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(colours.text)
            painter.drawEllipse(QPointF(KNOB + played, middle), KNOB, KNOB)

    @property
    def _length(self) -> int:
        return max(self.width() - 2 * KNOB, 1)

    def _pixels(self, indexes: np.ndarray) -> list[int]:
        """Where along the bar there is at least one of these ticks, to the nearest two pixels."""
        bounds = np.arange(0, self._length + 4, 2) * (max(self.maximum(), 1) / self._length)
        return list((2 * np.diff(indexes.searchsorted(np.ceil(bounds).astype(indexes.dtype))).nonzero()[0]).tolist())
