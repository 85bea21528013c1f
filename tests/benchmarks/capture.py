"""Exactness, latency and cost of capture, against the tearing stand-in.

With BENCHMARK_TICKS=900, each group takes about a minute or less.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from tests.benchmarks.tools import HOUR, cpu_share, helper, running, spread
from tests.paths import ROOT
from tests.standin.harness import StandIn
from tests.support.commands import started, wait_to_say
from tests.support.recordings import VALUES
from tests.support.truth import audit

RATES = {2: "Cheat Engine", 10: "Dolphin", 30: "30 Hz", 60: "LiveSplit scripts", 120: "LiveSplit runtime"}
TICKS = int(os.environ.get("BENCHMARK_TICKS", 18_000))
SECONDS = min(TICKS // 30, 60)


def _pollers(stack, game, rates):
    return {
        rate: stack.enter_context(running(helper("poller", game.pid, rate), stdout=subprocess.PIPE)) for rate in rates
    }


def _side_by_side(folder, ticks, title):
    """Two games at once, one for each order of the counter, with the pollers on the first."""
    with ExitStack() as stack:
        runs = {}
        for order in ("first", "last"):
            game = stack.enter_context(StandIn(folder, "--tear", "--counter", order, "--ticks", ticks, wait=True))
            recorder = stack.enter_context(started("record", "--pid", game.pid, "-o", folder / f"{order}.edgerec"))
            wait_to_say(recorder, "Attached")
            runs[order] = game, recorder
        pollers = _pollers(stack, runs["first"][0], RATES)
        time.sleep(3)
        for game, _ in runs.values():
            game.go()
        polled = {rate: json.load(poller.stdout) for rate, poller in pollers.items()}
        for game, recorder in runs.values():
            game.wait(ticks)
            recorder.communicate()

    truth = {line["tick"]: line for line in runs["first"][0].truth()}
    shares = []
    for rate, lines in polled.items():
        right = sum(line["tick"] in truth and all(line[k] == truth[line["tick"]][k] for k in VALUES) for line in lines)
        shares.append(f"{rate} Hz {right / ticks:.1%}")
    for order, (game, _) in runs.items():
        found, hidden = audit(folder / f"{order}.edgerec", game.truth()), sum(line["hidden"] for line in game.truth())
        measured = f"{len(found.wrong)} wrong, {len(found.missed)} missed, {hidden} run back to back by the game"
        yield (
            f"{ticks:,} ticks, {title}, counter {order}",
            measured,
            "pollers hold: " + ", ".join(shares) if order == "first" else "",
        )


def held(folder):
    yield from _side_by_side(folder, TICKS, "idle machine")
    size = (folder / "first.edgerec").stat().st_size / TICKS * HOUR / 1e6
    yield "Recording size, stand-in with moving corners", f"{size:.1f} MB an hour", "at most 10"


def held_when_busy(folder):
    with ExitStack() as stack:
        for _ in range(os.cpu_count()):
            stack.enter_context(running([sys.executable, "-c", "while True: pass"]))
        yield from _side_by_side(folder, TICKS // 6, "every core busy")


def latency(folder):
    with ExitStack() as stack:
        game = stack.enter_context(StandIn(folder, "--tear", "--ticks", min(TICKS, 1200), wait=True))
        watcher = stack.enter_context(started("watch", "--json", "--pid", game.pid))
        (poller,) = _pollers(stack, game, [120]).values()
        wait_to_say(watcher, "Attached")
        time.sleep(2)
        game.go()
        lines = [(time.time_ns(), line) for line in watcher.stdout]
        polled = json.load(poller.stdout)
    written = {line["tick"]: line["written_ns"] for line in game.truth()}
    ours = spread([(at - written[json.loads(line)["tick"]]) / 1e6 for at, line in lines])
    theirs = spread([(line["seen_ns"] - written[line["tick"]]) / 1e6 for line in polled if line["tick"] in written])
    yield (
        "Last write to the judged line of `watch --json`",
        f"median {ours[0]:.2f} ms ({theirs[0] / ours[0]:.1f} times as soon), 99th percentile {ours[1]:.2f} ms",
        "3 times, under 3 ms; 120 Hz poller, unjudged: {:.2f} and {:.2f} ms".format(*theirs),
    )


def waiting(folder):
    """No edge.exe may be running: it would be attached to."""
    with started("record", "-o", folder / "waiting.edgerec") as recorder:
        time.sleep(2)
        yield "CPU, waiting for the game", f"{cpu_share(recorder.pid, 10):.2f}% of a core", "0.3%"


def cpu(folder):
    with ExitStack() as stack:
        game = stack.enter_context(StandIn(folder, "--tear"))
        recorder = stack.enter_context(started("record", "--pid", game.pid))
        (poller,) = _pollers(stack, game, [120]).values()
        game.wait_for_tick(240)
        before = [_usage(each.pid) for each in (recorder, poller)]
        time.sleep(SECONDS)
        ours, theirs = (
            [(after - earlier) / (SECONDS * 30) for earlier, after in zip(start, _usage(each.pid), strict=True)]
            for start, each in zip(before, (recorder, poller), strict=True)
        )
    each_tick = "{:.0f} µs of CPU, {:.1f} wakes and {:.0f} reads a tick".format
    yield (
        "`record` during play, beside a 120 Hz poller that keeps nothing",
        f"{ours[0] / theirs[0]:.2f} of its CPU: {each_tick(*ours)}",
        f"0.8; the poller: {each_tick(*theirs)}",
    )


def _usage(pid):
    """Microseconds of CPU, wakes and reads so far, of all a process's threads."""
    return [sum(each) for each in zip(*map(_thread_usage, Path("/proc", str(pid), "task").iterdir()), strict=True)]


def _thread_usage(thread):
    counts = dict(
        line.partition(":")[::2] for name in ("status", "io") for line in (thread / name).read_text().splitlines()
    )
    microseconds = int((thread / "schedstat").read_text().split()[0]) / 1000
    return microseconds, int(counts["voluntary_ctxt_switches"]), int(counts["syscr"])


def under_wine(folder):
    """Windows Python with pymem, in the rig that `.ci/run install` makes."""
    script = [ROOT / ".ci" / "wine", "python", "-m", "tests.benchmarks.on_windows"]
    output = subprocess.run(script, cwd=ROOT, capture_output=True, text=True, stdin=subprocess.DEVNULL, check=True)
    yield from json.loads(output.stdout.splitlines()[-1])
