"""The index of recordings: what each holds, so that none is read twice.

It is only a cache: a file is read again whenever its size or time has changed.
"""

import gc
import json
import os
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

from companion.errors import CompanionError, reason
from companion.recording.locks import is_being_written
from companion.recording.timeline import Timeline
from companion.runs.attempts import Attempt, Ending, find_attempts
from companion.runs.cache import Cache
from companion.runs.identity import Identity
from companion.runs.owners import Maker
from companion.runs.screens import Waits
from companion.runs.setbacks import Setback
from companion.runs.workers import on_every_core

NO_END = "The end is missing"
SAVE_EVERY = 200
"""Recordings between commits, so that a first indexing that is stopped need not begin again."""
COST_OF_A_FILE = 50_000
"""Opening a file takes about as long as reading this many bytes of it."""
WORTH_SHARING = 8_000_000
"""Bytes to read. Less than this is done before other processes could even start."""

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
    """Its size and time when it was read. None if it must be looked at again even while those stay the same."""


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
    with closing(Cache()) as cache:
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


def _read_all(stale: dict[Path, os.stat_result], progress: Progress) -> Iterator[tuple[bytes, bool]]:
    if stale:
        progress(0, len(stale))
    work = sum(status.st_size + COST_OF_A_FILE for status in stale.values())
    if len(stale) < 2 or work < WORTH_SHARING:
        return map(_read, stale)
    return on_every_core(_read, list(stale), batch=max(1, len(stale) * WORTH_SHARING // (8 * work)))


def _read(path: Path) -> tuple[bytes, bool]:
    """What the file holds, and whether that may be cached."""
    try:
        timeline = Timeline.open(path)
    except CompanionError as error:
        # A file that the system refused, unlike a damaged one, may open next time.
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
