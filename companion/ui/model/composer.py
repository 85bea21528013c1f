"""From the workspace to a picture. The work depends on the view's width in pixels, not on the history's length."""

from collections.abc import Hashable, Sequence
from functools import partial

import numpy as np

from companion.export.table import TickTable
from companion.judge.comparison import Comparison
from companion.runs.race import Race
from companion.sim.state import VALUES
from companion.times import TICKS_PER_GAME_SECOND
from companion.ui.model import compact_lanes
from companion.ui.model.axis import name_place, tick_labels, time_labels
from companion.ui.model.models import Models
from companion.ui.model.navigation import deaths
from companion.ui.model.picture import (
    TITLES,
    Axis,
    Bands,
    Curve,
    Ink,
    Key,
    Lane,
    Mark,
    Picture,
    at,
    keys_of,
    value_lanes,
)
from companion.ui.model.plot_options import GAP_LANE, GHOST_KEYS_LANE, KEYS_LANE, MOVE_LANE, VALUE_LANES
from companion.ui.model.reading import forecast_at
from companion.ui.model.thinning import Series, Thinner, bucket_for

COMPACT_TITLES = {KEYS_LANE: "Keys", GHOST_KEYS_LANE: "Ghost", MOVE_LANE: "Cube"}
USUAL_MARKS = (Mark.MISMATCH, Mark.PRISM, Mark.DEATH, Mark.STEP)
HALF_TICKS = np.array([[-0.5], [0.5]])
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


def _gaps(race: Race, start: int, stop: int) -> np.ndarray:
    """Rounded down to hundredths of a second, as every time is."""
    return np.asarray(np.trunc(100 * race.gaps(start, stop) / TICKS_PER_GAME_SECOND)[None] / 100)


def _named(table: TickTable, name: str, start: int, stop: int) -> np.ndarray:
    column = table.column(name, start, stop)
    assert column
    return np.where(column.present & np.isfinite(column.values), column.values, np.nan)[None]


