"""Whether a point is near a wall, without looking at each wall."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from operator import xor
from typing import NamedTuple


class Wall(NamedTuple):
    """A rectangle of pixels, both corners included."""

    x0: int
    y0: int
    x1: int
    y1: int


class _Spans:
    """Which of some inclusive spans cover a coordinate, as one bit for each span."""

    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        toggled: defaultdict[int, int] = defaultdict(int)
        for index, (low, high) in enumerate(spans):
            toggled[low] ^= 1 << index
            toggled[high + 1] ^= 1 << index
        self._edges = sorted(toggled)
        self._between_edges = list(accumulate((toggled[edge] for edge in self._edges), xor, initial=0))

    def covering(self, coordinate: int) -> int:
        return self._between_edges[bisect_right(self._edges, coordinate)]


class WallMap:
    def __init__(self, walls: Sequence[Wall], reach: int) -> None:
        self._across = _Spans((wall.x0 - reach, wall.x1 + reach) for wall in walls)
        self._down = _Spans((wall.y0 - reach, wall.y1 + reach) for wall in walls)

    def touches(self, x: int, y: int) -> bool:
        """Whether one wall is within reach on both axes."""
        return self._across.covering(x) & self._down.covering(y) != 0
