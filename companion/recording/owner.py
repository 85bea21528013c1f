"""The random id that marks a recording as this user's. It says nothing about the person or the computer."""

import secrets
from contextlib import suppress
from pathlib import Path

from companion.errors import CompanionError
from companion.files import read_bytes
from companion.home import folders, store
from companion.text import printable

ID_FILE = "owner-id.txt"
TAKE_THEM_BACK = "`edge-companion owner FILE --mine` on one of your recordings makes them all yours again."


def read_id(folder: Path) -> str | None:
    """None if the folder has none."""
    path = folder / ID_FILE
    if not path.is_file():
        return None
    text = read_bytes(path, store.MAX_SIZE).decode("utf-8-sig", "surrogateescape").strip()
    if printable(text) != text or not text.strip("0"):
        raise CompanionError(
            f"{path} is damaged, so your recordings look like a stranger's. Delete it; then {TAKE_THEM_BACK}"
        )
    return text


def this_user() -> str | None:
    """Made on first use. None if it is damaged or cannot be kept: a new id each time would disown files."""
    path = folders.settings() / ID_FILE
    with suppress(CompanionError, OSError):
        if not path.exists():
            with store.locked():
                if not path.exists():  # or another companion has just made it
                    store.save(path, secrets.token_hex(16).encode() + b"\n")
        return read_id(path.parent)
    return None
