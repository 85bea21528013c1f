"""The verdict on one tick of one cube, from the tick before it. `docs/verdicts.md` has a worked example."""

from collections.abc import Iterator
from operator import ne

from companion.game.layout import MINI_SIZE, Action
from companion.game.tick import Tick
from companion.judge import beliefs
from companion.judge.exemptions import Misfit, by_action, exemption_for, nothing_to_go_on
from companion.judge.trials import rule_of, trials_of
from companion.judge.verdicts import (
    AT_REST,
    IN_MID_STEP,
    Belief,
    Judgement,
    Miss,
    Move,
    Trial,
    Verdict,
    Wall,
)
from companion.judge.ways import Scene, Way, ways
from companion.sim.constants import PUBLISHED, STALE_STEPS, Constants
from companion.sim.rules import Rule
from companion.sim.state import FIRST_HALF, FLAT, MINICUBE, NORMAL_CUBE, OTHER_CUBE, SECOND_HALF, State

NOTHING_KNOWN = Belief()
_MOVE_WHEN_UNMODELLED = {
    Verdict.STANDING: Move.STANDING,
    Verdict.FALLING: Move.FALLING,
    Verdict.BALANCING_ON_AN_EDGE: Move.BALANCING,
    Verdict.ROLLING_BACK: Move.FALLING_BACK,
    Verdict.KEY_LET_GO: Move.LET_GO,
    Verdict.ANOTHER_KEY_PRESSED: Move.LET_GO,
    Verdict.HANGING_ON_A_WALL: Move.HANGING,
    Verdict.SINKING_DOWN_A_WALL: Move.SINKING,
    Verdict.TURNING: Move.TURNING,
}


def judge(
    old: Tick, new: Tick, belief: Belief = NOTHING_KNOWN, constants: Constants = PUBLISHED, *, other: bool = False
) -> Judgement:
    """`belief` is that of the old tick's judgement. `other` says that the cube is a holocube or darkcube."""
    if not new.readable:
        return Judgement(Verdict.UNREADABLE, Move.UNKNOWN, NOTHING_KNOWN)
    if other and new.size == 0 and new.action == Action.STANDING:
        return Judgement(Verdict.NO_SUCH_CUBE, Move.UNKNOWN, NOTHING_KNOWN)

    barrier = nothing_to_go_on(old, new)
    if not new.rolling:
        in_mid_step = belief.stage is IN_MID_STEP and belief.wall is not Wall.HUNG
        if new.action == Action.STANDING and in_mid_step and new.span == 1 and not barrier:
            return _judge_a_stop(old, new, belief, constants, other)
        return _unjudged(by_action(new), old, new, beliefs.when_not_rolling(old, new, belief))
    if barrier is Verdict.NOT_IN_PLAY:
        return _unjudged(barrier, old, new, belief)
    if barrier:
        return _unjudged(barrier, old, new, beliefs.at_first_sight(new))

    prism = beliefs.prism_chance(old, new, belief, constants, other)
    scene = _scene(new, belief, constants, other, prism.possible)
    misfits = []
    for way in _ways_between(old, new, belief, scene):
        if prism.certain and not way.prism:
            continue
        if way.values == new.values or _with_accepted_counters(way, old, new, belief) == new.values:
            return _match(way, old, new, belief, scene, prism)
        misfits.append(way)
    if belief.expected:  # a value that was wrong for one tick only returns to its course
        for way in _ways_between(old._replace(values=belief.expected), new, belief, scene):
            if _with_accepted_counters(way, old, new, belief) == new.values:
                return _match(way, old, new, belief, scene, prism)
            if _count_wrong(old.values, belief.expected) == 1 == _count_wrong(way.values, new.values):
                misfits.append(way)  # two such ticks in a row
    return _misfit(misfits, old, new, belief, scene, prism)


def _count_wrong(predicted: State, seen: State) -> int:
    return sum(map(ne, predicted, seen))


def _same_motion(one: State, another: State) -> bool:
    return (one.speed, one.angle, one.angle_speed) == (another.speed, another.angle, another.angle_speed)


def _scene(new: Tick, belief: Belief, constants: Constants, other: bool, may_collect: bool) -> Scene:
    cube = OTHER_CUBE if other else MINICUBE if new.size == MINI_SIZE else NORMAL_CUBE
    if new.span > 1:
        return Scene(cube, constants, (FLAT, FIRST_HALF), may_turn=True, must_turn=False, may_collect=may_collect)
    # After a gap the heading of the last step may not be known, and then a turn is neither sure nor ruled out.
    turned = belief.controls is not None and belief.controls.heading != new.controls.heading
    new_step = FIRST_HALF if new.climbing else FLAT
    may_turn = turned or belief.controls is None
    return Scene(cube, constants, (new_step,), may_turn, must_turn=turned, may_collect=may_collect)


def _ways_between(old: Tick, new: Tick, belief: Belief, scene: Scene) -> Iterator[Way]:
    for stage, phase in beliefs.places_in_a_step(old, new, belief):
        for way in ways(Way(old.values, stage, phase, belief.kept_speed), new.span, scene):
            # Either action may show in a climb's second half, in a landing, and back at rest.
            if (
                (way.phase is FIRST_HALF) == new.climbing
                or way.phase is SECOND_HALF
                or way.landed
                or way.stage is AT_REST
            ):
                yield way


