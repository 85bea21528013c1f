"""The level in the window and in `play --plot`."""

import numpy as np
import pytest
from companion.ui.level_view.play_window import PlayWindow
from companion.ui.model.surroundings import Surroundings
from PySide6.QtTest import QTest

from companion.export.table import TickTable
from companion.judge.session import Session
from companion.level.model import Button, Event, EventKind, FallingPlatform, Platform, Point, Prism, Waypoint
from companion.sim.language import parse_route
from companion.sim.play import play_keys
from companion.ui import start
from companion.ui.level_view.scene import Role, Sign
from companion.ui.level_view.simulated import moment_of
from companion.ui.model.route import figure_at
from companion.ui.request import Request
from tests.level.level_builder import floor, write_level
from tests.support.recordings import rows_of, standin_fixture, timeline_of
from tests.support.window import LEFT, answer_file_dialogs, page, press, settle
from tests.ui.test_level_view import colour_at, is_pink, is_sky, level_of

EVENING, TRUTH = standin_fixture("standin-evening")
STARTS = [at for at, line in enumerate(TRUTH) if line["timer"] == 1]
STOP = next(at for at in range(STARTS[1] + 20, STARTS[2]) if TRUTH[at]["action"] == 0)
CORNERS = 0x70
"""Where in a cube the stand-in writes its eight corners, in thirtieths of a block."""


def block_at(index):
    return tuple(TRUTH[index][axis] for axis in "xyz")


@pytest.fixture
def window(open_window):
    window = open_window(Request(replay=Session.open(EVENING)))
    window.open("Run")
    window.workspace.go_to(STOP)
    return window


@pytest.mark.parametrize("fixture", ["standin-free", "standin-free-pad"])
@pytest.mark.parametrize(("role", "block"), [(Role.PLAYER, "cube"), (Role.OTHER, "other")])
def test_the_cube_is_posed_as_the_stand_in_poses_its_own(fixture, role, block):
    session = Session.open(standin_fixture(fixture)[0])
    table = TickTable(session)
    corners = [table.column(f"{block}_{CORNERS + 4 * word:X}_i32", 0, len(session)).values for word in range(24)]
    centres = (np.reshape(corners, (8, 3, -1)).mean(axis=0).T + 0.5) / 30
    wrong, posed = [], 0
    for index in range(len(session)):
        figure = figure_at(session.timeline, index, role)
        if figure:
            posed += 1
            wrong += [index] * bool(abs(figure.centre() - centres[index]).max() > 0.08)
    assert (wrong, posed > 1000) == ([], True)


def test_with_no_level_file_it_shows_the_visited_blocks_and_the_cube(window):
    view, (x, y, z) = page(window, "Level").view, block_at(STOP)
    assert (view.level, view.moment.cubes[0].position) == (None, (x, y, z))
    assert "Choose the levels folder" in view.notes()[0]
    assert is_pink(colour_at(view, x + 0.5, y + 0.5, z + 1))
    assert [is_sky(colour_at(view, x + 2.5, y + aside, z)) for aside in (0.2, -3)] == [False, True]


def test_the_cursor_moves_the_cube_and_a_click_on_the_route_moves_the_cursor(window):
    view, (x, y, z) = page(window, "Level").view, block_at(STOP)
    QTest.mouseClick(view, LEFT, pos=view.pixel_of((x + 3.5, y + 0.5, z)).toPoint())
    settle()
    assert window.workspace.viewport.cursor == next(at for at in range(STOP, STOP + 99) if TRUTH[at]["x"] == x + 3)
    assert view.moment.cubes[0].position == (x + 3, y, z)


def test_choosing_the_levels_folder_shows_the_level(window, tmp_path, monkeypatch):
    view = page(window, "Level").view
    write_level(tmp_path / "level309.bin", id=309, size=(20, 30, 2), blocks=floor(20, 30), platforms=[[(1, 1, 1)]])
    answer_file_dialogs(monkeypatch, tmp_path)
    window.action("levels").trigger()
    settle()
    assert (view.level.size, view.moment.platforms) == ((20, 30, 2), [(1, 1, 1)])


