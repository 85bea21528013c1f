"""The tick under the cursor, in figures and words."""

from companion.errors import CompanionError
from companion.judge.comparison import Comparison
from companion.judge.verdicts import Move, Verdict
from companion.research.evidence.causes import mismatches_at
from companion.sim.held_key import Forecast, forecast
from companion.sim.simulated_rules import check_simulable
from companion.sim.state import State

NOTHING_TO_SHOW = (Verdict.UNREADABLE, Verdict.NO_SUCH_CUBE)
KEY_HELD = (Move.ROLLING, Move.CLIMBING, Move.TURNING)


def observed_at(comparison: Comparison, index: int) -> State | None:
    return None if int(comparison.verdict[index]) in NOTHING_TO_SHOW else comparison.observed_at(index)


def forecast_at(comparison: Comparison, index: int) -> Forecast | None:
    """None unless the cube is rolling with the key held, by rules that can be simulated."""
    if int(comparison.move[index]) not in KEY_HELD or forecast_refusal(comparison):
        return None
    motion = comparison.motion_at(index)
    return forecast(motion.state, motion.kind, motion.phase, comparison.model)


def forecast_refusal(comparison: Comparison) -> str:
    try:
        check_simulable(comparison.model, other=comparison.other, only_rolling=True)
    except CompanionError as error:
        return str(error)
    return ""


def verdict_sentence(comparison: Comparison, index: int) -> str:
    verdict = Verdict(comparison.verdict[index])
    if verdict is Verdict.MATCH:
        judgement = comparison.judgement_at(index)
        return f"Matches {'' if judgement.user_rules else 'the rule for '}{judgement.rule_title}"
    if verdict is Verdict.MISMATCH:
        return f"Mismatch: {mismatches_at(comparison, [index])[0].cause.text}"
    if comparison.missed[index]:
        title = comparison.judgement_at(index).rule_title
        return f"The rule for {title} failed: {mismatches_at(comparison, [index])[0].cause.text}"
    if verdict is Verdict.NO_SUCH_CUBE:
        return "This level has no other cube"
    if verdict is Verdict.UNKNOWN_ACTION:
        return f"Unmodelled: unknown action {comparison.timeline.ticks[comparison.prefix + 'action'][index]}"
    return f"Unmodelled: {verdict.reason}"


def signed(number: int) -> str:
    return f"{number:+,}".replace("-", "−") if number else "0"
