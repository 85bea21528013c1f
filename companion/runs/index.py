"""The index of recordings: what each holds, so that none is read twice.

It is only a cache. A file is read again whenever its size or time has changed, and an index that is damaged, locked or
cannot be written costs nothing but time.
"""

import gc
import json
import os
import sqlite3
import stat
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import fields
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from companion import folders
from companion.errors import CompanionError, reason
from companion.recording.locks import is_being_written
from companion.recording.timeline import Timeline
from companion.runs.attempts import Attempt, Ending, find_attempts
from companion.runs.identity import Identity
from companion.runs.owners import Maker
from companion.runs.screens import Waits
from companion.runs.setbacks import Setback
from companion.runs.workers import on_every_core

FILE_NAME = "attempts-3.sqlite"
"""Change the number whenever attempts are cut or described differently."""
NO_END = "The end is missing"
SAVE_EVERY = 200
"""Recordings between commits, so that a first indexing that is stopped need not begin again."""
COST_OF_A_FILE = 50_000
WORTH_SHARING = 8_000_000
"""In bytes, counting each file as that many more. Less work than this is done before other processes could start."""

Progress = Callable[[int, int], None]
"""Told the recordings read so far, and how many need reading. It may raise to cancel."""


class Indexed(NamedTuple):
    path: Path
    maker: Maker = Maker()
    attempts: Sequence[Attempt] = ()
    losses: Sequence[str] = ()
    problem: str = ""
    """Why the file cannot be read."""
    growing: bool = False
    """A companion is still recording to it."""
    stamp: tuple[int, int] | None = None
    """Its size and time when it was read, if what was read lasts as long as those do."""


