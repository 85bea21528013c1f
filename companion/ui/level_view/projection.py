"""From a place in the level to a pixel."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

SMALLEST, LARGEST = 1, 80
TILING = 8
"""From this scale on, blocks lie whole pixels apart, so that one picture of a block tiles with no seam. Below it, a
whole pixel more or less would be too great a jump."""


class Projection(NamedTuple):
    scale: float
    """Half a block's width on the screen, in the device's pixels."""
    from_above: bool = False

    def pixels(self, places: np.ndarray) -> np.ndarray:
        return np.asarray(places @ _axes(self))

    def depth(self, places: np.ndarray) -> np.ndarray:
        """Greater is nearer to the eye."""
        return np.asarray(places @ self.towards_eye)

    @property
    def towards_eye(self) -> np.ndarray:
        return np.array((0.0, 0.0, 1.0) if self.from_above else (1.0, 1.0, 1.0))

    def on_the_ground(self, right: float, down: float) -> np.ndarray:
        """The level movement that moves a place by so many pixels."""
        return np.append(np.linalg.solve(_axes(self)[:2].T, (right, down)), 0)


@lru_cache(maxsize=256)
def _axes(projection: Projection) -> np.ndarray:
    """The pixels moved by a block along x, y and z."""
    scale = projection.scale
    if projection.from_above:
        return np.array(((2 * scale, 0), (0, 2 * scale), (0, 0)), float)
    axes = scale * np.array(((1, 0.56), (-1, 0.56), (0, -1.16)))
    return np.asarray(axes.round() if scale >= TILING else axes)
