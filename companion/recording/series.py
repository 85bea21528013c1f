"""Small questions about a column that has an entry for each tick."""

import numpy as np


def earlier(values: np.ndarray) -> np.ndarray:
    """For each tick, the value of the one before it; 0 for the first."""
    return np.concatenate((np.zeros(1, values.dtype), values))[:-1]


def true_stretches(where: np.ndarray) -> np.ndarray:
    """A row for each unbroken stretch of True: its first index, and the one after its last."""
    return np.flatnonzero(np.diff(where, prepend=False, append=False)).reshape(-1, 2)
