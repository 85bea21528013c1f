"""The baseline: what timer-driven memory watchers do. `poller PID HZ` reads each chain on its own.

When the game ends it prints, for each tick that it saw, the values at the change of counter, and when that was.
"""

import json
import os
import sys
import time

IMAGE_BASE = 0x400000

CHAINS = {
    "tick": (0x4,),
    "speed": (0x34, 0x148),
    "angle": (0x34, 0x140),
    "angle_speed": (0x34, 0x144),
    "steps_since_last_prism": (0x34, 0x160),
    "prism_boost_timer": (0x34, 0x168),
}


def read(memory, offsets):
    address = IMAGE_BASE + 0x1F9064
    try:
        for offset in offsets:
            address = int.from_bytes(os.pread(memory, 4, address), "little") + offset
        return int.from_bytes(os.pread(memory, 4, address), "little", signed=True)
    except OSError:
        return None


def main(pid, hertz):
    memory, seen = os.open(f"/proc/{pid}/mem", os.O_RDONLY), {}
    while os.pread(memory, 1, IMAGE_BASE):
        values = {name: read(memory, offsets) for name, offsets in CHAINS.items()}
        seen.setdefault(values["tick"], values | {"seen_ns": time.time_ns()})
        time.sleep(1 / hertz)
    json.dump(list(seen.values()), sys.stdout)


if __name__ == "__main__":
    main(int(sys.argv[1]), float(sys.argv[2]))
