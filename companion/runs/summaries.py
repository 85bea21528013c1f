"""Attempts and records in words, the same in the terminal and in the window."""

from collections.abc import Sequence
from datetime import datetime

from companion.game.clock import game_time, real_time
from companion.level.catalogue import Levels
from companion.runs.attempts import Attempt
from companion.runs.bests import bests
from companion.runs.library import Entry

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


def result(attempt: Attempt) -> str:
    return ", ".join([attempt.ending, *["partial"] * attempt.partial, *["simulated"] * attempt.simulated])


def cells(attempt: Attempt, levels: Levels) -> tuple[str, ...]:
    return (
        datetime.fromtimestamp(attempt.began).strftime("%Y-%m-%d %H:%M"),
        result(attempt),
        "" if attempt.final_ticks is None else game_time(attempt.final_ticks),
        attempt.rank(levels) or "",
        f"{attempt.prisms}" + ("" if attempt.level_prisms is None else f" of {attempt.level_prisms}"),
        str(attempt.deaths),
        game_time(attempt.ticks),
        real_time(attempt.ticks),
        game_time(attempt.edge_ticks),
        "  ".join(game_time(ticks) for _, ticks in attempt.splits),
    )


def records(entries: Sequence[Entry]) -> str:
    found = bests(entries)
    count = f"{len(entries):,} attempt{'s' * (len(entries) != 1)}"
    if found.any_percent is None:
        simulated = all(entry.attempt.simulated for entry in entries)
        return f"{count}; " + ("simulated attempts never count as bests" if simulated else "no best yet")
    times = {
        "any%": found.any_percent.attempt.final_ticks,
        "100%": found.hundred_percent and found.hundred_percent.attempt.final_ticks,
        "sum of best": found.sum_of_best,
    }
    return f"{count}; " + ", ".join(f"{name} {'-' if t is None else game_time(t)}" for name, t in times.items())
