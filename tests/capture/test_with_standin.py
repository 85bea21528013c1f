"""The whole way from a real process's memory to verdicts, against the stand-in's own log."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from companion import open_recording
from companion.recording.timeline import Timeline
from tests.paths import FIXTURES, ROOT
from tests.standin.fixtures import ALTERNATIVES
from tests.standin.harness import StandIn, needs_standin
from tests.support.commands import linux_only, refusal, run, run_json, started, wait_to_say
from tests.support.timed_reader import without_a_stall
from tests.support.truth import LOGGED, audit, record_standin

pytestmark = [needs_standin, linux_only]
TICKS = int(os.environ.get("STANDIN_TICKS", 180))
QUICK = ("--hz", 90, "--ticks", 450)


@pytest.mark.parametrize("counter", ["first", "last"])
def test_no_torn_tick_is_wrong_and_each_miss_comes_with_a_measured_stall(tmp_path, counter):
    log, path = tmp_path / "stalls.json", tmp_path / "a.edgerec"
    with StandIn(tmp_path, "--tear", "--counter", counter, "--ticks", TICKS, "--fault-every", 53, wait=True) as game:
        command = [sys.executable, "-m", "tests.support.timed_reader", log, "record", "--pid", str(game.pid)]
        with subprocess.Popen([*command, "-o", path], cwd=ROOT, stderr=subprocess.PIPE, text=True) as recorder:
            wait_to_say(recorder, "Attached")
            game.go()
            game.wait(timeout=TICKS)
            recorder.communicate(timeout=60)
    found = audit(path, game.truth())
    assert found.wrong == found.invented == found.unfound == found.false_alarms == []
    assert (len(found.faults) >= TICKS // 60, found.judged_share >= 0.97) == (True, True)
    assert without_a_stall(found.missed, game.truth(), log) == []
    # If stalls would excuse most ticks, the line above could hardly fail.
    assert len(without_a_stall([line["tick"] for line in game.truth()], game.truth(), log)) > TICKS / 2


@pytest.mark.parametrize(
    "switches",
    [sum(ALTERNATIVES, ()), ("--move", 17, "--high", "--glitch-every", 61), ("--skip", "23:2")],
    ids=["every alternative", "moving and glitching", "skipping"],
)
def test_every_fault_is_found_with_no_false_alarm(tmp_path, switches):
    found = audit(*record_standin(tmp_path, *QUICK, "--fault-every", 37, *switches))
    assert found.wrong == found.invented == found.unfound == found.false_alarms == []
    assert len(found.missed) < 25
    assert len(found.faults) > 9
    assert found.judged_share >= 0.97


@pytest.mark.parametrize("counter", ["first", "last"])
def test_a_game_descheduled_in_mid_burst_is_held_rightly(tmp_path, counter):
    found = audit(*record_standin(tmp_path, "--ticks", 120, "--tear", "--stall", "7:5", "--counter", counter))
    assert found.wrong == found.false_alarms == []
    assert len(found.missed) <= 3


def test_garbage_neither_crashes_nor_hangs_any_command(tmp_path):
    path, truth = record_standin(tmp_path, *QUICK, "--garbage")
    assert run_json("compare", path, code=1)["ticks"] > 0.8 * len(truth)
    for command in (("attempts", path), ("evidence", path), ("export", path, "-o", tmp_path / "garbage.csv")):
        run(*command)


def test_watch_prints_a_line_for_each_tick_keyed_like_the_export(tmp_path, demo_file):
    with StandIn(tmp_path, "--tear", "--ticks", 90, "--fault", "60:speed:-500", wait=True) as game:
        with started("watch", "--json", "--pid", game.pid, "--until-exit") as watcher:
            wait_to_say(watcher, "Attached")
            game.go()
            lines = {line["tick"]: line for line in map(json.loads, watcher.stdout)}
            assert watcher.wait(30) == 0
        truth = [line for line in game.truth() if line["tick"] in lines]
    assert len(truth) == len(lines) >= 87
    assert all(lines[line["tick"]][name] == line[name] for line in truth for name in LOGGED)
    assert sum(line["verdict"] == "mismatch" for line in lines.values()) == 1
    assert [key for key in lines[truth[0]["tick"]] if key != "revised"] == open_recording(demo_file).names


def test_started_first_it_passes_over_msedge_and_outlives_a_restart(tmp_path, home):
    stranger = tmp_path / "naïve-程序"
    shutil.copy(shutil.which("sleep"), stranger)
    with (
        subprocess.Popen([stranger, "600"]) as sleeper,
        StandIn(tmp_path, name="msedge.exe"),
        started("record") as recorder,
    ):
        wait_to_say(recorder, "Waiting")
        try:
            for name in ("EDGE.EXE", "edge.exe"):
                with StandIn(tmp_path, "--ticks", 30, name=name, folder=f"Spiele für {name} 遊戲", wait=True) as game:
                    assert f"process {game.pid})" in wait_to_say(recorder, "Attached")
                    game.go()
                    game.wait()
                wait_to_say(recorder, "Waiting")
        finally:
            sleeper.kill()
        recorder.send_signal(signal.SIGINT)
        assert recorder.wait(30) == 0
    files = list((home / "recordings").iterdir())
    assert [Timeline.open(path).ticks["tick"][-1] for path in files] == [30, 30]
    assert all(os.fsencode(word) not in path.read_bytes() for path in files for word in ("Spiele", str(tmp_path)))


def test_the_newest_is_taken_unless_a_pid_is_given(tmp_path):
    with StandIn(tmp_path) as older:
        older.wait_for_tick(3)
        with StandIn(tmp_path) as newer:
            newer.wait_for_tick(3)
            assert run_json("doctor")["pid"] == newer.pid
            assert "the newest of 2" in run("doctor").stdout
            assert run_json("doctor", "--pid", older.pid)["pid"] == older.pid


def test_another_build_is_found_and_the_recording_keeps_where(tmp_path):
    with StandIn(tmp_path, "--shift", "2340", "--decoy") as game:
        game.wait_for_tick(3)
        assert run_json("doctor", "--pid", game.pid)["world_pointer"] == 0x1F9064 + 0x2340
        run("record", "--pid", game.pid, "--seconds", 2, "-o", tmp_path / "moved.edgerec")
        found = audit(tmp_path / "moved.edgerec", game.truth())
    timeline = Timeline.open(tmp_path / "moved.edgerec")
    assert (found.wrong, len(timeline) >= 28) == ([], True)
    assert timeline.description.builds[-1].world_pointer == 0x1F9064 + 0x2340


def test_a_build_with_another_signature_is_refused(tmp_path):
    with StandIn(tmp_path, "--bad-signature") as game:
        game.wait_for_tick(3)
        assert run_json("doctor", "--pid", game.pid, code=2)["attached"] is False
        assert "not recognised" in refusal("record", "--pid", game.pid, "--seconds", 3, "-o", tmp_path / "a.edgerec")
        assert "cannot be trusted" in refusal("read", "--pid", game.pid, "--table", FIXTURES / "sample.CT")
    assert len(Timeline.open(tmp_path / "a.edgerec")) == 0


def test_a_table_is_read_once_and_recorded(tmp_path):
    table = FIXTURES / "sample.CT"
    with StandIn(tmp_path, "--ticks", 40, "--hold") as game:
        game.wait_for_tick(40)
        values = {each["id"]: each["value"] for each in run_json("read", "--pid", game.pid, "--table", table)}
        assert game.truth()[-1]["speed"] in values.values()
    assert (len(values), values[10], values[12]) == (10, None, None)

    path, truth = record_standin(tmp_path, "--ticks", 40, options=("--table", table))
    columns = open_recording(path).columns()
    assert columns["Speed"].tolist() == [line["speed"] for line in truth if line["tick"] in columns["tick"]]
