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
from companion.ui.model.discretion import without_user_name


class _Kept(Struct):
    level_id: int
    ticks: int
    prisms: int
    rank: Literal["S+", "S", "A", "B", "C", "D"]


KEPT_RECORDS = ListFile("opened-save.json", _Kept)
"""A save's path must not be stored, so an opened file's records are kept instead."""


class Saves:
    changed = Signal()
    file_opened = Signal()

    def __init__(self) -> None:
        self.accounts: Sequence[Account] = ()
        self.searched = False
        self._account: Account | None = None
        self._opened: Save | None = None
        self.prefers_opened = False
        self._problem = ""

    @property
    def save(self) -> Save:
        if self._uses_opened:
            return self._opened or {}
        return self._account.save if self._account else {}

    def own_record(self, level_id: int | None) -> SavedRecord | None:
        """From Steam's save only, since an opened one may be a friend's."""
        return self._account.save.get(level_id) if self._account and level_id is not None else None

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
        if self._uses_opened or not self.searched:
            return ""
        if self._account:
            return without_user_name(self._account.problem)
        if self.accounts:
            return "Several Steam accounts have played EDGE here. Choose yours above; it is remembered."
        return self._problem or "No save was found through Steam. Drop the game's savedata.ttsav on this window."

    def take_accounts(self, accounts: Sequence[Account]) -> None:
        if self._opened is None:
            try:
                self._opened = {
                    each.level_id: SavedRecord(each.ticks, each.prisms, each.rank) for each in KEPT_RECORDS.read()
                } or None
            except CompanionError as error:
                self._problem = without_user_name(str(error))
        # The choice holds for now even if the settings cannot be written.
        as_before = [each for each in accounts if self._account and each.secret_id == self._account.secret_id]
        self._account = as_before[0] if as_before else steam.chosen_account(accounts)
        self.accounts, self.searched = accounts, True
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
        self.file_opened.emit()
        self.changed.emit()
        with KEPT_RECORDS.editing() as kept:
            kept[:] = [_Kept(level_id, **record._asdict()) for level_id, record in self._opened.items()]

    @property
    def _uses_opened(self) -> bool:
        return self._opened is not None and (self.prefers_opened or not self.accounts)
