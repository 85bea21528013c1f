"""The stacked plots' widget: pyqtgraph's view, axes and mouse around the lanes."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsItem

from companion.errors import CompanionError
from companion.files import whole_or_nothing
from companion.ui import theme
from companion.ui.model.picture import Picture
from companion.ui.plots.lanes import Lanes
from companion.ui.plots.legend import Key, Legend

GRAB_PIXELS = 6


class _View(pg.ViewBox):
    """Dragging pans, unless it begins on a cursor. A right click or Shift places the second cursor.

    Its own range rests at 0 to 1 across the picture: moving it with every tick would cost a twentieth of a frame.
    """

    pointed = Signal(int, float)
    moved = Signal(float, float)

    def __init__(self) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self.picture = Picture(0, 1, (), {})
        self._dragged: int | None = None
        self.setMouseEnabled(x=True, y=False)
        self.setRange(xRange=(0, 1), yRange=(0, 1))
        self.sigRangeChangedManually.connect(self._report_move)

    def mouseClickEvent(self, event: Any) -> None:
        event.accept()
        self.pointed.emit(int(self._second(event)), self._place(event.pos()))

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.isStart():
            pressed, reach = self._place(event.buttonDownPos()), GRAB_PIXELS * self.picture.width / self.width()
            near = (n for n, place in enumerate(self.picture.cursors) if abs(place - pressed) <= reach)
            self._dragged = 1 if self._second(event) else next(near, None)
        if self._dragged is None:
            super().mouseDragEvent(event, axis)
        else:
            event.accept()
            self.pointed.emit(self._dragged, self._place(event.pos()))

    def _place(self, point: QPointF) -> float:
        return float(self.picture.left + self.mapToView(point).x() * self.picture.width)

    def _report_move(self) -> None:
        (low, high), (left, width) = self.viewRange()[0], self.picture[:2]
        self.setXRange(0, 1, padding=0)
        # Kept at once, since the next move may come before the next picture.
        self.picture = self.picture._replace(left=left + low * width, width=(high - low) * width)
        self.moved.emit(*self.picture[:2])

    def _second(self, event: Any) -> bool:
        return bool(
            event.button() == Qt.MouseButton.RightButton or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        )


class _TickAxis(pg.AxisItem):
    def __init__(self) -> None:
        super().__init__("bottom", maxTickLength=4)
        self.name: Callable[[float], str] = lambda place: f"{place:.0f}"

    def setRange(self, low: float, high: float) -> None:
        self.range = [low, high]
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        """It scrolls with every tick, and pyqtgraph's general layout of labels costs a fifth of a frame."""
        (low, high), width = self.range, self.size().width()
        spacing = max(self.tickSpacing(low, high, 0.8 * width)[0][0], 1) if high > low else 1
        painter.setPen(self.pen())
        painter.drawLine(QLineF(0, 0, width, 0))
        painter.setPen(self.textPen())
        for number in range(math.ceil(low / spacing), math.floor(high / spacing) + 1):
            x, name = (number * spacing - low) / (high - low) * width, self.name(number * spacing)
            painter.drawLine(QLineF(x, 0, x, 4))
            if (half := painter.fontMetrics().horizontalAdvance(name) / 2) < x < width - half:
                painter.drawText(QPointF(x - half, 5 + painter.fontMetrics().ascent()), name)


