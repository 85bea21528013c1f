"""From the workspace to a picture. The work depends on the view's width in pixels, not on the history's length."""

from collections.abc import Hashable
from functools import partial
from itertools import chain

import numpy as np

from companion.export.table import TickTable
from companion.judge.comparison import Comparison
from companion.runs.race import Race
from companion.sim.state import VALUES
from companion.ui.model import compact_lanes
from companion.ui.model.beside import Beside
from companion.ui.model.navigation import deaths
from companion.ui.model.picture import TITLES, Bands, Curve, Ink, Lane, Mark, Picture, at, value_lanes
from companion.ui.model.plot_options import GAP_LANE, KEYS_LANE, MOVE_LANE, VALUE_LANES
from companion.ui.model.reading import forecast_at
from companion.ui.model.thinning import Series, Thinner, bucket_for
from companion.ui.model.workspace import Workspace

DENSEST_LINE = 2
"""Ticks to a pixel. Up to here every tick is drawn, which is enough for most whole attempts."""
WIDEST_WITH_STEPS = 1000
"""In a view of more ticks than this, steps are not marked."""
WIDEST_WITH_MARKS = 16
"""With more ticks than this to a bucket, prisms, deaths and attempts would only be a smear."""


def _observed(comparison: Comparison, start: int, stop: int) -> np.ndarray:
    ticks, prefix = comparison.timeline.ticks, comparison.prefix
    values = [ticks.values(prefix + name, start, stop) for name in VALUES]
    return np.where(ticks.readable(prefix + "speed", start, stop), values, np.nan)  # a cube is read whole or not at all


def _predicted(comparison: Comparison, start: int, stop: int) -> np.ndarray:
    return np.where(comparison.predicts(start, stop), comparison.predicted[:, start:stop], np.nan)


def _differences(comparison: Comparison, start: int, stop: int) -> np.ndarray:
    return np.asarray(_observed(comparison, start, stop) - _predicted(comparison, start, stop))


def _named(table: TickTable, name: str, start: int, stop: int) -> np.ndarray:
    column = table.column(name, start, stop)
    assert column
    return np.where(column.present & np.isfinite(column.values), column.values, np.nan)[None]


