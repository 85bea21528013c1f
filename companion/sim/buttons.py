"""Buttons, and the events that they set off."""

from msgspec.structs import replace

from companion.level.model import Button, ButtonMode, Event, EventKind, Level, Point
from companion.level.paths import FINE, covers, paths
from companion.level.places import places
from companion.sim import platforms, rules
from companion.sim.actor import Actor
from companion.sim.moves import Used
from companion.sim.world import ButtonState, PlatformRun, World, with_item

Outcome = tuple[World, Used]


def work_buttons(level: Level, world: World, cube: Actor) -> Outcome:
    """Presses those that a cube has come to, and releases those that it has left. `cube` is newer than the world's."""
    if not level.buttons:
        return world, ()
    before, the_other = world.things.occupied_buttons, world.player if cube.motion.scripted else world.other
    now = frozenset(index for each in (cube, the_other) if each for index in _under(level, world, each))
    if now == before:
        return world, ()
    world = replace(world, things=replace(world.things, occupied_buttons=now))
    used: Used = ()
    for action, indexes in ((_leave, before - now), (_press, now - before)):
        for index in sorted(indexes):
            world, more = action(level, world, index)
            used += more
    return world, used


def _under(level: Level, world: World, cube: Actor) -> list[int]:
    (x, y, _), z, where = cube.middle, cube.position.z, places(level)
    found = [] if z % FINE else list(where.buttons.get(Point(x // FINE, y // FINE, z // FINE), ()))
    if not where.platform_buttons:  # finding the platforms is costly
        return found
    for solid in platforms.over(level, world, x // FINE, y // FINE):
        if solid.platform in where.platform_buttons and solid.top.z == z and covers(solid.top, x, y):
            found += where.platform_buttons[solid.platform]
    return found


def _press(level: Level, world: World, index: int) -> Outcome:
    button, state = level.buttons[index], world.things.buttons[index]
    if state.down or not state.enabled or 0 < button.presses_allowed <= state.presses:
        return world, ()
    moved = [event.target for event in _events(level, button) if event.kind == EventKind.PLATFORM]
    before = tuple((each, _resting_clock(world, each)) for each in moved)
    world = _with_button(world, index, replace(state, down=True, presses=state.presses + 1, platforms_before=before))
    if button.parent is not None or button.siblings:
        return _press_in_sequence(level, world, index), (rules.BUTTON, rules.SEQUENCE)
    return _set_off(level, world, button), (rules.BUTTON,)


def _resting_clock(world: World, platform: int) -> int:
    run = world.things.platforms[platform]
    return platforms.clock(run, world.tick) if run.until is None else run.until


def _press_in_sequence(level: Level, world: World, index: int) -> World:
    parent = level.buttons[index].parent
    first = index if parent is None else parent
    members = [each for each, button in enumerate(level.buttons) if first in (each, button.parent)]
    waiting = [each for each in members if not world.things.buttons[each].down]
    if not waiting:
        for each in members:
            world = _set_off(level, world, level.buttons[each])
    elif level.buttons[index].in_order and waiting[0] < index:
        for each in members:
            world = _with_button(world, each, replace(world.things.buttons[each], down=False))
    return world


def _leave(level: Level, world: World, index: int) -> Outcome:
    button, state = level.buttons[index], world.things.buttons[index]
    if not state.down or (button.mode == ButtonMode.STAYS_DOWN and not button.presses_allowed):
        return world, ()
    world = _with_button(world, index, replace(state, down=False))
    if button.mode != ButtonMode.UNDOES_WHEN_LEFT:
        return world, ()
    runs = list(world.things.platforms)
    for platform, clock in state.platforms_before:
        runs[platform] = platforms.sent_back(paths(level)[platform], runs[platform], world.tick, clock)
    for event in _events(level, button):
        if event.kind == EventKind.BUTTON:
            world = _enable(world, event.target, enabled=bool(event.amount))
    return _with_platforms(world, runs), (rules.UNDO,)


def _events(level: Level, button: Button) -> list[Event]:
    """Those of its events that act on something which the level has: a file can name things that it does not hold."""
    counts: dict[int, int] = {EventKind.BUMPER: len(level.bumpers), EventKind.BUTTON: len(level.buttons)}
    counts[EventKind.PLATFORM] = len(level.platforms)
    events = [level.events[index] for index in button.events if index < len(level.events)]
    return [
        event
        for event in events
        if 0 <= event.target < counts.get(event.kind, 0)
        and (event.kind != EventKind.PLATFORM or level.platforms[event.target].waypoints)
    ]


def _set_off(level: Level, world: World, button: Button) -> World:
    runs = list(world.things.platforms)  # one button can start fifty
    for kind, target, amount in _events(level, button):
        if kind == EventKind.PLATFORM:
            runs[target] = platforms.sent_on(paths(level)[target], runs[target], world.tick, amount)
        elif kind == EventKind.BUTTON:
            world = _enable(world, target, enabled=not amount)
        else:
            fired = with_item(world.things.bumpers, target, world.tick if amount else None)
            world = replace(world, things=replace(world.things, bumpers=fired))
    return _with_platforms(world, runs)


def _enable(world: World, index: int, *, enabled: bool) -> World:
    state = world.things.buttons[index]
    return _with_button(world, index, replace(state, enabled=enabled, down=state.down and not enabled))


def _with_button(world: World, index: int, state: ButtonState) -> World:
    return replace(world, things=replace(world.things, buttons=with_item(world.things.buttons, index, state)))


def _with_platforms(world: World, runs: list[PlatformRun]) -> World:
    return replace(world, things=replace(world.things, platforms=tuple(runs)))
