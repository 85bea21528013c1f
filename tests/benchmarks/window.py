"""The window, each time in a process of its own on a software-drawn screen."""

import json
import subprocess
import time

from tests.benchmarks.tools import (
    MINUTE,
    TEN_HOURS,
    command,
    cpu_share,
    helper,
    probe,
    running,
    screen,
    simulated,
    spread,
)
from tests.standin.harness import StandIn


def start_up(folder):
    yield "`--help`", f"{command('--help', repeats=5)[0]:.2f} s", "0.3 s"
    with screen() as environment:
        times = []
        for _ in range(3):
            began = time.time()
            times.append(probe(environment, "first_paint") - began)
    yield "Start to the first painted window", f"{sorted(times)[1]:.2f} s", "1.5 s"


def live(folder):
    with screen() as environment, StandIn(folder, "--tear") as game:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with running(helper("probe", "live", game.pid), env=environment, **pipes) as window:
            game.wait_for_tick(300)
            shown = cpu_share(window.pid, 20)
            print(file=window.stdin, flush=True)
            painted = json.loads(window.stdout.readline())
            time.sleep(1)
            minimised = cpu_share(window.pid, 10)
        written = {line["tick"]: line["written_ns"] for line in game.truth()}
    delays = spread([(at - written[tick]) / 1e6 for tick, at in painted[30:]])
    yield "Last write to the painted plot", "median {:.1f} ms, 99th percentile {:.1f} ms".format(*delays), "under 20 ms"
    yield (
        "CPU, window and sampler at 1080p: shown, minimised",
        f"{shown:.1f}%, {minimised:.1f}% of a core",
        "20%; near `record`",
    )


def frames(folder):
    for scale in (1, 1.25, 2):
        with screen(scale) as environment:
            minute, ten = (probe(environment, "frames", simulated(ticks)) for ticks in (MINUTE, TEN_HOURS))
        yield (
            f"A live frame at scale {scale}: after a minute, ten hours",
            f"{minute['live']:.1f} ms, {ten['live']:.1f} ms",
            f"plain pyqtgraph `setData`: {minute['plain']:.1f} ms, {ten['plain']:.0f} ms",
        )
        if scale == 1:
            yield "Ten hours: a frame of scrubbing", f"{ten['scrub']:.1f} ms", "under 33 ms"
            yield (
                "Zooming out to all of it: median frame, slowest",
                "{:.1f} ms, {:.1f} ms".format(*ten["zoom"]),
                "under 33 ms",
            )


def soak(folder):
    with screen() as environment:
        early, late = probe(environment, "soak", simulated(TEN_HOURS))
    growth = (late["bytes"] - early["bytes"]) / (late["ticks"] - early["ticks"])
    counts = ", ".join(f"{name} {early[name]} to {late[name]}" for name in ("handles", "threads", "widgets"))
    yield (
        "Ten hours of ticks through the live window",
        f"{growth:.0f} bytes more a tick; {counts}",
        f"history kept: {late['kept']:.0f} bytes a tick",
    )
