"""Recognising the game's build, and finding its pointers in a build where they have moved."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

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
from companion.memory.chains import resolve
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


def read_field(reader: Reader, base: int, pointer: int, name: str) -> int | None:
    """A whole-number field, through its own chain but from the given static pointer."""
    field = STANDARD.fields[name]
    address = resolve(reader, base, STANDARD.chain(field)._replace(start=pointer))
    data = address and reader.read(address, field.type.size)
    return int.from_bytes(data, "little", signed=True) if data else None


def leads_to_cube(reader: Reader, base: int, pointer: int) -> bool:
    read = partial(read_field, reader, base, pointer)
    return (
        read("start_speed") == CUBE_START_SPEED
        and read("gravity") == CUBE_GRAVITY
        and (read("size") or 0) * (read("step_length") or 0) == BLOCK_LENGTH
    )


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
    places = module.base + np.arange(0, min(module.size, MAX_MODULE_SIZE), 4)
    worlds = _gather(reader, [region for region in regions if region.writable], places)
    places = places[worlds != 0]
    cubes = _gather(reader, regions, worlds[worlds != 0] + CUBE_POINTER)
    speeds = _gather(reader, regions, cubes + STANDARD.fields["start_speed"].offset)
    places = places[speeds == CUBE_START_SPEED] - module.base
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
