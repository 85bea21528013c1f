"""`record`. With no window to hold it up, this process is itself the sampler."""

import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from companion.capture import on_interrupt
from companion.capture.attach import attach
from companion.capture.messages import Message, Stage, Status
from companion.capture.sampler import Plan, Sampler, system_and_clock
from companion.capture.saving.recorder import Recorder
from companion.capture.saving.recorder_thread import NO_ANSWER
from companion.capture.simulated import record_demo
from companion.cli.output import say
from companion.errors import CompanionError
from companion.home import folders
from companion.recording.description import Description
from companion.recording.owner import read_id, this_user
from companion.recording.privacy import private_blocks
from companion.recording.timeline import Timeline
from companion.recording.writer import RecordingWriter, check_recordable

RETRY_INTERVAL = 0.1
PATIENCE = 10.0
"""Seconds to go on trying a full disk once the recording has ended."""
OTHER_FORMATS = (
    *(".csv", ".tsv", ".mcap", ".json", ".jsonl", ".txt", ".md", ".xml", ".xls", ".xlsx", ".parquet"),
    *(".toml", ".ct", ".bin", ".lss", ".png", ".svg", ".mp4", ".zip"),
)
"""A recording under such a name would be taken for something that it is not."""


def record_to(output: Path | None, plan: Plan, demo_ticks: int | None, force: bool) -> bool:
    """Returns whether a game was found."""
    if output and output.suffix.lower() in OTHER_FORMATS:
        raise CompanionError(
            f"`record` does not write {output.suffix} files: end the name in .edgerec, then `export` it as CSV or MCAP."
        )
    check_recordable(plan.layout)
    system, clock = system_and_clock(plan)
    # Before the output is made, so that a refusal replaces nothing.
    if not plan.simulated and (game := attach(system, plan.pid)):
        game.process.close()
    try:
        read_id(folders.settings())
    except CompanionError as error:
        say(str(error))
    progress = _Progress()
    on_interrupt(lambda *_: progress.stop())
    description = Description(plan.layout, plan.simulated, owner=this_user())
    writer = RecordingWriter.create(output, description, overwrite=force) if output else None
    recorder = Recorder(None if writer else folders.recordings(), writer)
    recorder.keep_private = plan.keep_private
    if not plan.keep_private and (private := private_blocks(description)):
        names = ", ".join(name for name, field in plan.layout.fields.items() if field.block in private)
        say(f"Not recorded without --keep-private, as they may be personal: {names}")
    if demo_ticks is None:
        progress.sampler = Sampler(plan, system, recorder, progress.note, clock)
        progress.sampler.stopping = progress.stopped
        progress.sampler.run()
        if progress.status.recording_problem == NO_ANSWER:
            raise CompanionError(f"{NO_ANSWER.rstrip('.')}, so {progress.status.unsaved_ticks:,} ticks are lost.")
    else:
        record_demo(recorder, plan.layout, lambda ticks: ticks < demo_ticks and not progress.stopped)
    trouble = _save_the_rest(recorder, progress, worth_waiting=demo_ticks is None) if recorder.problem else ""
    for path in filter(Path.is_file, recorder.written):
        _summarise(path)
    if problem := trouble or progress.problem:
        raise CompanionError(problem)
    if not recorder.written:
        say("Nothing was recorded by this companion." if progress.stood_by else "Nothing was recorded.")
    return progress.found_a_game


def _save_the_rest(recorder: Recorder, progress: "_Progress", *, worth_waiting: bool) -> str:
    """Waits for room, then tries other folders, then asks if it can. Returns what went wrong, if anything."""

    def keep_trying(seconds: float) -> None:
        progress.stopped = False
        deadline = time.perf_counter() + seconds
        while recorder.problem and not progress.stopped and time.perf_counter() < deadline:
            time.sleep(RETRY_INTERVAL)
            recorder.tend(time.perf_counter())

    problem = recorder.problem.rstrip(".")
    if worth_waiting and recorder.unsaved_ticks:
        say(f"{recorder.unsaved_ticks:,} ticks are not yet saved. Trying for {PATIENCE:g} more seconds.")
        keep_trying(PATIENCE)
        if recorder.problem:
            recorder.rescue()
            if not recorder.problem:
                return f"{problem}, so the recording was saved as {recorder.written[-1]} instead."
        if recorder.problem and sys.stdin and sys.stdin.isatty():
            say("Make room on the disk to save them, or press Ctrl-C to lose them.")
            keep_trying(float("inf"))
    lost = recorder.unsaved_ticks
    recorder.abandon()
    return f"{problem}, so {lost:,} ticks are lost." if lost else recorder.problem


def _summarise(path: Path) -> None:
    with suppress(CompanionError):
        timeline = Timeline.open(path)
        kind = "simulated ticks" if timeline.description.simulated else "ticks"
        say(f"Recorded {len(timeline):,} {kind} ({timeline.missed:,} missed) in {path}")


class _Progress:
    """Tells the user what the sampler is doing, and stops it if it cannot read the game."""

    def __init__(self) -> None:
        self.sampler: Sampler | None = None
        self.stopped = self.found_a_game = self.stood_by = self._warned = False
        self.problem = ""
        self.status = Status(Stage.ENDED)

    def stop(self) -> None:
        if self.sampler and self.status.recording_problem == NO_ANSWER:
            self.sampler.plan = replace(self.sampler.plan, give_up=self._warned)
            self._warn()
        self.stopped = True
        if self.sampler:
            self.sampler.stopping = True

    def note(self, message: Message) -> None:
        if not isinstance(message, Status) or message.stage is Stage.ENDED:
            return
        last = self.status
        self.status = message
        self.found_a_game |= message.pid is not None
        self.stood_by |= message.standing_by
        if message.stage is Stage.REFUSED:
            self.problem = message.problem
            self.stop()
            return
        self.problem = message.sentence() + "." if message.stage is Stage.UNKNOWN_BUILD else self.problem
        self.problem = "" if message.stage is Stage.ATTACHED else self.problem
        if message.sentence() != last.sentence():
            say(message.sentence())
        if message.recording and message.recording != last.recording:
            say(f"Recording to {message.recording}")
        if message.recording_problem and not last.recording_problem:
            say(f"{message.recording_problem} The ticks are kept in memory until they can be written.")
        elif last.recording_problem and not message.recording_problem:
            say("Writing works again, and every tick has been saved.")
        if self.stopped and message.recording_problem == NO_ANSWER:
            self._warn()

    def _warn(self) -> None:
        if not self._warned:
            self._warned = True
            say("Waiting for the disk. Press Ctrl-C again to lose the unsaved ticks.")
