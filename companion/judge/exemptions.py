"""Why the published rules cannot be held against a tick.

Each reason rests on the game's state. That the numbers differ is never enough.
"""

from collections.abc import Callable
from typing import NamedTuple

from companion.game.layout import Action, Screen
from companion.game.tick import Controls, Tick
from companion.judge.verdicts import AT_REST, BETWEEN_STEPS, IN_A_FALL, IN_MID_STEP, Belief, Verdict, Wall
from companion.sim.constants import Constants
from companion.sim.rolling import has_tipped, roll_tick
from companion.sim.rules import Rule
from companion.sim.state import FIRST_HALF, SECOND_HALF, Cube, Phase, State

LONGEST_SPAN = 6
"""The rules are run across up to five missed ticks."""
NEAR_THE_TOP = 0.9
"""A cube at this share of the landing angle stands almost on end."""

_BY_ACTION: dict[int, Verdict] = {
    Action.STANDING: Verdict.STANDING,
    Action.FALLING: Verdict.FALLING,
    Action.SHRINKING: Verdict.RESIZING,
    Action.GROWING: Verdict.RESIZING,
}


def by_action(tick: Tick) -> Verdict:
    """For a tick in which the cube is not rolling."""
    return _BY_ACTION.get(tick.action, Verdict.UNKNOWN_ACTION)


def nothing_to_go_on(old: Tick, new: Tick) -> Verdict | None:
    """Why the rules cannot even be run from one tick to the other."""
    if new.span == 0 or not old.readable or (old.size == 0 and new.size != 0):
        return Verdict.FIRST_TICK_SEEN
    if new.respawned:
        return Verdict.RESPAWN
    if new.span > LONGEST_SPAN or (new.span > 1 and new.prisms_gained > 1):
        return Verdict.LONG_GAP
    if new.timer_advance == 0 and new.values == old.values:
        return Verdict.NOT_IN_PLAY
    return None


def is_balancing(old: Tick, new: Tick, belief: Belief) -> bool:
    # Players' logs show the edging flag in ordinary climbs too, so there it says nothing.
    if new.edging and not (new.climbing or old.climbing or belief.phase is SECOND_HALF):
        return True
    # Nothing says that the balance time is ever reset, so it counts only once it has moved in this step.
    same_step = belief.stage is IN_MID_STEP
    return new.balance_time != 0 and (new.balance_time != old.balance_time or (belief.balancing and same_step))


def shows_another_key(now: Controls, pushing: Controls | None) -> bool:
    if pushing is None:
        return False
    moved_stick = (now.input_axis, now.input_direction) != (pushing.input_axis, pushing.input_direction)
    return bool(now.keys - pushing.keys) or (moved_stick and now.input_axis != 0) or now.heading != pushing.heading


def shows_key_let_go(now: Controls, pushing: Controls | None) -> bool:
    """Of several keys that were down, one going up may be the key of the step before."""
    if pushing is None:
        return False
    return (bool(pushing.keys) and not now.keys) or now.input_axis != pushing.input_axis


class Misfit(NamedTuple):
    """A tick that no way explains."""

    old: Tick
    new: Tick
    belief: Belief
    cube: Cube
    constants: Constants
    phase: Phase
    predicted: State
    """By the published tick that came closest."""
    turned: bool
    plainly_pushed: bool
    """That tick gives all values but one, and no other way comes as close."""
    plainly_let_go: bool
    """Gravity alone gives all values but one, and no published tick comes as close."""


class Exemption(NamedTuple):
    verdict: Verdict
    failed: Rule | None = None
    """The rule, not a published one, that should have given the tick."""


def balancing(case: Misfit) -> Exemption | None:
    if case.belief.balancing or is_balancing(case.old, case.new, case.belief):
        return Exemption(Verdict.BALANCING_ON_AN_EDGE)
    return None


def on_a_wall(case: Misfit) -> Exemption | None:
    old, new = case.old.values, case.new.values
    # The wall may refuse the whole of the tick that would have gone over, and leave the cube where it was.
    at_the_top = _near_the_top(new, case.constants) or new.angle == old.angle
    mid_step = case.belief.stage is IN_MID_STEP
    was_on_it = mid_step and case.belief.wall is not Wall.NO
    has_met_it = mid_step and at_the_top and _held_back_by_a_wall(case)
    # Missed ticks of a climb can hide the top of the wall.
    gap_in_a_climb = case.new.span > 1 and (case.old.climbing or case.new.climbing)
    may_have_met_it = gap_in_a_climb and (not case.plainly_pushed or (at_the_top and new.angle != case.predicted.angle))
    if not (was_on_it or has_met_it or may_have_met_it):
        return None
    return Exemption(Verdict.HANGING_ON_A_WALL if at_the_top and new.speed else Verdict.SINKING_DOWN_A_WALL)


def _held_back_by_a_wall(case: Misfit) -> bool:
    old, new, predicted = case.old.values, case.new.values, case.predicted
    if not case.new.climbing or FIRST_HALF not in (case.phase, case.belief.phase):
        return False
    if roll_tick(old, case.cube, FIRST_HALF, case.constants).landed:
        return True
    if not _near_the_top(new, case.constants):
        return False
    stays_there = new.angle == old.angle and new.angle_speed == 0
    stopped_short = new.angle < predicted.angle and new.angle_speed != predicted.angle_speed
    return stays_there or (stopped_short and new.angle != old.angle + new.angle_speed)


