"""The parallel simulation, for the attempt under the cursor."""

from typing import NamedTuple

import numpy as np
from psygnal import Signal

from companion.errors import CompanionError
from companion.parallel.follower import JOINED, Follower
from companion.parallel.sync import another_level
from companion.runs.attempts import Ending
from companion.sim.world import World
from companion.text import counted
from companion.ui.model.workspace import Workspace

AT_ONCE = 150
"""Ticks that are followed at each asking, so that no frame waits long."""
ATTEMPTS_KEPT = 3


class Agreement(NamedTuple):
    standing: str = ""
    """Empty where there is no simulation."""
    detail: str = ""
    in_step: bool = False
    parted_at: int | None = None
    """The index of the last parting."""


class Beside:
    behind = Signal()
    """The simulation has not yet got as far as it was asked to, or has given up: ask again."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._followed: dict[int, Follower] = {}
        """By the index at which the attempt starts."""
        self._current: Follower | None = None
        self._stop: int | None = None
        """Of the attempt, or None while it goes on."""
        self._why_not: str | None = None
        """None until the attempt under the cursor has been looked at."""
        for signal in (workspace.verdicts_changed, workspace.levels_changed):
            signal.connect(self._forget)
        workspace.attempt_changed.connect(self._look_again)

    def world_at(self, index: int) -> tuple[World, bool] | None:
        """With whether its cube is in step with the game's."""
        follower = self._followed_to(index)
        if follower is None or index > follower.stop:
            return None
        newest = min(index, follower.stop - 1) - follower.start
        return follower.world_at(index), newest < 0 or bool(follower.agreed[newest])

    def values(self, observed: np.ndarray, start: int) -> tuple[np.ndarray, np.ndarray] | None:
        """The simulated cube's, for the game's (values, ticks) from that index, and the ticks where the two are apart.

        They are NaN where it has not run. Where the two agree they are the game's, which may show a cube its own way.
        """
        stop = start + observed.shape[1]
        if self._followed_to(stop - 1) is None:
            return None
        values, apart = np.full(observed.shape, np.nan), np.zeros(stop - start, bool)
        for follower in self._followed.values():
            low, high = max(start, follower.start), min(stop, follower.stop)
            if low < high:
                shared = slice(low - start, high - start)
                values[:, shared] = observed[:, shared]
                apart[shared] = np.logical_not(follower.agreed[low - follower.start : high - follower.start])
                for at in apart[shared].nonzero()[0].tolist():
                    cube = follower.world_at(low + at).player
                    values[:, shared.start + at] = cube.motion.state if cube else np.nan
        return values, apart

    def agreement(self, index: int) -> Agreement:
        follower = self._followed_to(index)
        if follower is None:
            return Agreement(detail=self._why_not or "")
        if index > follower.stop or not follower.agreed:
            return Agreement("Simulating…")
        ticks = min(index + 1, follower.stop) - follower.start
        in_step, parting = ticks - 1 - follower.agreed.rfind(0, 0, ticks), follower.last_parting(index)
        standing = f"In step for {counted(in_step, 'tick')}" if in_step else "Out of step"
        if parting is None:
            return Agreement(standing, JOINED if follower.joined else "", in_step > 0)
        detail = f"Parted at tick {parting.tick}, by {parting.rule.title} ({parting.rule.grade}): {parting.outcome}."
        return Agreement(standing, detail, in_step > 0, parting.row)

    def _followed_to(self, index: int) -> Follower | None:
        """It stops before a tick that the sampler or the next tick may still correct."""
        if self._why_not is None:
            self._choose()
        follower, session = self._current, self._workspace.session
        if follower is None:
            return None
        final = session.final_length
        wanted = min(index + 1, self._stop or final, final)
        if follower.stop < wanted:
            if wanted == final and session.player.judgement_at(final - 1).provisional:
                wanted -= 1
            follower.follow(min(wanted, follower.stop + AT_ONCE))
            if follower.stop < wanted or follower.is_another_level:
                self.behind.emit()
        if follower.is_another_level:
            self._current, self._why_not = None, another_level(follower.level.name)
        return self._current

    def _choose(self) -> None:
        workspace, attempt = self._workspace, self._workspace.attempt
        self._current, self._why_not = None, ""
        if attempt is None:
            return
        self._stop = None if attempt.ending is Ending.UNFINISHED else attempt.stop
        try:
            known = self._followed.pop(attempt.start, None)
            self._current = known or Follower(workspace.level(attempt.level_id), workspace.session, attempt.start)
            self._followed = dict([*self._followed.items(), (attempt.start, self._current)][-ATTEMPTS_KEPT:])
        except CompanionError as error:
            self._why_not = str(error)

    def _look_again(self) -> None:
        self._why_not = None

    def _forget(self) -> None:
        self._followed, self._why_not = {}, None
