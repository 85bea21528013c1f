import csv

import pytest

from companion.errors import CompanionError
from companion.sim.held_key import forecast, step_states
from companion.sim.language import Leg, parse_route
from companion.sim.model import DEFAULT
from companion.sim.moves import Motion
from companion.sim.rolling import at_rest
from companion.sim.route import travel
from companion.sim.state import VALUES, Cube, Phase, State
from tests.paths import PUBLISHED_DATA
from tests.support.recordings import published_trace


def states(**setup):
    return [State(*(tick[name] for name in VALUES)) for tick in published_trace(**setup)[1:]]


def travelled(text, **cube):
    return [each.motion.state for each in travel(Motion(**cube), parse_route(text))]


@pytest.mark.parametrize(
    "text",
    ["flat 5, prism, climb 2, stop 10", "5 steps; Prism; 2 climbs; stop 10 ticks", "FLAT 5 prism climb 2 stop 10"],
)
def test_a_route_reads_the_same_however_it_is_typed(text):
    assert parse_route(text) == [Leg("flat", 5), Leg("prism"), Leg("climb", 2), Leg("stop", 10)]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("flat 2, jump", "“jump”"),
        ("flat -3", "“-”"),
        ("flat 99999999", "limit"),
        ("stop 999999999", "limit"),
        ("carried to 1 1 1 in 3", "needs one"),
    ],
)
def test_a_bad_route_is_refused_with_its_cause(text, complaint):
    with pytest.raises(CompanionError, match=complaint):
        travelled(text)


@pytest.mark.parametrize(
    ("text", "setup"), [("flat 20", {}), ("prism, flat 20", {"prism": 1}), ("climb, flat 5", {"climb": 1})]
)
def test_routes_follow_the_wikis_traces(text, setup):
    journey = travelled(text)
    assert len(journey) > 40
    assert journey == states(**setup)[: len(journey)]


def test_a_stop_starts_again_from_rest():
    assert len(travelled("flat 1, stop 17, flat 1")) == 10 + 17 + 10
    assert len(travelled("flat 1, stop 0, flat 1")) == 10 + 10


def test_a_cube_that_stalls_is_reported():
    with pytest.raises(CompanionError, match="stalls in step 651"):
        travelled("flat 700", scripted=True)


def test_the_forecast_agrees_with_the_wikis_table_and_trace():
    with (PUBLISHED_DATA / "acceleration-time.csv").open() as file:
        for line in csv.DictReader(file):
            start = at_rest(int(line["steps_since_last_prism"]))
            assert forecast(start, Cube.NORMAL, Phase.FLAT, DEFAULT).ticks_to_fullspeed == int(line["ticks"])
    climb = states(steps=0, climb=1)
    found = forecast(climb[2], Cube.NORMAL, Phase.FIRST_HALF, DEFAULT)
    assert (found.ticks_to_landing, list(found.states[:30])) == (12, climb[3:33])


def test_a_fall_takes_its_ticks_and_keeps_speed_but_not_angle_speed():
    assert [len(travelled(f"fall {blocks}")) for blocks in (0, 1, 2, 3)] == [0, 5, 9, 10]
    assert travelled("flat 1, fall")[-1][:3] == (4755, 0, 0)
    assert len(travelled("hold 3, fall")) == 10 + 5


def test_a_turn_starts_again_from_the_start_speed():
    assert [len(travelled(text)) for text in ("flat 2", "flat 1, turn, flat 1", "north, east")] == [18, 20, 20]


def test_resizing_changes_the_cube_and_a_block_is_three_of_a_minicubes_steps():
    assert len(travelled("shrink, east 1 block, grow, flat")) == 8 + 3 * 4 + 8 + 10
    with pytest.raises(CompanionError, match="a minicube already"):
        travelled("shrink", mini=True)


def test_letting_go_ends_at_rest():
    assert [travelled(f"hold {ticks}, let go")[-1] for ticks in (8, 2)] == [(0, 0, 0, 23, 0), (0, 0, 0, 22, 0)]


def test_the_forecast_shows_45_ticks_and_knows_a_cube_at_fullspeed_and_one_that_has_none():
    fast, other = (
        forecast(State(8192, 0, 3000, 22, 0), cube, Phase.FLAT, DEFAULT) for cube in (Cube.NORMAL, Cube.OTHER)
    )
    assert (fast.ticks_to_fullspeed, other.ticks_to_fullspeed, len(fast.states), len(other.states)) == (0, None, 45, 45)
    stuck = forecast(at_rest(), Cube.OTHER, Phase.FLAT, DEFAULT.with_constant("gravity", 9000))
    assert stuck.ticks_to_landing > 45


def test_a_steps_states_end_with_its_landing_or_a_climbs_second_and_are_none_if_it_stalls():
    assert step_states(at_rest(), Cube.NORMAL, Phase.FLAT, DEFAULT) == states()[:10]
    assert step_states(at_rest(0), Cube.NORMAL, Phase.FIRST_HALF, DEFAULT) == states(steps=0, climb=1)[:15]
    assert step_states(at_rest(), Cube.NORMAL, Phase.FLAT, DEFAULT.with_constant("gravity", 20000)) is None


def test_a_route_that_starts_in_mid_step_goes_on_whichever_way_it_names():
    start = travel(Motion(), parse_route("east 3"))[-1].motion
    assert [cube.motion.state for cube in travel(start, parse_route("north 1 step"))] == states()[3:10]


def test_a_route_may_be_as_long_as_its_limit():
    assert len(travelled("stop 20000")) == 20_000
