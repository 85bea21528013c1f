"""The Records and Runs pages over an index of 10,000 recordings, each of which holds a run."""

import json
import subprocess
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace

from tests.benchmarks.tools import helper, running, screen

RECORDINGS = 10_000


def records_and_runs(folder):
    with screen() as environment, running(helper("runner_pages"), env=environment, stdout=subprocess.PIPE) as window:
        results = json.loads(window.stdout.readline())
    for page, (seconds, cpu) in results.items():
        what = f"The {page} page is filled, from 10,000 indexed recordings of whole runs"
        yield what, f"{seconds:.2f} s ({cpu:.2f} s of CPU)", "under 0.5 s"


def library_of_runs(folder):
    """One recording in a hundred goes through all 48 levels, and the others are reset after a few."""
    from companion.level.catalogue import packs
    from companion.runs.library import Library, load_library
    from tests.support.plays import record

    routes = [(level, "eeCeeX") for level in packs()["Normal"]]
    (whole,) = load_library([record(folder / "whole.edgerec", *routes)]).recordings.values()

    def later(attempt, seconds):
        moments = ("began", "ended", "chosen_at", "cleared_at")
        return replace(attempt, **{name: getattr(attempt, name) + seconds for name in moments})

    return Library(
        {
            folder / f"{number}.edgerec": replace(
                whole,
                maker=whole.maker._replace(started=str(number)),
                attempts=[
                    later(each, 600 * number) for each in whole.attempts[: 2 + number % 6 if number % 100 else 48]
                ],
            )
            for number in range(RECORDINGS)
        }
    )


def measure(folder):
    from companion.judge.session import Session
    from companion.ui.start import application

    app = application()
    from companion.ui.request import Request
    from companion.ui.window import MainWindow

    library = library_of_runs(folder)
    window = MainWindow(Request(replay=Session.open(folder / "whole.edgerec")))
    window.show()

    def settle():
        app.processEvents()
        while window.jobs.running:
            time.sleep(0.002)
            app.processEvents()
        app.processEvents()

    while not window.workspace.library.loaded:  # the window reads its empty folder first
        settle()
    window.workspace.library.wanted.disconnect()  # the index is given, and there are no files to read again
    window.workspace.library.take(library)
    settle()
    results = {}
    for page in ("Records", "Runs"):
        began, cpu = time.perf_counter(), time.process_time()
        window.open(page)
        settle()
        window.repaint()
        results[page] = time.perf_counter() - began, time.process_time() - cpu
    assert len(window.panel("Runs").history) >= RECORDINGS
    window.close()
    return results


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(measure(Path(scratch))))
