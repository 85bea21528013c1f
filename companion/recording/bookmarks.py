"""Bookmarks, in a small file beside their recording. The recording itself is never changed."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from companion.errors import CompanionError
from companion.files import read_text, whole_or_nothing

MAX_FILE_BYTES = 2**22
MAX_NOTE_LENGTH = 500


class Bookmark(NamedTuple):
    row: int
    """The tick's index in the recording, from 0."""
    tick: int
    """The game's counter there, which tells whether the recording is still the same one."""
    note: str


def path_beside(recording: Path) -> Path:
    return recording.with_suffix(".bookmarks.json")


def load(recording: Path) -> list[Bookmark]:
    path = path_beside(recording)
    if not path.is_file():
        return []
    damaged = CompanionError(f"{path.name} is damaged, so the bookmarks cannot be read or saved: mend it or delete it.")
    try:
        found = [Bookmark(**entry) for entry in json.loads(read_text(path, MAX_FILE_BYTES))["bookmarks"]]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise damaged from None
    if any(tuple(map(type, bookmark)) != (int, int, str) for bookmark in found):
        raise damaged
    return found


def save(recording: Path, bookmarks: Iterable[Bookmark]) -> None:
    path, entries = path_beside(recording), [bookmark._asdict() for bookmark in sorted(bookmarks)]
    with whole_or_nothing(path, overwrite=True) as scratch:
        scratch.write_text(json.dumps({"bookmarks": entries}, indent=1) + "\n", "utf-8")
