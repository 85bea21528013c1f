"""The offsets that the user has given names to. They apply to every recording, old ones too."""

import json
from pathlib import Path

from companion import folders
from companion.errors import CompanionError, reason
from companion.files import read_bytes, whole_or_nothing
from companion.game.rows import Field
from companion.recording.description import MAX_DESCRIPTION_SIZE, field_from_json, field_to_json

GROUP = ("Named by you",)


def _path() -> Path:
    return folders.settings() / "named-fields.json"


def load() -> list[Field]:
    if not _path().is_file():
        return []
    try:
        return [field_from_json(each) for each in json.loads(read_bytes(_path(), MAX_DESCRIPTION_SIZE))]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CompanionError(f"{_path()} is damaged: mend it, or delete it to forget your named fields.") from error


def save(fields: list[Field]) -> None:
    try:
        _path().parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CompanionError(f"Cannot write {_path()}: {reason(error)}.") from error
    with whole_or_nothing(_path(), overwrite=True) as scratch:
        scratch.write_text(json.dumps([field_to_json(each) for each in fields], indent=1), "utf-8")
