"""The stacked plots' widget, and the mouse on it.

It paints for itself. Five linked pyqtgraph plots with an axis each cost several times as much a frame.
"""

from collections.abc import Callable
from enum import Enum
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar, QWidget

from companion.ui import theme
from companion.ui.model.picture import Picture
from companion.ui.plots.backdrop import draw_backdrop
from companion.ui.plots.hover import CLOSE_BUTTON, draw_answers
from companion.ui.plots.lanes import SCROLL_BAR, Lanes
from companion.ui.plots.strokes import laid_out

# In pixels: how near to an edge or a cursor a press must be, the move that makes it a drag, and the lowest lane.
EDGE_REACH, CURSOR_REACH, DECISIVE_MOVE, LEAST_HEIGHT = 3, 6, 4, 30
ZOOM_PER_NOTCH = 1.35
SETTLING = 150
"""Smooth lines take several times as long, so they wait until the picture has been still for so many milliseconds."""


class Handle(Enum):
    NONE = Qt.CursorShape.ArrowCursor
    TITLE = Qt.CursorShape.OpenHandCursor
    EDGE = Qt.CursorShape.SplitVCursor
    CLOSE = Qt.CursorShape.PointingHandCursor


class Stack(QWidget):
    pointed = Signal(int, float)
    """Which cursor, 0 or 1, the user has put at which place."""
    moved = Signal(float, float)
    """The user has panned or zoomed to this left edge and width."""
    reshaped = Signal()
    """The lanes have another size, and may want a picture with more or less detail."""
    lane_moved = Signal(str, str)
    """A lane, and the one that it is now above; empty if it is now the last."""
    lane_resized = Signal(str, float)
    """A lane and its new weight."""
    lane_closed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.lanes = Lanes(Picture(0, 1, (), {}), self.size())
        self.scroll_bar = QScrollBar(Qt.Orientation.Vertical, self)
        self.scroll_bar.setSingleStep(20)
        self.scroll_bar.valueChanged.connect(self._show_again)
        self._arrangement: object = None
        """All that the backdrop depends on."""
        self._backdrop: QPixmap | None = None
        self._smoothed: QPixmap | None = None
        self._settling = QTimer(self, singleShot=True, interval=SETTLING)
        self._settling.timeout.connect(self._smooth)
        self._pointer: QPointF | None = None
        self._pressed = QPointF()
        self._drag: Callable[[QPointF], object] | None = None
        self._dropping: tuple[str, int] | None = None
        """The lane that is being moved, and how many would be above it."""
        self.setMinimumSize(320, 180)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def show_picture(self, picture: Picture) -> None:
        self.lanes = lanes = Lanes(picture, self.size(), self.scroll_bar.value())
        titles = [(lane.title, lane.guides) for lane in picture.lanes]
        arrangement = lanes.scales, titles, picture.keys, picture.axis.unit, lanes.area, theme.current()
        if arrangement != self._arrangement:
            self._arrangement, self._backdrop = arrangement, None
            self.scroll_bar.setGeometry(self.width() - SCROLL_BAR, lanes.top, SCROLL_BAR, lanes.bottom - lanes.top)
            self.scroll_bar.setPageStep(lanes.bottom - lanes.top)
            self.scroll_bar.setMaximum(lanes.overflow)
            self.scroll_bar.setVisible(lanes.overflow > 0)
            self.update()
        self._smoothed = None
        self._settling.start()
        self.update(lanes.area.adjusted(0, 0, 0, self.height()))

    def bring_into_sight(self, name: str) -> None:
        lanes = self.lanes
        for lane, scale in zip(lanes.picture.lanes, lanes.scales, strict=True):
            if lane.name == name:
                hidden_below, hidden_above = max(scale.bottom - lanes.bottom, 0), max(lanes.top - scale.top, 0)
                self.scroll_bar.setValue(round(self.scroll_bar.value() + hidden_below - hidden_above))

    def paintEvent(self, event: QPaintEvent) -> None:
        lanes = self.lanes
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._smoothed or self._painted_backdrop())
            if self._smoothed is None:
                lanes.paint(painter, smooth=False)
            if self._dropping:
                y = [lanes.scales[0].top, *(scale.bottom for scale in lanes.scales)][self._dropping[1]]
                painter.fillRect(lanes.left, int(min(y, lanes.bottom)) - 3, lanes.width, 3, theme.current().accent)
            elif self._pointer and lanes.area.contains(self._pointer.toPoint()):
                draw_answers(painter, lanes, self._pointer)

    def changeEvent(self, event: QEvent) -> None:
        """Of the colours, for one."""
        self._show_again()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_again()
        self.reshaped.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Over the figures at the left it scrolls the lanes. Elsewhere it zooms."""
        if event.position().x() < self.lanes.left:
            QApplication.sendEvent(self.scroll_bar, event)
            return
        (left, width), place = self.lanes.picture[:2], self.lanes.place_at(event.position().x())
        factor = ZOOM_PER_NOTCH ** (-event.angleDelta().y() / 120)
        self.moved.emit(place - (place - left) * factor, width * factor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._drag = event.position(), None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self._pointer = event.position()
        if not event.buttons():
            self.setCursor(self._grip_at(point)[0].value)
        elif self._drag or (point - self._pressed).manhattanLength() >= DECISIVE_MOVE:
            self._drag = self._drag or self._choose_drag(event)
            self._drag(point)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        handle, name = self._grip_at(self._pressed)
        if self._dropping:
            (name, place), self._dropping = self._dropping, None
            below = [*(lane.name for lane in self.lanes.picture.lanes), ""][place]
            if below != name:
                self.lane_moved.emit(name, below)
        elif self._drag is None and handle is Handle.CLOSE:
            self.lane_closed.emit(name)
        elif self._drag is None and self.lanes.area.contains(self._pressed.toPoint()):
            self._point(_means_second_cursor(event), self._pressed)
        self.update()

    def _show_again(self) -> None:
        self.show_picture(self.lanes.picture)

    def _painted_backdrop(self) -> QPixmap:
        if self._backdrop is None or self._backdrop.devicePixelRatio() != self.devicePixelRatio():
            self._backdrop = QPixmap(self.size() * self.devicePixelRatio())
            self._backdrop.setDevicePixelRatio(self.devicePixelRatio())
            self._backdrop.fill(theme.current().background)
            with QPainter(self._backdrop) as painter:
                draw_backdrop(painter, self.lanes)
        return self._backdrop

    def _smooth(self) -> None:
        """The smooth picture is kept, so that moving the pointer over it is quick."""
        self._smoothed = self._painted_backdrop().copy()
        with QPainter(self._smoothed) as painter:
            self.lanes.paint(painter, smooth=True)
        self.update()

    def _grip_at(self, point: QPointF) -> tuple[Handle, str]:
        """With the name of its lane."""
        x, y, lanes = point.x() - self.lanes.left, point.y(), self.lanes
        for lane, scale in lanes.in_sight:
            if not (lane.name and lanes.top <= y < lanes.bottom):
                break
            on_top_line = scale.top <= y < scale.top + CLOSE_BUTTON
            on_title = on_top_line and not lane.bands and x < laid_out(lane.title).size().width() + theme.MARGIN
            if abs(y - scale.bottom) <= EDGE_REACH and self._pair_below(lane.name):
                return Handle.EDGE, lane.name
            if on_top_line and x > lanes.width - CLOSE_BUTTON:
                return Handle.CLOSE, lane.name
            if on_title or (x < 0 and scale.top <= y < scale.bottom):
                return Handle.TITLE, lane.name
        return Handle.NONE, ""

    def _pair_below(self, name: str) -> tuple[int, int] | None:
        """The numbers of the two lanes that share the edge below this one, if it can be moved."""
        lanes = self.lanes.picture.lanes
        resizable = [number for number, lane in enumerate(lanes) if not lane.bands]
        return next((pair for pair in pairwise(resizable) if lanes[pair[0]].name == name), None)

    def _choose_drag(self, event: QMouseEvent) -> Callable[[QPointF], object]:
        """A lane is dragged up or down. Sideways, a drag pans, unless it began on a cursor."""
        pressed, picture = self._pressed, self.lanes.picture
        way, (handle, name) = event.position() - pressed, self._grip_at(pressed)
        if _means_second_cursor(event):
            return partial(self._point, 1)
        if abs(way.y()) >= abs(way.x()) and handle in (Handle.TITLE, Handle.EDGE):
            return partial(self._move_lane if handle is Handle.TITLE else self._move_edge, name)
        for number, place in enumerate(picture.cursors):
            if abs(self.lanes.pixel(place) - pressed.x()) <= CURSOR_REACH:
                return partial(self._point, number)
        ticks_a_pixel = picture.width / self.lanes.width
        return lambda point: self.moved.emit(picture.left - (point - pressed).x() * ticks_a_pixel, picture.width)

    def _point(self, cursor: int, point: QPointF) -> None:
        self.pointed.emit(cursor, self.lanes.place_at(point.x()))

    def _move_lane(self, name: str, point: QPointF) -> None:
        self._dropping = name, sum((scale.top + scale.bottom) / 2 < point.y() for scale in self.lanes.scales)

    def _move_edge(self, name: str, point: QPointF) -> None:
        """What one lane gains, the next loses, so that the edge stays under the pointer."""
        lanes, scales = self.lanes.picture.lanes, self.lanes.scales
        if pair := self._pair_below(name):
            both = sum(scales[number].bottom - scales[number].top for number in pair)
            weight = sum(lanes[number].weight for number in pair)
            share = min(max(point.y() - scales[pair[0]].top, LEAST_HEIGHT), max(both - LEAST_HEIGHT, both / 2)) / both
            self.lane_resized.emit(name, weight * share)
            self.lane_resized.emit(lanes[pair[1]].name, weight * (1 - share))


def _means_second_cursor(event: QMouseEvent) -> bool:
    right = Qt.MouseButton.RightButton in event.buttons() | event.button()
    return right or Qt.KeyboardModifier.ShiftModifier in event.modifiers()
