"""The simulation alone and beside a recording, in CPU time. The real levels need EDGE_COMPANION_REFERENCE_DATA."""

import os
import random
import time
from dataclasses import replace
from pathlib import Path

from companion.capture.simulated import record_history, record_played
from companion.demo.course import DEMO_LEVEL
from companion.judge.session import Session
from companion.level.catalogue import Levels
from companion.level.file import read_level
from companion.level.model import Point
from companion.level.places import places
from companion.parallel.follower import Follower
from companion.parallel.sync import sync
from companion.parallel.what_if import what_if
from companion.sim.model import DEFAULT
from companion.sim.model_file import load_model
from companion.sim.moves import Motion
from tests.benchmarks.tools import HOUR, MINUTE, spread

SLOWEST = 3


def wandering(ticks):
    """Typed keys that go nowhere in particular."""
    chance = random.Random(0)
    legs = [f"{chance.choice(['north', 'east', 'south', 'west'])} 24, wait 6" for _ in range(ticks // 30)]
    return "\n".join(["ignore unknowns", *legs])


def played(level, ticks, model=DEFAULT):
    """The CPU seconds of a tick, and the worlds."""
    began = time.process_time()
    worlds = what_if(wandering(ticks), level, Motion(), model).worlds
    return (time.process_time() - began) / len(worlds), worlds


def steps(folder):
    yield "A tick of the demo's level", f"{played(DEMO_LEVEL, MINUTE)[0] * 1e6:.0f} µs", "a tick lasts 33,333 µs"
    rule = "[[rule]]\nwhen = 'action == 1 and prev(speed) > {}'\nspeed = 'predicted_speed - 1'\n"
    (folder / "rules.toml").write_text("".join(rule.format(4530 + 25 * number) for number in range(50)), "utf-8")
    each, _ = played(DEMO_LEVEL, MINUTE, load_model(folder / "rules.toml"))
    yield "The same with 50 rules", f"{each * 1e6:.0f} µs", "100 µs"

    began = time.process_time()
    record_history(folder / "history")
    yield "Making the demo's history", f"{time.process_time() - began:.1f} s", "under 2 s"


def parallel(folder):
    """The cube is dropped where the most platforms pass, which is where a tick costs most."""
    files = (Path(os.environ["EDGE_COMPANION_REFERENCE_DATA"]) / "levels").rglob("level*.bin")
    spots = [
        max(
            ((len(passing), column, path) for column, passing in places(read_level(path)).platforms.items()),
            default=(0,),
        )
        for path in files
    ]
    for _, column, path in sorted(spots)[-SLOWEST:]:
        level = read_level(path)
        level = replace(level, spawn=Point(*column, level.size.z + 2))
        each, worlds = played(level, MINUTE)
        yield f"{path.name}: a what-if of a minute", f"{each * MINUTE * 1e3:.0f} ms", "200 ms"

        record_played(recording := folder / "minute.edgerec", level, worlds, overwrite=True)
        follower, times = Follower(level, Session.open(recording), 0), []
        for stop in range(1, len(follower.session)):
            began = time.perf_counter()
            follower.follow(stop)
            times.append((time.perf_counter() - began) * 1e6)
        yield "  a live tick: median, 99th percentile", "{:.0f} µs, {:.0f} µs".format(*spread(times)), "300 µs"

        record_played(recording, level, played(level, HOUR - MINUTE)[1], overwrite=True)
        began = time.process_time()
        ticks = sync(Session.open(recording), Levels(None, [level])).ticks
        yield "  `sync`, for each hour", f"{(time.process_time() - began) / ticks * HOUR:.1f} s", "10 s"
