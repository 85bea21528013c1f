"""The user's small files. Every change to one is made under one lock, to what the file holds at that moment."""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from companion.errors import CompanionError
from companion.files import read_bytes, try_lock, whole_or_nothing
from companion.home import folders

MAX_SIZE = 32 * 2**20
LOCK_PATIENCE = 30
"""Seconds."""
Item = TypeVar("Item")


@contextmanager
def locked() -> Iterator[None]:
    """Keeps every other companion and thread from changing the user's files. It cannot be taken twice over."""
    with ExitStack() as held:
        with suppress(OSError):  # where the lock cannot be made, the writing that follows says what is wrong
            folders.settings().mkdir(parents=True, exist_ok=True)
            lock = held.enter_context((folders.settings() / ".lock").open("ab"))
            deadline = time.monotonic() + LOCK_PATIENCE
            while not try_lock(lock):
                if time.monotonic() > deadline:
                    raise CompanionError("Another companion is stuck while saving the settings: close it.")
                time.sleep(0.01)
        yield


def save(path: Path, content: bytes) -> None:
    """Call it while `locked`. A file that is a link stays one."""
    with whole_or_nothing(path.resolve(), overwrite=True) as scratch:
        scratch.write_bytes(content)


def remember(name: str, content: bytes) -> None:
    """For a choice that can be asked for again if it cannot be kept."""
    with suppress(CompanionError), locked():
        save(folders.settings() / name, content)


def recall(name: str) -> bytes:
    with suppress(CompanionError):
        return read_bytes(folders.settings() / name, MAX_SIZE)
    return b""


class ListFile(Generic[Item]):
    """A JSON file that holds a list of items: as the whole file, or under the key `within`."""

    def __init__(self, name: str, kind: type[Item], within: str = "") -> None:
        self._name = name
        self._kind = kind
        self._within = within

    def read(self, folder: Path | None = None) -> list[Item]:
        """From the settings, unless another folder is given."""
        return self._load(self._path(folder))[2]

    def read_everywhere(self) -> list[Item]:
        """With what was said inside Steam's sandboxes, which comes first."""
        return [item for folder in reversed(folders.all_settings()) for item in self.read(folder)]

    @contextmanager
    def editing(self, folder: Path | None = None) -> Iterator[list[Item]]:
        """Yields the items, to add to, remove from or change in place. All else is saved as it was found."""
        path = self._path(folder)
        with locked():
            document, records, items = self._load(path)
            found = {
                id(item): (item, record, msgspec.to_builtins(item)) for item, record in zip(items, records, strict=True)
            }
            yield items
            records.clear()
            for item in items:
                _, record, before = found.get(id(item), (item, {}, {}))
                now = msgspec.to_builtins(item)
                records.append(record | {key: now[key] for key in now if key not in before or now[key] != before[key]})
            save(path, json.dumps(document, indent=1).encode())

    def _path(self, folder: Path | None) -> Path:
        return (folder or folders.settings()) / self._name

    def _load(self, path: Path) -> tuple[Any, list[dict[str, Any]], list[Item]]:
        """The whole document, the list within it, and that list's items."""
        try:
            if path.exists():
                document = json.loads(read_bytes(path, MAX_SIZE))
            else:
                document = {self._within: []} if self._within else []
            records = document[self._within] if self._within else document
            return document, records, msgspec.convert(records, list[self._kind], str_keys=True)  # type: ignore[name-defined]
        except (msgspec.DecodeError, ValueError, TypeError, KeyError, RecursionError, OSError) as error:
            raise CompanionError(f"{path} is damaged: mend it or delete it.") from error
