"""One look at the game's memory, and the row made from it."""

import struct
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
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
from companion.game.rows import HEADER, PRESENT, WORD, Block, Field, Layout
from companion.game.watches import TEXTS
from companion.memory.chains import POINTER_SIZE, Chain, resolve
from companion.memory.reader import Module, Reader

_INT, _POINTER = struct.Struct("<i"), struct.Struct("<I")


class Look(NamedTuple):
    """Each object's bytes, or None where it could not be read."""

    world: bytes | None = None
    cube: bytes | None = None
    other: bytes | None = None
    level: bytes | None = None
    interface: bytes | None = None


def getter(name: str) -> Callable[[Look], int]:
    """A quick way to a field in a look; 0 if it was not read. One shorter than a word comes with its neighbours."""
    field = STANDARD.fields[name]
    index, at = Look._fields.index(field.block), field.offset - STANDARD.blocks[field.block].start
    at -= at % WORD

    def get(look: Look) -> int:
        data = look[index]
        return _INT.unpack_from(data, at)[0] if data else 0

    return get


def fields_getter(*names: str) -> Callable[[bytes], tuple[int, ...]]:
    """The quickest way to some four-byte fields of one object, named in the order of their offsets."""
    spelling, at = "<", 0
    for name in names:
        offset = STANDARD.fields[name].offset
        spelling, at = f"{spelling}{offset - at}xi", offset + WORD
    return struct.Struct(spelling).unpack_from


counter_of, timer_of, screen_of, level_of = map(getter, ("tick", "timer", "screen", "level_id"))
BLOCKS = [STANDARD.blocks[name] for name in Look._fields]
_WORLD, _CUBE, _, _LEVEL, _INTERFACE = BLOCKS
_KEYS = STANDARD.blocks["keys"]
_cubes_of = struct.Struct(f"<{CUBE_POINTER}xI{OTHER_POINTER - CUBE_POINTER - POINTER_SIZE}xI").unpack_from
_signature_of = fields_getter("start_speed", "gravity")


def _absent(block: Block) -> bytes:
    return bytes(WORD + block.padded_size)


_ABSENT = list(map(_absent, BLOCKS))


def row_of(look: Look, extras: bytes, flags: int, seconds: float) -> bytes:
    blocks = [PRESENT + data if data else absent for data, absent in zip(look, _ABSENT, strict=True)]
    return b"".join([HEADER.pack(flags, int(seconds * 1000) % 2**32), *blocks, extras])


def _cleaner(block: Block, fields: list[Field]) -> Callable[[bytes], bytes]:
    """A function that zeroes the bytes that are not to be kept: between a block's spans, or after its text's end."""
    size = block.size
    if len(block.kept) > 1:
        mask = sum((1 << 8 * (end - block.start)) - (1 << 8 * (start - block.start)) for start, end in block.kept)
        return lru_cache(1)(lambda data: (int.from_bytes(data, "little") & mask).to_bytes(size, "little"))
    if fields and all(field.type.kind in TEXTS and field.type.zero_terminated for field in fields):
        width = TEXTS[fields[0].type.kind]
        ends = range(0, size, width)
        return lambda data: data[: next((at for at in ends if not any(data[at : at + width])), size)].ljust(size, b"\0")
    return bytes


_clean_level, _clean_keys = _cleaner(_LEVEL, []), _cleaner(_KEYS, [])
_EXTRAS_SIZE = STANDARD.size - len(row_of(Look(), b"", 0, 0))


@lru_cache(1)
def _keys_alone(keys: bytes) -> bytes:
    return (PRESENT + _clean_keys(keys)).ljust(_EXTRAS_SIZE, b"\0")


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
    return chain if build.unmoved else None


class _Extra(NamedTuple):
    """A block that is read once for each row, and not with every look."""

    block: Block
    chain: Chain | None
    clean: Callable[[bytes], bytes]
    absent: bytes
    named: bool
    """Whether a field lies in it."""


