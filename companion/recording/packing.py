"""Rows, compressed. Most words keep or nearly keep their value from tick to tick, so differences are stored."""

import threading
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import zstandard

from companion.errors import CompanionError
from companion.game.rows import WORD

MAX_PACK_SIZE = 2**19
"""Unpacked bytes."""


class Pack(NamedTuple):
    rows: int
    words: int
    payload: bytes


class _Codecs(threading.local):
    """zstandard's contexts are costly to make and must not be shared between threads."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=3).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_codecs = _Codecs()


def compress(data: bytes) -> bytes:
    # zstandard's result keeps its worst-case buffer, as large as the input; a copy does not.
    return bytes(memoryview(_codecs.compress(data)))


def decompress(payload: bytes, limit: int) -> bytes:
    try:
        if not 0 <= zstandard.frame_content_size(payload) <= limit:
            raise CompanionError("The recording holds a part that is larger than the format allows.")
        return _codecs.decompress(payload)
    except zstandard.ZstdError as error:
        raise CompanionError("The recording holds a part that cannot be unpacked.") from error


def as_words(rows: Sequence[bytes]) -> np.ndarray:
    """A (rows, words) array. Shorter rows are padded with zeros."""
    size = max(map(len, rows))
    return np.frombuffer(b"".join([row.ljust(size, b"\0") for row in rows]), "<u4").reshape(-1, size // WORD)


def pack(rows: Sequence[bytes]) -> Pack:
    words = as_words(rows)
    differences = words.copy()
    differences[1:] -= words[:-1]
    return Pack(len(words), words.shape[1], compress(differences.T.tobytes()))


def pick(words: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The wanted (ascending) lines of a (words, rows) array; those past its end are zeros."""
    if wanted[-1] < len(words):
        return words.take(wanted, axis=0)
    return np.asarray(words.take(wanted, axis=0, mode="clip") * (wanted < len(words))[:, None])


def _differences(packed: Pack) -> np.ndarray:
    """A (words, rows) array: each word's first value, and then how it changed from row to row."""
    rows, words, payload = packed
    data = decompress(payload, rows * words * WORD)
    if len(data) != rows * words * WORD:
        raise CompanionError("The recording holds a part whose size is not the one it states.")
    return np.ndarray((words, rows), "<u4", data)


def changing_words(packs: Sequence[Pack]) -> set[int]:
    """Those that are not the same in every row. The differences show it, which is far quicker than unpacking."""
    changing: set[int] = set()
    beginnings = []
    for _, alike in groupby(sorted(packs, key=_shape), key=_shape):
        first, *others = alike
        merged = _differences(first).copy()
        beginning = merged[:, 0].copy()
        begins_otherwise = np.zeros(len(beginning), bool)
        for differences in map(_differences, others):
            merged |= differences
            begins_otherwise |= differences[:, 0] != beginning
        changing.update(np.flatnonzero(merged[:, 1:].any(axis=1) | begins_otherwise).tolist())
        beginnings.append(beginning.tobytes())
    if beginnings:
        changing.update(np.flatnonzero(np.ptp(as_words(beginnings), axis=0)).tolist())
    return changing


def _shape(packed: Pack) -> tuple[int, int]:
    return packed.words, packed.rows


def unpack(packs: Sequence[Pack], wanted: np.ndarray) -> np.ndarray:
    """The wanted words of every row in the packs, as a (wanted, rows) array."""
    parts = [pick(_differences(each), wanted) for each in packs]
    # One running sum serves all the packs once each pack's start is made a difference too.
    differences = np.concatenate(parts, axis=1)
    starts = np.cumsum([0, *(pack.rows for pack in packs[:-1])])
    differences[:, starts[1:]] -= np.add.reduceat(differences, starts, axis=1, dtype=np.uint32)[:, :-1]
    return np.cumsum(differences, axis=1, dtype=np.uint32, out=differences)
