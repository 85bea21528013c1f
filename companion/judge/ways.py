"""Every way that the cube can have got from one held tick to the next, the likeliest first.

What the player did is hidden, and so are a few habits of the game. Each has few values, so all are tried.
"""

from collections.abc import Iterator
from typing import NamedTuple

from companion.judge.verdicts import AT_REST, BETWEEN_STEPS, IN_A_FALL, IN_MID_STEP, Stage
from companion.sim.constants import Constants
from companion.sim.rolling import (
    collect_prism,
    count_down,
    falling,
    has_tipped,
    phase_after_landing,
    restarted,
    roll_tick,
    standing,
)
from companion.sim.rules import Rule
from companion.sim.state import FIRST_HALF, FLAT, Cube, Phase, State


class Way(NamedTuple):
    """Where one way has led so far."""

    values: State
    """As memory would show them."""
    stage: Stage
    phase: Phase
    """Of the last tick. If that landed, the next is in another."""
    kept_speed: int = 0
    prism: bool = False
    idle_ticks: int = 0
    """Those with no movement. Whether the boost timer runs in them is not known."""
    landed: bool = False
    rule: Rule = Rule.ROLL
    pushed: bool = False
    """The last tick was the published one, with the step's key held."""
    began_from: State | None = None
    """What the last tick's update began from."""


class Scene(NamedTuple):
    """What all the ways between two ticks have in common."""

    cube: Cube
    constants: Constants
    new_steps: tuple[Phase, ...]
    """What a step that begins can be: flat, a climb, or either."""
    may_turn: bool
    must_turn: bool
    may_collect: bool


def ways(start: Way, ticks: int, scene: Scene) -> Iterator[Way]:
    """Those that take so many ticks."""
    if ticks == 1:
        return _with_any_prism(start, scene) if scene.may_collect else _one_tick(start, scene)
    return _across_a_gap(start, ticks, scene, set())


def _across_a_gap(way: Way, ticks: int, scene: Scene, tried: set[tuple[int, Way]]) -> Iterator[Way]:
    for then in _with_any_prism(way, scene, unseen=ticks > 1):
        if ticks == 1:
            yield then
            continue
        # Ways that differ only in how they got here have the same future.
        here = ticks, then._replace(rule=Rule.ROLL, pushed=False, began_from=None)
        if here not in tried:
            tried.add(here)
            yield from _across_a_gap(then, ticks - 1, scene, tried)


def _with_any_prism(way: Way, scene: Scene, *, unseen: bool = False) -> Iterator[Way]:
    """A prism may count before the tick's update, after it, or not in this tick."""
    if scene.may_collect and not way.prism:
        yield from _one_tick(_collected(way, scene), scene, unseen=unseen)
        for then in _one_tick(way, scene, unseen=unseen):
            yield _collected(then, scene)
    yield from _one_tick(way, scene, unseen=unseen)


def _collected(way: Way, scene: Scene) -> Way:
    return way._replace(values=collect_prism(way.values, scene.constants), prism=True)


def _one_tick(way: Way, scene: Scene, *, unseen: bool = False) -> Iterator[Way]:
    if way.stage is IN_MID_STEP:
        return _in_mid_step(way, scene, unseen)
    return _beginning_a_step(way, scene, unseen)


def _in_mid_step(way: Way, scene: Scene, unseen: bool) -> Iterator[Way]:
    values, constants = way.values, scene.constants
    phase = phase_after_landing(way.phase) if way.landed else way.phase

    if values.speed:
        held = _updated(way, values, phase, _published_rule(phase), scene)
        yield held
        if held.stage is AT_REST:
            yield from _back_at_rest(way, phase, Rule.FALL_BACK, scene, unseen)
    else:
        yield from _pushed_again_from_zero(way, phase, scene)

    let_go = _updated(way, values, phase, Rule.LET_GO, scene, key_held=False)
    yield let_go
    if values.speed and not unseen:
        yield let_go._replace(values=let_go.values._replace(speed=0), kept_speed=values.speed)
    if let_go.stage is AT_REST:
        yield from _back_at_rest(way, phase, Rule.FALL_BACK, scene, unseen)
    elif not has_tipped(values.angle, phase, constants):
        yield from _back_at_rest(way, phase, Rule.ABANDON, scene, unseen)

    if scene.must_turn and not has_tipped(values.angle, phase, constants):
        for new_step in scene.new_steps:
            yield from _setting_off(way, restarted(values, constants), new_step, Rule.ABANDON, scene)


