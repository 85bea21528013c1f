"""The capture loop: wait for the game, follow it until it ends, and wait again."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from companion.capture.attach import Clock, Game, RealClock, Recogniser, attach, not_the_game
from companion.capture.messages import Began, Described, Doubted, Message, Stage, Status
from companion.capture.saving.recorder import Recorder
from companion.capture.saving.recorder_thread import RecorderThread
from companion.capture.simulated import LiveDemo
from companion.capture.ticks.look import Looker
from companion.capture.ticks.row_maker import RowMaker
from companion.capture.ticks.settler import Settler
from companion.game.build import STANDARD_BUILD, Build
from companion.game.layout import GAME, STANDARD
from companion.game.rows import Layout
from companion.memory.reader import AccessDenied
from companion.memory.system import System, this_system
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
    """The last status of a sampler that died, whose work this one carries on."""
    watched: bool = True
    """Whether someone is waiting to see each tick. If not, ticks come a frame later, for much less work."""
    eager: bool = False
    """Whether to look more often, to have each tick a fraction of a millisecond sooner. Only a program can tell."""
    keep_private: bool = False
    """Whether to record a table's text, byte arrays and other keys too."""
    spare_folder: Path | None = None
    """Where a recording is moved if it cannot be written in `folder`."""
    give_up: bool = False
    """The user has agreed to lose the ticks that cannot be written."""


def system_and_clock(plan: Plan, opener: Callable[[int], int] | None = None) -> tuple[System, Clock]:
    if plan.simulated:
        demo = LiveDemo()
        return demo.system(), demo
    return this_system(GAME, opener), RealClock()


