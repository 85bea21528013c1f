"""Why the published rules cannot be held against a tick.

Each reason rests on the game's state. That the numbers differ is never enough.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec import Struct

from companion.game.layout import Action, Screen
from companion.game.tick import Tick
from companion.judge.verdicts import Belief, Verdict, Wall
from companion.judge.ways import Way
from companion.sim import rules
from companion.sim.constants import Constants
from companion.sim.rolling import has_tipped, roll_tick
from companion.sim.rules import Rule
from companion.sim.state import FALLING, FIRST_HALF, SECOND_HALF, State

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
    if new.edging and not (new.climbing or old.climbing or belief.cube.phase is SECOND_HALF):
        return True
    # Nothing says that the balance time is ever reset, so it counts only once it has moved in this step.
    return new.balance_time != 0 and (
        new.balance_time != old.balance_time or (belief.balancing and belief.cube.in_step)
    )


def key_change(new: Tick, belief: Belief) -> bool | None:
    """True if the controls show another key than the step's, False if they show it let go, and else None."""
    now, pushing = new.controls, belief.controls
    if belief.keys_show and not now.keys:
        return False
    if pushing is None or now == pushing:
        return None
    moved_stick = (now.input_axis, now.input_direction) != (pushing.input_axis, pushing.input_direction)
    turned = now.heading is not None and now.heading is not pushing.heading
    if now.keys - pushing.keys or (moved_stick and now.input_axis != 0) or turned:
        return True
    # Of several keys that were down, one going up may be the key of the step before.
    return False if (pushing.keys and not now.keys) or now.input_axis != pushing.input_axis else None


class Misfit(Struct, frozen=True):
    """A tick that no way explains."""

    old: Tick
    new: Tick
    belief: Belief
    constants: Constants
    closest: Way
    """Of the ways with the key held."""
    predicted: State
    """By that way."""
    loose: Way
    """The likeliest way without the step's key. Between steps there is none, and this is `closest`."""
    plainly_pushed: bool
    """`closest` gives all values but one, and no other way comes as close."""
    plainly_let_go: bool
    """Gravity alone gives all values but one, and no published tick comes as close."""


class Exemption(NamedTuple):
    verdict: Verdict
    way: Way
    """What the player most likely did."""
    failed: Rule[Any] | None = None
    """The rule, not a published one, that should have given the tick."""


def balancing(case: Misfit) -> Exemption | None:
    if case.belief.balancing or is_balancing(case.old, case.new, case.belief):
        return Exemption(Verdict.BALANCING_ON_AN_EDGE, case.closest)
    return None


def on_a_wall(case: Misfit) -> Exemption | None:
    old, new = case.old.values, case.new.values
    # The wall may refuse the whole of the tick that would have gone over, and leave the cube where it was.
    at_the_top = _near_the_top(new, case.constants) or new.angle == old.angle
    mid_step = case.belief.cube.in_step
    was_on_it = mid_step and case.belief.wall is not Wall.NO
    has_met_it = mid_step and at_the_top and _held_back_by_a_wall(case)
    # Missed ticks of a climb can hide the top of the wall.
    gap_in_a_climb = case.new.span > 1 and (case.old.climbing or case.new.climbing)
    may_have_met_it = gap_in_a_climb and (not case.plainly_pushed or (at_the_top and new.angle != case.predicted.angle))
    if not (was_on_it or has_met_it or may_have_met_it):
        return None
    held = bool(case.new.controls.keys) if case.belief.keys_show else new.angle >= old.angle
    verdict = Verdict.HANGING_ON_A_WALL if at_the_top and new.speed else Verdict.SINKING_DOWN_A_WALL
    return Exemption(verdict, case.closest if held else case.loose)


def _held_back_by_a_wall(case: Misfit) -> bool:
    old, new, predicted = case.old.values, case.new.values, case.predicted
    if not case.new.climbing or FIRST_HALF not in (case.closest.phase, case.belief.cube.phase):
        return False
    if roll_tick(old, case.closest.cube.kind, FIRST_HALF, case.constants).landed:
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
    may_be_second_half = case.belief.cube.phase is SECOND_HALF or (
        not case.belief.phase_is_sure and old.angle_speed < 0
    )
    if not may_be_second_half or not _near_the_top(new, constants):
        return None
    went_below_zero = rules.HANG_VALUES in case.closest.cube.rules or case.predicted.angle == 0
    rolled_there = new.angle == old.angle + new.angle_speed or (case.plainly_pushed and not went_below_zero)
    if rolled_there or has_tipped(old.angle, SECOND_HALF, constants):
        return None
    return Exemption(Verdict.ROLLING_BACK, case.closest if case.new.controls.keys else case.loose)


