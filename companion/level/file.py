"""The game's level files: `levels/*.bin` beside `edge.exe`."""

import re
import struct
import zlib
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from companion.errors import CompanionError
from companion.files import read_bytes
from companion.level import model
from companion.level.model import Level, Point

# Real levels take tens of KiB, have names of up to 15 letters, and grids of up to 130,000 blocks.
MAX_FILE_BYTES = 2 * 2**20
MAX_NAME_BYTES = 1024
MAX_BLOCKS = 2**23
MOD = ".edgemod"
MAX_MOD_BYTES = 128 * 2**20
_LEVEL_IN_MOD = re.compile(r"(^|[/\\])levels[/\\][^.][^/\\]*\.bin$", re.IGNORECASE)

_CAMERA_WITH_OWN_VIEW = -1
_DARK_CUBE = -2
_GROWS = 1
_PRESS = 0
_DIRECTIONS = tuple(model.Direction)


def read_level(path: Path) -> Level:
    """A level's own file, or an `.edgemod` that holds one level."""
    files = _level_files(path)
    if len(files) != 1:
        raise CompanionError(f"{path.name} holds {len(files)} levels. It is a zip: unpack it, and open one of them.")
    try:
        return _level(_Cursor(files[0]))
    except _Damaged as damage:
        raise CompanionError(f"{path.name} is not an EDGE level, or is damaged: {damage}.") from None


def level_files_in(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.suffix.lower() in (".bin", MOD) and path.is_file())
    except OSError:
        return []


def find_level(folder: Path, level_id: int) -> Level | None:
    """The first sound level of that id in a folder, by file name; None if there is none, or no folder."""
    for path in level_files_in(folder):
        with suppress(CompanionError, _Damaged):
            for data in _level_files(path):
                if int.from_bytes(data[:4], "little", signed=True) == level_id:
                    return _level(_Cursor(data))
    return None


def _level_files(path: Path) -> list[bytes]:
    """Custom levels come in a zip, in its folder `levels`."""
    if path.suffix.lower() not in (MOD, ".zip"):
        return [read_bytes(path, MAX_FILE_BYTES)]
    try:
        with ZipFile(BytesIO(read_bytes(path, MAX_MOD_BYTES))) as mod:
            levels = [each for each in mod.infolist() if _LEVEL_IN_MOD.search(each.filename)]
            sizes = [each.file_size for each in levels]
            if max(sizes, default=0) > MAX_FILE_BYTES or sum(sizes) > MAX_MOD_BYTES:
                raise CompanionError(f"{path.name} holds too large a level: the limit is {MAX_FILE_BYTES >> 20} MiB.")
            return [mod.open(each).read(each.file_size) for each in levels]
    except (BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError) as error:
        raise CompanionError(f"{path.name} is not an EDGE mod, or is damaged: it cannot be unpacked.") from error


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

    def flag(self) -> bool:
        return bool(self.number("B"))

    def index(self) -> int | None:
        """The place of a thing in its list; the file has a negative number for none."""
        return _index(self.number("h"))

    def point(self) -> Point:
        return Point(*self.numbers("3h"))


def _level(file: _Cursor) -> Level:
    level_id, name_length = file.numbers("ii")
    if not 0 <= name_length <= MAX_NAME_BYTES:
        raise _Damaged(f"its name would take {name_length:,} bytes, and the limit is {MAX_NAME_BYTES:,}")
    name = file.take(name_length).decode("utf-8", "replace")
    thresholds = file.numbers("5H")
    size = _size(file)
    solid = _blocks(file, size)

    file.part = "spawn and exit"
    spawn = file.point()
    if file.number("h") < 0:  # in place of one of the camera's numbered zooms, a view follows
        file.take(3)
    exit_point = file.point()

    lists: dict[str, Any] = {}
    for kind, read_item in _LISTS:
        file.part = kind.replace("_", " ")
        lists[kind] = tuple(read_item(file) for _ in range(file.number("H")))
    del lists["camera_triggers"], lists["unused_lists"]

    file.part = "theme and music"
    file.take(3)
    if file.remaining:
        raise _Damaged("it goes on after the level's end")
    return Level(level_id, name, size, thresholds, solid, spawn, exit_point, **lists)


