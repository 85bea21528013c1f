"""A runner's evening: find the worst moment, compare with the best, look at the map, stream it."""

import pytest

from companion.judge.session import Session
from companion.runs.race.ghosts import Rival
from companion.ui.request import Request
from tests.support.recordings import standin_fixture
from tests.support.window import lanes, press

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
