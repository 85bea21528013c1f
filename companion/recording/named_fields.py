"""What the user has given names to: offsets, and derived channels. They apply to every recording, old ones too."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from companion import folders
from companion.errors import CompanionError, reason
from companion.expressions.syntax import Expression, parse
from companion.files import read_bytes, whole_or_nothing
from companion.game.rows import Field
from companion.game.watches import under_a_free_name
from companion.recording.description import MAX_DESCRIPTION_SIZE, field_from_json, field_to_json

GROUP = ("Named by you",)
FIELDS_FILE, CHANNELS_FILE = "named-fields.json", "derived-channels.json"
MAX_CHANNELS, MAX_CHANNEL_PARTS = 100, 1000

Channels = Mapping[str, Expression]
"""Each may use those before it."""
Named = TypeVar("Named")


def load() -> list[Field]:
    stored = _load(FIELDS_FILE, "named fields", lambda content: [field_from_json(each) for each in content])
    return [under_a_free_name(each) for each in stored]


def save(fields: list[Field]) -> None:
    _save(FIELDS_FILE, [field_to_json(each) for each in fields])


def load_channels() -> dict[str, Expression]:
    channels = _load(CHANNELS_FILE, "channels", lambda content: {each["name"]: parse(each["is"]) for each in content})
    _check_sizes(channels)
    return channels


def save_channels(channels: Channels) -> None:
    _check_sizes(channels)
    _save(CHANNELS_FILE, [{"name": name, "is": expression.text} for name, expression in channels.items()])


def _check_sizes(channels: Channels) -> None:
    """A channel costs as much as all those that it uses."""
    if len(channels) > MAX_CHANNELS:
        raise CompanionError(f"There can be at most {MAX_CHANNELS} derived channels: forget some.")
    sizes: dict[str, int] = {}
    for name, expression in channels.items():
        size = expression.root.size + sum(sizes.get(used.casefold(), 0) for used in expression.names)
        if size > MAX_CHANNEL_PARTS:
            raise CompanionError(f"The channel {name!r} has over {MAX_CHANNEL_PARTS:,} parts, with those that it uses.")
        sizes[name.casefold()] = max(size, sizes.get(name.casefold(), 0))


def _load(file: str, what: str, convert: Callable[[Any], Named]) -> Named:
    path: Path = folders.settings() / file
    text = read_bytes(path, MAX_DESCRIPTION_SIZE) if path.is_file() else b"[]"
    try:
        return convert(json.loads(text))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, OverflowError, CompanionError) as error:
        raise CompanionError(f"{path} is damaged: mend it, or delete it to forget your {what}.") from error


def _save(file: str, content: object) -> None:
    path = folders.settings() / file
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CompanionError(f"Cannot write {path}: {reason(error)}.") from error
    with whole_or_nothing(path, overwrite=True) as scratch:
        scratch.write_text(json.dumps(content, indent=1), "utf-8")
