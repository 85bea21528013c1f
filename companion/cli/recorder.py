"""`record`. With no window to hold it up, this process is itself the sampler."""

import time
from contextlib import suppress
from pathlib import Path

from companion import folders
from companion.capture.attach import Clock, attach
from companion.capture.messages import Message, Stage, Status
from companion.capture.recorder import Recorder
from companion.capture.sampler import Plan, Sampler
from companion.capture.simulated import LiveDemo, record_demo
from companion.cli.output import say
from companion.errors import CompanionError
from companion.game.layout import GAME
from companion.interrupts import on_interrupt
from companion.memory.system import System, this_system
from companion.recording.description import Description
from companion.recording.timeline import Timeline
from companion.recording.writer import RecordingWriter


def record_to(output: Path | None, plan: Plan, demo_ticks: int | None, force: bool) -> None:
    clock: Clock = time
    if plan.simulated:
        clock = demo = LiveDemo()
        system = demo.process.system()
    else:
        system = this_system(GAME)
        _check_readable(system, plan.pid)
    progress = _Progress()
    on_interrupt(lambda *_: progress.stop())
    writer = (
        RecordingWriter.create(output, Description(plan.layout, plan.simulated), overwrite=force) if output else None
    )
    recorder = Recorder(None if writer else folders.recordings(), writer)
    if writer:
        try:
            writer.flush()
        except CompanionError:
            recorder.close()
            raise
    if demo_ticks is None:
        progress.sampler = Sampler(plan, system, recorder, progress.note, clock)
        progress.sampler.stopping = progress.stopped
        progress.sampler.run()
    else:
        record_demo(recorder, plan.layout, lambda ticks: ticks < demo_ticks and not progress.stopped)
    for path in filter(Path.is_file, recorder.written):
        _summarise(path)
    if problem := recorder.problem or progress.problem:
        raise CompanionError(problem)
    if not recorder.written:
        say("Nothing was recorded.")


def _check_readable(system: System, pid: int | None) -> None:
    """Before the output is made, so that a refusal replaces nothing."""
    if game := attach(system, pid):
        game.process.close()


def _summarise(path: Path) -> None:
    with suppress(CompanionError):
        timeline = Timeline.open(path)
        kind = "simulated ticks" if timeline.description.simulated else "ticks"
        say(f"Recorded {len(timeline):,} {kind} ({timeline.missed:,} missed) in {path}")


class _Progress:
    """Tells the user what the sampler is doing, and stops it if it cannot do its job."""

    def __init__(self) -> None:
        self.sampler: Sampler | None = None
        self.stopped = False
        self.problem = ""
        self._status = Status(Stage.ENDED)

    def stop(self) -> None:
        self.stopped = True
        if self.sampler:
            self.sampler.stopping = True

    def note(self, message: Message) -> None:
        if not isinstance(message, Status) or message.stage is Stage.ENDED:
            return
        last, self._status = self._status, message
        if message.recording_problem or message.stage is Stage.REFUSED:
            self.problem = message.recording_problem or message.problem
            self.stop()
            return
        self.problem = message.sentence() + "." if message.stage is Stage.UNKNOWN_BUILD else self.problem
        self.problem = "" if message.stage is Stage.ATTACHED else self.problem
        if message.sentence() != last.sentence():
            say(message.sentence())
        if message.recording and message.recording != last.recording:
            say(f"Recording to {message.recording}")
