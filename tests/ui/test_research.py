"""The Rules and Simulate places, and the line that leads to them. The demo turns and climbs unlike our rules."""

import re

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTabWidget

from companion import cog, open_recording
from companion.home import folders
from companion.judge.session import Session
from companion.recording.timeline import Timeline
from companion.sim.model_file import load_model
from companion.ui.lab.cog_window import CogWindow
from companion.ui.level_view.scene import Role, Sign
from companion.ui.model.picture import Ink, Mark
from companion.ui.request import Request
from tests.paths import PUBLISHED_DATA
from tests.sim.tracks import ruled
from tests.support.recordings import all_rows, record_simulated, relabelled, standin_fixture, timeline_of
from tests.support.window import (
    LEFT,
    answer_file_dialogs,
    finish_jobs,
    lanes,
    page,
    press,
    texts,
    tick_at_cursor,
)

FIRST_TURN = 89
"""The tick after the demo's first checkpoint in which it goes from east to south, at fullspeed."""
START_SPEED, FULLSPEED, GAIN = 4505, 8192, 1023
RESET, KEPT_HALF = START_SPEED + GAIN, (START_SPEED + FULLSPEED) // 2 + GAIN


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """One clear, and as much more as has three climbs."""
    return record_simulated(tmp_path_factory.mktemp("demo") / "demo.edgerec", 890)


def speeds_at(window, tick):
    return {curve.ink: curve.y[curve.x == tick].tolist() for curve in lanes(window)[0].curves if tick in curve.x}


def enter(box, text):
    box.setText(text)
    box.editingFinished.emit()


def test_a_newcomer_sees_the_two_part_takes_it_up_and_sees_them_agree(open_window, tmp_path):
    window = open_window(Request(replay=Session.open(record_simulated(tmp_path / "demo.edgerec", 150))))
    plots, level, line = window.panel("Plots"), window.panel("Level"), window.panel("Plots").in_step

    def go_to(tick):
        window.workspace.go_to(tick - 1)
        finish_jobs(window)
        return line.standing.text(), Role.SIMULATED in [cube.role for cube in level.view.moment.cubes]

    assert (plots.isVisible(), level.isVisible(), len(level.view.routes)) == (True, True, 1)
    assert go_to(60) == ("In step for 60 ticks", False)
    assert go_to(FIRST_TURN + 2) == ("Out of step", True)
    assert line.detail.text().startswith(f"Parted at tick {FIRST_TURN}, by turning (inferred): speed was {KEPT_HALF}")
    QTest.mouseClick(line.standing, LEFT)
    assert tick_at_cursor(window) == FIRST_TURN
    assert speeds_at(window, FIRST_TURN + 1) == {
        Ink.LIVE: [FULLSPEED],
        Ink.PREDICTED: [RESET + GAIN],
        Ink.FORECAST: [FULLSPEED],
    }
    assert FIRST_TURN - 0.5 in plots.stack.lanes.picture.marks[Mark.APART][0]

    press(window, "S")
    assert [speeds_at(window, FIRST_TURN + later)[Ink.PREDICTED] for later in (0, 1)] == [[RESET], [FULLSPEED]]
    assert window.panel("Values").cells[0][2].text() == f"+{KEPT_HALF - RESET}"
    press(window, "S")

    assert line.findings.text() == "2 findings"
    line.take_up.click()
    assert window.banner.text() == "Taken up. Turning keeps half of the speed gained."
    assert go_to(FIRST_TURN + 2)[1] is False
    assert speeds_at(window, FIRST_TURN) == {Ink.LIVE: [KEPT_HALF], Ink.PREDICTED: [KEPT_HALF]}
    assert (line.findings.text(), line.take_up.isVisible(), "turning" in line.detail.text()) == (
        "1 finding",
        False,
        False,
    )

    what_if = page(window, "Simulate").what_if
    what_if.keys.setPlainText("prism, flat 5, turn, flat 1")
    finish_jobs(window)
    speeds = what_if.stack.lanes.picture.lanes[0].curves[0].y
    assert (KEPT_HALF in speeds, RESET in speeds[5:]) == (True, False)


