"""`timed_reader LOG ARGUMENTS...` runs a command, and logs when this machine kept it from running."""

import atexit
import json
import sys
import time
from pathlib import Path

from companion.cli import main

SHORTEST_STALL_NS = 3_000_000

if __name__ == "__main__":
    log, stalls, sleep, woke = Path(sys.argv.pop(1)), [], time.sleep, time.time_ns()

    def timed_sleep(seconds):
        global woke
        began, worked = time.time_ns(), time.thread_time_ns()
        # Time spent computing is the reader's own fault, and excuses nothing.
        if began - woke - (worked - timed_sleep.worked) > SHORTEST_STALL_NS:
            stalls.append((woke, began))
        sleep(seconds)
        woke, timed_sleep.worked = time.time_ns(), time.thread_time_ns()
        if woke - began - seconds * 1e9 > SHORTEST_STALL_NS:
            stalls.append((began + round(seconds * 1e9), woke))

    timed_sleep.worked = time.thread_time_ns()
    time.sleep = timed_sleep
    atexit.register(lambda: log.write_text(json.dumps(stalls)))
    main()
