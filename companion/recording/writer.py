"""Writing a recording."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from companion.errors import CompanionError, reason
from companion.files import already_exists
from companion.game.rows import WORD
from companion.recording import chunks
from companion.recording.chunks import Chunk, Kind
from companion.recording.description import Description
from companion.recording.packing import MAX_PACK_SIZE, compress, pack
from companion.recording.reader import read_contents

SUFFIX = ".edgerec"
CHUNKS_BETWEEN_DESCRIPTIONS = 500
"""The description is repeated, so that damage to the start of a file does not cost all of it."""
HEADROOM = 0.98


class RecordingWriter:
    """Whatever `flush` has returned from survives the death of this process.

    When a write fails, its bytes are kept and go out with the next one, so a full disk loses nothing
    if room is made in time.
    """

    def __init__(self, path: Path, file: BinaryIO, description: Description) -> None:
        self.path = path
        self.description = description
        self._file = file
        self._waiting: list[bytes] = []
        self._unwritten = bytearray()
        self._finished = False
        self._rows = self._chunks = self._unpacked = 0

    @classmethod
    def create(cls, path: Path, description: Description, *, overwrite: bool = False) -> "RecordingWriter":
        with _reported(path):
            try:
                if overwrite and path.is_file():
                    path.unlink()  # not truncated: another recorder may still be writing to it
                file = path.open("wb" if overwrite else "xb", buffering=0)
            except FileExistsError:
                raise already_exists(path) from None
        writer = cls(path, file, description)
        writer._unwritten += chunks.preamble()
        writer.describe(description)
        return writer

    @classmethod
    def resume(cls, path: Path) -> "RecordingWriter":
        """Carries on a recording whose writer died."""
        contents = read_contents(path)
        with _reported(path):
            writer = cls(path, path.open("ab", buffering=0), contents.description)
        writer._rows, writer._chunks = contents.next_row, len(contents.packs)
        writer._unpacked = contents.next_row * contents.description.layout.size
        return writer

    @property
    def full(self) -> bool:
        """Whether the file is close to a limit that readers enforce."""
        used = (
            self._rows / chunks.MAX_ROWS,
            self._chunks / chunks.MAX_CHUNKS,
            self._unpacked / chunks.MAX_UNPACKED_SIZE,
            self._file.tell() / chunks.MAX_FILE_SIZE,
        )
        return max(used) > HEADROOM

    def describe(self, description: Description) -> None:
        self.description = description
        self._queue(Kind.DESCRIPTION, payload=compress(description.to_json()))

    def add(self, row: bytes) -> None:
        if (len(self._waiting) + 1) * max(len(row), self.description.layout.size) > MAX_PACK_SIZE:
            self._pack()
        self._waiting.append(row)

    def flush(self) -> None:
        self._pack()
        with _reported(self.path):
            while self._unwritten:
                del self._unwritten[: self._file.write(self._unwritten)]

    def finish(self) -> None:
        """Adds the closing mark. It reaches the disk with the next `flush` or `close`."""
        if not self._finished:
            self._pack()
            self.describe(self.description)
            self._queue(Kind.END)
            self._finished = True

    def close(self) -> None:
        self.finish()
        with _reported(self.path), self._file:
            self.flush()
            if self.path.is_file():
                os.fsync(self._file.fileno())

    def _pack(self) -> None:
        if self._waiting:
            self._queue(Kind.ROWS, *pack(self._waiting))
            self._waiting = []
            if self._chunks % CHUNKS_BETWEEN_DESCRIPTIONS == 3:
                self.describe(self.description)

    def _queue(self, kind: Kind, rows: int = 0, words: int = 0, payload: bytes = b"") -> None:
        self._unwritten += chunks.encode(Chunk(kind, rows, words, self._rows, payload))
        self._rows += rows
        self._unpacked += rows * words * WORD
        self._chunks += 1


@contextmanager
def _reported(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CompanionError(f"Cannot write {path}: {reason(error)}.") from error
