import pytest

from companion.level.model import Platform, Point, Waypoint
from companion.level.paths import PlatformPath

# It waits 2 ticks at x = 0, takes 3 to x = 1, waits 1, and takes 2 to x = 3.
STOPS = (Waypoint(Point(0, 0, 1), 6, 2), Waypoint(Point(1, 0, 1), 3, 1), Waypoint(Point(3, 0, 1), 2, 0))
FIRST_LAP = [0, 0, 0, 10, 20, 30, 30, 60, 90]


@pytest.mark.parametrize(
    ("loops_to", "afterwards"),
    [
        (None, [90] * 12),
        (0, [75, 60, 45, 30, 15, 0, 0, 0, 10, 20, 30, 30, 60, 90, 75]),
        (1, [70, 50, 30, 30, 60, 90, 70, 50, 30, 30, 60, 90]),
        (9, [90] * 3),
    ],
)
def test_a_platform_travels_in_a_straight_line_pauses_on_arrival_and_loops(loops_to, afterwards):
    path, expected = PlatformPath(Platform(STOPS, loops_to=loops_to)), FIRST_LAP + afterwards
    assert [path.position(clock) for clock in range(len(expected))] == [(x, 0, 30) for x in expected]


def test_the_arrival_some_waypoints_on_is_known_in_any_lap():
    path = PlatformPath(Platform(STOPS, loops_to=0))
    assert [path.arrival(0, count) for count in range(1, 8)] == [5, 8, 14, 19, 22, 28, 33]
    assert path.arrival(14 * 100 + 5, 1) == 14 * 100 + 8
    assert PlatformPath(Platform(STOPS)).arrival(5, 9) == 8
