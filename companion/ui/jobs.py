"""Work done off the window's thread, with progress and a way to cancel."""

import gc
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from threading import Lock
from typing import Any, TypeVar

from psygnal import Signal as ModelSignal
from PySide6.QtCore import QObject, Qt, QThreadPool, Signal

from companion.errors import CompanionError
from companion.recording.timeline import Progress
from companion.ui.discretion import without_user_name

Result = TypeVar("Result")
Failed = Callable[[str], object]
MOST_AT_ONCE = 4


class _Cancelled(Exception):
    pass


@dataclass(eq=False)
class Job:
    title: str
    kind: object
    turn: Lock
    """Jobs of one kind take turns, so that holding down a key does not set several threads to work."""
    percent: int | None = None
    cancelled: bool = False
    """Its result is then never delivered."""


class Jobs(QObject):
    changed = ModelSignal()
    """A job has begun, progressed or ended."""
    _handed_over = Signal(object)

    def __init__(self, report: Failed) -> None:
        super().__init__()
        self.running: list[Job] = []
        self.report = report
        self._is_closed = False
        self._pool = QThreadPool(self, maxThreadCount=MOST_AT_ONCE)
        self._handed_over.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Failed | None = None,
        *,
        title: str = "",
        kind: object = None,
    ) -> None:
        """`work` runs in another thread, and must touch no widget or model; `done` and `failed` run in the window's.

        Work that is cancelled stops when it next reports its progress. A job with a title shows in the status bar, and
        one with a kind cancels the earlier ones of that kind. Without `failed`, a failure is shown in a message box.
        """
        if self._is_closed:
            return
        self.cancel(kind)
        turn = next((each.turn for each in self._of(kind)), Lock())
        job = Job(title, kind or object(), turn)
        self.running.append(job)
        # Python collects garbage in whichever thread is running, and Qt's objects must not be destroyed in a worker.
        gc.disable()
        self._pool.start(lambda: self._work(job, work, done, failed or self.report))
        self.changed.emit()

    def is_busy(self, kind: object) -> bool:
        return any(not job.cancelled for job in self._of(kind))

    def cancel(self, kind: object) -> None:
        for job in self._of(kind):
            job.cancelled = True
            self.changed.emit()

    def close(self) -> None:
        self._is_closed = True
        for job in self.running:
            job.cancelled = True
        self._pool.waitForDone()
        gc.enable()

    def _of(self, kind: object) -> list[Job]:
        return [job for job in self.running if job.kind == kind]

    def _work(self, job: Job, work: Callable[[Progress], Any], done: Callable[[Any], object], failed: Failed) -> None:
        def progress(count: int, total: int) -> None:
            if job.cancelled:
                raise _Cancelled
            if total and (percent := 100 * count // total) != job.percent:
                job.percent = percent
                self._handed_over.emit(self.changed.emit)

        outcome: Callable[[], object]
        try:
            with job.turn:
                progress(0, 0)
                outcome = partial(done, work(progress))
        except CompanionError as error:
            outcome = partial(failed, without_user_name(str(error)))
        except Exception as error:  # a fault of ours is raised again where Qt reports it
            outcome = partial(_raise, error)
        self._handed_over.emit(partial(self._end, job, outcome))

    def _call(self, function: Callable[[], object]) -> None:
        function()

    def _end(self, job: Job, outcome: Callable[[], object]) -> None:
        self.running.remove(job)
        if not self.running:
            gc.enable()
        self.changed.emit()
        try:
            if not job.cancelled:
                outcome()
        except CompanionError as error:
            self.report(str(error))


def _raise(error: Exception) -> None:
    raise error
