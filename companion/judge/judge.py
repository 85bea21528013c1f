"""The verdict on one tick of one cube, from the tick before it. `docs/verdicts.md` has a worked example."""

from collections.abc import Iterator
from operator import ne, sub

from msgspec.structs import replace

from companion.game.layout import Action
from companion.game.tick import Tick
from companion.judge import beliefs
from companion.judge.exemptions import LONGEST_SPAN, Misfit, by_action, exemption_for, key_change, nothing_to_go_on
from companion.judge.routine import is_routine
from companion.judge.showing import as_shown, may_be_falling, shows_the_move
from companion.judge.verdicts import NO_VALUES, Belief, Judgement, Move, Trial, Verdict, Wall
from companion.judge.ways import Scene, Way, ways
from companion.sim import rules
from companion.sim.model import DEFAULT, Model
from companion.sim.moves import drop, move_word
from companion.sim.rolling import has_tipped
from companion.sim.simulated_rules import follow_user_rules
from companion.sim.state import FALLING, FIRST_HALF, SECOND_HALF, STANDING, State

NOTHING_KNOWN = Belief()
_MATCH = Verdict.MATCH
_MOVES = {move.word: move for move in Move}
_BY_REASON = {verdict.reason: verdict for verdict in Verdict}
_MOVE_WHEN_UNMODELLED = {
    Verdict.STANDING: Move.STANDING,
    Verdict.FALLING: Move.FALLING,
    Verdict.BALANCING_ON_AN_EDGE: Move.BALANCING,
    Verdict.ROLLING_BACK: Move.FALLING_BACK,
    Verdict.KEY_LET_GO: Move.LET_GO,
    Verdict.ANOTHER_KEY_PRESSED: Move.LET_GO,
    Verdict.HANGING_ON_A_WALL: Move.HANGING,
    Verdict.SINKING_DOWN_A_WALL: Move.SINKING,
}


def judge(
    old: Tick, new: Tick, belief: Belief = NOTHING_KNOWN, model: Model = DEFAULT, *, other: bool = False
) -> Judgement:
    """`belief` is that of the old tick's judgement. `other` says that the cube is a holocube or darkcube."""
    if not new.readable:
        return Judgement(Verdict.UNREADABLE, Move.UNKNOWN, NOTHING_KNOWN)
    if other and new.size == 0 and new.action == Action.STANDING:
        return Judgement(Verdict.NO_SUCH_CUBE, Move.UNKNOWN, NOTHING_KNOWN)
    if 0 < new.span < new.timer_advance <= LONGEST_SPAN:
        # The game ran further updates in the frame, which is a gap that its counter hides. Or only its timer jumped.
        as_a_gap = judge(old, replace(new, span=new.timer_advance), belief, model, other=other)
        as_counted = judge(old, replace(new, timer_advance=new.span), belief, model, other=other)
        return as_counted if as_counted.verdict is _MATCH and as_a_gap.verdict is not _MATCH else as_a_gap

    barrier = nothing_to_go_on(old, new)
    loses_height = new.descended or (belief.cube.doing is FALLING and old.rolling)
    if loses_height and not barrier and may_be_falling(new, belief.cube):
        new = replace(new, action=Action.FALLING)
    if not new.rolling:
        if not barrier and (belief.cube.in_step or new.span > 1):
            return Pair(old, new, belief, model, other).coming_to_a_halt()
        idle = _idle(old, new, belief)
        return _in_a_fall(idle, old, new, belief) if idle.move is Move.FALLING and not barrier else idle
    if barrier is Verdict.NOT_IN_PLAY:
        return _unjudged(barrier, old, new, belief)
    if barrier:
        return _unjudged(barrier, old, new, beliefs.at_first_sight(new, belief))
    return Pair(old, new, belief, model, other).judgement()


def _unjudged(verdict: Verdict, old: Tick, new: Tick, after: Belief) -> Judgement:
    move = _MOVE_WHEN_UNMODELLED.get(verdict, Move.RESIZING if verdict is Verdict.RESIZING else Move.UNKNOWN)
    if new.rolling and move is Move.UNKNOWN:
        move = Move.CLIMBING if new.climbing else Move.ROLLING
    keys = () if new.span > 1 else (after.cube.direction if after.cube.in_step else None,)
    prism = new.span > 0 and beliefs.timer_rose(old, new)
    return Judgement(verdict, move, after, keys, prism=prism, put_back=new.respawned)


