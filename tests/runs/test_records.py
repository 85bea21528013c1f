import sys
from types import SimpleNamespace

import pytest

from companion.game.save_file import SavedRecord
from companion.home import folders
from companion.level.catalogue import Levels, rank
from companion.runs.library import Library, load_library
from companion.runs.progress.records import PackTotals, Total, pack_totals, record_sheet
from tests.support.commands import refusal, run, run_json
from tests.support.plays import noted, record
from tests.support.saves import ACCOUNT, OTHER_ACCOUNT, all_text_in, save_bytes, steam_save, write_save


def first_contact(saved, library=None):
    """Its thresholds are 9, 25, 55, 85 and 145 in-game seconds of 22 ticks."""
    return record_sheet({309: SavedRecord(*saved)} if saved else {}, library or Library({}), Levels())[0]


def test_the_sheet_has_the_games_levels_in_order_and_then_the_others():
    saved = SavedRecord(100, 0, "A")
    sheet = record_sheet({7722540: saved, 1000: saved, 809: saved, 850: saved}, Library({}), Levels())
    codes = [f"{letter}{n:02}" for letter, count in (("N", 48), ("E", 44), ("B", 17)) for n in range(1, count + 1)]
    assert [each.info.code for each in sheet[:109]] == codes
    assert [each.info.name for each in sheet[108:]] == ["zias", "islands", "level 1000", "level 7722540"]
    assert [(pack.name, pack.levels, pack.saved) for pack in pack_totals(sheet)] == [
        ("Normal", 48, (0, 0)),
        ("Extended", 44, (0, 0)),
        ("Bonus", 17, (100, 1)),
        ("Custom", 3, (300, 3)),
    ]


@pytest.mark.parametrize(
    ("saved", "expected"),
    [
        (None, "None"),
        ((198, 5, "S+"), "None"),
        ((199, 5, "S"), "0.04 to S+"),
        ((220, 3, "A"), "every prism to S"),
        ((572, 3, "A"), "1.00 to S"),
        ((1254, 3, "B"), "2.00 to A"),
        ((3212, 0, "D"), "1.00 to C"),
    ],
)
def test_the_distance_to_the_next_rank(saved, expected):
    assert str(first_contact(saved).next_rank) == expected


def test_a_time_exactly_on_a_threshold_earns_the_rank():
    """A real save gives S for 814 ticks on "climbing", whose threshold is 37 seconds."""
    assert [rank(Levels().info(536).thresholds, ticks, every_prism=True) for ticks in (814, 815)] == ["S", "A"]


def test_recordings_and_the_save_together_give_the_rank(tmp_path):
    library = load_library([record(tmp_path / "a.edgerec", "eeX", "*" + "e" * 34 + "X")])
    level = first_contact((600, 1, "A"), library)
    assert (level.best, level.any_percent, level.hundred_percent, level.rank) == (13, 13, 205, "S")
    assert level.next_rank == ("S+", 198, 7, False)


def test_only_my_real_attempts_are_records(tmp_path):
    library = load_library(
        [
            record(tmp_path / "mine.edgerec", "eX", "eeeeX"),
            record(tmp_path / "friend.edgerec", "eeX", hour=1, owner="ab" * 8),
            record(tmp_path / "demo.edgerec", "eeeX", hour=2, simulated=True),
        ]
    )
    library = noted(library, library.attempts[0], struck=True)
    assert first_contact(None, library).any_percent == 25
    simulated = record_sheet({}, library, Levels(), simulated=True)[0]
    assert simulated.any_percent == 19


def test_the_command_joins_a_save_and_my_recordings(tmp_path):
    save = write_save(tmp_path / "savedata.ttsav", {309: (189, 5, 5), 1000: (62, 0, 5), 1001: None})
    (settings := tmp_path / "local_savedata.ttsav").write_bytes(save_bytes(b'{"settings": {}}'))
    record(folders.recordings() / "a.edgerec", "eeX", level_id=300)
    rows = run_json("records", settings, save)
    assert [(row["level_id"], row["code"], row["saved"], row["any_percent"]) for row in (*rows[:2], *rows[109:])] == [
        (309, "N01", {"ticks": 189, "prisms": 5, "rank": "S+"}, None),
        (300, "N02", None, 13),
        (1000, None, {"ticks": 62, "prisms": 0, "rank": "S+"}, None),
    ]
    lines = [" ".join(line.split()) for line in run("records", save).stdout.splitlines()]
    assert "N01 1st contact 8.59 5 of 5 S+" in lines
    assert "Normal 2 of 48 9.18 (2 of 48) 8.59 (1 of 48) 0.59 (1 of 48) 1 S+, 1 A" in lines
    assert "only the game's settings" in refusal("records", settings)


@pytest.mark.skipif(sys.platform == "win32", reason="Steam is put in a made-up home folder")
def test_the_command_asks_once_which_account_is_mine(tmp_path, monkeypatch, home):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    assert "No save was found" in run("records").stderr
    steam_save(tmp_path / ".steam/steam", ACCOUNT, {309: (189, 5, 5)})
    steam_save(tmp_path / ".steam/steam", OTHER_ACCOUNT, {}, day=1)
    asked = run("records", code=2).stderr
    assert "Account 2: 1 cleared, 1 S+" in asked
    shown = run("records", "--account", 2).stdout
    assert run_json("records")[0]["saved"]["ticks"] == 189
    assert ACCOUNT not in asked + shown + all_text_in(home)


def test_an_unknown_total_is_not_a_missing_prism_but_a_known_one_can_be(tmp_path):
    assert str(first_contact((666, 5, "A")).next_rank) == "5.27 to S"
    assert str(first_contact((550, 3, "A")).next_rank) == "every prism to S"
    assert first_contact((1254, 5, "B")).distance_to("S+") == ("S+", 198, 1254 - 198, False)
    library = load_library([record(tmp_path / "a.edgerec", "e", prisms=5)])
    assert str(first_contact((666, 4, "A"), library).next_rank) == "5.27 and every prism to S"
    assert str(first_contact((666, 5, "A"), library).next_rank) == "5.27 to S"


def test_a_levels_file_is_read_for_its_prisms_only_where_they_could_change_the_next_rank():
    levels, asked = Levels(), []
    levels.file = lambda level_id: asked.append(level_id) or SimpleNamespace(prisms=[None] * 4)
    sheet = record_sheet({309: SavedRecord(666, 4, "A"), 300: SavedRecord(2000, 1, "B")}, Library({}), levels)
    assert (asked, sheet[0].level_prisms, str(sheet[0].next_rank)) == ([309], 4, "5.27 to S")


def test_the_sheets_cells_and_totals_in_words():
    assert first_contact((199, 5, "S")).cells()[2:] == ("9.04", "5 of 5", "", "", "S", "0.04 to S+")
    assert first_contact((198, 5, "S")).next_rank is None
    pack = PackTotals("Normal", 2, {}, *[Total(0, 0)] * 4)
    assert [pack.text(Total(44, levels)) for levels in (0, 1, 2)] == ["", "2.00 (1 of 2)", "2.00"]


def test_a_custom_level_has_no_next_rank_and_a_row_only_if_i_played_it(tmp_path):
    theirs = record(tmp_path / "a.edgerec", "eX", level_id=7001, owner="abc")
    sheet = record_sheet({7002: SavedRecord(100, 0, "A")}, load_library([theirs]), Levels())
    assert [(each.level_id, each.next_rank) for each in sheet[109:]] == [(7002, None)]
