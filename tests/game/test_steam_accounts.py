import sys
from functools import cache
from pathlib import Path

import pytest

from companion.game import steam
from tests.support.saves import ACCOUNT, OTHER_ACCOUNT, all_text_in, only_steam_in, steam_save

pytestmark = pytest.mark.portability
ONE, TWO = {309: (189, 5, 5)}, {309: (400, 5, 4), 300: (800, 1, 3)}


@pytest.mark.skipif(sys.platform == "win32", reason="Linux's folders")
@pytest.mark.parametrize(
    "folder",
    [
        ".local/share/Steam",
        ".steam/debian-installation",
        ".var/app/com.valvesoftware.Steam/.local/share/Steam",
        "snap/steam/common/.local/share/Steam",
        "data/Steam",
    ],
)
def test_steam_is_found_however_it_was_installed(tmp_path, monkeypatch, folder):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    steam_save(tmp_path / folder, ACCOUNT, ONE)
    (tmp_path / folder / "userdata" / "0").mkdir()
    assert steam.chosen_account(steam.find_accounts()).save == {309: (189, 5, "S+")}


@pytest.mark.skipif(sys.platform != "win32", reason="the registry")
def test_steam_is_found_in_the_registry(monkeypatch):
    import winreg

    own_key, open_key = r"Software\EdgeCompanionTest", winreg.OpenKey
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, own_key) as key:
        winreg.SetValueEx(key, "SteamPath", 0, winreg.REG_SZ, "d:/spiele/stéam")
    monkeypatch.setattr(
        winreg, "OpenKey", lambda hive, key: open_key(hive, key.replace(r"Software\Valve\Steam", own_key))
    )
    try:
        assert next(steam.steam_folders()) == Path("D:/spiele/stéam")
    finally:
        winreg.DeleteKey(winreg.HKEY_CURRENT_USER, own_key)


def test_one_account_in_two_copies_of_steam_gives_its_newer_save(tmp_path, monkeypatch):
    monkeypatch.setattr(steam, "steam_folders", lambda: [tmp_path / "native", tmp_path / "flatpak", tmp_path / "none"])
    steam_save(tmp_path / "native", ACCOUNT, ONE, day=1)
    steam_save(tmp_path / "flatpak", ACCOUNT, TWO, day=2)
    assert [len(account.save) for account in steam.find_accounts()] == [2]


def test_the_choice_among_accounts_is_remembered_without_its_id(tmp_path, monkeypatch, home):
    folder = only_steam_in(monkeypatch, tmp_path)
    steam_save(folder, ACCOUNT, ONE, day=1)
    steam_save(folder, OTHER_ACCOUNT, TWO, day=2)
    accounts = steam.find_accounts()
    assert [each.description.partition(", saved")[0] for each in accounts] == ["2 cleared, 0 S+", "1 cleared, 1 S+"]
    assert steam.chosen_account(accounts) is None

    steam.remember_account(accounts[1], accounts)
    steam_save(folder, ACCOUNT, {309: (180, 5, 5)}, day=3)
    assert steam.chosen_account(steam.find_accounts()).save == {309: (180, 5, "S+")}
    assert ACCOUNT not in all_text_in(home) + repr(accounts)
    # What is kept fits one id in 256, so it cannot be searched back to the account.
    monkeypatch.setattr(steam.store, "recall", cache(steam.store.recall))
    strangers = (steam.Account(b"%d" % number, 0, {}) for number in range(5000))
    assert sum(steam.chosen_account([each, accounts[0]]) is each for each in strangers) > 1


def test_one_accounts_damaged_save_does_not_hide_the_others(tmp_path, monkeypatch):
    folder = only_steam_in(monkeypatch, tmp_path)
    steam_save(folder, ACCOUNT, ONE)
    steam_save(folder, OTHER_ACCOUNT, TWO).write_bytes(b"")
    assert {each.problem: len(each.save) for each in steam.find_accounts()} == {"": 1, "savedata.ttsav is empty.": 0}
