"""Keeping track of what the game's memory does not show."""

from typing import NamedTuple

from companion.game.layout import Action
from companion.game.tick import Tick
from companion.judge.exemptions import LONGEST_SPAN, Exemption, Misfit, is_balancing
from companion.judge.verdicts import AT_REST, BETWEEN_STEPS, IN_A_FALL, IN_MID_STEP, Belief, Stage, Verdict, Wall
from companion.judge.ways import Way
from companion.sim.constants import Constants
from companion.sim.rolling import phase_after_landing
from companion.sim.rules import Rule
from companion.sim.state import FIRST_HALF, FLAT, SECOND_HALF, Phase

LANDING_DROP = 30000
"""An angle that falls by more than this in a tick has landed: falling back is far slower."""


class PrismChance(NamedTuple):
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
        if certain and not refilled and old.values.prism_boost_timer >= constants.boost_length - 1:
            return NO_PRISM  # the tick before may have shown it, right after another
        timer_ran_on = new.span == 1 and seen.prism_boost_timer == old.values.prism_boost_timer - 1
        return PrismChance(certain or not timer_ran_on, certain, due)
    full = constants.boost_length - new.span <= seen.prism_boost_timer <= constants.boost_length
    if refilled and (seen.steps_since_last_prism == 0 or full):
        return PrismChance(new.prisms_gained_next != 0, awaits_the_next_count=True)
    return NO_PRISM


def places_in_a_step(old: Tick, new: Tick, belief: Belief) -> list[tuple[Stage, Phase]]:
    """Where the old tick may have left the cube, the likeliest first."""
    places: list[tuple[Stage, Phase]]
    if belief.stage is not IN_MID_STEP:
        places = [(belief.stage, FLAT)]
        if belief.phase_is_sure:
            return places
    elif belief.phase_is_sure and (belief.phase is SECOND_HALF or old.action == new.action):
        return [(IN_MID_STEP, belief.phase)]
    else:
        places = [(IN_MID_STEP, belief.phase)]
    phases = [FIRST_HALF if tick.climbing else FLAT for tick in (new, old)]
    if not belief.phase_is_sure:
        phases.append(SECOND_HALF)
    return list(dict.fromkeys(places + [(IN_MID_STEP, phase) for phase in phases]))


def at_first_sight(new: Tick) -> Belief:
    """Of a rolling cube whose past is not known."""
    falling_back = new.values.angle_speed < 0
    return Belief(
        stage=_stage_by_values(new),
        phase=FIRST_HALF if new.climbing else FLAT,
        phase_is_sure=False,
        controls=None if falling_back else new.controls,
        let_go=True,
        # It may be on a wall already.
        wall=Wall.SLIPPED_BACK if new.climbing else Wall.NO,
    )


def when_not_rolling(old: Tick, new: Tick, belief: Belief) -> Belief:
    prisms_due = 0
    if new.span and not new.respawned and not belief.prisms_due:
        counted, shown = new.prisms_gained > 0, timer_rose(old, new)
        if shown and not counted:
            prisms_due = -1
        elif counted and not shown and (new.span == 1 or _gap_hid_no_prism(old, new)):
            prisms_due = 1
    if new.action == Action.STANDING and belief.stage is IN_A_FALL:
        # The tick in which a fall ends may show as standing, and yet be no stop.
        return Belief(controls=belief.controls, kept_speed=old.values.speed or belief.kept_speed, prisms_due=prisms_due)
    if new.action != Action.FALLING:
        return Belief(controls=belief.controls, prisms_due=prisms_due)
    if new.respawned:
        return Belief(IN_A_FALL)
    kept_speed = 0 if new.values.speed else old.values.speed or belief.kept_speed
    return Belief(IN_A_FALL, controls=belief.controls, kept_speed=kept_speed, prisms_due=prisms_due)


def _gap_hid_no_prism(old: Tick, new: Tick) -> bool:
    return new.span <= LONGEST_SPAN and not _refilled(old, new)


