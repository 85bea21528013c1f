"""An attempt's own steps, played on its level with no slip, no death, and no wait that a platform does not ask for.

It is no claim about the best route. Where the simulation cannot make a step, the cube is carried as it was recorded.
"""

from itertools import groupby
from typing import NamedTuple

from companion.errors import CompanionError
from companion.judge.session import Session
from companion.level.model import Direction, Level, Point
from companion.parallel.keys import GO_ON, Press, carried_to, distance, presses_of
from companion.runs.attempts import Attempt
from companion.sim import platforms
from companion.sim.actor import Actor
from companion.sim.language import Leg
from companion.sim.model import Model
from companion.sim.play import check_playable, drop_in, follow
from companion.sim.state import DEAD, FALLING, FINISHED, FLAT
from companion.sim.step import step
from companion.sim.world import World

NEAR = 3
"""Thirtieths of a block."""
LONGEST_STEP = 150
"""Ticks, with any fall, death and change of size that follow from it."""


class _Step(NamedTuple):
    """As it was recorded."""

    way: Direction | None
    """None where the cube was carried."""
    origin: Point
    began: int
    destination: Point
    """Where it next had a floor."""
    arrived: int


def perfect_keys(session: Session, attempt: Attempt, level: Level) -> str:
    model, words = session.model, []
    check_playable(level, model)
    world = drop_in(level, model)[-1]
    for recorded in _steps(presses_of(session, attempt)):
        made = recorded.way and _soonest(level, world, recorded, model)
        if made and recorded.way:
            waited, world = made
            words += [f"wait {waited}"] if waited else []
            words.append(recorded.way.name.lower())
        else:
            ticks = recorded.arrived - recorded.began + 1
            *_, world = follow(level, world, [Leg("carried", ticks, place=recorded.destination)], model)
            words.append(carried_to(recorded.destination, ticks))
    if not words:
        raise CompanionError("The cube goes nowhere in that attempt.")
    lines: list[str] = []
    for word, same in groupby(words):
        count = len(list(same))
        lines += [word] * count if " " in word or count == 1 else [f"{word} {count} steps"]
    return "\n".join(["# The same steps, played perfectly", GO_ON, *lines]) + "\n"


def _steps(presses: list[Press]) -> list[_Step]:
    """Those that a death undid are left out, but not where the respawn was a way to get further."""
    steps: list[_Step] = []
    saved = first = 0
    for at, press in enumerate(presses):
        seen, before = press.seen, presses[max(at - 1, 0)]
        cube, was = seen.player.judgement.belief.cube, before.seen.player.judgement.belief.cube
        if not was.in_step and not before.carried:
            first = at
        put_down = press.carried and not any(each.carried for each in presses[at + 1 : at + 2])
        # In a gap a step may have ended and the next begun.
        landed = seen.player.judgement.landed and (not cube.in_step or cube.phase is was.phase is FLAT)
        if put_down or (landed and seen is not before.seen):
            origin, began = presses[max(first - 1, 0)].seen.player.block, presses[first].seen.timer
            steps.append(_Step(None if put_down else cube.direction, origin, began, *_settled(presses, at)))
            first = at
        if seen.checkpoint != before.seen.checkpoint:
            saved = len(steps)
        if seen.deaths > before.seen.deaths and steps:
            where_saved = steps[saved - 1].destination if saved else steps[0].origin
            if not distance(where_saved, seen.player.block):
                del steps[saved:]
    return steps


def _settled(presses: list[Press], landing: int) -> tuple[Point, int]:
    """The block in which the cube next had a floor, with the timer then."""
    last = landing
    while last + 1 < len(presses) and presses[last + 1].seen.player.is_falling:
        last += 1
    block = presses[last].seen.player.block
    if landing < last < len(presses) - 1:  # the height may show only in the tick after a fall
        block = block._replace(z=presses[last + 1].seen.player.block.z)
    return block, presses[last].seen.timer


def _soonest(level: Level, world: World, recorded: _Step, model: Model) -> tuple[int, World] | None:
    """The fewest ticks to wait before the step goes where it went, and the world after it. It is never later.

    A step onto the edge of a moving platform is taken only if none lands squarely on it.
    """
    roughly = None
    for waited in range(max(recorded.began - world.tick, 1)):
        if distance(world.main_cube.block, recorded.origin) <= 1:
            landed, cube, squarely = _made(level, world, recorded.way, model)
            # A minicube's block changes only with every third step, and which those are is a guess.
            arrived = cube.block == recorded.destination or (
                cube.motion.mini and distance(cube.block, recorded.destination) <= 1
            )
            if landed.main_cube.motion.landed and arrived:
                if squarely:
                    return waited, landed
                roughly = roughly or (waited, landed)
        world = step(level, world, None, model)
    return roughly


def _made(level: Level, world: World, way: Direction | None, model: Model) -> tuple[World, Actor, bool]:
    """The world as the step lands, the cube once it has a floor, and whether it is then wholly on that floor."""
    for _ in range(LONGEST_STEP):
        world = step(level, world, way, model)
        if world.main_cube.motion.ended_a_step or world.main_cube.motion.doing is FINISHED:
            break
    settled = after = world
    for _ in range(LONGEST_STEP):
        after = step(level, settled, None, model)
        if after.main_cube.motion.doing not in (FALLING, DEAD) and settled.main_cube.motion.doing is not DEAD:
            break
        settled = after
    cube = after.main_cube
    under = cube.position if cube.carrier is None else platforms.position(level, after, cube.carrier)
    return world, settled.main_cube, cube.motion.mini or distance(cube.position, under) <= NEAR
