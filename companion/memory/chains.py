"""Pointer chains in a 32-bit process."""

from typing import NamedTuple

from companion.memory.reader import ADDRESS_SPACE, Reader

POINTER_SIZE = 4


class Chain(NamedTuple):
    """Start at `start`; for each offset, first to last, read a pointer there and add the offset."""

    start: int
    offsets: tuple[int, ...] = ()
    in_module: bool = True
    """Whether `start` counts from the module's base rather than from address 0."""

    @property
    def end(self) -> int:
        """The offset within the object that it ends in."""
        return self.offsets[-1] if self.offsets else self.start

    def shifted(self, by: int) -> "Chain":
        """The chain to the address `by` bytes past this one's end."""
        if self.offsets:
            return self._replace(offsets=(*self.offsets[:-1], self.offsets[-1] + by))
        return self._replace(start=self.start + by)


def read_pointer(reader: Reader, address: int) -> int:
    """The unsigned pointer at an address; 0 if it is null or cannot be read."""
    return int.from_bytes(reader.read(address, POINTER_SIZE) or b"", "little")


def resolve(reader: Reader, base: int, chain: Chain, pointers: dict[int, int] | None = None) -> int | None:
    """The address that a chain ends at, or None if a pointer on the way is null or unreadable.

    Chains resolved with the same `pointers` dict read each shared hop once.
    """
    pointers = {} if pointers is None else pointers
    address = (chain.start + base * chain.in_module) % ADDRESS_SPACE
    for offset in chain.offsets:
        if address not in pointers:
            pointers[address] = read_pointer(reader, address)
        if not pointers[address]:
            return None
        address = (pointers[address] + offset) % ADDRESS_SPACE
    return address
