"""Each kind of movement, on a level. The figures are the wiki's, or those that the game's own scripts pin."""

import csv
from itertools import groupby, pairwise

import pytest

from companion.level.model import Direction, KeyEvent, OtherCube, Point, Resizer
from companion.sim import rules
from companion.sim.falling import drop_ticks
from companion.sim.language import parse_route
from companion.sim.model import DEFAULT, Model
from companion.sim.moves import OPEN, move, move_word
from companion.sim.play import follow, play_script
from companion.sim.state import VALUES, Doing, Phase
from tests.paths import PUBLISHED_DATA
from tests.sim.tracks import cubes, landings, ticks_using, track, worlds
from tests.support.recordings import published_trace

FIELD = track("111111 111111 111111")
FIRST_TICK = (4505 + 25, 4096 + 4530 - 2457, 4530 - 2457)
"""Speed, angle and angle speed after the first update of a movement."""


@pytest.mark.parametrize(("heights", "setup"), [("1" * 12, {}), ("1" + "2" * 11, {"climb": 1})])
def test_a_held_key_follows_the_wikis_trace(heights, setup):
    expected = [tuple(tick[name] for name in VALUES) for tick in published_trace(**setup)[1:51]]
    assert [cube.motion.state for cube in cubes(track(heights), "east 50")[1:]] == expected


def test_the_block_changes_on_landing():
    assert landings(FIELD, "east 26") == [10, 18, 26]
    assert [cube.block.x for cube in cubes(FIELD, "east 10")] == [0] * 10 + [1]


def test_a_stop_and_a_turn_each_start_again():
    assert cubes(FIELD, "east 10, wait 1")[-1].motion.state[:3] == (0, 0, 0)
    assert cubes(FIELD, "east 10, wait 1, east 1")[-1].motion.state[:3] == FIRST_TICK
    assert cubes(FIELD, "east 10, south 1")[-1].motion.state[:3] == FIRST_TICK


def test_let_go_only_gravity_acts_so_a_tipped_cube_lands_and_another_falls_back():
    *_, held, loose = cubes(FIELD, "east 3, wait 1")
    assert (loose.motion.state.speed, loose.motion.state.angle_speed) == (
        held.motion.state.speed,
        held.motion.state.angle_speed - 2457,
    )
    assert [cubes(FIELD, f"east {ticks}, let go")[-1].block.x for ticks in (3, 8)] == [0, 1]


def test_another_key_before_tipping_abandons_the_step_and_uses_the_tick():
    *_, abandoned, started = cubes(FIELD, "east 4, south 2")
    assert (abandoned.motion.doing, abandoned.block, started.motion.state[:3]) == (
        Doing.STANDING,
        (0, 0, 1),
        FIRST_TICK,
    )


@pytest.mark.parametrize("ticks", [4, 8])
def test_the_opposite_key_in_mid_step_is_marked_as_not_known(ticks):
    assert ticks_using(rules.OPPOSITE_KEY, FIELD, f"east {ticks}, west 1") == [ticks + 1]
    assert ticks_using(rules.OPPOSITE_KEY, FIELD, f"east {ticks}, south 1") == []


def test_the_opposite_key_between_steps_is_a_turn():
    assert cubes(FIELD, "east 2 steps, west 1 step")[-1].block == (1, 0, 1)


def test_after_tipping_the_step_is_finished_first_with_no_push():
    played = cubes(FIELD, "east 8, south 1 step")
    assert [cube.block for cube in played if cube.motion.ended_a_step] == [(1, 0, 1), (1, 1, 1)]
    assert played[9].motion.state.speed == played[8].motion.state.speed


def test_another_key_abandons_a_climb_anywhere_in_its_first_half():
    *_, high, abandoned = cubes(track("12 11"), "east 9, south 1")
    assert (high.motion.phase, high.motion.state.angle > 57344) == (Phase.FIRST_HALF, True)
    assert (abandoned.motion.doing, abandoned.block) == (Doing.STANDING, (0, 0, 1))


def test_a_climb_ends_on_top_of_the_block():
    assert cubes(track("12"), "east 1 step")[-1].block == (1, 0, 2)


def test_a_second_half_that_falls_back_is_at_the_top_of_the_first():
    played = cubes(track("12"), "east 9, let go")
    phases = [cube.motion.phase for cube in played]
    last = len(phases) - phases[::-1].index(Phase.SECOND_HALF)
    assert (played[last].motion.phase, played[last].motion.state.angle, played[-1].block) == (
        Phase.FIRST_HALF,
        126976,
        (0, 0, 1),
    )


def test_against_a_wall_two_high_the_cube_hangs_and_sinks_gradually():
    played = cubes(track("13"), "east 40, let go")
    assert {(cube.motion.doing, cube.motion.state.angle) for cube in played[12:41]} == {(Doing.HANGING, 126976)}
    drops = [one.motion.state.angle - two.motion.state.angle for one, two in pairwise(played[40:])]
    assert (min(drops) > 0, max(drops), played[-1].block, played[-1].total_steps) == (True, 8192, (0, 0, 1), 0)