def _idle(old: Tick, new: Tick, belief: Belief) -> Judgement:
    return _unjudged(by_action(new), old, new, beliefs.when_not_rolling(old, new, belief))


def _in_a_fall(falling: Judgement, old: Tick, new: Tick, belief: Belief) -> Judgement:
    """Speed may show as 0 in a fall, and then nothing is tried."""
    expected = drop(belief.cube.with_state(old.values)).state.speed
    if not (expected and new.values.speed and new.span == 1):
        return falling
    if expected == new.values.speed:
        return replace(falling, trials=(Trial(rules.FALL_SPEED, True),))
    errors = NO_VALUES._replace(speed=new.values.speed - expected)
    return replace(falling, rule=rules.FALL_SPEED, errors=errors, trials=(Trial(rules.FALL_SPEED, False),))


def _key_shown_held(new: Tick, belief: Belief) -> bool:
    return bool(new.controls.keys) and new.controls == belief.controls


def _count_wrong(predicted: State, seen: State) -> int:
    return sum(map(ne, predicted, seen))


class Pair:
    """Two ticks that are held one after the other, and the ways between them."""

    __slots__ = ("belief", "model", "new", "old", "other", "prism", "scene")

    def __init__(self, old: Tick, new: Tick, belief: Belief, model: Model, other: bool) -> None:
        self.old, self.new, self.belief, self.model, self.other = old, new, belief, model, other
        self.prism = beliefs.prism_chance(old, new, belief, model.constants, other)
        shown, another_key = new.controls, key_change(new, belief)
        self.scene = Scene(model, shown.heading, new.climbing, self.prism.possible, another_key, bool(shown.keys))

    def judgement(self) -> Judgement:
        tried: list[Way] = []
        for way in self.ways(self.old.values, self.scene):
            if self.fits(way):
                return self._fitting(way, first=not tried)
            tried.append(way)
        on_a_wall = self.belief.wall is Wall.HUNG
        for way in () if on_a_wall else self.ways(self.old.values, replace(self.scene, varied=True)):
            if self.fits(way):
                return self._fitting(way)
        if errors := self.belief.errors:  # a value that was wrong for one tick only returns to its course
            expected = State(*map(sub, self.old.values, errors))
            for way in self.ways(expected, self.scene):
                if self.fits(way):
                    return self._fitting(way)
                if _count_wrong(self.old.values, expected) == 1 == _count_wrong(way.cube.state, self.new.values):
                    tried.append(way)  # two such ticks in a row
        if self.belief.cube.landed and may_be_falling(self.new, self.belief.cube):  # with another speed
            return judge(self.old, replace(self.new, action=Action.FALLING), self.belief, self.model, other=self.other)
        return self._misfit(tried)

    def coming_to_a_halt(self) -> Judgement:
        """For a cube that shows no roll: it may have fallen back or abandoned its step, or a gap may hide its keys."""
        old, new = self.old, self.new
        stands = new.span == 1 and new.action == Action.STANDING
        halted = replace(
            _idle(old, new, self.belief),
            # The game may hide a last landing behind zeros.
            landed=stands and has_tipped(old.values.angle, self.belief.cube.phase, self.model.constants),
            provisional=self.prism.awaits_the_next_count,
        )
        for scene in (self.scene, replace(self.scene, varied=True)):
            for way in filter(self.fits, self.ways(old.values, scene)):
                if stands and way.cube.doing is STANDING and self.belief.wall is not Wall.HUNG:
                    return self._fitting(way)
                return replace(halted, keys=way.keys)
        return halted

    def by_user_rules(self, model: Model, needed: tuple[str, ...]) -> Judgement | None:
        """A match by a way that the model's own rules make fit, such as one for a key let go where no key shows.

        The `needed` rules must act in it and it must fit exactly, or a wrong rule could hide in it.
        """
        for way in self.ways(self.old.values, self.scene) if self.new.span == 1 else ():
            cube, names = follow_user_rules(way.before.with_state(self.old.values), way.cube, model)
            acted = names and set(needed) <= set(names)
            if acted and cube.rules and cube.state == self.new.values and self.fits(ruled := replace(way, cube=cube)):
                return replace(self._match(ruled, ()), user_rules=names)
        return None

    def ways(self, start: State, scene: Scene) -> Iterator[Way]:
        new, certain = self.new, self.prism.certain
        for cube in beliefs.places_in_a_step(self.old, new, self.belief, self.other):
            found = ways(cube.with_state(start), new.span, scene)
            if scene.may_collect and not beliefs.timer_rose(self.old, new):
                # A full timer can hide a prism, so a tick that fits without one leaves it for the next.
                found = iter(sorted(found, key=lambda way: way.prism))
            for way in found:
                after = way.cube
                # Either action may show in a climb's second half, in a landing, and with no step under way.
                shows = (after.phase is FIRST_HALF) == scene.climbing or after.phase is SECOND_HALF or not after.in_step
                if (shows or way.phase is SECOND_HALF) and (way.prism or not certain):
                    yield way

    def fits(self, way: Way) -> bool:
        """A cube that slips back to the top of a wall has values that nobody knows, so it never fits."""
        cube, new = way.cube, self.new
        if cube.state != new.values and not (
            shows_the_move(cube, new.values, new.action, self.model.constants)
            and self.predicted(way)[3:] == new.values[3:]
        ):
            return False
        if not new.rolling:
            return not cube.in_step and (cube.doing is FALLING) == (new.action == Action.FALLING)
        if cube.doing is FALLING:  # a fall that shows as moving is told from standing by its speed
            return new.values.speed != 0
        if cube.doing is STANDING and not way.before.in_step:  # and standing from a start by its angle
            return new.values.angle == 0
        return rules.HANG_VALUES not in cube.rules

    def predicted(self, way: Way) -> State:
        before, errors = self.old.values, self.belief.errors
        if errors:  # the mismatch before may have hidden the tick in which a counter came to its end
            steps = before.steps_since_last_prism - errors.steps_since_last_prism - 1
            boost = before.prism_boost_timer - errors.prism_boost_timer
            ran_out = boost == 0 and self.new.values.prism_boost_timer == -self.new.span - 1
            boost = -1 if ran_out else boost if way.before.state != before else before.prism_boost_timer
            before = before._replace(steps_since_last_prism=steps, prism_boost_timer=boost)
        return as_shown(way.cube, before, self.new, prism=way.prism, idle_ticks=way.idle_ticks)

    def errors(self, way: Way) -> State:
        return State(*map(sub, self.new.values, self.predicted(way)))

    def _fitting(self, way: Way, *, first: bool = False) -> Judgement:
        old, new, belief, cube = self.old, self.new, self.belief, way.cube
        if cube.doing is FALLING or (cube.doing is STANDING and not way.before.in_step):
            if cube.doing is STANDING and belief.let_go and not belief.cube.direction and new.span == 1:
                # Abandoning a step may use a second tick.
                after = replace(belief, let_go=False, prisms_due=self.prism.left(way.prism))
                return Judgement(_MATCH, Move.FALLING_BACK, after, way.keys, rules.ABANDON, prism=way.prism)
            shown = replace(new, action=Action.FALLING if cube.doing is FALLING else Action.STANDING)
            return replace(_idle(old, shown, belief), keys=way.keys)

        match = self._match(
            way, self._trials(way) if new.span == 1 and (belief.controls or way.model is not self.model) else ()
        )
        if match.belief.wall is Wall.HUNG and not way.pushed:
            return Judgement(Verdict.SINKING_DOWN_A_WALL, Move.SINKING, match.belief, way.keys, phase=way.phase)
        if first and is_routine(way, new, belief):
            return replace(match, routine=True)
        if way.model is self.model or new.span > 1:
            return match
        errors = self.errors(way.by(self.model))
        for rule in cube.rules:
            if rule.alternatives and not self.model.accepts(rule, way.model.chosen(rule).name):
                return replace(match, verdict=_BY_REASON[rule.reason], rule=rule, errors=errors)
        return replace(match, errors=errors)

    def _match(self, way: Way, trials: tuple[Trial, ...]) -> Judgement:
        old, new, belief, cube = self.old, self.new, self.belief, way.cube
        return Judgement(
            _MATCH,
            _MOVES[move_word(cube)],
            beliefs.after_a_match(way, old, new, belief, self.prism),
            way.keys,
            cube.rules[0],
            way.phase,
            landed=cube.landed or (new.span > 1 and beliefs.angle_dropped(old, new)),
            prism=way.prism,
            trials=trials,
            provisional=self.prism.awaits_the_next_count,
            key_shown_held=_key_shown_held(new, belief),
            waited=way.waited,
        )

    def _trials(self, way: Way) -> tuple[Trial, ...]:
        """A tick says nothing of a rule if it would be the same by every alternative, or by another rule."""
        used = way.cube.rules
        if len(used) == 1 and way.pushed and used[0].grade is rules.PUBLISHED:
            return () if self.new.controls == self.belief.controls else self._pushed_on_regardless(way)
        turned_after_a_fall = rules.TURN in used and rules.ROLL_ON in used and way.model is self.model
        fall_began_unseen = rules.ROLL_ON in used and not self.belief.controls
        if turned_after_a_fall or fall_began_unseen or (rules.ABANDON in used and not self.scene.another_key):
            return ()
        trials = []
        for rule in used:
            if len(rule.alternatives) > 1:
                names = [each.name for each in rule.alternatives]
                fits = way.model.chosen(rule).name
                fitted = tuple(
                    each for each in names if each == fits or self.fits(way.by(way.model.choosing(rule, each)))
                )
                if len(fitted) < len(names):
                    trials.append(Trial(rule, self.model.chosen(rule).name in fitted, fitted))
            elif rule is used[0] and rule.reason:
                trials.append(Trial(rule, True))
        return tuple(trials)

    def _pushed_on_regardless(self, way: Way) -> tuple[Trial, ...]:
        """The published tick ran although the controls have shown for two ticks that its key is not the one held."""
        belief, another_key = self.belief, self.scene.another_key
        key_was_up = belief.let_go or belief.push_just_began
        if key_was_up or another_key is None or self.new.controls != self.old.controls or not way.before.in_step:
            return ()
        others = self.ways(self.old.values, self.scene)
        loose = next((each for each in others if each.before.in_step and not each.pushed), None)
        # Near the angle-speed limit the key makes no difference.
        return (Trial(loose.cube.rules[0], False),) if loose and not self.fits(loose) else ()

    def closest(self, tried: list[Way]) -> Way:
        """Of the ways with the key held, the one that has the most values right."""
        pushed = [way for way in tried if way.pushed and rules.ABANDON not in way.cube.rules]
        if len(pushed) == 1:
            return pushed[0]
        return min(pushed, key=lambda way: _count_wrong(self.predicted(way), self.new.values))

    def _misfit(self, tried: list[Way]) -> Judgement:
        old, new, prism = self.old, self.new, self.prism
        if prism.awaits_the_next_count and not new.prisms_gained_next:
            tried = [way for way in tried if not way.prism]  # only an exact fit is reason to expect one
        closest = self.closest(tried)
        predicted = self.predicted(closest)
        loose = [way for way in tried if not way.pushed and way.before.in_step]
        nearly_let_go = [way.cube for way in loose if _count_wrong(self.predicted(way), new.values) == 1]
        one_wrong = _count_wrong(predicted, new.values) == 1
        case = Misfit(
            old,
            new,
            self.belief,
            self.model.constants,
            closest,
            predicted,
            loose=next(iter(loose), closest),
            plainly_pushed=one_wrong and all(each.state[:3] == closest.cube.state[:3] for each in nearly_let_go),
            plainly_let_go=not one_wrong and any(each.doing is not STANDING for each in nearly_let_go),
        )
        exemption = exemption_for(case)
        landed = beliefs.seen_landing(case)
        if exemption is None:
            errors = self.errors(closest)
            return replace(
                self._match(closest, ()),
                verdict=Verdict.MISMATCH,
                belief=beliefs.after_a_misfit(case, None, errors, prism),
                keys=closest.keys if new.span == 1 else (),
                landed=landed,
                errors=errors,
                waited=False,
            )
        verdict, way, failed = exemption
        return Judgement(
            verdict,
            _MOVE_WHEN_UNMODELLED.get(verdict) or _MOVES[move_word(closest.cube)],
            beliefs.after_a_misfit(case, exemption, None, prism),
            (way.keys if new.span == 1 else ()),
            failed,
            closest.phase,
            landed,
            beliefs.timer_rose(old, new),
            (Trial(failed, False),) if failed and new.span == 1 else (),
            self.errors(way) if failed and new.span == 1 else None,
            prism.awaits_the_next_count,
            _key_shown_held(new, self.belief),
        )
