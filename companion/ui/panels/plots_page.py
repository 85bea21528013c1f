"""The first page: the plots, their controls and the panels beside them."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QSplitter, QToolButton

from companion.ui.lazy_tabs import LazyTabs
from companion.ui.model.composer import Composer
from companion.ui.model.picture import Ink, Mark
from companion.ui.model.workspace import Workspace
from companion.ui.panels.fields import Fields
from companion.ui.panels.level_map import LevelMap
from companion.ui.panels.mismatches import Mismatches
from companion.ui.panels.raw_bytes import RawBytes
from companion.ui.panels.readout import Readout
from companion.ui.panels.transport import Transport
from companion.ui.plots.legend import Key
from companion.ui.plots.stack import Stack
from companion.ui.widgets import STRETCH, column, holding, label, row

GHOSTS = ("no ghost", "best ghost", "file ghost")
"""The actions behind the choices of ghost."""
SIDE_WIDTH = 400


class PlotsPage(QSplitter):
    def __init__(self, workspace: Workspace, action: Callable[[str], QAction]) -> None:
        super().__init__(childrenCollapsible=False)
        self._workspace, self._composer = workspace, Composer(workspace)
        self.stack = Stack()
        self.stack.moved.connect(self._look_at)
        self.stack.view.pointed.connect(self._point)
        self.stack.reshaped.connect(workspace.changed)
        self.stack.tick_axis.name = self._tick_name

        self.cube, self.ghost = QComboBox(), QComboBox()
        self.cube.addItems(["Your cube", "Other cube"])
        self.cube.setToolTip("The other cube is the holocube or darkcube that some levels have (O)")
        self.cube.activated.connect(lambda number: action("other cube").setChecked(bool(number)))
        self.ghost.addItems(["none", "my best", "a recording…"])
        self.ghost.setToolTip("Another attempt at the same level to race against")
        self.ghost.activated.connect(lambda number: action(GHOSTS[number]).trigger())
        differences = QToolButton()
        differences.setDefaultAction(action("differences"))
        for widget in (self.cube, self.ghost, differences):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.transport, self.readout = Transport(workspace, action), Readout(workspace)
        self.side = LazyTabs(
            {
                "Mismatches": lambda: Mismatches(workspace),
                "Map": lambda: LevelMap(workspace),
                "Fields": lambda: Fields(workspace),
                "Bytes": lambda: RawBytes(workspace),
            },
            workspace.changed,
        )
        controls = row(self.cube, differences, STRETCH, label("Ghost:"), self.ghost, margin=4)
        plots = column(controls, self.stack, self.transport, grow=self.stack)
        plots.setSpacing(0)
        self.addWidget(holding(plots))
        self.addWidget(holding(column(self.readout, self.side, grow=self.side)))
        self.setStretchFactor(0, 1)
        self.setSizes([1000, SIDE_WIDTH])

    def refresh_plots(self) -> None:
        """Done for every tick."""
        workspace = self._workspace
        keys: list[Key] = [(None, "SIMULATED")] if workspace.timeline.description.simulated else []
        keys += [(Ink.LIVE, "other cube, live" if workspace.other_cube else "live")]
        if not workspace.differences:
            keys += [(Ink.PREDICTED, "predicted"), (Ink.FORECAST, "forecast")]
        if workspace.race():
            keys.append((Ink.GHOST, "ghost"))
        keys += [(mark, mark.value) for mark in reversed(Mark) if mark is not Mark.GAP or workspace.timeline.missed]
        self.stack.show_picture(self._composer.compose(self.stack.pixels), keys)
        self.readout.cube.refresh()

    def refresh(self) -> None:
        workspace = self._workspace
        self.cube.setCurrentIndex(workspace.other_cube)
        self.ghost.setItemText(2, workspace.rival.name[:30] if workspace.rival else "a recording…")
        self.ghost.setCurrentIndex(2 if workspace.rival else workspace.race_best)
        self.readout.refresh()
        self.transport.refresh()
        self.side.refresh()

    def _tick_name(self, place: float) -> str:
        """The game's own counter, which parts from the axis once it has restarted."""
        timeline = self._workspace.timeline
        if not len(timeline):
            return ""
        index = timeline.index_at(place)
        tick = int(timeline.ticks["tick"][index]) + round(place) - int(timeline.position[index])
        return str(tick) if tick >= 0 or index else ""

    def _look_at(self, left: float, width: float) -> None:
        self._workspace.viewport.look_at(left, width)
        self._workspace.changed()

    def _point(self, cursor: int, place: float) -> None:
        workspace = self._workspace
        if not len(workspace.timeline):
            return
        if cursor == 0:
            workspace.go_to(workspace.timeline.index_at(place))
        else:
            workspace.viewport.second = workspace.timeline.index_at(place)
            workspace.changed()
