"""Levels, Runs and the Race layout, used as a runner would."""

import os
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from companion.capture.messages import Rows, Stage, Status
from companion.home import folders
from companion.judge.session import Session
from companion.recording.timeline import Timeline
from companion.runs.attempts import Note, find_attempts
from companion.runs.library import load_library, own_recordings
from companion.runs.library.notes import change_note
from companion.ui import dialogs, theme
from companion.ui.model.board import ITEMS
from companion.ui.request import Request
from tests.runs.test_progress import EVENING
from tests.runs.test_whole_runs import QUICK, RESET, SLOW
from tests.support.commands import run, run_json
from tests.support.plays import record, rows_playing
from tests.support.recordings import timeline_of
from tests.support.saves import ACCOUNT, OTHER_ACCOUNT, all_text_in, steam_save
from tests.support.window import (
    LEFT,
    answer_file_dialogs,
    click_row,
    drop,
    finish_jobs,
    page,
    pick,
    play,
    press,
    tell,
    texts,
)


def keep(*routes, hour=0, **description):
    return record(folders.recordings() / f"{hour}.edgerec", *routes, hour=hour, **description)


@pytest.fixture
def watching(open_window):
    """Opens a window on the game, whose sampler the test then stands in for."""

    def open_one():
        window = open_window(Request(replay=Session(timeline_of([]))))
        window.workspace.show(window.workspace.game)
        finish_jobs(window)
        return window

    return open_one


def lines(board):
    return {each.name: " ".join(filter(None, (each.gap, each.text))) for each in board.items}


def figures(panel, *names):
    return [panel.tiles[name].figure.text() for name in names]


def test_no_two_places_differ_with_a_save_a_strike_and_a_friend(watching, steam):
    """My clears take 37, 19 (struck) and 31 ticks, the save's 28 and Sam's 13. The live one takes 37."""
    steam_save(steam, ACCOUNT, {309: (28, 0, 3)})
    keep("eeCe.eeX", "eCeeX", "eeCeeeX", "eeM", hour=-3)
    keep("eCeX", hour=-2, owner="abc", player="Sam")
    change_note(load_library(own_recordings()).attempts[1], struck=True)
    window = watching()
    window.context.runs.clock_name.set("Game time")  # real time would go on between one look and the next
    window.overlay.use_items(ITEMS)
    window.overlay.shown.set(True)
    window.open("Race")
    rows = rows_playing("e.eCeeeX")
    play(window, rows)
    window.action("end").trigger()
    finish_jobs(window)

    timer, overlay = lines(window.panel("Timer")), lines(window.overlay)
    assert {"A": "1.68", "Best any%, saved": "1.27", "Gap to your 1.40": "+0.27"}.items() <= timer.items()
    assert timer.items() <= overlay.items()
    assert (window.overlay.items[0].text, window.stage.attempt.text()) == ("attempt 5", "attempt 5")
    splits = [each[:3] for each in texts(window.panel("Splits").table)]
    assert splits == [["Checkpoint 1", "+0.27", "0.86"], ["Exit", "+0.27", "1.68"]]
    assert [overlay[name] for name, *_ in splits] == ["+0.27 0.86", "+0.27 1.68"]
    assert window.banner.text() == "1st contact cleared in 1.68  ·  Rank A"
    assert window.banner.notice.parent() is window.status_bar  # where it covers nothing

    level = page(window, "Levels").shown
    assert figures(level, "Best", "Sum of best", "Attempts") == ["1.27", "1.40", "5"]
    assert level.tiles["Best"].name.text() == "Best any%, saved"
    assert [each[:1] + each[2:4] for each in texts(level.attempts.table)] == [
        *(["1", "clear", "1.68"], ["2", "clear, struck out", "0.86"], ["3", "clear", "1.40"]),
        *(["4", "quit", ""], ["5", "clear", "1.68"]),
    ]
    assert level.chart.getPlotItem().items[-1].getData()[0].tolist() == [1, 3]  # the new bests, by the same numbers
    window.open("All levels")
    finish_jobs(window)
    sheet = window.panel("Levels").shown.table.text_at(0)
    assert sheet[1:4] + sheet[5:] == ["1st contact", "A", "1.27", "1.27", "0 of 1", "1.40", "5"]

    keep("e.eCeeeX")  # as the sampler would have
    record_of = run_json("records")[0]
    assert (record_of["saved"]["ticks"], record_of["any_percent"], record_of["sum_of_best"]) == (28, 31, 31)
    for command in ("attempts", "progress"):
        assert ": 5 attempts; saved 1.27, any% 1.40, 100% -, sum of best 1.40" in run(command).stdout


