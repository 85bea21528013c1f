"""Whole commands on recordings, and the simulation."""

import shutil
import statistics
import time
from functools import partial

import numpy as np
import pandas as pd
from msgspec.structs import replace

import companion
from companion.home import folders
from companion.recording.timeline import Timeline
from companion.runs.attempts import Replay, find_attempts
from companion.runs.race import Race
from tests.benchmarks.tools import HOUR, MINUTE, TEN_HOURS, command, seconds, simulated


def recordings(folder):
    start_up, _ = command("compare", simulated(1), "--json")
    (minute, _), (hour, _), (ten, peak) = (
        command("compare", simulated(n), "--json") for n in (MINUTE, HOUR, TEN_HOURS)
    )
    yield (
        "`compare`, beyond start-up: a minute, an hour",
        f"{minute - start_up:.2f} s, {hour - start_up:.2f} s",
        "hour under 0.5 s",
    )
    ratio = (ten - start_up) / (hour - start_up)
    yield (
        "The same for ten hours",
        f"{ten - start_up:.2f} s ({ratio:.1f} times), {peak:.0f} MB",
        "at most 11 times, under 600 MB",
    )

    took, peak = command("find", simulated(TEN_HOURS), "--when", "diff(prisms) > 0", repeats=1)
    yield "`find` in ten hours", f"{took:.1f} s, {peak:.0f} MB", "under 400 MB"

    def whole(*arguments):
        def run(ticks):
            shutil.rmtree(folders.cache(), ignore_errors=True)
            return command(arguments[0], simulated(ticks), *arguments[1:], repeats=1)[0]

        return f"{run(HOUR):.2f} s, {run(TEN_HOURS):.2f} s"

    for arguments in (
        ("sync",),
        ("evidence",),
        ("attempts",),
        *(("export", "--force", "-o", folder / f"a.{kind}") for kind in ("csv", "mcap")),
    ):
        name = f"`{arguments[0]}`" + (f" to {arguments[-1].suffix}" if len(arguments) > 1 else "")
        yield f"{name} with start-up: an hour, ten hours", whole(*arguments), ""

    def align(ticks):
        timeline = Timeline.open(simulated(ticks))
        first = find_attempts(timeline)[0]
        # The worst case: everything as one attempt, which crosses each block hundreds of times.
        ours, theirs = (Replay(timeline, replace(first, start=start, stop=ticks)) for start in (0, first.stop))
        return seconds(lambda: Race(ours, theirs).gaps(0, ticks), 1)

    yield (
        "Ghost alignment of one attempt: an hour, ten hours",
        f"{align(HOUR):.2f} s, {align(TEN_HOURS):.2f} s",
        "hour under 2 s",
    )


def exports(folder):
    """CPU time in one process, so that start-up does not blur the ratio."""

    def cpu(work):
        def once():
            began = time.process_time()
            work()
            return time.process_time() - began

        return statistics.median(once() for _ in range(3))

    path = simulated(HOUR)
    recording = companion.open_recording(path)
    frame = pd.DataFrame(recording.columns())
    theirs = cpu(lambda: frame.to_csv(folder / "pandas.csv", index=False))
    csv, mcap = (cpu(partial(recording.export, folder / f"a.{kind}", overwrite=True)) for kind in ("csv", "mcap"))
    yield "CSV of an hour", f"{csv:.2f} s, {theirs / csv:.1f} times as quick", f"twice; `pandas.to_csv`: {theirs:.2f} s"
    yield "MCAP of an hour", f"{mcap:.2f} s", "1.5 s"


def plain_loop(steps, ticks):
    """The baseline: the wiki's rules as an ordinary loop, keeping every tick as we do."""
    speed, angle, angle_speed, boost, trace = 4505, 4096, 0, 0, []
    for _ in range(ticks):
        boost = max(boost - 1, 0)
        speed = min(speed + (102300 - 4536 * min(steps, 22)) // 100, 8192)
        if angle_speed == 0:
            angle = 4096
        angle_speed += 2457 if angle >= 57344 else -2457
        if angle_speed + speed < 61440:
            angle_speed += speed
        angle += angle_speed
        if angle < 0:
            angle = angle_speed = 0
        if angle > 126976:
            angle = (angle // 4096 - 31) * 4096 if angle_speed > 61440 else 0
            angle_speed //= 10
            steps += boost == 0
        trace.append((speed, angle, angle_speed, steps, boost))
    return trace


def simulation(folder):
    steps, ticks = np.random.default_rng(0).integers(0, 30, 100_000), 200
    assert (
        companion.simulate(ticks, steps_since_prism=steps[:1])["angle"][-1, 0]
        == plain_loop(int(steps[0]), ticks)[-1][1]
    )
    plain = 2000 * ticks / seconds(lambda: [plain_loop(each, ticks)[-1] for each in steps[:2000].tolist()])
    for count in (1000, 100_000):
        ours = count * ticks / seconds(lambda count=count: companion.simulate(ticks, steps_since_prism=steps[:count]))
        yield (
            f"`simulate`, {count:,} starts",
            f"{ours / 1e6:.0f} million ticks a second, {ours / plain:.0f} times",
            f"plain loop: {plain / 1e6:.1f} million",
        )
    yield (
        "`table constant-speed-full`, with start-up",
        f"{command('table', 'constant-speed-full', '--csv')[0]:.2f} s",
        "under 0.5 s",
    )
