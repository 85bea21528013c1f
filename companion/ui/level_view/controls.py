"""The bar under the level: the key to the route's colours, the camera's buttons, and notes."""

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from companion.ui import theme
from companion.ui.level_view.camera import Aim, Camera
from companion.ui.level_view.colours import RAMP
from companion.ui.widgets import STRETCH, IconButton, Remark, column, label, row, spaced

STOPS = ", ".join(f"stop:{number / (len(RAMP) - 1)} {shade}" for number, shade in enumerate(RAMP))


class Controls(QWidget):
    def __init__(self) -> None:
        super().__init__(autoFillBackground=True)  # or it would be painted again with every frame
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.follow = IconButton("cube", "Follow the cube. The wheel zooms, and dragging pans.")
        self.whole = IconButton("fit", "Fit the whole level in the view")
        self.above = IconButton("map", "Look from above, as on a map. North is up.")
        for button in (self.follow, self.whole, self.above):
            button.setCheckable(True)
        self.note = Remark(scale=theme.SMALL)
        key = [label(scale=theme.SMALL, faint=True) for _ in range(3)]
        self._low_end, self._shades, self._high_end = key
        self._shades.setFixedSize(56, 6)
        self._shades.setStyleSheet(f"background: qlineargradient(x2:1, {STOPS})")
        self.row = spaced(theme.TIGHT, row(*key, STRETCH, self.follow, self.whole, self.above))
        self.setLayout(spaced(0, column(self.note, self.row, margin=theme.TIGHT)))
        self.show_key(None)

    def show_key(self, ends: tuple[str, str] | None) -> None:
        """The words for the two ends of the shades."""
        low, high = ends or ("", "")
        self._low_end.setText(low)
        self._shades.setVisible(bool(ends))
        self._high_end.setText(high)

    def show_camera(self, camera: Camera) -> None:
        self.follow.setChecked(camera.aim is Aim.FOLLOW)
        self.whole.setChecked(camera.aim is Aim.FRAME)
        self.above.setChecked(camera.from_above)
