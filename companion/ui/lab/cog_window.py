"""`cog --plot`: the arena with each cog's path, and their velocities."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QPainterPath
from PySide6.QtWidgets import QComboBox, QGraphicsPathItem, QWidget

from companion import cog
from companion.ui import theme
from companion.ui.model.picture import Curve, Ink, Lane, Picture
from companion.ui.plots.stack import Stack
from companion.ui.widgets import Line, Split, column, fitting, row
from companion.ui.widgets.chart import Chart

LANES = {"vx": "Velocity across (256 is a pixel a tick)", "vy": "Velocity down", "aim": "Aim (256 is a turn)"}


class CogWindow(QWidget):
    def __init__(self, name: str, scenario: cog.Scenario) -> None:
        super().__init__(windowTitle=f"{name}: simulated cogs")
        rows = np.fromiter(cog.simulate(scenario), (float, len(cog.COLUMNS)))
        self._traces = rows.reshape(scenario.ticks, len(scenario.cogs), len(cog.COLUMNS))
        self._cursor, self._edges = 0, (0.0, scenario.ticks + 1.0)
        self.choice, self.values, self.arena, self.stack = QComboBox(), Line(), Chart(), Stack()
        self.choice.addItems([f"Cog {number}" for number in range(len(scenario.cogs))])
        self.choice.currentIndexChanged.connect(self._draw)
        self.stack.pointed.connect(self._point)
        self.stack.moved.connect(self._look_at)
        self.arena.setAspectLocked(True)
        self.arena.invertY(True)
        outline = QPainterPath()
        outline.setFillRule(pg.QtCore.Qt.FillRule.WindingFill)
        for wall in scenario.walls:
            outline.addRect(wall.x0 - 0.5, wall.y0 - 0.5, wall.x1 - wall.x0 + 1, wall.y1 - wall.y0 + 1)
        self._walls = QGraphicsPathItem(outline)
        self._walls.setPen(pg.mkPen(None))
        both = Split(self.arena, self.stack)
        self.setLayout(column(row(self.choice, self.values, grow=self.values), both, margin=8, grow=both))
        self.resize(fitting(self, 1240, 640))
        self._draw()

    def _point(self, _cursor: int, place: float) -> None:
        self._cursor = max(0, min(round(place) - 1, len(self._traces) - 1))
        self._draw()

    def _look_at(self, left: float, width: float) -> None:
        self._edges = left, max(width, 10)
        self._draw()

    def _draw(self) -> None:
        colours, chosen = theme.current(), self.choice.currentIndex()
        self.arena.begin("x", "y")
        self._walls.setBrush(colours.guide)
        self.arena.addItem(self._walls)
        if not self._traces.size:
            return
        columns = dict(zip(cog.COLUMNS, self._traces.transpose(2, 1, 0), strict=True))
        for number, (x, y) in enumerate(zip(columns["x"], columns["y"], strict=True)):
            colour = colours.live if number == chosen else colours.faint
            self.arena.line(x, y, colour, 2 if number == chosen else 1)
            x, y = x[self._cursor], y[self._cursor]
            self.arena.dots([x], [y], None, symbol="s", size=2 * cog.HALF_SIZE + 1, pxMode=False, pen=colour)
            self.arena.write(str(number), x, y, (0.5, 0.5))
        lanes = [
            Lane(title, [Curve(Ink.LIVE, columns["tick"][0], columns[key][chosen])]) for key, title in LANES.items()
        ]
        keys = ((Ink.LIVE, f"cog {chosen}, simulated"),)
        self.stack.show_picture(Picture(*self._edges, lanes, {}, keys, [self._cursor + 1]))
        shown = (key for key in cog.COLUMNS if key != "cog")
        self.values.show_text("   ".join(f"{key} {columns[key][chosen, self._cursor]:.0f}" for key in shown))
