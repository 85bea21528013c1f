"""One attempt as a small file for a friend."""

import re
from datetime import datetime
from pathlib import Path

from companion.errors import CompanionError
from companion.export.formats import export
from companion.game.clock import game_time
from companion.judge.session import Session
from companion.level.catalogue import Levels
from companion.recording.locks import is_being_written
from companion.runs.entry import Entry
from companion.runs.index import Progress

LONGEST_PART = 40


def shared_name(entry: Entry, levels: Levels, my_name: str = "") -> str:
    """Such as "1st contact 7.18 100% Sam 2027-01-02.edgerec", with nothing that a file system could refuse."""
    attempt = entry.attempt
    parts = [
        levels.info(attempt.level_id).name,
        attempt.ending.value if attempt.final_ticks is None else game_time(attempt.final_ticks).replace(":", "m"),
        "100%" * (attempt.completed and attempt.every_prism),
        entry.friend or my_name,
        "simulated" * attempt.simulated,
        datetime.fromtimestamp(attempt.began).strftime("%Y-%m-%d"),
    ]
    words = re.findall(r"[\w%'-]+(?:\.\d\d\b)?", " ".join(part[:LONGEST_PART] for part in parts))
    return " ".join(words) + ".edgerec"


def share(
    session: Session, entry: Entry, path: Path, my_name: str = "", progress: Progress = lambda done, total: None
) -> None:
    """A friend's attempt keeps whatever name they gave it."""
    if is_being_written(path):
        raise CompanionError(f"{path.name} is being recorded to: choose another name.")
    player = my_name.strip() or None if entry.friend is None else None
    export(session, path, entry.attempt.start, entry.attempt.stop, overwrite=True, progress=progress, player=player)
