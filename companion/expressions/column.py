"""A value for each of some ticks, and where expressions get such values from."""

from collections.abc import Collection
from typing import NamedTuple, Protocol

import numpy as np


class Column(NamedTuple):
    values: np.ndarray
    """Whole numbers, floats, or text as objects. They mean nothing where `present` is false."""
    present: np.ndarray

    @classmethod
    def complete(cls, values: np.ndarray) -> "Column":
        return cls(values, np.ones(len(values), bool))

    @classmethod
    def unavailable(cls, length: int) -> "Column":
        return cls(np.zeros(length, np.int32), np.zeros(length, bool))

    @property
    def is_text(self) -> bool:
        return self.values.dtype.kind == "O"

    @property
    def is_float(self) -> bool:
        return self.values.dtype.kind == "f"

    def truth(self) -> np.ndarray:
        """As in Python, zero and empty text are false."""
        return self.values.astype(bool, copy=False)

    def holds(self) -> np.ndarray:
        """Where it is known to be true."""
        return np.asarray(self.truth() & self.present)

    def at(self, indices: np.ndarray | slice) -> "Column":
        return Column(self.values[indices], self.present[indices])

    def cells(self, missing: str | None) -> list[int | float | str | None]:
        if self.present.all():
            return list(self.values.tolist())
        return list(np.where(self.present, self.values.astype(object), np.array(missing, object)).tolist())

    def filled(self) -> np.ndarray:
        """A new array with NaN, or None among text, where a value is unavailable."""
        if self.present.all():
            return self.values.copy()
        return np.where(self.present, self.values, np.array(None if self.is_text else np.nan))


class Source(Protocol):
    """Named columns over the ticks of a recording."""

    def names(self) -> Collection[str]:
        """Those to offer to someone who is typing. `column` may know more."""

    def column(self, name: str, start: int, stop: int) -> Column | None:
        """None if there is no such name."""

    def possible_texts(self, name: str) -> Collection[str]:
        """Every text that a column can hold, or none if they are not known beforehand."""
        return ()

    def follows(self, start: int, stop: int) -> np.ndarray:
        """Whether each tick comes straight after the one held before it."""
