import csv
from itertools import groupby, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.sim.cube import VALUES, State, at_rest, collect_prism, tick
from companion.sim.simulate import Cube, Phase, roll
from tests.paths import PUBLISHED_DATA

SETUP = ("cube", "start_steps", "start_boost", "prism", "climb")
with (PUBLISHED_DATA / "traces.csv").open() as file:
    TRACES = {key: list(rows) for key, rows in groupby(csv.DictReader(file), lambda r: tuple(r[k] for k in SETUP))}

states = st.builds(
    State,
    st.integers(0, 70000),
    st.integers(0, 126976),
    st.integers(-20000, 70000),
    st.integers(0, 40),
    st.integers(0, 100),
)
modes = st.fixed_dictionaries({name: st.booleans() for name in ("mini", "other", "first_half")})


@pytest.mark.parametrize("setup", TRACES, ids="-".join)
def test_the_published_traces_are_reproduced_exactly(setup):
    cube, steps, boost, prism, climb = setup
    expected = [tuple(int(row[name]) for name in VALUES) for row in TRACES[setup]]
    start = collect_prism(at_rest(int(steps), int(boost)), prism == "1")
    ticks = roll(start, Cube(cube), Phase.FIRST_HALF if climb == "1" else Phase.FLAT)
    assert [state for state, _ in islice(ticks, len(expected))] == expected


@given(st.lists(st.tuples(states, modes), min_size=1, max_size=8))
def test_columns_give_what_integers_give(cases):
    columns = State(*np.array([state for state, _ in cases], np.int32).T)
    flags = {name: np.array([mode[name] for _, mode in cases]) for name in cases[0][1]}
    after, landed = tick(columns, **flags)
    one_by_one = [tick(state, **mode) for state, mode in cases]
    assert np.array(after).T.tolist() == [list(state) for state, _ in one_by_one]
    assert landed.tolist() == [ended for _, ended in one_by_one]


@given(states, modes)
def test_the_angle_stays_within_one_step_and_the_timer_stops_at_zero(state, mode):
    after, _ = tick(state, **mode)
    assert 0 <= after.angle <= 126976
    assert after.prism_boost_timer == max(state.prism_boost_timer - 1, 0)


@given(states)
def test_a_normal_cube_never_passes_fullspeed(state):
    assert tick(state)[0].speed <= 8192


@given(states, modes)
def test_steps_count_only_landings_without_boost(state, mode):
    after, landed = tick(state, **mode)
    counted = landed and state.prism_boost_timer <= 1
    assert after.steps_since_last_prism == state.steps_since_last_prism + counted


def test_failsafe_4_carries_whole_units_of_angle_over_the_landing():
    # 60000 + 2457 is past the limit, so speed is not added; 120000 + 62457 is 44 whole units.
    after, landed = tick(State(8192, 120000, 60000, 0, 50))
    assert (landed, after.angle, after.angle_speed) == (True, 13 * 4096, 6245)
