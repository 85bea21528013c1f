"""`records`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from companion.cli.output import print_json, print_table, say
from companion.cli.reports import read_levels, read_library
from companion.errors import CompanionError
from companion.game import steam
from companion.game.save_file import OnlySettings, Save, best_of, read_save
from companion.runs.progress.records import HEADINGS, LevelRecord, PackTotals, pack_totals, record_sheet


def show_records(files: list[Path], as_json: bool, account: int | None, levels_folder: Path | None) -> None:
    if files and account is not None:
        raise click.UsageError("Give a save file or --account, not both.")
    save = _read_saves(files) if files else _save_from_steam(account)
    sheet = record_sheet(save, read_library([]), read_levels(levels_folder))
    if as_json:
        print_json([_as_json(record) for record in sheet])
        return
    print_table(HEADINGS, [record.cells() for record in sheet])
    print()
    print_table(("Pack", "Cleared", "Best times", "Saved", "any%", "100%", "Ranks"), map(_cells, pack_totals(sheet)))


def _read_saves(paths: Sequence[Path]) -> Save:
    """The game's file of settings, which a wildcard easily takes in, is an error only if there is nothing else."""
    saves = []
    passed_over = []
    for path in paths:
        try:
            saves.append(read_save(path))
        except OnlySettings as error:
            passed_over.append(error)
    if not saves:
        raise passed_over[0]
    for each in passed_over:
        say(str(each))
    return best_of(saves)


def _save_from_steam(number: int | None) -> Save:
    accounts = steam.find_accounts()
    if not accounts:
        say("No save was found through Steam. To add the game's own records, name its savedata.ttsav.")
        return {}
    account = steam.chosen_account(accounts) if number is None else None
    if account is None:
        if not number or number > len(accounts):
            for place, each in enumerate(accounts, 1):
                say(f"Account {place}: {each.description}")
            number = _ask_which(len(accounts))
        account = accounts[number - 1]
        steam.remember_account(account, accounts)
    if account.problem:
        raise CompanionError(account.problem)
    return account.save


def _ask_which(count: int) -> int:
    unanswered = CompanionError("Say which of these Steam accounts is yours with --account N; it is remembered.")
    if not (sys.stdin and sys.stdin.isatty()):
        raise unanswered
    try:
        return int(click.prompt("Which Steam account is yours?", type=click.IntRange(1, count), err=True))
    except click.Abort:
        raise unanswered from None


def _cells(pack: PackTotals) -> tuple[str, ...]:
    times = map(pack.text, (pack.best, pack.saved, pack.any_percent, pack.hundred_percent))
    ranks = ", ".join(f"{count} {rank}" for rank, count in pack.ranks.items() if count)
    return pack.name, f"{pack.best.levels} of {pack.levels}", *times, ranks


def _as_json(record: LevelRecord) -> dict[str, Any]:
    return {
        "level_id": record.level_id,
        "code": record.info.code,
        "level": record.info.name,
        "pack": record.pack,
        "saved": record.saved and record.saved._asdict(),
        "any_percent": record.any_percent,
        "hundred_percent": record.hundred_percent,
        "sum_of_best": record.history.sum_of_best,
        "attempts": len(record.history.attempts),
        "level_prisms": record.level_prisms,
        "rank": record.rank,
        "next_rank": record.next_rank and record.next_rank._asdict(),
    }
