"""Which alternative the game showed, for each of the open questions about it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from companion.evidence.transitions import key_surely_held
from companion.game.layout import Action
from companion.judge.comparison import Comparison
from companion.judge.verdicts import Move, Stage, Trial, Verdict
from companion.recording.series import earlier
from companion.sim.constants import STALE_STEPS
from companion.sim.rules import Rule
from companion.sim.state import Phase

QUESTIONS = {
    "prism_timing": "When in a tick is a prism collected?",
    "first_moving_tick": "What does the first moving tick show?",
    "boost_timer_at_zero": "Does the boost timer stop at 0?",
    "steps_past_22": "Does the count of steps since a prism stop at 22?",
    "second_half_action": "Which action does the second half of a climb show?",
    "last_landing": "Does the last step's landing show?",
    "letting_go": "What happens when the key is let go mid-step, or reversed?",
    "prism_count": "When does the world's count of prisms move?",
    "speed_when_let_go": "What is speed while the key is let go?",
    "speed_in_a_fall": "What is speed in a fall?",
    "turn_speed": "Does a turn reset speed?",
    "turn_angle_speed": "Does a turn reset angle speed?",
}
Answers = Counter[tuple[str, str]]
"""Ticks, by a question's name and the alternative that they showed."""


@dataclass(frozen=True)
class Behaviour:
    question: str
    counts: dict[str, int]
    """How many ticks showed each alternative."""

    @property
    def seen(self) -> list[str]:
        return sorted((name for name, count in self.counts.items() if count), key=lambda name: -self.counts[name])

    def phrase(self) -> str:
        return "; ".join(f"{name} ({self.counts[name]:,})" for name in self.seen) or "no evidence"


def behaviours(answers: Answers) -> dict[str, Behaviour]:
    return {
        name: Behaviour(question, {answer: count for (asked, answer), count in answers.items() if asked == name})
        for name, question in QUESTIONS.items()
    }


def answers_of(player: Comparison, fresh: np.ndarray | None = None) -> Answers:
    counted = player.timeline.span[: len(player)] == 1
    if fresh is not None:
        counted &= fresh
    shown = _while_rolling(player) | _at_prisms(player) | _when_the_key_changes(player)
    return Counter(
        {
            (name, answer): int(np.count_nonzero(ticks & counted))
            for name, alternatives in shown.items()
            for answer, ticks in alternatives.items()
        }
    )


def _column(player: Comparison, name: str) -> np.ndarray:
    return player.timeline.ticks.values(name, 0, len(player))


def _while_rolling(player: Comparison) -> dict[str, dict[str, np.ndarray]]:
    angle, angle_speed, action = (_column(player, name) for name in ("angle", "angle_speed", "action"))
    steps, boost = _column(player, "steps_since_last_prism"), _column(player, "prism_boost_timer")
    matched = player.verdict == Verdict.MATCH
    rolling_on = matched & player.by_rule(Rule.ROLL, Rule.CLIMB) & ~player.prism
    run_out = rolling_on & (earlier(boost) == 0)
    stale_landing = rolling_on & player.landed & (boost <= 0) & (earlier(steps) >= STALE_STEPS)
    second_half = matched & (player.phase == Phase.SECOND_HALF) & ~player.landed & (angle != 0)
    stood = (player.verdict == Verdict.STANDING) & earlier(matched)
    could_land = earlier(
        player.where(lambda each: each.belief.stage is Stage.IN_MID_STEP and each.belief.phase is not Phase.FIRST_HALF)
    )
    hid_landing = stood & could_land & (earlier(angle) >= player.constants.tipping_angle)
    showed_landing = stood & earlier(player.landed)
    if hid_landing.any():  # even such a game shows a landing in which the key is still held
        showed_landing &= earlier(player.by_rule(Rule.LET_GO))
    return {
        "first_moving_tick": {
            "the first update": matched & player.started & (angle_speed != 0),
            "the start values": matched & player.started & (angle_speed == 0),
        },
        "boost_timer_at_zero": {"it stops": run_out & (boost == 0), "it goes negative": run_out & (boost == -1)},
        "steps_past_22": {
            "it keeps counting": stale_landing & (steps == earlier(steps) + 1),
            "it stops": stale_landing & (steps == earlier(steps)),
        },
        "second_half_action": {
            "2 (climbing)": second_half & (action == Action.CLIMBING),
            "1 (moving)": second_half & (action == Action.MOVING),
        },
        "last_landing": {"the landed values": showed_landing, "zeros at once": hid_landing},
    }


def _at_prisms(player: Comparison) -> dict[str, dict[str, np.ndarray]]:
    boost, prisms, full = _column(player, "prism_boost_timer"), _column(player, "prisms"), player.constants.boost_length
    # In a first tick the timer may wait, which would pass for a prism after the update.
    taken = player.prism & player.judged() & (_column(player, "angle_speed") != 0)
    counted = prisms > earlier(prisms)
    return {
        "prism_timing": {"before the update": taken & (boost == full - 1), "after the update": taken & (boost == full)},
        "prism_count": {
            "with the cube's fields": taken & counted,
            "a tick before them": taken & ~counted & earlier(counted),
            "a tick after them": taken & ~counted & np.append(counted[1:], False),
        },
    }


def _when_the_key_changes(player: Comparison) -> dict[str, dict[str, np.ndarray]]:
    speed, matched = _column(player, "speed"), player.verdict == Verdict.MATCH
    by_gravity = matched & player.by_rule(Rule.LET_GO) & np.isin(player.move, (Move.LET_GO, Move.FALLING_BACK))
    back_at_rest = matched & player.by_rule(Rule.FALL_BACK)
    was_going_back = earlier(_column(player, "angle_speed") < 0)
    falling = player.verdict == Verdict.FALLING
    # The first tick of a fall may still be the landing at the ledge, so the second one is asked.
    fell_with_speed = falling & earlier(falling & earlier(~falling & (speed != 0)))

    def reset(rule: Rule) -> dict[str, np.ndarray]:
        return {
            "it is reset": matched & player.where(lambda each: Trial(rule, True) in each.trials),
            "it is kept": matched & player.where(lambda each: Trial(rule, False) in each.trials),
        }

    return {
        "letting_go": {
            "it rolls back": back_at_rest & was_going_back | (player.verdict == Verdict.ROLLING_BACK),
            "it is back at rest at once": back_at_rest & ~was_going_back,
            "it still lands": by_gravity & player.landed,
            "it still lands, off the rules": (player.verdict == Verdict.KEY_LET_GO) & player.landed,
            "it balances": player.verdict == Verdict.BALANCING_ON_AN_EDGE,
            "gravity alone acts, though a key shows as held": by_gravity & key_surely_held(player),
        },
        "speed_when_let_go": {"it is kept": by_gravity & (speed != 0), "it is 0": by_gravity & (speed == 0)},
        "speed_in_a_fall": {"it is kept": fell_with_speed & (speed != 0), "it is 0": fell_with_speed & (speed == 0)},
        "turn_speed": reset(Rule.TURN),
        "turn_angle_speed": reset(Rule.TURN_ANGLE_SPEED),
    }
