"""The stand-in is held to the published traces and to its own memory, with none of the product's code."""

import csv
import struct
import sys
import time
from itertools import pairwise
from pathlib import Path

import pytest

from tests.paths import PUBLISHED_DATA
from tests.standin.harness import IMAGE_BASE, StandIn, StandInError, needs_standin
from tests.standin.offline import dumped

pytestmark = needs_standin
reads_memory = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc/PID/mem")

OFFSETS = {
    "speed": 0x148,
    "angle": 0x140,
    "angle_speed": 0x144,
    "steps_since_last_prism": 0x160,
    "prism_boost_timer": 0x168,
}
WORLD_POINTER, LEVEL_POINTER, INTERFACE_POINTER = 0x1F9064, 0x1F9040, 0x1F9080
IN_LEVEL = 17


def play(tmp_path, *switches):
    """Offline, which needs no Wine. test_free_play.py checks that it plays the same in memory."""
    return dumped(tmp_path, *switches).truth


def play_in_memory(tmp_path, *switches):
    with StandIn(tmp_path, "--hz", 20_000, *switches) as game:
        game.wait()
    return game.truth()


def five_values(row, prefix=""):
    return [int(row[prefix + name]) for name in OFFSETS]


def rolled(rows, prefix=""):
    return [five_values(row, prefix) for row in rows if row[prefix + "rolling"]]


def published(cube, prism=0, climb=0):
    wanted = {"cube": cube, "start_steps": "22", "prism": str(prism), "climb": str(climb)}
    with (PUBLISHED_DATA / "traces.csv").open(newline="") as file:
        trace = [five_values(row) for row in csv.DictReader(file) if wanted.items() <= row.items()]
    assert trace
    return trace


class Memory:
    def __init__(self, game, shift=0):
        self.path = Path(f"/proc/{game.pid}/mem")
        self.base = IMAGE_BASE + shift

    def read(self, address, form):
        with self.path.open("rb", buffering=0) as file:
            file.seek(address)
            return struct.unpack("<" + form, file.read(struct.calcsize("<" + form)))

    def number(self, address):
        return self.read(address, "i")[0]

    def pointer(self, address):
        return self.read(address, "I")[0]

    def root(self, offset):
        return self.pointer(self.base + offset)

    def cube(self):
        return self.pointer(self.root(WORLD_POINTER) + 0x34)

    def as_log_row(self):
        world, cube = self.root(WORLD_POINTER), self.cube()
        addresses = {"level_id": self.root(LEVEL_POINTER) + 0x78}
        addresses |= {"tick": world + 4, "timer": world + 0x10C}
        addresses |= {"prisms": world + 0x11C, "deaths": world + 0x104}
        addresses |= {"x": cube + 0x28, "y": cube + 0x2C, "z": cube + 0x30, "total_steps": cube + 0x164}
        for prefix, start in [("", cube), ("other_", self.pointer(world + 0x38))]:
            addresses |= {prefix + name: start + offset for name, offset in {**OFFSETS, "action": 4}.items()}
        return {name: self.number(address) for name, address in addresses.items()}


@pytest.mark.parametrize(
    ("script", "trace"),
    [
        ("roll:30", {"cube": "normal"}),
        ("prism roll:30", {"cube": "normal", "prism": 1}),
        ("climb roll:10", {"cube": "normal", "climb": 1}),
        ("shrink roll:6", {"cube": "mini"}),
    ],
)
def test_the_cube_follows_the_published_traces(tmp_path, script, trace):
    expected = published(**trace)
    assert rolled(play(tmp_path, "--script", script))[: len(expected)] == expected


def test_the_darkcube_follows_the_published_trace_until_it_stalls(tmp_path):
    rows = play(tmp_path, "--script", "level:300 stop:9999", "--dark-script", "roll:999", "--ticks", 2450)
    assert rolled(rows, "other_") == published("other")


@pytest.mark.parametrize(
    ("switch", "script", "index", "usual", "alternative"),
    [
        ("--prism after", "prism roll", 0, {"prism_boost_timer": 99}, {"prism_boost_timer": 100}),
        ("--first-tick start", "roll", 0, {"angle": 6169}, {"angle": 4096, "speed": 4505, "angle_speed": 0}),
        ("--boost negative", "prism roll stop:100", -1, {"prism_boost_timer": 0}, {"prism_boost_timer": -7}),
        ("--idle-boost waits", "prism roll stop:5", -1, {"prism_boost_timer": 88}, {"prism_boost_timer": 93}),
        ("--steps stop", "roll:2", -1, {"steps_since_last_prism": 24}, {"steps_since_last_prism": 22}),
        ("--second-half 1", "climb", 11, {"action": 2}, {"action": 1}),
        ("--landing zeros", "roll", -1, {"action": 1, "speed": 4755}, {"action": 0, "speed": 0}),
        ("--set gravity=2000", "roll", 0, {"angle_speed": 2073}, {"angle_speed": 2530}),
    ],
)
def test_a_switch_shows_its_alternative(tmp_path, switch, script, index, usual, alternative):
    for switches, expected in [([], usual), (switch.split(), alternative)]:
        rows = play(tmp_path, "--script", script, *switches)
        row = [row for row in rows if row["action"] != 3][index]
        assert {name: row[name] for name in expected} == expected


def test_a_stop_costs_exactly_its_ticks(tmp_path):
    rows = play(tmp_path, "--script", "roll:2 stop:17 roll:2")
    assert [(row["x"], row["y"]) for row in rows if row["action"] == 0] == [(5, 22)] * 17


