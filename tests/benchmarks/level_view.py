"""The level view's frames, in CPU time, on the largest real levels if they are at hand."""

import json
import os
import statistics
import subprocess
import time
from pathlib import Path

from tests.benchmarks.tools import helper, running, screen


def frames(folder):
    with screen() as environment, running(helper("level_view"), env=environment, stdout=subprocess.PIPE) as window:
        results = json.loads(window.stdout.readline())
    for what, (milliseconds, where) in results.items():
        yield f"The level at 1400 by 900, {what}", f"{milliseconds:.1f} ms of CPU ({where})", "under 8 ms"


def levels():
    from companion.demo.course import DEMO_LEVEL
    from companion.level.file import read_level

    real = Path(os.environ.get("EDGE_COMPANION_REFERENCE_DATA", ""), "levels", "steam").glob("*.bin")
    real = list(map(read_level, real))
    most_blocks = sorted(real, key=lambda level: level.solid.sum())[-2:]
    return [*most_blocks, *sorted(real, key=lambda level: len(level.platforms))[-3:]] or [DEMO_LEVEL]


def measure():
    """For each kind of frame, the slowest level and zoom."""
    import numpy as np

    from companion.level.paths import FINE, paths
    from companion.ui.start import application

    app = application()
    from companion.ui.level_view.scene import Figure, Moment, Role, Route
    from companion.ui.level_view.widget import LevelView

    view, worst = LevelView(), {}
    view.setGeometry(0, 0, 1400, 900)
    view.show()

    def timed(work):
        began = time.process_time()
        work()
        view.repaint()
        app.processEvents()
        return 1000 * (time.process_time() - began)

    for level in levels():
        # A route over every floor of the level, which is longer than anyone's real route.
        heights = level.heights()
        floors = np.array([(x, y, heights[y, x]) for y, x in np.argwhere(heights)], float)
        x, y, z = floors[len(floors) // 2].tolist()
        view.show_level(level)
        shades = np.arange(len(floors)) % 7 / 6
        view.show_routes([Route(floors + np.array((0.5, 0.5, 0)), np.arange(len(floors)), shades=shades)], ("a", "b"))

        def play(tick, level=level, x=x, y=y, z=z):
            cubes = [Figure(role, (x + n, y, z), 1, (1, 0), tick * 9000 % 130_000) for n, role in enumerate(Role)]
            platforms = [tuple(each / FINE for each in path.position(tick)) for path in paths(level)]
            view.show_moment(Moment(cubes, platforms))

        play(0)
        view.buttons.follow.click()
        timed(lambda: view.camera.zoom(1e-3, np.zeros(2)))  # the level's first frame, which is no zoom's
        for _ in range(8):
            zooming = timed(lambda: view.camera.zoom(1.8, np.zeros(2)))
            playing = statistics.median(timed(lambda tick=tick: play(tick)) for tick in range(1, 16))
            where = f"{level.name}, {2 * view.camera.projection.scale} pixels a block"
            for what, cost in (("a frame of play", playing), ("the first frame after a zoom", zooming)):
                worst[what] = max(worst.get(what, (0, "")), (cost, where))
    return worst


if __name__ == "__main__":
    print(json.dumps(measure()))
