"""What the user has given names to: offsets, and derived channels. They apply to every recording, old ones too."""

from collections.abc import Mapping

import msgspec

from companion.errors import CompanionError
from companion.expressions.syntax import Expression, parse
from companion.game.rows import Field
from companion.game.watches import under_a_free_name
from companion.home.store import ListFile

GROUP = ("Named by you",)
MAX_CHANNELS = 100
MAX_CHANNEL_PARTS = 1000

Channels = Mapping[str, Expression]
"""Each may use those before it."""


class Channel(msgspec.Struct):
    name: str
    text: str = msgspec.field(name="is")

    def __post_init__(self) -> None:
        try:
            parse(self.text)
        except CompanionError as error:
            raise ValueError("not an expression") from error


FIELDS = ListFile("named-fields.json", Field)
CHANNELS = ListFile("derived-channels.json", Channel)


def load() -> list[Field]:
    return [under_a_free_name(each) for each in FIELDS.read()]


def load_channels() -> dict[str, Expression]:
    return parse_channels(CHANNELS.read())


def parse_channels(stored: list[Channel]) -> dict[str, Expression]:
    """Refuses more than can be worked out quickly. A channel costs as much as all those that it uses."""
    if len(stored) > MAX_CHANNELS:
        raise CompanionError(f"There can be at most {MAX_CHANNELS} derived channels: forget some.")
    channels = {each.name: parse(each.text) for each in stored}
    sizes: dict[str, int] = {}
    for name, expression in channels.items():
        size = expression.root.size + sum(sizes.get(used.casefold(), 0) for used in expression.names)
        if size > MAX_CHANNEL_PARTS:
            raise CompanionError(f"The channel {name!r} has over {MAX_CHANNEL_PARTS:,} parts, with those that it uses.")
        sizes[name.casefold()] = max(size, sizes.get(name.casefold(), 0))
    return channels
