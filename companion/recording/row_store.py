"""Every raw row of a timeline, kept compressed: ten hours of them would fill over a gigabyte."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from companion.game.rows import WORD
from companion.recording.packing import MAX_PACK_SIZE, Pack, as_words, pack, pick, unpack

MAX_LOOSE_ROWS = 128
BATCH_ROWS = 4096
BATCH_WORDS = 2**21


class RowStore:
    def __init__(self, packs: Sequence[Pack] = ()) -> None:
        self._packs = list(packs)
        self._starts = [0, *accumulate(each.rows for each in packs)]
        self._loose: list[bytes] = []

    def __len__(self) -> int:
        return self._starts[-1] + len(self._loose)

    def append(self, row: bytes) -> None:
        # Packing before the append keeps the newest row loose, so that it can be taken back.
        if len(self._loose) >= min(MAX_LOOSE_ROWS, MAX_PACK_SIZE // len(row)):
            self._packs.append(pack(self._loose))
            self._starts.append(len(self))
            self._loose = []
        self._loose.append(row)

    def packs(self) -> list[Pack]:
        """Every row so far. Another thread may make a timeline of its own from them."""
        return [*self._packs, pack(self._loose)] if self._loose else list(self._packs)

    def drop_last(self) -> None:
        self._loose.pop()

    def row(self, index: int, words: int) -> bytes:
        if index >= self._starts[-1]:
            return self._loose[index - self._starts[-1]].ljust(words * WORD, b"\0")
        return next(self.batches(np.arange(words), index, index + 1))[1].tobytes()

    def rows(self, start: int, stop: int, words: int) -> Iterator[bytes]:
        for _, batch in self.batches(np.arange(words), start, stop):
            yield from (row.tobytes() for row in np.ascontiguousarray(batch.T))

    def batches(self, wanted: np.ndarray, start: int, stop: int) -> Iterator[tuple[int, np.ndarray]]:
        """The wanted words of a range of rows, as (first row, (wanted, rows) array) in order."""
        starts = self._starts
        most = min(BATCH_ROWS, BATCH_WORDS // len(wanted))
        while start < min(stop, packed := starts[-1]):  # capture may add a pack between two batches
            first = bisect_right(starts, start) - 1
            last = bisect_right(starts, min(stop, packed, start + most) - 1)
            end = min(stop, starts[last])
            words = unpack(self._packs[first:last], wanted)
            yield start, words[:, start - starts[first] : end - starts[first]]
            start = end
        if start < stop:
            yield start, pick(as_words(self._loose[start - packed : stop - packed]).T, wanted)
