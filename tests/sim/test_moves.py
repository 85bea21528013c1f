"""Each kind of movement, on a level. The figures are the wiki's, or those that the game's own scripts pin."""

from itertools import pairwise

import pytest

from companion.level.model import Point, Resizer
from companion.sim.actor import Doing
from companion.sim.rules import Rule
from companion.sim.state import VALUES, Phase
from companion.sim.world import NotKnown
from tests.sim.tracks import cubes, landings, track, worlds
from tests.support.recordings import published_trace

FIELD = track("111111 111111 111111")
FIRST_TICK = (4505 + 25, 4096 + 4530 - 2457, 4530 - 2457)
"""Speed, angle and angle speed after the first update of a movement."""


@pytest.mark.parametrize(("heights", "setup"), [("1" * 12, {}), ("1" + "2" * 11, {"climb": 1})])
def test_a_held_key_follows_the_wikis_trace(heights, setup):
    expected = [tuple(tick[name] for name in VALUES) for tick in published_trace(**setup)[1:51]]
    assert [cube.state for cube in cubes(track(heights), "east 50")[1:]] == expected


def test_the_block_changes_on_landing():
    assert landings(FIELD, "east 26") == [10, 18, 26]
    assert [cube.block.x for cube in cubes(FIELD, "east 10")] == [0] * 10 + [1]


def test_a_stop_and_a_turn_each_start_again():
    assert cubes(FIELD, "east 10, wait 1")[-1].state[:3] == (0, 0, 0)
    assert cubes(FIELD, "east 10, wait 1, east 1")[-1].state[:3] == FIRST_TICK
    assert cubes(FIELD, "east 10, south 1")[-1].state[:3] == FIRST_TICK


def test_let_go_only_gravity_acts_so_a_tipped_cube_lands_and_another_falls_back():
    *_, held, loose = cubes(FIELD, "east 3, wait 1")
    assert (loose.state.speed, loose.state.angle_speed) == (held.state.speed, held.state.angle_speed - 2457)
    assert [cubes(FIELD, f"east {ticks}, let go")[-1].block.x for ticks in (3, 8)] == [0, 1]


def test_another_key_before_tipping_abandons_the_step_and_uses_the_tick():
    *_, abandoned, started = cubes(FIELD, "east 4, south 2")
    assert (abandoned.doing, abandoned.block, started.state[:3]) == (Doing.STANDING, (0, 0, 1), FIRST_TICK)


@pytest.mark.parametrize("ticks", [4, 8])
def test_the_opposite_key_in_mid_step_stops_the_simulation(ticks):
    with pytest.raises(NotKnown, match="opposite key"):
        cubes(FIELD, f"east {ticks}, west 2")


def test_the_opposite_key_between_steps_is_a_turn():
    assert cubes(FIELD, "east 2 steps, west 1 step")[-1].block == (1, 0, 1)


def test_after_tipping_the_step_is_finished_first_with_no_push():
    played = cubes(FIELD, "east 8, south 1 step")
    assert [cube.block for cube in played if cube.landed] == [(1, 0, 1), (1, 1, 1)]
    assert played[9].state.speed == played[8].state.speed


def test_another_key_abandons_a_climb_anywhere_in_its_first_half():
    *_, high, abandoned = cubes(track("12 11"), "east 9, south 1")
    assert (high.phase, high.state.angle > 57344) == (Phase.FIRST_HALF, True)
    assert (abandoned.doing, abandoned.block) == (Doing.STANDING, (0, 0, 1))


def test_a_climb_ends_on_top_of_the_block():
    assert cubes(track("12"), "east 1 step")[-1].block == (1, 0, 2)


def test_a_second_half_that_falls_back_is_at_the_top_of_the_first():
    played = cubes(track("12"), "east 9, let go")
    phases = [cube.phase for cube in played]
    last = len(phases) - phases[::-1].index(Phase.SECOND_HALF)
    assert (played[last].phase, played[last].state.angle, played[-1].block) == (Phase.FIRST_HALF, 126976, (0, 0, 1))


def test_against_a_wall_two_high_the_cube_hangs_and_sinks_gradually():
    played = cubes(track("13"), "east 40, let go")
    assert {(cube.doing, cube.state.angle) for cube in played[12:41]} == {(Doing.HANGING, 126976)}
    drops = [one.state.angle - two.state.angle for one, two in pairwise(played[40:])]
    assert (min(drops) > 0, max(drops), played[-1].block, played[-1].total_steps) == (True, 8192, (0, 0, 1), 0)


@pytest.mark.parametrize(("block", "rule"), [((0, 0, 2), Rule.OVERHEAD), ((1, 0, 2), Rule.LOW_CEILING)])
def test_a_block_overhead_or_above_and_ahead_stops_a_roll(block, rule):
    end = worlds(track("113", floating=[block]), "east 20")[-1]
    assert (end.player.doing, end.player.block, end.rules) == (Doing.STANDING, (0, 0, 1), {rule})


def test_a_block_behind_a_climb_stops_the_simulation():
    with pytest.raises(NotKnown, match="block behind"):
        cubes(track("212", spawn=Point(1, 0, 1)), "east 1 step")


@pytest.mark.parametrize(("blocks", "ticks"), [(1, 5), (2, 9), (3, 10), (4, 12), (8, 12)])
def test_the_cube_rolls_flat_off_a_ledge_then_falls_and_rolls_on_at_its_speed(blocks, ticks):
    played = cubes(track(f"{blocks + 1}111"), f"east {10 + ticks + 1}")
    assert [cube.doing for cube in played[10:]] == [Doing.ROLLING, *[Doing.FALLING] * ticks, Doing.ROLLING]
    assert (played[10].block, played[-3].block.z > 1, played[-2].block) == ((1, 0, blocks + 1), True, (1, 0, 1))
    speed = 4505 + 11 * 25
    assert played[-1].state[:3] == (speed, 4096 + speed - 2457, speed - 2457)


def test_a_cube_that_falls_out_dies_and_comes_back_at_the_spawn():
    *_, dead, back = worlds(track("1"), "east 10, wait 13")
    assert (dead.player.doing, dead.player.block.z, dead.deaths) == (Doing.DEAD, -20, 0)
    assert (back.player.block, back.deaths, back.tick) == ((0, 0, 1), 1, 23)


def test_a_minicube_takes_three_steps_of_four_ticks_to_a_block_and_grows_in_its_middle():
    level = track("11111", resizers=(Resizer(Point(0, 0, 1), grows=False), Resizer(Point(2, 0, 1), grows=True)))
    assert landings(level, "east 36") == [12, 16, 20, 24, 28]
    played = cubes(level, "east 36")
    assert (played[8].position, played[20].position, played[20].state.speed) == ((10, 10, 30), (40, 10, 30), 16384)
    assert (played[-1].mini, played[-1].position) == (False, (60, 0, 30))


def test_a_minicubes_climb_is_not_invented():
    with pytest.raises(NotKnown, match="minicube meets a wall"):
        worlds(track("12", resizers=(Resizer(Point(0, 0, 1), grows=False),)), "east 30")
