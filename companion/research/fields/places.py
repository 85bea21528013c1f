"""Which places in the raw bytes ever change, and how each might be read."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from companion.game.rows import WORD, Field, Layout
from companion.memory.values import ValueType
from companion.recording.field_source import RAW_BLOCKS, place_name
from companion.recording.packing import changing_words
from companion.recording.timeline import Timeline
from companion.research.fields.raw_bytes import block_words

PLAUSIBLE_FLOATS = (1e-6, 1e8)
"""A whole number read as a float is almost always far smaller or far larger than this."""
PIECES = (("i16", 0), ("i16", 2), ("u8", 0), ("u8", 1), ("u8", 2), ("u8", 3))
BYTES_AT_ONCE = 2**27
"""Of unpacked words. All that change in ten hours would fill half a gigabyte."""


class Reading(NamedTuple):
    """One way to read some bytes that change."""

    field: Field
    named: bool
    likeliest: bool
    """Otherwise it is a piece of a word, in case the word holds several small values."""


def readings(timeline: Timeline) -> Iterator[tuple[Reading, np.ndarray]]:
    """Of every place that changes, each with its value in every tick."""
    layout, changing = timeline.description.layout, changing_words(timeline.store.packs())
    blocks = {block: block_words(layout, block) for block in RAW_BLOCKS}
    markers = {words[0] for words in blocks.values()}
    wanted = [(block, word) for block, words in blocks.items() for word in words[1:] if word in changing]
    at_once = max(BYTES_AT_ONCE // (WORD * len(timeline) + 1), 1)
    seen = set[Field]()
    for first in range(0, len(wanted), at_once):
        some = wanted[first : first + at_once]
        # If they all fit at once the timeline keeps them, for the next search.
        ticks = timeline.ticks if len(wanted) <= at_once else timeline.ticks.part(0, len(timeline), ())
        ticks.load_words(markers | {word for _, word in some})
        for block, word in some:
            readable = ticks.word(blocks[block][0]) == 1
            for reading in _of_word(layout, block, (word - blocks[block][1]) * WORD, ticks.word(word)[readable]):
                if reading.field not in seen:  # a field may lie in two words
                    seen.add(reading.field)
                    # A view would keep all of these words in memory while the next are unpacked.
                    yield reading, ticks.unnamed(reading.field, 0, len(timeline))[0].copy()


def _of_word(layout: Layout, block: str, offset: int, values: np.ndarray) -> Iterator[Reading]:
    moving_bits = np.bitwise_or.reduce(values, keepdims=True) & ~np.bitwise_and.reduce(values)
    alive, named = moving_bits.view(np.uint8) != 0, np.zeros(WORD, bool)
    for field in layout.fields.values():
        inside = slice(max(field.offset - offset, 0), max(field.offset + field.type.size - offset, 0))
        if field.block == block:
            named[inside] = True
            if field.type.numeric and alive[inside].any():
                yield Reading(field, named=True, likeliest=True)
    if (alive & ~named).any():
        yield from _unnamed(block, offset, alive, named, values.max())


def _unnamed(block: str, offset: int, alive: np.ndarray, named: np.ndarray, sample: np.uint32) -> list[Reading]:
    likeliest = None if named.any() else _likeliest(alive, sample)
    found = []
    for kind, shift in dict.fromkeys([likeliest, *PIECES] if likeliest else PIECES):
        field = Field(place_name(block, offset + shift, kind), block, offset + shift, ValueType(kind))
        covered = slice(shift, shift + field.type.size)
        moving = int(alive[covered].sum())
        if (kind, shift) == likeliest:
            found.append(Reading(field, named=False, likeliest=True))
        elif moving == field.type.size and not named[covered].any() and (not likeliest or moving < alive.sum()):
            found.append(Reading(field, named=False, likeliest=False))
    return found


def _likeliest(alive: np.ndarray, sample: np.uint32) -> tuple[str, int]:
    """The type of a word's value, and the byte of the word at which it starts."""
    moving = np.flatnonzero(alive).tolist()
    if alive[2] and PLAUSIBLE_FLOATS[0] < abs(sample.view(np.float32)) < PLAUSIBLE_FLOATS[1]:
        return "f32", 0
    # The top byte of a small whole number is 0 or FF. Anything else suggests a second value in the same word.
    beside_another = sample >> 24 not in (0, 0xFF)
    if moving == [2, 3]:
        return "i16", 2
    if len(moving) == 1 and (moving != [0] or beside_another):
        return "u8", moving[0]
    if moving == [0, 1] and beside_another:
        return "i16", 0
    return "i32", 0
