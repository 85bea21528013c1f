"""Running the product as users do."""

import io
import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import chdir, contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest

from companion import cli
from companion.cli.app import app
from tests.paths import ROOT

COMMAND = [sys.executable, "-m", "companion"]
NEED_A_PROCESS = ("demo", "replay", "launch", "watch", "doctor", "read")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses /proc or POSIX signals")


def _options(env):
    streams = {"PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": ""}  # buffered, as they are for users
    return {"cwd": ROOT, "env": os.environ | streams | (env or {}), "encoding": "utf-8"}


def run(*arguments, code=0, env=None):
    """In this process, since starting Python takes longer than most commands. Give `env`, even {}, for a new one."""
    arguments = list(map(str, arguments))
    if env is None and _can_run_here(arguments):
        result = _run_here(arguments)
    else:
        command = [*COMMAND, *arguments]
        result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=300, **_options(env))
    assert "Traceback" not in result.stderr
    assert result.returncode == code, result.stderr
    return result


def _can_run_here(arguments):
    """Not what opens a window or follows a game."""
    if threading.current_thread() is not threading.main_thread() or not arguments or "--plot" in arguments:
        return False
    if arguments[0] == "record":
        return "--ticks" in arguments
    return arguments[0] in app.commands and arguments[0] not in NEED_A_PROCESS


def _run_here(arguments):
    stdout, stderr = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    handlers = {number: signal.getsignal(number) for number in signal.valid_signals()}
    code = 0
    with (
        chdir(ROOT),
        patch.dict(os.environ),
        patch.multiple(sys, argv=["edge-companion", *arguments], stdin=io.StringIO(), stdout=stdout, stderr=stderr),
        patch.object(cli, "leave_steams_environment"),  # it could start the test run again
    ):
        try:
            cli.main()
        except SystemExit as ending:
            code = ending.code
        finally:
            for number, handler in handlers.items():
                if signal.getsignal(number) != handler:
                    signal.signal(number, handler)
    return subprocess.CompletedProcess(arguments, code, *(each.buffer.getvalue().decode() for each in (stdout, stderr)))


def run_json(*arguments, code=0):
    return json.loads(run(*arguments, "--json", code=code).stdout)


def refusal(*arguments, env=None):
    """The one sentence with which a command gives up."""
    result = run(*arguments, code=2, env=env)
    assert result.stdout == ""
    return result.stderr.splitlines()[-1]


@contextmanager
def started(*arguments, env=None, **options):
    options = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE) | _options(env) | options
    with subprocess.Popen([*COMMAND, *map(str, arguments)], stdin=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_to_say(process, words):
    said = []
    for line in process.stderr:
        said.append(line)
        if words in line:
            return line
    raise AssertionError(f"it ended without saying {words!r}: {said}")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return result


def children(pid):
    pids = [int(entry.name) for entry in Path("/proc").iterdir() if entry.name.isdigit()]
    return [each for each in pids if (stat := _stat(each)) and int(stat[1]) == pid]


def is_running(pid):
    stat = _stat(pid)
    return bool(stat) and stat[0] != "Z"


def _stat(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text(errors="replace").rpartition(")")[2].split()
    except OSError:
        return None
