"""Shrinking to a minicube, and growing back."""

from companion.level.model import Level
from companion.level.paths import FINE, fine
from companion.sim.actor import Actor, Doing
from companion.sim.moves import rest
from companion.sim.rules import Rule

RESIZE_TICKS = 8


def is_on_resizer(level: Level, cube: Actor) -> bool:
    """Only one that would change its size counts."""
    block = cube.block
    return any(resizer.position == block and resizer.grows == cube.mini for resizer in level.resizers)


def resize(cube: Actor) -> Actor:
    """One tick of changing to the other size."""
    doing = Doing.GROWING if cube.mini else Doing.SHRINKING
    cube = rest(cube, Rule.RESIZE)._replace(doing=doing, busy_ticks=cube.busy_ticks + 1)
    if cube.busy_ticks < RESIZE_TICKS:
        return cube
    corner = fine(cube.block)._replace(z=cube.position.z)
    cube = cube._replace(mini=not cube.mini, busy_ticks=0)
    margin = (FINE - cube.length) // 2
    return cube._replace(position=corner.moved(margin, margin))
