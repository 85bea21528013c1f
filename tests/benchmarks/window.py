"""The window, each time in a process of its own on a software-drawn screen."""

import json
import subprocess
import time

from companion.opening.levels import use_levels_folder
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
from tests.standin.course import ROUTES, on_course, write_course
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
    """The stand-in plays its level, whose file the window has. The baseline runs meanwhile, on its own screen."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    switches = (*on_course(f"{ROUTES['tour']} retry loop"), "--tear")
    write_course(folder / "levels", *switches)
    use_levels_folder(folder / "levels")
    for layout in ("Physics", "Race"):
        with (
            screen() as other_screen,
            running(helper("probe", "plain_live", simulated(MINUTE)), env=other_screen, **pipes) as plots,
            screen() as environment,
            StandIn(folder, *switches) as game,
            running(helper("probe", "live", game.pid, layout), env=environment, **pipes) as window,
        ):
            game.wait_for_tick(300)
            shown = cpu_share(window.pid, 20)
            plain = json.loads(plots.communicate("\n")[0])
            print(file=window.stdin, flush=True)
            time.sleep(10)
            print(file=window.stdin, flush=True)
            painted = json.loads(window.stdout.readline())
            time.sleep(1)
            minimised = cpu_share(window.pid, 5)
            written = {line["tick"]: line["written_ns"] for line in game.truth()}
        yield (
            f"CPU, {layout} layout and sampler at 1280 by 800: shown, minimised",
            f"{shown:.1f}%, {minimised:.1f}% of a core: {plain / shown:.1f} times lighter",
            f"five plain pyqtgraph plots: {plain:.1f}%; 3 times lighter",
        )
        if painted:
            delays = spread([(at - written[tick]) / 1e6 for tick, at in painted[1:]])
            share = len(painted) / (painted[-1][0] - painted[0][0] + 1)
            measured = "median {:.1f} ms, 99th percentile {:.1f} ms; {:.0%} of ticks painted".format(*delays, share)
            yield "Last write to the painted plot", measured, "under 20 ms"


def frames(folder):
    for scale, layout in ((1, "Physics"), (1, "Race"), (2, "Physics"), (2, "Race")):
        with screen(scale) as environment:
            minute, ten = (probe(environment, "frames", simulated(ticks), layout) for ticks in (MINUTE, TEN_HOURS))
            plain = probe(environment, "plain_frames", simulated(MINUTE))
        yield (
            f"A live frame, {layout} layout at scale {scale}: after a minute, ten hours",
            f"{minute['live']:.1f} ms, {ten['live']:.1f} ms",
            f"five plain pyqtgraph plots: {plain:.1f} ms; under 8 ms at scale 1",
        )
        if scale == 1:
            yield f"Ten hours, {layout} layout: a frame of scrubbing", f"{ten['scrub']:.1f} ms", "under 33 ms"
        if (scale, layout) == (1, "Physics"):
            zooming = "{:.1f} ms, {:.1f} ms".format(*ten["zoom"])
            yield "Zooming out to all of it: median frame, slowest", zooming, "under 33 ms"
    with screen() as environment:
        opening = "{:.2f} s, {:.1f} s".format(*probe(environment, "opening", simulated(TEN_HOURS)))
    yield "Opening ten hours in the window: the first attempt on screen, all of it", opening, "1 s for the first"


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


def researcher(folder):
    with screen() as environment:
        yield "The demo: from its start to the first finding on show", f"{probe(environment, 'finding'):.1f} s", "60 s"
        for name, (wall, cpu) in probe(environment, "what_if").items():
            measured = f"{wall:.0f} ms ({cpu:.0f} ms of CPU)"
            yield f"A minute's what-if on {name}: from an edit to the painted result", measured, "200 ms"
