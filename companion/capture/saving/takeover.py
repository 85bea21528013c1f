"""Which of two companions records a game, and carrying on when that one ends, with no tick lost or repeated."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from companion.files import try_lock
from companion.game.layout import STANDARD
from companion.game.rows import IS_TICK, WORD, milliseconds_of
from companion.home import folders
from companion.recording.description import Description
from companion.recording.reader import Contents
from companion.recording.row_store import RowStore

BACKLOG_ROWS = 600
"""How many of its newest rows a companion keeps while another records. That other is at most a second behind."""
SAME_MOMENT = 25
"""Milliseconds by which two companions may differ on when something happened."""


class GameLock:
    """The right to record one game process. The system frees it however its holder ends.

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

    def noted_file(self, folder: Path) -> Path | None:
        """The last holder's recording, if that is in this folder."""
        with suppress(OSError):
            if self._file:
                self._file.seek(0)
                path = folder / Path(os.fsdecode(self._file.read())).name
                return path if path.is_file() else None
        return None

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


def _counter(row: bytes) -> int:
    return int(STANDARD.value(row, "tick") or 0)


def handover(theirs: Contents, ours: Description, backlog: Sequence[bytes]) -> tuple[list[bytes], int]:
    """The rows of our backlog that their recording lacks, and the milliseconds to add to our times to get theirs."""
    store = RowStore(theirs.packs[-BACKLOG_ROWS:])
    tail = list(store.rows(max(len(store) - BACKLOG_ROWS, 0), len(store), STANDARD.size // WORD))
    their_ticks = {_counter(row): milliseconds_of(row) for row in tail if row[0] & IS_TICK}
    shared = [row for row in backlog if row[0] & IS_TICK and _counter(row) in their_ticks]
    if shared:
        shift = their_ticks[_counter(shared[-1])] - milliseconds_of(shared[-1])
    else:
        shift = round((ours.started - theirs.description.started).total_seconds() * 1000)

    def is_new(row: bytes) -> bool:
        if row[0] & IS_TICK:
            return _counter(row) > max(their_ticks, default=-1)
        return not tail or milliseconds_of(row) + shift > milliseconds_of(tail[-1]) + SAME_MOMENT

    return list(filter(is_new, backlog)), shift


def can_carry_on(theirs: Description, ours: Description) -> bool:
    """Whether our rows fit their file: blocks are only ever added at the end."""
    blocks = list(theirs.layout.blocks.values())
    return list(ours.layout.blocks.values())[: len(blocks)] == blocks and theirs.simulated == ours.simulated
