"""`attempts`, `note` and `owner`."""

from pathlib import Path
from typing import Any

import click

from companion.cli.output import plain, print_json, print_table, say
from companion.cli.reports import best_times, iso_time, read_book, read_library, where, which_level
from companion.errors import CompanionError
from companion.level.catalogue import Levels
from companion.runs import summaries
from companion.runs.attempts import Attempt, Player
from companion.runs.history import History
from companion.runs.library import Library
from companion.runs.library.notes import change_note
from companion.runs.standing import RecordBook
from companion.text import counted
from companion.times import game_time, wall_time


def list_attempts(files: list[Path], as_json: bool, levels_folder: Path | None) -> None:
    book = read_book(files, levels_folder)
    library, levels = book.library, book.levels
    if as_json:
        order = {path: place for place, path in enumerate(library.recordings)}
        attempts = sorted(library.attempts, key=lambda attempt: (order[attempt.path], attempt.number))
        print_json([_as_json(attempt, levels) for attempt in attempts])
        return
    for level_id, attempts in library.levels.items():
        for friend in sorted({attempt.friend for attempt in attempts}, key=lambda name: name or ""):
            theirs = [attempt for attempt in attempts if attempt.friend == friend]
            _print_attempts(theirs, library.history(level_id, Player(friend)), book, asked_for=bool(files))
    if not library.levels:
        say("No attempts found.")


def note_attempt(file: Path, number: int, strike: bool | None, star: bool | None, text: str | None) -> None:
    if (strike, star, text) == (None, None, None):
        raise click.UsageError("Give --strike, --star or --text.")
    recordings = read_library([file]).recordings
    held = recordings[file].attempts
    if number > len(held):
        raise CompanionError(f"{file.name} has no attempt {number}: it holds {len(held)}.")
    change_note(held[number - 1], struck=strike, starred=star, text=text)
    if attempt := Library(recordings).find(held[number - 1]):
        say(f"Saved, for {summaries.attempt_name(attempt)} ({summaries.result(attempt)}).")


def show_owners(files: list[Path], mine: bool, friend: str | None, only_these: bool) -> None:
    if mine and friend is not None:
        raise click.UsageError("Give --mine or --friend, not both.")
    library = read_library(files)
    makers = {path: recording.maker for path, recording in library.recordings.items()}
    if mine or friend is not None:
        library.owners.say_whose(makers.values(), friend, only_these=only_these)
        library = Library(library.recordings)
    print_table(("File", "Whose"), [(path.name, library.owners.friend(makers[path]) or "yours") for path in makers])


def _print_attempts(attempts: list[Attempt], history: History, book: RecordBook, *, asked_for: bool) -> None:
    levels = book.levels
    count = counted(len(attempts), "attempt")
    remark = best_times(book, history, Player(attempts[0].friend))
    if friend := attempts[0].friend:
        count += f" by {friend}"
        remark = f"not counted as yours; theirs: {remark}" if asked_for else "not counted as yours"
    if all(attempt.simulated for attempt in attempts):
        remark = "simulated attempts never count as bests"
    print(plain(f"{levels.info(history.level_id).name}: {count}; {remark}"))
    rows = [summaries.cells(each, levels) | {"File": each.path.name, "Number": str(each.number)} for each in attempts]
    if any(attempt.note.starred or attempt.note.text for attempt in attempts):
        for row, attempt in zip(rows, attempts, strict=True):
            row["Note"] = f"* {attempt.note.text}" if attempt.note.starred else attempt.note.text
    print_table(list(rows[0]), [list(row.values()) for row in rows])
    print()


def _as_json(attempt: Attempt, levels: Levels) -> dict[str, Any]:
    return {
        **which_level(attempt.level_id, levels),
        **{name: getattr(attempt, name) for name in ("completed", "ticks", "final_ticks", "prisms", "deaths")},
        "rank": attempt.rank(levels),
        **{name: getattr(attempt, name) for name in ("ending", "level_prisms", "edge_ticks", "partial", "simulated")},
        "game_time": game_time(attempt.ticks),
        "real_time": wall_time(attempt.elapsed_seconds),
        "final_time": game_time(attempt.final_ticks) or None,
        "splits": [{"checkpoint": mark.checkpoint, "ticks": mark.ticks} for mark in attempt.checkpoints],
        **where(attempt),
        "began": iso_time(attempt.began),
        "elapsed_seconds": attempt.elapsed_seconds,
        "redone_ticks": sum(setback.lost for setback in attempt.setbacks),
        "in_progress": attempt.in_progress,
        "friend": attempt.friend,
        "struck": attempt.note.struck,
        "starred": attempt.note.starred,
        "note": attempt.note.text,
    }
