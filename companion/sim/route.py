"""A route played with no level: its words say where the walls, ledges, prisms and resizers are."""

from collections.abc import Sequence
from typing import NamedTuple

from companion.errors import CompanionError
from companion.level.model import Point
from companion.level.paths import FINE
from companion.sim.actor import Actor
from companion.sim.constants import PUBLISHED, Constants
from companion.sim.falling import fall
from companion.sim.fingers import COUNTED_IN_STEPS, FIRST_DIRECTION, MAX_STEP_TICKS, direction_of, keys_for
from companion.sim.language import Leg
from companion.sim.moves import Around, move
from companion.sim.resizers import resize
from companion.sim.rolling import collect_prism, roll
from companion.sim.ruled_tick import with_user_rules
from companion.sim.rules import Grade, Rule
from companion.sim.state import Cube, Phase, State
from companion.sim.user_rules import rules_of

MAX_TICKS = 20_000


class Piece(NamedTuple):
    """A step, or a whole leg of another kind, as it turned out."""

    kind: str
    ticks: int
    ends_at: int
    state: State
    after_prism: bool
    rules: frozenset[Rule]

    @property
    def grade(self) -> Grade:
        """That of the least known rule which it used."""
        return max((rule.grade for rule in self.rules), key=list(Grade).index, default=Grade.PUBLISHED)


class Journey(NamedTuple):
    states: list[State]
    pieces: list[Piece]


def travel(
    start: State,
    legs: Sequence[Leg],
    cube: Cube = Cube.NORMAL,
    constants: Constants = PUBLISHED,
    phase: Phase = Phase.FLAT,
) -> Journey:
    """A start in mid-step finishes that step, in the given phase, as the route's first."""
    actor = Actor(
        position=Point(0, 0, 0),
        state=start,
        direction=FIRST_DIRECTION,
        in_step=phase is not Phase.FLAT or (start.angle > 0 and start.angle_speed != 0),
        phase=phase,
        mini=cube is Cube.MINI,
        scripted=cube is Cube.OTHER,
    )
    traveller = _Traveller(actor, constants)
    for leg in legs:
        traveller.follow(leg)
    return traveller.journey


class _Traveller:
    def __init__(self, cube: Actor, constants: Constants) -> None:
        self.journey = Journey([], [])
        self._cube, self._constants = cube, constants
        self._way = FIRST_DIRECTION
        self._after_prism = False
        self._rules: set[Rule] = set()

    def follow(self, leg: Leg) -> None:
        if leg.direction and not self.journey.states:
            self._cube = self._cube._replace(direction=leg.direction)  # whichever way it starts, that is no turn
        self._way = direction_of(leg, self._way)
        if leg.kind == "prism" and leg.amount:
            self._cube = self._cube._replace(state=collect_prism(self._cube.state, self._constants))
            self._after_prism = True
        elif leg.kind in ("fall", "shrink", "grow") and leg.amount:
            if self._cube.in_step:
                self._press(Leg("flat"))
            if leg.kind == "fall":
                self._fall(leg.amount)
            else:
                self._resize(leg.kind)
            self._end_piece(leg.kind)
        elif leg.kind in (*COUNTED_IN_STEPS, "hold", "stop", "let go"):
            self._press(leg)

    def _press(self, leg: Leg) -> None:
        for key in keys_for(leg, self._way, lambda: self._cube):
            climbing = self._cube.phase is not Phase.FLAT
            self._add(move(self._cube.for_next_tick(), key, Around(ahead=leg.kind == "climb"), self._constants))
            if leg.kind in COUNTED_IN_STEPS and self._cube.landed:
                self._end_piece("climb" if climbing else "flat")
        if leg.kind == "stop" and not self._cube.in_step:
            self._cube = self._cube._replace(direction=None)  # even a stop of no ticks resets speed
        if leg.kind not in COUNTED_IN_STEPS:
            self._end_piece(leg.kind)

    def _fall(self, blocks: int) -> None:
        floor = self._cube.position.z - blocks * FINE
        while self._cube.position.z > floor:
            self._add(fall(self._cube.for_next_tick(), floor))

    def _resize(self, word: str) -> None:
        to_mini = word == "shrink"
        if self._cube.mini == to_mini:
            raise CompanionError(f"The cube cannot {word}: it is {'a minicube' if to_mini else 'full size'} already.")
        while self._cube.mini != to_mini:
            self._add(resize(self._cube.for_next_tick()))

    def _add(self, cube: Actor) -> None:
        if rules_of(self._constants):
            cube = with_user_rules(self._cube, cube, self._constants)
        self._cube = cube
        self._rules.update(cube.rules)
        self.journey.states.append(cube.state)
        if len(self.journey.states) > MAX_TICKS:
            raise CompanionError(f"The route is longer than the limit of {MAX_TICKS:,} ticks.")

    def _end_piece(self, kind: str) -> None:
        states, pieces = self.journey
        ticks = len(states) - (pieces[-1].ends_at if pieces else 0)
        pieces.append(Piece(kind, ticks, len(states), self._cube.state, self._after_prism, frozenset(self._rules)))
        self._after_prism, self._rules = False, set()


def step_states(state: State, cube: Cube, phase: Phase, constants: Constants) -> list[State] | None:
    """Each tick until the cube lands, or until the second half of a climb does; None if it never does."""
    states, halves = [], 2 if phase is Phase.FIRST_HALF else 1
    for after, landed in roll(state, cube, phase, constants):
        states.append(after)
        halves -= landed
        if not halves or len(states) > MAX_STEP_TICKS:
            break
    return None if halves else states