def test_the_default_script_shows_everything_and_mostly_rolls(tmp_path):
    rows = play(tmp_path, "--ticks", 1200)
    assert [row["tick"] for row in rows] == list(range(1, 1201))
    assert [row["level_id"] for row in rows if row["timer"] == 1] == [309, 300, 300, 309]
    assert {row["action"] for row in rows} == {row["other_action"] for row in rows} == {0, 1, 2, 3, 6, 7}
    assert [max(row[name] for row in rows) for name in ("prisms", "deaths", "edging")] == [5, 1, 1]
    assert sum(row["rolling"] for row in rows) > 0.8 * len(rows)
    assert rolled(play(tmp_path, "--ticks", 1200, "--seed", 2)) != rolled(rows)


@pytest.mark.parametrize(("switch", "speeds"), [("--fault", [4655, 4680]), ("--glitch", [4655, 4580])])
def test_play_continues_from_a_fault_but_not_from_a_glitch(tmp_path, switch, speeds):
    rows = [row for row in play(tmp_path, "--script", "roll", switch, "1:speed:100") if row["rolling"]]
    assert [row["speed"] for row in rows[1:3]] == speeds
    assert [row["fault"] for row in rows] == ["", "speed"] + [""] * (len(rows) - 2)


def test_regular_faults_reach_every_value_of_both_cubes(tmp_path):
    rows = play(tmp_path, "--script", "level:300 roll:200", "--dark-script", "roll:999", "--fault-every", 20)
    assert {row["fault"] for row in rows} == {"", *OFFSETS, *(f"other_{name}" for name in OFFSETS)}


def test_garbage_comes_in_every_kind(tmp_path):
    rows = play(tmp_path, "--garbage", "--ticks", 600)
    assert {row["garbage"] for row in rows} == {"", "pointer", "values", "jump", "back"}
    for before, row in pairwise(rows):
        assert (row["tick"] < before["tick"]) == (row["garbage"] == "back")


@pytest.mark.realtime
def test_skipped_ticks_are_hidden_and_the_others_stay_in_view(tmp_path):
    rows = play_in_memory(tmp_path, "--script", "roll:9", "--ticks", 45, "--hz", 30, "--skip", "10:2")
    hidden = {row["tick"] for row in rows if row["hidden"]}
    assert hidden >= {10, 11, 20, 21, 30, 31, 40, 41}
    in_view_ns = [after["written_ns"] - row["written_ns"] for row, after in pairwise(rows) if not row["hidden"]]
    assert min(in_view_ns) > 10e6


def test_a_bad_script_is_reported(tmp_path):
    with pytest.raises(StandInError, match="unknown word in the script: jump"):
        play_in_memory(tmp_path, "--script", "roll jump")


@reads_memory
@pytest.mark.parametrize(
    ("switches", "shift"),
    [("", 0), ("--tear --counter middle --move 7 --high", 0), ("--shift -2000 --decoy", -0x2000)],
)
def test_memory_agrees_with_the_log(tmp_path, switches, shift):
    script = "level:300 prism roll:2 checkpoint die ne climb prism roll:50"
    switches = ["--script", script, "--hz", 2000, "--ticks", 100, "--hold", *switches.split()]
    with StandIn(tmp_path, *switches, name="EDGE.EXE", folder="Spiele für 游戏") as game:
        game.wait_for_tick(100)
        memory = Memory(game, shift)
        assert memory.as_log_row().items() <= game.truth()[-1].items()
        assert memory.number(memory.root(INTERFACE_POINTER) + 0x50) == IN_LEVEL
        assert (memory.number(memory.cube() + 0x14C), memory.number(memory.cube() + 0x194)) == (4505, 2457)
        assert memory.read(memory.cube() + 0x184, "2i") == (2, -1)
        assert (memory.cube() >= 0x80000000) == ("--high" in switches)
        assert Path(f"/proc/{game.pid}/comm").read_text() == "EDGE.EXE\n"


@reads_memory
@pytest.mark.parametrize(("order", "counter"), [("first", 12), ("last", 11)])
def test_a_stall_leaves_the_five_values_torn(tmp_path, order, counter):
    # Tick 12 is the first after the fall from the spawn, and the first stall parts angle from speed.
    with StandIn(tmp_path, "--script", "roll", "--hz", 200, "--stall", "12:60000", "--counter", order) as game:
        game.wait_for_tick(1)
        memory = Memory(game)
        deadline = time.monotonic() + 10
        while memory.as_log_row()["angle"] == 0 and time.monotonic() < deadline:
            time.sleep(0.01)
        time.sleep(0.05)
        row = memory.as_log_row()
    assert (row["tick"], row["angle"], row["speed"]) == (counter, 6169, 0)


@reads_memory
@pytest.mark.realtime
def test_it_waits_in_a_menu_and_then_stamps_ticks_with_the_hosts_clock(tmp_path):
    first_seen_ns = {}
    with StandIn(tmp_path, "--script", "roll:99", "--hz", 100, wait=True) as game:
        memory = Memory(game)
        while not memory.root(WORLD_POINTER):
            time.sleep(0.01)
        time.sleep(0.3)
        assert (memory.as_log_row()["level_id"], game.truth()) == (-1, [])
        assert memory.read(memory.base + 0x1F8C18, "B") == memory.read(memory.base + 0x1F8C27, "B") == (1,)

        game.go()
        counter = memory.root(WORLD_POINTER) + 4
        while (tick := memory.number(counter)) < 50:
            first_seen_ns.setdefault(tick, time.time_ns())
    rows = [row for row in game.truth() if row["tick"] in first_seen_ns]
    # A busy machine makes some readings late, but the promptest shows how far apart the clocks are.
    assert min(abs(first_seen_ns[row["tick"]] - row["written_ns"]) for row in rows) < 200_000
