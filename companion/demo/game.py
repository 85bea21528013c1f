"""The simulated game: menus, loading, and attempt after attempt, written into a memory image."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from companion.demo.fields import NO_CUBE, cube_fields, key_fields, world_fields
from companion.demo.objects import CubeObject, GameObject, Write
from companion.demo.plans import TOUR, Visit, endless_play
from companion.demo.player import Planned, Played, play
from companion.game import layout
from companion.game.layout import Screen
from companion.memory.image import USUAL_BASE, MemoryImage

WORLD, CUBE, OTHER, LEVEL, INTERFACE = 0x08E20000, 0x08E30000, 0x08E40000, 0x08E50000, 0x08E60000
LOADING_FRAMES, CLEAR_FRAMES, MENU_FRAMES = 8, 40, 30
NO_LEVEL = -1


class SimulatedGame:
    def __init__(self, image: MemoryImage) -> None:
        self._image, self._ticks = image, 0
        self._world = GameObject(WORLD, layout.WORLD_FIELDS)
        self._level = GameObject(LEVEL, layout.LEVEL_FIELDS)
        self._interface = GameObject(INTERFACE, layout.INTERFACE_FIELDS)
        for at, target in (
            (USUAL_BASE + layout.WORLD_POINTER, WORLD),
            (USUAL_BASE + layout.LEVEL_POINTER, LEVEL),
            (USUAL_BASE + layout.INTERFACE_POINTER, INTERFACE),
            (WORLD + layout.CUBE_POINTER, CUBE),
            (WORLD + layout.OTHER_POINTER, OTHER),
        ):
            image.put(at, target.to_bytes(4, "little"))
        self._load(Planned(TOUR[0].level, ()))

    def frames(self, visits: Iterable[Visit] | None = None) -> Iterator[None]:
        """Each item is a thirtieth of a second. With no visits given it never ends, and is the same every time."""
        for visit in endless_play() if visits is None else visits:
            for plan in visit:
                yield from self._attempt(plan)
            self._show(Screen.FIRST_MENU, NO_LEVEL)
            yield from repeat(None, MENU_FRAMES)

    def _load(self, plan: Planned | Played) -> "_Film":
        self._show(Screen.LOADING, NO_LEVEL)
        film = _film(plan)
        self._put([*self._level.update({"level_prisms": len(plan.level.prisms)}), *film.loading])
        return film

    def _attempt(self, plan: Planned | Played) -> Iterator[None]:
        film = self._load(plan)
        yield from repeat(None, LOADING_FRAMES)
        for writes in film.frames:
            self._show(Screen.PAUSED if writes is None else Screen.LEVEL, plan.level.id)
            if writes is not None:
                self._ticks += 1
                self._put([*writes, *self._world.update({"tick": self._ticks})])
            yield
        if film.cleared:
            self._show(Screen.CLEAR, plan.level.id)
            yield from repeat(None, CLEAR_FRAMES)

    def _show(self, screen: Screen, level_id: int) -> None:
        self._put([*self._interface.update({"screen": screen}), *self._level.update({"level_id": level_id})])

    def _put(self, writes: list[Write]) -> None:
        for address, data in writes:
            self._image.put(address, data)


class _Film(NamedTuple):
    """An attempt as writes to memory, so that one which comes round again need not be simulated again."""

    loading: list[Write]
    frames: list[list[Write] | None]
    """None while the game is paused."""
    cleared: bool


@lru_cache(maxsize=24)
def _film(plan: Planned | Played) -> _Film:
    world = GameObject(WORLD, layout.WORLD_FIELDS)
    player, other, keys = CubeObject(CUBE), CubeObject(OTHER), GameObject(USUAL_BASE, layout.KEY_FIELDS)
    frames: list[list[Write] | None] = []
    for now in (play(plan) if isinstance(plan, Planned) else plan).worlds:
        if now is None:
            frames.append(None)
            continue
        writes = []
        for target, cube, key in ((player, now.player, now.key), (other, now.other, now.script and now.script.key)):
            writes += target.update(cube_fields(cube, key or None, target.values or NO_CUBE))
            writes += target.update_corners(cube)
        writes += world.update(world_fields(now, player.values, world.values))
        frames.append(writes + keys.update(key_fields(now.key)))
    return _Film(frames[0] or [], frames[1:], bool(world.values["level_clear"]))
