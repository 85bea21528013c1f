"""How a simulated cube moves. Each generator yields once for each tick that it plays."""

from collections.abc import Iterator

from companion.demo.course import HEADINGS
from companion.demo.objects import QUARTER_TURN, CubeObject
from companion.game.layout import BLOCK_LENGTH, MINI_SIZE, Action
from companion.sim.constants import PUBLISHED
from companion.sim.rolling import at_rest, count_down, roll_tick
from companion.sim.state import Cube, Phase

CLIMBING_DIRECTIONS = 4
RESIZE_TICKS = 8
WOBBLE = (900, 300, -300, -900, -300, 300)
"""Angle speeds while balancing. They are invented: nothing is published about it."""


class Roller:
    def __init__(self, cube: CubeObject, *, other: bool = False) -> None:
        self.cube = cube
        self._other = other

    def step(self, heading: str, *, climb: bool = False) -> Iterator[bool]:
        """Yields whether the cube has arrived."""
        _, dx, dy = HEADINGS[heading]
        self._press(heading, Action.CLIMBING if climb else Action.MOVING)
        for first_half in (True, False) if climb else (False,):
            landed = False
            while not landed:
                landed = self._update(first_half=first_half, second_half=climb and not first_half)
                self.cube["climb_time"] = self.cube["climb_time"] + 1 if climb else 0
                if landed:
                    length = self.cube["step_length"]
                    self.cube.shift(*((0, 0, length) if first_half else (dx * length, dy * length, 0)))
                    self.cube["total_steps"] += 1
                self.cube.tilt(dx, dy, self.cube["angle"])
                yield landed and not first_half

    def stand(self, ticks: int) -> Iterator[None]:
        for _ in range(ticks):
            self._rest(Action.STANDING)
            yield

    def fall(self, blocks: int) -> Iterator[None]:
        left, speed = blocks * BLOCK_LENGTH, 0
        while left:
            self._rest(Action.FALLING)
            speed = min(speed + 3, left)
            left -= speed
            self.cube["fall_speed"] = speed * bool(left)
            self.cube.shift(0, 0, -speed)
            self.cube.tilt(1, 0, 0)
            yield

    def resize(self, *, grow: bool) -> Iterator[None]:
        size = 1 if grow else MINI_SIZE
        for _ in range(RESIZE_TICKS):
            self._rest(Action.GROWING if grow else Action.SHRINKING)
            self.cube["render_size"] += -1024 if grow else 1024
            yield
        self.cube.set(size=size, step_length=BLOCK_LENGTH // size)

    def lean(self, heading: str) -> Iterator[None]:
        """The first ticks of a step that will not be finished."""
        self._press(heading, Action.MOVING)
        while self.cube["angle"] < PUBLISHED.tipping_angle // 3:
            self._update()
            yield

    def balance(self, ticks: int) -> Iterator[None]:
        for held in range(1, ticks + 1):
            self._drift(WOBBLE[held % len(WOBBLE)])
            self.cube["balance_time"] = held
            yield
        self.cube["balance_time"] = 0

    def roll_back(self) -> Iterator[None]:
        self.cube.set(input_axis=0, input_direction=-1)
        angle_speed = 0
        while self.cube["angle"] + (angle_speed := angle_speed - PUBLISHED.gravity) > 0:
            self._drift(angle_speed)
            yield
        yield from self.stand(2)

    def _press(self, heading: str, action: Action) -> None:
        cube, (direction, dx, dy) = self.cube, HEADINGS[heading]
        if cube["action"] not in (Action.MOVING, Action.CLIMBING):
            cube.state = at_rest(cube["steps_since_last_prism"], cube["prism_boost_timer"])
        self._act(action, direction + CLIMBING_DIRECTIONS * (action is Action.CLIMBING))
        cube.set(input_axis=1 if dx else 2, input_direction=dx + dy)

    def _act(self, action: Action, direction: int) -> None:
        cube = self.cube
        if (action, direction) != (cube["action"], cube["direction"]):
            cube.set(last_action=cube["action"], last_direction=cube["direction"])
            cube.set(action=action, direction=direction)

    def _update(self, *, first_half: bool = False, second_half: bool = False) -> bool:
        cube = self.cube
        kind = Cube.OTHER if self._other else Cube.MINI if cube["size"] == MINI_SIZE else Cube.NORMAL
        cube.state, landed, _ = roll_tick(cube.state, kind, Phase(first_half + 2 * second_half))
        cube["step_progress"] = cube["angle"] * cube["step_length"] // QUARTER_TURN
        return bool(landed)

    def _drift(self, angle_speed: int) -> None:
        cube = self.cube
        cube.set(angle=cube["angle"] + angle_speed, angle_speed=angle_speed)
        cube["prism_boost_timer"] = count_down(cube["prism_boost_timer"])

    def _rest(self, action: Action) -> None:
        cube = self.cube
        self._act(action, 0)
        cube.set(speed=0, angle=0, angle_speed=0, step_progress=0, input_axis=0, input_direction=-1)
        cube["prism_boost_timer"] = count_down(cube["prism_boost_timer"])
