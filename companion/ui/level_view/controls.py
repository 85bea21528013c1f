"""The buttons in the level view's corner."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from companion.ui import theme
from companion.ui.level_view.camera import Aim, Camera
from companion.ui.widgets import IconButton, row

ROOM_FOR_WORDS = 560
"""In a narrower view, the buttons have only their icons."""


class CameraButtons(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.follow = IconButton("cube", "Follow the cube. The wheel zooms, and dragging pans.", "Follow")
        self.whole = IconButton("fit", "Fit the whole level in the view", "Whole level")
        self.above = IconButton("map", "Look from above, as on a map. North is up.", "From above")
        self._row = row(self.follow, self.whole, self.above, margin=2)
        self._row.setSpacing(2)
        self.setLayout(self._row)
        for button in (self.follow, self.whole, self.above):
            button.setCheckable(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # or they would be painted again with every frame
        self.setCursor(Qt.CursorShape.ArrowCursor)

    def put_first(self, widget: QWidget) -> None:
        self._row.insertWidget(0, widget)

    def show_camera(self, camera: Camera) -> None:
        self.follow.setChecked(camera.aim is Aim.FOLLOW)
        self.whole.setChecked(camera.aim is Aim.FRAME)
        self.above.setChecked(camera.from_above)

    def keep_in_corner(self, width: int) -> None:
        styles = Qt.ToolButtonStyle
        style = styles.ToolButtonTextBesideIcon if width >= ROOM_FOR_WORDS else styles.ToolButtonIconOnly
        for button in (self.follow, self.whole, self.above):
            button.setToolButtonStyle(style)
        self.adjustSize()
        self.move(width - self.width() - theme.GAP, theme.GAP)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.current().background)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.current().raised)
            painter.drawRoundedRect(self.rect(), theme.TIGHT, theme.TIGHT)
