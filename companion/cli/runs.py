"""The commands for runners."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from companion.cli import options
from companion.cli.output import plain, print_json, print_table, progress_bar, say
from companion.errors import CompanionError

if TYPE_CHECKING:
    from companion.level.catalogue import Levels
    from companion.runs.library import Entry


@click.command()
@options.recordings(required=False)
@options.as_json
@options.path("--levels", "levels_folder", metavar="FOLDER", help="The game's levels folder.")
def attempts(files: list[Path], as_json: bool, levels_folder: Path | None) -> None:
    """List attempts by level, with your bests.

    With no file: all your recordings.
    """
    from companion.known_levels import known_levels
    from companion.runs import summaries
    from companion.runs.library import by_level, load_library, own_recordings

    if levels_folder and not levels_folder.is_dir():
        raise CompanionError(f"{levels_folder} is not a folder.")
    with progress_bar("Reading") as progress:
        library = load_library(files or own_recordings(), progress)
    if files and library.unreadable:
        raise CompanionError(library.unreadable[0])
    for problem in library.unreadable + library.losses:
        say(problem)
    levels = known_levels(levels_folder)
    if as_json:
        print_json([_as_json(entry, levels) for entry in library.entries])
        return
    for level_id, entries in by_level(library.entries).items():
        print(f"{plain(levels.info(level_id).name)}: {summaries.records(entries)}")
        print_table(
            (*summaries.HEADINGS, "File"),
            [(*summaries.cells(each, levels), path.name) for path, each in entries],
        )
        print()
    if not library.entries:
        say("No attempts found.")


def _as_json(entry: "Entry", levels: "Levels") -> dict[str, Any]:
    from companion.game.clock import game_time, real_time

    attempt = entry.attempt
    final = attempt.final_ticks
    return {
        "level_id": attempt.level_id,
        "level": levels.info(attempt.level_id).name,
        "completed": attempt.completed,
        **{name: getattr(attempt, name) for name in ("ticks", "final_ticks", "prisms", "deaths")},
        "rank": attempt.rank(levels),
        **{name: getattr(attempt, name) for name in ("ending", "level_prisms", "edge_ticks", "partial", "simulated")},
        "game_time": game_time(attempt.ticks),
        "real_time": real_time(attempt.ticks),
        "final_time": None if final is None else game_time(final),
        "splits": [{"checkpoint": checkpoint, "ticks": ticks} for checkpoint, ticks in attempt.splits],
        "file": str(entry.path),
    }
