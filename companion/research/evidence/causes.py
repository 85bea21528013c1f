"""The likeliest cause of one mismatch. A constant is named only if another value for it gives the tick."""

from collections.abc import Iterator
from typing import NamedTuple

from companion.judge.comparison import Comparison
from companion.judge.verdicts import Judgement, Verdict
from companion.research.evidence.amounts import effect
from companion.sim.constants import Constants
from companion.sim.state import VALUES, Phase

FAR = 2**40
"""A threshold that is never, or with a minus always, reached."""
LARGEST_DIVISOR = 32


class Cause(NamedTuple):
    text: str
    explains: bool = True
    """False if it only says again what differed."""


class Mismatch(NamedTuple):
    tick: int
    fields: dict[str, tuple[int, int]]
    """Observed and predicted."""
    cause: Cause


def mismatches_at(comparison: Comparison, indexes: list[int]) -> list[Mismatch]:
    """Also for ticks in which a rule failed. Those with the same judgement have the same cause."""
    ticks, causes, found = comparison.timeline.ticks, {}, []
    seen = zip(*(ticks[comparison.prefix + name][indexes].tolist() for name in VALUES), strict=True)
    for index, values, number in zip(indexes, seen, comparison.numbers[indexes].tolist(), strict=True):
        errors = comparison.distinct[number].errors or ()
        if number not in causes:
            causes[number] = _cause(comparison, index)
        fields = {name: (value, value - by) for name, value, by in zip(VALUES, values, errors, strict=False) if by}
        found.append(Mismatch(int(ticks["tick"][index]), fields, causes[number]))
    return found


def _cause(comparison: Comparison, index: int) -> Cause:
    judgement = comparison.judgement_at(index)
    plain = effect({judgement.errors: 1} if judgement.errors else {})
    if judgement.user_rules:
        return Cause(f"your rule “{judgement.user_rules[0]}” predicts another value")
    if judgement.verdict is not Verdict.MISMATCH:
        return Cause(plain, explains=False)
    if not judgement.keys:
        return Cause(f"{plain}, here or in a tick that was missed just before", explains=False)
    pair = comparison.pair_at(index)
    old, new, constants = pair.old.values, pair.new.values, comparison.model.constants
    refilled = old.prism_boost_timer + 1 < new.prism_boost_timer >= constants.boost_length - 1
    if refilled and not new.steps_since_last_prism and not judgement.prism:
        return Cause("it looks like a prism, but the count of prisms did not rise")
    closest = pair.closest(list(pair.ways(old, pair.scene)))
    for name, value, sentence in _suspects(judgement, constants):
        if pair.fits(closest.by(pair.model.with_constant(name, value))):
            return Cause(sentence)
    return Cause(plain, explains=False)


def _suspects(judgement: Judgement, constants: Constants) -> Iterator[tuple[str, int, str]]:
    errors = judgement.errors
    if not errors or errors.speed or not (errors.angle or errors.angle_speed):
        return
    yield "tipping_angle", -FAR, "gravity already pulled forward, before the tipping angle"
    yield "tipping_angle", FAR, "gravity still pulled back, past the tipping angle"
    yield "landing_angle", -FAR, "the step ended before the landing angle"
    yield "landing_angle", FAR, "the step went on past the landing angle"
    yield "angle_speed_limit", FAR, "speed was added past the angle-speed limit"
    if abs(errors.angle_speed) < constants.gravity // 2:
        for gravity in (constants.gravity + errors.angle_speed, constants.gravity - errors.angle_speed):
            yield "gravity", gravity, f"gravity acted as {gravity}"
    start = constants.start_angle + errors.angle
    yield "start_angle", start, f"it began from angle {start}"
    name = "climb_divisor" if judgement.phase is Phase.SECOND_HALF else "landing_divisor"
    for divisor in range(1, LARGEST_DIVISOR + 1) if judgement.landed else ():
        yield name, divisor, f"the landing divided angle speed by {divisor}"
