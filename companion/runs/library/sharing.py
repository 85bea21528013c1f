"""One attempt as a small file for a friend."""

import re
from datetime import datetime
from pathlib import Path

from companion.export.formats import export
from companion.files import RECORDING_SUFFIX
from companion.judge.session import Session
from companion.level.catalogue import Levels
from companion.recording.timeline import Progress, unreported
from companion.runs.attempts import Attempt
from companion.times import game_time

LONGEST_PART = 40


def shared_name(attempt: Attempt, levels: Levels, my_name: str = "") -> str:
    """Such as "1st contact 7.18 100% Sam 2027-01-02.edgerec", with nothing that a file system could refuse."""
    parts = [
        levels.info(attempt.level_id).name,
        game_time(attempt.final_ticks).replace(":", "m") or attempt.ending,
        "100%" if attempt.completed and attempt.every_prism else "",
        attempt.friend or my_name,
        "simulated" if attempt.simulated else "",
        datetime.fromtimestamp(attempt.began).strftime("%Y-%m-%d"),
    ]
    words = re.findall(r"[\w%'-]+(?:\.\d\d\b)?", " ".join(part[:LONGEST_PART] for part in parts))
    return " ".join(words) + RECORDING_SUFFIX


def share(session: Session, attempt: Attempt, path: Path, my_name: str = "", progress: Progress = unreported) -> None:
    """A friend's attempt keeps whatever name they gave it."""
    player = my_name.strip() or None if attempt.friend is None else None
    export(session, path, attempt.start, attempt.stop, overwrite=True, progress=progress, player=player)
