"""Charts of the tables, computed from the constants in use."""

import pyqtgraph as pg

from companion.errors import CompanionError
from companion.sim.constants import STALE_STEPS
from companion.tables.constant_speed import steady_rolls
from companion.tables.from_rest import time_to_fullspeed
from companion.ui import theme
from companion.ui.panel import Context, Panel
from companion.ui.plots.chart import Chart
from companion.ui.widgets import Split, card, column, label

LEAST_HEIGHT = 220


class Charts(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.charts = {
            "How long fullspeed takes from rest": Chart("steps since last prism", "ticks"),
            "Ticks per step at a constant speed": Chart("speed", "ticks, on average"),
            "The last angle before the cube tips": Chart("speed", "angle, on average"),
            "The last angle before the cube lands": Chart("speed", "angle, on average"),
        }
        self.problem = label(wrap=True)
        cards = [card(title, chart) for title, chart in self.charts.items()]
        for chart in self.charts.values():
            chart.setMinimumHeight(LEAST_HEIGHT)
        # pyqtgraph leaves no room between an axis's name and its longest figure.
        for chart, longest in zip(self.charts.values(), ("000", "000", "000000", "000000"), strict=True):
            chart.getAxis("left").setWidth(self.fontMetrics().horizontalAdvance(longest) + 3 * theme.MARGIN)
        grid = Split(Split(*cards[:2]), Split(*cards[2:]), upright=True)
        self.setLayout(column(self.problem, grid, grow=grid))
        self.follow(self._redraw, self.workspace.model_changed)

    def _redraw(self) -> None:
        model, colours = self.workspace.model, theme.current()
        fullspeed, *by_speed = self.charts.values()
        for chart in self.charts.values():
            chart.clear()
        try:
            rolls, problem = (
                steady_rolls(model.constants),
                "The last three hold the speed constant, so they follow the constants and not your rules."
                if model.rules
                else "",
            )
            times = {steps: time.ticks for steps in range(STALE_STEPS + 1) if (time := time_to_fullspeed(steps, model))}
        except CompanionError as error:
            rolls, times, problem = [], {}, str(error)
        if times:
            fullspeed.addItem(
                pg.BarGraphItem(x=list(times), height=list(times.values()), width=0.7, brush=colours.accent, pen=None)
            )
        for steps, ticks in times.items():
            if ticks == times.get(steps - 1):
                continue  # a row of equal bars needs its figure only once
            fullspeed.addItem(figure := pg.TextItem(str(ticks), colours.text, anchor=(0.6, 0.9)))
            figure.setFont(theme.font(0.75))
            figure.setPos(steps, ticks)
        fullspeed.setYRange(0, 1.08 * max(times.values(), default=1))
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        for name, chart in zip(("ticks", "angle_before_tipping", "angle_before_landing"), by_speed, strict=True):
            averages = [getattr(each, name).average for each in rolls]
            chart.plot([each.speed for each in rolls], averages, pen=pg.mkPen(colours.accent, width=2))
