"""Fields, raw bytes, the calculator, the charts, evidence and the cog."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from companion import cog, open_recording
from companion.judge.session import Session
from companion.ui.lab.cog_window import CogWindow
from companion.ui.request import Request
from tests.paths import FIXTURES, PUBLISHED_DATA
from tests.support.recordings import standin_fixture
from tests.support.window import finish_jobs, lanes, page, settle, tick_at_cursor

SOURCE, TRUTH = standin_fixture("version-1")


@pytest.fixture
def window(open_window):
    window = open_window(Request(replay=Session.open(SOURCE)))
    window.workspace.go_to(14)
    return window


def test_a_field_is_found_read_and_plotted(window):
    fields = page(window, "Fields")
    fields.search.setText("cube ACTION")
    settle()
    assert {name for name, item in fields.items.items() if not item.isHidden()} == {
        *("action", "last_action", "other_action", "other_last_action")
    }
    assert fields.items["action"].text(1) == "1 (moving)"
    assert "What the cube is doing. At other+4." in fields.items["other_action"].toolTip(0)
    fields.search.setText("speed")
    settle()
    assert [fields.items["speed"].text(n) for n in (1, 2)] == [str(TRUTH[14]["speed"]), "+25"]
    fields.items["speed"].setCheckState(0, Qt.CheckState.Checked)
    assert lanes(window)[-1].title == "speed"


def test_fields_sort_within_their_groups_and_copy_even_the_rows_out_of_sight(window, qtbot):
    tree = (fields := page(window, "Fields")).tree
    header = tree.header()

    def click_and_copy(column):
        middle = QPoint(header.sectionPosition(column) + header.sectionSize(column) // 2, header.height() // 2)
        qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=middle)
        return copied()

    def copied():
        qtbot.keyClick(tree, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
        return [line.split("\t") for line in QApplication.clipboard().text().splitlines()]

    given = copied()
    assert ["timer", str(TRUTH[14]["timer"]), "+1"] in given
    fields.search.setText("cube")
    listed, size = copied(), fields.items["speed"].parent().childCount()
    assert (listed[:2], len(listed) < len(given)) == ([["Field", "Value", "Change"], ["Cube", "", ""]], True)
    for descending in (False, True):
        cube = click_and_copy(1)[2 : 2 + size]
        values = [int(value.lstrip("'").split()[0]) for _, value, _ in cube]
        assert (values, sorted(cube)) == (sorted(values, reverse=descending), sorted(listed[2 : 2 + size]))
    assert click_and_copy(1) == listed
    assert fields.items["speed"].parent().isExpanded()
    fields.items["speed"].setSelected(True)
    assert copied()[1:] == [["speed", str(TRUTH[14]["speed"]), "+25"]]


def test_a_table_shows_its_groups_and_what_an_old_recording_lacks(window):
    window.open_file(FIXTURES / "sample.CT")
    fields = page(window, "Fields")
    assert (fields.items["Speed"].parent().text(0), fields.items["Speed"].text(1)) == ("Cube", str(TRUTH[14]["speed"]))
    found = {
        name: fields.tree.findItems(name, Qt.MatchFlag.MatchRecursive)[0].text(1)
        for name in ("Unopened menu", "Freeze the timer")
    }
    assert found == {"Unopened menu": "not recorded", "Freeze the timer": "skipped"}


def test_an_offset_is_named_plotted_and_then_known_in_every_recording(window, qtbot, demo_file, complaints):
    view = page(window, "Bytes")
    assert (0x148 in view.grid.changed, 0x14C in view.grid.changed) == (True, False)
    qtbot.mouseClick(view.grid, Qt.MouseButton.LeftButton, pos=view.grid.cell(0x14A).center())
    assert view.selected.text() == f"+148 = {TRUTH[14]['speed']}  (speed)"
    view.name.setText("angle")
    view.plot_button.click()
    assert "taken" in complaints(window)[0]

    view.type.setCurrentText("byte")
    view.name.setText("low byte")
    view.plot_button.click()
    assert lanes(window)[-1].curves[0].y[14] == TRUTH[14]["speed"] % 256
    columns = open_recording(demo_file).columns("low byte", "speed")
    assert columns["low byte"].tolist() == (columns["speed"] % 256).tolist()
    window.workspace.fields.forget("low byte")
    assert (len(lanes(window)), "low byte" in open_recording(demo_file).names) == (5, False)


def test_the_calculator_answers_whether_a_prism_is_worth_the_detour(window):
    # ticks-for-steps.csv: 10 steps take 76 ticks with a stale prism, 12 take 72 with a fresh one; plus one each.
    calculator = page(window, "Calculator")
    calculator.route.setText("flat 10")
    assert calculator.answer.text().startswith("77 ticks")
    assert [calculator.table.text_at(n)[1] for n in range(3)] == ["10", "8", "8"]
    calculator.pin.click()
    calculator.route.setText("prism, flat 12")
    assert calculator.answer.text().endswith("4 fewer than the pinned route (flat 10)")
    assert len(calculator.stack.lanes.picture.lanes[0].curves) == 2
    calculator.route.setText("jump")
    assert "“jump” is not part of a route" in calculator.answer.text()
    calculator.route.setText("")
    calculator.grab()


def test_the_calculator_falls_turns_resizes_and_lets_go_and_says_what_is_guessed(window):
    calculator = page(window, "Calculator")
    calculator.route.setText("flat 1, fall 1, turn, flat 1, shrink, flat 1, hold 1, let go")
    rows = [calculator.table.text_at(n) for n in range(5)]
    assert [(each[0], each[1], each[4]) for each in rows] == [
        ("flat", "10", "published"),
        ("fall", "5", "inferred"),
        ("turn, flat", "10", "guessed"),
        ("shrink", "8", "guessed"),
        ("flat", "4", "published"),
    ]
    assert calculator.note.text() == "Starts from rest. Guessed rules used: angle speed in a turn, resizing."


def test_the_calculator_starts_from_the_cursor(window):
    calculator = page(window, "Calculator")
    calculator.from_cursor.click()
    calculator.route.setText("flat 1")
    assert calculator.stack.lanes.picture.lanes[1].curves[0].y[:3].tolist() == [line["angle"] for line in TRUTH[15:18]]


def test_the_charts_show_the_wikis_figures(window):
    fullspeed, ticks, *_ = page(window, "Speeds").charts.values()
    assert fullspeed.getPlotItem().items[0].opts["height"][-1] == 148
    assert ticks.getPlotItem().listDataItems()[0].yData[[0, -1]].tolist() == [26, 6]


def test_evidence_leads_to_constants_that_fit(open_window):
    window = open_window(Request(replay=Session.open(standin_fixture("standin-shifted")[0])))
    evidence = page(window, "Evidence")
    evidence.this_recording.click()
    finish_jobs(window)
    assert "no evidence about the real game" in evidence.summary.text()
    assert evidence.constants.text_at(3)[:3] == ["gravity", "2457", "exactly 2400"]
    assert "no evidence" not in [evidence.constants.text_at(row)[2] for row in range(len(evidence.constants))]
    evidence.copy.click()
    assert "| gravity | 2457 | exactly 2400 |" in QApplication.clipboard().text()
    assert len(window.workspace.comparison.mismatches) > 100
    evidence.try_best.click()
    assert len(window.workspace.comparison.mismatches) == 0


def test_a_click_on_an_unexplained_tick_opens_its_recording_there(open_window):
    window = open_window(Request())
    evidence = page(window, "Evidence")
    evidence.examine([SOURCE])
    finish_jobs(window)
    evidence.unexplained.chosen.emit(1)
    finish_jobs(window)
    faults = [line["tick"] for line in TRUTH if line["fault"] and not line["fault"].startswith("other")]
    assert (window.workspace.session.path, tick_at_cursor(window)) == (SOURCE, faults[1])


def test_the_cogs_window_plots_the_engines_trace(qtbot):
    window = CogWindow("arena", cog.load_scenario(PUBLISHED_DATA / "cog-arena.toml"))
    qtbot.addWidget(window)
    window.show()
    window.choice.setCurrentIndex(2)
    logged = [row.vx for row in cog.read_trace(PUBLISHED_DATA / "cog-arena.csv") if row.cog == 2]
    assert window.stack.lanes.picture.lanes[0].curves[0].y.tolist() == logged
    window.grab()
