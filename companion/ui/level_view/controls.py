"""The bar under the level: the key to the route's colours, the camera's buttons, and notes."""

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLabel, QWidget

from companion.ui import theme
from companion.ui.level_view.camera import Aim, Camera
from companion.ui.level_view.colours import RAMP
from companion.ui.widgets import STRETCH, IconButton, Remark, column, row, spaced

SWATCHES = "".join(f'<font color="{shade}">■</font>' for shade in RAMP)


class Controls(QWidget):
    def __init__(self) -> None:
        super().__init__(autoFillBackground=True)  # or it would be painted again with every frame
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.follow = IconButton("cube", "Follow the cube. The wheel zooms, and dragging pans.")
        self.whole = IconButton("fit", "Fit the whole level in the view")
        self.above = IconButton("map", "Look from above, as on a map. North is up.")
        for button in (self.follow, self.whole, self.above):
            button.setCheckable(True)
        self.key, self.note = QLabel(), Remark(scale=theme.SMALL)
        self.key.setFont(theme.font(theme.SMALL))
        self.row = spaced(theme.TIGHT, row(self.key, STRETCH, self.follow, self.whole, self.above))
        self.setLayout(spaced(0, column(self.note, self.row, margin=theme.TIGHT)))

    def show_key(self, ends: tuple[str, str] | None) -> None:
        """The words for the two ends of the shades."""
        self.key.setText(f" {SWATCHES} ".join(ends or ()))

    def show_camera(self, camera: Camera) -> None:
        self.follow.setChecked(camera.aim is Aim.FOLLOW)
        self.whole.setChecked(camera.aim is Aim.FRAME)
        self.above.setChecked(camera.from_above)