def test_with_no_game_live_shows_the_last_session(watching, qtbot):
    keep("ee.CeeeeX", hour=-30)
    keep(*EVENING[:-1], (300, "eXM"), hour=-5)
    keep("eX", hour=-1, owner="abc", player="Sam")
    window = watching()
    welcome = window.stage.welcome
    assert (welcome.heading.text(), welcome.isVisible()) == ("Waiting for EDGE", True)
    assert texts(welcome.visits) == [["1st contact", "1.68", "1", "7", "2"], ["training", "0.31", "", "1", ""]]
    assert (welcome.visits.model().cell(0, 1).icon, "1st contact: Checkpoint 1" in texts(welcome.practise)[0][0]) == (
        *("trophy", True),
    )
    tell(window, Status(Stage.ATTACHED, pid=1))
    assert welcome.heading.text() == "Attached to EDGE"
    play(window, rows_playing("eeeeeeeX"))
    qtbot.waitUntil(lambda: window.stage.mode.text() == "Live")
    press(window, "Left")
    assert (window.stage.mode.text(), welcome.isVisible()) == ("Looking back", False)
    press(window, "L")
    tell(window, Status(Stage.WAITING))
    assert (window.stage.mode.text(), welcome.isVisible()) == ("Game ended", True)
    assert texts(welcome.visits) == [["1st contact", "1.95", "", "1", ""]]
    assert welcome.visits.model().cell(0, 1).icon == ""
    click_row(welcome.visits, 0)
    assert (window.current, window.panel("Levels").shown.levels.currentText()) == ("Levels", "1st contact")


def test_the_first_evening_by_keyboard_alone(open_window):
    keep(*SLOW, *QUICK, hour=-1)
    window = open_window(Request(replay=Session.open(keep(*EVENING))))
    workspace, standings = window.workspace, window.context.standings

    def keys(*each):
        for key in each:
            press(window, key)
            finish_jobs(window)
            if not QApplication.activePopupWidget():
                window.activateWindow()  # with no window manager, the overlay or a list would keep the keyboard
                finish_jobs(window)

    keys("Ctrl+2", "Shift+G", "Down", "Return", "Ctrl+Shift+O")
    assert (window.panel("Timer").isVisible(), window.overlay.isVisible()) == (True, True)
    assert standings.shown().rival.name.startswith("your sum of best")
    keys("Ctrl+7", "Home", "Down", "Up", "Return")
    level = window.panel("Levels").shown
    assert (level.levels.currentText(), level.attempts.table.current) == ("1st contact", 9)
    keys("Up", "Up", "Up", "Down")
    assert (level.attempts.table.current, "died" in str(texts(level.attempts.moments))) == (7, True)
    keys("Return")
    assert (window.current, workspace.attempt.final_ticks, workspace.viewport.playing) == ("Live", 67, False)
    keys("Ctrl+5", "Down", "Up", "Return")
    assert (window.panel("Compare").isVisible(), workspace.viewport.playing) == (True, True)
    assert (workspace.attempt.final_ticks, standings.shown().rival.name) == (55, "your attempt 7")
    keys("Space")
    assert not workspace.viewport.playing
    keys("Ctrl+8", "Down")
    assert texts(window.panel("Runs").splits)[2][:3] == ["playground", "+0.80", "6.20"]  # 186 frames against 162


