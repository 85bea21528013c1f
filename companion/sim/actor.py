"""One cube in a level: the player's, a holocube or a darkcube."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.level.model import Point
from companion.level.paths import FINE
from companion.sim.model import Model
from companion.sim.moves import Motion, Used
from companion.sim.rules import YOURS, Rule
from companion.sim.simulated_rules import with_user_rules
from companion.sim.state import FALLING, MINI_STEPS, Doing


class Actor(Struct, frozen=True):
    position: Point
    """Of its lowest corner, in thirtieths of a block. A step or a climb changes it only when it lands."""
    motion: Motion = Motion()
    carrier: int | None = None
    """The index of the moving platform that it goes along with."""
    busy_ticks: int = 0
    """How long the fall or the resizing under way has lasted."""
    total_steps: int = 0
    """Each half of a climb counts."""
    met: Used = ()
    """The rules of the level's things that the last tick used for this cube."""

    @property
    def rules(self) -> Used:
        return self.motion.rules + self.met

    @property
    def length(self) -> int:
        """Of a side, and so of a step."""
        return FINE // MINI_STEPS if self.motion.mini else FINE

    @property
    def middle(self) -> Point:
        half = self.length // 2
        return self.position.moved(half, half, half)

    @property
    def block(self) -> Point:
        """The block that its middle is in. A falling cube is in a lower block only once it is all the way down."""
        x, y, z = self.position
        half = self.length // 2
        height = z + (FINE - 1 if self.motion.doing is FALLING else half)
        return Point((x + half) // FINE, (y + half) // FINE, height // FINE)

    def using(self, *rules: Rule[Any]) -> "Actor":
        return replace(self, met=self.met + rules) if rules else self

    def now(self, doing: Doing, rule: Rule[Any]) -> "Actor":
        return replace(self, motion=replace(self.motion, doing=doing)).using(rule)

    def by_user_rules(self, before: Motion, model: Model) -> "Actor":
        """For the cube after a tick that began from `before`."""
        motion = with_user_rules(before, self.motion, model)
        return self if motion.state == self.motion.state else replace(self, motion=motion).using(YOURS)

    def moved(self, motion: Motion) -> "Actor":
        """After a tick of `move`."""
        position = self.position
        if motion.ended_a_step and motion.direction:
            length = self.length
            up = length if motion.doing in (Doing.CLIMBING, Doing.SINKING) else 0
            position = position.moved(motion.direction.dx * length, motion.direction.dy * length, up)
        return Actor(position, motion, self.carrier, 0, self.total_steps + motion.landed, self.met)
