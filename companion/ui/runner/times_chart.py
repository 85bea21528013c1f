"""Final times over attempts, with the history of bests."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal

from companion.runs.attempts import Attempt, Ending
from companion.runs.progress import LevelProgress
from companion.runs.summaries import result, when
from companion.times import TICKS_PER_GAME_SECOND, game_time
from companion.ui import theme
from companion.ui.plots.chart import Chart

MOST_DOTS = 2000
"""Of more attempts only every so many get a dot, besides the bests."""
FAR_OUT = 3
"""A time more than this many spreads above the middle half lies at the top edge, so that the rest stay readable."""


class TimesChart(Chart):
    picked = Signal(object)
    """An entry whose dot was clicked."""

    def __init__(self) -> None:
        super().__init__("Attempt", "Final time")
        self.getAxis("left").setWidth(self.fontMetrics().horizontalAdvance("000.0") + 3 * theme.MARGIN)
        self._entries: Sequence[Attempt] = ()
        self.band = pg.LinearRegionItem(orientation="horizontal", movable=False)
        self.best_line = pg.PlotCurveItem(antialias=True)
        self.dots, self.given_up, self.bests = (pg.ScatterPlotItem(hoverable=True, tip=self._tip) for _ in range(3))
        for item in (self.band, self.best_line, self.given_up, self.dots, self.bests):
            self.addItem(item)
        for item in (self.dots, self.given_up, self.bests):
            item.sigClicked.connect(lambda _, points, __: self.picked.emit(self._entries[points[0].data()]))
        self.setMouseEnabled(x=True, y=False)
        self.hideButtons()

    def show_progress(self, progress: LevelProgress) -> None:
        history = progress.history
        colours, self._entries = theme.current(), history.attempts
        finals = np.array([entry.final_ticks or np.nan for entry in history.attempts], float)
        finals /= TICKS_PER_GAME_SECOND
        cleared, best = ~np.isnan(finals), np.fmin.accumulate(finals)
        improved = cleared & ~(finals >= np.append(np.nan, best[:-1]))
        low, high = (np.nanmin(finals), np.nanmax(finals)) if cleared.any() else (0, 1)
        if cleared.sum() > 10:
            lower, upper = np.nanquantile(finals, (0.25, 0.75))
            high = min(high, upper + FAR_OUT * max(upper - lower, 1))
        room = max(high - low, 1) * 0.08
        sampled = np.arange(len(finals)) % (len(finals) // MOST_DOTS + 1) == 0

        def put(item: pg.ScatterPlotItem, which: np.ndarray, heights: np.ndarray, **style: Any) -> None:
            numbers = np.flatnonzero(which)
            item.setData(numbers + 1, heights[numbers], data=numbers, pen=None, **style)

        given_up = np.array([entry.ending in (Ending.RETRY, Ending.QUIT) for entry in history.attempts], bool)
        size = 7 if len(finals) < 300 else 4
        put(
            self.dots,
            cleared & sampled & ~improved,
            finals.clip(max=high),
            size=size,
            brush=theme.translucent(colours.accent, 0.75),
        )
        put(self.bests, improved, finals.clip(max=high), size=10, brush=colours.gold, symbol="d")
        put(
            self.given_up,
            given_up & sampled,
            np.full(len(finals), low - 1.5 * room),
            size=size,
            brush=colours.faint,
            symbol="x",
        )
        steps = np.flatnonzero(improved)
        across = np.append(steps + 1, len(finals)).repeat(2)[1:-1]
        self.best_line.setData(across, best[steps].clip(max=high).repeat(2), pen=pg.mkPen(colours.gold, width=1.5))

        self.band.setVisible(progress.middle_half is not None)
        self.band.setRegion(np.divide(progress.middle_half or (0, 0), TICKS_PER_GAME_SECOND))
        self.band.setBrush(theme.translucent(colours.accent, 0.1))
        for edge in self.band.lines:
            edge.setPen(pg.mkPen(None))
        last = max(len(finals), 5)
        self.setLimits(xMin=0.5 - last / 50, xMax=last + 0.5 + last / 50, minXRange=4)
        self.setRange(xRange=(0, last * 1.1), yRange=(low - 2.3 * room, high + room), padding=0)
        self.getAxis("bottom").setTicks([[(n, str(n)) for n in range(1, last + 1)]] if last <= 12 else None)
        self.getAxis("left").setStyle(showValues=bool(cleared.any()))

    def _tip(self, x: float, y: float, data: int) -> str:
        entry = self._entries[data]
        return f"Attempt {data + 1}, {when(entry)}: {game_time(entry.final_ticks) or result(entry)}"