def test_a_level_shows_how_it_is_going_and_each_line_leads_to_its_example(watching):
    path = keep(*EVENING, hour=-2)
    keep("eeCeeeX", hour=-1, owner="abc", player="Sam")
    window = watching()
    window.open("Attempts")
    level, workspace = page(window, "Levels").shown, window.workspace
    attempts = level.attempts
    assert figures(level, "Best", "Median", "Finish rate") == ["1.68", "2.50", "71%"]
    assert level.tiles["Median"].note.text() == "spread 0.81, at any%"
    assert level.segments.text_at(1) == ["Checkpoint 1 to exit", "1.09", "1.90", "0.81", "2", "2"]
    assert [each[0::2] for each in texts(level.ranks)][1:3] == [["S", "every prism"], ["A", "earned"]]
    assert [(each.sign.name, each.times) for each in level.view.markers] == [("RESET", 2), ("DEATH", 2)]
    click_row(level.practise, 1)
    finish_jobs(window)
    assert (workspace.session.path, workspace.attempt.deaths, workspace.viewport.playing) == (path, 1, True)

    page(window, "Levels")
    click_row(attempts.table, 0)
    assert ["standing", "0.86", "35%"] in texts(attempts.uses)
    click_row(attempts.moments, texts(attempts.moments).index(["0.81", "1.18", "stood still"]))
    assert (window.current, workspace.viewport.cursor) == ("Live", 25)

    page(window, "Levels")
    click_row(attempts.table, 4)
    point = attempts.table.visualRect(attempts.table.model().index(2, 0)).center()
    QTest.mouseClick(attempts.table.viewport(), LEFT, Qt.KeyboardModifier.ControlModifier, point)
    attempts.buttons["compare"].click()
    for gaps, colour in ((["+0.27", "+1.36"], "behind"), (["−0.27", "−1.36"], "gold")):
        workspace.go_to(workspace.attempt.stop - 1)
        splits = page(window, "Splits").table
        assert [each[1] for each in texts(splits)] == gaps
        assert splits.model().cell(1, 1).colour == getattr(theme.current(), colour)
        window.panel("Compare").swap.click()
    click_row(splits, 0)
    assert workspace.viewport.cursor == 55 + 49 + 18

    pick(window, page(window, "Levels").shown.players, "Sam")
    assert (figures(level, "Best", "Median"), level.practise.empty[:16]) == (["1.40", "–"], "Too few attempts")
    menu = QMenu()
    attempts.table.menu_opening.emit(menu, attempts.table.item)
    next(each for each in menu.actions() if each.text() == "This recording is mine").trigger()
    finish_jobs(window)
    assert (figures(level, "Best", "Attempts"), level.players.isVisible()) == (["1.40", "9"], False)


def test_attempts_are_struck_noted_shared_and_raced_while_a_live_one_moves_no_row(watching, monkeypatch, tmp_path):
    path = keep(*EVENING[:-1], *["e"] * 40, hour=-1)
    window = watching()
    window.open("Attempts")
    level = page(window, "Levels").shown
    table, buttons = level.attempts.table, level.attempts.buttons
    assert (table.current, table.viewport().rect().intersects(table.visualRect(table.currentIndex()))) == (46, True)
    level.attempts.choose(table.items[4])
    change_note(table.item, text="from the terminal")
    for name in ("strike", "star"):
        buttons[name].click()
        finish_jobs(window)
    assert load_library([path]).attempts[4].note == Note(True, True, "from the terminal")
    monkeypatch.setattr(dialogs, "ask_for_text", lambda *_: "<b>Kim")
    answer_file_dialogs(monkeypatch, tmp_path / "shared.edgerec")
    for name in ("note", "share"):
        buttons[name].click()
        finish_jobs(window)
    assert (table.text_at(4)[2], table.text_at(4)[-1], figures(level, "Best")) == (
        "clear, struck out",
        "<b>Kim",
        ["2.22"],
    )
    shared = Timeline.open(tmp_path / "shared.edgerec")
    assert (shared.description.player, [each.final_ticks for each in find_attempts(shared)]) == ("<b>Kim", [37])
    buttons["strike"].click()
    finish_jobs(window)
    buttons["ghost"].click()

    rows = rows_playing("eeCeeX", "ee")
    play(window, rows[:20])
    assert (table.text_at(47)[2], figures(level, "Best")) == ("in progress", ["1.68"])
    assert window.context.standings.shown().rival.name == "your attempt 5"
    tell(window, Rows(rows[20:], None), Status(Stage.WAITING))
    assert [each[2:4] for each in texts(table)[47:]] == [["clear", "1.13"], ["unfinished", ""]]
    assert (table.current, figures(level, "Best")) == (4, ["1.13"])


def test_a_friends_file_is_named_and_one_click_keeps_and_races_it(watching, tmp_path, monkeypatch):
    window = watching()
    drop(window, path := record(tmp_path / "sam.edgerec", "eeX", hour=-1, owner="abc", player="Sam"))
    assert (window.stage.attempt.text(), window.stage.keep.isVisible()) == ("Sam's attempt 1", True)
    window.stage.keep.click()
    finish_jobs(window)
    assert [each.read_bytes() for each in own_recordings()] == [path.read_bytes()]
    assert (window.stage.keep.isVisible(), window.stage.ghost.box.currentText()) == (False, "Sam")
    monkeypatch.setattr(dialogs, "ask_for_text", lambda *_: "Kim")
    answer_file_dialogs(monkeypatch, tmp_path / "on.edgerec")
    window.action("share attempt").trigger()
    finish_jobs(window)
    assert Timeline.open(tmp_path / "on.edgerec").description.player == "Sam"


