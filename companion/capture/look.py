"""One look at the game's memory, and the row made from it."""

import struct
from collections.abc import Callable
from typing import NamedTuple

from companion.game.build import Build
from companion.game.layout import (
    CUBE_GRAVITY,
    CUBE_POINTER,
    CUBE_START_SPEED,
    INTERFACE_POINTER,
    KEYBOARD,
    LEVEL_POINTER,
    OTHER_POINTER,
    STANDARD,
    WORLD_POINTER,
    Screen,
)
from companion.game.rows import HEADER, IS_TICK, PRESENT, WORD, Block, Layout
from companion.memory.chains import POINTER_SIZE, Chain, resolve
from companion.memory.reader import Reader

_INT = struct.Struct("<i")


class Look(NamedTuple):
    """Each object's bytes, or None where it could not be read."""

    world: bytes | None = None
    cube: bytes | None = None
    other: bytes | None = None
    level: bytes | None = None
    interface: bytes | None = None


def getter(name: str) -> Callable[[Look], int | None]:
    """A quick way to a field in a look. A field shorter than four bytes comes with its neighbours."""
    field = STANDARD.fields[name]
    index, at = Look._fields.index(field.block), field.offset - STANDARD.blocks[field.block].start
    at -= at % WORD

    def get(look: Look) -> int | None:
        data = look[index]
        return None if data is None else _INT.unpack_from(data, at)[0]

    return get


counter_of, timer_of, screen_of, level_of = map(getter, ("tick", "timer", "screen", "level_id"))
_WORLD, _CUBE, _OTHER, _LEVEL, _INTERFACE = (STANDARD.blocks[name] for name in Look._fields)
_START_SPEED, _GRAVITY = STANDARD.fields["start_speed"].offset, STANDARD.fields["gravity"].offset


def _masker(block: Block) -> Callable[[bytes | None], bytes | None]:
    size = block.size
    mask = sum((1 << 8 * (end - block.start)) - (1 << 8 * (start - block.start)) for start, end in block.kept)
    return lambda data: data and (int.from_bytes(data, "little") & mask).to_bytes(size, "little")


def in_build(chain: Chain, build: Build) -> Chain | None:
    """A chain written for the usual build, as it runs in this one; None if that is not known."""
    moved = {
        WORLD_POINTER: build.world_pointer,
        LEVEL_POINTER: build.level_pointer,
        INTERFACE_POINTER: build.interface_pointer,
    }
    if not chain.in_module:
        return chain
    if chain.start in moved:
        start = moved[chain.start]
        return None if start is None else chain._replace(start=start)
    confirmed = {usual: found for usual, found in moved.items() if found is not None}
    unmoved = len(confirmed) >= 2 and all(usual == found for usual, found in confirmed.items())
    return chain if unmoved else None


class Looker:
    """Follows the pointers afresh on every look: nothing promises that an object stays put."""

    def __init__(self, reader: Reader, base: int, build: Build, layout: Layout) -> None:
        self._reader, self._base = reader, base
        roots = (build.world_pointer, build.level_pointer, build.interface_pointer)
        known = [root for root in roots if root is not None] or [0]
        self._statics = base + min(known), max(known) - min(known) + POINTER_SIZE
        self._roots = [None if root is None else root - min(known) for root in roots]
        self._mask_level = _masker(_LEVEL)
        self._extras = [
            (block, in_build(block.chain.shifted(block.start), build), _masker(block))
            for block in list(layout.blocks.values())[len(Look._fields) :]
        ]
        self._absent = [bytes(WORD + block.padded_size) for block in (_WORLD, _CUBE, _OTHER, _LEVEL, _INTERFACE)]
        self.has_watches = len(self._extras) > 1

    def look(self) -> Look:
        statics = self._reader.read(*self._statics)
        world_root, level_root, interface_root = self._roots
        world = self._follow(statics, world_root, _WORLD)
        cube = self._follow(world, CUBE_POINTER, _CUBE)
        # One of the two is enough to tell a cube from junk, and lets a researcher change the other.
        if cube and not (
            _INT.unpack_from(cube, _START_SPEED)[0] == CUBE_START_SPEED
            or _INT.unpack_from(cube, _GRAVITY)[0] == CUBE_GRAVITY
        ):
            cube = None
        return Look(
            world,
            cube,
            self._follow(world, OTHER_POINTER, _OTHER),
            self._mask_level(self._follow(statics, level_root, _LEVEL)),
            self._follow(statics, interface_root, _INTERFACE),
        )

    def extras(self, look: Look, is_tick: bool) -> bytes:
        """The keys and the watches. Keys are read only with a tick played in a level."""
        keys_allowed = is_tick and screen_of(look) == Screen.LEVEL
        parts: list[bytes] = []
        pointers: dict[int, int] = {}
        for block, chain, mask in self._extras:
            data = None
            address = resolve(self._reader, self._base, chain, pointers) if chain else None
            if address is not None and (keys_allowed or not self._overlaps_keys(address, block.size)):
                data = mask(self._reader.read(address, block.size))
            parts.append((PRESENT + data if data else b"").ljust(WORD + block.padded_size, b"\0"))
        return b"".join(parts)

    def row(self, look: Look, extras: bytes, flags: int, seconds: float) -> bytes:
        blocks = [PRESENT + data if data else absent for data, absent in zip(look, self._absent, strict=True)]
        return b"".join([HEADER.pack(flags, int(seconds * 1000) % 2**32), *blocks, extras])

    def whole_row(self, look: Look, flags: int, seconds: float) -> bytes:
        return self.row(look, self.extras(look, bool(flags & IS_TICK)), flags, seconds)

    def _follow(self, holder: bytes | None, at: int | None, block: Block) -> bytes | None:
        if holder is None or at is None:
            return None
        pointer = int.from_bytes(holder[at : at + POINTER_SIZE], "little")
        return self._reader.read(pointer + block.start, block.size) if pointer else None

    def _overlaps_keys(self, address: int, size: int) -> bool:
        return KEYBOARD.start - size < address - self._base < KEYBOARD.stop
