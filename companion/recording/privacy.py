"""What a Cheat Engine table can reach that may be personal: text, byte arrays, and keys other than the game's.

Such values are shown live. They are stored or exported only if the user asks for it each time.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from companion.game.build import STANDARD_BUILD
from companion.game.layout import KEYBOARD, STANDARD
from companion.game.rows import IS_TICK, WORD, Block, Layout
from companion.memory.chains import Chain
from companion.recording.columns import FLAGS_WORD
from companion.recording.description import Description
from companion.recording.timeline import Timeline


def _object_of(chain: Chain) -> Chain:
    """The chain to offset 0 of whatever this one ends in."""
    return chain.shifted(-chain.end)


def _extent(block: Block) -> range:
    """A block's offsets within that object."""
    start = block.chain.end + block.start
    return range(start, start + block.size)


_MODULE = Chain(0)
_GAME_OBJECTS = {block.chain for block in STANDARD.blocks.values()}


def _table_blocks(layout: Layout) -> list[Block]:
    return [block for name, block in layout.blocks.items() if name not in STANDARD.blocks]


def private_blocks(description: Description) -> set[str]:
    """The blocks that overlap text, a byte array or the keyboard, by their addresses or as found during capture."""
    layout = description.layout
    blocks = _table_blocks(layout)
    texts = {field.block for field in layout.fields.values() if not field.type.numeric}
    personal = defaultdict(list, {_MODULE: [KEYBOARD]})
    for block in blocks:
        if block.name in texts:
            personal[_object_of(block.chain)].append(_extent(block))
    named = {field.block for field in layout.fields.values()}
    # A block that has lost its fields, as when its table is closed, could hold anything.
    found = {block.name for block in blocks} & {*(description.private or ()), *(layout.blocks.keys() - named)}
    for block in blocks:
        own = _extent(block)
        if any(own.start < other.stop and other.start < own.stop for other in personal[_object_of(block.chain)]):
            found.add(block.name)
    return found


class Private(NamedTuple):
    blocks: set[str]
    fields: list[str]
    """Those in the blocks that have a value somewhere in the timeline."""


def private_in(timeline: Timeline) -> Private:
    """What to leave out when a timeline is shared."""
    description = timeline.description
    in_ticks, between_ticks = _readable_blocks(timeline)
    blocks = private_blocks(description)
    if description.private is None:
        blocks.update(_may_be_private(description, between_ticks))
    held = blocks & (in_ticks | between_ticks)
    return Private(blocks, [name for name, field in description.layout.fields.items() if field.block in held])


def _may_be_private(description: Description, read_between_ticks: set[str]) -> Iterator[str]:
    """An older recording does not say where its pointer chains and absolute addresses led.

    In the usual build its recorder read the keyboard only with a tick, so a block that was also read between
    ticks is something else. In a moved build it did not know where the keyboard was. And any of them may have
    led into one of the table's texts.
    """
    moved = any(build.world_pointer != STANDARD_BUILD.world_pointer for build in description.builds)
    has_texts = any(
        not field.type.numeric and field.block not in STANDARD.blocks for field in description.layout.recorded_fields
    )
    for block in _table_blocks(description.layout):
        if _object_of(block.chain) not in _GAME_OBJECTS and (
            moved or has_texts or block.name not in read_between_ticks
        ):
            yield block.name


def _readable_blocks(timeline: Timeline) -> tuple[set[str], set[str]]:
    """The table's blocks that were read in some tick, and those read in some row between ticks."""
    layout = timeline.description.layout
    store = timeline.store
    names = np.array([block.name for block in _table_blocks(layout)], object)
    in_ticks: set[str] = set()
    between_ticks: set[str] = set()
    if len(names):
        wanted = np.array([FLAGS_WORD, *(layout.marker[name] // WORD for name in names)])
        for _, words in store.batches(wanted, 0, len(store)):
            is_tick = words[0] & IS_TICK != 0
            readable = words[1:] == 1
            in_ticks.update(names[readable[:, is_tick].any(axis=1)])
            between_ticks.update(names[readable[:, ~is_tick].any(axis=1)])
    return in_ticks, between_ticks


def spans_of(layout: Layout, blocks: Iterable[str]) -> list[slice]:
    """Where blocks lie in a row, each with the word that says it could be read."""
    return [slice(layout.marker[name], layout.marker[name] + WORD + layout.blocks[name].padded_size) for name in blocks]


def blanked(row: bytes, spans: list[slice]) -> bytes:
    """The row as if those blocks could not be read."""
    if not spans:
        return row
    data = bytearray(row)
    for span in spans:
        data[span] = bytes(len(data[span]))
    return bytes(data)
