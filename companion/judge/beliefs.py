"""Keeping track of what the game's memory does not show."""

from msgspec import Struct
from msgspec.structs import replace

from companion.game.layout import MINI_SIZE, Action
from companion.game.tick import Tick
from companion.judge.exemptions import LONGEST_SPAN, Exemption, Misfit, is_balancing
from companion.judge.showing import may_be_falling
from companion.judge.verdicts import NO_VALUES, Belief, Verdict, Wall
from companion.judge.ways import Way
from companion.sim import rules
from companion.sim.constants import Constants
from companion.sim.moves import Motion
from companion.sim.presses import FIRST_DIRECTION
from companion.sim.rolling import phase_after_landing
from companion.sim.state import CLIMBING, FALLING, FIRST_HALF, FLAT, LET_GO, ROLLING, SECOND_HALF, Phase, State

LANDING_DROP = 30000
"""An angle that falls by more than this in a tick has landed: falling back is far slower."""


class PrismChance(Struct, frozen=True):
    """Whether the cube took a prism in a tick. The world's count may move a tick before or after the cube's fields."""

    possible: bool = False
    certain: bool = False
    due: int = 0
    """Prisms that the world has counted by now, less those that the cube showed before this tick."""
    awaits_the_next_count: bool = False
    """The cube shows a prism that the world has not counted yet."""

    def left(self, taken: bool) -> int:
        """For `Belief.prisms_due`. A prism that did not show in its second tick is given up on."""
        if taken:
            return max(-1, min(self.due - 1, 1))
        return 0 if self.certain else max(0, min(self.due, 1))


NO_PRISM = PrismChance()


def timer_rose(old: Tick, new: Tick) -> bool:
    return new.values.prism_boost_timer > max(old.values.prism_boost_timer, 0)


def _refilled(old: Tick, new: Tick) -> bool:
    """The boost timer is higher than counting down would have left it."""
    return new.values.prism_boost_timer > max(old.values.prism_boost_timer - new.span, 0)


def prism_chance(old: Tick, new: Tick, belief: Belief, constants: Constants, other: bool) -> PrismChance:
    due = belief.prisms_due + max(new.prisms_gained, 0)
    seen = new.values
    refilled = _refilled(old, new)
    if due > 0:
        # The count is the world's: another cube took the prism only if its own timer shows it.
        if other:
            return PrismChance(refilled, due=due if new.prisms_gained else 0)
        certain = belief.prisms_due > 0
        if certain and not refilled and old.values.prism_boost_timer >= constants.boost_length - 2:
            return NO_PRISM  # one of the last two ticks may have shown it, while the timer was still full
        timer_ran_on = new.span == 1 and seen.prism_boost_timer == old.values.prism_boost_timer - 1
        return PrismChance(certain or not timer_ran_on, certain, due)
    full = constants.boost_length - new.span <= seen.prism_boost_timer <= constants.boost_length
    if refilled and (seen.steps_since_last_prism == 0 or full):
        return PrismChance(new.prisms_gained_next != 0, awaits_the_next_count=True)
    return NO_PRISM


def places_in_a_step(old: Tick, new: Tick, belief: Belief, other: bool) -> list[Motion]:
    """How the old tick may have left the cube, the likeliest first."""
    cube, mini = belief.cube, new.size == MINI_SIZE
    if cube.mini != mini or cube.scripted != other:
        cube = replace(cube, mini=mini, scripted=other)
    places = [cube]
    at_rest = Motion(NO_VALUES, mini=mini, scripted=other, kept_speed=cube.kept_speed, stopped_from=cube.direction)
    phases: list[Phase] = []
    action_changed = new.rolling and old.action != new.action
    if not belief.phase_is_sure or (cube.in_step and cube.phase is not SECOND_HALF and action_changed):
        phases = [FIRST_HALF if tick.climbing else FLAT for tick in (new, old)]
    if not belief.phase_is_sure:
        phases.append(SECOND_HALF)
    if (
        old.rolling
        and old.values.speed
        and not (old.values.angle or old.values.angle_speed)
        and cube.doing is not FALLING
    ):
        # The angle has gone below zero. With the key held the cube may keep its speed, or be at rest.
        places.append(at_rest)
        phases.append(FIRST_HALF if new.climbing else FLAT)
    elif cube.doing is FALLING and old.action == Action.STANDING:
        places.append(at_rest)
    if not phases:
        return places
    way = cube.direction or new.controls.heading or FIRST_DIRECTION
    doing = cube.doing if cube.in_step else ROLLING
    places += [replace(cube, doing=doing, direction=way, phase=phase, in_step=True) for phase in phases]
    return list(dict.fromkeys(places))