def _with_accepted_counters(way: Way, old: Tick, new: Tick, belief: Belief) -> State:
    """The way's values, but where the game shows an accepted behaviour of one of its two counters, that."""
    speed, angle, angle_speed, steps, boost = way.values
    seen = new.values
    # After a mismatch the count before is only a prediction, which may have gone one too far itself.
    steps_before = belief.expected.steps_since_last_prism - 1 if belief.expected else old.values.steps_since_last_prism
    if steps_before <= seen.steps_since_last_prism == STALE_STEPS < steps:
        steps = STALE_STEPS  # it may stop counting there
    # The boost timer may go on below 0, and may wait while the cube does.
    lowest = boost if way.prism else old.values.prism_boost_timer - new.span
    if lowest <= seen.prism_boost_timer <= lowest + way.idle_ticks:
        boost = seen.prism_boost_timer
    elif belief.expected and boost == 0 and -new.span - 1 <= seen.prism_boost_timer < 0:
        boost = seen.prism_boost_timer  # the mismatch before hid the tick in which it went below 0
    return State(speed, angle, angle_speed, steps, boost)


def _match(way: Way, old: Tick, new: Tick, belief: Belief, scene: Scene, prism: beliefs.PrismChance) -> Judgement:
    rule = rule_of(way, old, new, belief, scene)
    after = beliefs.after_a_match(way, old, new, belief, prism)
    if after.wall is Wall.HUNG and not way.pushed:
        return Judgement(Verdict.SINKING_DOWN_A_WALL, Move.SINKING, after, phase=way.phase)
    return Judgement(
        verdict=Verdict.MATCH,
        move=_move(way, rule),
        belief=after,
        rule=rule,
        phase=way.phase,
        landed=way.landed or (new.span > 1 and beliefs.angle_dropped(old, new)),
        prism=way.prism,
        trials=trials_of(way, rule, old, new, belief, scene),
        provisional=prism.awaits_the_next_count,
        key_shown_held=_key_shown_held(new, belief),
    )


def _key_shown_held(new: Tick, belief: Belief) -> bool:
    return bool(new.controls.keys) and new.controls == belief.controls


def _move(way: Way, rule: Rule) -> Move:
    if not way.pushed:
        return Move.FALLING_BACK if way.stage is AT_REST or way.values.angle_speed < 0 else Move.LET_GO
    if way.phase is not FLAT:
        return Move.CLIMBING
    return Move.TURNING if rule is Rule.TURN else Move.ROLLING


def _misfit(
    tried: list[Way], old: Tick, new: Tick, belief: Belief, scene: Scene, prism: beliefs.PrismChance
) -> Judgement:
    if prism.awaits_the_next_count and not new.prisms_gained_next:
        tried = [way for way in tried if not way.prism]  # only an exact fit is reason to expect one
    wrong_values = [(_count_wrong(_with_accepted_counters(way, old, new, belief), new.values), way) for way in tried]
    wrong, closest = min((each for each in wrong_values if each[1].pushed), key=lambda each: each[0])
    nearly_let_go = [way for count, way in wrong_values if count == 1 and not way.pushed]
    plainly_pushed = wrong == 1 and all(_same_motion(way.values, closest.values) for way in nearly_let_go)
    predicted, phase = _with_accepted_counters(closest, old, new, belief), closest.phase
    case = Misfit(
        old,
        new,
        belief,
        cube=scene.cube,
        constants=scene.constants,
        phase=phase,
        predicted=predicted,
        turned=scene.must_turn,
        plainly_pushed=plainly_pushed,
        plainly_let_go=wrong > 1 and any(way.stage is not AT_REST for way in nearly_let_go),
    )
    exemption = exemption_for(case)
    mismatch = Judgement(
        verdict=Verdict.MISMATCH,
        move=_move(closest, closest.rule),
        belief=beliefs.after_a_misfit(case, closest, exemption, prism),
        rule=closest.rule,
        phase=phase,
        landed=beliefs.seen_landing(case, closest),
        prism=closest.prism,
        provisional=prism.awaits_the_next_count,
    )
    if exemption is None:
        assert closest.began_from
        miss = Miss(closest.began_from, predicted)
        return mismatch._replace(miss=miss, key_shown_held=_key_shown_held(new, belief))
    return mismatch._replace(
        verdict=exemption.verdict,
        move=_MOVE_WHEN_UNMODELLED.get(exemption.verdict, mismatch.move),
        rule=exemption.failed,
        prism=beliefs.timer_rose(old, new),
        trials=(Trial(exemption.failed, False),) if exemption.failed and new.span == 1 else (),
    )


def _judge_a_stop(old: Tick, new: Tick, belief: Belief, constants: Constants, other: bool) -> Judgement:
    """A cube that stands although it was in mid-step has fallen back or abandoned the step, or hides its landing."""
    prism = beliefs.prism_chance(old, new, belief, constants, other)
    # A cube that stands may show no heading at all.
    if belief.controls:
        new = new._replace(controls=new.controls._replace(heading=belief.controls.heading))
    scene = _scene(new, belief, constants, other, prism.possible)
    for way in _ways_between(old, new, belief, scene):
        if way.stage is AT_REST and not way.pushed and _with_accepted_counters(way, old, new, belief) == new.values:
            return _match(way, old, new, belief, scene, prism)
    standing = _unjudged(Verdict.STANDING, old, new, beliefs.when_not_rolling(old, new, belief))
    return standing._replace(provisional=prism.awaits_the_next_count)


def _unjudged(verdict: Verdict, old: Tick, new: Tick, after: Belief) -> Judgement:
    if new.rolling:
        move = Move.CLIMBING if new.climbing else Move.ROLLING
    else:
        move = Move.RESIZING if verdict is Verdict.RESIZING else _MOVE_WHEN_UNMODELLED.get(verdict, Move.UNKNOWN)
    return Judgement(verdict, move, after, prism=new.span > 0 and beliefs.timer_rose(old, new))
