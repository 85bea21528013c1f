"""A planned route of flat steps, climbs, prisms and stops, played out by the rules."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from companion.errors import CompanionError
from companion.sim.constants import PUBLISHED, Constants
from companion.sim.rolling import collect_prism, restarted, roll, standing
from companion.sim.state import Cube, Phase, State

MAX_TICKS = 20_000
MAX_STEP_TICKS = 1000
WORDS = {"flat": "flat", "step": "flat", "roll": "flat", "climb": "climb", "prism": "prism", "stop": "stop"}


class Leg(NamedTuple):
    kind: str
    """flat, climb, prism or stop."""
    amount: int = 1
    """Steps, or ticks for a stop."""


class Piece(NamedTuple):
    """A step or a stop, as it turned out."""

    kind: str
    ticks: int
    ends_at: int
    state: State
    after_prism: bool


class Journey(NamedTuple):
    states: list[State]
    pieces: list[Piece]


def parse_route(text: str) -> list[Leg]:
    """From words such as "flat 5, prism, 2 climbs, stop 10"."""
    legs = []
    for part in re.split(r"[,;\n]", text.lower()):
        tokens = re.findall(r"[a-z]+|\d{1,9}|\S", re.sub(r"\b(ticks?|(?<=flat )steps?)\b", "", part))
        if tokens and tokens[0].isdecimal():  # "2 climbs" for "climb 2"
            tokens[:2] = tokens[:2][::-1]
        while tokens:
            word = tokens.pop(0)
            kind = WORDS.get(word.removesuffix("s"))
            if kind is None:
                raise CompanionError(f"“{word}” is not part of a route: use flat, climb, prism and stop.")
            legs.append(Leg(kind, int(tokens.pop(0)) if tokens and tokens[0].isdecimal() else 1))
    return legs


def travel(
    start: State,
    legs: Sequence[Leg],
    cube: Cube = Cube.NORMAL,
    constants: Constants = PUBLISHED,
    phase: Phase = Phase.FLAT,
) -> Journey:
    """A start in mid-step finishes that step, in the given phase, as the route's first."""
    journey, state, prism = Journey([], []), start, False
    for kind, amount in legs:
        if kind == "prism":
            state, prism = collect_prism(state, constants) if amount else state, amount > 0
            continue
        for _ in range(1 if kind == "stop" else amount):
            if kind == "stop":
                states = _stand(state, min(amount, MAX_TICKS + 1))
                state = restarted((states or [state])[-1], constants)
            else:
                step_phase = phase or (Phase.FIRST_HALF if kind == "climb" else Phase.FLAT)
                states = _step(state, cube, step_phase, constants, len(journey.pieces) + 1)
                state = states[-1]
            journey.states.extend(states)
            if len(journey.states) > MAX_TICKS:
                raise CompanionError(f"The route is longer than the limit of {MAX_TICKS:,} ticks.")
            shown = states[-1] if states else state
            journey.pieces.append(Piece("climb" if phase else kind, len(states), len(journey.states), shown, prism))
            phase, prism = Phase.FLAT, False
    return journey


def _stand(state: State, ticks: int) -> list[State]:
    states = []
    for _ in range(ticks):
        state = standing(state)
        states.append(state)
    return states


def step_states(state: State, cube: Cube, phase: Phase, constants: Constants) -> list[State] | None:
    """Each tick until the cube lands, or until the second half of a climb does; None if it never does."""
    states, halves = [], 2 if phase is Phase.FIRST_HALF else 1
    for after, landed in roll(state, cube, phase, constants):
        states.append(after)
        halves -= landed
        if not halves or len(states) > MAX_STEP_TICKS:
            break
    return None if halves else states


def _step(state: State, cube: Cube, phase: Phase, constants: Constants, number: int) -> list[State]:
    states = step_states(state, cube, phase, constants)
    if states is None:
        raise CompanionError(f"The cube stalls in step {number} and never lands.")
    return states