class Stack(pg.GraphicsLayoutWidget):
    moved = Signal(float, float)
    """The user has panned or zoomed to this left edge and width."""
    reshaped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.view, self.legend, self.tick_axis = _View(), Legend(), _TickAxis()
        self._value_axis = pg.AxisItem("left", maxTickLength=4)
        self._value_axis.setWidth(self.fontMetrics().horizontalAdvance("-0000000") + 4)
        self._value_axis.setStyle(hideOverlappingLabels=False)
        self._value_axis.setRange(0, 1)
        self.tick_axis.setHeight(self.fontMetrics().height() + 7)
        self._unit = pg.LabelItem("tick", justify="right")
        self.lanes = Lanes(self.view)
        self._scales: object = None
        self.ci.setContentsMargins(2, 2, 8, 2)
        self.ci.setSpacing(0)
        for item, row, column in (
            *((self.legend, 0, 1), (self._value_axis, 1, 0), (self.view, 1, 1)),
            *((self._unit, 2, 0), (self.tick_axis, 2, 1)),
        ):
            self.addItem(item, row, column)
        self.ci.layout.setRowStretchFactor(1, 1000)
        self.ci.layout.setColumnStretchFactor(1, 1000)
        self._unit.setMaximumHeight(self.fontMetrics().height() + 6)
        self.view.moved.connect(self.moved)
        self.view.sigResized.connect(self._redraw)
        self.setMinimumSize(320, 300)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        # The scene paints its own background; Qt need not fill the same pixels twice more.
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._cache_still_parts(True)
        self._restyle()

    @property
    def pixels(self) -> int:
        return max(int(self.view.width()), 100)

    def show_picture(self, picture: Picture, keys: Sequence[Key]) -> None:
        self.legend.show_keys(keys)
        self._show(picture)

    def pan_and_zoom_freely(self) -> None:
        """For a picture that already holds all of its data."""
        self.moved.connect(lambda left, width: self._show(self.lanes.picture._replace(left=left, width=width)))

    def save(self, path: Path) -> None:
        if path.suffix.lower() not in (".png", ".svg"):
            raise CompanionError(f"Cannot tell the format from {path.name}: end the name in .png or .svg.")
        with whole_or_nothing(path, overwrite=True) as scratch:
            scratch.touch()  # Qt would fail without saying why
            if not (self.grab().save(str(scratch)) if path.suffix.lower() == ".png" else self._save_svg(scratch)):
                raise CompanionError(f"Cannot write {path}.")

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and "lanes" in vars(self):
            self._restyle()

    def keyPressEvent(self, event: QEvent) -> None:
        event.ignore()

    def _save_svg(self, path: Path) -> bool:
        generator = QSvgGenerator()
        generator.setFileName(str(path))
        generator.setSize(self.size())
        generator.setViewBox(self.rect())
        generator.setResolution(self.logicalDpiX())
        with QPainter(generator) as painter:
            painter.fillRect(self.rect(), theme.current().background)
            self._cache_still_parts(False)
            self.scene().render(painter, QRectF(self.rect()), QRectF(self.rect()))
            self._cache_still_parts(True)
        return path.read_bytes().rstrip().endswith(b"</svg>")

    def _cache_still_parts(self, cached: bool) -> None:
        """Their edges overlap the lanes, so they would be drawn again in every frame."""
        modes = QGraphicsItem.CacheMode
        for item in (self.legend, self._value_axis, self._unit.item):
            item.setCacheMode(modes.DeviceCoordinateCache if cached else modes.NoCache)

    def _show(self, picture: Picture) -> None:
        edges = [picture.left, picture.left + picture.width]
        if edges != self.tick_axis.range:
            self.tick_axis.setRange(*edges)
        self.view.picture = picture
        self.lanes.show_picture(picture, self.fontMetrics().height())
        if self.lanes.scales != self._scales:
            self._scales, height = self.lanes.scales, max(self.view.height(), 1)
            ticks = [
                (1 - float(scale.pixels(value)) / height, f"{value:.7g}" if abs(value) < 1e7 else f"{value:.2g}")
                for scale in self.lanes.scales
                for value in scale.ticks()
            ]
            self._value_axis.setTicks([ticks])

    def _redraw(self) -> None:
        self._show(self.lanes.picture)
        self.reshaped.emit()

    def _restyle(self) -> None:
        colours = theme.current()
        self.setBackground(colours.background)
        self._unit.setText("tick", color=colours.faint)
        self.legend.update()
        for axis in (self.tick_axis, self._value_axis):
            axis.setPen(colours.guide)
            axis.setTextPen(colours.faint)