def test_the_sheet_is_filled_from_the_chosen_save_and_never_holds_its_path(watching, steam, home, tmp_path, complaints):
    steam_save(steam, ACCOUNT, {309: (220, 1, 4), 36: (1254, 3, 2), 300: (660, 7, 4), 1000: (62, 0, 5)})
    steam_save(steam, OTHER_ACCOUNT, {}, day=1)
    keep("eX")
    window = watching()
    sheet = page(window, "Levels").shown
    assert ("Choose yours" in sheet.notice.text(), sheet.table.items[0].saved) == (True, None)
    pick(window, sheet.source, "Steam: 4")
    assert (sheet.notice.text(), len(sheet.table.items)) == ("", 110)
    assert sheet.table.text_at(0) == ["N01", "1st contact", "S", "0.31", "1.00 to S+", "10.00", "1 of 1", "0.31", "1"]
    assert (sheet.packs["Normal"].name.text(), sheet.packs["Normal"].figure.text()) == (
        *("Normal: 3 of 48 cleared", "1:27.31"),
    )
    sheet.table.sortByColumn(4, Qt.SortOrder.AscendingOrder)  # by the share of the time that must go
    assert [sheet.table.place_of(number) for number in (1, 3, 0)] == [0, 1, 2]
    press(window, "Ctrl+P")
    assert sheet.table.text_at(0)[3::4] == ["10.00", ""]

    drop(window, path := steam_save(tmp_path / "elsewhere", ACCOUNT, {309: (189, 5, 5)}))
    assert sheet.table.text_at(0)[5] == "8.59"
    path.write_bytes(b"TTSAV\0")
    drop(window, path)
    assert complaints(window) == ["savedata.ttsav is damaged: it ends early."]
    drop(window, path.parent)
    assert [ACCOUNT in each for each in complaints(window)] == [False]
    window.close()
    assert ACCOUNT not in all_text_in(home) + sheet.source.itemText(1)


def test_runs_are_split_against_the_best_as_in_the_command_and_a_click_opens_a_level(watching, tmp_path, monkeypatch):
    keep(*SLOW, *RESET, *QUICK)
    window = watching()
    runs = page(window, "Runs")
    pick(window, runs.clock, "Game time")
    assert [each[1:] for each in texts(runs.history)] == [
        ["1.50", "best"],
        ["", "reset in training"],
        ["2.59", "+1.09"],
    ]
    assert figures(runs, "Best run", "Sum of best", "Runs reset") == ["1.50", "1.22", "1"]
    assert [each[1] for each in texts(runs.splits)] == ["−0.54", "−1.36", "−1.09"]
    assert [line.split()[3] for line in run("runs", "--game-time").stdout.splitlines()[-2:]] == ["−1.36", "−1.09"]
    click_row(runs.history, 2)
    assert runs.splits.text_at(1) == ["training", "+1.36", "2.00", "1.13", "0.31", "0.81", "1", "1"]
    assert runs.spent.text_at(2)[:2] == ["menus", "4.00"]
    answer_file_dialogs(monkeypatch, tmp_path / "edge.lss")
    runs.export.click()
    assert ElementTree.parse(tmp_path / "edge.lss").findtext("AttemptCount") == "3"
    pick(window, runs.first, "N02")
    assert (runs.categories.currentText(), figures(runs, "Best run")) == ("training to playground, 2 levels", ["1.18"])
    click_row(runs.splits, 1)
    finish_jobs(window)
    assert (window.current, window.workspace.attempt.level_id) == ("Live", 310)


def test_l_returns_from_a_replay_to_the_game_that_is_being_watched(open_window, tmp_path):
    window = open_window(Request(pid=os.getpid()))
    if window.stage.welcome.copy.isVisible():  # only Linux needs it
        window.stage.welcome.copy.click()
        assert QApplication.clipboard().text() == run("launch", "--steam-option").stdout.strip()
    drop(window, record(tmp_path / "a.edgerec", "eX"))
    assert window.stage.mode.text() == "Replay"
    press(window, "L")
    assert (window.workspace.source is window.workspace.game, window.stage.welcome.isVisible()) == (True, True)
