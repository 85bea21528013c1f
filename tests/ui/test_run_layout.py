"""The timer, splits and keys, what is announced at a clear, and the way back to the game."""

import os

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QScrollArea

from companion.capture.messages import Rows, Stage, Status
from companion.home import folders
from companion.judge.session import Session
from companion.ui import theme
from companion.ui.manual import Manual
from companion.ui.model.source import Source
from companion.ui.request import Request
from tests.paths import FIXTURES
from tests.support.plays import NOON, record, rows_playing
from tests.support.recordings import row, timeline_of
from tests.support.window import click_row, finish_jobs, page, pixels_of, press, settle

# Each letter takes 6 ticks, after a first tick, and the game's second has 22.


def opened(open_window, path, layout="Run"):
    window = open_window(Request(replay=Session.open(path)))
    window.open(layout)
    finish_jobs(window)
    return window


@pytest.fixture
def window(open_window):
    """On the last tick of a clear in 43 ticks, after one in 49."""
    window = opened(open_window, record(folders.recordings() / "a.edgerec", "ee..CeeCeeX", "eeCee.CeeX"))
    press(window, "End")
    return window


def splits(window):
    table = window.panel("Splits").table
    return [table.text_at(number) for number in range(len(table))]


def test_a_clear_shows_its_final_time_rank_and_new_best(window):
    timer = window.panel("Timer")
    assert (timer.clock.text(), timer.rank.text(), timer.best.text()) == ("1.95", "Rank A", "2.22")
    assert timer.new_best.text() == "New best by 0.27"
    assert page(window, "Values").details.text().endswith("final time, rank A")
    press(window, "Left")
    assert (timer.clock.text(), timer.rank.text(), timer.new_best.text()) == ("1.90", "", "")


def test_splits_are_coloured_as_in_livesplit_and_fill_in_as_they_are_reached(window):
    assert splits(window) == [
        ["Checkpoint 1", "−0.54", "0.59"],
        ["Checkpoint 2", "−0.27", "1.40"],
        ["Exit", "−0.27", "1.95"],
    ]
    table, colours = window.panel("Splits").table, theme.current()
    assert [table.model().cell(n, 1).colour for n in range(3)] == [
        colours.gold,
        colours.ahead_but_losing,
        colours.ahead,
    ]
    click_row(table, 0)
    assert window.panel("Timer").clock.text() == "0.59"
    assert splits(window)[1:] == [["Checkpoint 2", "", "1.68"], ["Exit", "", "2.22"]]


def test_the_final_time_is_less_edge_time_and_a_friends_clear_is_no_best(open_window, tmp_path):
    window = opened(open_window, record(tmp_path / "friend.edgerec", "eEeX", owner="f" * 32))
    press(window, "End")
    timer = window.panel("Timer")
    assert (timer.clock.text(), timer.new_best.text()) == ("0.59", "")
    assert timer.details.text().endswith("edge time 0.54")


def test_the_keys_follow_the_cursor(open_window):
    rows = [row(tick=1, key_w=1), row(tick=2, key_left=1, key_d=1)]
    window = open_window(Request(replay=Session(timeline_of(rows))))
    keys = page(window, "Keys").keys
    assert keys.held == {"key_w"}
    press(window, "Right")
    assert keys.held == {"key_left", "key_d"}


def test_each_live_clear_is_announced_and_a_best_only_if_it_beats_earlier_days(open_window):
    record(folders.recordings() / "old.edgerec", "eeeeX", hour=-24)
    window = open_window(Request(replay=Session(timeline_of([]))))
    source = Source(Session(timeline_of([], started=NOON, simulated=False)), Status(Stage.ATTACHED))
    window.workspace.show(source)
    said = []
    for each in rows_playing("eeeeeX", "eeeX", "eeeX", "eee*eeeX"):
        window.workspace.receive(source, [Rows([each], None)])
        if window.jobs.running:
            finish_jobs(window)
        if text := window.banner.text():
            said.append(text)
            window.notify("")
    assert said == [
        "1st contact cleared in 1.40  ·  Rank A",
        "1st contact cleared in 0.86  ·  Rank A  ·  New best by 0.27",
        "1st contact cleared in 0.86  ·  Rank A",
        "1st contact cleared in 1.68  ·  Rank S+  ·  New 100% best",
    ]


