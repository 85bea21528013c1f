"""The one kind of chart, for everything but the stacked lanes."""

from collections.abc import Callable, Sequence
from typing import Any

import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtGui import QColor

from companion.ui import theme
from companion.ui.widgets.text import tooltip


class Chart(pg.PlotWidget):
    def __init__(self, *, widest: str = "000000") -> None:
        """`widest` is the longest figure on the left: pyqtgraph leaves no room between that and the axis's name."""
        super().__init__(enableMenu=False)
        self.hideButtons()
        self.setMinimumHeight(130)
        self.getPlotItem().setContentsMargins(0, theme.GAP, theme.MARGIN, 0)
        self.getAxis("left").setWidth(self.fontMetrics().horizontalAdvance(widest) + 3 * theme.MARGIN)

    def begin(self, across: str, up: str) -> None:
        """Empties it, names its axes, and dresses it in today's colours."""
        colours = theme.current()
        self.clear()
        self.setBackground(colours.background)
        for side, name in (("bottom", across), ("left", up)):
            axis = self.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(colours.guide)
            axis.setTextPen(colours.faint)
            axis.setLabel(name or None, color=colours.faint.name())
            axis.resizeEvent()  # which centres the name

    def line(self, x: ArrayLike, y: ArrayLike, colour: QColor, width: float = 2) -> None:
        self.plot(x, y, pen=pg.mkPen(colour, width=width), antialias=True)

    def dots(self, x: ArrayLike, y: ArrayLike, colour: QColor | Sequence[QColor] | None, **style: Any) -> Any:
        """`style` is as for pyqtgraph's ScatterPlotItem, which is returned."""
        item = pg.ScatterPlotItem(x=x, y=y, brush=colour, **{"pen": None} | style)
        self.addItem(item)
        return item

    def shade(self, low: float, high: float, colour: QColor) -> None:
        brush = theme.translucent(colour, 0.1)
        self.addItem(pg.LinearRegionItem((low, high), "horizontal", brush, pg.mkPen(None), movable=False))

    def answer(self, dots: Any, tip: Callable[[int], str], clicked: Callable[[int], object]) -> None:
        """Gives dots a tooltip and a click. Both are told the dot's place across."""
        dots.opts.update(hoverable=True, tip=lambda x, y, data: tooltip(tip(round(x))))
        dots.sigClicked.connect(lambda _dots, points, _event: clicked(round(points[0].pos().x())))

    def write(self, text: str, x: float, y: float, anchor: tuple[float, float]) -> None:
        item = pg.TextItem(text, theme.current().text, anchor=anchor)
        item.setFont(theme.font(0.8))
        item.setPos(x, y)
        self.addItem(item)
