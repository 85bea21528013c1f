"""A process's memory held in a dict of pages: for fixtures and the simulated game."""

from companion.memory.reader import ADDRESS_SPACE, Module, Region
from companion.memory.system import System

PAGE = 0x1000
USUAL_BASE = 0x400000


class MemoryImage:
    pid = 0

    def __init__(self, base: int = USUAL_BASE) -> None:
        self._module = Module(base, 0x220000)
        self._pages: dict[int, bytearray] = {}

    def put(self, address: int, data: bytes | bytearray) -> None:
        """Stores bytes in the image, mapping pages as they are needed."""
        while data:
            number, at = divmod(address, PAGE)
            if number not in self._pages:
                self._pages[number] = bytearray(PAGE)
            part = data[: PAGE - at]
            data = data[PAGE - at :]
            self._pages[number][at : at + len(part)] = part
            address += len(part)

    def read(self, address: int, size: int) -> bytes | None:
        number, at = divmod(address, PAGE)
        data = b""
        while len(data) < size:
            page = self._pages.get(number)
            if page is None or number * PAGE >= ADDRESS_SPACE:
                return None
            data += page[at : at + size - len(data)]
            number = number + 1
            at = 0
        return data

    def alive(self) -> bool:
        return True

    def module(self) -> Module:
        return self._module

    def program(self) -> None:
        pass

    def system(self) -> System:
        """One in which this is the only game."""
        return System(lambda: [self.pid], lambda _pid: self)

    def regions(self) -> list[Region]:
        regions: list[Region] = []
        for number in sorted(self._pages):
            start = regions.pop().start if regions and regions[-1].end == number * PAGE else number * PAGE
            regions.append(Region(start, (number + 1) * PAGE, writable=True))
        return regions

    def close(self) -> None:
        pass
