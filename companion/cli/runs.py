"""The commands for runners."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from companion.cli.options import Json, LevelsFolder
from companion.cli.output import plain, print_json, print_table, progress_bar, say
from companion.errors import CompanionError
from companion.files import distinct

if TYPE_CHECKING:
    from companion.analysis.library import Entry
    from companion.game.levels import Levels


def attempts(
    files: Annotated[list[Path] | None, Argument(metavar="[FILE]...", help="Default: all your recordings.")] = None,
    as_json: Json = False,
    levels_folder: LevelsFolder = None,
) -> None:
    """List attempts by level, with your bests."""
    from companion.analysis import summaries
    from companion.analysis.library import by_level, load_library, own_recordings
    from companion.game.levels_folder import remembered_levels

    if levels_folder and not levels_folder.is_dir():
        raise CompanionError(f"{levels_folder} is not a folder.")
    with progress_bar("Reading") as progress:
        library = load_library(distinct(files) if files else own_recordings(), progress)
    if files and library.unreadable:
        raise CompanionError(library.unreadable[0])
    for problem in library.unreadable + library.losses:
        say(problem)
    levels = remembered_levels(levels_folder)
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


def level(
    file: Annotated[Path, Argument(metavar="FILE.bin", help="A file from the game's levels folder.")],
    as_json: Json = False,
) -> None:
    """Print what a level file holds."""
    from companion.game.level_file import read_level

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
