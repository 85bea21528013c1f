"""The level view: what it is given, its mouse, and its frame."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPolygonF, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from companion.level.model import Level
from companion.ui import theme
from companion.ui.level_view import colours, pieces, pins, scenery
from companion.ui.level_view.camera import Aim, Camera
from companion.ui.level_view.controls import Controls
from companion.ui.level_view.scene import Marker, Moment, Route
from companion.ui.widgets import STRETCH, column, tooltip

REACH = 12
"""How near to a route or a thing the pointer must be, in pixels."""
ZOOM_PER_NOTCH = 1.25
RESHAPING = (QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.LayoutRequest, QEvent.Type.DevicePixelRatioChange)
TINY_CUBE = 9
"""A cube of less than this scale gets an arrow over it."""
ARROW = QPolygonF([QPointF(0, -11), QPointF(-7, -23), QPointF(7, -23)])


class LevelView(QWidget):
    route_clicked = Signal(int, int)
    """The route's number among those shown, and the tick of the point clicked."""

    def __init__(self) -> None:
        super().__init__()
        self.camera = Camera()
        self.level: Level | None = None
        self.routes: Sequence[Route] = ()
        self.markers: Sequence[Marker] = ()
        self.moment = Moment()
        self._scenery: scenery.Scenery | None = None
        self._visited = scenery.visited(np.zeros((0, 3)))
        self._ground = np.zeros((0, 3))
        self._strokes: list[pieces.Pieces] = []
        self._heads: list[QRectF] = []
        """Of the markers' pins, as they were last drawn."""
        self._canvas = pieces.Canvas(self.camera.projection, colours.current())
        self._pressed: QPointF | None = None
        self._dragging = False
        self._last_clicked = (-1, -1)
        self.buttons = Controls()
        self.setLayout(column(STRETCH, self.buttons))
        self.buttons.follow.clicked.connect(lambda: self.aim(Aim.FOLLOW))
        self.buttons.whole.clicked.connect(lambda: self.aim(Aim.FRAME))
        self.buttons.above.clicked.connect(self.look_from_above)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.setMinimumSize(240, 150)
        self._settle()

    def show_level(self, level: Level | None) -> None:
        if level is not self.level:
            self.level, self._scenery = level, scenery.Scenery(level) if level else None
            self.moment = Moment(self.moment.cubes)
            self._ground = self._scenery.subject() if self._scenery else self._visited.positions + 0.5
            if self.camera.aim is Aim.FREE:
                self.camera.aim = Aim.FRAME
            self._reframe()

    def show_visited(self, points: np.ndarray) -> None:
        """For when there is no level file: draws a block wherever these points of a route were on the ground."""
        self.show_level(None)
        self._visited = scenery.visited(points)
        self._ground = self._visited.positions + 0.5
        self._reframe()

    def show_routes(self, routes: Sequence[Route], key: tuple[str, str] | None = None) -> None:
        """Later routes lie on top. `key` names what the shades 0 and 1 mean. Show the level first."""
        drawn = {id(route): strokes for route, strokes in zip(self.routes, self._strokes, strict=True)}
        self._strokes = [drawn.get(id(route)) or scenery.strokes(route, self._ceiling) for route in routes]
        self.routes = routes
        self.buttons.show_key(key)
        self._reframe()

    def show_markers(self, markers: Sequence[Marker]) -> None:
        self.markers = markers
        self.update()

    def show_note(self, note: str) -> None:
        """Show the level first."""
        if self._scenery and self._scenery.too_large:
            note = f"The level has over {scenery.MOST_BLOCKS:,} blocks, too many to draw"
        self.buttons.note.say(note)

    def show_moment(self, moment: Moment) -> None:
        if moment != self.moment:
            self.moment = moment
            self.camera.track(moment.cubes[0].centre() if moment.cubes else None, held=self._dragging)
            self.update()

    def aim(self, aim: Aim) -> None:
        self.camera.aim = aim
        self._settle()

    def look_from_above(self, from_above: bool) -> None:
        self.camera.from_above = from_above
        self._settle()

    def pixel_of(self, place: Sequence[float] | np.ndarray) -> QPointF:
        """Where in the widget a place in the level is drawn."""
        return QPointF(*self.camera.pixels(np.array(place, float)) / self.devicePixelRatioF())

    def name_at(self, point: QPointF) -> str:
        """What is under the pointer, or nothing."""
        for marker, head in zip(self.markers, self._heads, strict=False):
            if head.contains(point):
                return marker.text
        named = [(cube.centre(), cube.role.value) for cube in self.moment.cubes]
        if self._scenery:
            named += self._scenery.names(self.moment)
        distances = self._distances(scenery.places([place for place, _ in named]), point)
        return named[distances.argmin()][1] if named and distances.min() <= self._reach else ""

    def sizeHint(self) -> QSize:
        return QSize(560, 400)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, ratio, cubes = colours.current(), self.devicePixelRatioF(), self.moment.cubes
        if (self._canvas.projection, self._canvas.colours) != (self.camera.projection, palette):
            self._canvas = pieces.Canvas(self.camera.projection, palette)
        still = [*(self._scenery.still(self.moment) if self._scenery else [self._visited]), *self._strokes]
        moving = [*(self._scenery.moving(self.moment) if self._scenery else []), scenery.cubes(cubes)]
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.current().background)
            painter.scale(1 / ratio, 1 / ratio)
            self._canvas.draw(painter, still, moving, self.camera, cubes[0] if cubes else None)
            painter.resetTransform()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.markers:
                feet = [self.pixel_of(marker.position) for marker in self.markers]
                self._heads = pins.place_heads(self.markers, feet, self._room)
                pins.draw_pins(painter, self.markers, feet, self._heads)
            if cubes and self.camera.projection.scale * cubes[0].size < TINY_CUBE * ratio:
                painter.setPen(theme.current().background)
                painter.setBrush(QColor(palette.player))
                painter.drawConvexPolygon(ARROW.translated(self.pixel_of(cubes[0].centre())))

    def event(self, event: QEvent) -> bool:
        if event.type() in RESHAPING:
            self._settle()
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), tooltip(self.name_at(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.camera.zoom(ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120), self._device_pixel(event.position()))
        self._camera_moved()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            on_route = self._passes(event.position())
            self.setCursor(Qt.CursorShape.PointingHandCursor if on_route else Qt.CursorShape.OpenHandCursor)
            return
        moved = event.position() - self._pressed
        if self._dragging or moved.manhattanLength() >= QApplication.startDragDistance():
            self._dragging, self._pressed = True, event.position()
            self.camera.pan(*self._device_pixel(moved))
            self._camera_moved()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Where the routes pass more than once, each click takes the next pass."""
        passes = [] if self._dragging else self._passes(event.position())
        self._pressed, self._dragging = None, False
        if passes:
            following = passes.index(self._last_clicked) + 1 if self._last_clicked in passes else 0
            self._last_clicked = passes[following % len(passes)]
            self.route_clicked.emit(*self._last_clicked)

    @property
    def _room(self) -> QRectF:
        """All but the controls."""
        return QRectF(0, 0, self.width(), self.buttons.y())

    @property
    def _reach(self) -> float:
        return max(REACH, self.camera.projection.scale / self.devicePixelRatioF())

    @property
    def _ceiling(self) -> float:
        """Routes are cut off here, since most begin with a long drop from the sky."""
        return float(self._ground[:, 2].max(initial=0)) + 1.5

    def _passes(self, point: QPointF) -> list[tuple[int, int]]:
        """Each time that a route came to the point of it nearest to the pointer, the topmost route first."""
        distances = [self._distances(route.points, point) for route in self.routes]
        nearest = min((each.min(initial=np.inf) for each in distances), default=np.inf)
        if nearest > self._reach:
            return []
        return [
            (number, tick)
            for number in reversed(range(len(self.routes)))
            for tick in self.routes[number].ticks[distances[number] <= nearest + 0.01].tolist()
        ]

    def _distances(self, places: np.ndarray, point: QPointF) -> np.ndarray:
        offsets = self.camera.pixels(places) - self._device_pixel(point)
        return np.asarray(np.hypot(*offsets.T) / self.devicePixelRatioF())

    def _device_pixel(self, point: QPointF) -> np.ndarray:
        return np.array((point * self.devicePixelRatioF()).toTuple())

    def _reframe(self) -> None:
        travelled = [
            route.points[(route.points[:, 2] >= 0) & (route.points[:, 2] < self._ceiling)] for route in self.routes
        ]
        subject = np.concatenate((self._ground, *travelled))
        self.camera.subject = subject if len(subject) else np.zeros((1, 3))
        if self.camera.aim is not Aim.FOLLOW or not self.moment.cubes:
            self._settle()
        self.update()

    def _settle(self) -> None:
        self.camera.size = self._device_pixel(self._room.bottomRight())
        self.camera.settle()
        self._camera_moved()

    def _camera_moved(self) -> None:
        self.buttons.show_camera(self.camera)
        self.update()
