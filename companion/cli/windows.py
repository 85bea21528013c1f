"""The commands that open the window."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.cli import options
from companion.errors import CompanionError

if TYPE_CHECKING:
    from companion.ui.request import Request


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@options.pid
@options.model
@options.table
@options.against
@click.version_option(package_name="edge-companion", message="%(version)s")
@click.pass_context
def attach(
    context: click.Context, pid: int | None, model: Path | None, table: Path | None, against: Path | None
) -> None:
    """Plots, checks, records and replays the cube of the game EDGE, tick by tick.

    With no command: opens the window, waits for the game, and records it into your data folder.
    """
    if context.invoked_subcommand is None:
        _open(_request(model, table, against, pid=pid))
    elif (pid, model, table, against) != (None,) * 4:
        raise CompanionError(f"Put the options after the word {context.invoked_subcommand}.")


@click.command()
@options.model
@options.table
@options.against
def demo(model: Path | None, table: Path | None, against: Path | None) -> None:
    """Open the window on a built-in simulated game."""
    _open(_request(model, table, against)._replace(demo=True))


@click.command()
@options.recording
@options.model
@options.table
@options.against
def replay(file: Path, model: Path | None, table: Path | None, against: Path | None) -> None:
    """Open the window on a recording."""
    from companion.judge.session import Session

    request = _request(model, table, against)
    _open(request._replace(replay=Session.open(file, request.constants)))


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1, required=True, metavar="-- COMMAND...")
@options.model
@options.table
@options.flag("--no-window", help="Only record, until the game ends.")
@click.pass_context
def launch(
    context: click.Context, command: tuple[str, ...], model: Path | None, table: Path | None, no_window: bool
) -> None:
    """Start the game and open the window on it.

    On Linux this needs no root. In Steam's launch options: edge-companion launch -- %command%
    """
    if "--" not in sys.argv:  # otherwise `main` has started it already
        from companion.capture.launch import start_game

        start_game(list(command))
    if no_window:
        from companion.cli.live import record

        context.invoke(record, until_exit=True, table=table)
    else:
        _open(_request(model, table, None)._replace(launched=True))


def _request(model: Path | None, table: Path | None, against: Path | None, pid: int | None = None) -> "Request":
    """Reads the files first, so that a bad one is a message here and not a dialog."""
    from companion.api import constants_of
    from companion.memory.cheat_table.reader import read_table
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
