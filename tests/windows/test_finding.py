"""Choosing the game among other processes. No other edge.exe may be running."""

import json

from companion import open_recording
from companion.memory.system import this_system
from tests.standin.harness import StandIn, needs_standin
from tests.windows.programs import COMPANION, Program, on_windows, run
from tests.windows.truth import assert_true_to, recorded, recordings_in

pytestmark = [on_windows, needs_standin]

ROLLING = ("--script", "roll:9999")


def test_the_browser_is_never_taken_for_the_game(tmp_path):
    with StandIn(tmp_path, *ROLLING, name="msedge.exe"), StandIn(tmp_path, *ROLLING, name="edge.exe.exe"):
        assert this_system("edge.exe").find() == []
        with Program(tmp_path, *COMPANION, "record") as recorder:
            recorder.wait_to_say("Waiting")
            with StandIn(tmp_path, *ROLLING, name="EDGE.EXE") as game:
                recorder.wait_to_say(f"Attached to EDGE (process {game.pid})")
    assert recorder.messages.count(b"(process ") == recorder.messages.count(f"(process {game.pid})".encode())


def test_names_and_folders_need_not_be_ascii(tmp_path):
    with (
        StandIn(tmp_path, wait=True, name="Größe-игра-遊戲.exe"),
        StandIn(tmp_path, *ROLLING, folder="Meine Spiele/Würfel 立方体") as game,
    ):
        game.wait_for_tick(5)
        report = json.loads(run(tmp_path, *COMPANION, "doctor", "--json").output)
        process = this_system("edge.exe").open(game.pid)
        assert process.program().samefile(game.path)
        process.close()
    assert (report["attached"], report["pid"]) == (True, game.pid)


def test_the_newest_of_two_is_taken_unless_the_other_is_named(tmp_path):
    with StandIn(tmp_path, *ROLLING) as older:
        older.wait_for_tick(5)
        with StandIn(tmp_path, *ROLLING) as newer:
            with Program(tmp_path, *COMPANION, "record") as recorder:
                recorder.wait_to_say(f"(process {newer.pid}, the newest of 2)")
            with Program(tmp_path, *COMPANION, "record", "--pid", older.pid) as recorder:
                recorder.wait_to_say(f"(process {older.pid})")


def test_started_first_it_records_each_run_of_the_game_to_a_file(tmp_path):
    truths = []
    with Program(tmp_path, *COMPANION, "record") as recorder:
        recorder.wait_to_say("Waiting")
        for seed in (1, 2):
            with StandIn(tmp_path, "--seed", seed, "--ticks", 90, wait=True) as game:
                recorder.wait_to_say(f"(process {game.pid})")
                game.go()
                game.wait()
            truths.append(game.truth())
            recorder.wait_to_say("Waiting", times=seed + 1)
        # It waits for the next game while another thread still closes the file, and leaving here kills it.
        recorder.wait_until(lambda: not open_recording(recordings_in(tmp_path)[-1]).losses, "the file to be closed")
    for truth, path in zip(truths, recordings_in(tmp_path), strict=True):
        assert_true_to(truth, recorded(path))


def test_a_game_that_is_still_loading_is_tried_again(tmp_path, monkeypatch):
    from pymem.ressources import psapi

    from companion.capture.attach import attach

    system = this_system("edge.exe")
    with StandIn(tmp_path, wait=True):
        with monkeypatch.context() as loading:
            loading.setattr(psapi, "EnumProcessModulesEx", lambda *_: 0)  # as with error 299
            assert attach(system) is None
        game = attach(system)
        game.process.close()
    assert game.module.base == 0x400000
