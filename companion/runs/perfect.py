"""An attempt's own route, as the simulation plays it with no stop, no key let go and no death.

It is no claim about the best route. Wherever the simulation would need a rule that is guessed or not known, the
recorded ticks are kept as they are.
"""

from typing import NamedTuple

import numpy as np

from companion.errors import CompanionError
from companion.game.layout import KEY_FIELDS, MINI_SIZE, STANDARD, Action
from companion.game.rows import WORD
from companion.judge.session import Session
from companion.level.model import Direction, Level, Point
from companion.recording.timeline import Timeline
from companion.runs.attempts import Replay as Run
from companion.runs.attempts import find_attempts
from companion.runs.race.made_up import put, rows_of, run_from, set_clocks
from companion.runs.stretches import Kind, Stretch, stretches_of
from companion.sim.actor import Actor, Doing
from companion.sim.constants import PUBLISHED, Constants
from companion.sim.moves import Around, move
from companion.sim.rolling import collect_prism, count_down
from companion.sim.rules import Grade
from companion.sim.state import VALUES, State

WAYS = (Direction.NORTH, Direction.SOUTH, Direction.WEST, Direction.EAST)
"""For the game's directions 1 to 4, and again for 5 to 8."""


class Perfect(NamedTuple):
    run: Run
    kept_ticks: int
    """How much of its time is as it was recorded."""


class _Part(NamedTuple):
    sources: np.ndarray
    """For each tick, the recorded one that it takes its place in the level from."""
    states: list[State] | None = None
    """None for ticks that are kept as they were."""


def played_perfectly(run: Run, level: Level | None = None, constants: Constants = PUBLISHED) -> Perfect:
    if run.attempt.partial:
        raise CompanionError("That attempt was not recorded from its start, so its route is not known.")
    session = Session(_alone(run), constants)
    timeline, attempt = session.timeline, find_attempts(session.timeline)[0]
    player = _Player(session)
    parts = [player.play(each) for each in stretches_of(session, attempt, level) if each.kind is not Kind.WASTE]
    if not parts:
        raise CompanionError("The cube goes nowhere in that attempt.")

    sources = np.concatenate([part.sources for part in parts])
    kept = np.concatenate([np.full(len(part.sources), part.states is None) for part in parts])
    time, recorded_timer = attempt.counted_time(timeline), timeline.ticks["timer"]
    timer, counted = (np.where(kept, np.diff(each, prepend=0)[sources], 1) for each in (recorded_timer, time.ticks))
    recorded = rows_of(timeline, 0, len(timeline))
    rows = np.concatenate([_rows(recorded, part) for part in parts])
    set_clocks(rows, timer.cumsum(), counted.cumsum(), time.credited[sources] & kept)

    # Ticks missed before the clear keep their time too.
    last_timer = int(timer.sum()) + attempt.ticks - int(recorded_timer[-1])
    final = attempt.final_ticks and int(counted.sum()) + attempt.final_ticks - int(time.ticks[-1])
    made = run_from(rows[time.known[sources] | ~kept], last_timer, final, simulated=True)
    if made is None:
        raise CompanionError("That attempt's route cannot be followed.")
    return Perfect(made, int(counted[kept].sum()))


def _alone(run: Run) -> Timeline:
    """The attempt's rows and its clear screen, so that the rest of a long recording need not be judged."""
    timeline, attempt = run
    rows, alone = timeline.ticks.rows, Timeline(timeline.description)
    end = int(rows[attempt.stop]) if attempt.stop < len(rows) else len(timeline.store)
    words = np.arange(timeline.description.layout.size // WORD)
    for _, batch in timeline.store.batches(words, int(rows[attempt.start]), end):
        alone.append(row.tobytes() for row in np.ascontiguousarray(batch.T))
    return alone


def _rows(recorded: np.ndarray, part: _Part) -> np.ndarray:
    rows = recorded[part.sources]
    if part.states:
        for name, values in zip(VALUES, np.transpose(part.states), strict=True):
            put(rows, name, values)
        for name, *_ in KEY_FIELDS:  # the key that began the step stays down
            at = STANDARD.place(STANDARD.fields[name])
            rows[:, at] = rows[0, at]
    return np.asarray(rows)


class _Player:
    """Plays the stretches in turn, carrying the cube's values from each to the next."""

    def __init__(self, session: Session) -> None:
        self._session, self._ticks = session, session.timeline.ticks
        self._cube = Actor(Point(0, 0, 0), session.player.observed_at(0))

    def play(self, stretch: Stretch) -> _Part:
        start, stop, kind = stretch
        if kind in (Kind.STEP, Kind.CLIMB) and (states := self._step(stretch)):
            return _Part(np.linspace(start, stop - 1, len(states)).round().astype(int), states)
        self._follow_recording(stretch)
        return _Part(np.arange(start, stop))

    def _step(self, stretch: Stretch) -> list[State] | None:
        """None, with the cube left as it was, if that needs a guessed rule or is slower than the game was."""
        start, stop, kind = stretch
        way, constants = self._way(start), self._session.constants
        if way is None:
            return None
        cube = self._cube._replace(mini=bool(self._ticks["size"][start] == MINI_SIZE))
        prisms = np.flatnonzero(self._session.player.prism[start:stop]).tolist()
        early = [at for at in prisms if at < (stop - start) / 2]
        states: list[State] = []
        while not (states and cube.landed):
            if len(states) in early:
                cube = cube._replace(state=collect_prism(cube.state, constants))
            cube = move(cube.for_next_tick(), way, Around(ahead=kind is Kind.CLIMB), constants)
            states.append(cube.state)
            if len(states) > stop - start or any(rule.grade is Grade.GUESSED for rule in cube.rules):
                return None
        if any(at not in early or at >= len(states) for at in prisms):  # it lay in the block that the step came to
            cube = cube._replace(state=collect_prism(cube.state, constants))
            states[-1] = cube.state
        self._cube = cube
        return states

    def _follow_recording(self, stretch: Stretch) -> None:
        start, stop, kind = stretch
        player, state = self._session.player, self._cube.state
        steps, boost = state.steps_since_last_prism, state.prism_boost_timer
        for at in range(start, stop):
            if player.prism[at]:
                steps, boost = player.observed_at(at)[3:]
            else:
                boost = count_down(boost)
                steps += bool(player.landed[at]) and boost <= 0
        if kind is Kind.FALL:  # speed survives a fall
            self._cube = self._cube._replace(state=State(state.speed, 0, 0, steps, boost), doing=Doing.FALLING)
            return
        last = player.observed_at(stop - 1)._replace(steps_since_last_prism=steps, prism_boost_timer=boost)
        rolling_on = self._ticks["action"][stop - 1] in (Action.MOVING, Action.CLIMBING) and player.landed[stop - 1]
        way = self._way(stop - 1) if rolling_on and last.speed else None
        self._cube = self._cube._replace(state=last, direction=way, doing=Doing.ROLLING if way else Doing.STANDING)

    def _way(self, index: int) -> Direction | None:
        direction = int(self._ticks["direction"][index])
        return WAYS[(direction - 1) % len(WAYS)] if 1 <= direction <= 2 * len(WAYS) else None
