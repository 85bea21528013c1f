"""Marking an open file as in use, so that other companions can tell. The system lifts the mark however we end."""

import sys
from pathlib import Path
from typing import BinaryIO

if sys.platform == "win32":
    import msvcrt

    PAST_THE_END = 2**31 - 2
    """Windows keeps others from reading a locked byte, so we lock one that no file of ours reaches."""

    def _lock(file: BinaryIO) -> None:
        position = file.tell()
        file.seek(PAST_THE_END)
        try:
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        finally:
            file.seek(position)

else:
    import fcntl

    def _lock(file: BinaryIO) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def try_lock(file: BinaryIO) -> bool:
    """Lasts until the file is closed. False only if another holds it: where locks do not work, nobody can."""
    try:
        _lock(file)
    except OSError as error:
        return not isinstance(error, BlockingIOError | PermissionError)
    return True


def is_being_written(path: Path) -> bool:
    """Whether a companion has this recording open for writing."""
    try:
        if not path.is_file():
            return False
        with path.open("rb", buffering=0) as file:
            return not try_lock(file)
    except OSError:
        return False
