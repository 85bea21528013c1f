"""Opening Levels, a level and Runs, with a small library and with a large one. Each recording holds a run."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace

from tests.benchmarks.tools import helper, running, screen

SMALL, LARGE = 20, 10_000


def records_and_runs(folder):
    results = []
    for size in (SMALL, LARGE):
        with screen() as env, running(helper("runner_pages", size), env=env, stdout=subprocess.PIPE) as window:
            results.append(json.loads(window.stdout.readline()))
    for what, (small, _) in results[0].items():
        large, in_all = results[1][what]
        figures = f"{small:.2f} s and {large:.2f} s of the window's CPU; {in_all:.2f} s with the background's"
        yield f"{what}, with {SMALL} recordings and with {LARGE:,}", figures, "under 0.5 s"


def library_of_runs(folder, size):
    """One recording in a hundred goes through all 48 levels, and the others are reset after a few.

    Twenty make a session. Only the first is a file, and it holds the bests.
    """
    from companion.level.catalogue import packs
    from companion.runs.library import Library, load_library
    from tests.support.plays import record

    routes = [(level, "eeCeeX") for level in packs()["Normal"]]
    (whole,) = load_library([record(folder / "0.edgerec", *routes, hour=-9000)]).recordings.values()

    def later(attempt, seconds):
        moments = ("began", "ended", "chosen_at", "cleared_at", "first_origin", "last_origin")
        return replace(attempt, **{name: getattr(attempt, name) + seconds for name in moments})

    return Library(
        {
            folder / f"{number}.edgerec": replace(
                whole,
                maker=whole.maker._replace(started=str(number)),
                attempts=[
                    later(each, 600 * number + 9000 * (number // 20))
                    for each in whole.attempts[: 2 + number % 6 if number % 100 else 48]
                ],
            )
            for number in range(size)
        }
    )


def measure(folder, size):
    """Seconds of CPU, in the window's thread and in all, until each is filled and painted."""
    from companion.ui.start import application

    application()
    from companion.capture.messages import Rows
    from companion.judge.session import Session
    from companion.ui.request import Request
    from companion.ui.window import MainWindow
    from tests.support.plays import rows_playing
    from tests.support.recordings import timeline_of
    from tests.support.window import finish_jobs, play, tell

    stored = library_of_runs(folder, size)
    window = MainWindow(Request(replay=Session(timeline_of([]))))
    library = window.context.library
    window.show()
    while not library.loaded:  # the window reads its empty folder first
        finish_jobs(window)
    library.load = lambda: None  # the index is given, and there are no files to read again
    window.open("Simulate")
    library.take(stored)
    window.workspace.show(window.workspace.game)
    finish_jobs(window)

    rows = rows_playing("ee", "e")

    steps = {
        "Live shows the last session": lambda: window.open("Live"),
        "Levels opens": lambda: window.open("All levels"),
        "A level opens": lambda: window.context.level.set("309"),
        "Runs opens": lambda: window.open("Runs"),
        "The Race layout opens": lambda: (window.open("Race"), play(window, rows[:14])),
        "Another attempt begins there": lambda: tell(window, Rows(rows[14:], None)),
    }
    results = {}
    for what, step in steps.items():
        own, in_all = time.thread_time(), time.process_time()
        step()
        finish_jobs(window)
        window.repaint()
        results[what] = time.thread_time() - own, time.process_time() - in_all
    assert len(window.panel("Runs").history.items) >= size
    window.close()
    return results


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(measure(Path(scratch), int(sys.argv[1]))))
