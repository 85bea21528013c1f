"""The cube from the side, at its angle."""

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen

from companion.game.layout import MINI_SIZE
from companion.sim.state import Phase
from companion.ui import theme
from companion.ui.model.reading import observed_at
from companion.ui.panel import Context, Panel

SIDE = 24


class CubeView(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace
        self.pose: tuple[float, bool, Phase] | None = None
        """Degrees, whether it is a minicube, and the phase."""
        self.setFixedSize(3 * SIDE + 4, int(2.5 * SIDE))
        self.setToolTip("The cube from the side, rolling to the right")
        self.follow(self.refresh, workspace.cursor_moved, workspace.verdicts_changed, every_frame=True)

    def refresh(self) -> None:
        comparison, cursor = self.workspace.comparison, self.workspace.viewport.cursor
        state = None if cursor is None else observed_at(comparison, cursor)
        pose = None
        if state and cursor is not None:
            degrees = 90 * min(max(state.angle / comparison.model.constants.landing_angle, 0), 1)
            mini = comparison.timeline.ticks[comparison.prefix + "size"][cursor] == MINI_SIZE
            pose = degrees, bool(mini), comparison.judgement_at(cursor).belief.cube.phase if state.speed else Phase.FLAT
        if pose != self.pose:
            self.pose = pose
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.pose is None:
            return
        (degrees, mini, phase), colours = self.pose, theme.current()
        side = SIDE / MINI_SIZE * 1.4 if mini else SIDE
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(self.width() / 2, self.height() - 2)
            painter.setPen(QPen(colours.faint, 2))
            painter.drawLine(QLineF(-1.5 * SIDE, 1, 1.5 * SIDE, 1))
            if phase is not Phase.FLAT:  # a climb is half a turn about the top of the block ahead
                painter.fillRect(QRectF(0, -side, 1.5 * SIDE, side), colours.guide)
                painter.translate(0, -side)
                degrees -= 90 * (phase is Phase.FIRST_HALF)
            painter.rotate(degrees)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colours.live)
            painter.drawRect(QRectF(-side, -side, side, side))
