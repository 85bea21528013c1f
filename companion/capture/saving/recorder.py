"""What is recorded, in which file, and when it reaches the disk."""

import tempfile
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from companion.capture.saving.takeover import BACKLOG_ROWS, GameLock, can_carry_on, handover
from companion.errors import CompanionError
from companion.game.rows import HEADER, IS_TICK, STARTS_RUN, Layout, moved_in_time
from companion.home import folders
from companion.recording.description import Description
from companion.recording.doubts import Doubt
from companion.recording.privacy import blanked, private_blocks, spans_of
from companion.recording.reader import read_contents
from companion.recording.writer import RecordingWriter, check_recordable

FLUSH_SECONDS = 0.7
"""Between writes. The newest tick waits a frame longer, so a crash still costs under a second."""
NEVER = float("inf")


def _with_earlier_fields(layout: Layout, earlier: Layout) -> Layout:
    """What was recorded of a table that has since been closed keeps its names, if there is room for them."""
    if earlier.fields.keys() - layout.fields.keys():
        with suppress(CompanionError):
            check_recordable(both := layout.extended(fields=earlier.fields.values()))
            return both
    return layout


class Recorder:
    """Writes each run of the game to a new file in a folder, or all of them to one given writer, or nothing.

    A failure to write never raises. `problem` says what failed, and the rows are kept until writing works again.
    """

    def __init__(self, folder: Path | None = None, writer: RecordingWriter | None = None) -> None:
        self.one_file = folder is None and writer is not None
        self.keep_private = False
        """Whether to store a table's text, byte arrays and other keys too."""
        self.spare_folder: Path | None = None
        """Where a recording goes on if it cannot be written where it is."""
        self.due = NEVER if writer is None else 0.0
        """When `tend` next has something to do."""
        self.records = bool(folder or writer)
        self.problem = ""
        """Why the last try to write failed; empty if it worked."""
        self.written = [writer.path] if writer and writer.path else []
        self._folder, self._current = folder, writer
        self._given_path = self.path
        self._unclosed = [writer] if writer else []
        """The recording in hand, after finished ones that are not yet all on the disk."""
        self._description = writer.description if writer else Description()
        self._private = spans_of(self._description.layout, private_blocks(self._description))
        self._last_between: bytes | None = None
        self._lock: GameLock | None = None
        self._left_behind: Path | None = None
        """The file that the game's last recorder wrote, as our claim found it named."""
        self._backlog: deque[bytes] = deque(maxlen=BACKLOG_ROWS)
        self._time_shift: int | None = None
        """Set while our rows go on in a file that another companion began."""

    @property
    def path(self) -> Path | None:
        return self._current.path if self._current else None

    @property
    def unsaved_ticks(self) -> int:
        """Those that only this process holds because writing fails."""
        return sum(writer.unwritten_ticks for writer in self._unclosed) if self.problem else 0

    @property
    def standing_by(self) -> bool:
        """Whether another companion is recording this game into the same folder."""
        return self._lock is not None and not self._lock.held

    def claim(self, pid: int) -> None:
        """From now on, records only if or when no other companion is recording that process."""
        if self._folder:
            self._lock = GameLock(pid)
            if self._lock.take():
                self._left_behind = self._lock.noted_file(self._folder)
                self._lock.write_note("")
            else:
                self.due = 0.0

    def describe(self, description: Description) -> None:
        self._description = description
        self._private = spans_of(description.layout, private_blocks(description))
        if writer := self._current:
            kept = writer.description
            description = replace(
                description,
                layout=_with_earlier_fields(description.layout, kept.layout),
                private=tuple(sorted({*(description.private or ()), *(kept.private or ())})),
                missed_at_ends=kept.missed_at_ends,
            )
            writer.describe(description if self._time_shift is None else replace(description, started=kept.started))

    def resume(self, reported: Path | None, ours: Description) -> Description | None:
        """Carries on the file of a recorder that died, which may have begun a newer one than it last reported.

        Returns what the file says of itself; None if it cannot be carried on, and a new one will be started.
        """
        path = reported
        # Names are compared, not paths: a recording keeps its name when it moves to the spare folder.
        if self._left_behind and (reported is None or reported.name != self._left_behind.name):
            path = self._left_behind
        if path is None or self.standing_by:
            return None
        with suppress(CompanionError):
            theirs = read_contents(path)
            if can_carry_on(theirs.description, ours):
                writer = self._go_on_in(RecordingWriter.resume(path, theirs))
                self._name_in_claim(writer, path)
                return writer.description
        return None

    def add(self, rows: Iterable[bytes], now: float) -> None:
        if self.standing_by:
            self._backlog.extend(rows)
        elif self.records:
            for row in rows:
                self._store(row, now)

    def add_doubts(self, doubts: Iterable[Doubt], now: float) -> None:
        if self.records and not self.standing_by:
            for doubt in doubts:
                seconds = max(doubt.seconds + (self._time_shift or 0) / 1000, 0)
                self._writer(now).add_doubt(doubt._replace(seconds=seconds))

    def count_missed(self, ticks: int, now: float) -> None:
        """Notes ticks that were missed where no gap will show them."""
        if self.records and not self.standing_by:
            writer = self._writer(now)
            writer.describe(replace(writer.description, missed_at_ends=writer.description.missed_at_ends + ticks))

    def tend(self, now: float) -> None:
        if now >= self.due:
            self.save(now)

    def save(self, now: float) -> None:
        if self.due == NEVER:
            return
        self._take_over_if_free(now)
        self._save(self.spare_folder)
        if self._current and self._current.full:
            self._finish_file()
            self._save(self.spare_folder)
        self.due = now + FLUSH_SECONDS if self.problem or self.standing_by else NEVER

    def end_run(self, now: float, *, game_ended: bool = False) -> None:
        self._take_over_if_free(now, ending=True)
        if not self.one_file:
            self._finish_file()
        self._save(self.spare_folder)
        if self._lock:
            self._lock.release(game_ended=game_ended)
        self._lock, self.due = None, now if self.problem else NEVER
        self._backlog.clear()

    def close(self) -> None:
        """Finishes every file. If there is then a `problem`, go on calling `tend`, or `rescue` or `abandon` them."""
        self.one_file = False
        self.end_run(0.0)

    def rescue(self) -> None:
        """Moves what cannot be written where it belongs to any folder that takes it; `written` says where."""
        for folder in (folders.recordings(), Path(tempfile.gettempdir())):
            if self.problem:
                self._save(folder)

    def abandon(self) -> None:
        for writer in self._unclosed:
            writer.abandon()
        self._current, self._unclosed, self.due = None, [], NEVER

    def _go_on_in(self, writer: RecordingWriter) -> RecordingWriter:
        self._current = writer
        self._unclosed.append(writer)
        return writer

    def _writer(self, now: float) -> RecordingWriter:
        self.due = min(self.due, now + FLUSH_SECONDS if self._current or self.problem else now)
        return self._current or self._go_on_in(RecordingWriter(replace(self._description, missed_at_ends=0)))

    def _store(self, row: bytes, now: float) -> None:
        if self._private and not self.keep_private:
            row = blanked(row, self._private)
            between = None if row[0] & IS_TICK else row[HEADER.size :]
            if between and between == self._last_between:
                return  # only something private changed, and even the time of that could betray typing
            self._last_between = between
        if self._time_shift is not None:
            row = moved_in_time(row, self._time_shift, without_flags=STARTS_RUN)
        self._writer(now).add(row)

    def _save(self, spare_folder: Path | None) -> None:
        """Writes what is waiting. A recording that cannot be written where it is moves to the spare folder."""
        self.problem = ""
        own_folder = self._given_path.parent if self._given_path else self._folder
        for writer in self._unclosed.copy():
            try:
                try:
                    self._write(writer, own_folder if writer.needs_a_file else None)
                except CompanionError:
                    if spare_folder is None:
                        raise
                    self._write(writer, spare_folder)
            except CompanionError as error:
                self.problem = str(error)

    def _write(self, writer: RecordingWriter, new_folder: Path | None) -> None:
        if new_folder:
            description, old = writer.description, writer.path
            stem = description.started.astimezone().strftime("%Y-%m-%d %H.%M.%S")
            if description.simulated:
                stem += " simulated"
            stem = self._given_path.stem if self._given_path else stem
            path = writer.move_into(new_folder, stem, on_creating=partial(self._name_in_claim, writer))
            self.written = [*(each for each in self.written if each != old), path]
        if writer is self._current:
            writer.flush()
        else:
            writer.close()
            self._unclosed.remove(writer)

    def _name_in_claim(self, writer: RecordingWriter, path: Path) -> None:
        if self._lock and writer is self._current:
            self._lock.write_note(path.name)

    def _finish_file(self) -> None:
        """It is closed when it is next saved."""
        self._current = self._time_shift = self._last_between = None

    def _take_over_if_free(self, now: float, *, ending: bool = False) -> None:
        if not (self.standing_by and self._lock and self._folder and self._lock.take()):
            return
        rows = list(self._backlog)
        if path := self._lock.noted_file(self._folder):  # with no file of theirs, ours begins with the whole backlog
            with suppress(CompanionError):
                theirs = read_contents(path)
                rows, shift = handover(theirs, self._description, rows)
                if (rows or not ending) and can_carry_on(theirs.description, self._description):
                    self._go_on_in(RecordingWriter.resume(path, theirs))
                    self._time_shift = shift
                    self.written.append(path)
                    self.describe(self._description)
        self.add(rows, now)
