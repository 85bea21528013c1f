"""Getting recordings onto a disk that may be full, read-only or gone."""

from itertools import count
from pathlib import Path

from companion.errors import CompanionError
from companion.files import RECORDING_SUFFIX, writing
from companion.recording.writer import RecordingWriter


def give_new_file(writer: RecordingWriter, folder: Path, stem: str) -> None:
    """Moves a recording to a name that nothing else has, even if another companion is choosing one now."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        try:
            writer.move_to(folder / (stem + (f" ({number})" if number > 1 else "") + RECORDING_SUFFIX))
            return
        except CompanionError as error:
            if not isinstance(error.__cause__, FileExistsError):
                raise


class OpenRecordings:
    """The recording in hand, and finished ones that are not yet all on the disk. Nothing here drops a tick."""

    def __init__(self, folder: Path | None, writer: RecordingWriter | None) -> None:
        self.current = writer
        self.problem = ""
        """Why the last try to write failed; empty if it worked."""
        self.written = [writer.path] if writer and writer.path else []
        self._finished: list[RecordingWriter] = []
        self._folder = folder or (self.written[0].parent if self.written else None)
        self._stem = self.written[0].stem if self.written else None

    @property
    def unsaved_ticks(self) -> int:
        """Those that only this process holds because writing fails."""
        return sum(writer.unwritten_ticks for writer in self._all()) if self.problem else 0

    def finish_current(self) -> None:
        if self.current:
            self.current.finish()
            self._finished.append(self.current)
        self.current = None

    def save(self, spare_folder: Path | None = None) -> None:
        """Writes what is waiting. A recording that cannot be written where it is moves to the spare folder."""
        self.problem = ""
        for writer in self._all():
            try:
                try:
                    self._save(writer, self._folder if writer.needs_a_file else None)
                except CompanionError:
                    if spare_folder is None:
                        raise
                    self._save(writer, spare_folder)
            except CompanionError as error:
                self.problem = str(error)

    def abandon(self) -> None:
        for writer in self._all():
            writer.abandon()
        self.current, self._finished = None, []

    def _all(self) -> list[RecordingWriter]:
        return [*self._finished, self.current] if self.current else list(self._finished)

    def _save(self, writer: RecordingWriter, new_folder: Path | None) -> None:
        writer.pack()
        if new_folder:
            description, old = writer.description, writer.path
            dated = description.started.astimezone().strftime("%Y-%m-%d %H.%M.%S")
            give_new_file(writer, new_folder, self._stem or (f"{dated} simulated" if description.simulated else dated))
            assert writer.path
            self.written = [*(path for path in self.written if path != old), writer.path]
        if writer is self.current:
            writer.flush()
        else:
            writer.close()
            self._finished.remove(writer)
