"""Attempts and records in words, the same in the terminal and in the window."""

from datetime import datetime

from companion.level.catalogue import Levels
from companion.runs.attempts import EXIT, START, Attempt, Ending
from companion.runs.history import History, final_time
from companion.times import game_time, wall_time


def when(attempt: Attempt) -> str:
    return datetime.fromtimestamp(attempt.began).strftime("%Y-%m-%d %H:%M")


def day(attempt: Attempt) -> str:
    return when(attempt).split()[0]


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
        "Game time": game_time(attempt.ticks),
        "Real time": ("over " if attempt.partial else "") + wall_time(attempt.elapsed_seconds),
        "Edge time": game_time(attempt.edge_ticks),
        "Splits": "  ".join(game_time(mark.ticks) for mark in attempt.checkpoints),
    }


def prisms(taken: int, total: int | None) -> str:
    return str(taken) if total is None else f"{taken} of {total}"


def attempt_name(attempt: Attempt) -> str:
    """Such as "your 7.18 of 2 Jan 14:05", or "Sam's retry of 2 Jan 14:05" for one with no time."""
    began = datetime.fromtimestamp(attempt.began)
    whose = "your" if attempt.friend is None else f"{attempt.friend}'s"
    what = game_time(attempt.final_ticks) or ("attempt" if attempt.ending is Ending.UNFINISHED else attempt.ending)
    return f"{whose} {'simulated ' if attempt.simulated else ''}{what} of {began.day} {began:%b %H:%M}"


def best_times(history: History) -> str:
    if history.any_percent is None:
        return "no best yet"
    times = {"100%": final_time(history.hundred_percent), "sum of best": history.sum_of_best}
    if not history.all_prisms:
        times = {"any%": final_time(history.any_percent)} | times
    return ", ".join(f"{name} {game_time(ticks) or '-'}" for name, ticks in times.items())
