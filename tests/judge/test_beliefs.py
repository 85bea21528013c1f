"""What the judge carries from one tick to the next, where memory does not show it."""

import pytest

from companion.judge.verdicts import Verdict, Wall
from companion.level.model import Direction
from companion.sim import rules
from companion.sim.state import FIRST_HALF, FLAT, LET_GO, ROLLING
from tests.judge.hand_made import (
    CLIMBING,
    FALL,
    FALLING,
    FIRST,
    MOVING,
    ONE_STEP,
    REST,
    SECOND,
    STANDING,
    THIRD,
    judged,
    tick,
    verdicts,
)
from tests.support.recordings import published_trace

STOOD = tick(0, 0, 0, STANDING, steps=23)
AFTER_A_GAP = {"tick": 14, "timer": 14}
"""Two ticks are missing after ONE_STEP."""


def last(*ticks):
    return judged(*ticks).player.judgement_at(-1)


@pytest.mark.parametrize(
    ("first", "doing", "phase", "in_step", "knows_the_key", "wall"),
    [
        (THIRD, ROLLING, FLAT, True, True, Wall.NO),
        (tick(0, 9000, 500), LET_GO, FLAT, True, True, Wall.NO),
        (tick(4555, 9000, -1), ROLLING, FLAT, True, False, Wall.NO),
        (tick(4505, 4096, 0), ROLLING, FLAT, True, True, Wall.NO),
        (tick(4755, 0, 3518), ROLLING, FLAT, False, True, Wall.NO),
        (tick(0, 9000, 500, CLIMBING), LET_GO, FIRST_HALF, True, True, Wall.SLIPPED_BACK),
    ],
)
def test_a_cube_first_seen_rolling_is_taken_as_its_values_suggest(first, doing, phase, in_step, knows_the_key, wall):
    belief = last(first | {"direction": 4}).belief
    cube = belief.cube
    assert (cube.doing, cube.phase, cube.in_step, cube.landed) == (doing, phase, in_step, not in_step)
    assert (cube.direction, belief.controls is not None, belief.wall) == (Direction.EAST, knows_the_key, wall)


@pytest.mark.parametrize(
    ("halt", "is_tried"),
    [
        (STOOD, True),
        (STOOD | AFTER_A_GAP, False),
        (STOOD | {"deaths": 1}, False),
        (STOOD | {"z": -1}, False),
        (FALL[0] | {"z": -1}, True),
    ],
    ids=["a stop", "a gap", "a respawn", "an unseen fall", "a fall"],
)
def test_a_start_tries_a_rule_only_if_all_before_it_was_seen(halt, is_tried):
    same = {name: halt[name] for name in ("deaths", "z") if name in halt}
    later = {name: halt[name] + 1 for name in ("tick", "timer") if name in halt}
    start = tick(4780, 6419, 2323) if halt["action"] == FALLING else FIRST
    judgement = last(*ONE_STEP, halt, start | same | later | {"steps_since_last_prism": 23})
    assert (judgement.verdict, bool(judgement.trials)) == (Verdict.MATCH, is_tried)


@pytest.mark.parametrize(("halt", "kept"), [(STOOD, 4755), (STOOD | {"speed": 4755}, 0), (STOOD | {"deaths": 1}, 0)])
def test_a_speed_that_memory_no_longer_shows_is_kept_in_mind_until_a_death(halt, kept):
    assert last(*ONE_STEP, halt).belief.cube.kept_speed == kept


FULL = {"steps_since_last_prism": 0, "prism_boost_timer": 100}


@pytest.mark.parametrize(
    ("ticks", "due"),
    [
        ([{"prisms": 1}], 1),
        ([FULL], -1),
        ([FULL | {"prisms": 1}], 0),
        ([{"prisms": 1, "deaths": 1}], 0),
        ([{"prisms": 1}, FULL | {"prisms": 1}], 0),
        ([FULL, FULL | {"prisms": 1}], 0),
        ([{"prisms": 1, "tick": 7, "timer": 7}], 1),
        ([{"prisms": 1, "tick": 8, "timer": 8}], 0),
        ([FULL | {"prisms": 1}, FULL | {"prisms": 2}], 1),
        ([FULL | {"prisms": 1}, FULL | {"prisms": 2, "tick": 5, "timer": 5}], 0),
    ],
    ids=str,
)
def test_at_rest_the_worlds_count_and_the_cube_may_be_a_prism_apart(ticks, due):
    assert last(REST, *(REST | each for each in ticks)).belief.prisms_due == due


