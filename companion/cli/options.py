"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Json = Annotated[bool, Option("--json", help="Print JSON.")]
Force = Annotated[bool, Option("--force", help="Replace the output file if it exists.")]
Pid = Annotated[
    int | None, Option(min=1, max=2**31 - 1, metavar="N", help="Read this process, not the newest edge.exe.")
]
UntilExit = Annotated[bool, Option("--until-exit", help="End when the game does.")]
Demo = Annotated[bool, Option("--demo", help="Use the built-in simulated game.")]
Model = Annotated[Path | None, Option(metavar="FILE.toml", help="Constants to use instead of the published ones.")]
Table = Annotated[Path | None, Option(metavar="FILE.CT", help="A Cheat Engine table whose entries become fields.")]
LevelsFolder = Annotated[Path | None, Option("--levels", metavar="FOLDER", help="The game's levels folder.")]
RecordingFile = Annotated[Path, Argument(metavar="FILE", help="A recording.", show_default=False)]
