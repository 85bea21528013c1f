import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from companion.level.file import read_level
from companion.level.model import Bumper, Button, FallingPlatform, Level, Platform, Point, Prism, Waypoint
from companion.sim.state import Phase
from companion.ui import theme
from companion.ui.level_view import colours
from companion.ui.level_view.scene import QUARTER_TURN, Figure, Marker, Moment, Role, Route, Sign
from companion.ui.level_view.widget import LevelView

FLOOR = [(x, y, 0) for x in range(8) for y in range(8)]
LIME = "#00ff00"


def level_of(blocks=FLOOR, **things):
    solid = np.zeros(np.max(blocks, axis=0)[::-1] + 1, bool)
    for x, y, z in blocks:
        solid[z, y, x] = True
    return Level(900, "test", Point(*solid.shape[::-1]), (), solid, Point(0, 0, 1), Point(7, 0, 1), **things)


def platform_at(*place):
    return Platform((Waypoint(Point(*place)),))


def cube_at(*position, role=Role.PLAYER, **pose):
    return Figure(role, position, **pose)


def route(*blocks, **style):
    return Route(np.array(blocks) + np.array((0.5, 0.5, 0)), 10 * np.arange(len(blocks)), **style)


def colour_at(view, *place):
    return view.grab().toImage().pixelColor(view.pixel_of(place).toPoint())


def is_pink(colour):
    return colour.red() > colour.green() + 60 and colour.blue() > colour.green() + 20


def is_sky(colour):
    return colour == theme.current().background


def turn_wheel(view, point, notches):
    nothing = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(view, QWheelEvent(point, point, QPoint(), QPoint(0, 120 * notches), *nothing, False))


@pytest.fixture
def view(qtbot):
    view = LevelView()
    qtbot.addWidget(view)
    view.resize(640, 480)
    view.show()
    view.show_level(level_of())
    return view


@pytest.mark.parametrize(
    ("heading", "phase", "lands_at"),
    [
        ((1, 0), Phase.FLAT, (4, 3, 1)),
        ((-1, 0), Phase.FLAT, (2, 3, 1)),
        ((0, -1), Phase.FLAT, (3, 2, 1)),
        ((0, 1), Phase.FIRST_HALF, (3, 3, 2)),
        ((0, 1), Phase.SECOND_HALF, (3, 4, 2)),
        ((-1, 0), Phase.SECOND_HALF, (2, 3, 2)),
    ],
)
def test_a_quarter_turn_puts_the_cube_in_the_next_block(heading, phase, lands_at):
    corners = cube_at(3, 3, 1, heading=heading, angle=QUARTER_TURN, phase=phase).corners()
    assert corners.min(axis=0) == pytest.approx(lands_at)
    assert np.ptp(corners, axis=0) == pytest.approx((1, 1, 1))


