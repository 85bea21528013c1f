"""Options that several commands share."""

import os
from collections.abc import Callable
from functools import partial
from glob import glob
from pathlib import Path
from typing import Any, TypeVar

import click

from companion.files import distinct

Command = TypeVar("Command", bound=Callable[..., Any])


class Output(click.Option):
    """A file that the command writes. Every other path that a command is given is an input."""


flag = partial(click.option, is_flag=True)
path = partial(click.option, type=Path)
output = partial(click.option, type=Path, cls=Output)


def recordings(*, required: bool) -> Callable[[Command], Command]:
    metavar = "FILE..." if required else "[FILE]..."
    return click.argument("files", nargs=-1, required=required, metavar=metavar, callback=_expanded)


def _expanded(_context: click.Context, _parameter: click.Parameter, names: tuple[str, ...]) -> list[Path]:
    """Windows' shells leave wildcards to the program."""
    found = ([name] if os.path.lexists(name) else sorted(glob(name)) or [name] for name in names)  # noqa: PTH207
    return distinct(Path(name) for some in found for name in some)


as_json = flag("--json", "as_json", help="Print JSON.")
force = flag("--force", help="Replace the output file if it exists.")
until_exit = flag("--until-exit", help="End when the game does.")
demo = flag("--demo", help="Use the built-in simulated game.")
pid = click.option(
    "--pid", type=click.IntRange(1, 2**31 - 1), metavar="N", help="Read this process, not the newest edge.exe."
)
model = path("--model", metavar="FILE.toml", help="Other constants, alternatives, and rules of your own.")
levels = path("--levels", metavar="FOLDER", help="The game's levels folder, if it has not been found.")
table = path("--table", metavar="FILE.CT", help="A Cheat Engine table whose entries become fields.")
keep_private = flag("--keep-private", help="Also store a table's text, byte arrays and keys other than the game's.")
against = path("--against", metavar="FILE", help="Race the best attempt in this recording.")
recording = click.argument("file", type=Path)