def _as_shown(tick: Tick, phase: Phase, *, let_go: bool, kept_speed: int = 0) -> Motion:
    """A rolling cube as its own values suggest."""
    if not (tick.values.angle or tick.values.angle_speed):
        return Motion(NO_VALUES, kept_speed=kept_speed)
    doing = LET_GO if let_go else ROLLING if phase is FLAT else CLIMBING
    in_step = tick.values.angle != 0
    way = tick.controls.heading or FIRST_DIRECTION
    return Motion(NO_VALUES, doing, way, phase if in_step else FLAT, in_step, not in_step, kept_speed=kept_speed)


def at_first_sight(new: Tick, belief: Belief) -> Belief:
    """Of a rolling cube whose past is not known."""
    return Belief(
        cube=_as_shown(new, FIRST_HALF if new.climbing else FLAT, let_go=not new.values.speed),
        phase_is_sure=False,
        controls=None if new.values.angle_speed < 0 else new.controls,
        keys_show=belief.keys_show,
        let_go=True,
        wall=Wall.SLIPPED_BACK if new.climbing else Wall.NO,  # it may be on a wall already
    )


def when_not_rolling(old: Tick, new: Tick, belief: Belief) -> Belief:
    prisms_due = 0
    if new.span and not new.respawned and not belief.prisms_due:
        counted, shown = new.prisms_gained > 0, timer_rose(old, new)
        if shown and not counted:
            prisms_due = -1
        elif counted and not shown and (new.span == 1 or _gap_hid_no_prism(old, new)):
            prisms_due = 1
    before, standing = belief.cube, new.action == Action.STANDING
    kept_speed = 0 if new.values.speed or new.respawned else old.values.speed or before.kept_speed
    # The tick in which a fall ends may show as standing, and yet be no stop.
    fall_ends = standing and old.action != Action.STANDING and before.doing is FALLING
    if new.action == Action.FALLING or fall_ends:
        # The first tick of a fall that shows as moving may have passed for a stop.
        direction = before.direction or (old.controls.heading if may_be_falling(old, before) else None)
        cube = Motion(NO_VALUES, FALLING, None if new.respawned else direction, kept_speed=kept_speed)
    else:
        cube = Motion(NO_VALUES, kept_speed=kept_speed if standing else 0, stopped_from=before.last_direction)
    # What a gap hides, or a fall whose start was not seen at a ledge, may have changed the speed.
    odd_fall = before.in_step if cube.doing is FALLING else new.descended
    seen = new.span == 1 and not new.respawned and not odd_fall
    return Belief(cube, True, belief.controls if seen else None, belief.keys_show, prisms_due=prisms_due)


def _gap_hid_no_prism(old: Tick, new: Tick) -> bool:
    return new.span <= LONGEST_SPAN and not _refilled(old, new)