def timer_stood_still(case: Misfit) -> Exemption | None:
    new = case.new
    # An unreadable screen shows as 0.
    if new.timer_advance != new.span and (new.span > 1 or new.screen not in (Screen.LEVEL, 0)):
        return Exemption(Verdict.NOT_IN_PLAY, case.closest)
    return None


def after_resizing_or_an_unknown_action(case: Misfit) -> Exemption | None:
    before = None if case.old.rolling else by_action(case.old)
    if before is Verdict.UNKNOWN_ACTION:
        return Exemption(before, case.closest)
    if before is not Verdict.RESIZING and case.old.size == case.new.size:
        return None
    # What resizing leaves of the movement is not known, but that cannot put one value alone wrong, unless it is speed.
    only_one_wrong = case.plainly_pushed and case.new.values.speed == case.predicted.speed
    return None if only_one_wrong and not case.old.rolling else Exemption(Verdict.RESIZING, case.closest)


def began_from_other_values(case: Misfit) -> Exemption | None:
    """What a fall, a turn or a stop leaves of the speed and the angle speed is not published. The tick after is."""
    old, new, way = case.old, case.new.values, case.closest
    same_speed = new.speed == case.predicted.speed
    turned = case.belief.cube.direction not in (None, case.new.controls.heading) and case.new.controls.heading
    if turned and not case.belief.cube.in_step:
        exemption = Exemption(Verdict.TURNING, way, rules.TURN_ANGLE_SPEED if same_speed else rules.TURN)
    elif case.belief.cube.doing is FALLING:
        surely_fell_on = case.belief.controls and old.action != Action.STANDING  # or else it may have stopped
        exemption = Exemption(Verdict.AFTER_A_FALL, way, rules.ROLL_ON if surely_fell_on else None)
    elif old.action == Action.STANDING and (_stop_kept_speed(case) or (old.values.speed and not same_speed)):
        exemption = Exemption(Verdict.AFTER_A_STOP, way, rules.STOP)
    else:
        return None
    # Other starting values change several of the five together, unless the tick only shows them.
    shows_a_start = new.angle_speed == 0 and not same_speed
    return exemption if case.new.span > 1 or shows_a_start or not case.plainly_pushed else None


def _stop_kept_speed(case: Misfit) -> bool:
    """Whether a start's speed is off because of what the stop left, and not because of its acceleration."""
    constants, way = case.constants, case.closest
    extra = case.new.values.speed - case.predicted.speed
    if case.new.span > 1 and extra > 0 and case.belief.cube.kept_speed > constants.start_speed:
        return True  # the start may lie in the gap, where the last tick's way does not show it
    if rules.STOP not in way.cube.rules:
        return False
    if abs(extra) >= constants.acceleration[-1]:
        return True
    # A brief tap gains so little that even a quarter of it, if kept, is less than the smallest acceleration.
    gained_before_the_stop = way.before.kept_speed - constants.start_speed
    return 0 < gained_before_the_stop <= 4 * extra


def key_let_go_or_changed(case: Misfit) -> Exemption | None:
    old, new, belief = case.old, case.new, case.belief
    if not old.rolling and new.span == 1:
        return None
    if belief.push_just_began and case.plainly_pushed and new.controls.keys:
        return None  # the key's byte has only caught up with the game
    another_key = key_change(new, belief)
    failed = next((rule for rule in case.loose.cube.rules[:1] if rule.reason), None)
    if new.span == 1 and another_key:
        # Between steps the other key may have begun a step of its own.
        began = case.plainly_pushed and not belief.cube.in_step
        return None if began else Exemption(Verdict.ANOTHER_KEY_PRESSED, case.loose, failed)
    if new.span == 1 and new.controls.keys and belief.controls == old.controls == new.controls:
        return None  # the step's key shows as held, whatever the values suggest
    # These are signs that the key was up a moment ago, so it may still be.
    hinted = (
        belief.let_go
        or old.values.angle_speed < 0
        or (old.rolling and not belief.cube.direction)
        or (belief.controls is not None and not belief.controls == old.controls == new.controls)
    )
    shown = case.plainly_let_go or another_key is False
    if not shown and (case.plainly_pushed or not hinted):
        return None
    back = old.values.angle_speed < 0 or (new.values.angle_speed <= 0 and new.values.angle <= old.values.angle)
    return Exemption(Verdict.ROLLING_BACK if back else Verdict.KEY_LET_GO, case.loose, failed)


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
