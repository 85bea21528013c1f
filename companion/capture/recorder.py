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

    def resume(self, path: Path) -> None:
        with suppress(CompanionError):  # a new file is then started instead
            self._writer = RecordingWriter.resume(path)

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
        if self._writer is None or self._flush_at is None or now < self._flush_at:
            return
        try:
            self._writer.flush()
        except CompanionError as error:
            self.problem, self._flush_at = str(error), now + FLUSH_SECONDS
            return
        self.problem, self._flush_at = "", None
        if self._writer.full:
            path = self._writer.path
            self.close()
            self._start(path.parent, path.stem, now)

    def end_run(self) -> None:
        if not self.one_file:
            self.close()

    def close(self) -> None:
        writer, self._writer, self._flush_at = self._writer, None, None
        try:
            if writer:
                writer.close()
        except CompanionError as error:
            self.problem = str(error)

    def _start(self, folder: Path, stem: str, now: float) -> None:
        try:
            self._writer = create_new(folder, stem, self._description)
            self.written.append(self._writer.path)
            self._flush_at = now
        except CompanionError as error:
            self.problem, self._retry_at = str(error), now + RETRY_SECONDS
