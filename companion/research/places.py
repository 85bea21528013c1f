"""Which places in the raw bytes ever change, and how each might be read."""

from typing import NamedTuple

import numpy as np

from companion.game.rows import WORD, Field, Layout
from companion.memory.values import ValueType
from companion.recording.field_source import RAW_BLOCKS, place_name
from companion.recording.timeline import Timeline
from companion.research.raw_bytes import block_words, names_of_bytes, tick_batches

PLAUSIBLE_FLOATS = (1e-6, 1e8)
"""A whole number read as a float is almost always far smaller or far larger than this."""
PIECES = (("i16", 0), ("i16", 2), ("u8", 0), ("u8", 1), ("u8", 2), ("u8", 3))


class Reading(NamedTuple):
    """One way to read some bytes that change."""

    field: Field
    named: bool
    likeliest: bool
    """Otherwise it is a piece of a word, in case the word holds several small values."""


def readings(timeline: Timeline, ticks: int) -> list[Reading]:
    """Of every place that changes within the first so many ticks."""
    layout, found = timeline.description.layout, []
    moving_bits, largest = _survey(timeline, ticks)
    for block in RAW_BLOCKS:
        words = block_words(layout, block)[1:]
        alive = moving_bits[words].view(np.uint8) != 0
        for field in layout.fields.values():
            if field.block == block and field.type.numeric and alive[field.offset :][: field.type.size].any():
                found.append(Reading(field, named=True, likeliest=True))
        named = np.isin(np.arange(len(alive)), list(names_of_bytes(layout, block)))
        for offset in np.flatnonzero((alive & ~named).reshape(-1, WORD).any(axis=1)) * WORD:
            here, sample = slice(offset, offset + WORD), largest[words[offset // WORD]]
            found += _unnamed(block, int(offset), alive[here], named[here], sample)
    return found


def _survey(timeline: Timeline, ticks: int) -> tuple[np.ndarray, np.ndarray]:
    """For each word of a row, the bits that are not always the same, and its largest value."""
    layout: Layout = timeline.description.layout
    every_word = np.arange(max(block_words(layout, block).stop for block in RAW_BLOCKS))
    ever_set, largest = np.zeros((2, len(every_word)), "<u4")
    always_set = ~ever_set
    for _, batch in tick_batches(timeline, every_word, 0, ticks):
        for block in RAW_BLOCKS:
            words = block_words(layout, block)
            here, readable = slice(words.start, words.stop), batch[words.start] == 1
            values = batch[here] if readable.all() else batch[here][:, readable]
            if values.size:
                ever_set[here] |= np.bitwise_or.reduce(values, axis=1)
                always_set[here] &= np.bitwise_and.reduce(values, axis=1)
                largest[here] = np.maximum(largest[here], values.max(axis=1))
    return ever_set & ~always_set, largest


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
    beside_another = sample >> 24 not in (0, 0xFF)  # a small whole number begins with one of those bytes
    if moving == [2, 3]:
        return "i16", 2
    if len(moving) == 1 and (moving != [0] or beside_another):
        return "u8", moving[0]
    if moving == [0, 1] and beside_another:
        return "i16", 0
    return "i32", 0
