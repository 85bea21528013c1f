"""The simulated game: menus, loading, and attempt after attempt at the demo course."""

import random
from collections.abc import Iterator
from itertools import count, repeat

from companion.demo.course import (
    ATTEMPTS,
    DARKCUBE_BEAT,
    DARKCUBE_START,
    DEMO_LEVEL,
    SPAWN,
    Move,
    moves,
)
from companion.demo.objects import CubeObject, GameObject
from companion.demo.rolling import Roller
from companion.game.fault_mark import FAULT_MARK, FAULTY
from companion.game.layout import (
    CUBE_POINTER,
    INTERFACE_FIELDS,
    INTERFACE_POINTER,
    KEY_FIELDS,
    LEVEL_FIELDS,
    LEVEL_POINTER,
    OTHER_POINTER,
    WORLD_FIELDS,
    WORLD_POINTER,
    Screen,
)
from companion.memory.image import MemoryImage
from companion.sim.constants import STALE_STEPS
from companion.sim.rolling import collect_prism

FAULTS = {"speed": -900, "angle_speed": 3000, "prism_boost_timer": -12}
KEYS = {(2, -1): "key_w", (1, -1): "key_a", (2, 1): "key_s", (1, 1): "key_d"}
SPAWN_HEIGHT = 4
Frames = Iterator[object]


class SimulatedGame:
    def __init__(self, image: MemoryImage) -> None:
        module = image.module()
        assert module
        fault_mark = (FAULT_MARK.name, FAULT_MARK.offset, FAULT_MARK.type)
        self._world = GameObject(image, 0x08E20000, (*WORLD_FIELDS, fault_mark))
        self._cube, self._darkcube = CubeObject(image, 0x08E30000), CubeObject(image, 0x08E40000)
        self._level = GameObject(image, 0x08E50000, LEVEL_FIELDS)
        self._interface = GameObject(image, 0x08E60000, INTERFACE_FIELDS)
        self._keys = GameObject(image, module.base, KEY_FIELDS)
        for at, target in (
            (module.base + WORLD_POINTER, self._world),
            (module.base + LEVEL_POINTER, self._level),
            (module.base + INTERFACE_POINTER, self._interface),
            (self._world.address + CUBE_POINTER, self._cube),
            (self._world.address + OTHER_POINTER, self._darkcube),
        ):
            image.put(at, target.address.to_bytes(4, "little"))
        self._player = Roller(self._cube)
        self._random = random.Random(0)
        self._fault = ""
        self._load()

    def frames(self) -> Frames:
        """Each item is a thirtieth of a second. It never ends, and is the same every time."""
        for lap in count():
            for route in ATTEMPTS:
                self._load()
                yield from repeat(None, 8)
                yield from self._attempt(route, hesitant=lap > 0)
            self._interface["screen"], self._level["level_id"] = Screen.FIRST_MENU, -1
            yield from repeat(None, 30)

    def _load(self) -> None:
        self._interface["screen"] = Screen.LOADING
        self._level.set(level_id=-1, level_prisms=len(DEMO_LEVEL.prisms))
        counter = self._world["tick"]
        self._world.clear()
        self._world.set(tick=counter, checkpoint=-1, checkpoint_steps_since_last_prism=STALE_STEPS)
        self._cube.appear(SPAWN.x, SPAWN.y, SPAWN.z + SPAWN_HEIGHT, STALE_STEPS)
        self._darkcube.appear(*DARKCUBE_START, STALE_STEPS)

    def _attempt(self, route: str, *, hesitant: bool) -> Frames:
        world, darkcube = self._world, self._patrol()
        self._interface["screen"], self._level["level_id"] = Screen.LEVEL, DEMO_LEVEL.id
        for screen in self._play(moves(route), hesitant):
            self._interface["screen"] = screen or Screen.LEVEL
            if not screen:
                next(darkcube)
                self._finish_tick()
            yield None
        if not route.endswith("R"):
            world["final_time"] = world["timer"] - world["total_edge_time"]
            self._interface["screen"] = Screen.CLEAR
            yield from repeat(None, 40)

    def _finish_tick(self) -> None:
        world, cube = self._world, self._cube
        world.set(tick=world["tick"] + 1, timer=world["timer"] + 1)
        faulty = bool(self._fault) and cube["angle"] > 0
        world[FAULT_MARK.name] = FAULTY * faulty
        if faulty:
            cube[self._fault] += FAULTS[self._fault]
            self._fault = ""
        held = KEYS.get((cube["input_axis"], cube["input_direction"]))
        for key in KEYS.values():
            self._keys[key] = key == held

    def _play(self, route: list[Move], hesitant: bool) -> Iterator[Screen | None]:
        """Yields None for a tick, or the screen that is shown instead of one."""
        self._cube["falling_from_spawn"] = 1
        yield from self._player.fall(SPAWN_HEIGHT)
        self._cube["falling_from_spawn"] = 0
        heading = "x"
        for move in route:
            if move.kind in ("roll", "climb"):
                heading = move.argument
                if hesitant and self._random.random() < 0.03:
                    yield from self._player.stand(self._random.randint(2, 14))
                yield from self._travel(move, last=move is route[-1])
            elif move.kind in "pR":
                yield from repeat(Screen.PAUSED, 25)
            else:
                yield from self._interlude(move, heading)

    def _travel(self, move: Move, *, last: bool) -> Iterator[None]:
        steps = self._cube["size"]
        for step in range(steps):
            for arrived in self._player.step(move.argument, climb=move.kind == "climb"):
                if arrived and step == steps - 1:
                    self._arrive(move, last)
                yield None

    def _arrive(self, move: Move, last: bool) -> None:
        world, cube = self._world, self._cube
        if move.prism:
            cube.state = collect_prism(cube.state)
        world.set(prisms=world["prisms"] + move.prism, level_clear=last)
        if move.checkpoint:
            world.set(checkpoint=world["checkpoint"] + 1, checkpoint_prisms=world["prisms"])
            for name in ("steps_since_last_prism", "total_steps", "size"):
                world[f"checkpoint_{name}"] = cube[name]

    def _interlude(self, move: Move, heading: str) -> Iterator[None]:
        player, world = self._player, self._world
        if move.kind == ".":
            yield from player.stand(int(move.argument))
        elif move.kind == "v":
            yield from player.fall(self._cube["z"] - move.to.z)
        elif move.kind in "SG":
            yield from player.resize(grow=move.kind == "G")
        elif move.kind == "?":
            self._fault = move.argument
        elif move.kind == "!":
            yield from (None for _ in player.step(move.argument))
            yield from player.fall(8)
            self._cube.appear(*move.to, world["checkpoint_steps_since_last_prism"])
            self._cube["total_steps"] = world["checkpoint_total_steps"]
            world.set(deaths=world["deaths"] + 1, prisms=world["checkpoint_prisms"])
            yield from player.stand(8)
        else:
            yield from player.lean(heading)
            if move.kind == "e":
                world.set(edging=1, edge_time=0)
                for _ in player.balance(int(move.argument)):
                    world["edge_time"] += 1
                    yield None
                world.set(edging=0, total_edge_time=world["total_edge_time"] + world["edge_time"])
            yield from player.roll_back()

    def _patrol(self) -> Frames:
        darkcube = Roller(self._darkcube, other=True)
        while True:
            for heading in "xX":
                yield from darkcube.stand(20)
                for _ in range(DARKCUBE_BEAT):
                    yield from darkcube.step(heading)