def _near_the_top(values: State, constants: Constants) -> bool:
    return values.angle >= NEAR_THE_TOP * constants.landing_angle


def slipping_back(case: Misfit) -> Exemption | None:
    """From a climb's second half to the top of its first. Where exactly is not known."""
    old, new, constants = case.old.values, case.new.values, case.constants
    may_be_second_half = case.belief.phase is SECOND_HALF or (not case.belief.phase_is_sure and old.angle_speed < 0)
    if not may_be_second_half or not _near_the_top(new, constants):
        return None
    went_below_zero = case.predicted.angle == 0
    rolled_there = new.angle == old.angle + new.angle_speed or (case.plainly_pushed and not went_below_zero)
    return None if rolled_there or has_tipped(old.angle, SECOND_HALF, constants) else Exemption(Verdict.ROLLING_BACK)


def timer_stood_still(case: Misfit) -> Exemption | None:
    new = case.new
    # An unreadable screen shows as 0.
    if new.timer_advance != new.span and (new.span > 1 or new.screen not in (Screen.LEVEL, 0)):
        return Exemption(Verdict.NOT_IN_PLAY)
    return None


def after_resizing_or_an_unknown_action(case: Misfit) -> Exemption | None:
    before = None if case.old.rolling else by_action(case.old)
    if before is Verdict.UNKNOWN_ACTION:
        return Exemption(before)
    if before is not Verdict.RESIZING and case.old.size == case.new.size:
        return None
    # What resizing leaves of the movement is not known, but that cannot put one value alone wrong, unless it is speed.
    only_one_wrong = case.plainly_pushed and case.new.values.speed == case.predicted.speed
    return None if only_one_wrong and not case.old.rolling else Exemption(Verdict.RESIZING)


def began_from_other_values(case: Misfit) -> Exemption | None:
    """What a fall, a turn or a stop leaves of the speed and the angle speed is not published. The tick after is."""
    old, new = case.old.values, case.new.values
    stood_after_a_fall = (
        case.belief.stage is AT_REST and case.belief.kept_speed != 0 and case.old.action == Action.STANDING
    )
    if (case.belief.stage is IN_A_FALL or stood_after_a_fall) and not case.turned:
        exemption = Exemption(Verdict.AFTER_A_FALL, Rule.ROLL_ON)
    elif case.belief.stage in (BETWEEN_STEPS, IN_A_FALL) and case.turned:
        exemption = Exemption(
            Verdict.TURNING, Rule.TURN_ANGLE_SPEED if new.speed == case.predicted.speed else Rule.TURN
        )
    elif case.old.action == Action.STANDING and old.speed not in (0, case.constants.start_speed):
        exemption = Exemption(Verdict.AFTER_A_STOP, Rule.STOP)
    else:
        return None
    # Other starting values change several of the five together, unless the tick only shows them.
    shows_a_start = new.angle_speed == 0 and new.speed != case.predicted.speed
    return exemption if case.new.span > 1 or shows_a_start or not case.plainly_pushed else None


def key_let_go_or_changed(case: Misfit) -> Exemption | None:
    old, new, belief = case.old, case.new, case.belief
    if not old.rolling and new.span == 1:
        return None
    if belief.push_just_began and case.plainly_pushed and new.controls.keys:
        return None  # the key's byte has only caught up with the game
    if new.span == 1 and shows_another_key(new.controls, belief.controls):
        if belief.stage is not IN_MID_STEP:  # the other key may have begun a step of its own
            failed = Rule.ABANDON if belief.stage is AT_REST else Rule.TURN
            return None if case.plainly_pushed else Exemption(Verdict.ANOTHER_KEY_PRESSED, failed)
        tipped = has_tipped(old.values.angle, case.phase, case.constants)
        return Exemption(Verdict.ANOTHER_KEY_PRESSED, Rule.FINISH_STEP if tipped else Rule.ABANDON)
    if new.span == 1 and new.controls.keys and belief.controls == old.controls == new.controls:
        return None  # the step's key shows as held, whatever the values suggest
    # These are signs that the key was up a moment ago, so it may still be.
    hinted = (
        belief.let_go
        or old.values.angle_speed < 0
        or (old.rolling and belief.stage is AT_REST)
        or (belief.controls is not None and not belief.controls == old.controls == new.controls)
    )
    shown = case.plainly_let_go or shows_key_let_go(new.controls, belief.controls)
    if not shown and (case.plainly_pushed or not hinted):
        return None
    if old.values.angle_speed < 0 or (new.values.angle_speed <= 0 and new.values.angle <= old.values.angle):
        return Exemption(Verdict.ROLLING_BACK, Rule.FALL_BACK)
    return Exemption(Verdict.KEY_LET_GO, Rule.LET_GO)


EXEMPTIONS: tuple[Callable[[Misfit], Exemption | None], ...] = (
    slipping_back,
    on_a_wall,
    balancing,
    timer_stood_still,
    after_resizing_or_an_unknown_action,
    began_from_other_values,
    key_let_go_or_changed,
)
"""The first that applies names the reason."""


def exemption_for(case: Misfit) -> Exemption | None:
    return next(filter(None, (exemption(case) for exemption in EXEMPTIONS)), None)