class Looker:
    """Follows the pointers afresh on every look: nothing promises that an object stays put."""

    def __init__(self, reader: Reader, module: Module, build: Build, layout: Layout) -> None:
        self.reached_private: set[str] = set()
        """The table's blocks that have been read from within one of its texts or byte arrays, or from the keyboard."""
        self._reader, self._read, self._base = reader, reader.read, module.base
        roots = (build.world_pointer, build.level_pointer, build.interface_pointer)
        known = [root for root in roots if root is not None] or [0]
        self._statics = module.base + min(known), max(known) - min(known) + POINTER_SIZE
        self._offsets = [-1 if root is None else root - min(known) for root in roots]
        self._last_statics: bytes | None = None
        self._roots, self._cubes = [0, 0, 0], (0, 0)
        """The addresses of the world, level and interface, and of the two cubes, in the latest look."""
        # In a build that is not the usual one, the keyboard could be anywhere in the module.
        self._keyboard = KEYBOARD if build.unmoved else range(module.size)
        fields = defaultdict(list)
        for field in layout.fields.values():
            fields[field.block].append(field)
        self._extras = []
        for name, block in layout.blocks.items():
            if name not in Look._fields:
                of_a_closed_table = not fields[name] and name not in STANDARD.blocks
                chain = None if of_a_closed_table else in_build(block.chain.shifted(block.start), build)
                self._extras.append(
                    _Extra(block, chain, _cleaner(block, fields[name]), _absent(block), bool(fields[name]))
                )
        self._texts = {field.block for field in layout.fields.values() if not field.type.numeric} - {*STANDARD.blocks}
        has_a_table = layout.blocks.keys() != STANDARD.blocks.keys()
        self._keys_at = module.base + _KEYS.start if build.unmoved and not has_a_table else None
        """A short cut for the usual tick, whose only extra is the keys."""
        self._checked_places: list[tuple[int, Block]] = []

    def look(self) -> Look:
        read = self._read
        if (statics := read(*self._statics)) != self._last_statics:
            self._last_statics = statics
            self._roots = [_POINTER.unpack_from(statics, at)[0] if statics and at >= 0 else 0 for at in self._offsets]
        world_at, level_at, interface_at = self._roots
        world = read(world_at, _WORLD.size) if world_at else None
        cube_at, other_at = self._cubes = _cubes_of(world) if world else (0, 0)
        cube = read(cube_at, _CUBE.size) if cube_at else None
        other = read(other_at, _CUBE.size) if other_at else None
        level = read(level_at + _LEVEL.start, _LEVEL.size) if level_at else None
        interface = read(interface_at + _INTERFACE.start, _INTERFACE.size) if interface_at else None
        if cube:
            # One of the two is enough to tell a cube from junk, and lets a researcher change the other.
            start_speed, gravity = _signature_of(cube)
            cube = cube if start_speed == CUBE_START_SPEED or gravity == CUBE_GRAVITY else None
        return Look(world, cube, other, level and _clean_level(level), interface)

    def still_shows(self, look: Look) -> bool:
        """Whether the world and both cubes are as in this look, at the places where the latest look found them."""
        read, (cube_at, other_at) = self._read, self._cubes
        return (
            read(self._roots[0], _WORLD.size) == look.world
            and read(cube_at, _CUBE.size) == look.cube
            and read(other_at, _CUBE.size) == look.other
        )

    def extras(self, look: Look, is_tick: bool) -> bytes:
        """The keys, the go buttons and a table's blocks. The keyboard is read only with a tick played in a level."""
        keys_allowed = is_tick and screen_of(look) == Screen.LEVEL
        if keys_allowed and self._keys_at and (keys := self._read(self._keys_at, _KEYS.size)):
            return _keys_alone(keys)
        parts: list[bytes] = []
        pointers: dict[int, int] = {}
        places: list[tuple[int, Block]] = []
        for block, chain, clean, absent, named in self._extras:
            address = resolve(self._reader, self._base, chain, pointers) if chain and (named or not is_tick) else None
            if address is not None and self._keyboard.start - block.size < address - self._base < self._keyboard.stop:
                if not keys_allowed:
                    address = None
                elif block.name not in STANDARD.blocks:
                    self.reached_private.add(block.name)
            data = None if address is None else self._read(address, block.size)
            parts.append((PRESENT + clean(data)).ljust(len(absent), b"\0") if data else absent)
            if self._texts and address is not None:
                places.append((address, block))
        if places != self._checked_places:
            self._note_overlaps(places)
        return b"".join(parts)

    def _note_overlaps(self, places: list[tuple[int, Block]]) -> None:
        """A number can lie within a text that the table reaches another way, such as by an absolute address."""
        self._checked_places = places
        texts = [(start, start + block.size) for start, block in places if block.name in self._texts]
        for address, block in places:
            is_a_tables_number = block.name not in self._texts and block.name not in STANDARD.blocks
            if is_a_tables_number and any(address < end and start < address + block.size for start, end in texts):
                self.reached_private.add(block.name)