def test_time_lost_colours_the_stretch_with_the_stop_and_the_ghost_is_ahead(window):
    panel = page(window, "Level")
    window.action("best ghost").trigger()
    panel.mode.setCurrentText("Time lost")
    panel.mode.activated.emit(1)
    settle()
    ghost, ours = panel.view.routes
    assert {block_at(at) for at in ours.ticks[:-1][ours.shades < 1]} == {block_at(STOP)}
    assert (ghost.dashed, ghost.ticks[0]) == (True, STARTS[0])
    window.workspace.go_to(STOP + 15)
    settle()
    cube = next(cube for cube in panel.view.moment.cubes if cube.role is Role.GHOST)
    assert cube.position == block_at(STARTS[0] + TRUTH[STOP + 15]["timer"] - 1) != block_at(STOP + 15)


def test_deaths_and_bookmarks_are_marked_on_their_own_attempt(window):
    view, workspace = page(window, "Level").view, window.workspace
    workspace.session.path = None  # so that nothing is written beside the fixture
    workspace.bookmarks.put(workspace.session, STOP, "why stop?")
    settle()
    assert [(each.sign, each.text) for each in view.markers] == [(Sign.NOTE, "why stop?")]
    press(window, "X")
    assert [each.sign for each in view.markers] == [Sign.DEATH]


def test_a_live_route_grows(open_window, qtbot):
    window = open_window(Request(demo=True))
    window.open("Run")
    qtbot.waitUntil(lambda: len(window.workspace.timeline) > 2, timeout=30_000)
    view = page(window, "Level").view
    qtbot.waitUntil(lambda: bool(view.routes), timeout=30_000)
    length = len(view.routes[-1].points)
    qtbot.waitUntil(lambda: len(view.routes[-1].points) > length, timeout=30_000)
    assert view.moment.cubes[0].role is Role.PLAYER


def test_the_recorded_cube_presses_buttons_takes_prisms_and_drops_platforms_until_it_dies():
    lift = Platform((Waypoint(Point(9, 9, 1)), Waypoint(Point(9, 9, 3), travel_ticks=20)), starts_with_level=False)
    level = level_of(
        [(x, 0, 0) for x in range(3)],
        platforms=(lift,),
        events=(Event(EventKind.PLATFORM, 0),),
        buttons=(Button(Point(1, 0, 1), (0,)),),
        prisms=(Prism(Point(2, 0, 1)),),
        falling_platforms=(FallingPlatform(Point(3, 0, 1), float_ticks=5),),
    )
    ticks = [{"x": x, "y": 0, "z": 1} for x in range(4) for _ in range(10)] + [{"x": 0, "y": 0, "z": 1, "deaths": 1}]
    surroundings = Surroundings(level, timeline_of(rows_of(ticks)), 0)

    def seen(index):
        moment = moment_of(level, surroundings.at(index), [])
        return moment.platforms[0][2], set(moment.collected), set(moment.fallen)

    assert [seen(index) for index in (20, 9, 39, 32, 40)] == [
        (2, {0}, set()),
        (1, set(), set()),
        (3, {0}, {0}),
        (3, {0}, set()),
        (1, set(), set()),
    ]


def test_the_play_window_steps_scrubs_and_stops_at_the_end(qtbot):
    level = level_of()
    worlds = list(play_keys(level, parse_route("south 2 steps, west 1 step, wait 60")))
    window = PlayWindow(level, worlds)
    qtbot.addWidget(window)
    window.show()
    view = window.view
    assert [(each.sign, each.position) for each in view.markers] == [(Sign.DEATH, (-0.5, 2.5, 1))]
    QTest.mouseClick(view, LEFT, pos=view.pixel_of((0.5, 1.5, 1)).toPoint())
    assert (window.slider.value(), view.moment.cubes[0].position) == (10, (0, 1, 1))  # a first step takes 10 ticks
    window.step(-1)
    assert (window.doing.text(), view.moment.cubes[0].heading) == ("rolling", (0, 1))
    window.go_to(len(worlds) - 3)
    window.play.click()
    qtbot.waitUntil(lambda: window.play.icon_name == "play")
    assert window.slider.value() == len(worlds) - 1


def test_play_prints_its_rows_and_then_opens_the_window(tmp_path, monkeypatch):
    from click.testing import CliRunner

    from companion.cli.levels import play

    shown = []
    monkeypatch.setattr(start, "run_play_window", lambda level, worlds, _: shown.append((level.name, len(worlds))))
    result = CliRunner().invoke(play, [str(write_level(tmp_path / "a.bin")), "--keys", "east 2 steps", "--plot"])
    assert shown == [("test track", len(result.stdout.splitlines()) - 1)]
