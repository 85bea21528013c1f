"""The route over the level, tied both ways to the plots' cursor."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtWidgets import QComboBox

from companion.level.model import Level, Point
from companion.runs.race import Run
from companion.ui import theme
from companion.ui.model.route import MOST_LOST, Route, loss_shades, places, route_of, speed_shades
from companion.ui.panel import Context, Panel
from companion.ui.plots.chart import Chart
from companion.ui.widgets import STRETCH, Line, column, label, row

SHADES = ("#f0e442", "#f2b01e", "#e3711c", "#b5527f", "#5f6fc4", "#0072b2")
"""From slow or costly to quick."""
MODES = {"Speed": ("slow", "fullspeed"), "Time lost": (f"{MOST_LOST}+ ticks", "none")}
KEY = "◆ prism   ✚ checkpoint   ▼▲ resize   ★ exit"
REDRAW_SHARE = 0.03


def _centres(points: Sequence[Point]) -> tuple[np.ndarray, np.ndarray]:
    x, y, _ = np.array(points, float).reshape(-1, 3).T + 0.5
    return x, y


class LevelMap(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace
        self.route = Route(*np.zeros((3, 0), int))
        self.level: Level | None = None
        self._scene: object = None
        self._drawn: object = None
        self._redraw_after = 0.0
        self.chart = Chart()
        self.chart.from_above()
        for side in ("left", "bottom"):
            self.chart.hideAxis(side)
        self.chart.scene().sigMouseClicked.connect(self._clicked)
        self._scenery: list[Any] = []
        self._ghost_route = pg.PlotCurveItem(antialias=True)
        self._stretches = [pg.PlotCurveItem(pen=pg.mkPen(shade, width=4), connect="pairs") for shade in SHADES]
        self.markers = pg.ScatterPlotItem()
        for depth, item in enumerate((*reversed(self._stretches), self._ghost_route), 10):
            item.setZValue(depth)
            self.chart.addItem(item)
        self.markers.setZValue(100)
        self.chart.addItem(self.markers, ignoreBounds=True)

        self.mode, self._ends, self.note = QComboBox(), (label(faint=True), label(faint=True)), Line()
        self.mode.addItems(list(MODES))
        self.mode.setToolTip("What the route's colour shows. Time lost is against the ghost, if there is one.")
        self.mode.currentIndexChanged.connect(self.refresh)
        ramp, swatch = QPixmap(12 * len(SHADES), 10), label()
        with QPainter(ramp) as painter:
            for number, shade in enumerate(SHADES):
                painter.fillRect(12 * number, 0, 12, 10, QColor(shade))
        swatch.setPixmap(ramp)
        legend = row(self.mode, STRETCH, self._ends[0], swatch, self._ends[1])
        self.setLayout(column(legend, self.chart, self.note, margin=6, grow=self.chart))
        self.follow(
            self.refresh,
            workspace.cursor_moved,
            workspace.ticks_added,
            workspace.levels_changed,
            workspace.verdicts_changed,
            workspace.ghosts.changed,
        )

    def refresh(self) -> None:
        workspace, colours = self.workspace, theme.current()
        attempt, cursor, race = workspace.attempt, workspace.viewport.cursor, workspace.ghosts.race()
        for end, text in zip(self._ends, MODES[self.mode.currentText()], strict=True):
            end.setText(text)
        if attempt is None or cursor is None:
            self.markers.clear()
            return
        level = None if attempt.level_id is None else workspace.levels.file(attempt.level_id)
        scene = (workspace.timeline, attempt.start, level, colours, self.mode.currentText(), race)
        if scene != self._scene:
            self._scene, self._drawn, self._redraw_after = scene, None, 0.0
            self._draw_level(level)
            ghost = route_of(race.ghost) if race else Route(*np.zeros((3, 0)))
            pen = pg.mkPen(colours.ghost, width=2, style=Qt.PenStyle.DashLine)
            self._ghost_route.setData(
                ghost.x + 0.25, ghost.y + 0.25, connect=np.append(ghost.joined, False)[: len(ghost.x)], pen=pen
            )
        if attempt != self._drawn and (began := time.perf_counter()) >= self._redraw_after:
            self._drawn = attempt
            self._draw_route(Run(workspace.timeline, attempt))
            self._redraw_after = began + (time.perf_counter() - began) / REDRAW_SHARE

        spots = [(workspace.timeline, cursor, "s", colours.text)]
        if race:
            spots.insert(0, (race.ghost.timeline, race.same_time(cursor), "o", colours.ghost))
        self.markers.setData(
            [
                {"pos": np.ravel(places(timeline, at, at + 1)), "symbol": symbol, "brush": brush}
                for timeline, at, symbol, brush in spots
            ],
            size=11,
            pen=colours.background,
        )
        missing = "File > Choose the levels folder to see the level itself"
        self.note.show_text(KEY + "   ● ghost" * bool(race) if level else missing, colours.faint)

    def _draw_route(self, run: Run) -> None:
        session, route = self.workspace.session, route_of(run)
        self.route = route
        by_speed = self.mode.currentText() == "Speed"
        shades = (
            speed_shades(session, route) if by_speed else loss_shades(session, run, route, self.workspace.ghosts.race())
        )
        bins = np.floor(shades * (len(SHADES) - 1))
        for number, item in enumerate(self._stretches):
            starts = np.flatnonzero((bins == number) & route.joined)
            ends = np.column_stack((starts, starts + 1)).ravel()
            item.setData(route.x[ends], route.y[ends])

    def _draw_level(self, level: Level | None) -> None:
        for item in self._scenery:
            self.chart.removeItem(item)
        self._scenery, colours = [], theme.current()
        if level is not self.level:
            self.level = level
            self.chart.enableAutoRange()
        if level is None:
            return
        heights = level.heights()
        low, high = (np.array(colour.getRgb()) for colour in (colours.background, colours.faint))
        share = (0.2 + 0.55 * heights / max(heights.max(initial=0), 1)) * (heights > 0)
        blocks = pg.ImageItem(
            (low + share[..., None] * (high - low)).astype(np.uint8), axisOrder="row-major", levels=(0, 255)
        )
        if heights.size:
            blocks.setRect(QRectF(0, 0, level.size.x, level.size.y))
            self._scenery.append(blocks)
        dotted = pg.mkPen(colours.faint, style=Qt.PenStyle.DotLine)
        paths = [[each.position for each in platform.waypoints] for platform in level.platforms]
        falling = [each.position for each in level.falling_platforms]
        waypoints = [point for path in paths for point in path]
        goes_on = np.array([n < len(path) - 1 for path in paths for n in range(len(path))], bool)
        self._scenery.append(pg.PlotCurveItem(*_centres(waypoints), connect=goes_on, pen=dotted))
        for points, symbol, size, colour in (
            ([*(path[0] for path in paths if path), *falling], "s", 5, colours.guide),
            ([each.position for each in level.checkpoints], "+", 11, colours.text),
            ([each.position for each in level.resizers if each.grows], "t1", 11, colours.forecast),
            ([each.position for each in level.resizers if not each.grows], "t", 11, colours.forecast),
            ([each.position for each in level.prisms], "d", 13, colours.good),
            ([level.spawn], "o", 9, colours.faint),
            ([level.exit], "star", 17, colours.text),
        ):
            self._scenery.append(
                pg.ScatterPlotItem(*_centres(points), symbol=symbol, size=size, brush=colour, pen=None)
            )
            self._scenery[-1].setZValue(50)
        for item in self._scenery:
            self.chart.addItem(item)

    def go_to_place(self, x: float, y: float) -> None:
        """Where the route passes more than once, each click takes the next pass."""
        if len(self.route.ticks):
            distance = np.hypot(self.route.x - x, self.route.y - y)
            passes = self.route.ticks[distance <= distance.min() + 0.01]
            later = passes[passes > (self.workspace.viewport.cursor or 0)]
            self.workspace.go_to(int(later[0] if len(later) else passes[0]))

    def _clicked(self, event: Any) -> None:
        point = self.chart.getViewBox().mapSceneToView(event.scenePos())
        self.go_to_place(point.x(), point.y())
