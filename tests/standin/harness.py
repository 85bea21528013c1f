"""Builds the stand-in game and runs it: under Wine on Linux, directly on Windows."""

import csv
import functools
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from tests.paths import ROOT

SOURCES = Path(__file__).parent
BUILD = ROOT / "build"
COMPILER = "i686-w64-mingw32-gcc"
COMMON_FLAGS = [
    *("-std=c11", "-O2", "-Wall", "-Wextra", "-Werror"),
    "-fwrapv",  # the game's arithmetic wraps, and faults may ask for any value
]
WINDOWS_FLAGS = [
    *("-municode", "-static", "-s", "-D_WIN32_WINNT=0x0A00"),
    "-Wl,--large-address-aware,--disable-dynamicbase",
]
WINDOWS_ONLY_SOURCES = {"burst.c", "clock.c", "frames.c", "heap.c"}
IMAGE_BASE = 0x400000
ON_WINDOWS = sys.platform == "win32"
TEXT_COLUMNS = {"fault", "garbage", "quirk", "move", "other_move", "map"}
WINE_IDLE_SECONDS = 30


class StandInError(Exception):
    """The stand-in could not be built, did not start, or ended badly."""


def _prebuilt():
    named = os.environ.get("EDGE_COMPANION_STANDIN")
    if named:
        return Path(named)
    copied = BUILD / "standin" / "edge.exe"
    return copied if ON_WINDOWS and copied.exists() else None


def _missing_tools():
    if not ON_WINDOWS and sys.platform != "linux":
        return ["Linux or Windows"]
    tools = [] if ON_WINDOWS else ["wine", "wineserver"]
    if _prebuilt() is None:
        tools.append(COMPILER)
    return [tool for tool in tools if shutil.which(tool) is None]


_MISSING = _missing_tools()
_NEEDS = f"the stand-in needs {' and '.join(_MISSING)}"
_REQUIRED = bool(os.environ.get("CI")) and os.environ.get("EDGE_COMPANION_REQUIRE_STANDIN") == "1"

# Where the stand-in is required the test runs regardless, and fails in executable().
needs_standin = pytest.mark.skipif(bool(_MISSING) and not _REQUIRED, reason=_NEEDS)


@functools.cache
def executable():
    """The path of the stand-in, built first if it is older than its sources."""
    if _MISSING:
        raise StandInError(_NEEDS)
    return _prebuilt() or build()


def build():
    """Needs only the compiler, so the stand-in can be built on one system and run on another."""
    sources = sorted(SOURCES.glob("*.c"))
    return _built(BUILD / "standin" / "edge.exe", [COMPILER, *COMMON_FLAGS, *WINDOWS_FLAGS, *sources, "-lntdll"])


def build_native():
    """The stand-in for this system, which has the offline mode alone."""
    sources = [path for path in sorted(SOURCES.glob("*.c")) if path.name not in WINDOWS_ONLY_SOURCES]
    return _built(BUILD / "standin" / "offline", ["cc", *COMMON_FLAGS, *sources, "-lm"])


def _built(target, command):
    newest = max(path.stat().st_mtime for path in [*SOURCES.glob("*.[ch]"), Path(__file__)])
    if not target.exists() or target.stat().st_mtime < newest:
        _compile(target, command)
    return target


def _compile(target, command):
    target.parent.mkdir(parents=True, exist_ok=True)
    # Built aside, so that a test run beside this one never copies half a file.
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        output = Path(scratch) / target.name
        result = subprocess.run([*command, "-o", output], capture_output=True, text=True)
        if result.returncode:
            raise StandInError(f"the stand-in does not compile:\n{result.stderr}")
        output.replace(target)


