"""The buttons in the level view's corner."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from companion.ui.level_view.camera import Aim, Camera


class CameraButtons(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(2)
        self.follow = self._button("Follow", "Keep the cube in the middle. The wheel zooms, and dragging pans.")
        self.whole = self._button("Whole level", "Fit the level in the view")
        self.above = self._button("From above", "Look straight down, as on a map. North is up.")
        self.setCursor(Qt.CursorShape.ArrowCursor)

    def show_camera(self, camera: Camera) -> None:
        self.follow.setChecked(camera.aim is Aim.FOLLOW)
        self.whole.setChecked(camera.aim is Aim.FRAME)
        self.above.setChecked(camera.from_above)

    def _button(self, text: str, tip: str) -> QToolButton:
        button = QToolButton()
        button.setText(text)
        button.setToolTip(tip)
        button.setCheckable(True)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._row.addWidget(button)
        return button
