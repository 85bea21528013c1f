"""Columns that have an entry for each tick: keeping them as they grow, and small questions about them."""

import numpy as np
from numpy.typing import DTypeLike


class Growing:
    """Several columns of one type and length. Appending costs the same however long they are."""

    def __init__(self, columns: int, dtype: DTypeLike, reserve: int = 0) -> None:
        self._room = np.empty((columns, max(reserve, 1024)), dtype)
        self.length = 0

    @property
    def data(self) -> np.ndarray:
        """A (columns, length) view, good until the next change."""
        return self._room[:, : self.length]

    def column(self, index: int) -> np.ndarray:
        return self._room[index, : self.length]

    def reserve(self, length: int) -> None:
        if length > self._room.shape[1]:
            # By an eighth, since huge pages make the spare room as real as the rest.
            room = np.empty((len(self._room), max(length, self.length * 9 // 8)), self._room.dtype)
            room[:, : self.length] = self.data
            self._room = room

    def append(self, values: np.ndarray) -> None:
        end = self.length + values.shape[-1]
        self.reserve(end)
        self._room[:, self.length : end] = values
        self.length = end

    def truncate(self, length: int) -> None:
        self.length = min(self.length, length)


def earlier(values: np.ndarray) -> np.ndarray:
    """For each tick, the value of the one before it; 0 for the first."""
    return np.concatenate((np.zeros(1, values.dtype), values))[:-1]


def true_stretches(where: np.ndarray) -> np.ndarray:
    """A row for each unbroken stretch of True: its first index, and the one after its last."""
    return np.flatnonzero(np.diff(where, prepend=False, append=False)).reshape(-1, 2)
