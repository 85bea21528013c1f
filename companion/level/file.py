"""The game's level files: `levels/*.bin` beside `edge.exe`."""

import struct
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from companion.errors import CompanionError
from companion.files import read_bytes

# Real levels take tens of KiB, have names of up to 15 letters, and grids of up to 130,000 blocks.
MAX_FILE_BYTES = 2 * 2**20
MAX_NAME_BYTES = 1024
MAX_BLOCKS = 2**23

_CAMERA_WITH_OWN_VIEW = -1
_DARK_CUBE = -2
_GROWS = 1

Item = TypeVar("Item")


class Point(NamedTuple):
    """In blocks. It may lie outside the level's grid."""

    x: int
    y: int
    z: int


class Checkpoint(NamedTuple):
    position: Point
    respawn_height: int
    radius_x: int
    radius_y: int


class Resizer(NamedTuple):
    position: Point
    grows: bool


@dataclass(frozen=True, eq=False)  # arrays do not compare to one truth value
class Level:
    id: int
    name: str
    size: Point
    thresholds: tuple[int, ...]
    """S+ to C as the file has them: in-game seconds on the PC, hundredths in the mobile game."""
    solid: np.ndarray = field(repr=False)
    """Read-only booleans, indexed [z, y, x]. A cube at height z stands on layer z - 1."""
    spawn: Point
    exit: Point
    prisms: tuple[Point, ...]
    checkpoints: tuple[Checkpoint, ...]
    platforms: tuple[tuple[Point, ...], ...]
    """Each moving platform's waypoints."""
    falling_platforms: tuple[Point, ...]
    resizers: tuple[Resizer, ...]

    def heights(self) -> np.ndarray:
        """For each [y, x], the height of a cube that stands on the top block; 0 where there is none."""
        standing = np.arange(1, self.size.z + 1, dtype=np.int16)[:, None, None]
        heights: np.ndarray = (self.solid * standing).max(axis=0, initial=0)
        return heights


def read_level(path: Path) -> Level:
    data = read_bytes(path, MAX_FILE_BYTES)
    try:
        return _level(_Cursor(data))
    except _Damaged as damage:
        raise CompanionError(f"{path.name} is not an EDGE level, or is damaged: {damage}.") from None


def find_level(folder: Path, level_id: int) -> Level | None:
    """The first sound level of that id in a folder, by file name; None if there is none, or no folder."""
    try:
        paths = sorted(path for path in folder.iterdir() if path.suffix.lower() == ".bin")
    except OSError:
        return None
    for path in paths:
        try:
            if path.is_file() and _stated_id(path) == level_id:
                return read_level(path)
        except (OSError, CompanionError):
            continue
    return None


def _stated_id(path: Path) -> int:
    with path.open("rb") as file:
        return int.from_bytes(file.read(4), "little", signed=True)


class _Damaged(Exception):
    """The message finishes a sentence about the file."""


