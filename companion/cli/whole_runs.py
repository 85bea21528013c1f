"""The command that lists runs through several levels."""

from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from companion.cli import options
from companion.cli.attempts import iso_time, levels_option, read_levels, read_library
from companion.cli.output import plain, print_json, print_table, say
from companion.errors import CompanionError

if TYPE_CHECKING:
    from companion.level.catalogue import Levels
    from companion.runs.categories import Category
    from companion.runs.whole_runs import Clock, WholeRun


@click.command()
@options.recordings(required=False)
@options.as_json
@options.output("--lss", metavar="OUT", help="Write a category's history as a LiveSplit file.")
@options.force
@click.option("--category", "number", type=click.IntRange(1), metavar="N", help="The Nth category, not the first.")
@options.flag("--game-time", help="Compare by the sum of level times, not by real time.")
@levels_option
def runs(
    files: list[Path],
    as_json: bool,
    lss: Path | None,
    force: bool,
    number: int | None,
    game_time: bool,
    levels_folder: Path | None,
) -> None:
    """List runs through several levels, with splits against your best.

    With no file: all your recordings. Runs through the same levels make a category.
    """
    from companion.runs.categories import find_categories
    from companion.runs.livesplit import write_splits
    from companion.runs.summaries import counted
    from companion.runs.whole_runs import ME, Clock, find_runs

    levels, clock = read_levels(levels_folder), Clock.GAME if game_time else Clock.REAL
    found = find_runs(read_library(files).entries)
    categories = find_categories(found)
    if number and number > len(categories):
        raise CompanionError(f"There is no category {number}: these runs make {len(categories)}.")
    chosen = categories[(number or 1) - 1] if categories else None
    if lss:
        # Somebody else's runs, or simulated ones, are written only when asked for.
        if chosen is None or not (chosen.player == ME or files or number):
            raise CompanionError("There is no run of yours through several levels to write.")
        write_splits(lss, chosen, levels, clock, overwrite=force)
        say(f"Wrote {lss.name}: {counted(len(chosen.runs), 'run')} of {chosen.name(levels)}.")
    if as_json:
        print_json([_as_json(run, levels) for run in found if not number or (chosen and run in chosen.runs)])
    elif chosen is None and found:
        say("Every run has a clear that is struck out.")
    elif chosen is None:
        say("No runs found. A run is two or more levels in a row, with no return to the menus.")
    elif not lss:
        _print_categories(categories, levels)
        _print_runs(chosen, levels, clock)
        _print_splits(chosen, levels, clock)


def _print_categories(categories: list["Category"], levels: "Levels") -> None:
    from companion.runs.whole_runs import Clock

    rows = []
    for number, each in enumerate(categories, 1):
        times = [clock.text(time) for clock in Clock for time in (each.best_time(clock), each.sum_of_best(clock))]
        rows.append((number, each.name(levels), len(each.runs), sum(map(each.finished, each.runs)), *times))
    headings = ("Best real time", "Sum of best", "Best game time", "Sum of best")
    print_table(("Category", "Levels", "Runs", "Finished", *headings), rows)


def _print_runs(category: "Category", levels: "Levels", clock: "Clock") -> None:
    from companion.runs.summaries import wall_time, when
    from companion.runs.whole_runs import Clock

    rows = []
    for run in category.runs:
        spent = run.spent(len(category))
        result = category.result(run, levels) + ", best" * (run is category.best(clock)) + ", partial" * run.partial
        times = [each.text(category.time(run, each)) for each in Clock]
        waits = [wall_time(spent[part]) for part in ("retries", "menus", "loading", "paused")]
        rows.append((when(run.first), result, *times, *waits))
    print("\n" + plain(category.name(levels)))
    print_table(("When", "Result", "Real time", "Game time", "Retries", "Menus", "Loading", "Paused"), rows)


def _print_splits(category: "Category", levels: "Levels", clock: "Clock") -> None:
    from companion.runs.summaries import when

    run, rows = category.runs[-1], []
    for level_id, split, resets in zip(category.level_ids, category.splits(run, clock), category.resets, strict=True):
        times = (clock.text(split.segment), clock.text(split.time), clock.text(split.gap, signed=True))
        rows.append((levels.info(level_id).name, *times, clock.text(split.best_segment), resets or ""))
    print(f"\nThe latest run, {when(run.first)}, by {clock.name.lower()} time")
    print_table(("Level", "Segment", "Split", "Against best", "Best segment", "Resets"), rows)


def _as_json(run: "WholeRun", levels: "Levels") -> dict[str, Any]:
    from companion.runs.whole_runs import Clock

    return {
        "began": iso_time(run.began),
        "completed": run.completed,
        "ticks": sum(attempt.ticks for attempt in run.attempts),
        "final_ticks": run.final_ticks,
        "elapsed_seconds": run.elapsed_seconds,
        "seconds": run.spent(),
        **{name: getattr(run, name) for name in ("partial", "in_progress", "struck")},
        **run.player._asdict(),
        "levels": [
            {
                "level_id": level.last.level_id,
                "level": levels.info(level.last.level_id).name,
                "completed": level.last.completed,
                "ticks": sum(entry.attempt.ticks for entry in level.entries),
                "final_ticks": level.last.final_ticks,
                "elapsed_seconds": level.elapsed_seconds,
                "split_seconds": None if split is None else split / 1000,
                "attempts": len(level.entries),
                "file": str(level.entries[-1].path),
                "number": level.entries[-1].number,
            }
            for level, split in zip_longest(run.levels, run.splits(Clock.REAL))
        ],
    }
