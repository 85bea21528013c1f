"""Whose saved records fill the sheet: a Steam account's, or those of a file that the user opened."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct
from psygnal import Signal

from companion.errors import CompanionError
from companion.game import steam
from companion.game.save_file import Save, SavedRecord, read_save, summary
from companion.game.steam import Account
from companion.home.store import ListFile
from companion.level.catalogue import Levels
from companion.ui.discretion import without_user_name
from companion.ui.jobs import Jobs


class _Kept(Struct):
    level_id: int
    ticks: int
    prisms: int
    rank: Literal["S+", "S", "A", "B", "C", "D"]


KEPT_RECORDS = ListFile("opened-save.json", _Kept)
"""A save's path must not be stored, so an opened file's records are kept instead."""


class Saves:
    changed = Signal()

    def __init__(self) -> None:
        self.accounts: Sequence[Account] = ()
        self.made_up: Save = {}
        """The demo's, for simulated attempts."""
        self._searched = False
        self._account: Account | None = None
        self._opened: Save | None = None
        self.prefers_opened = False
        self._problem = ""

    @property
    def save(self) -> Save:
        if self._uses_opened:
            return self._opened or {}
        return self._account.save if self._account else {}

    @property
    def choices(self) -> list[str]:
        names = [f"Steam: {account.description}" for account in self.accounts]
        return names if self._opened is None else [*names, f"Opened file: {summary(self._opened)}"]

    @property
    def chosen(self) -> int | None:
        """Its place among the choices."""
        if self._uses_opened:
            return len(self.accounts)
        return self.accounts.index(self._account) if self._account else None

    @property
    def note(self) -> str:
        """Why the sheet has no saved records."""
        if self._uses_opened or not self._searched:
            return ""
        if self._account:
            return without_user_name(self._account.problem)
        if self.accounts:
            return "Several Steam accounts have played EDGE here. Choose yours above; it is remembered."
        return self._problem or "No save was found through Steam. Drop the game's savedata.ttsav on this window."

    def search(self, jobs: Jobs, levels: Levels) -> None:
        def work(_: object) -> list[Account]:
            accounts = steam.find_accounts()
            for level_id in {level_id for account in accounts for level_id in account.save}:
                levels.info(level_id)  # a custom level's name is in its file, which is slow to find
            return accounts

        jobs.run(work, self._take_accounts, kind=self)

    def _take_accounts(self, accounts: Sequence[Account]) -> None:
        if self._opened is None:
            try:
                self._opened = {
                    each.level_id: SavedRecord(each.ticks, each.prisms, each.rank) for each in KEPT_RECORDS.read()
                } or None
            except CompanionError as error:
                self._problem = without_user_name(str(error))
        if self._searched and accounts == self.accounts:
            return
        # The choice holds for now even if the settings cannot be written.
        as_before = [each for each in accounts if self._account and each.secret_id == self._account.secret_id]
        self._account = as_before[0] if as_before else steam.chosen_account(accounts)
        self.accounts, self._searched = accounts, True
        self.changed.emit()

    def choose(self, number: int) -> None:
        self.prefers_opened = number == len(self.accounts)
        if number < len(self.accounts):
            self._account = self.accounts[number]
            steam.remember_account(self._account, self.accounts)
        self.changed.emit()

    def open(self, path: Path) -> None:
        """It may be a friend's, so after a restart Steam's save comes first again."""
        self._opened, self.prefers_opened = read_save(path), True
        self.changed.emit()
        with KEPT_RECORDS.editing() as kept:
            kept[:] = [_Kept(level_id, **record._asdict()) for level_id, record in self._opened.items()]

    @property
    def _uses_opened(self) -> bool:
        return self._opened is not None and (self.prefers_opened or not self.accounts)