def test_a_tipping_minicube_stands_on_its_leading_edge():
    cube = cube_at(0, 0, 1, size=1 / 3, heading=(1, 0), angle=QUARTER_TURN // 2)
    assert cube.centre() == pytest.approx((1 / 3, 1 / 6, 1 + math.sqrt(2) / 6))


def test_north_is_up_and_to_the_right_and_from_above_it_is_up(view):
    def on_screen(*way):
        return tuple(np.sign((view.pixel_of(way) - view.pixel_of((0, 0, 0))).toTuple()))

    assert [on_screen(0, -1, 0), on_screen(1, 0, 0), on_screen(0, 0, 1)] == [(1, -1), (1, 1), (0, -1)]
    view.buttons.above.click()
    assert [on_screen(0, -1, 0), on_screen(1, 0, 0), on_screen(0, 0, 1)] == [(0, -1), (1, 0), (0, 0)]


def test_the_top_is_lightest_and_the_sides_differ(view):
    view.show_level(level_of([*FLOOR, (3, 3, 1)]))
    top, south, east = (colour_at(view, *at).lightness() for at in ((3.5, 3.5, 2), (3.5, 4, 1.5), (4, 3.5, 1.5)))
    assert top > south > east


def test_neither_floor_nor_route_is_drawn_over_a_rolling_cube(view):
    view.show_routes(
        [route(*((x, 3, 1) for x in range(8)), colour=LIME), route(*((3, y, 1) for y in range(8)), colour=LIME)]
    )
    for heading, angle in product([(1, 0), (-1, 0), (0, 1), (0, -1)], range(0, QUARTER_TURN, QUARTER_TURN // 8)):
        cube = cube_at(3, 3, 1, heading=heading, angle=angle)
        view.show_moment(Moment([cube]))
        picture = view.grab().toImage()
        for corner in cube.corners():
            assert is_pink(picture.pixelColor(view.pixel_of(0.7 * corner + 0.3 * cube.centre()).toPoint()))


def test_a_wall_hides_the_route_behind_it(view):
    view.show_level(level_of([*FLOOR, (4, 4, 1), (4, 4, 2)]))
    view.show_routes([route(*((x, 3, 1) for x in range(8)), colour=LIME)])
    assert colour_at(view, 6.5, 3.5, 1).name() == LIME
    assert colour_at(view, 3.5, 3.5, 1).name() != LIME


def test_a_respawn_is_not_drawn_as_a_way_across_the_level(view):
    view.show_routes([route((5, 3, 1), (6, 3, 1), (1, 3, 1), colour=LIME)])
    assert [colour_at(view, x, 3.5, 1).name() == LIME for x in (6, 3)] == [True, False]


@pytest.mark.parametrize(("from_above", "in_the_way"), [(False, (4, 4, 2)), (True, (3, 3, 3))])
def test_what_hides_the_followed_cube_fades(view, from_above, in_the_way):
    view.show_level(level_of([*FLOOR, in_the_way]))
    view.look_from_above(from_above)
    view.show_moment(Moment([cube_at(0, 7, 1), cube_at(3, 3, 1)]))
    assert not is_pink(colour_at(view, 3.5, 3.5, 2))
    view.show_moment(Moment([cube_at(3, 3, 1)]))
    assert is_pink(colour_at(view, 3.5, 3.5, 2))


def test_platforms_are_where_the_moment_puts_them_and_say_that_they_are_simulated(view):
    view.show_level(level_of(platforms=(platform_at(9, 2, 1),)))
    assert not is_sky(colour_at(view, 9.5, 2.5, 1))
    view.show_moment(Moment(platforms=[(9, 5, 1)]))
    assert [is_sky(colour_at(view, 9.5, y, 1)) for y in (2.5, 5.5)] == [True, False]
    assert "simulated" in view.name_at(view.pixel_of((9.5, 5.5, 1)))


def test_a_fallen_platform_and_a_collected_prism_are_gone(view):
    view.show_level(level_of(falling_platforms=(FallingPlatform(Point(9, 4, 1)),), prisms=(Prism(Point(4, 9, 1)),)))
    places = (9.5, 4.5, 1), (4.5, 9.5, 1.55)
    assert [is_sky(colour_at(view, *place)) for place in places] == [False, False]
    view.show_moment(Moment(collected={0}, fallen={0}))
    assert [is_sky(colour_at(view, *place)) for place in places] == [True, True]


def test_a_button_sinks_when_pressed_and_rides_on_its_platform(view):
    view.show_level(
        level_of(platforms=(platform_at(9, 2, 1),), buttons=(Button(Point(3, 3, 1)), Button(None, platform=0)))
    )
    for pressed, expected in (({0}, [False, True]), ({1}, [True, False])):
        view.show_moment(Moment(platforms=[(9, 5, 1)], pressed=pressed))
        seen = [colour_at(view, *at).name() for at in ((3.5, 3.5, 1.1), (9.5, 5.5, 1.1))]
        assert [each == colours.current().button for each in seen] == expected


def test_an_enormous_level_and_a_wild_route_are_not_drawn_block_by_block(view):
    view.show_level(replace(level_of(), solid=np.ones((100, 280, 280), bool)))
    view.show_note("")
    assert "too many to draw" in view.buttons.note.text()
    wild = route((0, 0, 2**31 - 1), (0, 0, 1), (1, 0, 1), (-(2**31), 5, 1), (1, 0, 2**31 - 2), (2, 0, 2**31 - 2))
    view.show_visited(wild.points)
    view.show_routes([wild])
    view.show_moment(Moment([cube_at(1, 0, 1)]))
    view.buttons.follow.click()
    assert is_pink(colour_at(view, 1.5, 0.5, 2))


def test_a_bumper_fills_its_own_block(view):
    view.show_level(level_of(bumpers=(Bumper(Point(3, 3, 1)),)))
    side = colour_at(view, 3.5, 4, 1.5)
    assert side.red() > side.blue() + 20


def test_platforms_beside_the_level_are_framed_and_distant_ones_are_not(view):
    alone = view.camera.projection
    view.show_level(level_of(platforms=(platform_at(250, -200, 1), platform_at(3, 3, 90))))
    assert view.camera.projection == alone
    ferry = Platform((Waypoint(Point(-9, 3, 1)), Waypoint(Point(3, 10, 1)), Waypoint(Point(3, 30, 1))))
    view.show_level(level_of(platforms=(ferry,)))
    in_sight = [view.rect().contains(view.pixel_of(each.position).toPoint()) for each in ferry.waypoints]
    assert in_sight == [True, True, False]


def test_every_real_level_fills_the_view_and_is_inside_it(view, reference_data):
    for path in sorted((reference_data / "levels" / "steam").glob("*.bin")):
        view.show_level(level := read_level(path))
        pixels = view.camera.pixels(np.argwhere(level.solid)[:, ::-1] + 0.5)
        assert ((pixels > 0) & (pixels < (640, view.buttons.y()))).all(), path.name
        framed = view.camera.pixels(view.camera.subject)
        assert (np.ptp(framed, axis=0) / (640, view.buttons.y())).max() > 0.8, path.name


def test_zoomed_in_it_keeps_the_cube_in_sight(view):
    view.show_level(level_of([(x, 0, 0) for x in range(60)]))
    turn_wheel(view, view.pixel_of((0, 0, 1)), 8)
    for x in range(60):
        view.show_moment(Moment([cube_at(x, 0, 1)]))
        assert view.rect().contains(view.pixel_of((x + 0.5, 0.5, 1.5)).toPoint())
    assert not view.rect().contains(view.pixel_of((0, 0, 1)).toPoint())


def test_the_wheel_zooms_about_the_pointer_and_dragging_pans(view, qtbot):
    point, scale = view.pixel_of((6, 1, 1)), view.camera.projection.scale
    turn_wheel(view, point, 2)
    assert view.camera.projection.scale > 1.4 * scale
    assert (view.pixel_of((6, 1, 0)) - point).x() == pytest.approx(0, abs=2)
    before = view.pixel_of((0, 0, 0))
    qtbot.mousePress(view, Qt.MouseButton.LeftButton, pos=QPoint(100, 200))
    qtbot.mouseMove(view, QPoint(160, 230))
    qtbot.mouseRelease(view, Qt.MouseButton.LeftButton, pos=QPoint(160, 230))
    assert view.pixel_of((0, 0, 0)) - before == QPointF(60, 30)
    view.buttons.whole.click()
    assert view.camera.projection.scale == scale


def test_following_puts_the_cube_in_the_middle(view):
    view.buttons.follow.click()
    for x in (0, 7):
        view.show_moment(Moment([cube_at(x, 7, 1)]))
        assert (view.pixel_of((x + 0.5, 7.5, 1.5)) - QPointF(320, view.buttons.y() / 2)).manhattanLength() <= 2


def test_clicks_on_the_route_go_through_its_passes(view, qtbot):
    view.show_routes([route((1, 1, 1), (2, 1, 1), (3, 1, 1), (2, 1, 1))])
    clicked = []
    view.route_clicked.connect(lambda _, tick: clicked.append(tick))
    for place in ((2.5, 1.5, 1), (2.5, 1.5, 1), (2.5, 1.5, 1), (3.5, 1.5, 1), (6.5, 6.5, 1)):
        qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=view.pixel_of(place).toPoint())
    assert clicked == [10, 30, 10, 20]


def test_with_no_level_it_draws_the_blocks_that_were_visited(view):
    view.show_visited(route((0, 0, 1), (1, 0, 1), (2, 0, 1), (2, 1, 1), (2, 2, 1)).points)
    assert [is_sky(colour_at(view, *at)) for at in ((0.5, 0.5, 1), (2.5, 2.5, 1), (0.5, 2.5, 1))] == [
        False,
        False,
        True,
    ]


def test_pins_in_one_place_hide_neither_each_other_nor_the_buttons(view):
    markers = [Marker((7.5, 7.5, 1), Sign.DEATH, times, f"{times} deaths") for times in range(1, 13)]
    view.show_markers(markers)
    picture, foot = view.grab().toImage(), view.pixel_of(markers[0].position)
    around = [foot + QPointF(x, y) for x in range(-110, 110, 6) for y in range(-130, 60, 6)]
    red = [at for at in around if picture.pixelColor(at.toPoint()).name() == colours.RAMP[0]]
    red = [at for at in red if at.y() < view.buttons.y()]
    assert set(map(view.name_at, red)) >= {each.text for each in markers}
    assert view.name_at(foot - QPointF(0, 19)) == "1 deaths"


def test_a_level_with_nothing_in_it_is_drawn(view):
    view.show_level(replace(level_of(platforms=(Platform(()),)), solid=np.zeros((0, 0, 0), bool)))
    view.show_routes([Route(np.zeros((0, 3)), np.zeros(0), shades=np.zeros(0))])
    assert not is_sky(colour_at(view, 7.5, 0.5, 1))
