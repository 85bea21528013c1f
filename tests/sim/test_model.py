"""A model's alternatives and constants, and the user's rules in a simulation."""

import pytest

from companion.errors import CompanionError
from companion.sim import rules
from companion.sim.constants import Constants
from companion.sim.held_key import forecast
from companion.sim.language import parse_route
from companion.sim.model import DEFAULT, Model
from companion.sim.moves import Motion
from companion.sim.rolling import at_rest
from companion.sim.route import travel
from companion.sim.state import Cube, Phase
from tests.sim.tracks import cubes, ruled, track

TURNS = ["resets speed", "keeps speed", "keeps half of the speed gained"]


def speeds(model, keys="hold 2", **cube):
    return [each.motion.state.speed for each in travel(Motion(**cube), parse_route(keys), model)]


def test_an_open_question_accepts_its_likely_answers_until_a_model_settles_it():
    assert [DEFAULT.accepts(rules.TURN, name) for name in TURNS] == [True, True, False]
    for chosen in TURNS:
        assert [name for name in TURNS if DEFAULT.choosing(rules.TURN, chosen).accepts(rules.TURN, name)] == [chosen]


def test_a_rule_is_stated_as_the_model_has_it():
    model = DEFAULT.choosing(rules.TURN, "keeps speed")
    stated = [model.statement(rule) for rule in (rules.TURN, rules.STOP, rules.EXIT)]
    assert stated == ["Turning keeps speed", "A stop resets speed", "The level ends when the cube is on the exit"]


@pytest.mark.parametrize(
    ("values", "named", "words"),
    [
        ((), {"gravty": 1}, "cannot take gravty"),
        ((1,), {"tipping_angle": 1}, "cannot take tipping_angle"),
        ((1,) * 14, {}, "cannot take so many values"),
        ((), {"acceleration": dict.fromkeys(range(23), 1)}, "a list of 23"),
        ((), {"acceleration": iter([1] * 23)}, "a list of 23"),
        ((), {"acceleration": [1] * 22}, "a list of 23"),
    ],
)
def test_bad_constants_are_named(values, named, words):
    with pytest.raises(CompanionError, match=words):
        Constants(*values, **named)


def test_constants_may_all_be_given_by_position():
    assert Constants(*[1] * 12, [2] * 23).acceleration[22] == 2


def test_each_cube_follows_the_formulas_for_it():
    model = ruled("true", speed="7", other_speed="9")
    assert (speeds(model), speeds(model, scripted=True)) == ([7, 7], [9, 9])
    assert speeds(ruled("true", other_speed="diff(prisms)")) == [4530, 4555]


def test_a_rule_sees_the_tick_before_and_the_reason_that_the_judge_would_give():
    assert speeds(ruled('reason == "turning"', speed="prev(speed)"), "east, south 1")[-2:] == [4755, 4755]
    assert speeds(ruled('reason == "falling"', speed="3"), "east, fall")[-6:] == [4755, *[3] * 5]


@pytest.mark.parametrize(
    ("when", "keys", "ticks"),
    [
        ('reason == "after a stop"', "east, wait 2, east 2", [13]),
        # Four ticks give an angle speed of 8442. Gravity has turned it back four ticks later.
        ('reason == "key let go"', "east 4, let go", [5, 6, 7]),
        ('reason == "rolling back"', "east 4, let go", [8, 9, 10, 11, 12, 13]),
        ('rule == "abandoning a step" and move == "falling back"', "east 2, south 2", [3]),
        ("diff(prism_boost_timer) > 0", "hold 2, prism, hold 2", [3]),
        ("kept_speed == 4755", "east, wait 2, east 2", [11, 12]),
    ],
)
def test_a_rule_applies_in_the_ticks_that_its_words_name(when, keys, ticks):
    cubes = travel(Motion(), parse_route(keys), ruled(when, steps_since_last_prism="prev(steps_since_last_prism) + 9"))
    counts = [22, *(each.motion.state.steps_since_last_prism for each in cubes)]
    assert [tick for tick in range(1, len(counts)) if counts[tick] - counts[tick - 1] == 9] == ticks


def test_a_prediction_is_kept_within_32_bits():
    assert [speeds(ruled("true", speed=text), "hold 1") for text in ("2 ** 40", "-2 ** 40")] == [
        [2**31 - 1],
        [-(2**31)],
    ]


@pytest.mark.parametrize(
    ("when", "speed"),
    [
        ("prev(action, 2) == 1", "0"),
        ("diff(prisms)", "0"),
        ("true", "0.5"),
        ("true", "move"),
        ('verdict == "mismatch"', "0"),
        ('rule == "stopping"', "0"),
    ],
)
def test_a_rule_that_cannot_be_followed_is_refused_by_name(when, speed):
    with pytest.raises(CompanionError, match="'mine' cannot be simulated"):
        speeds(ruled(when, speed=speed))
    with pytest.raises(CompanionError, match="'mine' cannot be simulated"):
        forecast(at_rest(), Cube.NORMAL, Phase.FLAT, ruled(when, speed=speed))


def test_a_rule_about_falling_that_cannot_be_followed_stops_a_route_but_not_the_forecast():
    model = ruled("action == 3 and diff(z) < 0", speed="0")
    assert forecast(at_rest(), Cube.NORMAL, Phase.FLAT, model).ticks_to_landing == 10
    with pytest.raises(CompanionError, match="cannot be simulated"):
        speeds(model)


def test_a_rule_for_the_other_cube_leaves_the_players_alone():
    assert cubes(track("11"), "east 1", ruled("true", other_speed="9"))[-1].motion.state.speed == 4530


def test_gravity_and_start_speed_in_a_rule_are_the_cubes_fields_as_they_are_to_the_judge():
    rules = ruled("true", speed="gravity + start_speed + start_angle").rules
    model = Model(Constants(gravity=2000, start_speed=4000, start_angle=100), rules=rules)
    assert speeds(model, "hold 1") == [2457 + 4505 + 100]


@pytest.mark.parametrize(("keys", "speed"), [("east, stop, east 1", 4780), ("east, stop, south 1", 4530)])
def test_even_a_stop_of_no_ticks_knows_which_way_the_cube_came(keys, speed):
    assert speeds(DEFAULT.choosing(rules.STOP, "keeps speed only straight on"), keys)[-1] == speed
