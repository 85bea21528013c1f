"""Running the recorder beside the sampler, so that a disk that blocks holds up no look at the game."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple

from companion.capture.saving.recorder import FLUSH_SECONDS, Recorder
from companion.recording.writer import count_ticks

SLOW_SECONDS = 2.0
"""A disk that has not answered for this long is reported, as a full one is."""
NO_ANSWER = "The disk is not answering."

Task = Callable[[], object]


class Saving(NamedTuple):
    """How the recording stands. The names are those of `Status`."""

    recording: Path | None
    recording_problem: str
    unsaved_ticks: int
    standing_by: bool


class RecorderThread:
    """Collects calls to a recorder, and makes them in order, a batch at a time, in a thread of its own.

    Others may use the recorder only while `wait` says that it is idle. If not `threaded`, `tend` makes the calls.
    """

    def __init__(self, recorder: Recorder, *, threaded: bool) -> None:
        self.due = 0.0
        """When to call `tend` next."""
        self.news = False
        """Whether `saving` may have changed since it was last called."""
        self._recorder = recorder
        self._tasks: list[Task] = []
        self._ticks_collected = self._ticks_in_batch = 0
        self._batch_began = 0.0
        self._slow = False
        self._saving = self._ask_recorder()
        self._failure: Exception | None = None
        self._busy = threading.Lock()
        self._batches: SimpleQueue[list[Task] | None] | None = None
        if threaded and recorder.records:
            self._batches = SimpleQueue()
            threading.Thread(target=self._work, args=(self._batches,), daemon=True).start()

    def later(self, method: Callable[..., object], *arguments: object, **options: object) -> None:
        self._tasks.append(partial(method, *arguments, **options))

    def add(self, rows: list[bytes], now: float) -> None:
        if rows and self._recorder.records:
            self._ticks_collected += count_ticks(rows)
            self.later(self._recorder.add, rows.copy(), now)

    def tend(self, now: float) -> None:
        """Begins to save what has been collected, unless the disk is still busy with the batch before."""
        self.due = now + FLUSH_SECONDS
        if not self._busy.acquire(blocking=False):
            if now - self._batch_began > SLOW_SECONDS:
                self._slow = self.news = True
            return
        self.later(self._recorder.save, now)
        batch, self._tasks = self._tasks, []
        self._ticks_in_batch, self._ticks_collected, self._batch_began = self._ticks_collected, 0, now
        self.news, self._slow = self.news or self._slow, False
        if self._batches:
            self._batches.put(batch)
        else:
            self._run(batch)

    def wait(self, seconds: float) -> bool:
        """Whether every call has been made, after waiting that long for the batch in hand."""
        if not self._busy.acquire(timeout=seconds):
            return False
        self._busy.release()
        if self._failure:
            raise self._failure
        return not self._tasks

    def saving(self) -> Saving:
        self.news = False
        if self._failure:
            raise self._failure
        saving = self._saving
        if not (self._slow and self._busy.locked()):
            return saving
        unsaved = saving.unsaved_ticks + self._ticks_in_batch + self._ticks_collected
        return saving._replace(recording_problem=NO_ANSWER, unsaved_ticks=0 if saving.standing_by else unsaved)

    def close(self) -> None:
        if self._batches:
            self._batches.put(None)

    def _work(self, batches: "SimpleQueue[list[Task] | None]") -> None:
        while batch := batches.get():
            self._run(batch)

    def _run(self, batch: list[Task]) -> None:
        before = self._saving
        try:
            for task in batch:
                task()
            self._saving = self._ask_recorder()
        except Exception as error:  # raised again in the sampler's thread, where it is seen
            self._failure = error
        self._busy.release()
        if self._failure or self._saving != before:
            self.news = True

    def _ask_recorder(self) -> Saving:
        recorder = self._recorder
        return Saving(recorder.path, recorder.problem, recorder.unsaved_ticks, recorder.standing_by)
