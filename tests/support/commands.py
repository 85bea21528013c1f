"""Running the product as users do."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.paths import ROOT

COMMAND = [sys.executable, "-m", "companion"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses /proc or POSIX signals")


def _options(env):
    streams = {"PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": ""}  # buffered, as they are for users
    return {"cwd": ROOT, "env": os.environ | streams | (env or {}), "encoding": "utf-8"}


def run(*arguments, code=0, env=None):
    command = [*COMMAND, *map(str, arguments)]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=300, **_options(env))
    assert "Traceback" not in result.stderr
    assert result.returncode == code, result.stderr
    return result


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
