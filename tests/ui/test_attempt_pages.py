"""The Attempts, Progress and Compare pages, used as a runner would."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog, QMenu

from companion.capture.messages import Began, Rows, Stage, Status
from companion.errors import CompanionError
from companion.judge.session import Session
from companion.recording.description import Description
from companion.recording.timeline import Timeline
from companion.runs.attempts import Attempt, find_attempts
from companion.runs.library import index
from companion.ui import theme
from companion.ui.model import library
from companion.ui.request import Request
from tests.runs.test_progress import EVENING as ROUTES
from tests.support.plays import record, rows_playing
from tests.support.recordings import relabelled, standin_fixture
from tests.support.window import answer_file_dialogs, click_row, finish_jobs, page, settle, tick_at_cursor

EVENING, TRUTH = standin_fixture("standin-evening")
STARTS = [at for at, line in enumerate(TRUTH) if line["timer"] == 1]
STOP = next(at for at in range(STARTS[1] + 20, STARTS[2]) if TRUTH[at]["action"] == 0)


@pytest.fixture
def window(open_window, home, tmp_path):
    """With eight attempts of mine and one of Sam's in the library, and another level on show."""
    record(home / "recordings" / "mine.edgerec", *ROUTES)
    record(home / "recordings" / "sam.edgerec", "eeCeeeX", hour=1, owner="abc", player="Sam")
    return open_window(Request(replay=Session.open(record(tmp_path / "other.edgerec", "eX", level_id=300, hour=2))))


def opened(window, name, level="1st contact"):
    found = page(window, name)
    finish_jobs(window)
    pick(window, found.level_box, level)
    return found


def pick(window, box, beginning):
    box.setCurrentIndex(box.findText(beginning, Qt.MatchFlag.MatchStartsWith))
    assert box.currentIndex() >= 0
    box.activated.emit(box.currentIndex())
    finish(window)


def finish(window):
    settle()
    finish_jobs(window)


def column(table, number):
    return [table.text_at(row)[number] for row in range(len(table))]


def answer(monkeypatch, text):
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: (text, True))


def test_from_the_library_to_the_worst_moment_and_a_race_with_the_best(replay, home):
    (home / "recordings").mkdir(exist_ok=True)
    mine = relabelled(EVENING, home / "recordings" / "mine.edgerec", simulated=False)
    attempts = opened(replay, "Attempts")
    assert column(attempts.attempts, 2) == ["clear", "clear", "retry", "quit", "clear"]

    click_row(attempts.attempts, 1)
    finish(replay)
    assert attempts.budget.moments.text_at(0)[::2] == ["17", "stood still"]
    click_row(attempts.budget.moments, 0)
    assert (replay.current, replay.workspace.session.path) == ("Physics", mine)
    assert tick_at_cursor(replay) == TRUTH[STOP]["tick"]

    replay.action("best ghost").trigger()
    replay.workspace.go_to(STARTS[2] - 1)
    settle()
    assert replay.panel("Values").gap.text() == f"+{STARTS[2] - 2 * STARTS[1]}"


def test_the_library_says_how_far_it_has_read_and_what_it_left_out(open_window, demo_file, home, qtbot, monkeypatch):
    record(home / "recordings" / "b.edgerec", "eX")
    (home / "recordings" / "a.edgerec").write_text("no recording")
    may_go_on = threading.Event()
    monkeypatch.setattr(index, "find_attempts", lambda timeline: may_go_on.wait(20) and find_attempts(timeline))
    attempts = page(open_window(Request(replay=Session.open(demo_file))), "Attempts")
    qtbot.waitUntil(lambda: attempts.note.text() == "Reading your recordings: 1 of 2…")
    may_go_on.set()
    qtbot.waitUntil(lambda: attempts.level_box.count() == 2)
    assert attempts.note.text() == "One recording is left out. a.edgerec is not an EDGE Companion recording."


def test_a_friends_attempt_is_no_best_of_mine_until_i_say_that_it_is_mine(window):
    attempts = opened(window, "Attempts", "training")
    assert (column(attempts.attempts, 2), attempts.tiles["Any%"].text()) == (["clear, by a friend"], "–")
    pick(window, attempts.level_box, "1st contact")
    assert (column(attempts.attempts, 2)[-1], attempts.tiles["Any%"].text()) == ("clear, by Sam", "1.68")
    menu = QMenu()
    attempts.attempts.menu_opening.emit(menu, 8)
    next(each for each in menu.actions() if each.text() == "This recording is mine").trigger()
    settle()
    assert attempts.tiles["Any%"].text() == "1.40"


