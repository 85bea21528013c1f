"""The command that shows every level's records."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from companion.cli import options
from companion.cli.attempts import levels_option, read_levels, read_library
from companion.cli.output import print_json, print_table, say
from companion.errors import CompanionError

if TYPE_CHECKING:
    from companion.game.save_file import Save
    from companion.runs.records import LevelRecord, PackTotals


@click.command()
@options.recordings(required=False)
@options.as_json
@click.option(
    "--account", type=click.IntRange(0), metavar="N", help="Use Steam's Nth account from now on; 0 lists them."
)
@levels_option
def records(files: list[Path], as_json: bool, account: int | None, levels_folder: Path | None) -> None:
    """Show each level's saved record, your recorded bests and your rank.

    FILE is a savedata.ttsav; with none, the one found through Steam. Of several, each level's best record counts.
    """
    from companion.runs.records import HEADINGS, pack_totals, record_sheet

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


def _read_saves(paths: Sequence[Path]) -> "Save":
    """The game's file of settings, which a wildcard easily takes in, is an error only if there is nothing else."""
    from companion.game.save_file import OnlySettings, best_of, read_save

    saves, passed_over = [], []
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


def _save_from_steam(number: int | None) -> "Save":
    from companion.game import steam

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


def _cells(pack: "PackTotals") -> tuple[str, ...]:
    times = map(pack.text, (pack.best, pack.saved, pack.any_percent, pack.hundred_percent))
    ranks = ", ".join(f"{count} {rank}" for rank, count in pack.ranks.items() if count)
    return pack.name, f"{pack.best.levels} of {pack.levels}", *times, ranks


def _as_json(record: "LevelRecord") -> dict[str, Any]:
    return {
        "level_id": record.level_id,
        "code": record.info.code,
        "level": record.info.name,
        "pack": record.pack,
        "saved": record.saved and record.saved._asdict(),
        "any_percent": record.any_percent,
        "hundred_percent": record.hundred_percent,
        "sum_of_best": record.history.bests.sum_of_best,
        "attempts": len(record.history.entries),
        "level_prisms": record.level_prisms,
        "rank": record.rank,
        "next_rank": record.next_rank and record.next_rank._asdict(),
    }