def after_a_match(way: Way, old: Tick, new: Tick, belief: Belief, prism: PrismChance) -> Belief:
    same_step = belief.stage is IN_MID_STEP and new.span == 1
    controls = belief.controls
    push_began = way.pushed and (not same_step or belief.let_go)
    if way.pushed:
        # A key's byte can change a tick before the game acts on it, so in mid-step a change must last.
        lasted = new.controls == old.controls
        caught_up = belief.push_just_began and bool(new.controls.keys)
        if push_began or controls is None or lasted or caught_up:
            controls = new.controls
    elif new.span > 1:
        controls = None

    # Rolling straight on from a landing takes no new key.
    controls_may_lag = belief.stage is not BETWEEN_STEPS or belief.let_go or way.rule is Rule.TURN
    mid_step = way.stage is IN_MID_STEP
    phase = phase_after_landing(way.phase) if way.landed else way.phase
    return Belief(
        stage=way.stage,
        phase=phase if mid_step else FLAT,
        # Until it lands, a climb's second half can pass for a flat step or for the first half.
        phase_is_sure=way.landed or not mid_step or (belief.phase_is_sure and new.span == 1),
        controls=controls,
        let_go=not way.pushed,
        kept_speed=way.kept_speed,
        wall=belief.wall if mid_step and not way.landed and way.phase is FIRST_HALF else Wall.NO,
        balancing=is_balancing(old, new, belief),
        prisms_due=prism.left(way.prism),
        push_just_began=push_began and controls_may_lag,
    )


def seen_landing(case: Misfit, closest: Way) -> bool:
    if case.plainly_pushed and case.new.values.angle_speed == case.predicted.angle_speed:
        return closest.landed
    return angle_dropped(case.old, case.new)


def angle_dropped(old: Tick, new: Tick) -> bool:
    return old.rolling and old.values.angle - new.values.angle > LANDING_DROP


def after_a_misfit(case: Misfit, closest: Way, exemption: Exemption | None, prism: PrismChance) -> Belief:
    """The game's own values are taken up again, so that a fault is reported once."""
    old, new, belief = case.old, case.new, case.belief
    verdict = exemption.verdict if exemption else Verdict.MISMATCH
    stage, phase, wall = _stage_by_values(new), closest.phase, Wall.NO
    if verdict in (Verdict.HANGING_ON_A_WALL, Verdict.SINKING_DOWN_A_WALL) and stage is IN_MID_STEP:
        phase, wall = FIRST_HALF, Wall.HUNG if new.span == 1 else Wall.SLIPPED_BACK
    elif verdict is Verdict.ROLLING_BACK and new.values.angle > old.values.angle:
        phase, wall = FIRST_HALF, Wall.SLIPPED_BACK
    elif seen_landing(case, closest):
        stage = IN_MID_STEP if phase is FIRST_HALF else BETWEEN_STEPS
        phase = phase_after_landing(phase)

    still_in_second_half = belief.phase is phase is SECOND_HALF and stage is IN_MID_STEP and not closest.landed
    let_go = verdict in (Verdict.ROLLING_BACK, Verdict.KEY_LET_GO, Verdict.ANOTHER_KEY_PRESSED)
    began_a_step = belief.stage is not IN_MID_STEP or new.span > 1
    controls = new.controls if began_a_step and not let_go else belief.controls
    return Belief(
        stage=stage,
        phase=phase,
        phase_is_sure=still_in_second_half and belief.phase_is_sure and not exemption and new.span == 1,
        controls=controls,
        let_go=let_go or wall is not Wall.NO,
        kept_speed=0 if new.values.speed else old.values.speed or belief.kept_speed,
        wall=wall,
        balancing=is_balancing(old, new, belief),
        prisms_due=prism.left(closest.prism or timer_rose(old, new)) if prism.possible or prism.due else 0,
        expected=None if exemption else case.predicted,
        push_just_began=began_a_step and not let_go,
    )


def _stage_by_values(tick: Tick) -> Stage:
    if tick.values.angle != 0:
        return IN_MID_STEP
    return BETWEEN_STEPS if tick.values.angle_speed else AT_REST
