"""A runner's evening: find the worst moment, compare with the best, look at the map, stream it."""

import shutil
import threading

import pytest
from PySide6.QtCore import Qt

from companion.judge.session import Session
from companion.runs import index
from companion.runs.attempts import find_attempts
from companion.ui.model.ghosts import Rival
from companion.ui.model.overlay_items import last_step_ticks
from companion.ui.model.picture import Ink
from companion.ui.request import Request
from tests.support.recordings import published_trace, relabelled, rows_of, standin_fixture, timeline_of
from tests.support.window import click_row, lanes, page, press, settle, tick_at_cursor

EVENING, TRUTH = standin_fixture("standin-evening")
STARTS = [at for at, line in enumerate(TRUTH) if line["timer"] == 1]
STOP = next(at for at in range(STARTS[1] + 20, STARTS[2]) if TRUTH[at]["action"] == 0)


@pytest.fixture
def window(open_window):
    return open_window(Request(replay=Session.open(EVENING)))


def test_from_the_library_to_the_worst_moment_and_a_race_with_the_best(replay, home, qtbot):
    (home / "recordings").mkdir()
    mine = relabelled(EVENING, home / "recordings" / "mine.edgerec", simulated=False)
    library = page(replay, "Attempts")
    qtbot.waitUntil(lambda: len(library.levels) == 2)
    click_row(library.levels, [library.levels.text_at(n)[0] for n in range(2)].index("1st contact"))
    assert library.records.text().startswith("5 attempts; any% ")
    assert [library.attempts.text_at(n)[1] for n in range(5)] == ["clear", "quit", "retry", "clear", "clear"]

    click_row(library.attempts, 3)
    assert library.budget.moments.text_at(0)[::3] == ["17", "stood still"]
    click_row(library.budget.moments, 0)
    assert (replay.current, replay.workspace.session.path) == ("Physics", mine)
    assert tick_at_cursor(replay) == TRUTH[STOP]["tick"]

    replay.action("best ghost").trigger()
    replay.workspace.go_to(STARTS[2] - 1)
    assert lanes(replay)[-1].title.startswith("Ticks behind the ghost")
    assert replay.panel("Values").gap.text() == f"+{STARTS[2] - 2 * STARTS[1]}"


def test_the_library_says_how_far_it_has_read_and_what_it_left_out(replay, home, qtbot, monkeypatch):
    (home / "recordings").mkdir()
    (home / "recordings" / "a.edgerec").write_text("no recording")
    shutil.copy(EVENING, home / "recordings" / "b.edgerec")
    may_go_on = threading.Event()
    monkeypatch.setattr(index, "find_attempts", lambda timeline: may_go_on.wait(20) and find_attempts(timeline))
    library = page(replay, "Attempts")
    qtbot.waitUntil(lambda: library.note.text() == "Reading your recordings: 1 of 2…")
    may_go_on.set()
    qtbot.waitUntil(lambda: len(library.levels) == 2)
    assert library.note.text() == "One recording is left out. a.edgerec is not an EDGE Companion recording."
    assert library.note.isVisible()


def test_a_double_click_replays_and_any_attempt_can_be_the_ghost(window):
    library = page(window, "Attempts")
    click_row(library.attempts, 3)
    library.ghost_button.click()
    click_row(library.attempts, 4, double=True)
    assert (window.current, tick_at_cursor(window)) == ("Physics", 1)
    window.workspace.go_to(STARTS[1] - 1)
    assert Ink.GHOST in {curve.ink for curve in lanes(window)[0].curves}
    assert window.panel("Values").gap.text() == f"−{STARTS[2] - 2 * STARTS[1]}"
    assert "ahead of the simulated ghost" in window.panel("Values").gap_note.text()


def test_a_friends_file_is_raced_only_on_its_own_levels(open_window, demo_file):
    same = open_window(Request(replay=Session.open(EVENING), rival=Rival.open(EVENING)))
    press(same, "End")
    assert same.panel("Values").gap.text() == f"+{TRUTH[-1]['timer'] - STARTS[1]}"
    other = open_window(Request(replay=Session.open(demo_file), rival=Rival.open(EVENING)))
    assert (len(lanes(other)), other.panel("Values").gap_note.text()) == (5, "The ghost has no attempt at this level")


def test_the_overlay_shows_the_chosen_items_and_never_takes_the_keyboard(window):
    overlay = window.overlay
    overlay.shown.trigger()
    window.workspace.go_to(STOP - 3)
    settle()
    line = TRUTH[STOP - 3]
    assert {item.name: item.text for item in overlay.items} == {
        "Speed": "8192",
        "Boost left": str(line["prism_boost_timer"]),
        "Steps since prism": str(line["steps_since_last_prism"]),
        "Last step": "6 ticks",
        "Gap to ghost": "–",
        "Keys": "· · S ·",
    }
    kind = Qt.WindowType
    for flag in (kind.FramelessWindowHint, kind.WindowStaysOnTopHint, kind.WindowDoesNotAcceptFocus):
        assert overlay.windowFlags() & flag
    assert overlay.grab().toImage().pixelColor(1, 1).alpha() < 255

    size = overlay.size()
    overlay.switches["Keys"].trigger()
    overlay.size_choice.actions()[-1].trigger()
    overlay.background.actions()[2].trigger()
    overlay.click_through.trigger()
    assert (len(overlay.items), overlay.width(), overlay.isVisible()) == (5, 2 * size.width(), True)
    assert overlay.grab().toImage().pixelColor(1, 1).name() == "#00ff00"
    assert overlay.windowFlags() & kind.WindowTransparentForInput


def test_a_friends_recording_holds_none_of_my_bests(open_window, tmp_path):
    window = open_window(
        Request(replay=Session.open(relabelled(EVENING, tmp_path / "friend.edgerec", simulated=False)))
    )
    window.action("best ghost").trigger()
    assert window.workspace.ghosts.race() is None
    assert page(window, "Attempts").records.text() == "5 from the open file, not counted as yours"


def test_the_overlay_counts_a_climb_as_one_step(open_window):
    window = open_window(Request(replay=Session(timeline_of(rows_of(published_trace(steps=0, climb=1))))))
    assert last_step_ticks(window.workspace, 17) == 15
