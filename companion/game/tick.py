"""One cube in one tick, with named and typed fields."""

from msgspec import Struct

from companion.game.layout import Action
from companion.level.model import Direction
from companion.sim.state import State

_CLIMBING = int(Action.CLIMBING)
ROLLING_ACTIONS = frozenset((Action.MOVING, Action.CLIMBING))
HEADINGS = (Direction.NORTH, Direction.SOUTH, Direction.WEST, Direction.EAST)
"""For the game's directions 1 to 4, and again for 5 to 8 while climbing."""
STEERING_KEYS = {
    Direction.NORTH: ("key_w", "key_up"),
    Direction.WEST: ("key_a", "key_left"),
    Direction.SOUTH: ("key_s", "key_down"),
    Direction.EAST: ("key_d", "key_right"),
}
"""The fields of each direction's letter and arrow."""
DIRECTION_KEYS = tuple(key for keys in zip(*STEERING_KEYS.values(), strict=True) for key in keys)
"""The letters, and then the arrows."""


def heading_of(direction: int) -> Direction | None:
    return HEADINGS[(direction - 1) % len(HEADINGS)] if direction else None


class Controls(Struct, frozen=True):
    """What memory shows of the player's input. How the game codes it is not known, so only changes tell anything."""

    keys: frozenset[str]
    """The direction keys that are down. A pad or a mouse shows none."""
    input_axis: int
    input_direction: int
    heading: Direction | None
    """The way that the cube shows itself moving."""


class Tick(Struct, frozen=True):
    values: State
    controls: Controls
    readable: bool
    action: int
    size: int
    balance_time: int
    edging: bool
    screen: int

    # The rest compare this tick with those held before and after it.
    span: int
    """Ticks since the one before: 1, more after a gap, and 0 where nothing leads up to it."""
    timer_advance: int
    respawned: bool
    descended: bool
    prisms_gained: int
    prisms_gained_next: int | None
    """None until the next tick has been seen."""

    @property
    def rolling(self) -> bool:
        return self.action in ROLLING_ACTIONS

    @property
    def climbing(self) -> bool:
        return self.action == _CLIMBING
