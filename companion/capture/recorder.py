"""Which file the rows go to, and when they reach the disk."""

from contextlib import suppress
from itertools import count
from pathlib import Path

from companion.errors import CompanionError, reason
from companion.recording.description import Description
from companion.recording.writer import SUFFIX, RecordingWriter

FLUSH_SECONDS = 0.7
"""With the one tick that is held back for correction, a crash costs under a second."""
RETRY_SECONDS = 5.0


def create_new(folder: Path, stem: str, description: Description) -> RecordingWriter:
    """A recording under a name that nothing else has, even if another companion is choosing one now."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CompanionError(f"Cannot write {folder}: {reason(error)}.") from error
    for number in count(1):
        path = folder / (stem + (f" ({number})" if number > 1 else "") + SUFFIX)
        try:
            return RecordingWriter.create(path, description)
        except CompanionError as error:
            if not isinstance(error.__context__, FileExistsError):
                raise
    raise AssertionError


class Recorder:
    """Writes each run of the game to a new file in a folder, or all of them to one given writer.

    A failure to write never raises: it stands in `problem` until writing works again.
    """

    def __init__(self, folder: Path | None = None, writer: RecordingWriter | None = None) -> None:
        self.problem = ""
        self.one_file = folder is None and writer is not None
        self.written = [writer.path] if writer else []
        self._folder = folder
        self._writer = writer
        self._ended: list[RecordingWriter] = []
        """Finished, but not yet all on the disk."""
        self._description = writer.description if writer else Description()
        self._flush_at: float | None = None
        self._retry_at = float("-inf")

    @property
    def path(self) -> Path | None:
        return self._writer.path if self._writer else None

    def describe(self, description: Description) -> None:
        self._description = description
        if self._writer:
            self._writer.describe(description)

    def resume(self, path: Path) -> Description | None:
        """What the file says of itself; None if it cannot be carried on, and a new one will be started."""
        with suppress(CompanionError):
            self._writer = RecordingWriter.resume(path)
            return self._writer.description
        return None

    def add(self, rows: list[bytes], now: float) -> None:
        if rows and self._writer is None and self._folder and now >= self._retry_at:
            started = self._description.started.astimezone().strftime("%Y-%m-%d %H.%M.%S")
            self._start(self._folder, started + (" simulated" if self._description.simulated else ""), now)
        if rows and self._writer:
            for row in rows:
                self._writer.add(row)
            if self._flush_at is None:
                self._flush_at = now + FLUSH_SECONDS

    def tend(self, now: float) -> None:
        if self._flush_at is None or now < self._flush_at:
            return
        try:
            while self._ended:
                self._ended[0].flush()
                self._ended.pop(0).close()
            if self._writer:
                self._writer.flush()
        except CompanionError as error:
            self.problem, self._flush_at = str(error), now + FLUSH_SECONDS
            return
        self.problem, self._flush_at = "", None
        if self._writer and self._writer.full:
            path = self._writer.path
            self._end_file()
            self._start(path.parent, path.stem, now)

    def end_run(self, now: float) -> None:
        if not self.one_file:
            self._end_file()
        if self._writer or self._ended:
            self._flush_at = now
            self.tend(now)

    def close(self) -> None:
        """The last try: what cannot be written now is lost, and `problem` says so."""
        self._end_file()
        while self._ended:
            try:
                self._ended.pop(0).close()
            except CompanionError as error:
                self.problem = f"{error} The end of the recording is not saved."

    def _end_file(self) -> None:
        if self._writer:
            self._writer.finish()
            self._ended.append(self._writer)
        self._writer = None

    def _start(self, folder: Path, stem: str, now: float) -> None:
        try:
            self._writer = create_new(folder, stem, self._description)
            self.written.append(self._writer.path)
            self._flush_at = now
        except CompanionError as error:
            self.problem, self._retry_at = str(error), now + RETRY_SECONDS
