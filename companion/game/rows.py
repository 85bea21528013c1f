"""The shape of a row: one look at the game's memory, as raw bytes.

A row is a run of 32-bit words: flags, a time, then each block as a word that says whether it
could be read, followed by its bytes. Blocks are only ever added at the end, so an older,
shorter row reads as having none of the newer ones.
"""

import struct
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from companion.memory.chains import Chain
from companion.memory.values import Unpack, Value, ValueType

WORD = 4
HEADER = struct.Struct("<II")
"""Flags, and milliseconds since capture began."""
IS_TICK = 1
STARTS_RUN = 2
PRESENT = (1).to_bytes(WORD, "little")
MAX_ROW_SIZE = 32 * 1024
MAX_FIELDS = 5000
MAX_FIELD_BYTES = 8 * MAX_ROW_SIZE
"""Of all fields together. They may overlap, so without a limit a small row could decode to megabytes."""
NOT_RECORDED = ""
"""The block of a field that a recording does not hold. It lies past the end of any row, so it is never available."""


@dataclass(frozen=True)
class Block:
    name: str
    chain: Chain
    """Leads to offset 0 of the object."""
    kept: tuple[tuple[int, int], ...]
    """The spans of offsets that are recorded, in order. Bytes between them are zeroed."""

    @cached_property
    def start(self) -> int:
        return self.kept[0][0]

    @cached_property
    def size(self) -> int:
        return self.kept[-1][1] - self.start

    @cached_property
    def padded_size(self) -> int:
        return -(-self.size // WORD) * WORD

    def holds(self, offset: int, size: int) -> bool:
        return any(start <= offset and offset + size <= end for start, end in self.kept)


@dataclass(frozen=True)
class Field:
    name: str
    block: str
    offset: int
    type: ValueType
    group: tuple[str, ...] = ()


def milliseconds_of(row: bytes) -> int:
    return int(HEADER.unpack_from(row)[1])


def moved_in_time(row: bytes, milliseconds: int, *, without_flags: int = 0) -> bytes:
    flags, time = HEADER.unpack_from(row)
    return HEADER.pack(flags & ~without_flags, max(time + milliseconds, 0) % 2**32) + row[HEADER.size :]


class Layout:
    """Blocks in row order, and the named fields that lie within them."""

    def __init__(self, blocks: Iterable[Block], fields: Iterable[Field]) -> None:
        self.blocks = {block.name: block for block in blocks}
        self.marker: dict[str, int] = {}
        """Where in a row each block's could-be-read word lies."""
        self.size = HEADER.size
        for block in self.blocks.values():
            self.marker[block.name] = self.size
            self.size += WORD + block.padded_size
        self.fields: dict[str, Field] = {}
        for field in fields:
            if self.holds(field) or field.block == NOT_RECORDED:
                self.fields.setdefault(field.name, field)

    @property
    def recorded_fields(self) -> list[Field]:
        """Those that have a place in the game's memory and in the rows."""
        return [field for field in self.fields.values() if field.block != NOT_RECORDED]

    def past_limits(self) -> str:
        """Which limit of a recording this layout breaks, as a clause; empty if none."""
        fields = self.recorded_fields
        if max(len(self.blocks), len(fields)) > MAX_FIELDS:
            return f"it names more than {MAX_FIELDS:,} fields"
        if self.size > MAX_ROW_SIZE:
            return f"its values take more than {MAX_ROW_SIZE // 1024} KiB each tick"
        if sum(field.type.size for field in fields) > MAX_FIELD_BYTES:
            return f"its fields overlap, and add up to more than {MAX_FIELD_BYTES // 1024} KiB each tick"
        return ""

    def holds(self, field: Field) -> bool:
        return field.block in self.blocks and self.blocks[field.block].holds(field.offset, field.type.size)

    def marker_of(self, field: Field) -> int:
        """Where in a row the word lies that says whether a field could be read."""
        return MAX_ROW_SIZE if field.block == NOT_RECORDED else self.marker[field.block]

    def place(self, field: Field) -> int:
        """Where in a row a field's bytes begin."""
        within = 0 if field.block == NOT_RECORDED else field.offset - self.blocks[field.block].start
        return self.marker_of(field) + WORD + within

    def chain(self, field: Field) -> Chain:
        return self.blocks[field.block].chain.shifted(field.offset)

    def block_bytes(self, row: bytes, block: str) -> bytes | None:
        at = self.marker[block]
        if row[at : at + WORD] != PRESENT:
            return None
        return row[at + WORD : at + WORD + self.blocks[block].size]

    def value(self, row: bytes, name: str) -> Value | None:
        marker, at, unpack = _unpackers(self)[name]
        return unpack(row, at)[0] if row[marker] == PRESENT else None

    def values(self, row: bytes) -> dict[str, Value | None]:
        return {
            name: unpack(row, at)[0] if row[marker] == PRESENT else None
            for name, (marker, at, unpack) in _unpackers(self).items()
        }

    def extended(self, blocks: Iterable[Block] = (), fields: Iterable[Field] = ()) -> "Layout":
        return Layout([*self.blocks.values(), *blocks], [*self.fields.values(), *fields])


@lru_cache(maxsize=8)
def _unpackers(layout: Layout) -> dict[str, tuple[slice, int, Unpack]]:
    unpackers = {}
    for name, field in layout.fields.items():
        marker = layout.marker_of(field)
        unpackers[name] = slice(marker, marker + WORD), layout.place(field), field.type.unpacker()
    return unpackers