@pytest.mark.parametrize(("block", "rule"), [((0, 0, 2), rules.OVERHEAD), ((1, 0, 2), rules.LOW_CEILING)])
def test_a_block_overhead_or_above_and_ahead_stops_a_roll(block, rule):
    end = worlds(track("113", floating=[block]), "east 20")[-1]
    assert (end.player.motion.doing, end.player.block, end.player.rules) == (Doing.STANDING, (0, 0, 1), (rule,))


def test_there_is_no_climb_with_a_block_behind_but_there_is_a_roll():
    end = cubes(track("212", spawn=Point(1, 0, 1)), "east 20")[-1]
    assert (end.block, end.motion.doing, end.rules) == ((1, 0, 1), Doing.STANDING, (rules.BLOCK_BEHIND,))
    assert cubes(track("211", spawn=Point(1, 0, 1)), "east 10")[-1].block == (2, 0, 1)


def test_a_scripted_key_held_for_catlooks_ticks_rolls_that_many_blocks():
    with (PUBLISHED_DATA / "key-holds.csv").open() as file:
        holds = {int(row["blocks"]): int(row["ticks_held"]) for row in csv.DictReader(file)}
    for blocks, ticks in holds.items():
        keys = (
            KeyEvent(0, Direction.EAST, True),
            KeyEvent(ticks, Direction.EAST, False),
            KeyEvent(200, Direction.WEST, True),
        )
        *_, end = play_script(track("1" * 24, other_cubes=(OtherCube(Point(9, 9, 9), Point(0, 0, 1), keys),)), 0)
        assert end.other.block.x == blocks
    assert len(holds) == 20


@pytest.mark.parametrize(
    ("rule", "alternative", "keys", "expected"),
    [
        # The first step lands at speed 4755, with an angle speed of 3518 left. A tick then gains 25.
        (rules.TURN, "keeps speed", "east 10, south 1", {"speed": 4780}),
        (rules.TURN, "keeps half of the speed gained", "east 10, south 1", {"speed": 4505 + 125 + 25}),
        (rules.STOP, "keeps speed", "east 10, wait 3, east 1", {"speed": 4780}),
        (rules.STOP, "keeps speed", "east 10, wait 3, south 1", {"speed": 4780}),
        (rules.STOP, "keeps speed only straight on", "east 10, wait 3, east 1", {"speed": 4780}),
        (rules.STOP, "keeps speed only straight on", "east 10, wait 3, south 1", {"speed": 4530}),
        (rules.PRESS_AGAIN, "keeps speed", "east 4, wait 1, east 1", {"speed": 4505 + 5 * 25}),
        (rules.PRESS_AGAIN, "resets speed", "east 4, wait 1, east 1", {"speed": 4530}),
        (rules.PRESS_AGAIN, "begins at no speed", "east 4, wait 1, east 1", {"speed": 25}),
        (rules.PRESS_AGAIN, "begins at no speed", "east 9, wait 1, east 1", {"speed": 25}),
        (rules.FALL_BACK, "is at rest at once", "east 4, wait 1", {"angle": 0, "angle_speed": 0}),
        (rules.ABANDON, "begins the new step at once", "east 4, south 1", dict(zip(VALUES, FIRST_TICK, strict=False))),
    ],
)
def test_a_models_alternative_is_what_the_cube_does(rule, alternative, keys, expected):
    state = cubes(FIELD, keys, DEFAULT.choosing(rule, alternative))[-1].motion.state
    assert {name: getattr(state, name) for name in expected} == expected


def test_a_climb_that_is_pressed_again_with_no_speed_comes_down_and_begins_anew():
    model = DEFAULT.choosing(rules.PRESS_AGAIN, "begins at no speed")
    assert cubes(track("122"), "east 3, wait 1, east 1 step", model)[-1].block == (1, 0, 2)


def test_a_turn_that_keeps_angle_speed_goes_on_from_the_landings_angle_or_the_start_angle():
    def turned(alternative):
        *_, landed, turn = cubes(FIELD, "east 10, south 1", DEFAULT.choosing(rules.TURN_ANGLE_SPEED, alternative))
        return turn.motion.state.angle_speed - landed.motion.state.angle_speed, turn.motion.state

    for alternative, angle in (("is kept", 0), ("is kept, from the start angle", 4096)):
        gained, state = turned(alternative)
        assert (gained, state.angle - state.angle_speed) == (4530 - 2457, angle)


def test_a_fall_that_resets_speed_rolls_on_as_from_rest():
    assert (
        cubes(track("211"), "east 16", DEFAULT.choosing(rules.ROLL_ON, "resets speed"))[-1].motion.state[:3]
        == FIRST_TICK
    )


@pytest.mark.parametrize(
    ("own", "ticks"),
    [
        ((), [5, 9, 10, 19]),
        (((1, 7),), [7, 9, 10, 19]),
        (((1, 12), (3, 14)), [12, 13, 14, 19]),
        (((1, 9),), [9, 9, 10, 19]),
    ],
)
def test_a_models_drops_replace_the_usual_ones_and_those_that_they_contradict(own, ticks):
    assert [drop_ticks(blocks, Model(drop_ticks=own)) for blocks in (1, 2, 3, 16)] == ticks