class _Cursor:
    """Walks through a file's bytes, and can say in which part of it they ran out."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0
        self.part = "header"

    @property
    def remaining(self) -> int:
        return len(self._data) - self._at

    def take(self, size: int) -> bytes:
        if size > self.remaining:
            raise _Damaged(f"it ends in the middle of its {self.part}")
        self._at += size
        return self._data[self._at - size : self._at]

    def numbers(self, layout: str) -> tuple[int, ...]:
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))

    def number(self, layout: str) -> int:
        return self.numbers(layout)[0]

    def point(self, then: str = "") -> Point:
        """A point; the fields that `then` lays out are passed over."""
        return Point(*self.numbers("3h" + then)[:3])

    def items(self, part: str, item: Callable[["_Cursor"], Item]) -> tuple[Item, ...]:
        self.part = part
        return tuple(item(self) for _ in range(self.number("H")))

    def no_items(self) -> None:
        self.part = "unused lists"
        if self.number("H"):
            raise _Damaged("a list that the game leaves empty has items")


def _level(file: _Cursor) -> Level:
    level_id, name_length = file.numbers("ii")
    if not 0 <= name_length <= MAX_NAME_BYTES:
        raise _Damaged(f"its name would take {name_length:,} bytes, and the limit is {MAX_NAME_BYTES:,}")
    name = file.take(name_length).decode("utf-8", "replace")
    thresholds = file.numbers("5H")
    file.numbers("H")  # the number of prisms, which their list gives again
    size = _size(file)
    solid = _blocks(file, size)

    file.part = "spawn and exit"
    spawn = file.point()
    if file.number("h") < 0:
        file.numbers("hB")
    exit_point = file.point()

    platforms = file.items("moving platforms", _platform)
    file.items("bumpers", lambda file: file.numbers("B3h8h"))
    falling_platforms = file.items("falling platforms", lambda file: file.point(then="H"))
    checkpoints = file.items("checkpoints", lambda file: Checkpoint(file.point(), *file.numbers("hBB")))
    file.items("camera triggers", _skip_camera_trigger)
    prisms = file.items("prisms", lambda file: file.point(then="B"))
    file.no_items()
    file.items("events", lambda file: file.numbers("BhH"))
    file.items("buttons", _skip_button)
    file.items("other cubes", _skip_other_cube)
    resizers = file.items("resizers", lambda file: Resizer(file.point(then="B"), file.number("B") == _GROWS))
    file.no_items()

    file.part = "theme and music"
    file.numbers("3B")
    if file.remaining:
        raise _Damaged("it goes on after the level's end")
    return Level(
        id=level_id,
        name=name,
        size=size,
        thresholds=thresholds,
        solid=solid,
        spawn=spawn,
        exit=exit_point,
        prisms=prisms,
        checkpoints=checkpoints,
        platforms=platforms,
        falling_platforms=falling_platforms,
        resizers=resizers,
    )


def _size(file: _Cursor) -> Point:
    z, x, y, across, down, unused_width, unused_height = file.numbers("B6H")
    # The format has no signature; these two sums are what tells a level from other bytes.
    if (across, down) != (x + y, x + y + 2 * z):
        raise _Damaged("the sizes in its header contradict each other")
    # A grid with no layers still gets a map of heights.
    if x * y * max(z, 1) > MAX_BLOCKS:
        raise _Damaged(f"its grid is {x} by {y} by {z}, and the limit is {MAX_BLOCKS:,} blocks")
    file.numbers("BHH")
    file.take(_bytes_for(unused_width * unused_height))
    return Point(x, y, z)


def _blocks(file: _Cursor, size: Point) -> np.ndarray:
    file.part = "blocks"
    area = size.x * size.y
    packed = np.frombuffer(file.take(size.z * _bytes_for(area)), np.uint8).reshape(size.z, _bytes_for(area))
    solid = np.unpackbits(packed, axis=1)[:, :area].astype(bool).reshape(size.z, size.y, size.x)
    solid.flags.writeable = False
    return solid


def _bytes_for(bits: int) -> int:
    return (bits + 7) // 8


def _platform(file: _Cursor) -> tuple[Point, ...]:
    *_, waypoints = file.numbers("BBhBB")
    return tuple(file.point(then="HH") for _ in range(waypoints))


def _skip_camera_trigger(file: _Cursor) -> None:
    file.point()
    zoom, *_ = file.numbers("hBB")
    if zoom == _CAMERA_WITH_OWN_VIEW:
        file.numbers("BHHhBB")


def _skip_button(file: _Cursor) -> None:
    *_, moving = file.numbers("3Bh3B")
    file.numbers("h" if moving else "3h")
    file.take(2 * file.number("H"))


def _skip_other_cube(file: _Cursor) -> None:
    file.point()
    if file.number("h") == _DARK_CUBE:
        file.numbers("BBh")
    key_events = file.number("H")
    file.point()
    file.take(4 * key_events)
