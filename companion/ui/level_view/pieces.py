"""Things to draw, as arrays, and the drawing of them from the furthest to the nearest."""

import operator
from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPainter

from companion.ui.level_view import looks
from companion.ui.level_view.camera import Camera, Projection
from companion.ui.level_view.colours import Colours
from companion.ui.level_view.scene import Figure
from companion.ui.level_view.sprites import Easel, Look

POSITION, PIXEL, DEPTH, LOOK, SOLID, COLUMNS = slice(0, 3), slice(3, 5), 5, 6, 7, 8
"""The columns of the row that a piece is placed as."""
GLASS = 0
"""The number of the look that a block takes while it hides the cube."""
OVERHANG, BLOCK_OVERHANG = 4, 2.2
"""No picture, and no block's, reaches further from its position than this many times the scale."""
MOST_BYTES = 48 * 2**20
"""For the pictures. A rolling cube has hundreds of poses, each of about 48 bytes times the square of the scale."""


class Pieces(NamedTuple):
    positions: np.ndarray
    """(n, 3)."""
    order: np.ndarray
    """(n, 3): the place whose depth decides when each is drawn. A block's is its position."""
    kinds: np.ndarray
    """For each, an index into `looks`."""
    looks: Sequence[Look]
    solid: bool = False
    """Whether they are blocks, which fade when they hide the cube."""


def hiding(blocks: np.ndarray, cube: Figure, *, from_above: bool) -> np.ndarray:
    """Which of the blocks cover much of the cube."""
    x, y, z = (blocks + (0.5 - cube.centre())).T
    if from_above:
        return np.asarray((z > 0.5) & (np.maximum(abs(x), abs(y)) < 0.4 + cube.size / 2))
    # The eye is along (1, 1, 1), so a block is in the way when its three offsets are positive and much alike.
    least, most = np.minimum(np.minimum(x, y), z), np.maximum(np.maximum(x, y), z)
    return np.asarray((least > -0.5) & (most - least < 0.9 + 0.6 * cube.size) & (x + y + z > 1.6 * cube.size))


class Canvas:
    """Draws at one zoom and in one theme, and keeps what it can from frame to frame."""

    def __init__(self, projection: Projection, colours: Colours) -> None:
        self.projection, self.colours = projection, colours
        self._sprite = lru_cache(int(MOST_BYTES / 48 / projection.scale**2))(Easel(projection, colours).sprite)
        self._still: Sequence[Pieces] = ()
        self._still_rows, self._still_looks = self._place((), [(looks.glass,)])

    def draw(
        self, painter: QPainter, still: Sequence[Pieces], moving: Sequence[Pieces], camera: Camera, cube: Figure | None
    ) -> None:
        if len(still) != len(self._still) or not all(map(operator.is_, still, self._still)):
            self._still = still
            self._still_rows, self._still_looks = self._place(still, [(looks.glass,)])
        more, every_look = self._place(moving, self._still_looks)
        rows, origin = np.concatenate((self._still_rows, more)), camera.origin
        beyond_the_edge = np.maximum(*(abs(rows[:, PIXEL] + (origin - camera.size / 2)) - camera.size / 2).T)
        rows = rows[beyond_the_edge < np.where(rows[:, SOLID], BLOCK_OVERHANG, OVERHANG) * self.projection.scale + 2]
        rows = rows[rows[:, DEPTH].argsort(kind="stable")]

        kinds = rows[:, LOOK].astype(int)
        if cube is not None:
            in_the_way = hiding(rows[:, POSITION], cube, from_above=self.projection.from_above)
            kinds[in_the_way & (rows[:, SOLID] == 1)] = GLASS
        used = np.bincount(kinds).nonzero()[0]
        sprites = [self._sprite(every_look[kind]) for kind in used.tolist()]
        numbers = used.searchsorted(kinds)
        corners = np.array([(sprite.left, sprite.top) for sprite in sprites]).reshape(-1, 2)
        lefts, tops = (rows[:, PIXEL] + origin + corners[numbers]).astype(int).T.tolist()
        images = map([sprite.image for sprite in sprites].__getitem__, numbers.tolist())
        # A loop written in Python would cost as much as the drawing itself.
        deque(map(painter.drawImage, lefts, tops, images), maxlen=0)

    def _place(self, layers: Sequence[Pieces], earlier_looks: list[Look]) -> tuple[np.ndarray, list[Look]]:
        """A row for each piece, and the looks that the rows number. The first of all is that of glass."""
        rows, every_look, start = np.empty((sum(len(layer.kinds) for layer in layers), COLUMNS)), [*earlier_looks], 0
        for layer in layers:
            own, start = rows[start : start + len(layer.kinds)], start + len(layer.kinds)
            own[:, POSITION], own[:, DEPTH] = layer.positions, self.projection.depth(layer.order)
            own[:, LOOK], own[:, SOLID] = layer.kinds + len(every_look), layer.solid
            every_look += layer.looks
        rows[:, PIXEL] = np.rint(rows[:, POSITION] @ self.projection.axes)
        return rows, every_look
