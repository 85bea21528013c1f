"""Reading and writing users' files without surprises."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from companion.errors import CompanionError, reason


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
    """Yields a scratch path that becomes `path` only if the block finishes."""
    scratch = path.parent / f".edge-companion-{os.urandom(6).hex()}{path.suffix}"
    try:
        if not overwrite and path.exists():
            raise already_exists(path)
        try:
            yield scratch
            if not overwrite and path.exists():
                raise already_exists(path)
            scratch.replace(path)
        finally:
            if scratch.exists():
                scratch.unlink()
    except OSError as error:
        raise CompanionError(f"Cannot write {path}: {reason(error)}.") from error
