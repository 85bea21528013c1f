"""The simulation's step, in CPU time."""

import time


def steps(folder):
    from companion.capture.simulated_history import record_history
    from companion.demo.plans import TOUR
    from companion.demo.player import play

    began = time.process_time()
    ticks = sum(len(play(plan)) for plan in TOUR * 5)
    each = (time.process_time() - began) / ticks
    yield "A step of the demo's level, with two cubes", f"{each * 1e6:.0f} µs of CPU", "a tick lasts 33,333 µs"

    began = time.process_time()
    record_history(folder)
    yield "Making the demo's history", f"{time.process_time() - began:.1f} s of CPU", "under 2 s"
