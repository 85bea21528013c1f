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