@contextmanager
def no_collecting() -> Iterator[None]:
    """While many lasting objects are made, the garbage collector would spend as long again looking through them."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def index(paths: Sequence[Path], progress: Progress, earlier: Sequence[Indexed] = ()) -> list[Indexed]:
    """What each file holds, in the order given. For a file that has not changed, that is the one from `earlier`."""
    known = {each.path: each for each in earlier}
    found: dict[Path, Indexed] = {}
    stale: dict[Path, os.stat_result] = {}
    with closing(_Cache()) as cache:
        with no_collecting():
            for path in paths:
                try:
                    status = path.stat()
                except OSError as error:
                    found[path] = Indexed(path, problem=f"Cannot read {path.name}: {reason(error)}.")
                    continue
                if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
                    found[path] = Indexed(path, problem=f"{path.name} is not a file.")
                elif path in known and known[path].stamp == (status.st_size, status.st_mtime_ns):
                    found[path] = known[path]
                elif content := cache.get(path, status):
                    found[path] = _decode(path, status, content)
                else:
                    stale[path] = status
        for done, (path, (content, lasting)) in enumerate(zip(stale, _read_all(stale, progress), strict=True), 1):
            found[path] = _decode(path, stale[path], content)
            if lasting:
                cache.put(path, stale[path], content)
            if done % SAVE_EVERY == 0:
                cache.save()
            progress(done, len(stale))
    return [found[path] for path in paths]


def has_index() -> bool:
    return (folders.cache() / FILE_NAME).is_file()


def _read_all(stale: dict[Path, os.stat_result], progress: Progress) -> Iterator[tuple[bytes, bool]]:
    if stale:
        progress(0, len(stale))
    work = sum(status.st_size + COST_OF_A_FILE for status in stale.values())
    if len(stale) < 2 or work < WORTH_SHARING:
        return map(_read, stale)
    return on_every_core(_read, list(stale), batch=max(1, len(stale) * WORTH_SHARING // (8 * work)))


def _read(path: Path) -> tuple[bytes, bool]:
    """What the file holds, and whether that lasts as long as the file is unchanged."""
    try:
        timeline = Timeline.open(path)
    except CompanionError as error:
        # The system may let us read it next time.
        return _encode({"problem": str(error)}), not isinstance(error.__cause__, OSError)
    try:
        attempts = [_flatten(attempt) for attempt in find_attempts(timeline)]
    except CompanionError as error:
        return _encode({"problem": f"{path.name}: {error}"}), True
    return _encode({"maker": Maker.of(timeline.description), "attempts": attempts, "losses": timeline.losses}), True


def _encode(content: dict[str, Any]) -> bytes:
    return json.dumps(content, separators=(",", ":")).encode()


def _decode(path: Path, status: os.stat_result, data: bytes) -> Indexed:
    content = json.loads(data)
    if "problem" in content:  # a recording that has only just begun holds nothing yet
        return Indexed(path, growing=True) if is_being_written(path) else Indexed(path, problem=content["problem"])
    attempts = [_restore(values) for values in content["attempts"]]
    damage = [loss for loss in content["losses"] if not loss.startswith(NO_END)]
    if damage != content["losses"] and is_being_written(path):
        return Indexed(path, Maker(*content["maker"]), attempts, damage, growing=True)
    stamp = (status.st_size, status.st_mtime_ns) if damage == content["losses"] else None
    return Indexed(path, Maker(*content["maker"]), attempts, content["losses"], stamp=stamp)


_NAMES = [each.name for each in fields(Attempt)]


def _flatten(attempt: Attempt) -> list[object]:
    return [getattr(attempt, name) for name in _NAMES]


def _setbacks(lists: Iterable[list[Any]]) -> tuple[Setback, ...]:
    return tuple(Setback(a, b, lost, died, tuple(place), mark) for a, b, lost, died, place, mark in lists)


_FROM_JSON: dict[str, Callable[[Any], object]] = {
    "ending": Ending,
    "splits": lambda pairs: tuple(map(tuple, pairs)),
    "identity": Identity._make,
    "setbacks": _setbacks,
    "last_place": tuple,
    "during": Waits._make,
    "after": Waits._make,
    "menus_after": tuple,
}
_CONVERSIONS = [(_NAMES.index(name), convert) for name, convert in _FROM_JSON.items()]


def _restore(values: list[Any]) -> Attempt:
    for place, convert in _CONVERSIONS:
        values[place] = convert(values[place])
    return Attempt(*values)


class _Cache:
    """Each row has a checksum over its file's path, size and time and its content, so no changed row is believed."""

    def __init__(self) -> None:
        self._path = folders.cache() / FILE_NAME
        self._waiting: list[tuple[bytes, int, bytes]] = []
        self._added = False

    @cached_property
    def _rows(self) -> dict[bytes, tuple[object, object]]:
        rows: dict[bytes, tuple[object, object]] = {}
        self._use(lambda database: rows.update(_all_rows(database)))
        return rows

    def get(self, path: Path, status: os.stat_result) -> bytes | None:
        key = os.fsencode(path.absolute())
        checksum, content = self._rows.pop(key, (None, None))
        return content if isinstance(content, bytes) and checksum == _checksum(key, status, content) else None

    def put(self, path: Path, status: os.stat_result, content: bytes) -> None:
        key = os.fsencode(path.absolute())
        self._waiting.append((key, _checksum(key, status, content), content))
        self._added = True

    def save(self) -> None:
        if self._waiting:
            self._use(lambda database: database.executemany("REPLACE INTO recordings VALUES (?, ?, ?)", self._waiting))
            self._waiting = []

    def close(self) -> None:
        self.save()
        if self._added:
            gone = [(key,) for key in self._rows if not (isinstance(key, bytes) and os.path.lexists(key))]
            self._use(lambda database: database.executemany("DELETE FROM recordings WHERE path = ?", gone))

    def _use(self, work: Callable[[sqlite3.Connection], object]) -> None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, timeout=2)) as database, database:
                database.text_factory = bytes
                database.execute("PRAGMA synchronous = OFF")
                database.execute("CREATE TABLE IF NOT EXISTS recordings (path BLOB PRIMARY KEY, checksum, content)")
                work(database)
        except OSError:
            return
        except sqlite3.Error as error:
            if "locked" not in str(error):  # damaged, or not ours: the next use begins a new one
                with suppress(OSError):
                    self._path.unlink()


def _all_rows(database: sqlite3.Connection) -> Iterator[tuple[bytes, tuple[object, object]]]:
    for path, checksum, content in database.execute("SELECT path, checksum, content FROM recordings"):
        yield path, (checksum, content)


def _checksum(key: bytes, status: os.stat_result, content: bytes) -> int:
    return zlib.crc32(content, zlib.crc32(b"%d %d %s" % (status.st_size, status.st_mtime_ns, key)))
