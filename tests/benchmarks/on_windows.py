"""The pymem path, run by Windows Python. Under Wine a read costs far more than on Windows, so reads are counted."""

import json
import tempfile
import time
from pathlib import Path

from companion.capture.attach import RealClock
from companion.capture.sampler import Plan, Sampler
from companion.capture.saving.recorder import Recorder
from companion.memory.system import System
from companion.memory.windows import WindowsProcess
from tests.standin.harness import StandIn
from tests.support.truth import audit

TICKS = 600


class Counted(WindowsProcess):
    reads, seconds = 0, 0.0

    def read(self, address, size):
        began = time.perf_counter()
        data = super().read(address, size)
        Counted.reads, Counted.seconds = Counted.reads + 1, Counted.seconds + time.perf_counter() - began
        return data


def main(folder):
    recorder = Recorder(folder)
    with StandIn(folder, "--tear", "--ticks", TICKS, wait=True) as game:
        game.go()
        Sampler(Plan(pid=game.pid), System(list, Counted), recorder, lambda message: None, RealClock()).run()
    found = audit(recorder.written[0], game.truth())
    cost = f"{Counted.reads / TICKS:.0f} reads a tick at {Counted.seconds / Counted.reads * 1e6:.0f} µs each"
    print(
        json.dumps(
            [(f"pymem under Wine, {TICKS} ticks", f"{len(found.wrong)} wrong, {len(found.missed)} missed; {cost}", "")]
        )
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        main(Path(scratch))
