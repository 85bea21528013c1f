"""The likeliest cause of a mismatch."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from companion.game.fault_mark import FAULT_MARK, FAULTY
from companion.game.layout import MINI_SIZE
from companion.game.rows import WORD
from companion.judge.comparison import Comparison
from companion.sim.constants import STALE_STEPS, Constants
from companion.sim.rolling import roll_tick
from companion.sim.state import VALUES, Cube, Phase, State

FAR = 2**40
"""A threshold that is never, or with a minus always, reached."""


class Cause(NamedTuple):
    text: str
    constant: str = ""
    """The constant whose true value could explain it."""
    value: int | None = None
    """That value, if the tick pins it down."""
    explains: bool = True
    """False if it only says again what differed."""


class Mismatch(NamedTuple):
    tick: int
    fields: dict[str, tuple[int, int]]
    """Observed and predicted."""
    cause: Cause


class _Case(NamedTuple):
    before: State
    """What the tick's update began from."""
    seen: State
    predicted: State
    phase: Phase
    cube: Cube
    landed: bool
    prism: bool
    constants: Constants

    def fits(self, **changes: int) -> bool:
        """Whether other constants would have given the angle and angle speed that were seen."""
        after = roll_tick(self.before, self.cube, self.phase, _with(self.constants, *changes.items())).state
        return (after.angle, after.angle_speed) == (self.seen.angle, self.seen.angle_speed)


@lru_cache(maxsize=256)
def _with(constants: Constants, *changes: tuple[str, int]) -> Constants:
    return replace(constants, **dict(changes))  # type: ignore[arg-type]


def _case_at(comparison: Comparison, index: int) -> _Case:
    judgement, tick = comparison.judgement_at(index), comparison.tick_at(index)
    seen, predicted = tick.values, comparison.predicted_at(index)
    assert judgement.miss
    assert predicted
    cube = Cube.OTHER if comparison.other else Cube.MINI if tick.size == MINI_SIZE else Cube.NORMAL
    return _Case(
        before=judgement.miss.began_from,
        seen=seen,
        predicted=predicted,
        phase=judgement.phase,
        cube=cube,
        landed=judgement.landed,
        prism=judgement.prism,
        constants=comparison.constants,
    )


def also_explains(cause: Cause, comparison: Comparison, index: int) -> bool:
    """Whether the value that one mismatch gave for a constant fits another, which may hide it in a landing."""
    return cause.value is not None and _case_at(comparison, index).fits(**{cause.constant: cause.value})


