"""The one real snapshot of the game's memory, as an image."""

import json
import struct

from companion.memory.image import MemoryImage
from tests.paths import FIXTURES

SNAPSHOT = json.loads((FIXTURES / "real-snapshot.json").read_text())
STATICS = {"world": 0x1F9064, "level": 0x1F9040, "interface": 0x1F9080}


class Snapshot(MemoryImage):
    """It is also a clock, and `script` may change memory as time passes."""

    def __init__(self, base=0x400000, shift=0, lift=0, script=lambda image: None, ends=1.5):
        super().__init__(base)
        self.base, self.now, self.ends, self._script = base, 0.0, ends, script
        self.at = {name: int(each["address"], 16) + lift for name, each in SNAPSHOT.items()}
        self.put(base + 0x1F0000, bytes(0x10000))  # the part of the module that holds its data
        for name, each in SNAPSHOT.items():
            self.put(self.at[name], bytes(0x200))
            for offset, value in each["words"].items():
                self.word(self.at[name] + int(offset, 16), value)
        self.put(self.at["world"] + 0xB5, b"\x01")
        self.word(self.at["world"] + 0x34, self.at["cube"])
        self.word(self.at["world"] + 0x38, self.at["other"])
        for name, offset in STATICS.items():
            self.put(base + offset + shift, struct.pack("<II", self.at[name], 0xDEADBEEF))

    def word(self, address, value):
        self.put(address, (value % 2**32).to_bytes(4, "little"))

    def perf_counter(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds
        self._script(self)

    def read(self, address, size):
        return super().read(address, size) if self.alive() else None

    def alive(self):
        return self.now < self.ends
