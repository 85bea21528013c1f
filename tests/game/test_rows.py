"""All of a row's values at once."""

import struct

from companion.game.rows import PRESENT, Block, Field, Layout
from companion.memory.chains import Chain
from companion.memory.values import ValueType


def test_fields_of_every_kind_may_overlap_come_in_any_order_or_be_unreadable():
    places = {
        "float": ("here", 8, ValueType("f32")),
        "whole": ("here", 0, ValueType("i32")),
        "its second byte": ("here", 1, ValueType("u8")),
        "short": ("here", 6, ValueType("u16")),
        "text": ("here", 12, ValueType("text", 4)),
        "unread": ("gone", 0, ValueType()),
        "past the end": ("later", 0, ValueType()),
    }
    blocks = [Block(name, Chain(0), ((0, 16),)) for name in ("here", "gone", "later")]
    layout = Layout(blocks, [Field(name, *place) for name, place in places.items()])
    row = bytes(8) + PRESENT + struct.pack("<i2xHf4s", -2, 40000, 1.5, b"ab") + bytes(20)
    assert list(layout.values(row).items()) == list(zip(places, [1.5, -2, 255, 40000, "ab", None, None], strict=True))
