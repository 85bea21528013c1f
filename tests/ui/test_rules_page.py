"""Writing a rule in the window, having one suggested, and the guided check."""

import shutil

import pytest
from PySide6.QtTest import QTest

from companion import CompanionError, Constants, open_recording
from companion.capture.messages import Began, Rows
from companion.home import folders
from companion.judge.session import Session
from companion.recording.description import Description
from companion.recording.timeline import Timeline
from companion.ui.request import Request
from companion.ui.research.check import Check
from tests.standin.offline import needs_offline
from tests.standin.played import played
from tests.support.recordings import all_rows
from tests.support.window import answer_file_dialogs, click_row, finish_jobs, page, settle

pytestmark = needs_offline
CLIMBS = 6


@pytest.fixture(scope="module")
def quirky(tmp_path_factory):
    script = " ".join(f"roll:{2 + n} block roll:3 stop:4" for n in range(CLIMBS))
    return played(tmp_path_factory.mktemp("quirky"), "--script", script, "--quirk", "climb-landing")[0]


@pytest.fixture
def window(open_window, quirky):
    return open_window(Request(replay=Session.open(quirky)))


def mismatches(window):
    settle()
    finish_jobs(window)
    tile = window.panel("Rules").tiles["Mismatches"]
    return int(tile.text()), tile.note


def write(box, text):
    box.setText(text)
    box.editingFinished.emit()
    settle()


def test_from_a_finding_to_a_saved_rule(window, quirky, tmp_path, monkeypatch):
    findings = page(window, "Findings")
    click_row(findings.table, 0)
    findings.suggest.click()
    assert mismatches(window) == (CLIMBS, "as published")
    rules = window.panel("Rules")
    assert rules.formula.text() == "when action == 2 and angle == 0\nspeed = predicted_speed - 300"
    assert "2 of 2 that were held back" in rules.support.text()
    rules.use_button.click()
    assert mismatches(window) == (0, f"−{CLIMBS} by your model")
    answer_file_dialogs(monkeypatch, tmp_path / "mine.toml")
    rules._save()
    assert open_recording(quirky, model=tmp_path / "mine.toml").compare().clean
    assert page(window, "Findings").yours.text() == f"{CLIMBS} of the matches are by your rules."


def test_a_rule_is_in_use_as_it_is_written_and_is_not_lost(window, open_window, quirky):
    form = page(window, "Rules").rules
    write(form.when, "action == 2 and angle == 0")
    write(form.formulas["speed"], "predicted_speed - 30")
    assert mismatches(window)[0] == CLIMBS
    assert "270 lower" in window.panel("Rules").table.text_at(0)[1]
    write(form.formulas["speed"], "predicted_speed - 600 / 2")
    assert "//" in form.problem.text()
    write(form.formulas["speed"], "predicted_speed - 300")
    write(form.name, "climbs cost")
    assert (mismatches(window)[0], form.which.currentText(), form.which.count()) == (0, "climbs cost", 2)

    later = open_window(Request(replay=Session.open(quirky)))
    page(later, "Rules").resume.click()
    assert mismatches(later)[0] == 0
    later.panel("Rules").rules.remove.click()
    assert mismatches(later)[0] == CLIMBS


def test_a_constant_is_tried_at_once_and_an_impossible_one_is_not(window):
    form = page(window, "Rules").constants
    form.boxes["gravity"].setValue(2400)
    assert mismatches(window)[0] > 100
    form.boxes["tipping_angle"].setValue(200_000)
    assert ("must be below" in form.problem.text(), window.workspace.constants.tipping_angle) == (True, 57344)


def test_the_effect_on_all_recordings(window, quirky, tmp_path):
    folders.recordings().mkdir(parents=True, exist_ok=True)
    shutil.copy(quirky, folders.recordings())
    another, _ = played(tmp_path, "--script", "roll:9 block roll:2", "--quirk", "climb-landing")
    shutil.copy(another, folders.recordings() / "another.edgerec")
    rules = page(window, "Rules")
    rules.scope.setCurrentIndex(1)
    rules.scope.activated.emit(1)
    assert mismatches(window)[0] == CLIMBS + 1
    rules.suggest_button.click()
    finish_jobs(window)
    rules.use_button.click()
    assert mismatches(window)[0] == 0


