"""The database in which the index is kept. One that is damaged, locked or cannot be written costs nothing but time."""

import os
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path

from companion import folders

FILE_NAME = "attempts-3.sqlite"
"""Change the number whenever attempts are cut or described differently."""


def has_index() -> bool:
    return (folders.cache() / FILE_NAME).is_file()


class Cache:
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
