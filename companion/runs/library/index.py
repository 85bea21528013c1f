"""The index of recordings: what each holds, so that none is read twice. It is only a cache."""

import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from companion.errors import CompanionError, reason
from companion.files import is_being_written, whole_or_nothing
from companion.home import folders
from companion.recording.timeline import Progress, Timeline
from companion.runs.attempts import Attempt, Maker, find_attempts
from companion.runs.attempts.finding import TooEventful
from companion.text import printable

FILE_NAME = "attempts-4.index"
"""Change the number whenever attempts are cut or described differently."""


class Stamp(msgspec.Struct, array_like=True):
    """It differs once a file has changed, even if the file has kept its size and been given its old time again."""

    size: int
    modified: int
    changed: int
    """On Windows this is only when the file was made, so its beginning, which holds its date, is compared too."""
    beginning: int


class Indexed(msgspec.Struct, omit_defaults=True):
    maker: Maker = Maker()
    attempts: Sequence[Attempt] = ()
    losses: Sequence[str] = ()
    problem: str = ""
    """Why the file cannot be read."""
    growing: bool = False
    """A companion is still recording to it."""


Cache = dict[bytes, tuple[Stamp, bytes]]
"""By path. Each `Indexed` stays packed until it is wanted."""
_unpack = msgspec.msgpack.Decoder(Indexed).decode


def read_index(paths: Sequence[Path], progress: Progress) -> dict[Path, Indexed]:
    """What each file holds, in the order given. `progress` counts those that have to be read."""
    cache = _load()
    found: dict[Path, Indexed] = {}
    stale: dict[Path, Stamp] = {}
    for path in paths:
        try:
            stamp = _stamp(path)
        except CompanionError as error:
            found[path] = Indexed(problem=str(error))
            continue
        old_stamp, packed = cache.get(_key(path), (None, b""))
        if stamp == old_stamp:
            found[path] = _unpack(packed)
        else:
            stale[path] = stamp
    if stale:
        try:
            progress(0, len(stale))
            for done, path in enumerate(stale, 1):
                packed = msgspec.msgpack.encode(_read(path))
                found[path] = _unpack(packed)
                if not found[path].problem:  # it may open next time
                    cache[_key(path)] = stale[path], packed
                progress(done, len(stale))
        finally:  # a first indexing that is stopped need not begin again
            _save(cache)
    for path, recording in found.items():
        # A recording has no end until it is closed, and at first nothing at all.
        if (recording.losses or recording.problem) and is_being_written(path):
            found[path] = replace(recording, losses=(), problem="", growing=True)
    return {path: found[path] for path in paths}


def _key(path: Path) -> bytes:
    return os.fsencode(path.absolute())


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
        if not path.is_file():  # opening a pipe would wait for ever
            raise CompanionError(f"{path.name} is not a file.")
        with path.open("rb", buffering=0) as file:
            return Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns, zlib.crc32(file.read(4096)))
    except OSError as error:
        raise CompanionError(f"Cannot read {path.name}: {reason(error)}.") from error


def _read(path: Path) -> Indexed:
    try:
        timeline = Timeline.open(path)
        return Indexed(Maker.of(timeline.description), find_attempts(timeline), timeline.losses)
    except TooEventful as error:
        return Indexed(problem=printable(f"{path.name}: {error}"))
    except CompanionError as error:
        return Indexed(problem=printable(str(error)))


def _load() -> Cache:
    """Empty if the file is missing or damaged, which costs nothing but time."""
    with suppress(OSError, msgspec.DecodeError):
        checksum, content = msgspec.msgpack.decode((folders.cache() / FILE_NAME).read_bytes(), type=tuple[int, bytes])
        if checksum == zlib.crc32(content):
            return msgspec.msgpack.decode(content, type=Cache)
    return {}


def _save(cache: Cache) -> None:
    content = msgspec.msgpack.encode({key: each for key, each in cache.items() if os.path.lexists(key)})
    with suppress(OSError, CompanionError):
        folders.cache().mkdir(parents=True, exist_ok=True)
        with whole_or_nothing(folders.cache() / FILE_NAME, overwrite=True) as scratch:
            scratch.write_bytes(msgspec.msgpack.encode((zlib.crc32(content), content)))
