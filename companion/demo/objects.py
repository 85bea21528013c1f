"""The simulated game's objects, as bytes in a memory image."""

import struct
from functools import cache
from itertools import product
from math import cos, pi, sin

from companion.game.layout import BLOCK_LENGTH, CUBE_FIELDS, CUBE_GRAVITY, CUBE_START_SPEED
from companion.memory.image import MemoryImage
from companion.memory.values import ValueType
from companion.sim.state import State

QUARTER_TURN = 131072
CORNERS, PUSH_CORNERS = 0x70, 0xD0
_CORNERS = struct.Struct("<24i")
_FORMATS = {4: struct.Struct("<i"), 2: struct.Struct("<h"), 1: struct.Struct("<B")}


class GameObject:
    """Its fields by name; a change goes straight into the image."""

    def __init__(self, image: MemoryImage, address: int, fields: tuple[tuple[str, int, ValueType], ...]) -> None:
        self.address = address
        self._image = image
        self._places = {name: (address + offset, _FORMATS[kind.size].pack) for name, offset, kind in fields}
        self._values = dict.fromkeys(self._places, 0)
        self.clear()

    def __getitem__(self, name: str) -> int:
        return self._values[name]

    def __setitem__(self, name: str, value: int) -> None:
        if value != self._values[name]:
            address, pack = self._places[name]
            self._image.put(address, pack(value))
            self._values[name] = value

    def set(self, **values: int) -> None:
        for name, value in values.items():
            self[name] = value

    def clear(self) -> None:
        for name, (address, pack) in self._places.items():
            self._image.put(address, pack(0))
            self._values[name] = 0


@cache
def _tilted(length: int, dx: int, dy: int, angle: int) -> list[int]:
    """The eight corners of a cube that has rolled by an angle over its leading edge."""
    turn, far = angle / QUARTER_TURN * pi / 2, length - 1
    corners = []
    for z, y, x in product((0, far), repeat=3):
        behind = (far - x if dx > 0 else x) if dx else (far - y if dy > 0 else y)
        ahead = round(behind - behind * cos(turn) + z * sin(turn))
        corners += [x + dx * ahead, y + dy * ahead, round(behind * sin(turn) + z * cos(turn))]
    return corners


class CubeObject(GameObject):
    def __init__(self, image: MemoryImage, address: int) -> None:
        super().__init__(image, address, CUBE_FIELDS)

    @property
    def state(self) -> State:
        return State(*map(self._values.__getitem__, State._fields))

    @state.setter
    def state(self, state: State) -> None:
        for name, value in zip(State._fields, state, strict=True):
            self[name] = value

    def appear(self, x: int, y: int, z: int, steps: int) -> None:
        self.clear()
        self.set(start_speed=CUBE_START_SPEED, gravity=CUBE_GRAVITY, size=1, step_length=BLOCK_LENGTH)
        self.set(render_size=4096, steps_since_last_prism=steps, input_direction=-1)
        self.shift(x * BLOCK_LENGTH, y * BLOCK_LENGTH, z * BLOCK_LENGTH)

    def shift(self, *by: int) -> None:
        for axis, distance in zip("xyz", by, strict=True):
            if distance:
                self[f"fine_{axis}"] += distance
                self[axis] = self[f"fine_{axis}"] // BLOCK_LENGTH
        self.tilt(1, 0, 0, PUSH_CORNERS)

    def tilt(self, dx: int, dy: int, angle: int, offset: int = CORNERS) -> None:
        origin = (self["fine_x"], self["fine_y"], self["fine_z"]) * 8
        corners = _tilted(self["step_length"], dx, dy, angle & -512)
        self._image.put(self.address + offset, _CORNERS.pack(*map(int.__add__, origin, corners)))
