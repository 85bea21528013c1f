"""Where the level view looks, and how closely."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

SMALLEST, LARGEST = 1, 80
"""Scales."""
TILING = 8
"""From this scale on, blocks lie whole pixels apart, so that one picture of a block tiles with no seam. Below it, a
whole pixel more or less would be too great a jump."""
BLOCKS_IN_SIGHT = 13
"""How many blocks fit across the view's shorter side, when it begins to follow the cube."""
FRAMED_SHARE = 0.96
CLOSEST_FRAMING = 48
EASING = 0.25
"""The share of the way to the cube that the camera goes in a tick, which smooths the cube's uneven roll."""
LONGEST_GLIDE = 3
"""In blocks. The camera jumps to a cube that is further away."""
ROAMING_SHARE = 0.7
"""The part of the view that a moving cube is kept in, after a zoom or a pan."""


@dataclass(frozen=True)
class Projection:
    scale: float
    """Half a block's width on the screen, in the device's pixels."""
    from_above: bool = False

    @cached_property
    def axes(self) -> np.ndarray:
        """The pixels moved by a block along x, y and z."""
        axes = np.array(((2, 0), (0, 2), (0, 0)) if self.from_above else ((1, 0.56), (-1, 0.56), (0, -1.16)))
        return np.asarray((axes * self.scale).round() if self.scale >= TILING else axes * self.scale)

    def depth(self, places: np.ndarray) -> np.ndarray:
        """Greater is nearer to the eye."""
        return places[:, 2] if self.from_above else places.sum(axis=1)

    def on_the_ground(self, right: float, down: float) -> np.ndarray:
        """The level movement that moves a place by so many pixels."""
        return np.append(np.linalg.solve(self.axes[:2].T, (right, down)), 0)


class Aim(Enum):
    FOLLOW = auto()
    FRAME = auto()
    FREE = auto()


class Camera:
    def __init__(self) -> None:
        self.aim = Aim.FRAME
        self.from_above = False
        self.size = np.array((400.0, 300.0))
        self.subject = np.zeros((1, 3))
        """The places that framing keeps in sight."""
        self._focus = np.zeros(3)
        self._scale = 10.0
        self.projection = Projection(self._scale)
        self._following_zoom = 1.0
        self._cube: np.ndarray | None = None

    @property
    def origin(self) -> np.ndarray:
        """The pixel at which the level's (0, 0, 0) is drawn."""
        return np.asarray(np.round(self.size / 2 - self._focus @ self.projection.axes))

    def pixels(self, places: np.ndarray) -> np.ndarray:
        return np.asarray(places @ self.projection.axes + self.origin)

    def settle(self) -> None:
        """Call after changing the aim, the size, the angle or the subject."""
        if self.aim is Aim.FOLLOW and self._cube is not None:
            self._focus = self._cube
            self._use(self._following_zoom * self.size.min() / (1.3 * BLOCKS_IN_SIGHT))
        elif self.aim is Aim.FREE:
            self._use(self._scale)
        else:
            self._frame()

    def track(self, cube: np.ndarray | None, *, held: bool = False) -> None:
        """While the view is `held` by the mouse, it does not go after the cube."""
        if cube is not None:  # a cube that drops in from the sky, or falls out, is not followed all the way
            cube = np.array((cube[0], cube[1], min(max(cube[2], -1), self.subject[:, 2].max() + 4)))
        before, self._cube = self._cube, cube
        if cube is None or held or np.array_equal(before, cube):  # type: ignore[arg-type]
            return
        if self.aim is Aim.FOLLOW:
            if before is None or np.abs(cube - self._focus).max() > LONGEST_GLIDE:
                self.settle()
            else:
                self._focus = self._focus + EASING * (cube - self._focus)
        elif self.aim is Aim.FREE:
            offset, reach = self.pixels(cube) - self.size / 2, self.size * ROAMING_SHARE / 2
            self._focus = self._focus + self.projection.on_the_ground(*(offset - np.clip(offset, -reach, reach)))

    def pan(self, right: float, down: float) -> None:
        self.aim = Aim.FREE
        self._focus = self._focus - self.projection.on_the_ground(right, down)

    def zoom(self, factor: float, pixel: np.ndarray) -> None:
        """About the cube when following, and otherwise about the pixel."""
        before, offset = self._scale, pixel - self.size / 2
        pointed_at = self._focus + self.projection.on_the_ground(*offset)
        self._use(before * factor)
        if self.aim is Aim.FOLLOW and self._cube is not None:
            self._following_zoom *= self._scale / before
        else:
            self.aim, self._focus = Aim.FREE, pointed_at - self.projection.on_the_ground(*offset)

    def _frame(self) -> None:
        extent = np.ptp(self.subject @ Projection(1, self.from_above).axes, axis=0) + 2.5  # with the outer blocks
        self._use(min(*(FRAMED_SHARE * self.size / extent), CLOSEST_FRAMING))
        pixels = self.subject @ self.projection.axes
        self._focus = self.projection.on_the_ground(*(pixels.min(axis=0) + pixels.max(axis=0)) / 2)

    def _use(self, scale: float) -> None:
        scale = self._scale = min(max(scale, SMALLEST), LARGEST)
        self.projection = Projection(int(scale) if scale >= TILING else int(4 * scale) / 4, self.from_above)
