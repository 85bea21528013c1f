"""The parallel simulation, for the attempt under the cursor."""

from typing import NamedTuple

import numpy as np
from psygnal import Signal

from companion.errors import CompanionError
from companion.parallel.follower import JOINED, Follower
from companion.parallel.sync import another_level
from companion.recording.series import Growing
from companion.runs.attempts import Ending
from companion.sim.state import VALUES
from companion.sim.world import World
from companion.text import counted
from companion.ui.model.workspace import Workspace

AT_ONCE = 400
"""Ticks that are followed between two frames."""
ATTEMPTS_KEPT = 3
_NOTHING = (np.nan,) * len(VALUES)


class Agreement(NamedTuple):
    sentence: str
    in_step: bool | None = None
    """None where there is no simulation."""
    parted_at: int | None = None
    """The index of the last parting."""


class Beside:
    caught_up = Signal()
    """The simulation has got further through a recording, though the cursor has not moved."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._followed: dict[int, tuple[Follower, Growing]] = {}
        """By the index at which the attempt starts: its follower, and the five values of the simulated cube."""
        self._current: Follower | None = None
        self._stop: int | None = None
        """Of the attempt, or None while it goes on."""
        self._why_not: str | None = None
        """None until the attempt under the cursor has been looked at."""
        for signal in (workspace.verdicts_changed, workspace.levels_changed):
            signal.connect(self._forget)
        workspace.attempt_changed.connect(self._look_again)

    def follower(self) -> Follower | None:
        if self._why_not is None:
            self._choose()
        follower, session = self._current, self._workspace.session
        if follower is None:
            return None
        final = session.final_length
        final -= bool(final and session.player.judgement_at(final - 1).provisional)
        wanted, done = min(self._stop or final, final), follower.stop
        if done < wanted:
            follower.follow(min(wanted, done + AT_ONCE))
            self._keep_values(follower, done)
            if follower.stop < wanted or follower.stop == done + AT_ONCE:
                self.caught_up.emit()
        return None if follower.is_another_level else follower

    def world_at(self, index: int) -> World | None:
        follower = self.follower()
        return follower.world_at(index) if follower and follower.start <= index <= follower.stop else None

    def agrees_at(self, index: int) -> bool:
        follower = self._current
        return (
            follower is None
            or not follower.agreed
            or bool(follower.agreed[min(index, follower.stop - 1) - follower.start])
        )

    def values(self, start: int, stop: int) -> np.ndarray | None:
        """(values, ticks) of the simulated cube, with NaN where it has not run."""
        if self.follower() is None:
            return None
        values = np.full((len(VALUES), stop - start), np.nan)
        for first, (_, known) in self._followed.items():
            low, high = max(start, first), min(stop, first + known.length)
            if low < high:
                values[:, low - start : high - start] = known.data[:, low - first : high - first]
        return values

    def agreement(self, index: int) -> Agreement:
        follower = self.follower()
        if follower is None:
            return Agreement(self._why_not or (another_level(self._current.level.name) if self._current else ""))
        index = min(index, follower.stop - 1)
        if index < follower.start:
            return Agreement("")
        at, parting = index - follower.start + 1, follower.last_parting(index)
        in_step = at - 1 - follower.agreed.rfind(0, 0, at)
        parts = [f"In step for {counted(in_step, 'tick')}."] if in_step else []
        if parting:
            rule = parting.rule
            parts.append(f"Parted at tick {parting.tick}, by {rule.title} ({rule.grade}): {parting.outcome}.")
        elif follower.joined:
            parts.append(JOINED)
        return Agreement(" ".join(parts) or "Waiting for the cube to land", bool(in_step), parting and parting.row)

    def _keep_values(self, follower: Follower, start: int) -> None:
        """Where the two agree the game's own are kept, since it may show the same cube in its own way."""
        ticks, first = self._workspace.timeline.ticks, start - follower.start
        values = np.array([ticks.values(name, start, follower.stop) for name in VALUES], float)
        for at, agreed in enumerate(follower.agreed[first:]):
            if not agreed:
                cube = follower.worlds[first + at].player
                values[:, at] = cube.motion.state if cube else _NOTHING
        self._followed[follower.start][1].append(values)

    def _choose(self) -> None:
        workspace, attempt = self._workspace, self._workspace.attempt
        self._current, self._why_not = None, ""
        if attempt is None:
            return
        self._stop = None if attempt.ending is Ending.UNFINISHED else attempt.stop
        try:
            level = workspace.level(attempt.level_id)
            known = self._followed.pop(attempt.start, None)
            known = known or (Follower(level, workspace.session, attempt.start), Growing(len(VALUES), float))
            self._followed = dict([*self._followed.items(), (attempt.start, known)][-ATTEMPTS_KEPT:])
            self._current = known[0]
        except CompanionError as error:
            self._why_not = str(error)

    def _look_again(self) -> None:
        self._why_not = None

    def _forget(self) -> None:
        self._followed, self._why_not = {}, None
