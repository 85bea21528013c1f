"""What the game showed in a tick, and whether a simulated cube is the same."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from companion.game.layout import Action
from companion.judge.comparison import Comparison
from companion.judge.showing import shows_the_move
from companion.judge.verdicts import Judgement, Move
from companion.level.model import Point
from companion.level.paths import FINE, fine
from companion.sim import rules
from companion.sim.actor import Actor
from companion.sim.constants import STALE_STEPS, Constants
from companion.sim.state import DEAD, FALLING, FIRST_HALF, GROWING, HANGING, SHRINKING, VALUES, State

_OF_A_CUBE = (*VALUES, "action", "size", "x", "y", "z", "fine_x", "fine_y", "fine_z")
_OF_THE_WORLD = ("timer", "deaths", "prisms", "checkpoint")
_KNOWN_ACTIONS = frozenset(Action)
_FALLS, _RESIZES = Move.FALLING, Move.RESIZING


class SeenCube(Struct, frozen=True):
    values: State
    action: int
    size: int
    """0 if there is no such cube."""
    place: list[int]
    """Its block, and then its position in thirtieths."""
    judgement: Judgement

    @property
    def block(self) -> Point:
        return Point(*self.place[:3])

    @property
    def position(self) -> Point | None:
        """None unless it agrees with the block, since what these fields hold is a guess."""
        position = Point(*self.place[3:])
        return position if all(abs(a - b) <= FINE for a, b in zip(position, fine(self.block), strict=True)) else None

    @property
    def is_falling(self) -> bool:
        return self.judgement.move is _FALLS

    @property
    def is_resizing(self) -> bool:
        return self.judgement.move is _RESIZES

    @property
    def has_unknown_action(self) -> bool:
        return self.action not in _KNOWN_ACTIONS


class Seen(Struct, frozen=True):
    row: int
    """Its index among the ticks."""
    player: SeenCube
    other: SeenCube
    timer: int
    deaths: int
    prisms: int
    checkpoint: int


def seen_ticks(player: Comparison, other: Comparison, start: int, stop: int) -> Iterator[Seen]:
    ticks = player.timeline.ticks

    def cubes(comparison: Comparison) -> Iterator[SeenCube]:
        rows = np.array([ticks.values(comparison.prefix + name, start, stop) for name in _OF_A_CUBE]).T.tolist()
        for row, number in zip(rows, comparison.numbers[start:stop].tolist(), strict=True):
            yield SeenCube(State(*row[:5]), row[5], row[6], row[7:], comparison.distinct[number])

    worlds = (ticks.values(name, start, stop).tolist() for name in _OF_THE_WORLD)
    return map(Seen, range(start, stop), cubes(player), cubes(other), *worlds)


def is_shoved(was: SeenCube, now: SeenCube) -> bool:
    """Whether the cube went sideways with no step of its own: thrown, pushed or on a platform."""
    if was.judgement.belief.cube.in_step or now.judgement.move not in (Move.STANDING, Move.FALLING):
        return False
    before, after = (each.position or fine(each.block) for each in (was, now))
    return (before.x, before.y) != (after.x, after.y)


def does_the_same(cube: Actor, seen: SeenCube) -> bool:
    """Whether both fall, resize or go up a wall, or neither does."""
    doing, believed = cube.motion.doing, seen.judgement.belief
    if doing is DEAD and rules.CRUSH in cube.met:
        return True
    if believed.phase_is_sure and (believed.cube.phase is FIRST_HALF) != (cube.motion.phase is FIRST_HALF):
        return False
    falls, resizes = doing is FALLING or doing is DEAD, doing is SHRINKING or doing is GROWING
    if falls and seen.action == Action.MOVING and seen.judgement.move is Move.STANDING:
        return True  # with no speed to tell by, the judge cannot know that this is a fall
    return falls == seen.is_falling and resizes == seen.is_resizing and not seen.has_unknown_action


def has_the_same_values(cube: Actor, seen: SeenCube, constants: Constants) -> bool:
    ours, theirs = cube.motion.state, seen.values
    if ours == theirs:
        return True
    # Past their ends the two counters may run on or not, which changes nothing.
    same_steps = min(ours.steps_since_last_prism, STALE_STEPS) == min(theirs.steps_since_last_prism, STALE_STEPS)
    if not same_steps or max(ours.prism_boost_timer, 0) != max(theirs.prism_boost_timer, 0):
        return False
    if cube.motion.doing is HANGING:  # its angle speed is only our own device
        return ours.angle == theirs.angle
    return shows_the_move(cube.motion, seen.values, seen.action, constants)


def is_in_the_same_place(cube: Actor, seen: SeenCube) -> bool:
    """On a platform a cube is between blocks, so there it goes by thirtieths, and may be one out by rounding."""
    if cube.carrier is None or cube.motion.mini:
        return cube.block == seen.block
    position = seen.position
    return position is None or all(abs(a - b) <= 1 for a, b in zip(position, cube.position, strict=True))
