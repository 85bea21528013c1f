"""Recognising the game's build, and finding its pointers in a build where they have moved."""

import struct
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from companion.game.layout import (
    BLOCK_LENGTH,
    CUBE_GRAVITY,
    CUBE_POINTER,
    CUBE_START_SPEED,
    INTERFACE_POINTER,
    LEVEL_POINTER,
    STANDARD,
    WORLD_POINTER,
    Screen,
)
from companion.memory.chains import Chain, resolve
from companion.memory.reader import Module, Reader, Region

PAGE = 0x1000
WINDOW = 0x10000
"""Scattered words are fetched a window at a time: under Wine a read costs far more than its bytes."""
MAX_MODULE_SIZE = 64 * 2**20
MAX_CANDIDATES = 256
MAX_LEVEL_ID = 10**7
MAX_PRISMS = 1000


@dataclass(frozen=True)
class Build:
    """Offsets of the static pointers from the module's base. None marks one that is not confirmed."""

    world_pointer: int | None = None
    level_pointer: int | None = None
    interface_pointer: int | None = None

    @property
    def confirmed(self) -> bool:
        return self.world_pointer is not None

    @property
    def complete(self) -> bool:
        return None not in (self.world_pointer, self.level_pointer, self.interface_pointer)

    @property
    def unmoved(self) -> bool:
        """Whether enough is confirmed at its usual place to trust the other usual addresses too."""
        found = (self.world_pointer, self.level_pointer, self.interface_pointer)
        pairs = zip(found, (WORLD_POINTER, LEVEL_POINTER, INTERFACE_POINTER), strict=True)
        return found.count(None) <= 1 and all(at in (None, usual) for at, usual in pairs)


STANDARD_BUILD = Build(WORLD_POINTER, LEVEL_POINTER, INTERFACE_POINTER)
_CUBE = STANDARD.blocks["cube"]
_SIGNATURE = [STANDARD.fields[name].offset for name in ("start_speed", "gravity", "size", "step_length")]


def is_cube(data: bytes | None) -> bool:
    if data is None:
        return False
    start_speed, gravity, size, step_length = (struct.unpack_from("<i", data, at)[0] for at in _SIGNATURE)
    return bool((start_speed, gravity, size * step_length) == (CUBE_START_SPEED, CUBE_GRAVITY, BLOCK_LENGTH))


def _read(reader: Reader, base: int, chain: Chain, size: int) -> bytes | None:
    address = resolve(reader, base, chain)
    return None if address is None else reader.read(address, size)


def read_field(reader: Reader, base: int, pointer: int, name: str) -> int | None:
    """A whole-number field, through its own chain but from the given static pointer."""
    field = STANDARD.fields[name]
    data = _read(reader, base, STANDARD.chain(field)._replace(start=pointer), field.type.size)
    return None if data is None else int.from_bytes(data, "little", signed=True)


def leads_to_cube(reader: Reader, base: int, pointer: int) -> bool:
    return is_cube(_read(reader, base, _CUBE.chain._replace(start=pointer), _CUBE.size))


def leads_to_level(reader: Reader, base: int, pointer: int) -> bool:
    level_id, prisms = (read_field(reader, base, pointer, name) for name in ("level_id", "level_prisms"))
    if level_id is None or prisms is None:
        return False
    return (level_id == -1 or 0 < level_id < MAX_LEVEL_ID) and 0 <= prisms <= MAX_PRISMS


def leads_to_interface(reader: Reader, base: int, pointer: int) -> bool:
    screen = read_field(reader, base, pointer, "screen")
    return screen is not None and Screen.FIRST_MENU <= screen <= Screen.LAST_CREDITS


def confirm_rest(reader: Reader, base: int, world_pointer: int | None) -> Build:
    """The other pointers, where they fit: moved along with the world's, or else unmoved."""
    shift = 0 if world_pointer is None else world_pointer - WORLD_POINTER

    def fitting(usual: int, fits: Callable[[Reader, int, int], bool]) -> int | None:
        places = dict.fromkeys((usual + shift, usual))
        return next((at for at in places if at >= 0 and fits(reader, base, at)), None)

    return Build(world_pointer, fitting(LEVEL_POINTER, leads_to_level), fitting(INTERFACE_POINTER, leads_to_interface))


def _moved_together(build: Build) -> int:
    shift = (build.world_pointer or 0) - WORLD_POINTER
    return (build.level_pointer == LEVEL_POINTER + shift) + (build.interface_pointer == INTERFACE_POINTER + shift)


def search(reader: Reader, module: Module) -> Build | None:
    """Looks through the module's writable data for a pointer that leads to a cube."""
    regions = reader.regions()
    places = np.concatenate([np.empty(0, np.int64), *_writable_words(regions, module)])
    worlds = _gather(reader, regions, places)
    places = places[worlds != 0]
    worlds = worlds[worlds != 0]
    cubes = _gather(reader, regions, worlds + CUBE_POINTER)
    places = places[_gather(reader, regions, cubes + _SIGNATURE[0]) == CUBE_START_SPEED] - module.base
    nearest = sorted(places.tolist(), key=lambda place: abs(place - WORLD_POINTER))[:MAX_CANDIDATES]
    builds = [confirm_rest(reader, module.base, at) for at in nearest if leads_to_cube(reader, module.base, at)]
    return max(builds, key=_moved_together, default=None)


def recognise(reader: Reader, module: Module) -> Build | None:
    """The build, if the usual world pointer leads to a cube."""
    if not leads_to_cube(reader, module.base, WORLD_POINTER):
        return None
    rest = confirm_rest(reader, module.base, WORLD_POINTER)
    if rest.level_pointer is None and rest.interface_pointer is None:
        # In a moved build, some other pointer to the world can happen to lie at the usual place.
        moved = search(reader, module)
        if moved and _moved_together(moved):
            return moved
    return rest


def _writable_words(regions: list[Region], module: Module) -> list[np.ndarray]:
    end = module.base + min(module.size, MAX_MODULE_SIZE)
    return [np.arange(max(r.start, module.base), min(r.end, end), 4) for r in regions if r.writable]


def _gather(reader: Reader, regions: list[Region], addresses: np.ndarray) -> np.ndarray:
    """The unsigned word at each address; 0 where it is unaligned or cannot be read."""
    words = np.zeros(len(addresses), np.int64)
    usable = np.flatnonzero((addresses % 4 == 0) & (addresses >= PAGE))
    order = usable[np.argsort(addresses[usable], kind="stable")]
    ordered = addresses[order]
    for region in regions:
        first, last = np.searchsorted(ordered, (region.start, region.end))
        while first < last:
            start = int(ordered[first])
            stop = min(last, np.searchsorted(ordered, start + WINDOW))
            data = reader.read(start, int(ordered[stop - 1]) + 4 - start)
            if data:
                words[order[first:stop]] = np.frombuffer(data, "<u4")[(ordered[first:stop] - start) // 4]
            first = stop
    return words
