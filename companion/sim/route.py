"""A route played with no level: its words say where the walls, ledges, prisms and resizers are."""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from companion.errors import CompanionError
from companion.level.model import Point
from companion.level.paths import FINE
from companion.sim import rules
from companion.sim.actor import Actor
from companion.sim.falling import fall
from companion.sim.language import Leg
from companion.sim.model import DEFAULT, Model
from companion.sim.moves import A_BLOCK_AHEAD, OPEN, Motion, move
from companion.sim.presses import FIRST_DIRECTION, direction_of, keys_for
from companion.sim.simulated_rules import check_simulable
from companion.sim.things import resize

MAX_TICKS = 20_000


def travel(start: Motion, legs: Sequence[Leg], model: Model = DEFAULT) -> list[Actor]:
    """The cube after each tick. A start in mid-step finishes that step as the route's first."""
    check_simulable(model, other=start.scripted)
    if start.direction:  # whichever way the route starts, that is no turn
        start = replace(start, direction=next((leg.direction for leg in legs[:1]), None) or FIRST_DIRECTION)
    cubes = list(islice(_Traveller(start, model).follow(legs), MAX_TICKS + 1))
    if len(cubes) > MAX_TICKS:
        raise CompanionError(f"The route is longer than the limit of {MAX_TICKS:,} ticks.")
    return cubes


class _Traveller:
    def __init__(self, start: Motion, model: Model) -> None:
        self._cube, self._model, self._way = Actor(Point(0, 0, 0), start), model, FIRST_DIRECTION
        self._last_tick = start
        """The cube before any words that take no tick, such as `prism`."""

    def follow(self, legs: Sequence[Leg]) -> Iterator[Actor]:
        for leg in legs:
            self._way = direction_of(leg, self._way)
            if leg.kind == "carried":
                raise CompanionError("“carried” names a place in a level, so it needs one.")
            if leg.kind == "prism" and leg.amount:
                self._cube = replace(self._cube, motion=self._cube.motion.with_prism(self._model)).using(rules.PRISM)
            elif leg.kind in ("fall", "shrink", "grow") and leg.amount:
                if self._cube.motion.in_step:
                    yield from self._press(Leg("flat"))
                yield from self._fall(leg.amount) if leg.kind == "fall" else self._resize(leg.kind)
            else:
                yield from self._press(leg)

    def _press(self, leg: Leg) -> Iterator[Actor]:
        around = A_BLOCK_AHEAD if leg.kind == "climb" else OPEN
        for key in keys_for(leg, self._way, lambda: self._cube):
            yield self._go_on(self._cube.moved(move(self._cube.motion, key, around, self._model)))
        if leg.kind == "stop" and not self._cube.motion.in_step:  # even a stop of no ticks is a stop
            motion = self._cube.motion
            stopped = replace(motion, direction=None, stopped_from=motion.last_direction)
            self._cube = replace(self._cube, motion=stopped)

    def _fall(self, blocks: int) -> Iterator[Actor]:
        floor = self._cube.position.z - blocks * FINE
        while self._cube.position.z > floor:
            yield self._go_on(fall(self._cube, floor, self._model))

    def _resize(self, word: str) -> Iterator[Actor]:
        to_mini = word == "shrink"
        if self._cube.motion.mini == to_mini:
            raise CompanionError(f"The cube cannot {word}: it is {'a minicube' if to_mini else 'full size'} already.")
        while self._cube.motion.mini != to_mini:
            yield self._go_on(resize(self._cube, self._model))

    def _go_on(self, cube: Actor) -> Actor:
        cube = cube.by_user_rules(self._last_tick, self._model)
        self._last_tick = cube.motion
        self._cube = replace(cube, met=())
        return cube
