"""Everything about a level that changes in play. A world is never changed: `step` makes the next one."""

from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from companion.level.model import Direction, EventKind, Level, Point
from companion.level.paths import fine
from companion.sim.actor import Actor
from companion.sim.model import DEFAULT, Model

Item = TypeVar("Item")


class Solid(Struct, frozen=True):
    top: Point
    """In thirtieths of a block: where a cube is that stands squarely on it."""
    platform: int | None = None
    falling_platform: int | None = None


class PlatformRun(Struct, frozen=True, cache_hash=True):
    """A platform's clock read `clock` at the world's tick `since`, and runs on or back from there to `until`."""

    clock: int = 0
    since: int = 0
    until: int | None = 0
    """None for a platform that never stops."""


class ButtonState(Struct, frozen=True):
    enabled: bool = True
    down: bool = False
    presses: int = 0
    platforms_before: tuple[tuple[int, int], ...] = ()
    """The index of each platform that the last press moved, and the clock that undoing it goes back to."""


class Things(Struct, frozen=True):
    """The state of a level's things. Tuples are in the order of the level's lists, and sets hold indices into them."""

    platforms: tuple[PlatformRun, ...]
    buttons: tuple[ButtonState, ...]
    falling_platforms: tuple[int | None, ...]
    """The tick at which each was first stood on."""
    bumpers: tuple[int | None, ...]
    """The tick at which each was last fired."""
    occupied_buttons: frozenset[int] = frozenset()
    prisms: frozenset[int] = frozenset()
    """Those that have been collected."""
    checkpoints: frozenset[int] = frozenset()
    """Those that have been taken."""
    darkcubes: frozenset[int] = frozenset()
    """Those that have been started."""


class Script(Struct, frozen=True):
    """How far the other cube has got through its key events."""

    cube: int
    """An index into the level's other cubes."""
    ticks: int = 0
    next_event: int = 0
    key: Direction | None = None


class Saved(Struct, frozen=True):
    """What a death goes back to."""

    checkpoint: int | None
    player: Actor
    things: Things


class World(Struct, frozen=True):
    tick: int
    """The updates done."""
    player: Actor | None
    """None while another cube's script is played alone."""
    things: Things
    saved: Saved
    other: Actor | None = None
    script: Script | None = None
    """With no other cube yet, it is waiting for its platform."""
    deaths: int = 0
    key: Direction | None = None
    """The player's, in the last tick."""
    platform_delay: int = 0
    """The model's. It is kept here so that a world alone says where its platforms are."""

    @property
    def main_cube(self) -> Actor:
        """The player's, or else the one whose script is played alone."""
        cube = self.player or self.other
        assert cube
        return cube

    def with_cube(self, cube: Actor) -> "World":
        return replace(self, other=cube) if cube.motion.scripted else replace(self, player=cube)


def new_world(level: Level, model: Model = DEFAULT) -> World:
    """The level's start, with the player's cube at the spawn point."""
    locked = {event.target for event in level.events if event.kind == EventKind.BUTTON and not event.amount}
    things = Things(
        platforms=tuple(PlatformRun(until=None if each.starts_with_level else 0) for each in level.platforms),
        buttons=tuple(ButtonState(enabled=index not in locked) for index in range(len(level.buttons))),
        falling_platforms=(None,) * len(level.falling_platforms),
        bumpers=(None,) * len(level.bumpers),
    )
    player = Actor(fine(level.spawn))
    return World(0, player, things, Saved(None, player, things), platform_delay=model.platform_delay)


def with_item(items: tuple[Item, ...], index: int, item: Item) -> tuple[Item, ...]:
    return (*items[:index], item, *items[index + 1 :])
