"""`timed_reader LOG ARGUMENTS...` runs a command, and logs when this machine kept it from running."""

import atexit
import json
import sys
import time
from pathlib import Path

from companion.cli import main

SHORTEST_STALL_NS = 3_000_000
FRAME_NS = 10**9 // 30


def without_a_stall(missed, truth, log):
    """The missed ticks around which neither the reader nor the game was held up for a quarter of a frame."""
    written, stalls = {line["tick"]: line["written_ns"] for line in truth}, json.loads(log.read_text())

    def reader_stalled(tick):
        first, last = written.get(tick - 1, written[tick]), written.get(tick + 1, written[tick] + FRAME_NS)
        return sum(max(min(end, last) - max(start, first), 0) for start, end in stalls) > FRAME_NS / 4

    def game_stalled(tick):
        frames = [written[n + 1] - written[n] for n in (tick - 1, tick) if {n, n + 1} <= written.keys()]
        return any(abs(frame - FRAME_NS) > FRAME_NS / 4 for frame in frames)

    return [tick for tick in missed if not (reader_stalled(tick) or game_stalled(tick))]


if __name__ == "__main__":
    log, stalls, sleep, woke = Path(sys.argv.pop(1)), [], time.sleep, time.time_ns()

    def timed_sleep(seconds):
        global woke
        began, worked = time.time_ns(), time.process_time_ns()
        # Time spent computing, in any of its threads, is the reader's own fault, and excuses nothing.
        if began - woke - (worked - timed_sleep.worked) > SHORTEST_STALL_NS:
            stalls.append((woke, began))
        sleep(seconds)
        woke, timed_sleep.worked = time.time_ns(), time.process_time_ns()
        if woke - began - max(seconds * 1e9, timed_sleep.worked - worked) > SHORTEST_STALL_NS:
            stalls.append((began + round(seconds * 1e9), woke))

    timed_sleep.worked = time.process_time_ns()
    time.sleep = timed_sleep
    atexit.register(lambda: log.write_text(json.dumps(stalls)))
    main()
