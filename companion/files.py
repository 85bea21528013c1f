"""Reading and writing users' files without surprises."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from companion.errors import CompanionError, reason

RECORDING_SUFFIX = ".edgerec"
RECORDING_MAGIC = b"\x89EDGEREC"
PAST_THE_END = 2**31 - 2
"""Windows keeps others from reading a locked byte, so we lock one that no file of ours reaches."""


class CannotWrite(CompanionError):
    def __init__(self, path: Path | None, error: OSError) -> None:
        super().__init__(f"Cannot write {path}: {reason(error)}.")
        self.error = error


@contextmanager
def writing(path: Path | None) -> Iterator[None]:
    """Reports a failure as one to write `path`, also if it was a scratch file for it that failed."""
    try:
        yield
    except OSError as error:
        raise CannotWrite(path, error) from error
    except CannotWrite as failure:
        raise CannotWrite(path, failure.error) from failure.error


def read_bytes(path: Path, limit: int) -> bytes:
    """The whole file, or an error if it cannot be read or holds more than `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise CompanionError(f"Cannot read {path}: {reason(error)}.") from error
    if len(data) > limit:
        raise CompanionError(f"{path.name} is too large: the limit is {limit / 2**20:g} MiB.")
    return data


def read_text(path: Path, limit: int) -> str:
    try:
        return read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise CompanionError(f"{path.name} is not UTF-8 text: save it as UTF-8.") from error


def distinct(paths: Iterable[Path]) -> list[Path]:
    """Each file once, however it is spelled."""
    return list({os.path.realpath(path): path for path in paths}.values())


def refuse_overwriting(output: Path, inputs: Iterable[Path | None]) -> None:
    """Raises if `output` is one of the inputs, by whatever spelling or link."""
    for source in filter(None, inputs):
        with suppress(OSError):  # what does not exist cannot be overwritten
            if output.samefile(source):
                raise CompanionError(f"{output.name} is one of the files being read: choose another name.")


def already_exists(path: Path) -> CompanionError:
    return CompanionError(f"{path} already exists: choose another name, or add --force to replace it.")


@contextmanager
def whole_or_nothing(path: Path, *, overwrite: bool) -> Iterator[Path]:
    """Yields a scratch path that becomes `path` only if the block finishes, and once it is safely on the disk.

    Only a recording may take the place or the name of one.
    """
    scratch = path.parent / f".edge-companion-{os.urandom(6).hex()}{path.suffix}"
    with writing(path):
        if not overwrite and path.exists():
            raise already_exists(path)
        if is_being_written(path):
            raise CompanionError(f"{path.name} is being recorded to: choose another name.")
        try:
            yield scratch
            if not overwrite and path.exists():
                raise already_exists(path)
            if (path.suffix.lower() == RECORDING_SUFFIX or _is_recording(path)) and not _is_recording(scratch):
                raise CompanionError(f"{path.name} is a recording, or is named as one: choose another name.")
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
            _replace(path, scratch)
        finally:
            if scratch.exists():
                scratch.unlink()


def _replace(path: Path, scratch: Path) -> None:
    """Windows refuses for as long as anyone has the old file open, as another companion or a virus scanner may."""
    for _ in range(100 if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            scratch.replace(path)
            return
        time.sleep(0.02)
    scratch.replace(path)


def _is_recording(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(RECORDING_MAGIC)) == RECORDING_MAGIC


def try_lock(file: BinaryIO) -> bool:
    """Lasts until the file is closed, however we end. False only if another holds it: where locks fail, nobody can."""
    try:
        if sys.platform == "win32":
            import msvcrt

            position = file.tell()
            file.seek(PAST_THE_END)
            try:
                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            finally:
                file.seek(position)
        else:
            import fcntl

            # NFS refuses an exclusive lock on a file that is open only for reading.
            fcntl.flock(file, (fcntl.LOCK_EX if file.writable() else fcntl.LOCK_SH) | fcntl.LOCK_NB)
    except OSError as error:
        return not isinstance(error, BlockingIOError | PermissionError)
    return True


def is_being_written(path: Path) -> bool:
    """Whether a companion has this recording open for writing."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb", buffering=0) as file:
                return not try_lock(file)
    return False