def test_a_long_fall_has_a_greatest_speed():
    times = [drop_ticks(blocks, DEFAULT) for blocks in (3, 16, 29, 42)]
    assert all(9 <= longer - shorter <= 10 for shorter, longer in pairwise(times))


@pytest.mark.parametrize(("blocks", "ticks"), [(1, 5), (2, 9), (3, 10)])
def test_the_cube_rolls_flat_off_a_ledge_then_falls_and_rolls_on_at_its_speed(blocks, ticks):
    played = cubes(track(f"{blocks + 1}111"), f"east {10 + ticks + 1}")
    assert [cube.motion.doing for cube in played[10:]] == [Doing.ROLLING, *[Doing.FALLING] * ticks, Doing.ROLLING]
    assert (played[10].block, played[-3].block.z > 1, played[-2].block) == ((1, 0, blocks + 1), True, (1, 0, 1))
    speed = 4505 + 11 * 25
    assert played[-1].motion.state[:3] == (speed, 4096 + speed - 2457, speed - 2457)


def test_a_cube_that_falls_out_dies_and_comes_back_at_the_spawn():
    *_, dead, back = worlds(track("1"), f"east 10, wait {drop_ticks(21, DEFAULT) + 1}")
    assert (dead.player.motion.doing, dead.player.block.z, dead.deaths) == (Doing.DEAD, -20, 0)
    assert (back.player.block, back.deaths) == ((0, 0, 1), 1)


def test_a_minicube_takes_three_steps_of_four_ticks_to_a_block_and_grows_in_its_middle():
    level = track("11111", resizers=(Resizer(Point(0, 0, 1), grows=False), Resizer(Point(2, 0, 1), grows=True)))
    assert landings(level, "east 36") == [12, 16, 20, 24, 28]
    played = cubes(level, "east 36")
    assert (played[8].position, played[20].position, played[20].motion.state.speed) == (
        (10, 10, 30),
        (40, 10, 30),
        16384,
    )
    assert (played[-1].motion.mini, played[-1].position) == (False, (60, 0, 30))


def test_a_minicubes_climb_is_not_invented():
    level = track("12", resizers=(Resizer(Point(0, 0, 1), grows=False),))
    assert ticks_using(rules.MINICUBE_CLIMB, level, "east 13") == [13]


@pytest.mark.parametrize(
    ("heights", "keys", "words"),
    [
        ("11 11", "east 10, south 2", ["rolling", "turning", "rolling"]),
        ("11 11", "east 4, let go, wait 1", ["rolling", "let go", "falling back", "standing"]),
        ("11 11", "east 2, south 2", ["rolling", "falling back", "rolling"]),
        ("11 12", "south 10, east 2", ["rolling", "climbing"]),
        ("1", "east 10, wait 23", ["rolling", "falling"]),
    ],
)
def test_each_tick_has_a_word_for_its_move(heights, keys, words):
    assert [word for word, _ in groupby(move_word(cube.motion) for cube in cubes(track(heights), keys)[1:])] == words


def test_a_fall_gathers_speed_and_is_a_long_drop_once_past_its_first_block():
    played = cubes(track("31"), "east 10, wait 9")[10:]
    assert [one.position.z - two.position.z for one, two in pairwise(played)][:5] == [2, 4, 6, 8, 10]
    assert [cube.rules for cube in played[1:]] == [(rules.SHORT_DROP,)] * 5 + [(rules.LONG_DROP,)] * 4
    assert played[-1].busy_ticks == 0


def test_only_the_first_tick_without_the_key_tries_falling_back_and_only_a_hang_is_followed_by_sinking():
    assert [cube.rules for cube in cubes(FIELD, "east 4, wait 2")[5:]] == [
        (rules.LET_GO, rules.FALL_BACK),
        (rules.LET_GO,),
    ]
    assert cubes(FIELD, "east 8, wait 1")[-1].rules == (rules.LET_GO,)
    assert ticks_using(rules.SINK, track("12"), "east 5, let go") == []
    assert ticks_using(rules.SINK, track("13"), "east 5, wait 2") == []
    assert ticks_using(rules.SINK, track("13"), "east 15, wait 2") == [16, 17]


def test_a_cube_that_slips_back_to_the_first_half_goes_on_sinking_as_fast():
    before, after = next(
        pair for pair in pairwise(cubes(track("12"), "east 9, let go")) if rules.SLIP_BACK in pair[1].rules
    )
    assert after.motion.state.angle_speed == before.motion.state.angle_speed - 2457


def test_with_no_level_to_see_a_cube_goes_on_sinking_from_a_hang():
    cube = cubes(track("13"), "east 40")[-1].motion
    for _ in range(2):
        cube = move(cube, None, OPEN, DEFAULT)
        assert cube.rules == (rules.SINK,)


def test_keys_with_no_direction_go_on_the_way_that_the_cube_was_going():
    level = track("1 1 1")
    *_, end = follow(level, worlds(level, "south")[-1], parse_route("flat"))
    assert end.player.block == (0, 2, 1)
