import csv

import pytest

from companion.errors import CompanionError
from companion.sim.constants import PUBLISHED
from companion.sim.forecast import forecast
from companion.sim.language import Leg, parse_route
from companion.sim.rolling import at_rest
from companion.sim.route import travel
from companion.sim.state import Cube, Phase, State
from tests.paths import PUBLISHED_DATA
from tests.support.recordings import VALUES, published_trace


def states(**setup):
    return [State(*(tick[name] for name in VALUES)) for tick in published_trace(**setup)[1:]]


@pytest.mark.parametrize(
    "text",
    ["flat 5, prism, climb 2, stop 10", "5 steps; Prism; 2 climbs; stop 10 ticks", "FLAT 5 prism climb 2 stop 10"],
)
def test_a_route_reads_the_same_however_it_is_typed(text):
    assert parse_route(text) == [Leg("flat", 5), Leg("prism"), Leg("climb", 2), Leg("stop", 10)]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("flat 2, jump", "“jump”"), ("flat -3", "“-”"), ("flat 99999999", "limit"), ("stop 999999999", "limit")],
)
def test_a_bad_route_is_refused_with_its_cause(text, complaint):
    with pytest.raises(CompanionError, match=complaint):
        travel(at_rest(), parse_route(text))


@pytest.mark.parametrize(
    ("text", "setup"), [("flat 20", {}), ("prism, flat 20", {"prism": 1}), ("climb, flat 5", {"climb": 1})]
)
def test_routes_follow_the_wikis_traces(text, setup):
    journey = travel(at_rest(), parse_route(text))
    assert len(journey.states) > 40
    assert journey.states == states(**setup)[: len(journey.states)]


def test_a_stop_starts_again_from_rest():
    journey = travel(at_rest(), parse_route("flat 1, stop 17, flat 1"))
    assert [piece.ticks for piece in journey.pieces] == [10, 17, 10]


def test_a_cube_that_stalls_is_reported():
    with pytest.raises(CompanionError, match="stalls in step 651"):
        travel(at_rest(), parse_route("flat 700"), Cube.OTHER)


def test_the_forecast_agrees_with_the_wikis_table_and_trace():
    with (PUBLISHED_DATA / "acceleration-time.csv").open() as file:
        for line in csv.DictReader(file):
            start = at_rest(int(line["steps_since_last_prism"]))
            assert forecast(start, Cube.NORMAL, Phase.FLAT, PUBLISHED).ticks_to_fullspeed == int(line["ticks"])
    climb = states(steps=0, climb=1)
    found = forecast(climb[2], Cube.NORMAL, Phase.FIRST_HALF, PUBLISHED)
    assert (found.ticks_to_landing, list(found.states[:30])) == (12, climb[3:33])


def pieces(text, cube=Cube.NORMAL):
    return [(piece.kind, piece.ticks) for piece in travel(at_rest(), parse_route(text), cube).pieces]


def test_a_fall_takes_its_ticks_and_keeps_speed_but_not_angle_speed():
    assert pieces("fall 1, fall 2, fall 3, fall 30") == [("fall", 5), ("fall", 9), ("fall", 10), ("fall", 12)]
    step, drop = travel(at_rest(), parse_route("flat 1, fall")).pieces
    assert (drop.state.speed, drop.state.angle_speed) == (step.state.speed, 0)


def test_a_turn_starts_again_from_the_start_speed():
    assert pieces("flat 2") == [("flat", 10), ("flat", 8)]
    assert pieces("flat 1, turn, flat 1") == pieces("north, east") == [("flat", 10), ("flat", 10)]


def test_resizing_changes_the_cube_and_a_block_is_three_of_a_minicubes_steps():
    assert pieces("shrink, east 1 block, grow, flat") == [("shrink", 8), *[("flat", 4)] * 3, ("grow", 8), ("flat", 10)]
    with pytest.raises(CompanionError, match="a minicube already"):
        pieces("shrink", Cube.MINI)


def test_letting_go_ends_at_rest():
    journey = travel(at_rest(), parse_route("hold 8, let go"))
    assert journey.states[-1] == (0, 0, 0, 23, 0)
    assert travel(at_rest(), parse_route("hold 2, let go")).states[-1] == (0, 0, 0, 22, 0)