def mismatch_at(comparison: Comparison, index: int) -> Mismatch:
    timeline, case = comparison.timeline, _case_at(comparison, index)
    ticks, seen, predicted = timeline.ticks, case.seen, case.predicted
    missed = int(timeline.span[index]) - 1
    cause = _plain(case) if missed else _cause(case)
    if missed:
        cause = Cause(f"{cause.text}, here or in the {missed} missed just before", explains=False)
    if user_rules := comparison.judgement_at(index).user_rules:
        cause = Cause(f"your rule “{user_rules[0]}” predicts another value")
    mark = ticks.word(ticks.layout.place(FAULT_MARK) // WORD) if timeline.description.simulated else None
    if mark is not None and not comparison.other and mark[index] == FAULTY:
        cause = Cause(f"deliberate fault in the demo: {_plain(case).text}")
    fields = {name: (a, b) for name, a, b in zip(VALUES, seen, predicted, strict=True) if a != b}
    return Mismatch(int(ticks["tick"][index]), fields, cause)


def _plain(case: _Case) -> Cause:
    changes = [
        f"{name.replace('_', ' ')} is {abs(seen - predicted)} too {'high' if seen > predicted else 'low'}"
        for name, seen, predicted in zip(VALUES, case.seen, case.predicted, strict=True)
        if seen != predicted
    ]
    return Cause(
        changes[0] if len(changes) == 1 else f"{changes[0]}, and {len(changes) - 1} more differ", explains=False
    )


def _cause(case: _Case) -> Cause:
    before, seen, predicted = case.before, case.seen, case.predicted
    refilled = seen.prism_boost_timer > before.prism_boost_timer + 1
    nearly_full = case.constants.boost_length - seen.prism_boost_timer in (0, 1)
    if not case.prism and seen.steps_since_last_prism == 0 and refilled and nearly_full:
        return Cause("it looks like a prism, but the count of prisms did not rise")
    if seen.speed != predicted.speed:
        return _of_speed(case)
    if (seen.angle, seen.angle_speed) != (predicted.angle, predicted.angle_speed):
        return _of_motion(case)
    if seen.prism_boost_timer != predicted.prism_boost_timer:
        if case.prism:
            return Cause(f"a prism set the boost timer to {seen.prism_boost_timer}", "boost_length")
        return Cause(f"the boost timer went from {before.prism_boost_timer} to {seen.prism_boost_timer}")
    return Cause(f"steps since a prism went from {before.steps_since_last_prism} to {seen.steps_since_last_prism}")


def _of_speed(case: _Case) -> Cause:
    before, seen = case.before, case.seen
    gained, expected = seen.speed - before.speed, case.predicted.speed - before.speed
    if case.cube is Cube.OTHER and gained >= 0:
        return Cause(f"it gained {gained} speed, not {expected}", "other_acceleration")
    if case.cube is Cube.MINI:
        return Cause(f"the minicube's speed is {seen.speed}", "minicube_speed")
    if gained < 0:
        return Cause(f"speed fell by {-gained}, which no rule does: something slowed the cube")
    if case.phase is Phase.FIRST_HALF:
        return Cause("speed grew in the first half of a climb")
    if seen.speed > case.constants.speed_limit or not gained:
        return Cause(f"speed {'passed fullspeed' if gained else 'stopped growing'} at {seen.speed}", "speed_limit")
    steps = min(max(before.steps_since_last_prism, 0), STALE_STEPS)
    return Cause(f"it gained {gained} speed at {steps} steps since a prism, not {expected}", f"acceleration_{steps}")


def _of_motion(case: _Case) -> Cause:
    before, seen = case.before, case.seen
    if case.fits(tipping_angle=-FAR):
        return Cause(f"gravity already pulled forward at angle {before.angle}", "tipping_angle")
    if case.fits(tipping_angle=FAR):
        return Cause(f"gravity still pulled back at angle {before.angle}", "tipping_angle")
    if case.fits(landing_angle=-FAR):
        return Cause(f"the step ended early, in the tick after angle {before.angle}", "landing_angle")
    if case.fits(landing_angle=FAR):
        return Cause(f"the step had not ended at angle {seen.angle}", "landing_angle")
    if case.fits(angle_speed_limit=FAR):
        return Cause("speed was added past the angle-speed limit", "angle_speed_limit")
    if case.fits(angle_speed_limit=max(before.angle_speed + case.constants.gravity, 1)):
        return Cause(f"speed was not added to an angle speed of {before.angle_speed}", "angle_speed_limit")

    error = seen.angle_speed - case.predicted.angle_speed
    if case.landed and seen.angle == case.predicted.angle and case.phase is not Phase.FIRST_HALF:
        name = "climb_divisor" if case.phase is Phase.SECOND_HALF else "landing_divisor"
        for divisor in range(1, 33):
            if case.fits(**{name: divisor}):
                return Cause(f"the landing divided angle speed by {divisor}", name, divisor)
    elif not error:
        if before.angle_speed == 0 or case.predicted.angle == case.constants.start_angle:
            start = case.constants.start_angle + seen.angle - case.predicted.angle
            return Cause(f"it began from angle {start}", "start_angle", start)
    elif seen.angle < before.angle and seen.angle_speed < 0:
        return Cause("the cube rolled back, with no sign that the key was let go")
    else:
        for gravity in (case.constants.gravity + error, case.constants.gravity - error):
            if abs(error) < case.constants.gravity // 2 and case.fits(gravity=gravity):
                return Cause(f"gravity acted as {gravity}", "gravity", gravity)
    return Cause(f"{_plain(case).text}; no single constant explains it", explains=False)
