import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.errors import CompanionError
from companion.level.model import Direction
from companion.sim.language import ACTIONS, DIRECTIONS, UNITS, Leg, parse_route


@pytest.mark.parametrize(
    "text",
    [
        "east 20, wait 5, north 3 steps",
        "E20 wait5 N3steps",
        "Right:20; PAUSE=5; Up*3 steps.",
        "20 east 5 wait 3 steps north",
        "hold east for 20 ticks, then let go for 5 ticks and go north 3 steps",
        "→ 20t\r\n\r\nstop 5\r\n\troll north 3\r\n",
        "east x20 / idle 5 | north 3 step",
    ],
)
def test_keys_read_the_same_however_they_are_typed(text):
    assert parse_route(text) == [Leg("hold", 20, Direction.EAST), Leg("stop", 5), Leg("flat", 3, Direction.NORTH)]


def test_the_arrows_are_the_games_and_a_direction_alone_is_a_step():
    expected = [Leg("flat", 1, way) for way in (Direction.NORTH, Direction.EAST, Direction.SOUTH, Direction.WEST)]
    assert parse_route("up right down left") == parse_route("n,e,s,w") == expected


@pytest.mark.parametrize(
    ("text", "legs"),
    [
        ("5 flat steps, flat 4 steps, step 2", [Leg("flat", 5), Leg("flat", 4), Leg("flat", 2)]),
        ("flat 2 step 3 rolls", [Leg("flat", 2), Leg("flat", 3), Leg("flat")]),
        ("stop, 0 prisms, climb 2 steps", [Leg("stop"), Leg("prism", 0), Leg("climb", 2)]),
        ("10 ticks stop", [Leg("stop", 10)]),
        ("", []),
        ("# east 5\nwait 2 # then a wall", [Leg("stop", 2)]),
        ("east 5,120 west", [Leg("hold", 5, Direction.EAST), Leg("hold", 120, Direction.WEST)]),
        ("Carried to 12 -5 1 in 20 ticks", [Leg("carried", 20, place=(12, -5, 1))]),
    ],
)
def test_the_calculators_words(text, legs):
    assert parse_route(text) == legs


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("east 2s", "30 to a real second"),
        ("east 1.5", "whole ticks"),
        ("wait 2 seconds", "whole ticks"),
        ("d 10", "compass"),
        ("east 5, 7", "“7” belongs to no word"),
        ("wait 3 blocks", "not counted in"),
        ("turn left", "name the new direction"),
        ("e " * 500_001, "limit"),
        ("jump", "^“jump”"),
        ("east 5\nwait 1,000", "Line 2: Write “1,000” with nothing between"),
        ("carried to 3 4 in 5", "x, y and z"),
    ],
    ids=lambda text: text[:15],
)
def test_a_refusal_names_its_cause(text, complaint):
    with pytest.raises(CompanionError, match=complaint):
        parse_route(text)


@given(st.lists(st.sampled_from([*ACTIONS, *DIRECTIONS, *UNITS, "3", "0", ",", "²", "٣", "-"]), max_size=8))
def test_any_words_are_read_or_refused(words):
    with contextlib.suppress(CompanionError):
        assert all(leg.amount >= 0 for leg in parse_route(" ".join(words)))
