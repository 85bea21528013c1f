"""The bytes of the game's objects, tick by tick."""

from collections.abc import Iterator

import numpy as np

from companion.errors import CompanionError
from companion.game.rows import WORD, Layout
from companion.recording.field_source import RAW_BLOCKS
from companion.recording.timeline import Timeline


def block_words(layout: Layout, block: str) -> range:
    """The words of a row that hold an object: first the one that says whether it could be read, then its bytes."""
    marker = layout.marker[block] // WORD
    return range(marker, marker + 1 + layout.blocks[block].padded_size // WORD)


def _tick_batches(timeline: Timeline, words: np.ndarray, start: int, stop: int) -> Iterator[tuple[int, np.ndarray]]:
    """Some words of a range of ticks, a few thousand ticks at a time, as (first tick's index, (words, ticks) array)."""
    rows = timeline.ticks.rows[start:stop]
    if len(rows):
        for first, batch in timeline.store.batches(words, int(rows[0]), int(rows[-1]) + 1):
            low, high = np.searchsorted(rows, np.array([first, first + batch.shape[1]], rows.dtype)).tolist()
            if high > low:
                yield start + low, batch if high - low == batch.shape[1] else batch.take(rows[low:high] - first, axis=1)


def raw_bytes(timeline: Timeline, block: str, start: int, stop: int) -> np.ma.MaskedArray:
    """A (ticks, bytes) array, masked in the ticks where the object could not be read."""
    if block not in RAW_BLOCKS:
        raise CompanionError(f"The object must be one of {', '.join(RAW_BLOCKS)}.")
    wanted = np.array(block_words(timeline.description.layout, block))
    words = np.empty((max(stop - start, 0), len(wanted)), "<u4")
    for first, batch in _tick_batches(timeline, wanted, start, stop):
        words[first - start : first - start + batch.shape[1]] = batch.T
    data = np.ascontiguousarray(words[:, 1:]).view(np.uint8)
    return np.ma.MaskedArray(data, np.repeat(words[:, :1] != 1, data.shape[1], axis=1))


def names_of_bytes(layout: Layout, block: str) -> dict[int, str]:
    """For each offset that lies within a named field, that field's name."""
    return {
        offset: field.name
        for field in reversed(layout.fields.values())
        if field.block == block
        for offset in range(field.offset, field.offset + field.type.size)
    }
