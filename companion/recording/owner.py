"""The random id that marks a recording as this user's. It says nothing about the person or the computer."""

import secrets
from contextlib import suppress

from companion import folders
from companion.errors import CompanionError
from companion.files import read_text, whole_or_nothing
from companion.recording.description import MAX_NAME_LENGTH, tidy_name

MAX_FILE_SIZE = 4096


def this_user() -> str | None:
    """Made on first use and kept in the settings. None if it cannot be kept: a new id each time would disown files."""
    path = folders.settings() / "owner-id.txt"
    with suppress(OSError, CompanionError):  # another companion may have just made it
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with whole_or_nothing(path, overwrite=False) as scratch:
                scratch.write_text(secrets.token_hex(16) + "\n", "utf-8")
    with suppress(CompanionError):
        return tidy_name(read_text(path, MAX_FILE_SIZE))[:MAX_NAME_LENGTH] or None
    return None