def test_the_check_ticks_off_tasks_as_they_are_played_and_saves_both_files(open_window, quirky, tmp_path, monkeypatch):
    whole = Timeline.open(quirky)
    rows, session = all_rows(whole), Session(Timeline(whole.description))
    session.take(rows[:40])
    window = open_window(Request(replay=session))
    window.action("check").trigger()
    check = window.findChild(Check)
    climb = next(entry for entry in check.entries if entry.title.text() == "Climb")
    assert climb.progress.text() == "0 of 3"
    session.take(rows[40:])
    window.workspace.notice_ticks()
    QTest.qWait(300)
    assert climb.progress.text() == "done, and differs"

    (tmp_path / "report.edgerec").write_text("someone's own")
    answer_file_dialogs(monkeypatch, tmp_path / "report.md")
    check.save.click()
    finish_jobs(window)
    assert "speed was 300 lower" in (tmp_path / "report.md").read_text("utf-8")
    assert (tmp_path / "report.edgerec").read_text() == "someone's own"
    assert open_recording(tmp_path / "report-2.edgerec").compare().player.mismatched == CLIMBS


def test_the_check_opens_with_no_ticks(open_window):
    window = open_window(Request(replay=Session(Timeline(Description()))))
    window.action("check").trigger()
    assert not window.findChild(Check).save.isEnabled()
    assert page(window, "Rules").suggestion is None
    assert mismatches(window)[0] == 0


def test_a_long_session_is_judged_in_the_background_while_it_grows(open_window, quirky, monkeypatch):
    monkeypatch.setattr("companion.ui.model.workspace.JUDGED_AT_ONCE", 10)
    whole = Timeline.open(quirky)
    rows, session = all_rows(whole), Session(Timeline(whole.description))
    session.take(rows[:100])
    window = open_window(Request(replay=session))
    for gravity in (2300, 2400):
        window.workspace.use_constants(Constants(gravity=gravity), "tried")
    assert session.constants.gravity == 2457
    session.take(rows[100:150])
    finish_jobs(window)
    session.take(rows[150:])
    expected = Session(whole, Constants(gravity=2400)).player
    assert session.player.verdict.tolist() == expected.verdict.tolist()
    assert session.player.predicted.tolist() == expected.predicted.tolist()


def test_the_check_carries_on_when_the_game_is_restarted(open_window, tmp_path, monkeypatch):
    whole = Timeline.open(played(tmp_path, "--script", "roll:2 block roll:2 stop:4")[0])
    window = open_window(Request(replay=Session(Timeline(whole.description))))
    workspace = window.workspace
    workspace.show(workspace.game)
    window.action("check").trigger()
    check = window.findChild(Check)
    climb = next(entry for entry in check.entries if entry.title.text() == "Climb")

    def start_the_game():
        workspace.receive(workspace.game, [Began(whole.description), Rows(all_rows(whole), None)])
        settle()

    start_the_game()
    assert climb.progress.text() == "1 of 3"
    check.hide()
    start_the_game()
    start_the_game()
    check.show()
    assert climb.progress.text() == "done"
    answer_file_dialogs(monkeypatch, tmp_path / "report.md")
    check.save.click()
    finish_jobs(window)
    saved = open_recording(tmp_path / "report.edgerec")
    assert (len(saved), saved.compare().clean, saved.compare().player.missed) == (3 * len(whole), True, 0)


def test_a_rule_follows_the_channel_that_it_uses(window):
    fields, form = window.workspace.fields, page(window, "Rules").rules
    fields.define_channel("cost", "200")
    write(form.when, "action == 2 and angle == 0")
    write(form.formulas["speed"], "predicted_speed - cost")
    assert mismatches(window)[0] == CLIMBS
    fields.define_channel("cost", "300")
    assert mismatches(window)[0] == 0
    with pytest.raises(CompanionError, match="change that rule first"):
        fields.forget_channel("cost")


def test_the_counts_keep_up_with_play_and_the_chosen_line_stays_chosen(open_window, quirky):
    whole = Timeline.open(quirky)
    rows, session = all_rows(whole), Session(Timeline(whole.description))
    session.take(rows[:100])
    window = open_window(Request(replay=session))
    rules = page(window, "Rules")
    assert mismatches(window)[0] < CLIMBS
    click_row(rules.table, [each.what for each in rules.unexplained].index("Unmodelled: falling"))
    session.take(rows[100:])
    window.workspace.notice_ticks()
    QTest.qWait(300)
    assert (mismatches(window)[0], rules.unexplained[rules.table.current].what) == (CLIMBS, "Unmodelled: falling")
