"""Which places in the raw bytes ever change, and how each might be read."""

from typing import NamedTuple

import numpy as np

from companion.game.rows import WORD, Field
from companion.memory.values import ValueType
from companion.recording.field_source import RAW_BLOCKS, place_name
from companion.recording.packing import changing_words
from companion.recording.timeline import Timeline
from companion.research.raw_bytes import block_words, names_of_bytes

PLAUSIBLE_FLOATS = (1e-6, 1e8)
"""A whole number read as a float is almost always far smaller or far larger than this."""
PIECES = (("i16", 0), ("i16", 2), ("u8", 0), ("u8", 1), ("u8", 2), ("u8", 3))


class Reading(NamedTuple):
    """One way to read some bytes that change."""

    field: Field
    named: bool
    likeliest: bool
    """Otherwise it is a piece of a word, in case the word holds several small values."""


def readings(timeline: Timeline) -> list[Reading]:
    """Of every place that changes. Their words are left unpacked in the timeline."""
    ticks, layout, found = timeline.ticks, timeline.description.layout, []
    changing = changing_words(timeline.store.packs())
    blocks = {block: block_words(layout, block) for block in RAW_BLOCKS}
    ticks.load_words({word for words in blocks.values() for word in words if word in changing or word == words[0]})
    for block, (marker, *words) in blocks.items():
        readable = ticks.word(marker) == 1
        kept = slice(None) if readable.all() else readable
        moving_bits, largest = np.zeros((2, len(words)), "<u4")
        for number, word in enumerate(words):
            if word in changing and len(values := ticks.word(word)[kept]):
                moving_bits[number] = np.bitwise_or.reduce(values) & ~np.bitwise_and.reduce(values)
                largest[number] = values.max()
        alive = moving_bits.view(np.uint8) != 0
        for field in layout.fields.values():
            if field.block == block and field.type.numeric and alive[field.offset :][: field.type.size].any():
                found.append(Reading(field, named=True, likeliest=True))
        named = np.isin(np.arange(len(alive)), list(names_of_bytes(layout, block)))
        for number in np.flatnonzero((alive & ~named).reshape(-1, WORD).any(axis=1)).tolist():
            here = slice(number * WORD, (number + 1) * WORD)
            found += _unnamed(block, here.start, alive[here], named[here], largest[number])
    return found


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
