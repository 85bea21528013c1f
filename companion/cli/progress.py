"""The `progress` command."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from companion.cli import options
from companion.cli.attempts import iso_time, levels_option, read_levels, read_library
from companion.cli.output import plain, print_json, print_table, say
from companion.errors import CompanionError

if TYPE_CHECKING:
    from companion.level.catalogue import Levels
    from companion.runs.entry import Entry
    from companion.runs.history import History
    from companion.runs.practice import Advice
    from companion.runs.progress import Spot

MOST_ADVICE = 10
"""Lines that are printed for people; the JSON has all."""


@click.command()
@options.recordings(required=False)
@click.option("--level", metavar="ID", help="Only this level: its id, its code such as N01, or its name.")
@click.option("--friend", metavar="NAME", help="This friend's attempts, not yours.")
@options.as_json
@levels_option
def progress(
    files: list[Path], level: str | None, friend: str | None, as_json: bool, levels_folder: Path | None
) -> None:
    """Show your usual time, spread, finish rate and segments, and what to practise.

    With no file: all your recordings.
    """
    from companion.level.catalogue import published_levels
    from companion.runs.practice import advice_across, advice_for

    levels, library = read_levels(levels_folder), read_library(files)
    level_id = None if level is None else _level_called(level, [*published_levels(), *library.levels], levels)
    players = {entry.friend for entry in library.entries}
    if friend is not None:
        name = next((each for each in players if each and each.casefold() == friend.strip().casefold()), None)
        if name is None:
            raise CompanionError(f"No attempt is by a friend called {friend}.")
        friend = name
    elif files and len(players) == 1:  # whoever's files they are, they are what was asked about
        (friend,) = players
    if friend is None and (others := library.friends):
        say(plain(f"Attempts by {', '.join(others)} are left out. For theirs, add --friend NAME."))
    histories = [history for history in library.histories(friend) if level_id in (None, history.level_id)]
    advice = advice_across(histories) if level_id is None else [line for each in histories for line in advice_for(each)]
    if as_json:
        content = [_level_as_json(history, levels) for history in histories]
        print_json(
            {"friend": friend, "levels": content, "practise": [_advice_as_json(each, levels) for each in advice]}
        )
        return
    for history in histories:
        _print_level(history, friend, levels)
    if len(histories) > 1 and advice:
        print("Practise this, across levels:")
        _print_advice(advice, levels)
    if not histories:
        say("No attempts found." if level_id is None else f"No attempts found at {levels.info(level_id).name}.")


def _level_called(text: str, level_ids: list[int | None], levels: "Levels") -> int:
    """A number is always an id, although one level is named 404."""
    with suppress(ValueError):
        return int(text)
    for level_id in level_ids:
        info = levels.info(level_id)
        names = [name.casefold() for name in (info.name, info.code) if name]
        if level_id is not None and text.strip().casefold() in names:
            return level_id
    raise CompanionError(f"No level has the id, code or name {text}.")


def _print_level(history: "History", friend: str | None, levels: "Levels") -> None:
    from companion.game.clock import game_time
    from companion.runs import summaries
    from companion.runs.practice import advice_for
    from companion.runs.progress import new_bests, progress_of

    found = progress_of(history)
    count = summaries.counted(len(history.entries), "simulated attempt" if history.simulated else "attempt")
    count += "" if friend is None else f" by {friend}"
    print(
        plain(f"{levels.info(history.level_id).name} (id {history.level_id}): {count}; {summaries.best_times(history)}")
    )
    if found.finish_rate is not None:
        print(f"Finish rate: {found.finish_rate:.0%} ({found.clears} of the last {found.attempts})")
    if found.median is not None and found.middle_half and found.spread is not None:
        low, high = map(game_time, found.middle_half)
        print(f"Median: {game_time(found.median)}; spread: {game_time(found.spread)} (half lie from {low} to {high})")
    if len(bests := new_bests(history)) > 1:
        print("Bests in turn: " + ", ".join(summaries.time_or_dash(each.attempt.final_ticks) for each in bests))
    if found.segments:
        rows = [
            (
                summaries.segment_name(each.segment),
                *map(summaries.time_or_dash, (each.best, each.usual, each.saving)),
                *(each.setbacks, each.resets),
            )
            for each in found.segments
        ]
        print()
        print_table(("Segment", "Best", "Usual", "Possible saving", "Deaths", "Resets"), rows)
    print()
    if advice := advice_for(history):
        print("Practise this:")
        _print_advice(advice, None)
    if found.caveat or not advice:
        print(found.caveat or "Nothing stands out to practise.", end="\n\n")


def _print_advice(advice: list["Advice"], levels: "Levels | None") -> None:
    from companion.game.clock import game_time

    for rank, each in enumerate(advice[:MOST_ADVICE], 1):
        level = f"{levels.info(each.level_id).name}: " if levels else ""
        print(plain(f"{rank:2}. {level}{each.what}, {game_time(each.cost)} an attempt. {each.reason}"))
        print(plain(f"    Example: attempt {each.example.number} of {each.example.path.name}"))
    print()


def _where(entry: "Entry") -> dict[str, Any]:
    return {"file": str(entry.path), "number": entry.number}


def _spots_as_json(spots: list["Spot"]) -> list[dict[str, Any]]:
    return [{"place": spot.place, "count": len(spot.mishaps), "lost_ticks": spot.lost} for spot in spots]


def _advice_as_json(advice: "Advice", levels: "Levels") -> dict[str, Any]:
    return {
        "level_id": advice.level_id,
        "level": levels.info(advice.level_id).name,
        "simulated": advice.example.attempt.simulated,
        "kind": advice.trouble,
        "what": advice.what,
        "reason": advice.reason,
        "cost_ticks": advice.cost,
        "example": _where(advice.example),
    }


def _level_as_json(history: "History", levels: "Levels") -> dict[str, Any]:
    from companion.runs.practice import advice_for
    from companion.runs.progress import new_bests, progress_of
    from companion.runs.summaries import mark_name

    found, bests = progress_of(history), history.bests
    return {
        "level_id": history.level_id,
        "level": levels.info(history.level_id).name,
        "simulated": history.simulated,
        "attempts": len(history.entries),
        "recent_attempts": found.attempts,
        "recent_clears": found.clears,
        "enough": found.enough,
        "caveat": found.caveat,
        "finish_rate": found.finish_rate,
        "best_ticks": bests.any_percent and bests.any_percent.attempt.final_ticks,
        "sum_of_best_ticks": bests.sum_of_best,
        "median_ticks": found.median,
        "spread_ticks": found.spread,
        "bests": [
            {"final_ticks": each.attempt.final_ticks, "began": iso_time(each.attempt.began), **_where(each)}
            for each in new_bests(history)
        ],
        "segments": [
            {
                "from": mark_name(each.segment[0]),
                "to": mark_name(each.segment[1]),
                "times": each.times,
                "best_ticks": each.best,
                "usual_ticks": each.usual,
                "saving_ticks": each.saving,
                "deaths": each.setbacks,
                "resets": each.resets,
            }
            for each in found.segments
        ],
        "deaths": _spots_as_json(found.deaths),
        "resets": _spots_as_json(found.resets),
        "practise": [_advice_as_json(each, levels) for each in advice_for(history)],
    }
