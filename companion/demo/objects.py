"""The simulated game's objects, as bytes at addresses."""

import struct
from functools import cache
from itertools import product
from math import cos, pi, sin

from companion.demo.fields import QUARTER_TURN, Fields
from companion.game.layout import CUBE_FIELDS
from companion.level.model import Direction
from companion.memory.values import ValueType
from companion.sim.actor import Actor

Write = tuple[int, bytes]
"""An address, and the bytes to put there."""

CORNERS, PUSH_CORNERS = 0x70, 0xD0
_CORNERS = struct.Struct("<24i")
_FORMATS = {4: struct.Struct("<i"), 2: struct.Struct("<h"), 1: struct.Struct("<B")}


class GameObject:
    """Turns the values of its fields into the writes that bring memory up to date."""

    def __init__(self, address: int, fields: tuple[tuple[str, int, ValueType, str], ...]) -> None:
        self.address = address
        self.values: Fields = {}
        self._places = {name: (address + offset, _FORMATS[kind.size]) for name, offset, kind, _ in fields}

    def update(self, values: Fields) -> list[Write]:
        writes = []
        for name, value in values.items():
            if value != self.values.get(name):
                address, layout = self._places[name]
                writes.append((address, layout.pack(value)))
        self.values = self.values | values
        return writes


class CubeObject(GameObject):
    def __init__(self, address: int) -> None:
        super().__init__(address, CUBE_FIELDS)
        self._corners: dict[int, bytes] = {}

    def update_corners(self, cube: Actor | None) -> list[Write]:
        """The game also keeps the cube's corners, tilted and upright. They give the raw bytes something to find."""
        origin = (self.values["fine_x"], self.values["fine_y"], self.values["fine_z"]) * 8
        writes = []
        for offset, angle in ((CORNERS, self.values["angle"]), (PUSH_CORNERS, 0)):
            corners = (
                _tilted(cube.length, cube.motion.direction or Direction.EAST, angle // 512 * 512) if cube else [0] * 24
            )
            data = _CORNERS.pack(*map(int.__add__, origin, corners))
            if data != self._corners.get(offset):
                self._corners[offset] = data
                writes.append((self.address + offset, data))
        return writes


@cache
def _tilted(length: int, way: Direction, angle: int) -> list[int]:
    """The eight corners of a cube that has rolled by an angle over its leading edge."""
    turn, far, dx, dy = angle / QUARTER_TURN * pi / 2, length - 1, way.dx, way.dy
    corners = []
    for z, y, x in product((0, far), repeat=3):
        behind = (far - x if dx > 0 else x) if dx else (far - y if dy > 0 else y)
        ahead = round(behind - behind * cos(turn) + z * sin(turn))
        corners += [x + dx * ahead, y + dy * ahead, round(behind * sin(turn) + z * cos(turn))]
    return corners
