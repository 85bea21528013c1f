"""A cube with no floor."""

from functools import lru_cache
from itertools import count, pairwise

from companion.level.paths import FINE
from companion.sim import rules
from companion.sim.actor import Actor
from companion.sim.model import Model
from companion.sim.moves import drop
from companion.sim.state import DEAD

DEATH_HEIGHT = -20 * FINE
GREATEST_SPEED = 43
"""Thirtieths of a block a tick: the usual drops' own, from three blocks to sixteen."""


def fall(cube: Actor, floor: int | None, model: Model) -> Actor:
    """One tick of falling towards the floor at that height, or out of the level."""
    ticks = cube.busy_ticks + 1
    left = max(cube.position.z - (DEATH_HEIGHT if floor is None else floor), 0)
    fallen = _fallen(cube.busy_ticks, model.drops)
    distance = min(_fallen(ticks, model.drops) - fallen, left)
    motion = drop(cube.motion, rules.SHORT_DROP if fallen < FINE else rules.LONG_DROP)
    busy_ticks = ticks if distance < left else 0
    cube = Actor(cube.position.moved(z=-distance), motion, None, busy_ticks, cube.total_steps, cube.met)
    return cube.now(DEAD, rules.DEATH) if floor is None and distance == left else cube


def drop_ticks(blocks: int, model: Model) -> int:
    """How long a fall of so many whole blocks takes."""
    return next(ticks for ticks in count(1) if _fallen(ticks, model.drops) >= blocks * FINE)


@lru_cache(maxsize=1024)
def _fallen(ticks: int, drops: tuple[tuple[int, int], ...]) -> int:
    """The distance after so many ticks. It gathers speed evenly up to the first of the drops, then goes by the rest."""
    blocks, needed = drops[0]
    if ticks < needed:
        return blocks * FINE * ticks * (ticks + 1) // (needed * (needed + 1))
    for (blocks, needed), (next_blocks, next_needed) in pairwise(drops):
        if ticks < next_needed:
            return blocks * FINE + (next_blocks - blocks) * FINE * (ticks - needed) // (next_needed - needed)
    blocks, needed = drops[-1]
    return blocks * FINE + GREATEST_SPEED * (ticks - needed)
