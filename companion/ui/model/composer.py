"""From the workspace to a picture. The work depends on the view's width in pixels, not on the history's length."""

from collections.abc import Hashable
from functools import partial

import numpy as np

from companion.game.layout import Action
from companion.judge.comparison import Comparison
from companion.recording.columns import Columns
from companion.runs.race import Race
from companion.sim.state import VALUES
from companion.ui.model.picture import TITLES, Curve, Ink, Lane, Mark, Picture, at, value_lanes
from companion.ui.model.reading import forecast_at
from companion.ui.model.thinning import Series, Thinner, bucket_for
from companion.ui.model.workspace import Workspace

PIXELS_PER_BUCKET = 2


def _observed(ticks: Columns, name: str, start: int, stop: int) -> np.ndarray:
    values = ticks.values(name, start, stop)
    usable = ticks.readable(name, start, stop)
    return np.where(usable & np.isfinite(values) if values.dtype.kind == "f" else usable, values, np.nan)


def _predicted(comparison: Comparison, value: int, start: int, stop: int) -> np.ndarray:
    return np.where(comparison.judged(start, stop), comparison.predicted[value, start:stop], np.nan)


def _difference(comparison: Comparison, value: int, start: int, stop: int) -> np.ndarray:
    observed = comparison.timeline.ticks.values(comparison.prefix + VALUES[value], start, stop)
    return np.asarray(observed - _predicted(comparison, value, start, stop))


class Composer:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._thinners: dict[Hashable, Thinner] = {}
        self._comparison: Comparison | None = None
        self._start = self._stop = 0
        self._bucket = 1
        self._x: np.ndarray = np.zeros(0)
        self._breaks: np.ndarray = np.zeros(0, int)

    def compose(self, pixels: int) -> Picture:
        workspace = self._workspace
        viewport, comparison, position = workspace.viewport, workspace.comparison, workspace.timeline.position
        if comparison is not self._comparison:
            self._comparison, self._thinners = comparison, {}
        left, width = viewport.left, viewport.width
        self._frame(left, width, pixels)
        race = None if workspace.other_cube else workspace.ghosts.race()
        lanes = self._difference_lanes() if workspace.plots.differences else self._value_lanes(race)
        if race:
            gaps = self._curve(Ink.GHOST, None, race.gaps)
            lanes.append(
                Lane("Ticks behind the ghost, at the same place", [gaps], (-5, 5), [(0, "below the line is ahead")])
            )
        fields = workspace.timeline.description.layout.fields
        for name in workspace.plots.plotted:
            if name in fields and fields[name].type.numeric:
                series = partial(_observed, workspace.timeline.ticks, name)
                lanes.append(Lane(name, [self._curve(Ink.LIVE, fields[name], series)]))
        cursors = [each for each in (viewport.cursor, viewport.second) if each is not None]
        return Picture(left, width, lanes, self._marks(), [position[min(each, len(position) - 1)] for each in cursors])

    def _frame(self, left: float, width: float, pixels: int) -> None:
        timeline = self._workspace.timeline
        start, stop = timeline.position.searchsorted((int(left), int(left + width) + 1)).tolist()
        start, stop = max(start - 1, 0), min(stop + 1, len(timeline))
        self._bucket = 1 if width <= pixels else bucket_for(int(width), pixels // PIXELS_PER_BUCKET)
        # Buckets are aligned with the data, not the view, so that a moving view does not shimmer.
        self._start, self._stop = start - start % self._bucket, stop
        self._x = timeline.position[self._start : stop : self._bucket].astype(float)
        self._breaks = np.zeros(0, int)
        if self._bucket == 1:
            self._breaks = np.flatnonzero(timeline.span[start + 1 : stop] != 1) + 1

    def _curve(self, ink: Ink, key: Hashable | None, series: Series) -> Curve:
        """With a key, the series' summary is kept for wide views."""
        thinner, settled = self._thinners.get(key) or Thinner(series), 0
        if key is not None:
            self._thinners[key], settled = thinner, self._workspace.session.final_length
        if self._bucket > 1:
            return Curve(ink, self._x, thinner.extremes(self._start, self._stop, self._bucket, settled), thinned=True)
        thinner.keep_up(settled)
        return self._line(ink, series(self._start, self._stop))

    def _line(self, ink: Ink, y: np.ndarray) -> Curve:
        x = self._x
        if len(self._breaks):  # a line is never drawn across ticks that were not seen
            x, y = np.insert(x, self._breaks, x[self._breaks]), np.insert(y, self._breaks, np.nan)
        return Curve(ink, x, y)

    def _value_lanes(self, race: Race | None) -> list[Lane]:
        workspace = self._workspace
        comparison, cursor = workspace.comparison, workspace.viewport.cursor
        curves = [
            [
                self._curve(Ink.PREDICTED, ("predicted", value), partial(_predicted, comparison, value)),
                self._curve(Ink.LIVE, value, partial(_observed, workspace.timeline.ticks, comparison.prefix + name)),
            ]
            for value, name in enumerate(VALUES)
        ]
        if race and self._bucket == 1:
            same_place = race.same_place(self._start, self._stop)
            for lane, name in zip(curves, VALUES, strict=True):
                values = np.where(same_place >= 0, race.ghost.timeline.ticks[name][same_place], np.nan)
                lane.append(self._line(Ink.GHOST, values))
        forecast = None if cursor is None or self._bucket > 1 else forecast_at(comparison, cursor)
        if forecast and cursor is not None:
            ahead = workspace.timeline.position[cursor] + np.arange(1.0, len(forecast.states) + 1)
            for lane, values in zip(curves, np.array(forecast.states, float).T, strict=True):
                lane.append(Curve(Ink.FORECAST, ahead, values))
        return value_lanes(comparison.constants, curves)

    def _difference_lanes(self) -> list[Lane]:
        comparison = self._workspace.comparison
        return [
            Lane(
                f"{title}: live minus predicted",
                [self._curve(Ink.LIVE, ("difference", value), partial(_difference, comparison, value))],
                (-1, 1),
            )
            for value, title in enumerate(TITLES)
        ]

    def _marks(self) -> dict[Mark, np.ndarray]:
        workspace, start, stop = self._workspace, self._start, self._stop
        comparison, timeline = workspace.comparison, workspace.timeline
        position, span = timeline.position[start:stop], timeline.span[start:stop]
        mismatches = comparison.mismatches
        first, last = mismatches.searchsorted(np.array((start, stop), np.int32))
        after_gap = np.flatnonzero(span > 1)
        marks = {
            Mark.GAP: np.array((position[after_gap] - span[after_gap] + 0.5, position[after_gap] - 0.5)),
            Mark.MISMATCH: at(timeline.position[mismatches[first:last]]),
        }
        if self._bucket <= 16:
            marks[Mark.PRISM] = at(position[comparison.prism[start:stop]])
            climbing = timeline.ticks.values(comparison.prefix + "action", start, stop) == Action.CLIMBING.value
            climbing |= (comparison.phase[start:stop] != 0) & comparison.judged(start, stop)
            edges = np.flatnonzero(np.diff(climbing, prepend=False, append=False))
            marks[Mark.CLIMB] = np.array((position[edges[::2]] - 1, position[edges[1::2] - 1]))
            timer = timeline.ticks.values("timer", start, stop)
            marks[Mark.ATTEMPT] = at(position[1:][timer[1:] < timer[:-1]] - 0.5)
        if self._bucket == 1:
            marks[Mark.STEP] = at(position[comparison.landed[start:stop]])
        return marks
