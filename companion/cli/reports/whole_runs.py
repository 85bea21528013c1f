"""`runs`."""

from pathlib import Path
from typing import Any

import click

from companion.cli.output import plain, print_json, print_table, say
from companion.cli.reports import iso_time, level_called, read_levels, read_library, where, which_level
from companion.errors import CompanionError
from companion.level.catalogue import Levels
from companion.runs.library import ME
from companion.runs.summaries import when
from companion.runs.whole_runs import WholeRun, find_runs
from companion.runs.whole_runs.categories import Category, chosen_category, find_categories
from companion.runs.whole_runs.livesplit import write_splits
from companion.text import counted
from companion.times import Clock, wall_time


def list_runs(
    files: list[Path],
    as_json: bool,
    lss: Path | None,
    force: bool,
    number: int | None,
    first: str | None,
    last: str | None,
    game_time: bool,
    levels_folder: Path | None,
) -> None:
    if number and (first or last):
        raise click.UsageError("Give --category, or --first and --last, not both.")
    levels = read_levels(levels_folder)
    library = read_library(files)
    clock = Clock.GAME if game_time else Clock.REAL
    runs = find_runs(library.attempts)
    if first or last:
        own = chosen_category(runs, level_called(first, library, levels), level_called(last, library, levels), levels)
        categories = [own]
        runs = own.runs
    else:
        categories = find_categories(runs)
    if number and number > len(categories):
        raise CompanionError(f"There is no category {number}: these runs make {len(categories)}.")
    chosen = categories[(number or 1) - 1] if categories else None
    if lss:
        # Somebody else's runs, or simulated ones, are written only when asked for.
        if chosen is None or not chosen.runs or not (chosen.player == ME or files or number):
            raise CompanionError("There is no run of yours through those levels to write.")
        write_splits(lss, chosen, levels, clock, overwrite=force)
        say(f"Wrote {lss.name}: {counted(len(chosen.runs), 'run')} of {chosen.name(levels)}.")
    if as_json:
        if chosen and number:
            starts = {run.first for run in chosen.runs}
            runs = [run for run in runs if run.first in starts]
        print_json([_as_json(run, levels) for run in runs])
    elif chosen is None and runs:
        say("Every run has a clear that is struck out.")
    elif chosen is None:
        say("No runs found. A run is two or more levels in a row, with no return to the menus.")
    elif not chosen.runs:
        say(f"No runs found of {chosen.name(levels)}.")
    elif not lss:
        _print_categories(categories, levels)
        _print_runs(chosen, levels, clock)
        _print_splits(chosen, levels, clock)


def _print_categories(categories: list[Category], levels: Levels) -> None:
    rows = []
    for number, each in enumerate(categories, 1):
        times = [clock.text(time) for clock in Clock for time in (each.best_time(clock), each.sum_of_best(clock))]
        rows.append((number, each.name(levels), len(each.runs), sum(map(each.finished, each.runs)), *times))
    headings = ("Best real time", "Sum of best", "Best game time", "Sum of best")
    print_table(("Category", "Levels", "Runs", "Finished", *headings), rows)


def _print_runs(category: Category, levels: Levels, clock: Clock) -> None:
    rows = []
    for run in category.runs:
        result = category.result(run, levels)
        spent = run.spent()
        if run is category.best[clock]:
            result += ", best"
        if run.partial:
            result += ", partial"
        times = [each.text(category.time(run, each)) for each in Clock]
        waits = [wall_time(spent[part]) for part in ("retries", "menus", "loading", "paused")]
        rows.append((when(run.first), result, *times, *waits))
    print("\n" + plain(category.name(levels)))
    print_table(("When", "Result", "Real time", "Game time", "Retries", "Menus", "Loading", "Paused"), rows)


def _print_splits(category: Category, levels: Levels, clock: Clock) -> None:
    run = category.runs[-1]
    rows = [
        (
            levels.info(category.level_ids[split.mark]).name,
            clock.text(split.segment),
            clock.text(split.ours),
            clock.text(split.gap, signed=True),
            clock.text(category.best_segment(split.mark, clock)),
            category.resets[split.mark] or "",
        )
        for split in category.splits(run, clock)
    ]
    print(f"\nThe latest run, {when(run.first)}, by {clock.name.lower()} time")
    print_table(("Level", "Segment", "Split", "Against best", "Best segment", "Resets"), rows)


def _as_json(run: WholeRun, levels: Levels) -> dict[str, Any]:
    splits = run.splits(Clock.REAL)
    played = [
        {
            **which_level(attempts[0].level_id, levels),
            "completed": attempts[-1].completed,
            "ticks": sum(attempt.ticks for attempt in attempts),
            "final_ticks": attempts[-1].final_ticks,
            "elapsed_seconds": round(max(attempts[-1].ended - attempts[0].began, 0.0), 3),
            "split_seconds": splits[place] / 1000 if place in splits else None,
            "attempts": len(attempts),
            **where(attempts[-1]),
        }
        for place, attempts in enumerate(run.levels)
    ]
    return {
        "began": iso_time(run.began),
        "completed": run.last.completed,
        "ticks": sum(level["ticks"] for level in played),
        "final_ticks": run.splits(Clock.GAME).get(len(run.levels) - 1),
        "elapsed_seconds": run.elapsed_seconds,
        "seconds": run.spent(),
        **{name: getattr(run, name) for name in ("partial", "in_progress", "struck")},
        **run.first.player._asdict(),
        "levels": played,
    }
