"""The small files in the settings that hold what the user said about attempts. Unlike the index they are no cache."""

import hashlib
import json
from collections.abc import Callable
from typing import Any, TypeVar

from companion import folders
from companion.errors import CompanionError, reason
from companion.files import read_bytes, read_text, whole_or_nothing

T = TypeVar("T")
MAX_SIZE = 32 * 2**20


def load(name: str, parse: Callable[[Any], T]) -> list[T]:
    """A damaged file is an error, so that nothing is ever saved over it."""
    path = folders.settings() / name
    if not path.exists():
        return []
    try:
        return [parse(each) for each in exactly(json.loads(read_text(path, MAX_SIZE)), list)]
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise CompanionError(f"{name} in the settings folder is damaged: mend it or delete it.") from error


def save(name: str, items: list[dict[str, Any]]) -> None:
    try:
        folders.settings().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CompanionError(f"Cannot make the settings folder: {reason(error)}.") from error
    with whole_or_nothing(folders.settings() / name, overwrite=True) as scratch:
        scratch.write_text(json.dumps(items, indent=1), "utf-8")


def stamp(*names: str) -> list[bytes]:
    """Differs whenever one of the files has changed."""
    stamps = []
    for name in names:
        try:
            stamps.append(hashlib.sha256(read_bytes(folders.settings() / name, MAX_SIZE)).digest())
        except CompanionError:
            stamps.append(b"")
    return stamps


def exactly(value: Any, kind: type[T]) -> T:
    if type(value) is not kind:
        raise TypeError(kind)
    return value
