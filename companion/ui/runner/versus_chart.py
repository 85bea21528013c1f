"""The gap, both speeds and both players' keys, over one axis."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPen
from PySide6.QtWidgets import QWidget

from companion.runs.attempts import EXIT
from companion.runs.race.versus import KEYS, Track, Versus
from companion.times import TICKS_PER_GAME_SECOND
from companion.ui import theme
from companion.ui.plots.chart import Chart
from companion.ui.widgets import column

AXIS_WIDTH = 58
KEY_NAMES = ("W ↑", "A ←", "S ↓", "D →")
KEY_HEIGHT = 0.32


def _pen(colour: QColor, *, behind: bool) -> QPen:
    """The line behind is wide and pale, so that both show where they are the same."""
    pen: QPen = pg.mkPen(theme.translucent(colour, 0.5), width=5) if behind else pg.mkPen(colour, width=1.5)
    return pen


class VersusChart(QWidget):
    """Its axis is in the game's seconds; all that it takes and gives is in ticks."""

    pointed = Signal(float)
    """A click, or a drag of the cursor."""

    def __init__(self) -> None:
        super().__init__()
        self.gap, self.speed, self.keys = Chart(up="Gap"), Chart(up="Speed"), Chart("Level time", "Keys")
        self._charts = (self.gap, self.speed, self.keys)
        self._cursors = [pg.InfiniteLine(movable=True) for _ in self._charts]
        layout = column()
        layout.setSpacing(0)
        for chart, cursor, share in zip(self._charts, self._cursors, (10, 9, 10), strict=True):
            chart.setMouseEnabled(x=True, y=False)
            chart.hideButtons()
            chart.setMinimumSize(220, 120)
            chart.getAxis("left").setWidth(AXIS_WIDTH)
            chart.showAxis("bottom", chart is self.keys)
            if chart is not self.keys:
                chart.setXLink(self.keys)
            chart.scene().sigMouseClicked.connect(lambda event, chart=chart: self._clicked(chart, event.scenePos()))
            cursor.sigDragged.connect(lambda line: self.pointed.emit(line.value() * TICKS_PER_GAME_SECOND))
            layout.addWidget(chart, share)
        self.gap.getAxis("left").tickStrings = lambda gaps, *_: [
            f"{gap:+g}".replace("-", "−") if gap else "0" for gap in gaps
        ]
        self.gap.setToolTip("In the game's seconds. Above 0, this attempt is behind the other.")
        self.keys.invertY(True)
        self.keys.getAxis("left").setTicks([list(enumerate(KEY_NAMES))])
        self.keys.setYRange(-0.6, len(KEYS) - 0.4, padding=0)
        self.setLayout(layout)

    def clear(self) -> None:
        for chart in self._charts:
            chart.clear()

    def show_versus(self, versus: Versus, theirs: Track) -> None:
        self.clear()
        colours, ours = theme.current(), versus.ours
        self._draw_gap(ours, versus.gaps / TICKS_PER_GAME_SECOND)
        pressed = 0
        for track, colour, offset in ((theirs, colours.ghost, 0.02), (ours, colours.accent, -KEY_HEIGHT - 0.02)):
            across, pen = track.across / TICKS_PER_GAME_SECOND, _pen(colour, behind=track is theirs)
            self.speed.addItem(
                pg.PlotCurveItem(
                    across, np.nan_to_num(track.values("speed")), pen=pen, connect=track.joined, antialias=True
                )
            )
            for lane, key in enumerate(KEYS):
                first, last = track.presses(key).T / TICKS_PER_GAME_SECOND
                pressed += len(first)
                if len(first):
                    bars = {"x0": first, "x1": last, "y0": lane + offset, "height": KEY_HEIGHT}
                    self.keys.addItem(pg.BarGraphItem(**bars, brush=colour, pen=pg.mkPen(None)))
        self.keys.setToolTip("" if pressed else "No keys were recorded: a pad or a mouse shows in none.")
        self.speed.enableAutoRange(x=False, y=True)

        for chart, cursor in zip(self._charts, self._cursors, strict=True):
            for mark, timer in ours.arrivals().items():
                if mark >= 0 or mark == EXIT:
                    name = ("exit" if mark == EXIT else str(mark + 1)) if chart is self.gap else None
                    options = {"color": colours.faint, "position": 0.94}
                    dotted = pg.mkPen(colours.guide, style=Qt.PenStyle.DotLine)
                    chart.addItem(
                        pg.InfiniteLine(timer / TICKS_PER_GAME_SECOND, pen=dotted, label=name, labelOpts=options)
                    )
            cursor.setPen(pg.mkPen(colours.text))
            cursor.setHoverPen(pg.mkPen(colours.text, width=3))
            chart.addItem(cursor, ignoreBounds=True)

    def show_stretch(self, first: float, last: float, end: float) -> None:
        """`end` is as far as the user can scroll."""
        room = end / 50 / TICKS_PER_GAME_SECOND
        for chart in self._charts:
            chart.setLimits(xMin=-room, xMax=end / TICKS_PER_GAME_SECOND + room)
        self.keys.setXRange(first / TICKS_PER_GAME_SECOND, last / TICKS_PER_GAME_SECOND, padding=0.02)

    def show_cursor(self, place: float) -> None:
        for cursor in self._cursors:
            cursor.setValue(place / TICKS_PER_GAME_SECOND)

    def _draw_gap(self, ours: Track, gaps: np.ndarray) -> None:
        colours, known = theme.current(), ~np.isnan(gaps)
        across, gaps = ours.across[known] / TICKS_PER_GAME_SECOND, gaps[known]

        def fill(heights: np.ndarray, colour: QColor) -> None:
            brush = theme.translucent(colour, 0.3)
            self.gap.addItem(pg.PlotCurveItem(across, heights, pen=None, fillLevel=0, brush=brush))

        fill(gaps.clip(min=0), colours.behind)
        fill(gaps.clip(max=0), colours.ahead)
        self.gap.addItem(pg.InfiniteLine(0, angle=0, pen=pg.mkPen(colours.guide)))
        self.gap.addItem(pg.PlotCurveItem(across, gaps, pen=pg.mkPen(colours.text, width=1.5), antialias=True))
        self.gap.setYRange(gaps.min(initial=-0.1), gaps.max(initial=0.1), padding=0.15)

    def _clicked(self, chart: Chart, point: QPointF) -> None:
        self.pointed.emit(chart.getViewBox().mapSceneToView(point).x() * TICKS_PER_GAME_SECOND)