def test_l_returns_from_a_replay_to_the_game_that_is_being_watched(open_window):
    window = open_window(Request(pid=os.getpid()))
    window.open_file(FIXTURES / "version-1.edgerec")
    finish_jobs(window)
    assert window.stage.mode.text() == "Replay"
    press(window, "L")
    assert (window.workspace.source is window.workspace.game, window.stage.welcome.isVisible()) == (True, True)


def test_a_tall_window_shows_the_level_beside_the_findings(window):
    window.open("Physics")
    for height, expected in ((800, False), (1000, True), (800, False)):
        window.resize(1280, height)
        settle()
        assert [window.panel(name).isVisible() for name in ("Findings", "Level")] == [True, expected]


def test_pages_with_nothing_to_show_invite_until_there_is_an_attempt(open_window):
    window = open_window(Request(pid=os.getpid()))
    for name in ("Attempts", "Progress", "Compare"):
        window.open(name)
        finish_jobs(window)
        assert (window.pages[name].invitation.isVisible(), window.panel(name).isVisible()) == (True, False)
    window.open_file(FIXTURES / "version-1.edgerec")
    window.open("Progress")
    finish_jobs(window)
    assert (window.pages["Progress"].invitation.isVisible(), window.panel("Progress").isVisible()) == (False, True)


def test_a_narrow_window_has_room_for_the_findings(window):
    window.resize(480, 600)
    window.open("Physics")
    window.open("Findings")
    settle()
    holder = window.stage.docks.panels["Findings"].holder
    assert window.panel("Findings").height() <= holder.height()


def test_the_ghost_menu_marks_whom_you_race(window):
    names = ("best ghost", "100% ghost", "sum of best ghost", "perfect ghost", "file ghost", "no ghost")
    for chosen in ("100% ghost", "100% ghost", "no ghost"):
        window.action(chosen).trigger()
        assert [name for name in names if window.action(name).isChecked()] == [chosen]


@pytest.mark.parametrize("size", [(480, 800), (800, 600)])
def test_the_rules_page_scrolls_as_a_whole_and_squeezes_nothing(window, size):
    window.resize(*size)
    window.open("Rules")
    finish_jobs(window)
    rules = window.panel("Rules")
    assert not rules.findChildren(QScrollArea)
    for form in (rules.rules, rules.constants):
        assert form.height() >= form.layout().totalMinimumHeightForWidth(form.width())


def test_a_cheat_engine_table_can_be_closed(window):
    def fields():
        return set(window.workspace.timeline.description.layout.fields)

    before = fields()
    window.open_file(FIXTURES / "sample.CT")
    settle()
    assert "Speed" in fields() - before
    window.action("close table").trigger()
    settle()
    assert (fields(), window.action("close table").isEnabled()) == (before, False)


def test_help_opens_the_manual_and_follows_its_links(window):
    window.action("mouse").trigger()
    manual = window.findChild(Manual)
    assert manual.text.toPlainText().startswith("The window")
    assert manual.text.verticalScrollBar().value() > 0
    manual.text.anchorClicked.emit(QUrl("../CHANGELOG.md"))
    title = (folders.manual() / "CHANGELOG.md").read_text("utf-8").splitlines()[0].strip("# ")
    assert manual.contents.currentItem().text() == title


def test_the_welcome_follows_the_game_and_the_keys_work_from_its_first_ticks(open_window, qtbot):
    window = open_window(Request(replay=Session(timeline_of([]))))
    workspace, welcome = window.workspace, window.stage.welcome
    workspace.show(workspace.game)
    settle()
    assert (welcome.heading.text(), welcome.check.text()) == ("Waiting for EDGE", "Why is EDGE not found?")
    workspace.receive(workspace.game, [Status(Stage.ATTACHED, pid=1)])
    settle()
    assert (welcome.heading.text(), welcome.check.text()) == ("Attached to EDGE", "Check the connection")
    workspace.receive(workspace.game, [Rows([row(tick=n, timer=n) for n in (1, 2, 3)], None)])
    qtbot.waitUntil(lambda: window.stage.mode.text() == "Live")
    press(window, "Left")
    assert (workspace.viewport.cursor, window.stage.mode.text()) == (1, "Looking back")


def test_the_bar_marks_each_clear_of_what_is_on_show(window, tmp_path):
    press(window, "Home")
    two = pixels_of(window.stage.transport.slider, theme.current().good)
    window.open_file(record(tmp_path / "b.edgerec", "eeX", "ee", "eeX", "eeX", "ee"))
    settle()
    assert pixels_of(window.stage.transport.slider, theme.current().good) == 3 / 2 * two > 0
