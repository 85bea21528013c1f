"""Agreeing with other companions on which of them records a game."""

import os
from contextlib import suppress
from typing import BinaryIO

from companion import folders
from companion.recording.locks import try_lock

MAX_NOTE_SIZE = 1024


class Claim:
    """A lock on one game process. The system frees it however its holder ends.

    Its file holds the name of the holder's recording, so that the next holder can carry that on.
    """

    def __init__(self, pid: int) -> None:
        self.held = False
        self._path = folders.cache() / "claims" / str(pid)
        self._file: BinaryIO | None = None
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.touch()
            self._file = self._path.open("r+b", buffering=0)

    def take(self) -> bool:
        """False only while another companion holds it."""
        self.held = self.held or self._file is None or try_lock(self._file)
        return self.held

    def read_note(self) -> str:
        with suppress(OSError):
            if self._file:
                self._file.seek(0)
                return os.fsdecode(self._file.read(MAX_NOTE_SIZE))
        return ""

    def write_note(self, name: str) -> None:
        with suppress(OSError):
            if self._file:
                self._file.seek(0)
                self._file.truncate()
                self._file.write(os.fsencode(name))

    def release(self, *, game_ended: bool) -> None:
        if self._file:
            self._file.close()
        if game_ended and self.held:
            with suppress(OSError):  # on Windows, while another companion has it open
                self._path.unlink()