def wine_environment():
    """The environment for programs under Wine, with the prefix created and Wine's services running."""
    environment = {
        **os.environ,
        "WINEPREFIX": os.environ.get("WINEPREFIX") or str(BUILD / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=;ucrtbase=n,b;winedbg.exe,winemenubuilder.exe=d",
        "LC_ALL": "C.UTF-8",  # Wine decodes file names by the locale
    }
    _start_wine(environment)
    return environment


def _start_wine(environment):
    """Wine's services inherit the streams of the first program to run, so that one is given none."""
    import fcntl  # absent on Windows

    headless = {name: value for name, value in environment.items() if not name.endswith("DISPLAY")}

    def run(*command, check=True):
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(command, env=headless, check=check, timeout=300, start_new_session=True, **streams)

    prefix = Path(environment["WINEPREFIX"])
    prefix.mkdir(parents=True, exist_ok=True)
    with (prefix / "standin.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        is_new = not (prefix / "drive_c").exists()
        run("wineserver", f"-p{WINE_IDLE_SECONDS}", check=False)  # fails if one is running already
        if is_new:
            run("wine", "wineboot", "-i")
            run("wine", "winecfg", "-v", "win10")
        run("wine", "hostname")  # any small program: it starts the services and renews their idle time


def parse_log(lines):
    return [
        {column: value if column in TEXT_COLUMNS else int(value) for column, value in row.items()}
        for row in csv.DictReader(lines)
    ]


class StandIn:
    """One run of the stand-in, started by `with` and ended on leaving it.

    With `wait=True` it sits in a menu until `go()`. To start it through another program, skip the
    `with` and use `command` and `env`; `go()`, `truth()` and `wait_for_tick()` still work.
    """

    def __init__(self, tmp_path, *switches, name="edge.exe", folder=None, wait=False):
        own_files = Path(tempfile.mkdtemp(prefix="standin-", dir=tmp_path))
        self.path = (own_files if folder is None else Path(tmp_path) / folder) / name
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if not self.path.exists():  # if it does, it may be running
            shutil.copy(executable(), self.path)

        self.log = own_files / "truth.csv"
        self._output = own_files / "output.txt"
        arguments = [*map(str, switches), "--log", str(self.log)]
        if wait:
            arguments += ["--wait-for", str(own_files / "go")]
        self._signal = Path(arguments[arguments.index("--wait-for") + 1]) if "--wait-for" in arguments else None
        self.command = [*([] if ON_WINDOWS else ["wine"]), str(self.path), *arguments]
        self.env = dict(os.environ) if ON_WINDOWS else wine_environment()
        self._process = None

    def __enter__(self):
        with self._output.open("wb") as output:
            self._process = subprocess.Popen(
                self.command, env=self.env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
        try:
            self._wait_until(self.log.exists, "start", timeout=60)
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def pid(self):
        """The pid to read. Wine's launcher becomes the game by exec, so on Linux too it is our child's."""
        return self._process.pid

    @property
    def running(self):
        return self._process is not None and self._process.poll() is None

    def go(self):
        """Lets the game leave its first menu."""
        if self._signal is None:
            raise StandInError("this stand-in is not waiting: pass wait=True")
        self._signal.touch()

    def wait(self, timeout=300):
        """Waits for the game to end by itself."""
        if self._process.wait(timeout):
            raise self._ended("finish")

    def wait_for_tick(self, count, timeout=60):
        """Waits until that many ticks are in the log."""
        self._wait_until(lambda: len(self._log_lines()) > count, f"reach tick {count}", timeout)

    def kill(self):
        self._process.kill()
        self._process.wait()

    def truth(self):
        """The log so far, a dict for each tick."""
        return parse_log(self._log_lines())

    def _log_lines(self):
        text = self.log.read_text(encoding="ascii") if self.log.exists() else ""
        return text.split("\n")[:-1]  # the last piece is empty, or a line still being written

    def _wait_until(self, condition, goal, timeout):
        deadline = time.monotonic() + timeout
        while True:
            has_ended = self._process is not None and not self.running
            if condition():
                return
            if has_ended:
                raise self._ended(goal)
            if time.monotonic() > deadline:
                raise StandInError(f"the stand-in did not {goal} in {timeout} s")
            time.sleep(0.01)

    def _ended(self, goal):
        output = self._output.read_text(errors="replace").strip()
        return StandInError(f"the stand-in did not {goal} (exit code {self._process.returncode}): {output}")
