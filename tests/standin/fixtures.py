"""How the stand-in's recordings in `fixtures/` are made: `python -m tests.standin.fixtures NAME`."""

import csv
import shutil
import sys
import tempfile
from pathlib import Path

from tests.paths import FIXTURES
from tests.standin.played import played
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
FREE_PLAY_ALTERNATIVES = (
    ("--device", "pad"),
    ("--input-fields", "sticky"),
    ("--prism-count", "after"),
    ("--let-go", "snap"),
    ("--let-go-speed", "zero"),
    ("--fall-speed", "zero"),
    ("--turn-speed", "kept"),
    ("--turn-angle-speed", "kept"),
    ("--abandon", "2"),
    ("--drop", "6"),
    ("--edging", "climbs"),
)
EVERY_ALTERNATIVE = tuple(word for pair in (*ALTERNATIVES, *FREE_PLAY_ALTERNATIVES) for word in pair)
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
RARE_MOVES = "hang stop block press:8 stop:3 press coast roll shrink roll:4 turn roll:3 grow press:7 turn roll die"
BOTH_CUBES_PLAY = ("--script", f"level:300 {RARE_MOVES} free:1900 clear", "--dark-script", "free:9999")
FREE_PLAY = {
    "standin-free": (*BOTH_CUBES_PLAY, "--fault-every", 53),
    "standin-free-pad": (*BOTH_CUBES_PLAY, "--seed", 2, *EVERY_ALTERNATIVE),
}
"""These are played offline, and the others captured."""
COLUMNS = ("tick", *LOGGED, "level_id", "rolling", "fault", "hidden")
FREE_PLAY_COLUMNS = (*COLUMNS, "size", "prism", "move", "key", "half", "landed", "other_rolling", "other_move")


def capture(folder, switches, target):
    path, truth = record_standin(folder, *switches)
    found = audit(path, truth)
    hidden = [line["tick"] for line in truth if line["hidden"]]
    assert found.missed == found.wrong == hidden == [], "try on an idle machine"
    relabelled(path, target, simulated=True)
    return truth


def make(name):
    target = FIXTURES / f"{name}.edgerec"
    with tempfile.TemporaryDirectory() as folder:
        if name in FREE_PLAY:
            path, truth = played(Path(folder), *FREE_PLAY[name])
            shutil.copy(path, target)
        else:
            truth = capture(Path(folder), SWITCHES[name], target)
    columns = FREE_PLAY_COLUMNS if name in FREE_PLAY else COLUMNS
    with (FIXTURES / f"{name}.truth.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(truth)


if __name__ == "__main__":
    make(sys.argv[1])
