"""All of a player's attempts, across recordings."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from companion import folders
from companion.errors import CompanionError
from companion.files import whole_or_nothing
from companion.recording.timeline import Timeline
from companion.recording.writer import SUFFIX
from companion.runs.attempts import Attempt, Ending, find_attempts

CACHE_NAME = "attempts-1.json"
"""Change the number whenever attempts are cut or described differently."""


class Entry(NamedTuple):
    path: Path
    attempt: Attempt


@dataclass
class Library:
    entries: list[Entry] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    losses: list[str] = field(default_factory=list)


def own_recordings() -> list[Path]:
    return sorted(folders.recordings().rglob(f"*{SUFFIX}"), key=str)


def load_library(paths: Sequence[Path], progress: Callable[[int, int], None] = lambda done, total: None) -> Library:
    """The index on disk is only a cache: a file is read again whenever its size or time has changed."""
    cache, library, changed = _read_cache(), Library(), False
    for done, path in enumerate(paths):
        key, stamp = str(path.absolute()), None
        with suppress(OSError):
            status = path.stat()
            stamp = [status.st_size, status.st_mtime_ns]
        known = _cached(cache.get(key), stamp)
        if known is None:
            progress(done, len(paths))
            try:
                timeline = Timeline.open(path)
                known = find_attempts(timeline), timeline.losses
            except CompanionError as error:
                library.unreadable.append(str(error))
                continue
            cache[key], changed = [stamp, [vars(each) for each in known[0]], known[1]], True
        library.entries += [Entry(path, attempt) for attempt in known[0]]
        library.losses += [f"{path.name}: {loss}" for loss in known[1]]
    if changed:
        _write_cache(cache)
    return library


def _cached(record: Any, stamp: list[int] | None) -> tuple[list[Attempt], list[str]] | None:
    with suppress(TypeError, ValueError, IndexError, KeyError):
        if stamp and record[0] == stamp:
            return list(map(_attempt, record[1])), record[2]
    return None


def _attempt(values: dict[str, Any]) -> Attempt:
    values = dict(values, ending=Ending(values["ending"]), splits=tuple(map(tuple, values["splits"])))
    return Attempt(**values)


def _read_cache() -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folders.cache() / CACHE_NAME).read_bytes()))
    return {}


def _write_cache(cache: dict[str, Any]) -> None:
    with suppress(OSError, CompanionError):
        folders.cache().mkdir(parents=True, exist_ok=True)
        with whole_or_nothing(folders.cache() / CACHE_NAME, overwrite=True) as scratch:
            scratch.write_text(json.dumps({path: each for path, each in cache.items() if Path(path).exists()}))


def by_level(entries: Iterable[Entry]) -> dict[int | None, list[Entry]]:
    levels: dict[int | None, list[Entry]] = {}
    for entry in entries:
        levels.setdefault(entry.attempt.level_id, []).append(entry)
    return levels
