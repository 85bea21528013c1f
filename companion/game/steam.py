"""Finding the game's save among Steam's accounts, without showing or storing any account's id."""

import hashlib
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from companion.errors import CompanionError
from companion.game.save_file import Save, read_save, summary
from companion.home import store
from companion.home.folders import FLATPAK, SNAP

SAVE_IN_ACCOUNT = "38740/remote/savedata.ttsav"
UNDER_HOME = (
    ".steam/steam",
    ".steam/root",
    ".steam/debian-installation",
    ".local/share/Steam",
    f"{FLATPAK}/.local/share/Steam",
    f"{FLATPAK}/data/Steam",
    f"{SNAP}/.local/share/Steam",
)
CHOICE_FILE = "steam-account.txt"
SALT_SIZE = 8


class Account(NamedTuple):
    """A Steam account that has played EDGE on this computer."""

    secret_id: bytes
    saved_at: float
    save: Save
    problem: str = ""
    """Why its save could not be read."""

    def __repr__(self) -> str:
        return f"Account({self.description!r})"

    @property
    def description(self) -> str:
        """What its owner will know it by."""
        when = datetime.fromtimestamp(self.saved_at)
        progress = "a save that cannot be read" if self.problem else summary(self.save)
        return f"{progress}, saved {when.day} {when:%b %Y %H:%M}"


def steam_folders() -> Iterator[Path]:
    """Where Steam may be. Its saves stay there even when the game is in another library."""
    if sys.platform == "win32":
        import winreg

        for hive, key, value in (
            (winreg.HKEY_CURRENT_USER, r"Software\Valve\Steam", "SteamPath"),
            (winreg.HKEY_LOCAL_MACHINE, r"SOFTWARE\WOW6432Node\Valve\Steam", "InstallPath"),
            (winreg.HKEY_LOCAL_MACHINE, r"SOFTWARE\Valve\Steam", "InstallPath"),
        ):
            with suppress(OSError), winreg.OpenKey(hive, key) as opened:
                yield Path(str(winreg.QueryValueEx(opened, value)[0]))
        named = {"ProgramFiles(x86)": "Steam", "ProgramFiles": "Steam"}
    else:
        yield from (Path.home() / folder for folder in UNDER_HOME)
        named = {"XDG_DATA_HOME": "Steam", "STEAM_COMPAT_CLIENT_INSTALL_PATH": ""}
    yield from (Path(os.environ[name], folder) for name, folder in named.items() if os.environ.get(name))


def find_accounts() -> list[Account]:
    """The most recently saved first. An account that is in two copies of Steam counts once, with its newer save."""
    found: list[tuple[float, bytes, Path]] = []
    for steam in steam_folders():
        with suppress(OSError):
            for folder in (steam / "userdata").iterdir():
                with suppress(OSError):
                    path = folder / SAVE_IN_ACCOUNT
                    found.append((path.stat().st_mtime, os.fsencode(folder.name), path))
    accounts: dict[bytes, Account] = {}
    for saved_at, secret_id, path in sorted(found, reverse=True):
        if secret_id not in accounts:
            try:
                accounts[secret_id] = Account(secret_id, saved_at, read_save(path))
            except CompanionError as error:
                accounts[secret_id] = Account(secret_id, saved_at, {}, str(error))
    return list(accounts.values())


def chosen_account(accounts: Sequence[Account]) -> Account | None:
    """The only one, or the one that the user chose before. None if there is none, or if the user must be asked."""
    if len(accounts) > 1:
        try:
            kept = bytes.fromhex(store.recall(CHOICE_FILE).decode())
        except ValueError:
            return None
        accounts = [each for each in accounts if _mark(kept[:SALT_SIZE], each) == kept[SALT_SIZE:]]
    return accounts[0] if len(accounts) == 1 else None


def remember_account(chosen: Account, accounts: Sequence[Account]) -> None:
    """Keeps one byte of a salted hash: enough to tell these accounts apart, but shared by millions of ids.

    A whole hash would give the id away, since every possible id can be tried in minutes.
    """
    others = [each for each in accounts if each.secret_id != chosen.secret_id]
    salt = os.urandom(SALT_SIZE)
    while any(_mark(salt, each) == _mark(salt, chosen) for each in others):
        salt = os.urandom(SALT_SIZE)
    store.remember(CHOICE_FILE, (salt + _mark(salt, chosen)).hex().encode())


def _mark(salt: bytes, account: Account) -> bytes:
    return hashlib.sha256(salt + account.secret_id).digest()[:1]