class Composer:
    def __init__(self, workspace: Workspace, beside: Beside) -> None:
        self._workspace, self._beside = workspace, beside
        self.shows_simulated = False
        """Whether the last picture set the game against the free-running simulation, and not against predictions."""
        self._thinners: dict[Hashable, Thinner] = {}
        self._start = self._stop = 0
        """The indexes of the ticks in view."""
        self._bucket = 1
        """How many ticks make one point."""
        self._x: np.ndarray = np.zeros(0)
        """Each point's place on the axis."""
        self._breaks: np.ndarray = np.zeros(0, int)
        """The points that are not joined to the one before."""
        for signal in (workspace.verdicts_changed, workspace.fields.changed):
            signal.connect(self._forget)

    def compose(self, pixels: int) -> Picture:
        workspace = self._workspace
        viewport, options, position = workspace.viewport, workspace.plots, workspace.timeline.position
        left, width = viewport.left, viewport.width
        self._choose_ticks(left, width, pixels)
        race = None if workspace.other_cube else workspace.ghosts.race()
        values = self._difference_lanes() if options.differences else self._value_lanes(race)
        ready = dict(zip(VALUE_LANES, values, strict=True))
        lanes = [
            lane._replace(name=name, weight=options.weight(name))
            for name in options.lanes()
            if name not in options.hidden and (lane := ready.get(name) or self._lane(name, race))
        ]
        cursors = [
            position[min(each, len(position) - 1)] for each in (viewport.cursor, viewport.second) if each is not None
        ]
        bookmarks = [each for each in workspace.bookmarks.all() if self._start <= each.row < self._stop]
        notes = [(float(position[each.row]), each.note) for each in bookmarks]
        marks = self._marks() | {Mark.BOOKMARK: at(np.array([place for place, _ in notes]))}
        opened = viewport.opened
        ends = (position[opened[0]] - 0.5, position[opened[-1]] + 0.5) if opened else None
        return Picture(left, width, lanes, marks, cursors, notes, ends)

    def _forget(self) -> None:
        self._thinners = {}

    def _choose_ticks(self, left: float, width: float, pixels: int) -> None:
        timeline = self._workspace.timeline
        start, stop = timeline.position.searchsorted((int(left), int(left + width) + 1)).tolist()
        start, stop = max(start - 1, 0), min(stop + 1, len(timeline))
        self._bucket = 1 if width <= DENSEST_LINE * pixels else bucket_for(int(width), pixels)
        # Buckets are aligned with the data, not the view, so that a moving view does not shimmer.
        self._start, self._stop = start - start % self._bucket, stop
        self._x = timeline.position[self._start : stop : self._bucket].astype(float)
        if self._bucket == 1:
            self._breaks = (timeline.span[start + 1 : stop] != 1).nonzero()[0] + 1

    def _curves(self, ink: Ink, key: Hashable | None, series: Series) -> list[Curve]:
        """With a key, the series' summary is kept for wide views."""
        thinner, settled = self._thinners.get(key) or Thinner(series), 0
        if key is not None:
            self._thinners[key], settled = thinner, self._workspace.session.final_length
        if self._bucket > 1:
            extremes = thinner.extremes(self._start, self._stop, self._bucket, settled)
            return [Curve(ink, self._x, y, thinned=True) for y in extremes.swapaxes(0, 1)]
        thinner.keep_up(settled)
        return self._lines(ink, series(self._start, self._stop))

    def _lines(self, ink: Ink, values: np.ndarray) -> list[Curve]:
        x, breaks = self._x, self._breaks
        if len(breaks):  # a line is never drawn across ticks that were not seen
            x, values = np.insert(x, breaks, x[breaks]), np.insert(values, breaks, np.nan, axis=1)
        return [Curve(ink, x, y) for y in values]

    def _value_lanes(self, race: Race | None) -> list[Lane]:
        workspace = self._workspace
        comparison, cursor = workspace.comparison, workspace.viewport.cursor
        free_running = workspace.plots.free_running and self._bucket == 1 and not workspace.other_cube
        simulated = self._beside.values(self._start, self._stop) if free_running else None
        self.shows_simulated = simulated is not None
        by_ink = [
            self._curves(Ink.PREDICTED, "predicted", partial(_predicted, comparison))
            if simulated is None
            else self._lines(Ink.PREDICTED, simulated),
            self._curves(Ink.LIVE, "observed", partial(_observed, comparison)),
        ]
        if race and self._bucket == 1:
            same_place = race.same_place(self._start, self._stop)
            values = np.array([race.ghost.timeline.ticks[name][same_place] for name in VALUES])
            by_ink.append(self._lines(Ink.GHOST, np.where(same_place >= 0, values, np.nan)))
        if cursor is not None and self._bucket == 1 and (forecast := forecast_at(comparison, cursor)):
            first = int(workspace.timeline.position[cursor]) + 1
            ahead = np.arange(first, first + len(forecast.states), dtype=float)
            values = np.fromiter(chain.from_iterable(forecast.states), float).reshape(-1, len(VALUES)).T
            by_ink.append([Curve(Ink.FORECAST, ahead, y) for y in values])
        return value_lanes(comparison.model.constants, list(zip(*by_ink, strict=True)))

    def _difference_lanes(self) -> list[Lane]:
        curves = self._curves(Ink.LIVE, "differences", partial(_differences, self._workspace.comparison))
        return [
            Lane(f"{title}: observed minus predicted", [curve], (-1, 1))
            for title, curve in zip(TITLES, curves, strict=True)
        ]

    def _lane(self, name: str, race: Race | None) -> Lane | None:
        """None if there is no such thing to plot here."""
        workspace = self._workspace
        if name == GAP_LANE:
            gaps = self._curves(Ink.GHOST, None, lambda start, stop: race.gaps(start, stop)[None]) if race else []
            guides = [(0, "at the same place; below the line is ahead")]
            return Lane("Ticks behind the ghost", gaps, (-5, 5), guides) if race else None
        if name in (KEYS_LANE, MOVE_LANE):
            return Lane("Keys" if name == KEYS_LANE else "Cube", (), bands=self._bands(name))
        table = TickTable(workspace.session)
        sample = table.column(name, 0, 1)
        if sample is None or sample.is_text:
            return None
        curves = self._curves(Ink.LIVE, (name, *workspace.timeline.channels.items()), partial(_named, table, name))
        return Lane(name, curves, stepped=not sample.is_float)

    def _bands(self, name: str) -> Bands:
        if self._bucket > compact_lanes.WIDEST:
            return compact_lanes.excused("zoom in to see")
        if name == KEYS_LANE:
            return compact_lanes.key_bands(self._workspace.timeline, self._start, self._stop)
        return compact_lanes.move_bands(self._workspace.comparison, self._start, self._stop)

    def _marks(self) -> dict[Mark, np.ndarray]:
        workspace, start, stop = self._workspace, self._start, self._stop
        comparison, timeline = workspace.comparison, workspace.timeline
        position, span = timeline.position[start:stop], timeline.span[start:stop]
        (after_gap,) = (span > 1).nonzero()
        marks = {Mark.GAP: np.array((position[after_gap] - span[after_gap] + 0.5, position[after_gap] - 0.5))}
        if stop - start <= WIDEST_WITH_STEPS:
            marks[Mark.STEP] = at(position[comparison.landed[start:stop]])
        if self._bucket <= WIDEST_WITH_MARKS:
            timer = timeline.ticks.values("timer", start, stop)
            marks[Mark.ATTEMPT] = at(position[1:][timer[1:] < timer[:-1]] - 0.5)
            marks[Mark.PRISM] = at(position[comparison.prism[start:stop]])
            marks[Mark.DEATH] = at(timeline.position[deaths(workspace, start, stop)])
        first, last = comparison.mismatches.searchsorted(np.array((start, stop), np.int32))
        return marks | {Mark.MISMATCH: at(timeline.position[comparison.mismatches[first:last]])}
