"""The commands that list attempts, and say what they are and whose."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from companion.cli import options
from companion.cli.output import plain, print_json, print_table, progress_bar, say
from companion.errors import CompanionError

if TYPE_CHECKING:
    from companion.level.catalogue import Levels
    from companion.runs.entry import Entry
    from companion.runs.history import LevelAttempts
    from companion.runs.library import Library

levels_option = options.path("--levels", "levels_folder", metavar="FOLDER", help="The game's levels folder.")


def read_library(files: Sequence[Path]) -> "Library":
    """The files, or with none all of the user's recordings. A named file that cannot be read is an error."""
    from companion.runs.library import load_library, own_recordings

    with progress_bar("Reading") as progress:
        library = load_library(files or own_recordings(), progress)
    if files and library.unreadable:
        raise CompanionError(library.unreadable[0])
    for problem in library.unreadable + library.losses:
        say(problem)
    for recording in library.recordings:
        if recording.growing:
            say(f"{recording.path.name} is still being recorded.")
    return library


def read_levels(folder: Path | None) -> "Levels":
    from companion.known_levels import known_levels

    if folder and not folder.is_dir():
        raise CompanionError(f"{folder} is not a folder.")
    return known_levels(folder)


@click.command()
@options.recordings(required=False)
@options.as_json
@levels_option
def attempts(files: list[Path], as_json: bool, levels_folder: Path | None) -> None:
    """List attempts by level, with your bests.

    With no file: all your recordings. An attempt that several files hold is listed once.
    """
    levels, library = read_levels(levels_folder), read_library(files)
    if as_json:
        order = {recording.path: place for place, recording in enumerate(library.recordings)}
        entries = sorted(library.entries, key=lambda entry: (order[entry.path], entry.number))
        print_json([_as_json(entry, levels) for entry in entries])
        return
    for level in sorted(library.levels.values(), key=lambda each: each.entries[0].attempt.began):
        for friend in sorted({entry.friend for entry in level.entries}, key=lambda name: name or ""):
            _print_attempts(level, friend, levels, asked_for=bool(files))
    if not library.levels:
        say("No attempts found.")


@click.command()
@options.recording
@click.option("--attempt", "number", type=click.IntRange(1), required=True, metavar="N", help="The file's Nth attempt.")
@click.option("--strike/--no-strike", default=None, help="Leave it out of every best and figure, or count it again.")
@click.option("--star/--no-star", default=None, help="Star it, or take its star away.")
@click.option("--text", metavar="TEXT", help="A note of your own. An empty one removes it.")
def note(file: Path, number: int, strike: bool | None, star: bool | None, text: str | None) -> None:
    """Strike out, star or annotate an attempt. The recording is not changed."""
    from companion.runs import summaries

    if (strike, star, text) == (None, None, None):
        raise click.UsageError("Give --strike, --star or --text.")
    library = read_library([file])
    held = library.recordings[0].attempts
    if number > len(held):
        raise CompanionError(f"{file.name} has no attempt {number}: it holds {len(held)}.")
    attempt = held[number - 1]
    changes: dict[str, Any] = {"struck": strike, "starred": star, "text": text}
    said = library.notes.of(attempt.identity)._replace(**{key: new for key, new in changes.items() if new is not None})
    if entry := library.with_note(attempt, said).find(attempt):
        say(f"Saved, for {summaries.attempt_name(entry)} ({summaries.result(entry)}).")


@click.command()
@options.recordings(required=True)
@options.flag("--mine", help="They are yours, as from another PC or before a reinstall.")
@click.option("--friend", metavar="NAME", help="They are this friend's.")
@options.flag("--only-these", help="Not the other recordings by the same owner.")
def owner(files: list[Path], mine: bool, friend: str | None, only_these: bool) -> None:
    """Show whose recordings are, or say so. The recordings are not changed."""
    from companion.runs.library import library_of
    from companion.runs.owners import say_whose

    if mine and friend is not None:
        raise click.UsageError("Give --mine or --friend, not both.")
    recordings = read_library(files).recordings
    if mine or friend is not None:
        say_whose([each.maker for each in recordings], friend, only_these=only_these)
    owners = library_of(recordings).owners
    print_table(("File", "Whose"), [(each.path.name, owners.friend(each.maker) or "yours") for each in recordings])


def _print_attempts(level: "LevelAttempts", friend: str | None, levels: "Levels", *, asked_for: bool) -> None:
    from companion.runs import summaries

    entries = [entry for entry in level.entries if entry.friend == friend]
    history = level.history(friend)
    if all(entry.attempt.simulated for entry in entries):
        remark = "simulated attempts never count as bests"
    elif friend is None:
        remark = summaries.best_times(history)
    else:
        remark = "not counted as yours" + f"; theirs: {summaries.best_times(history)}" * asked_for
    count = summaries.counted(len(entries), "attempt") + ("" if friend is None else f" by {friend}")
    print(plain(f"{levels.info(level.level_id).name}: {count}; {remark}"))
    notes = [("* " * entry.note.starred + entry.note.text).strip() for entry in entries]
    rows = [
        (*summaries.cells(entry, levels), entry.path.name, entry.number, *[said] * any(notes))
        for entry, said in zip(entries, notes, strict=True)
    ]
    print_table((*summaries.HEADINGS, "File", "Number", *["Note"] * any(notes)), rows)
    print()


def iso_time(seconds: float) -> str:
    """Seconds since 1970, as JSON output gives a moment."""
    from datetime import UTC, datetime

    return datetime.fromtimestamp(round(seconds, 3), UTC).isoformat(timespec="milliseconds")


def _as_json(entry: "Entry", levels: "Levels") -> dict[str, Any]:
    from companion.game.clock import game_time
    from companion.runs.summaries import wall_time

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
        "real_time": wall_time(attempt.elapsed_seconds),
        "final_time": None if final is None else game_time(final),
        "splits": [{"checkpoint": checkpoint, "ticks": ticks} for checkpoint, ticks in attempt.splits],
        "file": str(entry.path),
        "number": entry.number,
        "began": iso_time(attempt.began),
        "elapsed_seconds": attempt.elapsed_seconds,
        "redone_ticks": sum(setback.lost for setback in attempt.setbacks),
        "in_progress": entry.in_progress,
        "friend": entry.friend,
        "struck": entry.note.struck,
        "starred": entry.note.starred,
        "note": entry.note.text,
    }