class Sampler:
    def __init__(
        self,
        plan: Plan,
        system: System,
        recorder: Recorder,
        send: Callable[[Message], None],
        clock: Clock,
    ) -> None:
        self.plan = plan
        """May be replaced from any thread. A new layout must extend the old one."""
        self.stopping = False
        self._system, self._recorder, self._send, self._clock = system, recorder, send, clock
        # Only a real game plays on while we wait for a disk: a simulated one moves with our own clock.
        self._disk = RecorderThread(recorder, threaded=isinstance(clock, RealClock))
        self._resume = plan.resume
        lost = plan.resume.lost_ticks + plan.resume.unsaved_ticks if plan.resume else 0
        self._status = Status(simulated=plan.simulated, lost_ticks=lost)
        self._description = Description(plan.layout, plan.simulated, owner=this_user())
        self._origin = clock.perf_counter()
        self._deadline = self._origin + (float("inf") if plan.seconds is None else plan.seconds)

    def run(self, *, keep_trying: bool = False) -> None:
        """Returns when stopped or done. Raises CompanionError if the chosen process cannot be the game.

        Ticks that cannot be written are left with the recorder, unless `keep_trying`.
        """
        self._send(self._status)
        try:
            while game := self._wait():
                try:
                    self._follow(game)
                finally:
                    game.process.close()
                if self.plan.until_exit or self.plan.pid is not None:
                    break
                self._report(stage=Stage.WAITING, pid=None, passed_over=(), moved_build=False)
        finally:
            self._disk.later(self._recorder.close)
            self._wait_for_disk()
        if keep_trying and self._status.recording_problem:
            self._save_the_rest()
        self._disk.close()
        self._report(stage=Stage.ENDED, problem="")

    def _wait_for_disk(self) -> None:
        """Until every call to the recorder has been made, or the user agrees to lose the unsaved ticks."""
        while True:
            self._tend(self._clock.perf_counter())
            if self._disk.wait(SCAN_INTERVAL) or (self.plan.give_up and self._status.recording_problem):
                self._report()
                return

    def _save_the_rest(self) -> None:
        recorder = self._recorder
        self._report(stage=Stage.WAITING, pid=None)
        while self._status.recording_problem and not self.stopping:
            self._clock.sleep(SCAN_INTERVAL)
            self._wait_for_disk()
        if self._status.recording_problem and not (self.plan.give_up or self.plan.simulated):
            self._disk.later(recorder.rescue)
            self._wait_for_disk()
            self._report(rescued=None if self._status.recording_problem else recorder.written[-1])
        self._report(lost_ticks=self._status.lost_ticks + self._status.unsaved_ticks)
        self._disk.later(recorder.abandon)
        self._wait_for_disk()

    def _running(self, now: float) -> bool:
        return not self.stopping and now < self._deadline

    def _wait(self) -> Game | None:
        pid, began = self.plan.pid, self._clock.perf_counter()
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
            self._tend_if_due(now)
            # Averaged, so that one slow scan does not make us late for the game's start.
            pause += ((self._clock.perf_counter() - now) / SCAN_SHARE - pause) / 16
            self._clock.sleep(SCAN_INTERVAL if pid else min(max(pause, SCAN_INTERVAL), LONGEST_SCAN_INTERVAL))
        return None

    def _follow(self, game: Game) -> None:
        clock, process = self._clock, game.process
        resumed, now = self._begin(game), clock.perf_counter()
        recogniser, rows = Recogniser(game, now), RowMaker(self._origin, starts_run=not resumed)
        build, plan = recogniser.build, self.plan
        settler = Settler(Looker(process, game.module, build, plan.layout), rows, clock)
        self._obey(plan, settler)

        def going_on(now: float) -> bool:
            return now < self._disk.due and now < self._deadline and self.plan is plan and not self.stopping

        while self._running(now := clock.perf_counter()):
            recogniser.update(clock)
            if self.plan is not plan or (recogniser.build is not build and recogniser.build != build):
                build, plan = recogniser.build, self.plan
                settler.looker = Looker(process, game.module, build, plan.layout)
                self._obey(plan, settler)
                self._describe_build(build, plan.layout)
            if recogniser.stage is not self._status.stage:
                self._report(stage=recogniser.stage)
            self._tend_if_due(now)
            settler.advance(going_on)
            self._pass_on(settler, now)
            if settler.look.world is None and not process.alive():
                break
        settler.finish()
        self._pass_on(settler, clock.perf_counter())
        self._disk.later(self._recorder.end_run, now := clock.perf_counter(), game_ended=not process.alive())
        self._tend(now)

    def _begin(self, game: Game) -> bool:
        """Returns whether this run of the game carries on from a sampler that died."""
        last, self._resume, plan, recorder = self._resume, None, self.plan, self._recorder
        resumed = last is not None and last.pid == game.process.pid and not plan.simulated
        if not plan.simulated:
            self._disk.later(recorder.claim, game.process.pid)
        if not recorder.one_file:
            self._origin = self._clock.perf_counter()
            self._description = Description(plan.layout, plan.simulated, owner=self._description.owner)
        if resumed and last and (earlier := self._reopen(last.recording)):
            self._origin -= (self._description.started - earlier.started).total_seconds()
            self._description = replace(earlier, layout=plan.layout)
        self._disk.later(recorder.describe, self._description)
        self._tend(self._clock.perf_counter())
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

    def _reopen(self, reported: Path | None) -> Description | None:
        self._wait_for_disk()
        return self._recorder.resume(reported, self._description)

    def _obey(self, plan: Plan, settler: Settler) -> None:
        settler.schedule.watched, settler.schedule.eager = plan.watched, plan.eager
        self._disk.later(setattr, self._recorder, "keep_private", plan.keep_private)

    def _describe(self, **changes: Any) -> None:
        self._description = replace(self._description, **changes)
        self._disk.later(self._recorder.describe, self._description)
        self._send(Described(self._description))

    def _describe_build(self, build: Build, layout: Layout) -> None:
        builds, known = self._description.builds, self._description.layout
        if build.confirmed and build not in builds:
            earlier = [each for each in builds if each.complete or each.world_pointer != build.world_pointer]
            builds = (*earlier, build)[-MAX_BUILDS:]
        if (builds, layout.blocks, layout.fields) != (self._description.builds, known.blocks, known.fields):
            self._describe(layout=layout, builds=builds)
        self._report(moved_build=build.confirmed and build.world_pointer != STANDARD_BUILD.world_pointer)

    def _describe_private(self, blocks: set[str]) -> None:
        """This comes before the rows that hold them, so that the recorder leaves them out."""
        known = self._description.private or ()
        if not blocks.issubset(known):
            self._describe(private=tuple(sorted(blocks.union(known))))

    def _pass_on(self, settler: Settler, now: float) -> None:
        if not settler.rows.news:
            return
        self._describe_private(settler.looker.reached_private)
        rows, doubts, missed = settler.rows.take()
        self._send(rows)
        self._disk.add(rows.final, now)
        if doubts:
            self._send(Doubted(doubts))
            self._disk.later(self._recorder.add_doubts, doubts, now)
        if missed:
            self._disk.later(self._recorder.count_missed, missed, now)
            self._describe(missed_at_ends=self._description.missed_at_ends + missed)

    def _tend_if_due(self, now: float) -> None:
        if now >= self._disk.due:
            self._tend(now)
        elif self._disk.news:
            self._report()

    def _tend(self, now: float) -> None:
        self._recorder.spare_folder = self.plan.spare_folder
        self._disk.tend(now)
        if self._disk.news:
            self._report()

    def _report(self, **changes: Any) -> None:
        status = replace(self._status, **self._disk.saving()._asdict(), **changes)
        if status != self._status:
            self._send(status)
        self._status = status
