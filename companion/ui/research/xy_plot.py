"""One value against another, over the ticks where a condition holds."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF

from companion.errors import CompanionError
from companion.expressions.evaluation import evaluate, holds
from companion.times import TICKS_PER_SECOND
from companion.ui import theme
from companion.ui.model.navigation import nearest
from companion.ui.model.setting import Setting
from companion.ui.panel import Context, Panel
from companion.ui.research.expression_box import ExpressionBox
from companion.ui.widgets import Line, column, label, row, tool_button
from companion.ui.widgets.chart import Chart

USUAL = {"x": "prev(angle)", "y": "diff(angle_speed) - speed", "xy where": 'move == "rolling" and diff(angle) > 0'}
"""These show gravity changing sides."""
MOST_POINTS = 20_000
PLAIN_POWERS = 10
"""Of ten, either way, within which values are plotted as they are."""
CLICK_REACH = 12
"""Pixels."""


class XYPlot(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace
        self._indices, self._points, self._drawn_length = np.zeros(0, int), np.zeros(0, complex), 0
        """The ticks that are plotted, and each one's point as x + yj."""
        self.x_box = ExpressionBox(workspace, "Across", numeric=True)
        self.y_box = ExpressionBox(workspace, "Up", numeric=True)
        self.where = ExpressionBox(workspace, "Every tick")
        self._boxes = (self.x_box, self.y_box, self.where)
        for box, (key, usual) in zip(self._boxes, USUAL.items(), strict=True):
            box.remember_in(Setting(context.settings, f"research/{key}", usual))
        self.chart, self.note = Chart(), Line(faint=True, scale=theme.SMALL)
        self.chart.setMinimumHeight(90)
        self._ring: Any = None
        self.chart.scene().sigMouseClicked.connect(self._clicked)
        top = row()
        for name, box, share in zip(("X", "Y", "Where"), self._boxes, (2, 3, 4), strict=True):
            box.changed.connect(self._begin)
            top.addWidget(label(name, faint=True))
            top.addWidget(box, share)
        top.addWidget(tool_button("fit", self.chart.enableAutoRange, "Show every point"))
        self.setLayout(column(top, *(box.problem for box in self._boxes), self.chart, self.note, margin=6))
        self.follow(self._begin, workspace.verdicts_changed, context.fields.changed)
        self.setFocusProxy(self.x_box)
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
        self._indices, x, y = self._gather(self._drawn_length)
        (x, across), (y, up) = self._fit("x", x), self._fit("y", y)
        self._points = x + 1j * y
        self.chart.begin(across, up)
        distinct = np.unique(self._points)
        wrong = np.unique(self._points[np.isin(self._indices, self.workspace.comparison.mismatches)])
        for points, colour, symbol, size in ((distinct, colours.live, "o", 4), (wrong, colours.bad, "x", 8)):
            if len(points) > MOST_POINTS:
                points = np.random.default_rng(0).choice(points, MOST_POINTS, replace=False)
            self.chart.dots(points.real, points.imag, colour, symbol=symbol, size=size)
        self._ring = self.chart.dots([], [], None, size=13, pen=colours.text)
        thinned = f", of which {MOST_POINTS:,} are drawn" if len(distinct) > MOST_POINTS else ""
        crosses = " Crosses are mismatches." if len(wrong) else ""
        note = f"{len(self._indices):,} ticks at {len(distinct):,} points{thinned}.{crosses} Click one to go there."
        self.note.show_text(note if len(distinct) else "No tick has both values and meets the condition.")
        self._show_cursor()

    def _gather(self, length: int) -> tuple[np.ndarray, ...]:
        across, up, where = (box.expression for box in self._boxes)
        try:
            if across and up:
                x, y = (evaluate(each, self.where.source(), 0, length) for each in (across, up))
                kept = x.present & y.present & (holds(where, self.where.source(), 0, length) if where else True)
                kept &= np.isfinite(x.values) & np.isfinite(y.values)
                return np.flatnonzero(kept), x.values[kept], y.values[kept]
        except CompanionError:  # the box already says what this recording lacks
            pass
        return np.zeros(0, int), np.zeros(0), np.zeros(0)

    def _fit(self, axis: str, values: np.ndarray) -> tuple[np.ndarray, str]:
        """Raw bytes read as floats can be too large or small to draw. Those are scaled, and the axis says by what."""
        values = values.astype(float)
        power = int(np.log10(abs(values).max(initial=0) or 1))
        scale = 0 if abs(power) <= PLAIN_POWERS else power
        size = 10.0 ** (power - scale)  # zooming without end would leave the range of floats too
        self.chart.setLimits(
            **{f"{axis}Min": -size * 1e4, f"{axis}Max": size * 1e4, f"min{axis.upper()}Range": size * 1e-10}
        )
        half = scale // 2  # the whole power may be no float
        return values / 10.0**half / 10.0 ** (scale - half), f"× 1e{scale}" if scale else ""

    def _show_cursor(self) -> None:
        here = self._points[self._indices == self.workspace.viewport.cursor]
        self._ring.setData(here.real, here.imag)

    def _clicked(self, event: Any) -> None:
        view = self.chart.getViewBox()
        place: QPointF = view.mapSceneToView(event.scenePos())
        width, height = view.viewPixelSize()
        pixels = np.hypot((self._points.real - place.x()) / width, (self._points.imag - place.y()) / height)
        if len(pixels) and pixels.min() <= CLICK_REACH:
            # Many ticks may share a point. Each click goes on to the next of them.
            sharing, cursor = self._indices[pixels == pixels.min()], self.workspace.viewport.cursor or 0
            self.workspace.go_to(nearest(sharing, cursor, forward=True, round_the_end=True) or 0)
