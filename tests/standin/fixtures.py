"""How the stand-in's recordings in `fixtures/` are made: `python -m tests.standin.fixtures NAME`."""

import csv
import sys
import tempfile
from pathlib import Path

from tests.paths import FIXTURES
from tests.support.recordings import relabelled
from tests.support.truth import LOGGED, audit, record_standin

ALTERNATIVES = (
    ("--prism", "after"),
    ("--first-tick", "start"),
    ("--boost", "negative"),
    ("--idle-boost", "waits"),
    ("--steps", "stop"),
    ("--second-half", "1"),
    ("--landing", "zeros"),
)
SHIFTED = {
    "tipping_angle": 50000,
    "landing_angle": 121000,
    "angle_speed_limit": 52000,
    "gravity": 2400,
    "start_angle": 5000,
    "landing_divisor": 9,
    "climb_divisor": 5,
    "boost_length": 80,
}
ROUTE = "level:309 prism roll:6 checkpoint sw roll:4 {} se roll:5 checkpoint roll:3 clear"
EVENING = " ".join(
    (ROUTE.format(""), ROUTE.format("stop:17"), "level:309 roll:3 retry roll:2 menu", ROUTE.format("die sw roll:4"))
)
SWITCHES = {
    "version-1": ("--tear", "--ticks", 950, "--fault-every", 37),
    "standin-alternatives": ("--ticks", 950, "--glitch-every", 41, *(word for pair in ALTERNATIVES for word in pair)),
    "standin-shifted": (
        "--ticks",
        950,
        *(word for item in SHIFTED.items() for word in ("--set", "{}={}".format(*item))),
    ),
    "standin-evening": ("--script", EVENING),
}
COLUMNS = ("tick", *LOGGED, "level_id", "rolling", "fault", "hidden")


def make(name):
    with tempfile.TemporaryDirectory() as folder:
        path, truth = record_standin(Path(folder), *SWITCHES[name])
        found = audit(path, truth)
        hidden = [line["tick"] for line in truth if line["hidden"]]
        assert found.missed == found.wrong == hidden == [], "try on an idle machine"
        relabelled(path, FIXTURES / f"{name}.edgerec", simulated=True)
    with (FIXTURES / f"{name}.truth.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(truth)


if __name__ == "__main__":
    make(sys.argv[1])
