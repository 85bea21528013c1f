"""The commands that open the window."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.cli import options
from companion.cli.output import say
from companion.errors import CompanionError

if TYPE_CHECKING:
    from companion.ui.request import Request

WITHOUT_A_WINDOW = "Recording without a window."
WINDOW_PATIENCE = 30
"""Seconds that `launch` gives Qt to reach the screen."""


@options.pid
@options.model
@options.table
@options.keep_private
@options.against
@click.version_option(package_name="edge-companion", message="%(version)s")
@click.pass_context
def attach(
    context: click.Context,
    pid: int | None,
    model: Path | None,
    table: Path | None,
    keep_private: bool,
    against: Path | None,
) -> None:
    """Plots, checks, records and replays the cube of the game EDGE, tick by tick.

    With no command: opens the window, waits for the game, and records it into your data folder.
    """
    if context.invoked_subcommand is None:
        _open(_request(model, table, against, pid=pid)._replace(keep_private=keep_private))
    elif keep_private or (pid, model, table, against) != (None,) * 4:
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
    from companion.recording.timeline import Timeline

    request = _request(model, table, against)
    start = Timeline.open_start(file)
    session = Session.open(file, request.model) if start is None else Session(start, request.model, file)
    _open(request._replace(replay=session, only_its_start=start is not None))


def _print_steam_option(context: click.Context, _parameter: click.Parameter, asked: bool) -> None:
    if asked:
        from companion.capture.launch.steam_option import launch_option

        print(launch_option(window=not context.params.get("no_window")))
        context.exit()


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1, required=True, metavar="-- COMMAND...")
@options.model
@options.table
@options.keep_private
@click.option("--no-window", is_flag=True, is_eager=True, help="Only record, until the game ends.")
@click.option(
    "--steam-option",
    is_flag=True,
    expose_value=False,
    callback=_print_steam_option,
    help="Print the line to paste into the game's launch options in Steam.",
)
@click.pass_context
def launch(
    context: click.Context,
    command: tuple[str, ...],
    model: Path | None,
    table: Path | None,
    keep_private: bool,
    no_window: bool,
) -> None:
    """Start the game, open the window on it, and end when it does.

    On Linux this needs no root. Use --steam-option to get the line for Steam's launch options.
    """
    from companion.capture.launch import end_with_the_game, start_game

    wait = start_game(command)
    # Asked before any thread is started, because it forks.
    windowed = not no_window and _window_can_open()
    from companion.game.layout import GAME

    codes: list[int] = []
    end_with_the_game(lambda: codes.append(wait(GAME)))
    found_a_game = None
    if windowed:
        try:
            found_a_game = _open(_request(model, table, None)._replace(keep_private=keep_private))
        except ImportError as error:
            say(f"The window cannot open ({error}). {WITHOUT_A_WINDOW}")
    if found_a_game is None:
        from companion.cli.live import record

        found_a_game = context.invoke(record, until_exit=True, table=table, keep_private=keep_private)
    if any(codes):
        failure = f"{command[0]} ended with exit code {codes[0]}."
        if not found_a_game:
            raise CompanionError(failure)
        say(failure)


def _window_can_open() -> bool:
    """Tried in a copy of this process, since Qt answers a missing screen or library by ending the program."""
    if sys.platform != "linux":
        return True
    if not (trial := os.fork()):
        code = 2
        try:
            signal.alarm(WINDOW_PATIENCE)
            from companion.ui.start import application

            application()
            code = 0
        except CompanionError as error:
            say(str(error))
        finally:
            os._exit(code)
    with suppress(ChildProcessError):  # where SIGCHLD is ignored, the wait ends with no exit code
        if os.waitpid(trial, 0)[1]:
            say(WITHOUT_A_WINDOW)
            return False
    return True


def _request(model: Path | None, table: Path | None, against: Path | None, pid: int | None = None) -> "Request":
    """Reads the files first, so that a bad one is a message here and not a dialog."""
    from companion.game.layout import STANDARD
    from companion.game.watches import with_table
    from companion.memory.cheat_table.reader import read_table
    from companion.runs.race.ghosts import Rival
    from companion.sim.model import DEFAULT
    from companion.ui.request import Request

    loaded, entries = DEFAULT, read_table(table) if table else []
    if model:
        from companion.opening import empty_session
        from companion.sim.model_file import load_model

        loaded = load_model(model)
        empty_session(loaded, layout=with_table(STANDARD, entries))  # checks the names in its rules
    return Request(
        pid=pid,
        model=loaded,
        model_name=model.name if model else "",
        entries=entries,
        rival=Rival.open(against) if against else None,
        inputs=[path for path in (model, table, against) if path],
    )


def _open(request: "Request") -> bool:
    from companion.ui.start import run_main_window

    return run_main_window(request)
