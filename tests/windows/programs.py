"""Running a program as a user would, and watching what it says."""

import os
import subprocess
import sys
import threading
import time

import pytest

COMPANION = (sys.executable, "-m", "companion")
PATIENCE = 120
"""Seconds. Only a failing test waits this long."""

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows Python")


def wait_until(condition, goal):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {goal}"
        time.sleep(0.05)
    return value


def users_environment(folder, **changes):
    """Without the test run's own settings, and with the companion's data in `folder`/home."""
    ours = ("QT_QPA_PLATFORM", "PYTHONPATH", "PYTHONUTF8", "PYTHONIOENCODING")
    kept = {name: value for name, value in os.environ.items() if name not in ours}
    return kept | {"EDGE_COMPANION_HOME": str(folder / "home")} | changes


class Program:
    """Started in `folder`, and ended on leaving the `with`. `output` and `messages` are the bytes so far."""

    def __init__(self, folder, *command, env=None, **options):
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        environment = users_environment(folder, **(env or {}))
        self.process = subprocess.Popen([*map(str, command)], cwd=folder, env=environment, **streams | options)
        self.pid = self.process.pid
        self.output, self.messages = bytearray(), bytearray()
        self._listeners = [
            threading.Thread(target=self._listen, args=(stream, heard), daemon=True)
            for stream, heard in ((self.process.stdout, self.output), (self.process.stderr, self.messages))
            if stream
        ]
        for listener in self._listeners:
            listener.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        if self.process.stdin:
            self.process.stdin.close()
        print(self.messages.decode("ascii", "backslashreplace"))  # noqa: T201  pytest shows it on a failure

    def wait_until(self, condition, goal):
        def met():
            ended = self.process.poll() is not None
            if ended:
                self._hear_out()
            value = condition()
            assert value or not ended, f"it ended with {self.process.returncode} before {goal}"
            return value

        return wait_until(met, goal)

    def wait_to_say(self, text, times=1):
        self.wait_until(lambda: self.messages.count(text.encode()) >= times, repr(text))

    def wait(self, timeout=PATIENCE):
        """Waits for it to end, and returns its exit code."""
        code = self.process.wait(timeout)
        self._hear_out()
        return code

    def finish(self, timeout=PATIENCE):
        """As `wait`, for a program that must not crash."""
        code = self.wait(timeout)
        assert b"Traceback" not in self.messages
        return code

    def _hear_out(self):
        for listener in self._listeners:
            listener.join(PATIENCE)

    @staticmethod
    def _listen(stream, heard):
        with stream:
            while piece := stream.read1():
                heard += piece


def run(folder, *command, timeout=PATIENCE, **options):
    """A program that has run to its end and succeeded."""
    with Program(folder, *command, **options) as program:
        assert program.finish(timeout) == 0
    return program
