"""Attempts and records in words, the same in the terminal and in the window."""

from datetime import datetime

from companion.game.clock import game_time
from companion.level.catalogue import Levels
from companion.runs.attempts import Attempt
from companion.runs.bests import EXIT, START, Segment
from companion.runs.entry import Entry
from companion.runs.history import History
from companion.runs.whole_runs import Clock

HEADINGS = (
    "When",
    "Result",
    "Final time",
    "Rank",
    "Prisms",
    "Deaths",
    "Game time",
    "Real time",
    "Edge time",
    "Splits",
)


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def when(attempt: Attempt) -> str:
    return datetime.fromtimestamp(attempt.began).strftime("%Y-%m-%d %H:%M")


def day(attempt: Attempt) -> str:
    return when(attempt).split()[0]


def wall_time(seconds: float) -> str:
    """Written as the game writes its times, and also rounded down."""
    return Clock.REAL.text(round(seconds * 1000))


def time_or_dash(ticks: int | None) -> str:
    return "-" if ticks is None else game_time(ticks)


def signed_time(ticks: int) -> str:
    return Clock.GAME.text(ticks, signed=True)


def room_to_improve(history: History) -> str:
    best, ideal = history.bests.any_percent, history.bests.sum_of_best
    if best is None or best.attempt.final_ticks is None or ideal is None:
        return "none yet"
    saving = best.attempt.final_ticks - ideal
    return f"{game_time(saving)} under your best" if saving > 0 else "the same as your best"


def mark_name(mark: int) -> str:
    """Players count checkpoints from 1, and the game from 0."""
    return {START: "start", EXIT: "exit"}.get(mark, f"checkpoint {mark + 1}")


def segment_name(segment: Segment) -> str:
    here, there = segment
    if here >= 0 and there >= 0:
        return f"checkpoint {here + 1} to {there + 1}"
    return f"{mark_name(here)} to {mark_name(there)}"


def result(entry: Entry) -> str:
    attempt = entry.attempt
    remarks = {"partial": attempt.partial, "simulated": attempt.simulated, "struck out": entry.note.struck}
    ending = "in progress" if entry.in_progress else attempt.ending
    return ", ".join([ending, *(remark for remark, applies in remarks.items() if applies)])


def prisms(attempt: Attempt) -> str:
    return f"{attempt.prisms}" + ("" if attempt.level_prisms is None else f" of {attempt.level_prisms}")


def real_time(attempt: Attempt) -> str:
    return "over " * attempt.partial + wall_time(attempt.elapsed_seconds)


def cells(entry: Entry, levels: Levels) -> tuple[str, ...]:
    attempt = entry.attempt
    return (
        when(attempt),
        result(entry),
        "" if attempt.final_ticks is None else game_time(attempt.final_ticks),
        attempt.rank(levels) or "",
        prisms(attempt),
        str(attempt.deaths),
        game_time(attempt.ticks),
        real_time(attempt),
        game_time(attempt.edge_ticks),
        "  ".join(game_time(ticks) for _, ticks in attempt.splits),
    )


def attempt_name(entry: Entry) -> str:
    """Such as "your 7.18 of 2 Jan 14:05", or "Sam's retry of 2 Jan 14:05" for one with no time."""
    attempt, began = entry.attempt, datetime.fromtimestamp(entry.attempt.began)
    whose = "your" if entry.friend is None else f"{entry.friend}'s"
    what = (
        attempt.ending.value.replace("unfinished", "attempt")
        if attempt.final_ticks is None
        else game_time(attempt.final_ticks)
    )
    return f"{whose} {'simulated ' * attempt.simulated}{what} of {began.day} {began:%b %H:%M}"


def best_times(history: History) -> str:
    found = history.bests
    if found.any_percent is None:
        return "no best yet"
    times = {
        "any%": found.any_percent.attempt.final_ticks,
        "100%": found.hundred_percent and found.hundred_percent.attempt.final_ticks,
        "sum of best": found.sum_of_best,
    }
    return ", ".join(f"{name} {time_or_dash(ticks)}" for name, ticks in times.items())
