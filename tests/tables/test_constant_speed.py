from dataclasses import replace
from itertools import islice

import pytest

from companion.errors import CompanionError
from companion.sim.constants import PUBLISHED
from companion.sim.held_key import roll
from companion.sim.model import Model
from companion.sim.rolling import at_rest
from companion.sim.state import Cube, Phase
from companion.tables.constant_speed import steady_rolls


def steps_one_by_one(speed, constants):
    angles = []
    start = at_rest(constants=constants)._replace(speed=speed)
    for state, landed in roll(start, Cube.OTHER, Phase.FLAT, Model(replace(constants, other_acceleration=0))):
        if landed:
            yield len(angles) + 1, max(a for a in angles if a < constants.tipping_angle), angles[-1]
            angles = []
        else:
            angles.append(state.angle)


@pytest.mark.parametrize("constants", [PUBLISHED, replace(PUBLISHED, tipping_angle=60000, landing_divisor=4)])
def test_patterns_foretell_what_a_single_cube_goes_on_to_do(constants):
    for speed, *patterns in steady_rolls(constants)[::97]:
        ticks, tipping, landing = zip(*islice(steps_one_by_one(speed, constants), 40), strict=True)
        foretold = [tuple(islice(pattern.figures(), 40)) for pattern in patterns]
        assert foretold == [(ticks[0] - 1, *ticks[1:]), tipping, landing]


def test_a_speed_that_stalls_is_named():
    with pytest.raises(CompanionError, match=r"stalls.* starting with 2458"):
        steady_rolls(replace(PUBLISHED, angle_speed_limit=1))


def test_too_many_speeds_are_refused():
    with pytest.raises(CompanionError, match="at most 50,000"):
        steady_rolls(replace(PUBLISHED, speed_limit=10**6))