def _beginning_a_step(way: Way, scene: Scene, unseen: bool) -> Iterator[Way]:
    values = way.values
    for phase in scene.new_steps:
        if way.stage is AT_REST:
            yield from _from_rest(way, phase, scene)
        elif way.stage is IN_A_FALL:
            yield from _after_a_fall(way, phase, scene)
        else:
            yield from _after_a_landing(way, phase, scene)

    # These show in the cube's action, so they are possible only in a tick that was not seen.
    if unseen:
        speed = 0 if way.stage is AT_REST else values.speed or way.kept_speed
        yield Way(standing(values), AT_REST, FLAT, prism=way.prism, idle_ticks=way.idle_ticks + 1)
        if speed:
            yield Way(
                falling(values), IN_A_FALL, FLAT, kept_speed=speed, prism=way.prism, idle_ticks=way.idle_ticks + 1
            )
    elif way.stage is AT_REST:  # abandoning a step may use a second tick
        yield from _back_at_rest(way, way.phase, Rule.ABANDON, scene, unseen)


def _from_rest(way: Way, phase: Phase, scene: Scene) -> Iterator[Way]:
    start = restarted(way.values, scene.constants)
    yield from _setting_off(way, start, phase, Rule.START, scene)
    if way.kept_speed:
        yield from _setting_off(way, start._replace(speed=way.kept_speed), phase, Rule.ROLL_ON, scene)
    if way.values.speed:  # it came back to angle 0 with the key held, or a stop does not reset speed
        yield _updated(way, way.values, phase, _published_rule(phase), scene)


def _after_a_fall(way: Way, phase: Phase, scene: Scene) -> Iterator[Way]:
    start = restarted(way.values, scene.constants)
    if speed := way.values.speed or way.kept_speed:
        rule = Rule.TURN if scene.must_turn else Rule.ROLL_ON
        yield from _setting_off(way, start._replace(speed=speed), phase, rule, scene)
    yield from _setting_off(way, start, phase, Rule.TURN if scene.must_turn else Rule.START, scene)


def _after_a_landing(way: Way, phase: Phase, scene: Scene) -> Iterator[Way]:
    values, constants = way.values, scene.constants
    if not scene.must_turn:
        if values.speed:
            yield _updated(way, values, phase, _published_rule(phase), scene)
        else:
            yield from _pushed_again_from_zero(way, phase, scene)
    if scene.may_turn:
        for speed in (constants.start_speed, values.speed or way.kept_speed):
            entry = restarted(values, constants)._replace(speed=speed)
            yield from _setting_off(way, entry, phase, Rule.TURN, scene)
            for angle in (values.angle, constants.start_angle):
                kept = entry._replace(angle=angle, angle_speed=values.angle_speed)
                yield from _setting_off(way, kept, phase, Rule.TURN, scene)


def _published_rule(phase: Phase) -> Rule:
    return Rule.ROLL if phase is FLAT else Rule.CLIMB


def _pushed_again_from_zero(way: Way, phase: Phase, scene: Scene) -> Iterator[Way]:
    """A game that shows no speed while the key is let go may go on from any of three."""
    for speed in (way.kept_speed, scene.constants.start_speed, 0):
        pushed = _updated(way, way.values._replace(speed=speed), phase, Rule.LET_GO, scene)
        if pushed.values.speed:  # with none it is still letting go
            yield pushed


def _updated(way: Way, entry: State, phase: Phase, rule: Rule, scene: Scene, *, key_held: bool = True) -> Way:
    values, landed, fell_back = roll_tick(entry, scene.cube, phase, scene.constants, key_held=key_held)
    stage = IN_MID_STEP
    if landed and phase is not FIRST_HALF:
        stage = BETWEEN_STEPS
    elif fell_back:
        stage = AT_REST
    kept_speed = 0 if key_held else way.kept_speed
    # By position, for speed: every tick comes through here.
    return Way(values, stage, phase, kept_speed, way.prism, way.idle_ticks, landed, rule, key_held, entry)


def _setting_off(way: Way, entry: State, phase: Phase, rule: Rule, scene: Scene) -> Iterator[Way]:
    """The first tick of a movement shows its first update, or the values that it starts from."""
    yield _updated(way, entry, phase, rule, scene)
    shown = entry._replace(prism_boost_timer=count_down(entry.prism_boost_timer))
    yield Way(
        shown,
        IN_MID_STEP,
        phase,
        prism=way.prism,
        idle_ticks=way.idle_ticks + 1,
        rule=rule,
        pushed=True,
        began_from=entry,
    )


def _back_at_rest(way: Way, phase: Phase, rule: Rule, scene: Scene, unseen: bool) -> Iterator[Way]:
    """Rest may show as zeros, as the start values, or with the old speed still in place."""
    zeros = Way(standing(way.values), AT_REST, phase, prism=way.prism, idle_ticks=way.idle_ticks + 1, rule=rule)
    yield zeros
    if not unseen:
        start_speed, start_angle = scene.constants.start_speed, scene.constants.start_angle
        for speed, angle in (start_speed, start_angle), (start_speed, 0), (way.values.speed or way.kept_speed, 0):
            yield zeros._replace(values=zeros.values._replace(speed=speed, angle=angle))
