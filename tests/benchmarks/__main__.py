"""`python -m tests.benchmarks [GROUP...]` prints a Markdown table. Linux, with Wine, mingw and Xvfb; run it alone."""

import os
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import capture, files, judge, level_view, library, play, research, runner_pages, window

GROUPS = {
    "held": capture.held,
    "busy": capture.held_when_busy,
    "latency": capture.latency,
    "waiting": capture.waiting,
    "cpu": capture.cpu,
    "wine": capture.under_wine,
    "judge": judge.verdicts,
    "files": files.recordings,
    "export": files.exports,
    "library": library.ten_thousand,
    "pages": runner_pages.records_and_runs,
    "simulate": files.simulation,
    "play": play.steps,
    "parallel": play.parallel,
    "research": research.research,
    "start": window.start_up,
    "live": window.live,
    "researcher": window.researcher,
    "frames": window.frames,
    "level": level_view.frames,
    "soak": window.soak,
}

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every command would be timed compiling all that it imports
with tempfile.TemporaryDirectory() as scratch:
    print("| What | Measured | Baseline or target |\n|---|---|---|", flush=True)
    for name in sys.argv[1:] or GROUPS:
        folder = Path(scratch) / name
        folder.mkdir()
        os.environ["EDGE_COMPANION_HOME"] = str(folder / "home")
        for line in GROUPS[name](folder):
            print("| " + " | ".join(line) + " |", flush=True)
