"""The capture loop: wait for the game, follow it until it ends, and wait again."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from companion.capture.attach import Clock, Game, Recogniser, attach, not_the_game
from companion.capture.look import Looker
from companion.capture.messages import Began, Described, Message, Stage, Status
from companion.capture.recorder import Recorder
from companion.capture.settler import Settler
from companion.game.build import STANDARD_BUILD
from companion.game.layout import STANDARD
from companion.game.rows import Layout
from companion.memory.reader import AccessDenied
from companion.memory.system import System
from companion.recording.description import Description
from companion.recording.owner import this_user

SCAN_INTERVAL, LONGEST_SCAN_INTERVAL = 0.1, 1.0
SCAN_SHARE = 0.0018
"""Of one core, while waiting for the game."""
LOADING_PATIENCE = 5.0
MAX_BUILDS = 64


@dataclass(frozen=True)
class Plan:
    pid: int | None = None
    until_exit: bool = False
    seconds: float | None = None
    layout: Layout = STANDARD
    simulated: bool = False
    folder: Path | None = None
    """Where to record, if anywhere."""
    resume: Status | None = None
    """The last word of a sampler that died, whose work this one carries on."""


class Sampler:
    def __init__(
        self,
        plan: Plan,
        system: System,
        recorder: Recorder,
        send: Callable[[Message], None],
        clock: Clock = time,
    ) -> None:
        self.layout = plan.layout
        """May be replaced, from any thread, by a layout that extends it."""
        self.stopping = False
        self._plan, self._system, self._recorder, self._send, self._clock = (
            plan,
            system,
            recorder,
            send,
            clock,
        )
        self._status = Status(simulated=plan.simulated)
        self._description = Description(plan.layout, plan.simulated, owner=this_user())
        self._origin = clock.perf_counter()
        self._deadline = self._origin + (float("inf") if plan.seconds is None else plan.seconds)

    def run(self) -> None:
        """Returns when stopped or done. Raises CompanionError if the chosen process cannot be the game."""
        self._send(self._status)
        try:
            while game := self._wait():
                try:
                    self._follow(game)
                finally:
                    game.process.close()
                if self._plan.until_exit or self._plan.pid is not None:
                    break
                self._report(stage=Stage.WAITING, pid=None, passed_over=(), moved_build=False)
        finally:
            self._recorder.close()
        self._report(stage=Stage.ENDED, problem="")

    def _running(self, now: float) -> bool:
        return not self.stopping and now < self._deadline

    def _wait(self) -> Game | None:
        pid, began = self._plan.pid, self._clock.perf_counter()
        pause = 0.0
        while self._running(now := self._clock.perf_counter()):
            try:
                if game := attach(self._system, pid):
                    return game
                self._report(stage=Stage.WAITING, problem="")
            except AccessDenied as error:
                if pid is not None:
                    raise
                self._report(stage=Stage.REFUSED, problem=str(error))
            if pid is not None and now - began > LOADING_PATIENCE:
                raise not_the_game(pid)
            self._recorder.tend(now)
            # Averaged, so that one slow scan does not make us late for the game's start.
            pause += ((self._clock.perf_counter() - now) / SCAN_SHARE - pause) / 16
            self._clock.sleep(SCAN_INTERVAL if pid else min(max(pause, SCAN_INTERVAL), LONGEST_SCAN_INTERVAL))
        return None

    def _follow(self, game: Game) -> None:
        clock, process = self._clock, game.process
        resumed = self._begin(game)
        recogniser = Recogniser(game, clock.perf_counter())
        build, layout = recogniser.build, self.layout
        settler = Settler(Looker(process, game.module.base, build, layout), self._origin, starts_run=not resumed)
        while self._running(now := clock.perf_counter()):
            if recogniser.update(now):
                recogniser.rest_after_search(now, now := clock.perf_counter())
            if recogniser.build is not build or self.layout is not layout:
                if recogniser.build != build or self.layout is not layout:
                    settler.looker = Looker(process, game.module.base, recogniser.build, self.layout)
                    self._describe(recogniser)
                build, layout = recogniser.build, self.layout
            wait = settler.poll(now)
            if settler.look.world is None and not process.alive():
                break
            self._pass_on(settler, now)
            if recogniser.stage is not self._status.stage:
                self._report(stage=recogniser.stage)
            clock.sleep(max(now + wait - clock.perf_counter(), wait / 2))
        settler.finish()
        self._pass_on(settler, clock.perf_counter())
        self._recorder.end_run(clock.perf_counter())

    def _begin(self, game: Game) -> bool:
        """Returns whether this run of the game carries on from a sampler that died."""
        last, self._plan = self._plan.resume, replace(self._plan, resume=None)
        resumed = last is not None and last.pid == game.process.pid and not self._plan.simulated
        if not self._recorder.one_file:
            self._origin = self._clock.perf_counter()
            self._description = Description(self.layout, self._plan.simulated, owner=self._description.owner)
        if resumed and last and last.recording and (earlier := self._recorder.resume(last.recording)):
            self._origin -= (self._description.started - earlier.started).total_seconds()
            self._description = replace(earlier, layout=self.layout)
        self._recorder.describe(self._description)
        self._send(Described(self._description) if resumed else Began(self._description))
        program = game.process.program()
        self._report(
            stage=Stage.UNCONFIRMED,
            pid=game.process.pid,
            passed_over=game.passed_over,
            game_folder=program and program.parent,
            problem="",
        )
        return resumed

    def _describe(self, recogniser: Recogniser) -> None:
        build, builds = recogniser.build, self._description.builds
        if build.confirmed and build not in builds:
            earlier = [each for each in builds if each.complete or each.world_pointer != build.world_pointer]
            builds = (*earlier, build)[-MAX_BUILDS:]
        if builds != self._description.builds or self.layout is not self._description.layout:
            self._description = replace(self._description, layout=self.layout, builds=builds)
            self._recorder.describe(self._description)
            self._send(Described(self._description))
        self._report(moved_build=build.confirmed and build.world_pointer != STANDARD_BUILD.world_pointer)

    def _pass_on(self, settler: Settler, now: float) -> None:
        if rows := settler.take():
            self._send(rows)
            self._recorder.add(rows.final, now)
        self._recorder.tend(now)
        if (
            self._recorder.path is not self._status.recording
            or self._recorder.problem != self._status.recording_problem
        ):
            self._report()

    def _report(self, **changes: Any) -> None:
        status = replace(
            self._status, recording=self._recorder.path, recording_problem=self._recorder.problem, **changes
        )
        if status != self._status:
            self._send(status)
        self._status = status
