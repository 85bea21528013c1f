"""Things to draw, as arrays, and the drawing of them from the furthest to the nearest."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPainter

from companion.ui.level_view.camera import Camera
from companion.ui.level_view.scene import Figure
from companion.ui.level_view.solids import Glass
from companion.ui.level_view.sprites import Look, Sprites

OVERHANG = 5
"""No picture reaches further from its position than this many times the scale."""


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
    offset = blocks + (0.5 - cube.centre())
    x, y, z = offset.T
    if from_above:
        return np.asarray((z > 0.5) & (np.maximum(abs(x), abs(y)) < 0.4 + cube.size / 2))
    # The eye is along (1, 1, 1), so a block is in the way when its three offsets are positive and much alike.
    least, most = np.minimum(np.minimum(x, y), z), np.maximum(np.maximum(x, y), z)
    return np.asarray((least > -0.5) & (most - least < 0.9 + 0.6 * cube.size) & (x + y + z > 1.6 * cube.size))


def draw(painter: QPainter, layers: Sequence[Pieces], camera: Camera, sprites: Sprites, cube: Figure | None) -> None:
    projection, origin = camera.projection, camera.origin
    margin, (width, height) = OVERHANG * projection.scale, camera.size
    looks: list[Look] = [Glass()]
    corners, depths, kinds = [], [], []
    for layer in layers:
        pixels = projection.pixels(layer.positions) + origin
        x, y = pixels.T
        seen = np.flatnonzero((x > -margin) & (x < width + margin) & (y > -margin) & (y < height + margin))
        kind = layer.kinds[seen] + len(looks)
        if layer.solid and cube is not None:
            kind[hiding(layer.positions[seen], cube, from_above=projection.from_above)] = 0
        looks += layer.looks
        corners.append(pixels[seen])
        depths.append(projection.depth(layer.order[seen]))
        kinds.append(kind)
    if not layers:
        return
    order = np.concatenate(depths).argsort(kind="stable")
    kind = np.concatenate(kinds)[order]
    images, offsets = np.empty(len(looks), object), np.zeros((len(looks), 2))
    for used in np.flatnonzero(np.bincount(kind)).tolist():
        images[used], *offsets[used] = sprites.of(looks[used])
    lefts, tops = np.rint(np.concatenate(corners)[order] + offsets[kind]).astype(int).T.tolist()
    # A loop written in Python would cost as much as the drawing itself.
    deque(map(painter.drawImage, lefts, tops, images[kind].tolist()), maxlen=0)
