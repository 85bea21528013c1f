"""A cube with no floor."""

from itertools import accumulate

from companion.level.paths import FINE
from companion.sim.actor import Actor, Doing
from companion.sim.rolling import falling
from companion.sim.rules import Rule

DEATH_HEIGHT = -20 * FINE
DROPS = (2, 4, 6, 8, 10, 7, 7, 8, 8, 30)
"""The distance fallen in each tick. They add up to a block after 5 ticks, two after 9 and three after 10."""
SHORT_DROP_TICKS = 5
LONGEST_DROP_TICKS = 12


def fall(cube: Actor, floor: int | None) -> Actor:
    """One tick of falling towards the floor at that height, or out of the level."""
    ticks = cube.busy_ticks + 1
    bottom = DEATH_HEIGHT if floor is None else floor
    left = max(cube.position.z - bottom, 0)
    drop = min(DROPS[ticks - 1], left) if ticks <= len(DROPS) else left // (LONGEST_DROP_TICKS - ticks + 1)
    cube = cube._replace(
        position=cube.position.moved(z=-drop),
        state=falling(cube.state),
        doing=Doing.FALLING,
        carrier=None,
        busy_ticks=ticks if drop < left else 0,
        rules=(*cube.rules, Rule.SHORT_DROP if ticks <= SHORT_DROP_TICKS else Rule.LONG_DROP),
    )
    if floor is None and drop == left:
        return cube._replace(doing=Doing.DEAD).using(Rule.DEATH)
    return cube


def drop_ticks(blocks: int) -> int:
    """How long a fall of so many whole blocks takes."""
    fallen = enumerate(accumulate(DROPS), 1)
    return next((ticks for ticks, distance in fallen if distance >= blocks * FINE), LONGEST_DROP_TICKS)
