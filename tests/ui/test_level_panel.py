"""The level in the window and in `play --plot`."""

from click.testing import CliRunner
from PySide6.QtTest import QTest

from companion.cli.levels import play
from companion.judge.session import Session
from companion.ui import start
from companion.ui.level_view.scene import Role, Sign
from companion.ui.model.picture import Mark
from companion.ui.request import Request
from tests.level.level_builder import floor, write_level
from tests.support.recordings import standin_fixture
from tests.support.window import LEFT, answer_file_dialogs, finish_jobs, page, pick, press, settle
from tests.ui.test_level_view import colour_at, is_pink, is_sky

EVENING, TRUTH = standin_fixture("standin-evening")
STARTS = [at for at, line in enumerate(TRUTH) if line["timer"] == 1]
STOP = next(at for at in range(STARTS[1] + 20, STARTS[2]) if TRUTH[at]["action"] == 0)


def block_at(index):
    return tuple(TRUTH[index][axis] for axis in "xyz")


def test_an_attempt_is_shown_on_its_visited_blocks_with_its_ghost_and_then_on_its_level(
    open_window, tmp_path, monkeypatch
):
    window = open_window(Request(replay=Session.open(EVENING)))
    workspace, (x, y, z) = window.workspace, block_at(STOP)
    workspace.go_to(STOP)
    window.open("Race")
    panel = page(window, "Level")
    view = panel.view
    assert (view.level, view.moment.cubes[0].position) == (None, (x, y, z))
    assert "Choose the levels folder" in view.buttons.note.text()
    assert is_pink(colour_at(view, x + 0.5, y + 0.5, z + 1))
    assert [is_sky(colour_at(view, x + 2.5, y + aside, z)) for aside in (0.2, -3)] == [False, True]
    QTest.mouseClick(view, LEFT, pos=view.pixel_of((x + 3.5, y + 0.5, z)).toPoint())
    assert workspace.viewport.cursor == next(at for at in range(STOP, STOP + 99) if TRUTH[at]["x"] == x + 3)

    workspace.go_to(STOP + 15)
    pick(window, panel.mode, "Time lost")
    ghost, ours = view.routes
    assert {block_at(at) for at in ours.ticks[:-1][ours.shades < 1]} == {block_at(STOP)}
    assert (ghost.dashed, ghost.ticks[0]) == (True, STARTS[0])
    cube = next(cube for cube in view.moment.cubes if cube.role is Role.GHOST)
    assert cube.position == block_at(STARTS[0] + TRUTH[STOP + 15]["timer"] - 1) != block_at(STOP + 15)
    picture = page(window, "Compare").stack.lanes.picture
    checkpoints = workspace.timeline.ticks["checkpoint"]
    passed = [TRUTH[at]["tick"] for at in range(STARTS[1] + 1, STARTS[2]) if checkpoints[at] > checkpoints[at - 1]]
    assert (picture.marks[Mark.ATTEMPT][0].tolist(), picture.notes[0][1]) == (passed, "1")

    workspace.session.path = None  # so that nothing is written beside the fixture
    window.context.bookmarks.put(workspace.session, STOP, "why stop?")
    settle()
    assert [(each.sign, each.text) for each in view.markers] == [(Sign.NOTE, "why stop?")]
    press(window, "X")
    assert [each.sign for each in view.markers] == [Sign.DEATH]

    write_level(tmp_path / "level309.bin", id=309, size=(20, 30, 2), blocks=floor(20, 30), platforms=[[(1, 1, 1)]])
    answer_file_dialogs(monkeypatch, tmp_path)
    window.action("levels").trigger()
    finish_jobs(window)
    assert (view.level.size, view.buttons.note.text()) == ((20, 30, 2), "Platforms are simulated")


def test_play_opens_a_window_that_steps_scrubs_and_stops_at_the_end(qtbot, tmp_path, monkeypatch):
    shown = []
    monkeypatch.setattr(start, "_run", shown.append)
    level = write_level(tmp_path / "a.bin", size=(8, 8, 1), blocks=floor(8, 8), spawn=(0, 0, 1), exit=(7, 7, 1))
    result = CliRunner().invoke(play, [str(level), "--keys", "south 2 steps, west 1 step, wait 60", "--plot"])
    (window,) = shown
    qtbot.addWidget(window)
    window.show()
    view, last = window.view, len(result.stdout.splitlines()) - 2
    assert [each.position for each in view.markers if each.sign is Sign.DEATH] == [(-0.5, 2.5, 1)]
    QTest.mouseClick(view, LEFT, pos=view.pixel_of((0.5, 1.5, 1)).toPoint())
    assert (window.slider.value(), view.moment.cubes[0].position) == (10, (0, 1, 1))  # a first step takes 10 ticks
    window.step(-1)
    assert ("tick 9: rolling" in window.reading.text(), view.moment.cubes[0].heading) == (True, (0, 1))
    window.go_to(last - 2)
    window.play.click()
    qtbot.waitUntil(lambda: window.play.icon_name == "play")
    assert window.slider.value() == last
