"""How long a cube that starts from rest on flat ground takes to speed up and to make its steps."""

from collections.abc import Iterator
from itertools import islice, tee
from typing import NamedTuple

from companion.errors import CompanionError
from companion.sim.constants import STALE_STEPS
from companion.sim.held_key import roll
from companion.sim.model import DEFAULT, Model
from companion.sim.rolling import at_rest
from companion.sim.simulated_rules import may_hold_while_rolling
from companion.sim.state import Cube, Phase, State
from companion.tables.pattern import Pattern, counted_as_the_wiki_does, find_cycle, shortest_pattern

LONGEST_WAIT = 10_000
"""Ticks after which a landing, or fullspeed, is taken never to come."""
LONGEST_ROLL = 100_000


class Fullspeed(NamedTuple):
    """Real ticks, and the steps finished in them, until the speed limit is reached."""

    ticks: int
    steps: int


class Step(NamedTuple):
    """The real ticks that a step took, and the state that it ended in."""

    ticks: int
    landing: State


def _from_rest(steps_since_prism: int, cube: Cube, model: Model) -> Iterator[tuple[State, bool]]:
    return roll(at_rest(steps_since_prism, constants=model.constants), cube, Phase.FLAT, model, from_rest=True)


def time_to_fullspeed(steps_since_prism: int, model: Model = DEFAULT) -> Fullspeed | None:
    """None if the normal cube does not get there within `LONGEST_WAIT` ticks."""
    rolling = _from_rest(steps_since_prism, Cube.NORMAL, model)
    steps = 0
    for ticks, (state, landed) in enumerate(islice(rolling, LONGEST_WAIT), 1):
        steps += landed
        if state.speed >= model.constants.speed_limit:
            return Fullspeed(ticks, steps)
    return None


def steps_from_rest(cube: Cube, steps_since_prism: int, model: Model = DEFAULT) -> Iterator[Step]:
    """Each step, until the cube stalls or `LONGEST_ROLL` ticks have passed."""
    rolling = _from_rest(steps_since_prism, cube, model)
    ticks = 0
    for state, landed in islice(rolling, LONGEST_ROLL):
        ticks += 1
        if landed:
            yield Step(ticks, state)
            ticks = 0
        elif ticks == LONGEST_WAIT:
            return


def step_pattern(cube: Cube, steps_since_prism: int, model: Model = DEFAULT) -> Pattern:
    """The ticks of every step of a normal cube or a minicube, the first counted as the wiki does."""
    for rule in model.rules:
        # The search for a cycle takes every count of steps past STALE_STEPS to be alike, which such a rule may deny.
        if any("steps_since_last_prism" in name for name in rule.names) and may_hold_while_rolling(rule):
            raise CompanionError(
                f"The rule {rule.name!r} reads steps_since_last_prism, so the steps may never repeat: use simulate."
            )
    searched, steps = tee(steps_from_rest(cube, steps_since_prism, model))
    repeating = find_cycle(_deciding_values(step.landing) for step in searched)
    if repeating is None:
        raise CompanionError(
            f"With these constants the {cube} cube stalls or never settles into repeating steps, "
            f"starting {steps_since_prism} steps after a prism."
        )
    real_ticks = [step.ticks for step in islice(steps, repeating.stop)]
    return shortest_pattern(counted_as_the_wiki_does(real_ticks), repeating)


def _deciding_values(state: State) -> State:
    """The count of steps grows for ever, but stops mattering once it is stale."""
    return state._replace(steps_since_last_prism=min(state.steps_since_last_prism, STALE_STEPS))