def test_striking_starring_and_noting(window, monkeypatch):
    attempts = opened(window, "Attempts")
    click_row(attempts.attempts, 4)
    answer(monkeypatch, "<b>a glitch</b>")
    for name in ("strike", "star", "note"):
        attempts.buttons[name].click()
        settle()
    row = attempts.attempts.text_at(4)
    assert (row[2], row[-1], attempts.buttons["star"].isChecked()) == ("clear, struck out", "<b>a glitch</b>", True)
    assert attempts.tiles["Any%"].text() == opened(window, "Progress").tiles["Best"].text() == "2.22"
    page(window, "Attempts").buttons["strike"].click()
    finish(window)
    assert attempts.tiles["Any%"].text() == "1.68"


def test_a_live_attempt_is_in_progress_and_moves_no_row(window):
    attempts, workspace, rows = opened(window, "Attempts"), window.workspace, rows_playing("eeCeeX", "ee")
    click_row(attempts.attempts, 2)
    before = column(attempts.attempts, 3)
    workspace.receive(workspace.game, [Status(Stage.ATTACHED), Began(Description()), Rows(rows[:20], rows[20])])
    finish(window)
    assert column(attempts.attempts, 2)[-1] == "in progress"
    workspace.receive(workspace.game, [Rows(rows[20:], None)])
    finish(window)
    assert (column(attempts.attempts, 3), attempts.attempts.current) == ([*before, "1.13", ""], 2)
    assert attempts.tiles["Any%"].text() == "1.13"
    workspace.receive(workspace.game, [Status(Stage.WAITING)])
    finish(window)
    assert attempts.attempts.text_at(10)[2::5] == ["unfinished", "0.59"]


def test_any_attempt_can_be_the_ghost_and_a_double_click_replays(window):
    attempts = opened(window, "Attempts")
    click_row(attempts.attempts, 1)
    finish(window)
    attempts.buttons["ghost"].click()
    click_row(attempts.attempts, 0, double=True)
    finish(window)
    assert (window.current, tick_at_cursor(window)) == ("Physics", 1)
    assert window.stage.ghost.box.currentText().startswith("your 2.22 of ")
    window.workspace.go_to(54)
    settle()
    assert window.panel("Values").gap.text() == "+6"


@pytest.mark.parametrize("damaged", [False, True])
def test_a_ghosts_long_recordings_are_opened_in_the_background(window, home, monkeypatch, damaged):
    """The sum of best needs both files, and only one is otherwise kept open."""
    monkeypatch.setattr(library, "LONG_RECORDING", 0)
    monkeypatch.setattr(library, "KEPT_OPEN", 1)
    record(home / "recordings" / "a.edgerec", "eCe.eX", level_id=300, hour=3)
    second = record(home / "recordings" / "b.edgerec", "e.CeeX", level_id=300, hour=4)
    window.workspace.library.load()
    finish(window)
    threads, open_entry = [], Attempt.open

    def open_and_note(entry):
        threads.append(threading.current_thread())
        if damaged and entry.path == second:
            raise CompanionError("b.edgerec has gone.")
        return open_entry(entry)

    monkeypatch.setattr(Attempt, "open", open_and_note)
    window.open_file(record(home / "raced.edgerec", "e..Ce..eX", level_id=300, hour=5))
    finish(window)
    window.action("sum of best ghost").trigger()
    ghosts = window.workspace.ghosts
    for _ in range(3):
        ghosts.race()
        finish(window)
    assert (ghosts.name, "b.edgerec" in ghosts.why_not) == ("" if damaged else "your sum of best 0.86", damaged)
    assert threads
    assert threading.main_thread() not in threads


def test_the_ghosts_on_offer_and_the_one_remembered(window, open_window, home):
    window.workspace.library.load()
    window.open_file(home / "recordings" / "mine.edgerec")
    finish(window)
    window.workspace.go_to(54)
    gaps = []
    for name in ("Sam", "my sum of best"):
        pick(window, window.stage.ghost.box, name)
        gaps.append(window.panel("Values").gap.text())
    assert gaps == ["+24", "+18"]
    window.settings.sync()
    assert open_window(Request(replay=Session.open(EVENING))).stage.ghost.box.currentText() == "my sum of best"


def test_one_button_shares_an_attempt(window, tmp_path, monkeypatch):
    attempts = opened(window, "Attempts")
    click_row(attempts.attempts, 4)
    answer(monkeypatch, "Kim")
    answer_file_dialogs(monkeypatch, tmp_path / "shared.edgerec")
    attempts.buttons["share"].click()
    finish(window)
    shared = Timeline.open(tmp_path / "shared.edgerec")
    assert (shared.description.player, [each.final_ticks for each in find_attempts(shared)]) == ("Kim", [37])