def test_the_first_evening_by_keyboard_alone(open_window, demo, monkeypatch, tmp_path, qtbot):
    folders.recordings().mkdir(parents=True)
    evening = relabelled(demo, folders.recordings() / "evening.edgerec", simulated=False)
    window = open_window(Request(replay=Session.open(evening)))
    rules = window.panel("Rules")

    def hit(*keys):
        press(window, *keys)
        qtbot.waitUntil(lambda: not any(each.isDown() for each in rules.findChildren(type(rules.save))))
        finish_jobs(window)

    def type_in(keys, text):
        hit(keys)
        QTest.keyClicks(QApplication.focusWidget(), text)
        window.activateWindow()  # with no screen, the list of completions takes that away
        hit()
        hit("Return")

    hit("U")
    hit("Ctrl+9")
    listed = texts(rules.shown.table)
    assert re.fullmatch(r"In (\d+) of \1 landings of a climb, speed was 300 lower\. ", listed[0][1])
    assert list(dict.fromkeys(kind for kind, _, _ in listed))[:4] == ["Finding", "To do", "Done", "Published"]
    assert {"Inferred", "Guessed", "Constant", "Question", "Unmodelled"} <= {kind for kind, _, _ in listed}
    assert any(text.startswith("Be thrown (0 of 1)") for _, text, _ in listed)
    answer_file_dialogs(monkeypatch, tmp_path / "check.md")
    hit("Alt+R")
    assert "speed was 300 lower" in (tmp_path / "check.md").read_text("utf-8")
    assert len(open_recording(tmp_path / "check.edgerec")) == 890

    hit("Return")
    assert (window.current, window.panel("Values").cells[0][2].text()) == ("Live", "−300")
    hit("Ctrl+9", "Alt+S")
    assert "speed = predicted_speed - 300" in rules.shown.answer.text()
    hit("Alt+U")
    assert (rules.tiles["mismatch"].figure.text(), len(window.workspace.comparison.mismatches)) == ("0", 0)
    assert rules.rules.formulas["speed"].text() == "predicted_speed - 300"
    hit("Alt+E", "Down")
    assert (window.context.surveyor.files, texts(rules.shown.table)[0][0]) == ([evening], "To do")
    answer_file_dialogs(monkeypatch, tmp_path / "mine.toml")
    hit("Alt+M")
    saved = load_model(tmp_path / "mine.toml")
    assert (len(saved.rules), dict(saved.choices)) == (1, {"turning": "keeps half of the speed gained"})

    hit("Ctrl+3")
    type_in("Ctrl+F", "action == 3")
    hit("F3")
    assert window.workspace.timeline.ticks["action"][window.workspace.viewport.cursor] == 3
    hit("Ctrl+Shift+X")
    assert window.panel("X-Y").x_box.hasFocus()
    type_in("Ctrl+Shift+F", "diff(prisms) > 0")
    found = window.panel("Find")
    press(window, "Return")
    assert lanes(window)[-1].title == texts(found.table)[0][3] == "prisms"


def test_a_wrong_constant_leads_the_list_and_a_typed_rule_is_followed_or_refused(open_window):
    shifted = all_rows(Timeline.open(standin_fixture("standin-shifted")[0]))[:150]
    window = open_window(Request(replay=Session(timeline_of(shifted))))
    rules = page(window, "Rules")
    assert ["Constant", "Gravity, published as 2457: exactly 2400."] in [
        line[:2] for line in texts(rules.shown.table)[:6]
    ]
    rules.copy.menu().actions()[1].trigger()
    assert "| gravity | 2457 | exactly 2400 |" in QApplication.clipboard().text()
    rules.shown.take_up.click()
    finish_jobs(window)
    assert (len(window.workspace.comparison.mismatches), rules.numbers.constants["gravity"].value()) == (0, 2400)

    window.action("published").trigger()
    form = rules.rules
    enter(form.when, "action == 1")
    enter(form.formulas["speed"], "speed")
    assert (form.problem.isVisible(), window.workspace.model.rules) == (True, ())
    enter(form.name, "crawling")
    enter(form.formulas["speed"], "6000")
    what_if = page(window, "Simulate").what_if
    assert set(what_if.stack.lanes.picture.lanes[0].curves[0].y[:20]) == {6000}
    assert "your own rule (from tick 1)" in what_if.note.text()
    window.workspace.go_to(int((window.workspace.timeline.ticks["action"] == 1).argmax()) + 1)
    window.open("Physics")
    assert set(lanes(window)[0].curves[-1].y[:5]) == {6000}

    page(window, "Rules")
    enter(form.when, "action == 1 and x > 0")
    page(window, "Simulate")
    assert ("crawling" in what_if.answer.text(), what_if.outcome) == (True, None)
    window.open("Physics")
    assert Ink.FORECAST not in [curve.ink for curve in lanes(window)[0].curves]
    assert "crawling" in window.panel("Values").ahead[0].toolTip()
    page(window, "Rules")
    form.remove.click()
    assert window.workspace.model.rules == ()


def test_the_form_shows_and_edits_each_cubes_part_of_a_rule_for_both(open_window, demo):
    window = open_window(Request(replay=Session.open(demo), model=ruled("false", speed="1", other_speed="2")))
    form = page(window, "Rules").rules
    form.cube.setCurrentIndex(1)
    form.cube.activated.emit(1)
    assert form.formulas["speed"].text() == "2"
    enter(form.formulas["speed"], "3")
    (rule,) = window.workspace.model.rules
    assert {name: each.text for name, each in rule.formulas} == {"speed": "1", "other_speed": "3"}


