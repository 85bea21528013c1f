"""`progress`."""

from pathlib import Path
from typing import Any

from companion.cli.output import plain, print_json, print_table, say
from companion.cli.reports import best_times, iso_time, level_called, read_book, where, which_level
from companion.errors import CompanionError
from companion.level.catalogue import Levels
from companion.runs.attempts import Player
from companion.runs.history import History, final_time
from companion.runs.library import Library
from companion.runs.progress import LevelProgress, Spot
from companion.runs.progress.practice import Advice, advice_across, advice_for
from companion.runs.standing import RecordBook
from companion.runs.summaries import mark_name, segment_name
from companion.text import counted
from companion.times import game_time

MOST_ADVICE = 10
"""Lines that are printed for people; the JSON has all."""


def show_progress(
    files: list[Path],
    level: str | None,
    friend: str | None,
    all_prisms: bool | None,
    as_json: bool,
    levels_folder: Path | None,
) -> None:
    book = read_book(files, levels_folder)
    library, levels = book.library, book.levels
    level_id = level_called(level, library, levels)
    friend = _whose(friend, library, files_named=bool(files))
    shown: dict[LevelProgress, History] = {}  # each level's figures, and the attempts that its bests come from
    for history in library.histories(friend):
        if level_id in (None, history.level_id) and (progress := LevelProgress(history, all_prisms)).history.attempts:
            shown[progress] = progress.history if all_prisms else history
    advice = advice_across(list(shown)) if level_id is None else [line for each in shown for line in advice_for(each)]
    if as_json:
        content = [_level_as_json(history, progress, levels) for progress, history in shown.items()]
        print_json({"friend": friend, "levels": content, "practise": _advice_as_json(advice, levels)})
        return
    for progress, history in shown.items():
        _print_level(history, progress, friend, book)
    if len(shown) > 1 and advice:
        print("Practise this, across levels:")
        _print_advice(advice, levels)
    if not shown:
        nothing = {None: "No attempts found", True: "No 100% clear found", False: "No any% attempts found"}[all_prisms]
        say(f"{nothing}." if level_id is None else f"{nothing} at {levels.info(level_id).name}.")


def _whose(typed: str | None, library: Library, *, files_named: bool) -> str | None:
    players = {attempt.friend for attempt in library.attempts}
    if typed is not None:
        for name in filter(None, players):
            if name.casefold() == typed.strip().casefold():
                return name
        raise CompanionError(f"No attempt is by a friend called {typed}.")
    if files_named and len(players) == 1:  # whoever's files they are, they are what was asked about
        return players.pop()
    if library.friends:
        say(f"Attempts by {', '.join(library.friends)} are left out. For theirs, add --friend NAME.")
    return None


def _print_level(history: History, progress: LevelProgress, friend: str | None, book: RecordBook) -> None:
    player = Player(friend, history.simulated)
    played = history.attempts if history.all_prisms else book.attempts(history.level_id, player)
    count = counted(len(played), "simulated attempt" if history.simulated else "attempt")
    count += "" if friend is None else f" by {friend}"
    name = book.levels.info(history.level_id).name
    print(plain(f"{name} (id {history.level_id}): {count}; {best_times(book, history, player)}"))
    if len(history.new_bests) > 1:
        print("Bests in turn: " + ", ".join(game_time(each.final_ticks) for each in history.new_bests))
    if len(progress.history.attempts) < len(history.attempts):
        other = "--any-percent" if progress.history.all_prisms else "--all-prisms"
        print(f"The rest is of the {len(progress.history.attempts):,} at {progress.kind}. For the others, add {other}.")
    if progress.finish_rate is not None:
        print(f"Finish rate: {progress.finish_rate:.0%} ({progress.clears} of the last {progress.attempts})")
    if progress.middle_half:
        times = map(game_time, (progress.median, progress.spread, *progress.middle_half))
        print("Median: {}; spread: {} (half lie from {} to {})".format(*times))
    if progress.segments:
        rows = [
            (
                segment_name(*each.marks),
                *(game_time(time) or "-" for time in (each.best.time, each.usual and each.usual.time, each.saving)),
                each.setbacks,
                each.resets,
            )
            for each in progress.segments
        ]
        print()
        print_table(("Segment", "Best", "Usual", "Possible saving", "Deaths", "Resets"), rows)
    print()
    if advice := advice_for(progress):
        print("Practise this:")
        _print_advice(advice, None)
    if progress.caveat or not advice:
        print(progress.caveat or "Nothing stands out to practise.", end="\n\n")


def _print_advice(advice: list[Advice], levels: Levels | None) -> None:
    for rank, each in enumerate(advice[:MOST_ADVICE], 1):
        level = f"{levels.info(each.example.level_id).name}: " if levels else ""
        print(plain(f"{rank:2}. {level}{each.what}, {game_time(each.cost)} an attempt. {each.reason}"))
        print(plain(f"    Example: attempt {each.example.number} of {each.example.path.name}"))
    print()


def _spots_as_json(spots: list[Spot]) -> list[dict[str, Any]]:
    return [{"place": spot.place, "count": len(spot.mishaps), "lost_ticks": spot.lost} for spot in spots]


def _advice_as_json(advice: list[Advice], levels: Levels) -> list[dict[str, Any]]:
    return [
        {
            **which_level(each.example.level_id, levels),
            "simulated": each.example.simulated,
            "kind": each.kind,
            "what": each.what,
            "reason": each.reason,
            "cost_ticks": each.cost,
            "example": where(each.example),
        }
        for each in advice
    ]


def _level_as_json(history: History, progress: LevelProgress, levels: Levels) -> dict[str, Any]:
    return {
        **which_level(history.level_id, levels),
        "simulated": history.simulated,
        "attempts": len(history.attempts),
        "all_prisms": progress.history.all_prisms,
        "recent_attempts": progress.attempts,
        "recent_clears": progress.clears,
        "enough": progress.enough,
        "caveat": progress.caveat,
        "finish_rate": progress.finish_rate,
        "best_ticks": final_time(history.any_percent),
        "sum_of_best_ticks": history.sum_of_best,
        "median_ticks": progress.median,
        "spread_ticks": progress.spread,
        "bests": [
            {"final_ticks": each.final_ticks, "began": iso_time(each.began), **where(each)}
            for each in history.new_bests
        ],
        "segments": [
            {
                "from": mark_name(each.best.here.mark),
                "to": mark_name(each.best.there.mark),
                "times": each.times,
                "best_ticks": each.best.time,
                "usual_ticks": each.usual and each.usual.time,
                "saving_ticks": each.saving,
                "deaths": each.setbacks,
                "resets": each.resets,
            }
            for each in progress.segments
        ],
        "deaths": _spots_as_json(progress.deaths),
        "resets": _spots_as_json(progress.resets),
        "practise": _advice_as_json(advice_for(progress), levels),
    }
