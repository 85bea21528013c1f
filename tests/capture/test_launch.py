import getpass
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import pytest

from companion.capture.launch.steam_option import launch_option
from companion.recording.timeline import Timeline
from tests.paths import ROOT
from tests.standin.harness import StandIn, needs_standin
from tests.support.commands import (
    COMMAND,
    children,
    is_running,
    linux_only,
    refusal,
    run,
    started,
    wait_to_say,
    wait_until,
)

pytestmark = linux_only
NO_PIPES = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@contextmanager
def launched(tmp_path, command, *options, env=None):
    """The command is detached from its starter, as Wine and Proton do. Yields the companion and the game's id."""
    note = tmp_path / "pid"
    starter = ["sh", "-c", '"$@" & echo $! > "$0.new"; mv "$0.new" "$0"', note, *command]
    with started("launch", *options, "--", *starter, env=env, start_new_session=True, **NO_PIPES) as companion:
        wait_until(note.exists)
        game = int(note.read_text())
        try:
            yield companion, game
        finally:
            with suppress(ProcessLookupError):
                os.kill(game, signal.SIGKILL)


@needs_standin
def test_the_game_is_adopted_recorded_and_outlives_the_companion(tmp_path, home):
    standin = StandIn(tmp_path)
    with launched(tmp_path, standin.command, env=standin.env) as (companion, game):
        wait_until(lambda: any(game in children(child) for child in children(companion.pid)))
        standin.wait_for_tick(60)
        path = wait_until(lambda: next(home.glob("recordings/*.edgerec"), None))
        wait_until(lambda: path.stat().st_size > 4000)
        os.killpg(companion.pid, signal.SIGINT)
        assert companion.wait(30) == 0
        standin.wait_for_tick(len(standin.truth()) + 10)
    assert len(Timeline.open(path)) > 10


def foreign_qt(tmp_path):
    """A folder whose Qt cannot be loaded, as the system's own cannot when it is of another version."""
    (folder := tmp_path / "system libraries").mkdir()
    for name in ("Core", "Gui", "Widgets"):
        (folder / f"libQt6{name}.so.6").write_bytes(b"another Qt")
    return str(folder)


@needs_standin
@pytest.mark.parametrize(
    ("options", "env"), [(["--no-window"], {}), ([], {"QT_QPA_PLATFORM": "none such"})], ids=["asked", "no screen"]
)
def test_with_no_window_it_records_its_own_game_and_not_an_older_one(tmp_path, home, options, env):
    ours = StandIn(tmp_path, "--ticks", 60, wait=True)
    command = ["sh", "-c", 'sleep 1; exec "$@"', "slow starter", *ours.command]
    with (
        StandIn(tmp_path) as older,
        started("launch", *options, "--", *command, env=ours.env | env) as companion,
    ):
        assert f"process {older.pid})" not in wait_to_say(companion, "Attached")
        ours.go()
        assert companion.wait(60) == 0
    [path] = home.glob("recordings/*.edgerec")
    assert Timeline.open(path).ticks["tick"][-1] == 60


@pytest.mark.parametrize("options", [["--no-window"], []], ids=["recorder", "window"])
def test_it_fails_when_its_command_does_and_starts_no_game(options):
    assert "false ended with exit code 1." in run("launch", *options, "--", "false", code=2).stderr


def test_the_window_stays_for_the_last_descendant_and_ends_with_it(tmp_path):
    with launched(tmp_path, ["sleep", "600"]) as (companion, game):
        wait_until(lambda: len(children(companion.pid)) == 2 and "numpy" in mapped(companion.pid))
        assert companion.poll() is None
        ours = children(companion.pid)
        os.kill(game, signal.SIGKILL)
        assert companion.wait(60) == 0
    assert not any(map(is_running, ours))


def mapped(pid):
    return Path(f"/proc/{pid}/maps").read_text()