def test_leaving_a_box_of_the_form_is_no_edit(open_window, demo):
    model = ruled("false", speed="1", angle_speed="2", angle="3")
    window = open_window(Request(replay=Session.open(demo), model=model, model_name="mine.toml"))
    page(window, "Rules").rules.name.editingFinished.emit()
    assert (window.workspace.model, window.workspace.model_name) == (model, "mine.toml")


def test_speeds_says_why_its_first_chart_is_empty(open_window, demo):
    simulate = page(open_window(Request(replay=Session.open(demo), model=ruled("true", speed="5000"))), "Simulate")
    simulate.findChild(QTabWidget).setCurrentWidget(simulate.speeds)
    assert "never reaches fullspeed" in simulate.speeds.panel.problem.text()


def test_what_if_from_an_attempt_from_nothing_and_as_a_ghost(open_window, demo, tmp_path, monkeypatch):
    window = open_window(Request(replay=Session.open(demo)))
    press(window, "U")
    attempt = window.workspace.attempt
    what_if = page(window, "Simulate").what_if

    def play(keys):
        what_if.keys.setPlainText(keys)
        finish_jobs(window)
        return what_if.answer.text()

    # ticks-for-steps.csv: 10 steps take 76 ticks with a stale prism, 12 take 72 with a fresh one; plus one each.
    assert (play("flat 10"), what_if.note.text()) == ("3.50 (77 ticks)", "Simulated.")
    what_if.pin.click()
    assert play("prism, flat 12") == "3.31 (73 ticks): 0.18 quicker than the pinned route"
    assert "“jump” is not part of a route" in play("jump")
    play("flat 1, fall 1, turn, flat 1")
    assert [line[:2] for line in texts(what_if.table)] == [["step", "10"], ["falling", "5"], ["turn, step", "10"]]
    assert what_if.stack.lanes.picture.marks[Mark.GUESS][0].tolist() == [16]
    assert "angle speed in a turn (from tick 16)" in what_if.note.text()

    what_if.from_attempt.click()
    finish_jobs(window)
    assert what_if.answer.text().endswith(f"({attempt.ticks} ticks): the same as the attempt")
    keys, view = what_if.keys.toPlainText(), what_if.playback.view
    assert Sign.DEATH in [marker.sign for marker in view.markers]
    what_if.stack.moved.emit(300, 100)
    assert play(keys.replace("wait 45", "wait 67")).endswith("1.00 slower than the attempt")
    ours, original = what_if.stack.lanes.picture.lanes[0].curves
    assert (len(ours.x) - len(original.x), what_if.stack.lanes.picture[:2]) == (22, (300, 100))
    what_if.stack.pointed.emit(0, 320.2)
    assert (what_if.playback.slider.value(), what_if.stack.lanes.picture.cursors) == (320, [320])
    assert play(keys.replace("west 21 steps", "west 3 steps")).endswith("short of the exit")
    assert [tuple(route.points[-1].astype(int)) == view.level.exit for route in view.routes] == [True, False]

    what_if.perfectly.click()
    finish_jobs(window)
    assert (
        "quicker than the attempt" in what_if.answer.text(),
        Sign.DEATH in [each.sign for each in view.markers],
    ) == (True, False)
    answer_file_dialogs(monkeypatch, tmp_path / "route.keys")
    next(each for each in what_if.findChildren(type(what_if.race)) if each.text() == "Save…").click()
    what_if.race.click()
    finish_jobs(window)
    assert (tmp_path / "route.keys").read_text("utf-8") == what_if.keys.toPlainText()
    assert window.context.standings.ghost().ghost.attempt.ticks == len(what_if.outcome.cubes) < attempt.ticks

    simulate = page(window, "Simulate")
    simulate.findChild(QTabWidget).setCurrentWidget(simulate.speeds)
    speeds = simulate.speeds.panel
    assert speeds.fullspeed.getPlotItem().items[0].getData()[1][-1] == 148
    assert speeds.by_speed[0].getPlotItem().listDataItems()[0].yData[[0, -1]].tolist() == [26, 6]


def test_the_cogs_window_plots_the_engines_trace(qtbot):
    window = CogWindow("arena", cog.load_scenario(PUBLISHED_DATA / "cog-arena.toml"))
    qtbot.addWidget(window)
    window.choice.setCurrentIndex(2)
    logged = [row.vx for row in cog.read_trace(PUBLISHED_DATA / "cog-arena.csv") if row.cog == 2]
    assert window.stack.lanes.picture.lanes[0].curves[0].y.tolist() == logged
