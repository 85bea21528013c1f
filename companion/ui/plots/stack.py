"""The stacked plots' widget: pyqtgraph's view, axes and mouse around the lanes."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar

from companion.ui import theme
from companion.ui.model.picture import Picture
from companion.ui.plots.bottom_axis import BottomAxis, Labeller
from companion.ui.plots.handles import Handles
from companion.ui.plots.lanes import Lanes
from companion.ui.plots.legend import Key, Legend
from companion.ui.plots.strokes import STRIP

SCROLL_BAR = 10
GRAB_PIXELS = 6


class _View(pg.ViewBox):
    """Dragging pans, unless it begins on a cursor. A right click or Shift places the second cursor.

    Its own range rests at 0 to 1 across the picture: pyqtgraph is slow at moving it with every tick.
    """

    pointed = Signal(int, float)
    """Which cursor, 0 or 1, the user has put at which place."""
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
        self.pointed.emit(int(self._means_second_cursor(event)), self._place(event.pos()))

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.isStart():
            pressed, reach = self._place(event.buttonDownPos()), GRAB_PIXELS * self.picture.width / self.width()
            near = (n for n, place in enumerate(self.picture.cursors) if abs(place - pressed) <= reach)
            self._dragged = 1 if self._means_second_cursor(event) else next(near, None)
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

    def _means_second_cursor(self, event: Any) -> bool:
        return bool(
            event.button() == Qt.MouseButton.RightButton or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        )


class Stack(pg.GraphicsLayoutWidget):
    moved = Signal(float, float)
    """The user has panned or zoomed to this left edge and width."""
    reshaped = Signal()
    """The lanes have another size, and may want a picture with more or less detail."""

    def __init__(self) -> None:
        super().__init__()
        self.view, self.legend, self.bottom_axis = _View(), Legend(), BottomAxis(self.viewport())
        self._line_height = self.fontMetrics().height()
        self._value_axis = pg.AxisItem("left", maxTickLength=0)
        self._value_axis.setWidth(self.fontMetrics().horizontalAdvance("-0000000") + 4)
        self._value_axis.setStyle(hideOverlappingLabels=False)
        self._value_axis.setPen(pg.mkPen(None))
        self._value_axis.setTickPen(pg.mkPen(None))
        self._value_axis.setRange(0, 1)
        self._unit = pg.LabelItem("tick", justify="right")
        self.lanes = Lanes(self.viewport())
        self.handles = Handles(self, self.lanes)
        self.scroll_bar = QScrollBar(Qt.Orientation.Vertical, self)
        self.scroll_bar.setSingleStep(20)
        self.scroll_bar.valueChanged.connect(lambda: self._show(self.lanes.picture))
        self.lanes.rearranged.connect(self._label_lanes)
        self.lanes.rearranged.connect(self._fit_scroll_bar)
        self.ci.setContentsMargins(2, 2, SCROLL_BAR + 1, 2)
        self.ci.setSpacing(0)
        self.addItem(self.legend, 0, 0, colspan=2)
        self.addItem(self._value_axis, 1, 0)
        self.addItem(self.view, 1, 1)
        self.addItem(self._unit, 2, 0)
        self.ci.layout.setRowFixedHeight(2, self._line_height + 7)
        self.ci.layout.setRowStretchFactor(1, 1000)
        self.ci.layout.setColumnStretchFactor(1, 1000)
        self._unit.setMaximumHeight(self._line_height + 6)
        self.view.moved.connect(self.moved)
        self.view.geometryChanged.connect(self._cover_the_view)
        self.setMinimumSize(320, 180)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._restyle()

    @property
    def pixels(self) -> int:
        return max(self.lanes.width(), 100)

    def show_picture(self, picture: Picture, keys: Sequence[Key]) -> None:
        self.legend.show_keys(keys)
        self._show(picture)

    def use_axis(self, unit: str, labels: Labeller) -> None:
        self.bottom_axis.labels = labels
        self.bottom_axis.update()
        self._unit.setText(unit, color=theme.current().faint)

    def pan_and_zoom_freely(self) -> None:
        """For a picture that already holds all of its data."""
        self.moved.connect(lambda left, width: self._show(self.lanes.picture._replace(left=left, width=width)))

    def still_copy(self, size: QSize, picture: Picture) -> "Stack":
        """One that is not on screen, made taller if that is needed for every lane to fit."""
        copy = Stack()
        copy.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        copy.use_axis(self._unit.text, self.bottom_axis.labels)
        copy.resize(size)
        copy.show()
        copy.show_picture(picture, self.legend.keys)
        copy.ci.layout.activate()
        copy.resize(size + QSize(0, copy.lanes.overflow))
        copy.ci.layout.activate()
        return copy

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and "lanes" in vars(self):
            self._restyle()

    def keyPressEvent(self, event: QEvent) -> None:
        event.ignore()  # the keys are the window's, and the view would scroll with the arrows

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Over the value axis it scrolls the lanes. Elsewhere it zooms."""
        if event.position().x() < self._value_axis.width():
            QApplication.sendEvent(self.scroll_bar, event)
            event.accept()
        else:
            super().wheelEvent(event)

    def bring_into_sight(self, name: str) -> None:
        for lane, scale in zip(self.lanes.picture.lanes, self.lanes.scales, strict=False):
            if name and lane.name == name:
                hidden_below, hidden_above = max(scale.bottom - self.lanes.height(), 0), max(STRIP - scale.top, 0)
                self.scroll_bar.setValue(round(self.scroll_bar.value() + hidden_below - hidden_above))

    def _show(self, picture: Picture) -> None:
        self.bottom_axis.show_ends(picture.left, picture.left + picture.width)
        self.view.picture = picture
        self.lanes.show_picture(picture, self._line_height, self.scroll_bar.value())

    def _label_lanes(self) -> None:
        labels, height = [], max(self.view.height(), 1)
        for lane, scale in self.lanes.in_sight():
            if lane.bands:
                labels.append(((scale.top + scale.bottom) / 2, lane.title))
                continue
            for value in scale.ticks():
                text = f"{value:.7g}" if abs(value) < 1e7 else f"{value:.2g}"
                labels.append((float(scale.pixels(value)), text.replace("-", "−")))
        self._value_axis.setTicks([[(1 - y / height, text) for y, text in labels if STRIP < y < height]])

    def _fit_scroll_bar(self) -> None:
        area = self.lanes.geometry()
        self.scroll_bar.setGeometry(self.width() - SCROLL_BAR, area.top() + STRIP, SCROLL_BAR, area.height() - STRIP)
        self.scroll_bar.setPageStep(area.height() - STRIP)
        self.scroll_bar.setMaximum(self.lanes.overflow)
        self.scroll_bar.setVisible(self.lanes.overflow > 0)

    def _cover_the_view(self) -> None:
        area = self.view.geometry().toRect()
        self.lanes.setGeometry(area)
        self.bottom_axis.setGeometry(area.left(), area.bottom() + 1, area.width(), self._line_height + 7)
        self._show(self.lanes.picture)
        self.reshaped.emit()

    def _restyle(self) -> None:
        colours = theme.current()
        self.setBackground(colours.background)
        self._unit.setText(self._unit.text, color=colours.faint)
        self.legend.update()
        self.lanes.draw_afresh()
        self.bottom_axis.update()
        self._value_axis.setTextPen(colours.faint)