def _size(file: _Cursor) -> Point:
    _prism_count, z, x, y, across, down, map_width, map_height = file.numbers("HB6H")
    # The format has no signature; these two sums are what tells a level from other bytes.
    if (across, down) != (x + y, x + y + 2 * z):
        raise _Damaged("the sizes in its header contradict each other")
    # A grid with no layers still gets a map of heights.
    if x * y * max(z, 1) > MAX_BLOCKS:
        raise _Damaged(f"its grid is {x} by {y} by {z}, and the limit is {MAX_BLOCKS:,} blocks")
    file.take(5 + _bytes_for(map_width * map_height))  # three numbers and a small map that the game no longer needs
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


def _index(number: int) -> int | None:
    return number if number >= 0 else None


def _platform(file: _Cursor) -> model.Platform:
    starts, loop, full_height, count = file.numbers("BB2xBB")
    waypoints = tuple(model.Waypoint(file.point(), *file.numbers("HH")) for _ in range(count))
    return model.Platform(waypoints, bool(starts), _index(loop - 1), bool(full_height))


def _bumper(file: _Cursor) -> model.Bumper:
    starts = file.flag()
    position = file.point()
    return model.Bumper(position, starts, *(model.Pulse(*file.numbers("hh")) for _side in range(4)))


def _pass_camera_trigger(file: _Cursor) -> None:
    """A position, a zoom and two radii; with a view of its own, also how the camera moves there."""
    if file.number("6xh2x") == _CAMERA_WITH_OWN_VIEW:
        file.take(9)


def _unused(_: _Cursor) -> None:
    raise _Damaged("a list that the game leaves empty has items")


def _button(file: _Cursor) -> model.Button:
    visibility, presses_allowed, mode = file.numbers("3B")
    parent = file.index()
    in_order = file.flag()
    siblings = file.number("B")
    moving = file.flag()
    platform, position = (file.index(), None) if moving else (None, file.point())
    events = file.numbers(f"{file.number('H')}H")
    return model.Button(position, events, mode, platform, visibility, presses_allowed, parent, in_order, siblings)


def _other_cube(file: _Cursor) -> model.OtherCube:
    trigger = file.point()
    sync = file.number("h")
    dark = sync == _DARK_CUBE
    radius_x, radius_y, sync = file.numbers("BBh") if dark else (0, 0, sync)
    count = file.number("H")
    start = file.point()
    script = tuple(_key_event(file) for _ in range(count))
    return model.OtherCube(trigger, start, script, dark, radius_x, radius_y, _index(sync))


def _key_event(file: _Cursor) -> model.KeyEvent:
    tick, direction, kind = file.numbers("HBB")
    if direction >= len(_DIRECTIONS):
        raise _Damaged(f"a key script presses key {direction}, and there are only four")
    return model.KeyEvent(tick, _DIRECTIONS[direction], kind == _PRESS)


_LISTS: list[tuple[str, Callable[[_Cursor], object]]] = [
    ("platforms", _platform),
    ("bumpers", _bumper),
    ("falling_platforms", lambda file: model.FallingPlatform(file.point(), file.number("H"))),
    ("checkpoints", lambda file: model.Checkpoint(file.point(), *file.numbers("hBB"))),
    ("camera_triggers", _pass_camera_trigger),
    ("prisms", lambda file: model.Prism(Point(*file.numbers("3hx")))),  # and its energy
    ("unused_lists", _unused),
    ("events", lambda file: model.Event(*file.numbers("BhH"))),
    ("buttons", _button),
    ("other_cubes", _other_cube),
    ("resizers", lambda file: model.Resizer(file.point(), file.number("xB") == _GROWS)),  # after whether it shows
    ("unused_lists", _unused),
]
"""In the file's order, by their names in `Level`. Each begins with its count."""
