"""Writing a recording."""

import errno
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path

from companion.errors import CompanionError
from companion.files import RECORDING_SUFFIX, already_exists, try_lock, writing
from companion.game.rows import IS_TICK, WORD, Layout
from companion.recording import chunks
from companion.recording.chunks import Chunk, ChunkKind
from companion.recording.description import MAX_DESCRIPTION_SIZE, Description
from companion.recording.doubts import MAX_DOUBTS, Doubt
from companion.recording.packing import MAX_PACK_SIZE, compress, pack
from companion.recording.reader import Contents

CHUNKS_BETWEEN_DESCRIPTIONS = 500
"""The description is repeated, so that damage to the start of a file does not cost all of it."""
HEADROOM = 0.98
"""The share of each of the reader's limits at which a file counts as full."""
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def check_recordable(layout: Layout) -> None:
    """Refuses a layout whose description no reader would accept, leaving room for what capture adds to it."""
    _packed(Description(layout, private=tuple(layout.blocks)), HEADROOM)


def _packed(description: Description, share: float = 1.0) -> bytes:
    text = description.to_json()
    payload = compress(text)
    if len(text) > share * MAX_DESCRIPTION_SIZE or len(payload) > share * chunks.MAX_PAYLOAD:
        raise CompanionError("The fields' names and labels are too long to fit in a recording: use a smaller table.")
    if complaint := description.layout.past_limits():
        raise CompanionError(f"That is too much for a recording: {complaint}.")
    return payload


def _new_file(folder: Path, stem: str) -> tuple[Path, FileIO]:
    """Under a name that nothing else has, even if another companion is choosing one now."""
    name, number = stem, 1
    while True:
        path = folder / (name + RECORDING_SUFFIX)
        with suppress(FileExistsError):
            return path, path.open("x+b", buffering=0)
        number += 1
        name = f"{stem} ({number})"


