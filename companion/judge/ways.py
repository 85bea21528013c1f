"""Every way that the cube can have got from one held tick to the next, the likeliest first.

What the player did is hidden, and so is what the level holds. Each has few values, so all are handed to the
simulation's own `move`. Nothing here knows what a move does.
"""

from collections.abc import Iterator
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from companion.level.model import Direction
from companion.sim.model import Model
from companion.sim.moves import A_BLOCK_AHEAD, OPEN, Around, Motion, begin, drop, move
from companion.sim.presses import FIRST_DIRECTION
from companion.sim.rolling import count_down
from companion.sim.state import FALLING, FIRST_HALF, FLAT, STANDING, Phase

A_HIGH_WALL = Around(ahead=True, above_ahead=True)
NO_FLOOR = Around(behind=True)
"""Stands for a fall among the things that can be around a cube."""


class Way(Struct, frozen=True):
    """Where one way has led so far, and what its last tick was given."""

    cube: Motion
    before: Motion
    around: Around
    model: Model
    keys: tuple[Direction | None, ...] = ()
    prism: bool = False
    idle_ticks: int = 0
    """Those with no movement. Whether the boost timer runs in them is not known."""
    waited: bool = False
    """The last tick only showed the values that its step starts from."""
    prism_after: bool = False
    """The last tick's prism came after its update."""

    @property
    def pushed(self) -> bool:
        """The last tick was the published one, with the step's key held."""
        key = self.keys[-1]
        return key is not None and (key is self.cube.direction or key is self.before.direction)

    @property
    def phase(self) -> Phase:
        """Of the last tick."""
        if self.before.in_step and (self.cube.direction is self.before.direction or not self.cube.direction):
            return self.before.phase
        return FIRST_HALF if self.around.ahead else FLAT

    def by(self, model: Model) -> "Way":
        """The same with its last tick played by another model."""
        cube = _played(self.before, self.keys[-1], self.around, model, self.waited)
        return replace(self, cube=cube.with_prism(model) if self.prism_after else cube, model=model)


class Scene(Struct, frozen=True):
    """What all the ways between two ticks have in common."""

    model: Model
    heading: Direction | None
    climbing: bool
    may_collect: bool
    another_key: bool | None
    """Whether the controls show another key, or the step's own let go. None if they show neither."""
    key_down: bool
    varied: bool = False
    """The rules' other alternatives are tried too."""


def ways(start: Motion, ticks: int, scene: Scene) -> Iterator[Way]:
    """Those that take so many ticks."""
    way = Way(start, start, OPEN, scene.model)
    if ticks > 1:
        return _across_a_gap(way, ticks, scene, set())
    return _with_any_prism(way, scene, False) if scene.may_collect else _one_tick(way, scene, False)


def _across_a_gap(way: Way, ticks: int, scene: Scene, tried: set[object]) -> Iterator[Way]:
    for then in _with_any_prism(way, scene, True):
        if ticks == 1:
            yield then
        # Ways that differ only in how they got here have the same future.
        elif (here := (ticks, replace(then.cube, rules=()), then.prism, then.idle_ticks)) not in tried:
            tried.add(here)
            yield from _across_a_gap(then, ticks - 1, scene, tried)


def _with_any_prism(way: Way, scene: Scene, in_a_gap: bool) -> Iterator[Way]:
    """A prism may count before the tick's update, after it, or not in this tick."""
    if scene.may_collect and not way.prism:
        yield from _one_tick(replace(way, cube=way.cube.with_prism(scene.model), prism=True), scene, in_a_gap)
        for then in _one_tick(way, scene, in_a_gap):
            yield replace(then, cube=then.cube.with_prism(scene.model), prism=True, prism_after=True)
    yield from _one_tick(way, scene, in_a_gap)


def _one_tick(way: Way, scene: Scene, in_a_gap: bool) -> Iterator[Way]:
    before, model = way.cube, scene.model
    for key, around, waited in _inputs(before, scene, in_a_gap):
        cube = _played(before, key, around, model, waited)
        idle = waited or cube.doing is STANDING or cube.doing is FALLING
        then = Way(cube, before, around, model, (*way.keys, key), way.prism, way.idle_ticks + idle, waited)
        yield then
        if scene.varied:
            for variant in _variants(cube, model, only_accepted=in_a_gap):
                yield replace(then.by(variant), idle_ticks=way.idle_ticks + (idle or key is None))


def _played(cube: Motion, key: Direction | None, around: Around, model: Model, waited: bool) -> Motion:
    if around is NO_FLOOR:
        return drop(cube)
    if waited and key:
        cube = begin(cube, key, around, model)
        return cube.with_state(cube.state._replace(prism_boost_timer=count_down(cube.state.prism_boost_timer)))
    return move(cube, key, around, model)


def _inputs(cube: Motion, scene: Scene, in_a_gap: bool) -> Iterator[tuple[Direction | None, Around, bool]]:
    """A key, what is around the cube, and whether the tick only shows the start of a step."""
    shown = scene.heading or cube.direction or FIRST_DIRECTION
    around = A_BLOCK_AHEAD if scene.climbing else OPEN
    if cube.in_step and cube.direction:
        let_go = scene.another_key is False or (cube.is_let_go and scene.another_key is None and not scene.key_down)
        if let_go:
            yield None, OPEN, False
        yield cube.direction, OPEN, False
        another = shown if shown is not cube.direction else shown.to_the_right()
        if scene.another_key:
            yield another, around, False
        if not let_go:
            yield None, OPEN, False
        if not scene.another_key and (scene.another_key is None or scene.varied or in_a_gap):
            yield another, around, False
        if cube.phase is FIRST_HALF and cube.state.angle_speed < 0:
            yield None, A_HIGH_WALL, False
        return

    keys = dict.fromkeys((shown, cube.direction or shown, shown.to_the_right())) if in_a_gap else (shown,)
    for key, each in product(keys, (OPEN, A_BLOCK_AHEAD) if in_a_gap else (around,)):
        yield key, each, False
        if key is not cube.direction or cube.doing is FALLING:
            yield key, each, True
    if cube.direction:
        yield None, NO_FLOOR, False
    yield None, OPEN, False


def _variants(cube: Motion, model: Model, *, only_accepted: bool) -> list[Model]:
    """The model with every other choice of the rules that the cube's last tick used."""

    def make() -> list[Model]:
        models = [model]
        for rule in cube.rules:
            others = [
                each.name
                for each in rule.alternatives
                if each is not model.chosen(rule) and (model.accepts(rule, each.name) or not only_accepted)
            ]
            models += [each.choosing(rule, name) for name in others for each in models]
        return models[1:]

    return model.remembered((cube.rules, only_accepted), make)
