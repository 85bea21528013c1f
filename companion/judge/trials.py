"""What a matching tick says of the rules that are not published."""

from companion.game.layout import Action
from companion.game.tick import Tick
from companion.judge.exemptions import shows_another_key, shows_key_let_go
from companion.judge.verdicts import AT_REST, IN_A_FALL, IN_MID_STEP, Belief, Trial
from companion.judge.ways import Scene, Way
from companion.sim.rolling import has_tipped, roll_tick
from companion.sim.rules import Rule
from companion.sim.state import MINICUBE


def rule_of(way: Way, old: Tick, new: Tick, belief: Belief, scene: Scene) -> Rule:
    """Several rules give the same values. The controls say which of them it was."""
    if way.pushed:
        return way.rule
    another_key = shows_another_key(new.controls, belief.controls)
    if way.stage is AT_REST:
        return Rule.ABANDON if another_key or belief.stage is AT_REST else Rule.FALL_BACK
    if another_key and has_tipped(old.values.angle, way.phase, scene.constants):
        return Rule.FINISH_STEP
    return Rule.LET_GO


def trials_of(way: Way, rule: Rule, old: Tick, new: Tick, belief: Belief, scene: Scene) -> tuple[Trial, ...]:
    if new.span > 1:
        return ()
    if rule is Rule.ROLL or rule is Rule.CLIMB:
        if old.action == Action.STANDING:  # it stood, and went on with the speed that it had
            return (Trial(Rule.STOP, False),)
        return () if new.controls == belief.controls else _pushed_on_regardless(way, old, new, belief, scene)
    if rule is Rule.ABANDON and belief.stage is AT_REST:
        return ()  # its second tick
    if not way.pushed or rule is Rule.ABANDON:
        return (Trial(rule, True),)

    # The rest begin a step. A minicube's speed is the same whatever it began with.
    assert way.began_from
    speed_tells = scene.cube is not MINICUBE
    speed_was_reset = way.began_from.speed == scene.constants.start_speed
    had_speed = speed_tells and (old.values.speed or belief.kept_speed) not in (0, scene.constants.start_speed)
    if rule is Rule.TURN and belief.stage is IN_A_FALL:
        return ()  # the fall or the turn may have reset either value
    if rule is Rule.TURN:
        of_angle_speed = Trial(Rule.TURN_ANGLE_SPEED, way.began_from.angle_speed == 0)
        return (Trial(Rule.TURN, speed_was_reset), of_angle_speed) if had_speed else (of_angle_speed,)
    if belief.stage is IN_A_FALL or rule is Rule.ROLL_ON:
        return (Trial(Rule.ROLL_ON, not speed_was_reset),) if had_speed else ()
    if rule is Rule.START and speed_tells and belief.controls is not None:
        return (Trial(Rule.STOP, True),)
    return ()


def _pushed_on_regardless(way: Way, old: Tick, new: Tick, belief: Belief, scene: Scene) -> tuple[Trial, ...]:
    """The published tick ran although the controls have shown for two ticks that its key is not the one held."""
    if belief.stage is not IN_MID_STEP or belief.let_go or belief.push_just_began or new.controls != old.controls:
        return ()
    if roll_tick(old.values, scene.cube, way.phase, scene.constants, key_held=False).state == way.values:
        return ()  # near the angle-speed limit the key makes no difference
    if shows_another_key(new.controls, belief.controls):
        tipped = has_tipped(old.values.angle, way.phase, scene.constants)
        return (Trial(Rule.FINISH_STEP if tipped else Rule.ABANDON, False),)
    return (Trial(Rule.LET_GO, False),) if shows_key_let_go(new.controls, belief.controls) else ()
