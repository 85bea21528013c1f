"""Where the level view looks, and how closely."""

from enum import Enum, auto

import numpy as np

from companion.ui.level_view.projection import LARGEST, SMALLEST, TILING, Projection

BLOCKS_IN_SIGHT = 15
"""How many blocks fit across the view's shorter side, when it begins to follow the cube."""
FRAMED_SHARE = 0.96
CLOSEST_FRAMING = 48
EASING = 0.25
"""The share of the way to the cube that the camera goes in a tick, which smooths the cube's uneven roll."""
LONGEST_GLIDE = 3
"""In blocks. The camera jumps to a cube that is further away."""
ROAMING_SHARE = 0.7
"""The part of the view that a moving cube is kept in, after a zoom or a pan."""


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
        self._following_zoom = 1.0
        self._cube: np.ndarray | None = None

    @property
    def projection(self) -> Projection:
        scale = self._scale
        return Projection(int(scale) if scale >= TILING else int(4 * scale) / 4, self.from_above)

    @property
    def origin(self) -> np.ndarray:
        """The pixel at which the level's (0, 0, 0) is drawn."""
        return np.asarray(np.round(self.size / 2 - self.projection.pixels(self._focus)))

    def pixels(self, places: np.ndarray) -> np.ndarray:
        return np.asarray(self.projection.pixels(places) + self.origin)

    def settle(self) -> None:
        """Call after changing the aim, the size, the angle or the subject."""
        if self.aim is Aim.FOLLOW and self._cube is not None:
            self._focus = self._cube
            self._scale = _allowed(self._following_zoom * self.size.min() / (1.3 * BLOCKS_IN_SIGHT))
        elif self.aim is not Aim.FREE:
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
        scale = _allowed(self._scale * factor)
        if self.aim is Aim.FOLLOW and self._cube is not None:
            self._following_zoom *= scale / self._scale
            self._scale = scale
            return
        offset = pixel - self.size / 2
        pointed_at = self._focus + self.projection.on_the_ground(*offset)
        self.aim, self._scale = Aim.FREE, scale
        self._focus = pointed_at - self.projection.on_the_ground(*offset)

    def _frame(self) -> None:
        extent = np.ptp(Projection(LARGEST, self.from_above).pixels(self.subject), axis=0) / LARGEST + 2.5
        self._scale = _allowed(min(*(FRAMED_SHARE * self.size / extent), CLOSEST_FRAMING))
        pixels = self.projection.pixels(self.subject)
        self._focus = self.projection.on_the_ground(*(pixels.min(axis=0) + pixels.max(axis=0)) / 2)


def _allowed(scale: float) -> float:
    return float(min(max(scale, SMALLEST), LARGEST))
