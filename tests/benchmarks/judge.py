"""The judge on varied play: the stand-in, offline, with both cubes playing freely all the time."""

import time

from companion.judge.session import Session
from companion.recording.timeline import Timeline
from tests.benchmarks.tools import command, spread
from tests.standin.played import played

HOUR, LIVE_TICKS = 108_000, 9000


def free_play(folder, ticks, *, darkcube):
    (folder := folder / f"{ticks}-{darkcube}").mkdir()
    script = f"{'level:300' * darkcube} free:{ticks}"
    return played(folder, "--script", script, "--dark-script", f"free:{ticks}", "--seed", 15)[0]


def verdicts(folder):
    start_up, _ = command("compare", free_play(folder, 10, darkcube=False))
    for darkcube, cubes in ((False, "one cube"), (True, "two cubes")):
        hour = free_play(folder, HOUR, darkcube=darkcube)
        seconds = command("compare", hour)[0] - start_up
        yield f"compare, an hour of varied play, {cubes}, beyond start-up", f"{seconds:.2f} s", "under 1 s"
    yield "evidence, the same hour", f"{command('evidence', hour)[0]:.2f} s", "2 s"

    whole = Timeline.open(hour)
    live, times = Session(Timeline(whole.description)), []
    for row in [whole.ticks.raw(index) for index in range(LIVE_TICKS)]:
        live.timeline.append([row])
        began = time.perf_counter()
        live.player.update()
        live.other.update()
        times.append((time.perf_counter() - began) * 1e6)
    yield "A live tick of both cubes: median, 99th percentile", "{:.0f} µs, {:.0f} µs".format(*spread(times)), "150 µs"
