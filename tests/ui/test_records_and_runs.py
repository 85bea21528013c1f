from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from companion.home import folders
from companion.judge.session import Session
from companion.ui.request import Request
from tests.runs.test_whole_runs import QUICK, RESET, SLOW
from tests.support.plays import record
from tests.support.saves import ACCOUNT, OTHER_ACCOUNT, all_text_in, steam_save
from tests.support.window import LEFT, answer_file_dialogs, click_row, finish_jobs, page, settle


@pytest.fixture
def start(open_window):
    """Opens a window on a recording that holds three runs."""
    path = record(folders.recordings() / "runs.edgerec", *SLOW, *RESET, *QUICK)
    return lambda: open_window(Request(replay=Session.open(path)))


def opened(window, name):
    panel = page(window, name)
    finish_jobs(window)
    finish_jobs(window)
    return panel


def choose(box, number):
    box.setCurrentIndex(number)
    box.activated.emit(number)
    settle()


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier))
    settle()
    finish_jobs(window)


def test_the_sheet_is_filled_from_steam_and_the_recordings(start, steam):
    steam_save(steam, ACCOUNT, {309: (220, 1, 4), 36: (1254, 3, 2), 1000: (62, 0, 5)})
    window = start()
    records = opened(window, "Records")
    assert len(records.table) == 110
    assert records.table.text_at(0) == ["N01", "1st contact", "S", "10.00", "1 of 1", "0.31", "", "1.00 to S+"]
    assert records.packs["Normal"].totals.best == (7 + 7 + 13 + 1254, 4)
    click_row(records.table, 3)
    assert records.level.ranks.text_at(2) == ["A", "55.00", "2.00"]
    click_row(records.table, 1, double=True)
    finish_jobs(window)
    assert (window.workspace.attempt.level_id, window.workspace.attempt.final_ticks) == (300, 7)


def test_several_accounts_are_asked_about_once(start, steam, home):
    steam_save(steam, ACCOUNT, {309: (189, 5, 5)})
    steam_save(steam, OTHER_ACCOUNT, {}, day=1)
    window = start()
    records = opened(window, "Records")
    assert ("Choose yours" in records.notice.text(), records.sheet[0].saved) == (True, None)
    choose(records.source, 1)
    assert (records.notice.text(), records.sheet[0].saved.ticks) == ("", 189)
    window.close()
    assert opened(start(), "Records").sheet[0].saved.ticks == 189
    assert ACCOUNT not in all_text_in(home) + records.source.currentText()


def test_a_dropped_save_fills_the_sheet_and_is_kept_without_its_path(start, tmp_path, home, complaints):
    window = start()
    drop(window, path := steam_save(tmp_path / "elsewhere", ACCOUNT, {309: (189, 5, 5)}))
    assert (window.current, window.panel("Records").sheet[0].saved.ticks) == ("Records", 189)
    path.write_bytes(b"TTSAV\0")
    drop(window, path)
    assert complaints(window) == ["savedata.ttsav is damaged: it ends early."]
    drop(window, path.parent)
    assert [ACCOUNT in each for each in complaints(window)] == [False]
    window.close()
    assert opened(start(), "Records").sheet[0].saved.ticks == 189
    assert ACCOUNT not in all_text_in(home)


def test_a_simulated_sheet_is_labelled_and_holds_nothing_of_the_save(open_window, steam):
    steam_save(steam, ACCOUNT, {850: (189, 5, 5)})
    path = record(folders.recordings() / "demo.edgerec", "eX", level_id=999002, simulated=True)
    records = opened(open_window(Request(replay=Session.open(path))), "Records")
    assert records.badge.text() == "Simulated"
    assert (records.sheet[0].saved is None, records.sheet[108].saved is None) == (False, True)
    assert records.packs["Custom"].totals.any_percent == (7, 1)
    choose(records.source, 0)
    assert (records.badge.text(), [each.level_id for each in records.sheet if each.best]) == ("", [850])


def test_a_runs_splits_are_shown_against_the_best_and_a_click_opens_its_attempt(start):
    window = start()
    runs = opened(window, "Runs")
    choose(runs.clock_box, 1)
    assert [runs.history.text_at(number)[1:] for number in range(3)] == [
        ["1.50", "best"],
        ["", "reset in training"],
        ["2.59", "+1.09"],
    ]
    assert [runs.tiles[name].text() for name in ("Best run", "Sum of best", "Resets")] == ["1.50", "1.22", "1"]
    click_row(runs.history, 2)
    assert runs.splits.text_at(1) == ["training", "+1.36", "2.00", "1.13", "0.31", "0.81", "", "1"]
    assert runs.spent.seconds["menus"] == pytest.approx(4, abs=0.01)
    click_row(runs.splits, 1)
    finish_jobs(window)
    assert window.current not in window.pages
    assert (window.workspace.attempt.level_id, window.workspace.attempt.final_ticks) == (300, 25)


def test_the_runs_page_exports_for_livesplit(start, tmp_path, monkeypatch):
    answer_file_dialogs(monkeypatch, tmp_path / "edge.lss")
    opened(start(), "Runs").export.click()
    assert ElementTree.parse(tmp_path / "edge.lss").findtext("AttemptCount") == "3"
