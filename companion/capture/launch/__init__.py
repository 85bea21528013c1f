"""Starting the game as our descendant, and knowing when it has ended.

Where Linux's `ptrace_scope` is 1, only an ancestor may open a process's memory. Wine detaches the game from whatever
started it, so a small process of ours, the keeper, starts the command and adopts every orphan of it. The keeper ends
when the last of them does, which is also when Steam expects us to end.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial

from companion.capture.launch.environment import for_the_game
from companion.errors import CompanionError, reason
from companion.memory.system import LAUNCHED, this_system

PR_SET_CHILD_SUBREAPER = 36
HANDOVER_SECONDS = 30.0
"""On Windows a command may end at once and leave the starting of the game to Steam, which gets this long."""

WaitForGame = Callable[[str], int]
"""Takes the game's file name, waits until the game has ended, and returns the command's exit code."""


@cache
def start_game(command: tuple[str, ...]) -> WaitForGame:
    """Starts it once however often it is called, and so that nothing which ends the companion ends the game."""
    try:
        if sys.platform == "win32":
            return _start_on_windows(command)
        if sys.platform == "linux":
            return _start_on_linux(command)
        game = subprocess.Popen(command, start_new_session=True)
        return lambda _name: game.wait()
    except OSError as error:
        raise CompanionError(f"Cannot start {command[0]}: {reason(error)}.") from error


def end_with_the_game(wait: Callable[[], object]) -> None:
    """Once `wait` returns, asks the window or the recorder to finish, as a polite kill does."""

    def watch() -> None:
        wait()
        while signal.getsignal(signal.SIGTERM) is signal.default_int_handler:  # neither has begun to listen yet
            time.sleep(0.05)
        if sys.platform == "win32":
            signal.raise_signal(signal.SIGTERM)
        else:  # to the process, not to this thread, so that a sleeping main thread wakes
            os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()


if sys.platform == "win32":

    def _start_on_windows(command: Sequence[str]) -> WaitForGame:
        # The game would otherwise inherit the portable folder as a place to look for DLLs.
        ctypes.windll.kernel32.SetDllDirectoryW(None)
        try:
            flags = subprocess.CREATE_NEW_PROCESS_GROUP
            process = subprocess.Popen(command, creationflags=flags, env=for_the_game())
        finally:
            ctypes.windll.kernel32.SetDllDirectoryW(getattr(sys, "_MEIPASS", None))
        from companion.memory import windows

        os.environ[LAUNCHED] = str(windows.start_time(process.pid))
        return partial(_wait_on_windows, process, time.perf_counter() + HANDOVER_SECONDS)

    def _wait_on_windows(process: "subprocess.Popen[bytes]", patient_until: float, name: str) -> int:
        code, find = process.wait(), this_system(name).find
        while not code and not find() and time.perf_counter() < patient_until:
            time.sleep(0.5)
        while find():
            time.sleep(0.5)
        return code


if sys.platform == "linux":

    def _start_on_linux(command: Sequence[str]) -> WaitForGame:
        keeper = _start_keeper(command)
        os.environ[LAUNCHED] = str(keeper)

        def wait(_name: str) -> int:
            with suppress(ChildProcessError):  # where SIGCHLD is ignored, the wait ends with no exit code
                return os.waitstatus_to_exitcode(os.waitpid(keeper, 0)[1])
            return 0

        return wait

    def _start_keeper(command: Sequence[str]) -> int:
        listening, telling = os.pipe()
        if keeper := os.fork():
            os.close(telling)
            with os.fdopen(listening, "rb") as pipe:
                if failure := pipe.read():
                    raise OSError(int(failure), os.strerror(int(failure)))
            return keeper
        code = 1
        try:
            code = _keep(command, telling)
        finally:
            os._exit(code)

    def _keep(command: Sequence[str], telling: int) -> int:
        """The keeper's whole life. It writes an error's number to `telling` if the command cannot start."""
        os.setsid()
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
        try:
            game = subprocess.Popen(command, start_new_session=True, env=for_the_game())
        except OSError as error:
            os.write(telling, str(error.errno).encode())
            return 1
        os.close(telling)
        code = 0
        with suppress(ChildProcessError):
            while True:  # Wine takes a process that nobody has waited for to be still running
                pid, status = os.wait()
                if pid == game.pid:
                    code = os.waitstatus_to_exitcode(status)
        return code if code >= 0 else 128 - code  # as a shell reports a signal
