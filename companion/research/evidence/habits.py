"""The open questions: which alternative the game showed of each rule, and how its memory shows a move."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from companion.game.layout import Action
from companion.judge.comparison import Comparison
from companion.judge.verdicts import Move, Verdict
from companion.recording.series import earlier
from companion.research.evidence.records import Records
from companion.research.evidence.transitions import key_surely_held
from companion.sim import rules
from companion.sim.constants import STALE_STEPS
from companion.sim.state import Phase

HABITS = {
    "prism_timing": "When in a tick is a prism collected?",
    "prism_count": "When does the world's count of prisms move?",
    "first_moving_tick": "What does the first moving tick show?",
    "boost_timer_at_zero": "Does the boost timer stop at 0?",
    "steps_past_22": "Does the count of steps since a prism stop at 22?",
    "second_half_action": "Which action does the second half of a climb show?",
    "last_landing": "Does the last step's landing show?",
    "speed_when_let_go": "What is speed while the key is let go?",
    "speed_in_a_fall": "What is speed in a fall?",
    "fall_action": "Which action does a fall show?",
    "updates_in_a_frame": "How many updates does the game make while its counter moves by one?",
}
NEITHER = "neither"
Answers = Counter[tuple[str, str]]
"""Ticks, by a habit's name and what they showed of it."""


@dataclass(frozen=True)
class Behaviour:
    question: str
    counts: dict[str, int]
    """How many ticks showed each answer."""

    @property
    def seen(self) -> list[str]:
        return sorted((name for name, count in self.counts.items() if count), key=lambda name: -self.counts[name])

    def phrase(self) -> str:
        return "; ".join(f"{name} ({self.counts[name]:,})" for name in self.seen) or "no evidence"


def behaviours(answers: Answers, records: Records) -> dict[str, Behaviour]:
    found = {
        name: Behaviour(question, {answer: count for (asked, answer), count in answers.items() if asked == name})
        for name, question in HABITS.items()
    }
    for name, rule in rules.RULES.items():
        if rule.alternatives:
            record = records[rule]
            counts = record.fitted if len(rule.alternatives) > 1 else {rule.alternatives[0].name: record.held}
            found[name] = Behaviour(f"What is true of {rule.title}?", {**counts, NEITHER: record.neither})
    return found


def answers_of(player: Comparison, fresh: np.ndarray | None = None) -> Answers:
    """A question is asked only of ticks that can show its answer. Those that show none of them count as neither."""
    counted = np.ones(len(player), bool) if fresh is None else fresh
    answers = Answers()
    for name, (asked, shown) in _questions(player).items():
        asked = asked & counted & (player.single | (name == "updates_in_a_frame"))
        for answer, ticks in (shown | {NEITHER: ~np.logical_or.reduce(list(shown.values()))}).items():
            answers[name, answer] = int(np.count_nonzero(asked & ticks))
    return answers


def _questions(player: Comparison) -> dict[str, tuple[np.ndarray, dict[str, np.ndarray]]]:
    def column(name: str) -> np.ndarray:
        return player.timeline.ticks.values(name, 0, len(player))

    speed, angle, angle_speed, action = map(column, ("speed", "angle", "angle_speed", "action"))
    steps, boost, prisms = map(column, ("steps_since_last_prism", "prism_boost_timer", "prisms"))
    constants, judged, matched = player.model.constants, player.judged(), player.verdict == Verdict.MATCH
    rolling_on = judged & player.by_rule(rules.ROLL, rules.CLIMB) & ~player.prism
    # In a first tick the timer may wait, which would pass for a prism after the update.
    taken = player.prism & judged & (angle_speed != 0)
    counted = prisms > earlier(prisms)
    in_second_half = player.where(
        lambda each: each.belief.phase_is_sure and each.belief.cube.phase is Phase.SECOND_HALF
    )

    stood = (player.verdict == Verdict.STANDING) & earlier(matched)
    hid_landing = stood & player.landed
    showed_landing = stood & earlier(player.landed)
    if hid_landing.any():  # even such a game shows a landing in which the key is still held
        showed_landing &= earlier(player.by_rule(rules.LET_GO))

    let_go = player.by_rule(rules.LET_GO, rules.FINISH_STEP) & player.predicts() & ~key_surely_held(player)
    falling = player.move == Move.FALLING
    # The first tick of a fall may still be the landing at the ledge, so the second one is asked.
    fell_with_speed = falling & earlier(falling & earlier(~falling & (speed != 0)))
    updates = np.diff(column("timer"), prepend=0)
    return {
        "prism_timing": (
            taken,
            {
                "before the update": boost == constants.boost_length - 1,
                "after the update": boost == constants.boost_length,
            },
        ),
        "prism_count": (
            taken,
            {
                "with the cube's fields": counted,
                "a tick before them": ~counted & earlier(counted),
                "a tick after them": ~counted & np.append(counted[1:], False),
            },
        ),
        "first_moving_tick": (
            judged & player.started,
            {"the first update": matched & (angle_speed != 0), "the start values": matched & (angle_speed == 0)},
        ),
        "boost_timer_at_zero": (
            rolling_on & (earlier(boost) == 0),
            {"it stops": boost == 0, "it goes negative": boost == -1},
        ),
        "steps_past_22": (
            rolling_on & player.landed & (boost <= 0) & (earlier(steps) >= STALE_STEPS),
            {"it keeps counting": steps == earlier(steps) + 1, "it stops": steps == earlier(steps)},
        ),
        "second_half_action": (
            matched & in_second_half & ~player.landed,
            {"2 (climbing)": action == Action.CLIMBING, "1 (moving)": action == Action.MOVING},
        ),
        "last_landing": (
            showed_landing | hid_landing,
            {"the landed values": showed_landing, "zeros at once": hid_landing},
        ),
        "speed_when_let_go": (
            let_go & (earlier(speed) != 0) & ((angle != 0) | (angle_speed != 0)),
            {"it is kept": speed == earlier(speed), "it is 0": (speed == 0) & ~earlier(let_go)},
        ),
        "speed_in_a_fall": (fell_with_speed, {"it is kept": speed == earlier(earlier(speed)), "it is 0": speed == 0}),
        "fall_action": (
            fell_with_speed,
            {"3 (falling)": action == Action.FALLING, "1 (moving)": action == Action.MOVING},
        ),
        "updates_in_a_frame": (
            matched & (player.timeline.span[: len(player)] == 1) & (updates > 0),
            {"one": updates == 1, "two": updates == 2},
        ),
    }
