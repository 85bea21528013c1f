"""`record` and `watch` on the stand-in, through the real pymem."""

import json
import sys
import time

import pytest

from tests.standin.harness import StandIn, needs_standin
from tests.support import timed_reader
from tests.windows.programs import COMPANION, Program, on_windows, run
from tests.windows.truth import assert_true_to, missed, recorded

pytestmark = [on_windows, needs_standin]
STALLS = "stalls.json"
TIMED_COMPANION = (sys.executable, timed_reader.__file__, STALLS)


def record(tmp_path, *switches):
    with (
        StandIn(tmp_path, *switches, wait=True) as game,
        Program(tmp_path, *TIMED_COMPANION, "record", "--pid", game.pid, "-o", "run.edgerec") as recorder,
    ):
        recorder.wait_to_say("Attached")
        game.go()
        game.wait()
        assert recorder.finish() == 0
    return game.truth(), recorded(tmp_path / "run.edgerec")


@pytest.mark.parametrize("counter", ["first", "last"])
def test_the_recording_of_a_tearing_game_equals_its_log(tmp_path, counter):
    truth, captured = record(tmp_path, "--tear", "--counter", counter, "--ticks", 450)
    assert_true_to(truth, captured)
    assert timed_reader.without_a_stall(missed(truth, captured), truth, tmp_path / STALLS) == []


def test_objects_are_followed_as_they_move_above_two_gigabytes(tmp_path):
    assert_true_to(*record(tmp_path, "--high", "--move", 25, "--ticks", 120))


def test_watch_prints_each_tick_from_its_child_process(tmp_path):
    with (
        StandIn(tmp_path, "--ticks", 120, wait=True) as game,
        Program(tmp_path, *COMPANION, "watch", "--json", "--pid", game.pid) as watcher,
    ):
        watcher.wait_to_say("Attached")
        game.go()
        game.wait()
        assert watcher.finish() == 0
    assert b"\r" not in watcher.output
    latest = {line["tick"]: line for line in map(json.loads, watcher.output.splitlines())}  # a line may be revised
    assert_true_to(game.truth(), list(latest.values()))


def test_a_moved_build_is_recorded_within_a_second_of_its_first_level(tmp_path):
    truth, captured = record(tmp_path, "--shift", "2340", "--decoy", "--ticks", 180)
    assert captured[0]["tick"] - truth[0]["tick"] <= 30
    assert_true_to(truth, captured)


def test_the_search_of_a_moved_build_takes_under_a_second(tmp_path):
    from companion.game.build import Build, search
    from companion.memory.windows import WindowsProcess

    with StandIn(tmp_path, "--shift", "-1000", "--decoy", "--high", "--script", "roll:9999") as game:
        game.wait_for_tick(5)
        process = WindowsProcess(game.pid)
        began = time.perf_counter()
        found = search(process, process.module())
        took = time.perf_counter() - began
        process.close()
    assert found == Build(0x1F8064, 0x1F8040, 0x1F8080)
    assert took < 1


def test_the_doctor_finds_nothing_wrong(tmp_path):
    with StandIn(tmp_path, "--script", "roll:9999") as game:
        game.wait_for_tick(5)
        report = json.loads(run(tmp_path, *COMPANION, "doctor", "--json", "--pid", game.pid).output)
    assert (report["attached"], report["pid"], report["world_pointer"]) == (True, game.pid, 0x1F9064)
    assert [step["name"] for step in report["steps"] if not step["ok"]] == []
