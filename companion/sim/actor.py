"""One cube in a level: the player's, a holocube or a darkcube."""

from enum import StrEnum
from typing import NamedTuple

from companion.level.model import Direction, Point
from companion.level.paths import FINE
from companion.sim.constants import STALE_STEPS
from companion.sim.rules import Rule
from companion.sim.state import Cube, Phase, State

MINI_STEPS = 3
"""A minicube's steps to a block."""


class Doing(StrEnum):
    STANDING = "standing"
    ROLLING = "rolling"
    CLIMBING = "climbing"
    LET_GO = "let go"
    """In a flat step whose key is no longer held."""
    HANGING = "hanging"
    SINKING = "sinking"
    """In a climb whose key is no longer held."""
    FALLING = "falling"
    SHRINKING = "shrinking"
    GROWING = "growing"
    DEAD = "dead"
    FINISHED = "finished"


GAME_ACTIONS = {
    Doing.STANDING: 0,
    Doing.ROLLING: 1,
    Doing.LET_GO: 1,
    Doing.CLIMBING: 2,
    Doing.HANGING: 2,
    Doing.SINKING: 2,
    Doing.FALLING: 3,
    Doing.DEAD: 3,
    Doing.SHRINKING: 6,
    Doing.GROWING: 7,
}
"""What the game's field `action` would show."""


class Actor(NamedTuple):
    position: Point
    """Of its lowest corner, in thirtieths of a block. A step or a climb changes it only when it lands."""
    state: State = State(0, 0, 0, STALE_STEPS, 0)
    doing: Doing = Doing.STANDING
    direction: Direction | None = None
    """Of the step under way, or else of the last one. None after a stop."""
    in_step: bool = False
    phase: Phase = Phase.FLAT
    landed: bool = False
    """A step or a whole climb ended in the last tick."""
    mini: bool = False
    scripted: bool = False
    """A holocube or darkcube."""
    carrier: int | None = None
    """The index of the moving platform that it goes along with."""
    busy_ticks: int = 0
    """How long the fall or the resizing under way has lasted."""
    total_steps: int = 0
    """Each half of a climb counts."""
    rules: tuple[Rule, ...] = ()
    """Those that the last tick used for this cube."""

    @property
    def kind(self) -> Cube:
        if self.scripted:
            return Cube.OTHER
        return Cube.MINI if self.mini else Cube.NORMAL

    @property
    def name(self) -> str:
        return "the other cube" if self.scripted else "the cube"

    @property
    def length(self) -> int:
        """Of a side, and so of a step."""
        return FINE // MINI_STEPS if self.mini else FINE

    @property
    def middle(self) -> Point:
        half = self.length // 2
        return self.position.moved(half, half, half)

    @property
    def block(self) -> Point:
        """The block that its middle is in. A falling cube is in a lower block only once it is all the way down."""
        x, y, z = self.position
        half = self.length // 2
        height = z + (FINE - 1 if self.doing is Doing.FALLING else half)
        return Point((x + half) // FINE, (y + half) // FINE, height // FINE)

    def for_next_tick(self) -> "Actor":
        """Without what told of the last tick alone."""
        return self._replace(landed=False, rules=())

    def using(self, *rules: Rule) -> "Actor":
        return self._replace(rules=self.rules + rules)
