"""Work done off the window's thread, with progress and a way to cancel."""

import gc
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from psygnal import Signal as ModelSignal
from PySide6.QtCore import QObject, Qt, QThreadPool, Signal

from companion.errors import CompanionError
from companion.ui.model.discretion import without_user_name

Progress = Callable[[int, int], None]
"""The work calls it with how much is done, of what total. It is also where cancelled work stops."""
Result = TypeVar("Result")
REPORT_INTERVAL = 0.1
MOST_AT_ONCE = 4


class _Cancelled(Exception):
    pass


class Job:
    progressed = ModelSignal(int, int)
    ended = ModelSignal()
    """However it ended: done, failed or cancelled."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.share: float | None = None
        self.running = True
        self.cancelled = False

    def cancel(self) -> None:
        """Its result is then never delivered."""
        self.cancelled = True


class Jobs(QObject):
    changed = ModelSignal()
    """A job has begun, progressed or ended."""
    _handed_over = Signal(object)

    def __init__(self, parent: QObject, report: Callable[[str], object]) -> None:
        super().__init__(parent)
        self.running: list[Job] = []
        self._report = report
        self._pool = QThreadPool(self, maxThreadCount=MOST_AT_ONCE)
        self._handed_over.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        title: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object] = lambda _: None,
        failed: Callable[[str], object] | None = None,
    ) -> Job:
        """`work` runs in another thread, and must touch no widget or model; `done` and `failed` run in the window's.

        A job with a title shows in the status bar, with a button to cancel it. Without `failed`, the sentence of a
        `CompanionError` is shown in a message box.
        """
        job = Job(title)
        self.running.append(job)
        # Python collects garbage in whichever thread is running, and Qt's objects must not be destroyed in a worker.
        gc.disable()
        self._pool.start(lambda: self._work(job, work, done, failed or self._report))
        self.changed.emit()
        return job

    def close(self) -> None:
        for job in self.running:
            job.cancel()
        self._pool.waitForDone()
        gc.enable()

    def _work(
        self, job: Job, work: Callable[[Progress], Any], done: Callable[[Any], object], failed: Callable[[str], object]
    ) -> None:
        reported = (0.0, -1)

        def progress(count: int, total: int) -> None:
            nonlocal reported
            if job.cancelled:
                raise _Cancelled
            # Work with thousands of steps would flood the window, so report only each new percent or interval.
            now, hundredths = time.monotonic(), 100 * count // max(total, 1)
            if now - reported[0] > REPORT_INTERVAL or hundredths != reported[1]:
                reported = now, hundredths
                self._handed_over.emit(partial(self._progress, job, count, total))

        outcome: Callable[[], object]
        try:
            outcome = partial(done, work(progress))
        except CompanionError as error:
            outcome = partial(failed, without_user_name(str(error)))
        except Exception as error:  # a fault of ours is raised again where Qt reports it
            outcome = partial(_raise, error)
        self._handed_over.emit(partial(self._end, job, outcome))

    def _call(self, function: Callable[[], object]) -> None:
        function()

    def _progress(self, job: Job, count: int, total: int) -> None:
        if not job.cancelled:
            job.share = count / max(total, 1)
            job.progressed.emit(count, total)
            self.changed.emit()

    def _end(self, job: Job, outcome: Callable[[], object]) -> None:
        job.running = False
        self.running.remove(job)
        if not self.running:
            gc.enable()
        try:
            if not job.cancelled:
                outcome()
        except CompanionError as error:
            self._report(without_user_name(str(error)))
        finally:
            job.ended.emit()
            self.changed.emit()


def _raise(error: Exception) -> None:
    raise error