def test_progress_shows_the_figures_and_each_line_of_advice_leads_to_its_example(window):
    progress = opened(window, "Progress")
    figures = [progress.tiles[name].text() for name in ("Best", "Median", "Spread", "Finish rate")]
    assert figures == ["1.68", "2.50", "0.81", "71%"]
    assert progress.segments.text_at(1) == ["Checkpoint 1 to exit", "1.09", "1.90", "0.81", "2", "2"]
    assert [(each.sign.name, each.times) for each in progress.view.markers] == [("RESET", 2), ("DEATH", 2)]
    assert progress.chart.bests.getData()[0].tolist() == [1, 2, 5]

    click_row(progress.advice, 0)
    finish(window)
    assert (window.current, window.panel("Compare").splits.text_at(1)) == (
        *("Compare", ["Exit", "2.50", "1.68", "+0.81", "+0.81"]),
    )
    click_row(page(window, "Progress").advice, 1)
    finish(window)
    assert (window.current, window.workspace.attempt.final_ticks, window.workspace.attempt.deaths) == ("Physics", 67, 1)


def test_progress_says_when_there_are_too_few_attempts(window):
    progress = opened(window, "Progress")
    pick(window, progress.player_box, "Sam")
    assert (progress.tiles["Median"].note, len(progress.advice)) == ("too few clears to tell", 0)
    assert progress.advice.empty.startswith("Too few attempts")


def test_any_two_attempts_are_compared_with_both_on_the_level(window):
    table = opened(window, "Attempts").attempts
    click_row(table, 4)
    point = table.visualRect(table.model().index(2, 0)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier, point)
    window.panel("Attempts").buttons["compare"].click()
    finish(window)
    compare = window.panel("Compare")
    assert column(compare.splits, 3) == ["+0.27", "+1.36"]
    assert compare.splits.model().cell(0, 3).colour == theme.current().behind

    click_row(compare.splits, 0)
    assert [cube.position[0] for cube in compare.view.moment.cubes] == [2, 3]
    assert (len(compare.view.routes), compare.reading.text()) == (2, "At 0.86  ·  6 ticks behind the other")
    compare.swap.click()
    finish(window)
    assert column(compare.splits, 3) == ["−0.27", "−1.36"]
    assert compare.splits.model().cell(1, 3).colour == theme.current().gold

    pick(window, compare.other_box, "my 100%")
    assert (len(compare.splits), compare.reading.text()) == (
        0,
        "You have no other clear of this level with every prism yet.",
    )


@pytest.mark.parametrize("name", ["Attempts", "Progress", "Compare"])
def test_a_page_with_no_attempts_says_so(open_window, name):
    window = open_window(Request(replay=Session(Timeline(Description()))))
    shown = page(window, name)
    finish(window)
    table = getattr(shown, {"Attempts": "attempts", "Progress": "segments", "Compare": "splits"}[name])
    assert table.empty.startswith("Play a level")


def test_my_route_played_perfectly_is_labelled_simulated(open_window):
    window = open_window(Request(replay=Session.open(EVENING)))
    window.workspace.go_to(STARTS[2] - 1)
    window.action("perfect ghost").trigger()
    finish(window)
    assert window.panel("Values").gap_note.text().endswith("behind the simulated ghost")
    compare = opened(window, "Compare")
    pick(window, compare.other_box, "my route")
    assert compare.theirs_badge.text().startswith("Other: the simulated perfect route")
    assert "no claim about the best route" in compare.remark.text()


def test_a_new_attempt_is_compared_unless_one_is_being_looked_into(window):
    compare, workspace, rows = opened(window, "Compare"), window.workspace, rows_playing("eeCeeX", "eeCe.eX")
    workspace.receive(workspace.game, [Status(Stage.ATTACHED), Began(Description()), Rows(rows[:27], None)])
    finish(window)
    assert compare.splits.text_at(1)[1] == "1.13"
    click_row(compare.splits, 0)
    workspace.receive(workspace.game, [Rows(rows[27:], None)])
    finish(window)
    assert compare.splits.text_at(1)[1] == "1.13"


def test_the_latest_attempt_of_many_is_in_view(window, home):
    record(home / "recordings" / "more.edgerec", *["eX"] * 60, hour=5)
    table = opened(window, "Attempts").attempts
    assert (table.current, table.viewport().rect().intersects(table.visualRect(table.currentIndex()))) == (68, True)


@pytest.mark.realtime
def test_the_demo_has_a_simulated_history_that_is_no_best_and_no_file_of_mine(open_window, home):
    window = open_window(Request(demo=True))
    progress = opened(window, "Progress", "demo heights")
    assert (progress.badge.text(), len(progress.advice) > 1, progress.view.level.name) == (
        "Simulated",
        True,
        "demo heights",
    )
    library = window.workspace.library.current
    assert not any(library.history(level_id).attempts for level_id in library.levels)
    history = {entry.path for entry in library.attempts if not entry.growing and entry.path.is_absolute()}
    history -= set((home / "recordings").iterdir())
    window.close()
    assert (len(history), any(path.exists() for path in history)) == (6, False)
