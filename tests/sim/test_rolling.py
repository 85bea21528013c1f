import csv
from itertools import groupby, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.sim.held_key import roll
from companion.sim.model import DEFAULT
from companion.sim.rolling import at_rest, collect_prism, roll_tick
from companion.sim.state import VALUES, Cube, Phase, State
from companion.tables.batch import States, roll_all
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
modes = st.fixed_dictionaries({"cube": st.sampled_from(Cube), "phase": st.sampled_from(Phase)})


@pytest.mark.parametrize("setup", TRACES, ids="-".join)
def test_the_published_traces_are_reproduced_exactly(setup):
    cube, steps, boost, prism, climb = setup
    expected = [tuple(int(row[name]) for name in VALUES) for row in TRACES[setup]]
    start = at_rest(int(steps), int(boost))
    if prism == "1":
        start = collect_prism(start)
    ticks = roll(start, Cube(cube), Phase.FIRST_HALF if climb == "1" else Phase.FLAT, DEFAULT)
    assert [state for state, _ in islice(ticks, len(expected))] == expected


@given(st.lists(states, min_size=1, max_size=8), modes)
def test_many_cubes_at_once_roll_as_each_does_alone(starts, mode):
    together = list(islice(roll_all(States(*np.array(starts, np.int32).T), **mode), 40))
    for number, start in enumerate(starts):
        own = [(tuple(column[number] for column in columns), landed[number]) for columns, landed in together]
        assert own == list(islice(roll(start, **mode, model=DEFAULT), 40))


@given(states, modes)
def test_the_angle_stays_within_one_step_and_the_timer_stops_at_zero(state, mode):
    after = roll_tick(state, **mode).state
    assert 0 <= after.angle <= 126976
    assert after.prism_boost_timer == max(state.prism_boost_timer - 1, 0)


@given(states)
def test_a_normal_cube_never_passes_fullspeed(state):
    assert roll_tick(state).state.speed <= 8192


@given(states, modes)
def test_steps_count_only_landings_without_boost(state, mode):
    rolled = roll_tick(state, **mode)
    counted = rolled.landed and state.prism_boost_timer <= 1
    assert rolled.state.steps_since_last_prism == state.steps_since_last_prism + counted


def test_failsafe_4_carries_whole_units_of_angle_over_the_landing():
    # 60000 + 2457 is past the limit, so speed is not added; 120000 + 62457 is 44 whole units.
    rolled = roll_tick(State(8192, 120000, 60000, 0, 50))
    assert (rolled.landed, rolled.state.angle, rolled.state.angle_speed) == (True, 13 * 4096, 6245)


def test_with_the_key_let_go_only_gravity_acts():
    assert roll_tick(State(5000, 30000, 6000, 3, 0), key_held=False).state == (5000, 33543, 3543, 3, 0)
    assert roll_tick(State(5000, 60000, 6000, 3, 0), key_held=False).state == (5000, 68457, 8457, 3, 0)
    assert roll_tick(State(5000, 3000, -1000, 3, 0), key_held=False).fell_back


@pytest.mark.parametrize(
    ("before", "after", "landed"),
    [
        # At fullspeed a tick adds 8192 - 2457 = 5735 to the angle speed before the cube tips, and 10649 after.
        pytest.param((8192, 57343, 1000), (8192, 64078, 6735), False, id="just short of tipping"),
        pytest.param((8192, 57344, 1000), (8192, 68993, 11649), False, id="at the tipping angle"),
        pytest.param((8192, 115327, 1000), (8192, 126976, 11649), False, id="at the landing angle"),
        pytest.param((8192, 115328, 1000), (8192, 0, 1164), True, id="just past the landing angle"),
        pytest.param((8192, 9999, 0), (8192, 9831, 5735), False, id="failsafe 1"),
        pytest.param((8192, 9999, -1), (8192, 15733, 5734), False, id="not failsafe 1"),
        pytest.param((8192, 100, 55704), (8192, 61539, 61439), False, id="just short of failsafe 2"),
        pytest.param((8192, 100, 55705), (8192, 53348, 53248), False, id="failsafe 2"),
        pytest.param((8192, 265, -6000), (8192, 0, -265), False, id="just short of failsafe 3"),
        pytest.param((8192, 264, -6000), (8192, 0, 0), False, id="failsafe 3"),
        pytest.param((8192, 100000, 58983), (8192, 0, 6144), True, id="just short of failsafe 4"),
        pytest.param((8192, 100000, 58984), (8192, 8 * 4096, 6144), True, id="failsafe 4"),
        pytest.param((8166, 100, 1000), (8191, 6834, 6734), False, id="just short of fullspeed"),
        pytest.param((8168, 100, 1000), (8192, 6835, 6735), False, id="just past fullspeed"),
    ],
)
def test_each_boundary_of_the_published_tick_from_both_sides(before, after, landed):
    state = State(*before, 22, 0)
    rolled = roll_tick(state)
    assert (rolled.state[:3], rolled.landed) == (after, landed)
    columns, all_landed = next(roll_all(States(*np.array([state], np.int32).T), Cube.NORMAL, Phase.FLAT))
    assert (tuple(column[0] for column in columns[:3]), all_landed[0]) == (after, landed)


@pytest.mark.parametrize(("steps", "gain"), [(-1, 1023), (0, 1023), (1, 977), (21, 70), (22, 25), (23, 25)])
def test_acceleration_falls_with_the_steps_since_a_prism_to_a_floor(steps, gain):
    assert roll_tick(State(5000, 100, 1000, steps, 0)).state.speed == 5000 + gain