@pytest.mark.parametrize("separator", [["--"], []])
def test_the_game_gets_steams_environment_and_the_window_opens_in_spite_of_it(tmp_path, separator):
    steams = {"LD_LIBRARY_PATH": foreign_qt(tmp_path), "SYSTEM_LD_LIBRARY_PATH": "", "LC_ALL": "", "LANG": "C"}
    result = run("launch", *separator, "env", "-0", env=steams)
    seen = [line.split("=", 1) for line in result.stdout.split("\0")[:-1]]
    assert dict(seen) == os.environ | steams | {"PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": ""}
    assert len(seen) == len(dict(seen)), "the game was started twice"
    assert "without a window" not in result.stderr


@pytest.mark.parametrize(
    "options", [("--model", "missing.toml"), ("--no-such-option",)], ids=["bad file", "bad option"]
)
def test_a_failure_of_the_companion_never_stops_the_game(tmp_path, options):
    with launched(tmp_path, ["sleep", "600"], *options) as (companion, game):
        assert companion.wait(60) == 2
        assert is_running(game)


def test_a_command_that_cannot_start_is_named():
    assert refusal("launch", "--", "no-such-game") == "Cannot start no-such-game: No such file or directory."


UNPRIVILEGED = """
import os, sys
import companion.memory.linux
from companion.cli import main, recorder

def as_nobody(*arguments, record_to=recorder.record_to):
    # Only now, with everything imported: Python itself may lie where that user cannot read.
    os.setgroups([]); os.setgid(65534); os.setuid(65534)
    record_to(*arguments)

recorder.record_to = as_nobody
sys.argv = ["edge-companion", "record", "--pid", sys.argv[1], "--seconds", "1"]
main()
"""


@needs_standin
@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can become another user")
def test_an_unprivileged_user_is_refused_with_the_cure(tmp_path):
    with StandIn(tmp_path) as game:
        result = subprocess.run([sys.executable, "-c", UNPRIVILEGED, str(game.pid)], capture_output=True, text=True)
    assert result.returncode == 2
    assert result.stderr.startswith("Access denied")
    assert "edge-companion launch -- %command%" in result.stderr


def test_the_ancestor_hands_over_memory_that_can_only_be_read():
    from companion.capture.launch.ancestor import new_channel, open_through

    opener = partial(open_through, socket.socket(fileno=new_channel()))
    descriptor = opener(os.getpid())
    assert Path(f"/proc/self/fd/{descriptor}").readlink() == Path(f"/proc/{os.getpid()}/mem")
    with pytest.raises(OSError, match="Bad file descriptor"):
        os.write(descriptor, b"x")
    os.close(descriptor)
    with pytest.raises(FileNotFoundError):
        opener(2**31 - 1)


OVERLAY = """
#include <pthread.h>
#include <unistd.h>
static void die(void) { _exit(9); }
__attribute__((constructor)) static void load(void) { pthread_atfork(die, 0, 0); }
"""


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_nothing_of_ours_forks_while_steams_overlay_is_loaded(tmp_path, monkeypatch):
    monkeypatch.setenv("USER", getpass.getuser())  # as on any desktop
    overlay, program = tmp_path / "gameoverlayrenderer.so", tmp_path / "edge-companion"
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", overlay], input=OVERLAY, text=True, check=True)
    program.write_text(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n')
    program.chmod(0o755)
    line = launch_option(window=False, program=program).replace("%command%", "printenv LD_PRELOAD")
    line = line.replace(" sh -c ", " bash -c ")  # as on a Deck: dash does without fork
    steams = os.environ | {"LD_PRELOAD": str(overlay)}
    result = subprocess.run(["sh", "-c", f"exec {line}"], env=steams, cwd=ROOT, capture_output=True, text=True)
    assert (result.returncode, result.stdout.splitlines()[-1:]) == (0, [str(overlay)]), result.stderr
    assert "Nothing was recorded" in result.stderr
