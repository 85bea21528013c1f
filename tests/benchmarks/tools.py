"""Stopwatches, and the inputs that several benchmarks share."""

import json
import os
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager

from tests.paths import ROOT
from tests.support.commands import COMMAND, children
from tests.support.recordings import record_simulated

MINUTE, HOUR, TEN_HOURS = 1800, 108_000, 1_080_000
MEASURE = """
import resource, subprocess, sys, time
began = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print([code, time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss])
"""
"""A small process starts each command, since on Linux a child's peak memory begins at its parent's."""


def simulated(ticks):
    """A recording of the simulated game, whose player hesitates at random. Kept in build/ between runs."""
    path = ROOT / "build" / "benchmarks" / f"{ticks}.edgerec"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").unlink(missing_ok=True)
        record_simulated(path.with_suffix(".part"), ticks).rename(path)
    return path


def seconds(work, repeats=3):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def command(*arguments, repeats=3):
    """Median seconds and peak megabytes of a whole command."""
    measuring = [sys.executable, "-c", MEASURE, *COMMAND, *map(str, arguments)]
    runs = [json.loads(subprocess.check_output(measuring, cwd=ROOT)) for _ in range(repeats)]
    codes, times, peaks = zip(*runs, strict=True)
    assert set(codes) <= {0, 1}, arguments
    return statistics.median(times), max(peaks) / 1024


def cpu_share(pid, duration):
    """Of one core, in percent, for a process with its threads and children."""

    def used():
        # Linux's clock for a whole process, which keeps the time of threads that have ended.
        return sum(time.clock_gettime(~each << 3 | 2) for each in (pid, *children(pid)))

    before = used()
    time.sleep(duration)
    return 100 * (used() - before) / duration


def spread(values):
    """Median and 99th percentile."""
    return statistics.median(values), statistics.quantiles(values, n=100)[98]


@contextmanager
def running(command, **options):
    with subprocess.Popen(list(map(str, command)), cwd=ROOT, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def helper(module, *arguments):
    return [sys.executable, "-m", f"tests.benchmarks.{module}", *map(str, arguments)]


def probe(environment, *arguments):
    """What the window, timed from inside, reports."""
    with running(helper("probe", *arguments), env=environment, stdout=subprocess.PIPE) as window:
        return json.loads(window.stdout.readline())


@contextmanager
def screen(scale=1):
    """The environment for a window on a 1920 by 1080 screen, times the scale, drawn in software."""
    size = f"{round(1920 * scale)}x{round(1080 * scale)}x24"
    command = ["Xvfb", "-displayfd", 1, "-nolisten", "tcp", "-screen", 0, size]
    with running(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        display = server.stdout.readline().strip()
        yield os.environ | {"DISPLAY": f":{display}", "QT_QPA_PLATFORM": "xcb", "QT_SCALE_FACTOR": str(scale)}
        server.terminate()
        server.wait()