class RecordingWriter:
    """Whatever `flush` has returned from survives the death of this process.

    Bytes wait in memory until they have been written, so a writer may begin with no file, outlast a full disk,
    and move to another file.
    """

    def __init__(self, description: Description) -> None:
        self.path: Path | None = None
        self.description = description
        self._file: FileIO | None = None
        self._failed = self._finished = False
        self._rows: list[bytes] = []
        self._doubts: list[bytes] = []
        self._unwritten = bytearray(chunks.preamble())
        self._written = self._row_count = self._doubt_count = self._chunk_count = self._unpacked = 0
        self._describe_at = 3  # the first repeat comes early, for the sake of short files
        self._ticks_by_end: list[tuple[int, int]] = []
        """For each chunk of rows that is not yet written: where in the file it ends, and its ticks."""
        self.describe(description)

    @classmethod
    def create(cls, path: Path, description: Description, *, overwrite: bool = False) -> "RecordingWriter":
        writer = cls(description)
        with writing(path):
            if overwrite and path.is_file():
                path.unlink()  # not truncated: another recorder may still be writing to it
            is_device = overwrite and path.exists()
            try:
                writer._use(path, path.open("wb" if is_device else "x+b", buffering=0))
            except FileExistsError:
                raise already_exists(path) from None
        return writer

    @classmethod
    def resume(cls, path: Path, contents: Contents) -> "RecordingWriter":
        """Carries on a recording whose writer has gone."""
        writer = cls(contents.description)
        with writing(path):
            writer._use(path, path.open("a+b", buffering=0))
        writer._unwritten = bytearray()
        writer._row_count = contents.next_row
        writer._chunk_count = contents.chunk_count
        writer._doubt_count = sum(each.rows for each in contents.doubts)
        writer._unpacked = contents.unpacked
        return writer

    @property
    def full(self) -> bool:
        """Whether the file is close to a limit that readers enforce."""
        return (
            max(
                self._row_count / chunks.MAX_ROWS,
                self._chunk_count / chunks.MAX_CHUNKS,
                self._unpacked / chunks.MAX_UNPACKED_SIZE,
                (self._written + len(self._unwritten)) / chunks.MAX_FILE_SIZE,
            )
            > HEADROOM
        )

    @property
    def unwritten_ticks(self) -> int:
        return sum(ticks for end, ticks in self._ticks_by_end if end > self._written) + count_ticks(self._rows)

    @property
    def needs_a_file(self) -> bool:
        """Whether it has none, or one that has been deleted or fails for another reason than lack of room."""
        if self._file is None or self.path is None:
            return True
        try:
            found = os.fstat(self._file.fileno())
            # Some file systems count no links at all, so the name must be gone or be another file's too.
            deleted = found.st_nlink == 0 and self.path.stat().st_nlink != 0
        except OSError:
            return True
        return stat.S_ISREG(found.st_mode) and (self._failed or deleted)

    def describe(self, description: Description) -> None:
        self._queue(ChunkKind.DESCRIPTION, payload=_packed(description))
        self.description = description

    def add(self, row: bytes) -> None:
        if (len(self._rows) + 1) * max(len(row), self.description.layout.size) > MAX_PACK_SIZE:
            self.pack()
        self._rows.append(row)

    def add_doubt(self, doubt: Doubt) -> None:
        if (len(self._doubts) + 1) * len(doubt.row) > MAX_PACK_SIZE:
            self.pack()
        if self._doubt_count < MAX_DOUBTS:
            self._doubts.append(doubt.to_row())
            self._doubt_count += 1

    def pack(self) -> None:
        """Turns the rows added so far into chunks, which wait for `flush`."""
        if self._doubts:
            self._queue(ChunkKind.DOUBTS, *pack(self._doubts))
            self._doubts = []
        if self._rows:
            self._queue(ChunkKind.ROWS, *pack(self._rows))
            self._row_count += len(self._rows)
            self._ticks_by_end.append((self._written + len(self._unwritten), count_ticks(self._rows)))
            self._rows = []
            if self._chunk_count >= self._describe_at:
                self._describe_at = self._chunk_count + CHUNKS_BETWEEN_DESCRIPTIONS
                self.describe(self.description)

    def flush(self) -> None:
        self.pack()
        assert self._file
        with self._noting_failure():
            while self._unwritten:
                count = self._file.write(self._unwritten)
                del self._unwritten[:count]
                self._written += count
        self._ticks_by_end.clear()

    def move_into(self, folder: Path, stem: str, on_creating: Callable[[Path], None] | None = None) -> Path:
        """Writes the whole recording so far to a new file, and goes on there. If that fails, nothing has changed.

        `on_creating` is told the name before the file holds a tick, since this process may die at any moment after.
        """
        self.pack()
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            path, file = _new_file(folder, stem)
            if on_creating:
                on_creating(path)
            data = memoryview(self._read_back() + self._unwritten)
            try:
                while data:
                    data = data[file.write(data) :]
            except OSError:
                file.close()
                path.unlink()
                raise
        self.abandon()
        self._use(path, file)
        self._unwritten = bytearray()
        self._ticks_by_end.clear()
        return path

    def close(self) -> None:
        """If this raises, the writer is still open: try again, move it, or abandon it."""
        if not self._finished:
            self.pack()
            self.describe(self.description)
            self._queue(ChunkKind.END)
            self._finished = True
        self.flush()
        assert self._file
        with self._noting_failure():
            if stat.S_ISREG(os.fstat(self._file.fileno()).st_mode):
                os.fsync(self._file.fileno())
        self.abandon()

    def abandon(self) -> None:
        """Lets go of the file without writing any more."""
        if self._file:
            with suppress(OSError):
                self._file.close()

    def _use(self, path: Path, file: FileIO) -> None:
        try_lock(file)
        self.path, self._file, self._failed = path, file, False
        self._written = file.tell() if file.seekable() else 0

    def _read_back(self) -> bytes:
        if not self._written or self._file is None:
            return b""
        try:
            self._file.seek(0)
            return self._file.read()
        except OSError:  # as when a drive is pulled out; a fresh preamble keeps the later chunks readable
            return chunks.preamble() + chunks.encode(Chunk(ChunkKind.DESCRIPTION, 0, 0, 0, _packed(self.description)))

    def _queue(self, kind: ChunkKind, rows: int = 0, words: int = 0, payload: bytes = b"") -> None:
        self._unwritten += chunks.encode(Chunk(kind, rows, words, self._row_count, payload))
        self._unpacked += rows * words * WORD
        self._chunk_count += 1

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        with writing(self.path):
            try:
                yield
            except OSError as error:
                self._failed = error.errno not in NO_ROOM
                raise
        self._failed = False


def count_ticks(rows: list[bytes]) -> int:
    return sum(row[0] & IS_TICK for row in rows)
