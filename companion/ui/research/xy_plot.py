"""One value against another, over the ticks where a condition holds."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF

from companion.errors import CompanionError
from companion.expressions.evaluation import evaluate, holds
from companion.times import TICKS_PER_SECOND
from companion.ui import theme
from companion.ui.panel import Context
from companion.ui.plots.chart import Chart
from companion.ui.research.expression_box import ExpressionBox
from companion.ui.research.tool import Tool
from companion.ui.widgets import Line, column, label, row, tool_button

USUAL_Y, USUAL_WHERE = "diff(angle_speed) - speed", 'move == "rolling" and diff(angle) > 0'
"""Against the last angle, these show gravity changing sides."""
MOST_POINTS = 20_000
PLAIN_POWERS = 10
"""Of ten, either way, within which values are plotted as they are."""
CLICK_REACH = 12
"""Pixels."""


class XYPlot(Tool):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace
        self._indices, self._points, self._drawn_length = np.zeros(0, int), np.zeros(0, complex), 0
        """The ticks that are plotted, and each one's point as x + yj."""
        self.x_box = self.remembering(ExpressionBox(self.source, "Across", numeric=True), "x", "prev(angle)")
        self.y_box = self.remembering(ExpressionBox(self.source, "Up", numeric=True), "y", USUAL_Y)
        self.where = self.remembering(ExpressionBox(self.source, "Every tick"), "xy where", USUAL_WHERE)
        self._boxes = (self.x_box, self.y_box, self.where)
        self.chart, self.note = Chart(), Line(faint=True, scale=theme.SMALL)
        self.chart.hideButtons()
        self.chart.getPlotItem().setContentsMargins(0, theme.GAP, theme.MARGIN, 0)
        self.dots = pg.ScatterPlotItem(size=4, pen=None)
        self.mismatches = pg.ScatterPlotItem(size=8, pen=None, symbol="x")
        self.ring = pg.ScatterPlotItem(size=13, brush=None)
        self.chart.addItem(self.dots)
        self.chart.addItem(self.mismatches)
        self.chart.addItem(self.ring, ignoreBounds=True)
        self.chart.scene().sigMouseClicked.connect(self._clicked)
        top = row()
        for name, box, share in zip(("X", "Y", "Where"), self._boxes, (2, 3, 4), strict=True):
            box.changed.connect(self._begin)
            top.addWidget(label(name, faint=True))
            top.addWidget(box, share)
        top.addWidget(tool_button("fit", self.chart.enableAutoRange, "Show every point"))
        self.setLayout(column(top, *(box.problem for box in self._boxes), self.chart, self.note, margin=6))
        self.follow(self._begin, workspace.verdicts_changed, workspace.fields.changed)
        self.follow(self._keep_up, workspace.ticks_added)
        self.follow(self._show_cursor, workspace.cursor_moved)

    def _begin(self) -> None:
        for box in self._boxes:
            if not box.hasFocus():
                box.read()
        self._draw()
        self.chart.enableAutoRange()

    def _keep_up(self) -> None:
        if len(self.workspace.session) >= self._drawn_length + TICKS_PER_SECOND:
            self._draw()

    def _draw(self) -> None:
        colours, self._drawn_length = theme.current(), self.workspace.session.final_length
        self._indices, self._points = self._gather(self._drawn_length)
        distinct = np.unique(self._points)
        wrong = np.unique(self._points[np.isin(self._indices, self.workspace.comparison.mismatches)])
        for item, points, colour in ((self.dots, distinct, colours.live), (self.mismatches, wrong, colours.bad)):
            if len(points) > MOST_POINTS:
                points = np.random.default_rng(0).choice(points, MOST_POINTS, replace=False)
            item.setData(points.real, points.imag, brush=colour)
        thinned = f", of which {MOST_POINTS:,} are drawn" if len(distinct) > MOST_POINTS else ""
        crosses = " Crosses are mismatches." if len(wrong) else ""
        note = f"{len(self._indices):,} ticks at {len(distinct):,} points{thinned}.{crosses} Click one to go there."
        self.note.show_text(note if len(distinct) else "No tick has both values and meets the condition.")
        self._show_cursor()

    def _gather(self, length: int) -> tuple[np.ndarray, np.ndarray]:
        across, up, where = (box.expression for box in self._boxes)
        try:
            if across and up:
                x, y = (evaluate(each, self.source(), 0, length) for each in (across, up))
                kept = x.present & y.present & (holds(where, self.source(), 0, length) if where else True)
                kept &= np.isfinite(x.values) & np.isfinite(y.values)
                return np.flatnonzero(kept), self._fit("x", x.values[kept]) + 1j * self._fit("y", y.values[kept])
        except CompanionError:  # the box already says what this recording lacks
            pass
        return np.zeros(0, int), np.zeros(0, complex)

    def _fit(self, axis: str, values: np.ndarray) -> np.ndarray:
        """Raw bytes read as floats can be too large or small to draw. Those are scaled, and the axis says by what."""
        values = values.astype(float)
        power = int(np.log10(abs(values).max(initial=0) or 1))
        scale = 0 if abs(power) <= PLAIN_POWERS else power
        self.chart.name_axis("bottom" if axis == "x" else "left", f"× 1e{scale}" if scale else "")
        size = 10.0 ** (power - scale)  # zooming without end would leave the range of floats too
        self.chart.setLimits(
            **{f"{axis}Min": -size * 1e4, f"{axis}Max": size * 1e4, f"min{axis.upper()}Range": size * 1e-10}
        )
        half = scale // 2  # the whole power may be no float
        return np.asarray(values / 10.0**half / 10.0 ** (scale - half))

    def _show_cursor(self) -> None:
        here = self._points[self._indices == self.workspace.viewport.cursor]
        self.ring.setData(here.real, here.imag, pen=pg.mkPen(theme.current().text, width=2))

    def _clicked(self, event: Any) -> None:
        view = self.chart.getViewBox()
        place: QPointF = view.mapSceneToView(event.scenePos())
        width, height = view.viewPixelSize()
        pixels = np.hypot((self._points.real - place.x()) / width, (self._points.imag - place.y()) / height)
        if len(pixels) and pixels.min() <= CLICK_REACH:
            # Many ticks may share a point. Each click goes on to the next of them.
            sharing = self._indices[pixels == pixels.min()]
            later = sharing[sharing > (self.workspace.viewport.cursor or 0)]
            self.workspace.go_to(int(later[0] if len(later) else sharing[0]))
