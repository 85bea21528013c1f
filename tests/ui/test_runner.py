"""A runner's evening: find the worst moment, compare with the best, look at the map, stream it."""

import pytest
from PySide6.QtCore import Qt

from companion.judge.session import Session
from companion.runs.ghosts import Rival
from companion.ui.model.overlay_items import last_step_ticks
from companion.ui.request import Request
from tests.support.recordings import published_trace, rows_of, standin_fixture, timeline_of
from tests.support.window import lanes, press, settle

EVENING, TRUTH = standin_fixture("standin-evening")
STARTS = [at for at, line in enumerate(TRUTH) if line["timer"] == 1]
STOP = next(at for at in range(STARTS[1] + 20, STARTS[2]) if TRUTH[at]["action"] == 0)


@pytest.fixture
def window(open_window):
    return open_window(Request(replay=Session.open(EVENING)))


def test_a_friends_file_is_raced_only_on_its_own_levels(open_window, demo_file):
    same = open_window(Request(replay=Session.open(EVENING), rival=Rival.open(EVENING)))
    press(same, "End")
    assert same.panel("Values").gap.text() == f"+{TRUTH[-1]['timer'] - STARTS[1]}"
    other = open_window(Request(replay=Session.open(demo_file), rival=Rival.open(EVENING)))
    assert (len(lanes(other)), other.panel("Values").gap_note.text()) == (
        5,
        "standin-evening has no attempt at this level.",
    )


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


def test_the_overlay_counts_a_climb_as_one_step(open_window):
    window = open_window(Request(replay=Session(timeline_of(rows_of(published_trace(steps=0, climb=1))))))
    assert last_step_ticks(window.workspace, 17) == 15