def test_a_prism_after_the_update_may_leave_other_steps():
    taken = SECOND | {"steps_since_last_prism": 3, "prism_boost_timer": 100}
    assert judged(REST, FIRST, taken).player.judgement_at(-1).provisional


@pytest.mark.parametrize(("was", "now"), [(MOVING, CLIMBING), (CLIMBING, MOVING)])
def test_a_step_whose_action_changes_goes_on_as_the_new_action_says(was, now):
    first = FIRST if was == MOVING else tick(4505, 6144, 2048, CLIMBING)
    second = tick(4530, 10315, 4146, CLIMBING) if now == CLIMBING else tick(4530, 10265, 4121)
    assert last(REST, first, second).verdict is Verdict.MATCH


def test_a_flat_step_that_stops_gaining_speed_is_not_taken_for_a_climb():
    assert last(REST, FIRST, tick(4530, 10315, 4146)).verdict is Verdict.MISMATCH


def test_a_climbs_second_half_is_not_taken_for_a_flat_step_when_its_action_changes():
    *climb, landing = (each for each in published_trace(climb=1)[: _end_of_climb() + 1])
    as_if_flat = landing | {"action": MOVING, "angle_speed": landing["angle_speed"] * 6 // 10}
    assert verdicts(judged(*climb, as_if_flat))[-1] is Verdict.MISMATCH


def _end_of_climb():
    return next(at for at, each in enumerate(published_trace(climb=1)) if at > 1 and each["angle"] == 0)


@pytest.mark.parametrize(("before", "rule"), [(STOOD, rules.START), (FALL[0], None)])
def test_a_fall_that_ends_in_a_tick_of_standing_may_have_been_a_stop(before, rule):
    judgement = last(*ONE_STEP, *FALL, before, FIRST | {"steps_since_last_prism": 23})
    assert [trial.held for trial in judgement.trials] == [rule is rules.START]


def test_the_direction_of_a_step_is_kept_while_memory_shows_none():
    east = {"direction": 4}
    fault = tick(4555, 10341, 4171) | east
    then = tick(4580, 16635, 6294, direction=0)
    assert last(REST, FIRST | east, fault, then).keys == (Direction.EAST,)


def rolled(*keys, ticks=None):
    """The wiki's trace from rest, with these keys down in each tick."""
    ticks = ticks or published_trace()[1:]
    return [REST, *(each | {f"key_{key}": 1 for key in down} for each, down in zip(ticks, keys, strict=False))]


@pytest.mark.parametrize(
    ("keys", "keys_show", "pushing"),
    [
        (["", "", ""], False, ""),
        (["d"], True, "d"),
        (["", "d"], True, "d"),
        (["", "", "d"], True, ""),
        (["d", "d", "d"], True, "d"),
        (["d", ""], True, "d"),
        (["d", "d", "d", ""], True, "d"),
        (["d", "d", "d", "", ""], False, ""),
        (["d", "d", "d", "dw"], True, "d"),
        (["d", "d", "d", "dw", "dw"], True, "dw"),
    ],
    ids=str,
)
def test_in_mid_step_a_change_of_keys_counts_once_it_has_lasted(keys, keys_show, pushing):
    belief = last(*rolled(*keys)).belief
    assert (belief.keys_show, belief.controls.keys) == (keys_show, {f"key_{key}" for key in pushing})


@pytest.mark.parametrize("ticks", [1, 2])
def test_a_start_with_no_key_down_yet_does_not_mean_that_the_player_took_up_a_pad(ticks):
    assert last(*rolled("d", "d"), REST, *rolled(*[""] * ticks)[1:]).belief.keys_show


def test_controls_that_were_not_known_are_taken_from_the_first_push():
    stalling, pushed = tick(4555, 9000, -1), tick(4580, 11122, 2122, key_d=1)
    assert last(stalling, pushed).belief.controls.keys == {"key_d"}


def test_a_step_keeps_its_direction_while_it_is_let_go():
    by_gravity = tick(4580, 16634 + 3837, 6294 - 2457, direction=4)
    assert last(REST, FIRST, SECOND, THIRD, by_gravity).belief.cube.direction is Direction.NORTH


@pytest.mark.parametrize(("next_step", "may_lag"), [({}, False), ({"direction": 4}, True)])
def test_a_keys_byte_may_lag_after_a_turn_but_not_when_the_cube_rolls_straight_on(next_step, may_lag):
    values = FIRST | {"steps_since_last_prism": 23} if next_step else published_trace()[11] | {"direction": 1}
    assert last(*ONE_STEP, values | next_step).belief.push_just_began == may_lag


@pytest.mark.parametrize(
    ("ticks", "is_sure"),
    [
        ([REST, FIRST, SECOND], True),
        ([FIRST, SECOND], False),
        (ONE_STEP[2:], True),
        ([REST, FIRST, THIRD | {"tick": 4, "timer": 4}], False),
    ],
    ids=["from rest", "first seen in it", "landed since", "after a gap"],
)
def test_which_kind_of_step_it_is_is_sure_only_if_all_of_it_was_seen(ticks, is_sure):
    assert last(*ticks).belief.phase_is_sure == is_sure


@pytest.mark.parametrize(
    ("at", "wrong", "landed"),
    [
        (10, {"angle": 120000}, True),
        (8, {"angle": 5}, False),
        (8, {"angle_speed": 5}, False),
        (10, {"angle_speed": 5}, True),
        (8, {"angle": ONE_STEP[7]["angle"] - 30000, "angle_speed": 5}, False),
        (8, {"angle": ONE_STEP[7]["angle"] - 30001, "angle_speed": 5}, True),
    ],
)
def test_a_mismatch_landed_if_its_angle_speed_says_so_or_else_its_angle(at, wrong, landed):
    judgement = last(*ONE_STEP[:at], ONE_STEP[at] | wrong)
    assert (judgement.verdict, judgement.landed, judgement.belief.cube.landed) == (Verdict.MISMATCH, landed, landed)


def test_a_landing_with_no_angle_speed_left_is_a_landing_in_a_mismatch_and_rest_after_letting_go():
    flat = ONE_STEP[10] | {"angle_speed": 0}
    assert last(*ONE_STEP[:10], flat).belief.cube.landed
    let_go = last(*rolled(*"ddddddddd"), flat | {"speed": 77, "prism_boost_timer": 9})
    assert (let_go.verdict, let_go.belief.cube.direction) == (Verdict.ROLLING_BACK, None)


def test_a_mismatch_in_mid_step_changes_neither_the_direction_nor_the_key_that_pushes():
    *start, fourth = rolled(*"dddd", ticks=ONE_STEP[1:])
    belief = last(*start, fourth | {"speed": 0, "direction": 4, "key_w": 1}).belief
    assert (belief.cube.direction, belief.controls.keys) == (Direction.NORTH, {"key_d"})
    assert (belief.cube.kept_speed, belief.cube.doing, belief.push_just_began) == (THIRD["speed"], LET_GO, False)


def test_a_first_tick_that_is_wrong_still_shows_the_keyboard():
    assert last(REST, FIRST | {"angle": 7000, "key_d": 1}).belief.keys_show


def test_a_prism_that_is_wrong_in_a_mismatch_has_been_taken_all_the_same():
    taken = tick(5553, 11338, 5169, steps=0, boost=0, prisms=1)
    assert last(REST, FIRST | {"prisms": 1}, taken).belief.prisms_due == 0
    assert last(REST, FIRST, tick(1, 11000, 3, boost=50, prisms=1)).belief.prisms_due == 0


def test_a_key_may_still_be_catching_up_after_a_wrong_first_tick():
    assert last(REST, FIRST | {"angle": 7000}).belief.push_just_began
