"""What the rest of the program may do with a process: read it."""

from typing import NamedTuple, Protocol

from companion.errors import CompanionError

ADDRESS_SPACE = 1 << 32
FORCE_PROTON = "In Steam, open EDGE's Properties > Compatibility, force the use of Proton, and start the game again."


class Module(NamedTuple):
    base: int
    size: int


class Region(NamedTuple):
    start: int
    end: int
    writable: bool


class AccessDenied(CompanionError):
    """The process runs, but the system will not let us read it. The message names the cure."""


class NativeBuild(AccessDenied):
    def __init__(self) -> None:
        super().__init__(f"EDGE's Linux build is running, and only its Windows build can be read. {FORCE_PROTON}")


class ProcessGone(CompanionError):
    def __init__(self, pid: int) -> None:
        super().__init__(f"No process with id {pid} is running.")


class Reader(Protocol):
    def read(self, address: int, size: int) -> bytes | None:
        """Exactly `size` bytes, or None if any of them cannot be read."""

    def alive(self) -> bool: ...

    def module(self) -> Module | None:
        """Where the program's own image lies; None while it is still being loaded."""

    def regions(self) -> list[Region]:
        """The readable parts of the 32-bit address space, in order."""

    def close(self) -> None: ...
