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


@click.command()
@click.argument("file", type=Path, metavar="FILE.bin")
@options.as_json
def level(file: Path, as_json: bool) -> None:
    """Print what a file from the game's levels folder holds."""
    from companion.level.file import read_level

    found = read_level(file)
    content: dict[str, Any] = {
        **{name: getattr(found, name) for name in ("id", "name", "size", "spawn", "exit", "thresholds", "prisms")},
        "checkpoints": [each.position for each in found.checkpoints],
        "platforms": found.platforms,
        "falling_platforms": found.falling_platforms,
        "resizers": [each._asdict() for each in found.resizers],
    }
    if as_json:
        print_json(content)
        return

    def points(places: list[tuple[int, ...]]) -> str:
        return "  ".join(",".join(map(str, place)) for place in places)

    print(f"{plain(found.name)} (id {found.id}), {' x '.join(map(str, found.size))} blocks")
    print(f"Spawn {points([found.spawn])}; exit {points([found.exit])}")
    print(f"Thresholds for S+, S, A, B and C, as the file has them: {', '.join(map(str, found.thresholds))}")
    for name in ("prisms", "checkpoints"):
        print(f"{name.capitalize()} ({len(content[name])}): {points(content[name])}")
    print(
        f"Moving platforms: {len(found.platforms)}; falling platforms: {len(found.falling_platforms)}; "
        f"resizers: {len(found.resizers)}"
    )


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
