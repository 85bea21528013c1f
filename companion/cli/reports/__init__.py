"""What the commands for runners print, and what they share."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from companion.cli.output import progress_bar, say
from companion.errors import CompanionError
from companion.game import steam
from companion.level.catalogue import Levels, published_levels
from companion.opening.levels import known_levels
from companion.runs.attempts import Attempt, Player
from companion.runs.history import History, final_time
from companion.runs.library import ME, Library, load_library, own_recordings
from companion.runs.standing import RecordBook
from companion.times import game_time


def read_library(files: Sequence[Path]) -> Library:
    """The files, or with none all of the user's recordings. A named file that cannot be read is an error."""
    with progress_bar("Reading") as progress:
        library = load_library(files or own_recordings(), progress)
    if files and library.unreadable:
        raise CompanionError(library.unreadable[0])
    for problem in library.unreadable + library.losses + library.problems:
        say(problem)
    for path, recording in library.recordings.items():
        if recording.growing:
            say(f"{path.name} is still being recorded.")
    return library


def read_levels(folder: Path | None) -> Levels:
    if folder and not folder.is_dir():
        raise CompanionError(f"{folder} is not a folder.")
    return known_levels(folder)


def read_book(files: Sequence[Path], levels_folder: Path | None) -> RecordBook:
    """The game's save is part of it, as in the window, unless the question is about some files only."""
    levels = read_levels(levels_folder)
    account = None if files else steam.chosen_account(steam.find_accounts())
    return RecordBook(read_library(files), levels, {ME: account.save} if account else {})


def best_times(book: RecordBook, history: History, player: Player) -> str:
    record = book.record(history.level_id, player)
    times: dict[str, int | None] = {}
    if record and record.saved and not history.all_prisms:
        times["saved"] = record.saved.ticks
    if history.any_percent:
        times |= {} if history.all_prisms else {"any%": history.any_percent.final_ticks}
        times |= {"100%": final_time(history.hundred_percent), "sum of best": history.sum_of_best}
    return ", ".join(f"{name} {game_time(ticks) or '-'}" for name, ticks in times.items()) or "no best yet"


def level_called(text: str | None, library: Library, levels: Levels) -> int | None:
    """By its id, code or name. A number is always an id, although one level is named 404."""
    if text is None:
        return None
    with suppress(ValueError):
        return int(text)
    for level_id in (*published_levels(), *filter(None, library.levels)):
        info = levels.info(level_id)
        if text.strip().casefold() in [name.casefold() for name in (info.name, info.code) if name]:
            return level_id
    raise CompanionError(f"No level has the id, code or name {text}.")


def iso_time(seconds: float) -> str:
    """Seconds since 1970, as JSON output gives a moment."""
    return datetime.fromtimestamp(round(seconds, 3), UTC).isoformat(timespec="milliseconds")


def where(attempt: Attempt) -> dict[str, Any]:
    return {"file": str(attempt.path), "number": attempt.number}


def which_level(level_id: int | None, levels: Levels) -> dict[str, Any]:
    return {"level_id": level_id, "level": levels.info(level_id).name}
