"""Handing Qt many lines, points or rectangles at once, with no Python object for each."""

from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from shiboken6 import Shiboken


class Shapes:
    """To Qt each of these is just a few doubles, so it can read a row of an array as one."""

    def __init__(self, kind: type, numbers_each: int) -> None:
        self._kind = kind
        self._numbers = np.empty((0, numbers_each))
        self._first: object = None

    def of(self, first: np.ndarray, *others: np.ndarray | float) -> tuple[Any, int]:
        """The arguments for a painter's `drawLines`, `drawPoints` or `drawRects`. They are good until the next call."""
        count = len(first)
        if count > len(self._numbers):
            self._numbers = np.empty((2 * count, self._numbers.shape[1]))
            self._first = Shiboken.wrapInstance(self._numbers.ctypes.data, self._kind)
        for place, column in enumerate((first, *others)):
            self._numbers[:count, place] = column
        return self._first, count


LINES, POINTS, RECTANGLES = Shapes(QLineF, 4), Shapes(QPointF, 2), Shapes(QRectF, 4)
