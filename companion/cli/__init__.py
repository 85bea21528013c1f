"""The commands. Each imports what it needs when it runs, so that start-up stays quick."""

import io
import os
import signal
import sys
from pathlib import Path

from companion.capture import SAMPLER_ARGUMENT
from companion.errors import CompanionError

INTERRUPTED, CLOSED_PIPE = 130, 141
"""As other programs end on Ctrl-C, and when their reader does."""


def main() -> None:
    arguments = sys.argv[1:]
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
        _fail(f"The system refused: {error}.")


def _run(arguments: list[str]) -> None:
    if arguments[:1] == ["launch"] and "--" in arguments[:-1]:
        # Before anything else that could fail, even the parsing of our own options.
        from companion.capture.launch import start_game

        start_game(arguments[arguments.index("--") + 1 :])
    # Nothing here multiplies matrices, and numpy's idle threads would spin on the game's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if arguments == [SAMPLER_ARGUMENT]:
        from companion.capture.child import main as sample

        sample()
        return
    # A file dropped on the program. The windowed one has no console for "no such command", so it tries any file.
    first = arguments[0] if arguments and not arguments[0].startswith("-") else ""
    if first.lower().endswith(".edgerec") or (not sys.stderr and Path(first).is_file()):
        arguments = ["replay", *arguments]
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    from companion.cli.app import run
    from companion.cli.output import end_output

    try:
        run(arguments)
    finally:
        end_output()


def _fail(sentence: str) -> None:
    from companion.cli.output import say

    say(sentence)
    if sys.stderr is None:  # the windowed executable has no console
        from companion.ui.start import show_failure

        show_failure(sentence)
    sys.exit(2)