class Composer:
    def __init__(self, models: Models, race_lanes: Sequence[str] = ()) -> None:
        """With `race_lanes` it shows just those, against the rival, and otherwise the user's lanes."""
        self._models, self._workspace, self._race_lanes = models, models.workspace, race_lanes
        self._thinners: dict[Hashable, Thinner] = {}
        self._start = self._stop = 0
        """The indexes of the ticks in view."""
        self._bucket = 1
        """How many ticks make one point."""
        self._x: np.ndarray = np.zeros(0)
        """Each point's place on the axis."""
        self._breaks: np.ndarray = np.zeros(0, int)
        """The points that are not joined to the one before."""
        for signal in (models.workspace.verdicts_changed, models.fields.changed):
            signal.connect(self._forget)

    def compose(self, pixels: int) -> Picture:
        workspace = self._workspace
        viewport, options, position = workspace.viewport, workspace.plots, workspace.timeline.position
        left, width = viewport.left, viewport.width
        self._choose_ticks(left, width, pixels)
        standings = self._models.standings
        contest = standings.shown() if self._race_lanes else None
        race = None
        if contest:
            race = contest.race
        elif not workspace.other_cube:
            race = standings.ghost()
        marks = self._marks()
        if options.differences and not self._race_lanes:
            values = self._difference_lanes()
        else:
            values = self._value_lanes(race, marks)
        ready = dict(zip(VALUE_LANES, values, strict=True))
        lanes = [
            lane if self._race_lanes else lane._replace(name=name, weight=options.weight(name))
            for name in self._race_lanes or [each for each in options.lanes() if each not in options.hidden]
            if (lane := ready.get(name) or self._lane(name, race))
        ]
        cursors = [
            position[min(each, len(position) - 1)] for each in (viewport.cursor, viewport.second) if each is not None
        ]
        bookmarks = [each for each in self._models.bookmarks.all() if self._start <= each.row < self._stop]
        notes = [(float(position[each.row]), each.note) for each in bookmarks]
        marks[Mark.BOOKMARK] = at([place for place, _ in notes])
        if self._race_lanes and (attempt := workspace.attempt):
            passed = [(float(position[each.at]), str(each.checkpoint + 1)) for each in attempt.checkpoints]
            marks[Mark.ATTEMPT], notes = at([place for place, _ in passed]), sorted(notes + passed)
        opened = viewport.opened
        ends = (position[opened[0]] - 0.5, position[opened[-1]] + 0.5) if opened else None
        rival = contest.rival.name if contest and contest.rival else "nobody to compare with yet"
        racing: list[Key] = [(Ink.LIVE, "this attempt"), (Ink.GHOST, rival), (Mark.ATTEMPT, "checkpoint")]
        keys = racing if self._race_lanes else self._keys(race, marks)
        unit, labels = ("time", time_labels) if self._race_lanes or options.level_time else ("tick", tick_labels)
        axis = Axis(unit, partial(labels, workspace.timeline), partial(name_place, workspace.timeline))
        return Picture(left, width, lanes, marks, tuple(keys), cursors, notes, ends, axis)

    def _keys(self, race: Race | None, marks: dict[Mark, np.ndarray]) -> list[Key]:
        workspace = self._workspace
        keys: list[Key] = [(None, "SIMULATED GAME")] if workspace.timeline.description.simulated else []
        keys.append((Ink.LIVE, "other cube, observed" if workspace.other_cube else "observed"))
        if Mark.APART in marks:
            keys += [(Ink.PREDICTED, "simulated"), (Ink.FORECAST, "forecast"), *keys_of(Mark.APART)]
        elif not workspace.plots.differences:
            keys += [(Ink.PREDICTED, "predicted"), (Ink.FORECAST, "forecast")]
        if race:
            keys.append((Ink.GHOST, "ghost"))
        return keys + (keys_of(*USUAL_MARKS, Mark.GAP) if workspace.timeline.missed else keys_of(*USUAL_MARKS))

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

    def _value_lanes(self, race: Race | None, marks: dict[Mark, np.ndarray]) -> list[Lane]:
        """If they show the free-running simulation, `marks` gains where that is apart from the game."""
        workspace = self._workspace
        comparison, cursor = workspace.comparison, workspace.viewport.cursor
        has_every_tick, by_the_rules = self._bucket == 1, not self._race_lanes
        observed = partial(_observed, comparison)
        by_ink = [self._curves(Ink.LIVE, "observed", observed)]
        if race and has_every_tick:
            theirs = self._ghosts_ticks(race)
            values = np.array([race.ghost.timeline.ticks[name][theirs] for name in VALUES])
            by_ink.append(self._lines(Ink.GHOST, np.where(theirs >= 0, values, np.nan)))
        free_running = by_the_rules and has_every_tick and not (workspace.plots.predicted or workspace.other_cube)
        if free_running and (found := self._models.beside.values(observed(self._start, self._stop), self._start)):
            simulated, apart = found
            by_ink.append(self._lines(Ink.PREDICTED, simulated))
            marks[Mark.APART] = self._x[apart] + HALF_TICKS
        elif by_the_rules:
            by_ink.append(self._curves(Ink.PREDICTED, "predicted", partial(_predicted, comparison)))
        if by_the_rules and has_every_tick and cursor is not None and (forecast := forecast_at(comparison, cursor)):
            ahead = workspace.timeline.position[cursor] + np.arange(1.0, len(forecast.states) + 1)
            values = np.array(list(zip(*forecast.states, strict=True)), float)
            by_ink.append([Curve(Ink.FORECAST, ahead, y) for y in values])
        return value_lanes(comparison.model.constants, list(zip(*by_ink, strict=True)))

    def _ghosts_ticks(self, race: Race) -> np.ndarray:
        """For each tick in view, the ghost's that is plotted with it, or -1."""
        if not self._workspace.plots.ghost_by_time:
            return race.same_place(self._start, self._stop)
        ours, theirs, indexes = race.replay.attempt, race.ghost.attempt, np.arange(self._start, self._stop)
        found = theirs.start + race.ghost.values("timer").searchsorted(race.replay.timeline.ticks["timer"][indexes])
        return np.where((ours.start <= indexes) & (indexes < ours.stop) & (found < theirs.stop), found, -1)

    def _difference_lanes(self) -> list[Lane]:
        curves = self._curves(Ink.LIVE, "differences", partial(_differences, self._workspace.comparison))
        return [
            Lane(f"{title}: observed minus predicted", [curve], (-1, 1))
            for title, curve in zip(TITLES, curves, strict=True)
        ]

    def _lane(self, name: str, race: Race | None) -> Lane | None:
        """None if there is no such thing to plot here."""
        workspace = self._workspace
        if name in (GAP_LANE, GHOST_KEYS_LANE) and race is None:
            return None
        if race and name == GAP_LANE:
            guides = [(0, "in the game's seconds; below the line is ahead")]
            return Lane("Gap to the ghost", self._curves(Ink.GHOST, None, partial(_gaps, race)), (-0.25, 0.25), guides)
        if name in COMPACT_TITLES:
            return Lane(COMPACT_TITLES[name], (), bands=self._bands(name, race))
        table = TickTable(workspace.session)
        sample = table.column(name, 0, 1)
        if sample is None or sample.is_text:
            return None
        curves = self._curves(Ink.LIVE, (name, *workspace.timeline.channels.items()), partial(_named, table, name))
        return Lane(name, curves, stepped=not sample.is_float)

    def _bands(self, name: str, race: Race | None) -> Bands:
        workspace, start, stop = self._workspace, self._start, self._stop
        if self._bucket > compact_lanes.WIDEST:
            return compact_lanes.excused("zoom in to see")
        if name == MOVE_LANE:
            return compact_lanes.move_bands(workspace.comparison, start, stop)
        if race and name == GHOST_KEYS_LANE:
            return compact_lanes.key_bands(workspace.timeline, start, race.ghost.timeline, self._ghosts_ticks(race))
        return compact_lanes.key_bands(workspace.timeline, start, workspace.timeline, np.arange(start, stop))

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
