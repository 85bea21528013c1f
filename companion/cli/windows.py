"""The commands that open the window."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Exit, Option

from companion.cli.options import Model, Pid, RecordingFile, Table
from companion.errors import CompanionError

if TYPE_CHECKING:
    from companion.ui.request import Request

Against = Annotated[Path | None, Option(metavar="FILE", help="Race the best attempt in this recording.")]


def attach(
    context: Context,
    pid: Pid = None,
    model: Model = None,
    table: Table = None,
    against: Against = None,
    version: Annotated[bool, Option("--version", help="Print the version.")] = False,
) -> None:
    """Plots, checks, records and replays the cube of the game EDGE, tick by tick.

    With no command: opens the window, waits for the game, and records it into your data folder.
    """
    if version:
        from importlib.metadata import version as version_of

        print(version_of("edge-companion"))
        raise Exit
    if context.invoked_subcommand is None:
        _open(_request(model, table, against, pid=pid))
    elif (pid, model, table, against) != (None,) * 4:
        raise CompanionError(f"Put the options after the word {context.invoked_subcommand}.")


def demo(model: Model = None, table: Table = None, against: Against = None) -> None:
    """Open the window on a built-in simulated game."""
    _open(_request(model, table, against)._replace(demo=True))


def replay(file: RecordingFile, model: Model = None, table: Table = None, against: Against = None) -> None:
    """Open the window on a recording."""
    from companion.analysis.session import Session

    request = _request(model, table, against)
    _open(request._replace(replay=Session.open(file, request.constants)))


def launch(
    command: Annotated[list[str], Argument(metavar="-- COMMAND...", help="What starts the game.")],
    model: Model = None,
    table: Table = None,
    no_window: Annotated[bool, Option("--no-window", help="Only record, until the game ends.")] = False,
) -> None:
    """Start the game and open the window on it.

    On Linux this needs no root. In Steam's launch options: edge-companion launch -- %command%
    """
    if "--" not in sys.argv:  # otherwise `main` has started it already
        from companion.capture.launch import start_game

        start_game(command)
    if no_window:
        from companion.cli.live import record

        record(until_exit=True, table=table)
    else:
        _open(_request(model, table, None)._replace(launched=True))


def _request(model: Path | None, table: Path | None, against: Path | None, pid: int | None = None) -> "Request":
    """Reads the files first, so that a bad one is a message here and not a dialog."""
    from companion.api import constants_of
    from companion.memory.cheat_table import read_table
    from companion.ui.model.ghosts import Rival
    from companion.ui.request import Request

    return Request(
        pid=pid,
        constants=constants_of(model),
        model_name=model.name if model else "",
        entries=read_table(table) if table else [],
        rival=Rival.open(against) if against else None,
    )


def _open(request: "Request") -> None:
    from companion.ui.start import run_main_window

    run_main_window(request)
