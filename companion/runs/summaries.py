"""Attempts and records in words, the same in the terminal and in the window."""

import re
from datetime import datetime

from companion.files import RECORDING_SUFFIX
from companion.level.catalogue import Levels
from companion.runs.attempts import EXIT, START, Attempt
from companion.runs.history import History, final_time
from companion.times import game_time, wall_time

LONGEST_PART = 40
"""Of a file's name."""


def when(attempt: Attempt) -> str:
    return datetime.fromtimestamp(attempt.began).strftime("%Y-%m-%d %H:%M")


def whose(attempt: Attempt) -> str:
    return "your" if attempt.friend is None else f"{attempt.friend}'s"


def room_to_improve(history: History) -> str:
    best = final_time(history.any_percent)
    ideal = history.sum_of_best
    if best is None or ideal is None:
        return "none yet"
    return f"{game_time(best - ideal)} under your best" if best > ideal else "the same as your best"


def mark_name(mark: int) -> str:
    """Players count checkpoints from 1, and the game from 0."""
    return {START: "start", EXIT: "exit"}.get(mark, f"checkpoint {mark + 1}")


def segment_name(here: int, there: int) -> str:
    if here >= 0 and there >= 0:
        return f"checkpoint {here + 1} to {there + 1}"
    return f"{mark_name(here)} to {mark_name(there)}"


def result(attempt: Attempt) -> str:
    remarks = {"partial": attempt.partial, "simulated": attempt.simulated, "struck out": attempt.note.struck}
    ending = "in progress" if attempt.in_progress else attempt.ending
    return ", ".join([ending, *(remark for remark, applies in remarks.items() if applies)])


def cells(attempt: Attempt, levels: Levels) -> dict[str, str]:
    """A row of a table, by its headings."""
    return {
        "When": when(attempt),
        "Result": result(attempt),
        "Final time": game_time(attempt.final_ticks),
        "Rank": attempt.rank(levels) or "",
        "Prisms": prisms(attempt.prisms, attempt.level_prisms),
        "Deaths": str(attempt.deaths),
        "Timer": game_time(attempt.ticks),
        "Real time": ("over " if attempt.partial else "") + wall_time(attempt.elapsed_seconds),
        "Edge time": game_time(attempt.edge_ticks),
        "Splits": "  ".join(game_time(mark.ticks) for mark in attempt.checkpoints),
    }


def prisms(taken: int, total: int | None) -> str:
    return str(taken) if total is None else f"{taken} of {total}"


def attempt_name(attempt: Attempt) -> str:
    """Such as "your 7.18 of 2027-01-02 14:05"."""
    return f"{whose(attempt)} {game_time(attempt.final_ticks) or 'attempt'} of {when(attempt)}"


def shared_name(attempt: Attempt, levels: Levels, my_name: str = "") -> str:
    """Such as "1st contact 7.18 100% Sam 2027-01-02.edgerec", with nothing that a file system could refuse."""
    parts = [
        levels.info(attempt.level_id).name,
        game_time(attempt.final_ticks).replace(":", "m") or attempt.ending,
        "100%" if attempt.completed and attempt.every_prism else "",
        attempt.friend or my_name,
        "simulated" if attempt.simulated else "",
        when(attempt).split()[0],
    ]
    words = re.findall(r"[\w%'-]+(?:\.\d\d\b)?", " ".join(part[:LONGEST_PART] for part in parts))
    return " ".join(words) + RECORDING_SUFFIX
