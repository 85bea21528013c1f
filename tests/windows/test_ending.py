"""However the companion is ended, the recording opens and no process stays."""

import os
import signal
import sys

import pytest

from companion import open_recording
from tests.standin.harness import StandIn, needs_standin
from tests.windows.desktop import CTRL_BREAK, CTRL_C, UNDER_WINE, ending, family, own_console, press
from tests.windows.programs import COMPANION, Program, on_windows
from tests.windows.truth import recorded, recordings_in, ticks_so_far

pytestmark = on_windows

# Calls the routine that a console calls for Ctrl-Break, once a file called `break` appears.
WITH_BREAK = """
import ctypes, os, threading, time
from companion.cli import main

def wait_and_break():
    while not os.path.exists("break"):
        time.sleep(0.05)
    ctypes.windll.kernelbase.CtrlRoutine(1)

threading.Thread(target=wait_and_break, daemon=True).start()
main()
"""


@needs_standin
@pytest.mark.parametrize("key", [CTRL_C, CTRL_BREAK], ids=["Ctrl-C", "Ctrl-Break"])
def test_a_key_ends_a_recording_cleanly(tmp_path, key):
    from_within = UNDER_WINE and key == CTRL_BREAK  # Wine 8's console cannot send it
    command = (sys.executable, "-c", WITH_BREAK) if from_within else COMPANION
    with (
        StandIn(tmp_path) as game,
        Program(tmp_path, *command, "record", "--pid", game.pid, **own_console()) as recorder,
    ):
        recorder.wait_until(lambda: ticks_so_far(tmp_path) >= 10, "ten ticks")
        if from_within:
            (tmp_path / "break").touch()
        else:
            press(recorder, key)
        assert recorder.finish() == 0
        assert game.running
    [path] = recordings_in(tmp_path)
    assert f"Recorded {len(recorded(path)):,} ticks".encode() in recorder.messages


def test_ctrl_c_ends_watch_and_its_sampler(tmp_path):
    with Program(tmp_path, *COMPANION, "watch", "--json", "--demo", **own_console()) as watcher:
        watcher.wait_until(lambda: watcher.output, "a tick")
        with ending(family(watcher.pid)):
            press(watcher, CTRL_C)
            assert watcher.finish() == 0


def test_no_sampler_outlives_a_killed_parent(tmp_path):
    with Program(tmp_path, *COMPANION, "watch", "--json", "--demo") as watcher:
        watcher.wait_until(lambda: watcher.output, "a tick")
        members = family(watcher.pid)
        assert len(members) > 1
        with ending(members):
            watcher.process.kill()


@needs_standin
def test_a_killed_recorder_loses_at_most_a_second(tmp_path):
    with (
        StandIn(tmp_path, "--script", "roll:9999") as game,
        Program(tmp_path, *COMPANION, "record", "--pid", game.pid) as recorder,
    ):
        recorder.wait_until(lambda: ticks_so_far(tmp_path) >= 10, "ten ticks")
        game.wait_for_tick(len(game.truth()) + 40)
        with ending(family(recorder.pid)):
            last = game.truth()[-1]["tick"]
            os.kill(recorder.pid, signal.SIGTERM)  # TerminateProcess
    [path] = recordings_in(tmp_path)
    assert open_recording(path).columns("tick")["tick"][-1] >= last - 30
