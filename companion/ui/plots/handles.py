"""The mouse on the lanes themselves: pointing at values, and moving, resizing and hiding a lane."""

from enum import Enum
from typing import NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from companion.ui.plots.lanes import CLOSE_BUTTON, Lanes
from companion.ui.plots.strokes import STRIP, laid_out

EDGE_REACH = 3
DECISIVE_MOVE = 4
"""A press becomes a drag once the pointer has moved so many pixels."""
LEAST_HEIGHT = 30


class Handle(Enum):
    TITLE = Qt.CursorShape.OpenHandCursor
    EDGE = Qt.CursorShape.SplitVCursor
    CLOSE = Qt.CursorShape.PointingHandCursor


class Grip(NamedTuple):
    handle: Handle
    lane: str


class Handles(QObject):
    lane_moved = Signal(str, str)
    """A lane, and the one that it is now above; empty if it is now the last."""
    lane_resized = Signal(str, float)
    """A lane and its new weight."""
    lane_closed = Signal(str)

    def __init__(self, widget: pg.GraphicsView, lanes: Lanes) -> None:
        super().__init__(widget)
        self._widget, self._lanes = widget, lanes
        self._held: Grip | None = None
        self._press: QMouseEvent | None = None
        """A press on a title or an edge, until it is clear what it was for."""
        widget.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._point_at(None)
        if not isinstance(event, QMouseEvent) or event is self._press:
            return False
        point = event.position() - QPointF(self._lanes.pos())
        moved, released = (event.type() == kind for kind in (QEvent.Type.MouseMove, QEvent.Type.MouseButtonRelease))
        if event.type() == QEvent.Type.MouseButtonPress and event.button() == Qt.MouseButton.LeftButton:
            self._held = self._grip_at(point)
            self._press = event.clone() if self._held and self._held.handle is not Handle.CLOSE else None
        elif self._press and (moved or released):
            self._decide(self._press, event, released=released)
        held = self._held
        if held and released:
            self._held = self._lanes.drop_line = None
            self._let_go(held, point)
            self._point_at(point)
        elif held and moved and not self._press:
            self._drag(held, point.y())
        elif moved and not held:
            grip = self._grip_at(point)
            self._widget.viewport().setCursor(grip.handle.value if grip else Qt.CursorShape.ArrowCursor)
            self._point_at(point)
        return held is not None

    def _decide(self, press: QMouseEvent, event: QMouseEvent, *, released: bool) -> None:
        """A lane is dragged up or down. A click, or a drag sideways, is handed back to move the cursor or to pan."""
        way = event.position() - press.position()
        if not released and way.manhattanLength() < DECISIVE_MOVE:
            return
        if released or abs(way.x()) > abs(way.y()):
            self._held = None
            QApplication.sendEvent(self._widget.viewport(), press)
        self._press = None

    def _point_at(self, point: QPointF | None) -> None:
        self._lanes.pointer = point
        self._lanes.update()

    def _grip_at(self, point: QPointF) -> Grip | None:
        x, y, size = point.x(), point.y(), self._lanes.size()
        if not STRIP <= y < size.height():
            return None
        for lane, scale in self._lanes.in_sight():
            if not lane.name:
                continue
            if abs(y - scale.bottom) <= EDGE_REACH and not lane.bands and self._next_resizable(lane.name) is not None:
                return Grip(Handle.EDGE, lane.name)
            on_top_line = scale.top <= y < scale.top + CLOSE_BUTTON
            if on_top_line and size.width() - CLOSE_BUTTON < x <= size.width():
                return Grip(Handle.CLOSE, lane.name)
            on_title = on_top_line and not lane.bands and x < laid_out(lane.title).size().width() + 12
            if on_title or (x < 0 and scale.top <= y < scale.bottom):
                return Grip(Handle.TITLE, lane.name)
        return None

    def _number(self, name: str) -> int | None:
        """None if the lane has gone, as the ghost's does when the attempt ends."""
        return next((n for n, lane in enumerate(self._lanes.picture.lanes) if lane.name == name), None)

    def _next_resizable(self, name: str) -> int | None:
        number, lanes = self._number(name), self._lanes.picture.lanes
        return None if number is None else next((n for n in range(number + 1, len(lanes)) if not lanes[n].bands), None)

    def _drop_before(self, y: float) -> int:
        """The number of the lane that would come just below one dropped here."""
        return sum(1 for scale in self._lanes.scales if (scale.top + scale.bottom) / 2 < y)

    def _drag(self, held: Grip, y: float) -> None:
        lanes, scales = self._lanes.picture.lanes, self._lanes.scales
        upper, lower = self._number(held.lane), self._next_resizable(held.lane)
        if held.handle is Handle.TITLE and scales:
            self._lanes.drop_line = [*(scale.top for scale in scales), scales[-1].bottom][self._drop_before(y)]
        elif held.handle is Handle.EDGE and upper is not None and lower is not None:
            # What one lane gains, the next loses, so that the edge stays under the pointer.
            both = sum(scales[n].bottom - scales[n].top for n in (upper, lower))
            weight = lanes[upper].weight + lanes[lower].weight
            share = min(max(y - scales[upper].top, LEAST_HEIGHT), max(both - LEAST_HEIGHT, both / 2)) / both
            self.lane_resized.emit(lanes[upper].name, weight * share)
            self.lane_resized.emit(lanes[lower].name, weight * (1 - share))
        self._point_at(None)

    def _let_go(self, held: Grip, point: QPointF) -> None:
        if held.handle is Handle.CLOSE and self._grip_at(point) == held:
            self.lane_closed.emit(held.lane)
        elif held.handle is Handle.TITLE:
            below = [*(lane.name for lane in self._lanes.picture.lanes), ""][self._drop_before(point.y())]
            if below != held.lane:
                self.lane_moved.emit(held.lane, below)