def after_a_match(way: Way, old: Tick, new: Tick, belief: Belief, prism: PrismChance) -> Belief:
    before, cube, pushed = belief.cube, way.cube, way.pushed
    controls, keys_show = belief.controls, belief.keys_show or bool(new.controls.keys)
    push_began = pushed and (belief.let_go or not before.in_step or new.span > 1 or rules.ABANDON in cube.rules)
    if pushed:
        # A key's byte can change a tick before the game acts on it, so in mid-step a change must last.
        lasted = new.controls == old.controls
        caught_up = belief.push_just_began and bool(new.controls.keys)
        if push_began or controls is None or lasted or caught_up:
            controls = new.controls
        if lasted and not (new.controls.keys or push_began or belief.push_just_began):
            keys_show = False  # the player has taken up a pad or the mouse
    elif new.span > 1:
        controls = None

    direction = cube.direction
    if direction and (pushed or new.span > 1):
        direction = new.controls.heading or direction
    kept_speed = 0 if new.values.speed else cube.state.speed or cube.kept_speed
    # Rolling straight on from a landing takes no new key.
    controls_may_lag = not before.landed or belief.let_go or cube.rules[0] is rules.TURN
    return Belief(
        cube=replace(cube, state=NO_VALUES, direction=direction, kept_speed=kept_speed, rules=()),
        # Until it lands, a climb's second half can pass for a flat step or for the first half.
        phase_is_sure=cube.landed or not cube.in_step or (belief.phase_is_sure and new.span == 1),
        controls=controls,
        keys_show=keys_show,
        let_go=not pushed,
        wall=belief.wall if cube.phase is FIRST_HALF else Wall.NO,
        balancing=is_balancing(old, new, belief),
        prisms_due=prism.left(way.prism),
        push_just_began=push_began and controls_may_lag,
    )


def seen_landing(case: Misfit) -> bool:
    if case.plainly_pushed and case.new.values.angle_speed == case.predicted.angle_speed:
        return case.closest.cube.landed
    return angle_dropped(case.old, case.new)


def angle_dropped(old: Tick, new: Tick) -> bool:
    return old.rolling and old.values.angle - new.values.angle > LANDING_DROP


def after_a_misfit(case: Misfit, exemption: Exemption | None, errors: State | None, prism: PrismChance) -> Belief:
    """The game's own values are taken up again, so that a fault is reported once."""
    old, new, belief, closest = case.old, case.new, case.belief, case.closest
    verdict = exemption.verdict if exemption else Verdict.MISMATCH
    phase, wall, landed = closest.phase, Wall.NO, False
    if verdict in (Verdict.HANGING_ON_A_WALL, Verdict.SINKING_DOWN_A_WALL) and new.values.angle:
        phase, wall = FIRST_HALF, Wall.HUNG if new.span == 1 else Wall.SLIPPED_BACK
    elif verdict is Verdict.ROLLING_BACK and new.values.angle > old.values.angle:
        phase, wall = FIRST_HALF, Wall.SLIPPED_BACK
    else:
        landed = seen_landing(case)

    let_go = verdict in (Verdict.ROLLING_BACK, Verdict.KEY_LET_GO, Verdict.ANOTHER_KEY_PRESSED)
    began_a_step = not belief.cube.in_step or new.span > 1
    kept_speed = 0 if new.values.speed else old.values.speed or belief.cube.kept_speed
    cube = _as_shown(new, phase, let_go=let_go or not new.values.speed, kept_speed=kept_speed)
    direction = closest.cube.direction if not began_a_step else cube.direction
    if landed and (new.values.angle_speed or not exemption):
        phase = phase_after_landing(phase)
        doing = LET_GO if let_go else ROLLING
        cube = replace(cube, doing=doing, direction=direction, phase=phase, in_step=phase is SECOND_HALF, landed=True)
    elif cube.direction:
        cube = replace(cube, direction=direction or cube.direction)
    controls = new.controls if began_a_step and not let_go else belief.controls
    still_in_second_half = belief.cube.phase is cube.phase is SECOND_HALF and not closest.cube.landed
    return Belief(
        cube=cube,
        phase_is_sure=still_in_second_half and belief.phase_is_sure and not exemption and new.span == 1,
        controls=None if verdict is Verdict.BALANCING_ON_AN_EDGE else controls,  # any key may end a balance
        keys_show=belief.keys_show or bool(new.controls.keys),
        let_go=let_go or wall is not Wall.NO,
        wall=wall,
        balancing=is_balancing(old, new, belief),
        prisms_due=prism.left(closest.prism or timer_rose(old, new)) if prism.possible or prism.due else 0,
        errors=None if exemption else errors,
        push_just_began=began_a_step and not let_go,
    )
