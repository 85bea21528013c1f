"""The commands. Each imports what it needs when it runs, so that start-up stays quick."""

import errno
import io
import os
import signal
import sys
from pathlib import Path

from companion.capture import SAMPLER_ARGUMENT
from companion.capture.launch import start_game
from companion.capture.launch.environment import leave_steams_environment
from companion.errors import CompanionError

INTERRUPTED, CLOSED_PIPE = 130, 141
"""As other programs end on Ctrl-C, and when their reader does."""


def main() -> None:
    arguments = sys.argv[1:]
    if sys.stdout is None and not _has_no_console():
        # Closed by the caller. This stream refuses every write, so a command that has data to print says so.
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w", encoding="utf-8")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace", newline="\n")
    try:
        _run(arguments)
    except CompanionError as error:
        _fail(str(error))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        sys.exit(CLOSED_PIPE)
    except MemoryError:
        _fail("There is not enough memory for that.")
    except OSError as error:
        _fail("Standard output is closed." if error.errno == errno.EBADF else f"The system refused: {error}.")


def _run(arguments: list[str]) -> None:
    if arguments != [SAMPLER_ARGUMENT]:
        leave_steams_environment()
    if arguments[:1] == ["launch"] and "--" in arguments[:-1] and arguments[1].startswith("-"):
        # Before anything else that could fail, even the parsing of our own options.
        start_game(tuple(arguments[arguments.index("--") + 1 :]))
    # Nothing here multiplies matrices, and numpy's idle threads would spin on the game's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if arguments == [SAMPLER_ARGUMENT]:
        from companion.capture.child import main as sample

        sample()
        return
    # A file dropped on the program. The windowed one has no console for "no such command", so it tries any file.
    first = arguments[0] if arguments and not arguments[0].startswith("-") else ""
    if first.lower().endswith(".edgerec") or (_has_no_console() and Path(first).is_file()):
        arguments = ["replay", *arguments]
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    from companion.cli.app import run
    from companion.cli.output import end_output

    try:
        run(arguments)
    finally:
        end_output()


def _has_no_console() -> bool:
    """True of the windowed program on Windows."""
    return sys.platform == "win32" and sys.stderr is None


def _fail(sentence: str) -> None:
    from companion.cli.output import say

    say(sentence)
    if _has_no_console():
        from companion.ui.start import show_failure

        show_failure(sentence)
    sys.exit(2)
