"""Which alternative the game showed, for each of the open questions about it."""

from dataclasses import dataclass

import numpy as np

from companion.evidence.transitions import Transitions
from companion.sim.constants import STALE_STEPS
from companion.sim.state import Phase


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


def behaviours(moves: Transitions, boost_length: int, after_letting_go: dict[str, int]) -> dict[str, Behaviour]:
    before, seen = moves.before, moves.seen
    rolling_on = ~moves.start & ~moves.prism & ~moves.other
    timer = seen.prism_boost_timer
    run_out = rolling_on & (before.prism_boost_timer == 0)
    stale_landing = rolling_on & moves.landed & (timer <= 0) & (before.steps_since_last_prism >= STALE_STEPS)
    counted = seen.steps_since_last_prism - before.steps_since_last_prism
    second_half = (moves.phase == Phase.SECOND_HALF) & ~moves.landed

    def asked(question: str, alternatives: dict[str, np.ndarray]) -> Behaviour:
        return Behaviour(question, {name: int(moves.weight[shown].sum()) for name, shown in alternatives.items()})

    return {
        "prism_timing": asked(
            "When in a tick is a prism collected?",
            {
                "before the update": moves.prism & (timer == boost_length - 1),
                "after the update": moves.prism & (timer == boost_length),
            },
        ),
        "first_moving_tick": asked(
            "What does the first moving tick show?",
            {
                "the first update": moves.start & (seen.angle_speed != 0),
                "the start values": moves.start & (seen.angle_speed == 0),
            },
        ),
        "boost_timer_at_zero": asked(
            "Does the boost timer stop at 0?",
            {
                "it stops": run_out & (timer == 0),
                "it goes negative": run_out & (timer == -1),
            },
        ),
        "steps_past_22": asked(
            "Does the count of steps since a prism stop at 22?",
            {"it keeps counting": stale_landing & (counted == 1), "it stops": stale_landing & (counted == 0)},
        ),
        "second_half_action": asked(
            "Which action does the second half of a climb show?",
            {"2 (climbing)": second_half & moves.climbing, "1 (moving)": second_half & ~moves.climbing},
        ),
        "last_landing": asked(
            "Does the last step's landing show?",
            {"the landed values": moves.stop & moves.landed, "zeros at once": moves.stop & ~moves.landed},
        ),
        "letting_go": Behaviour("What happens when the key is let go mid-step, or reversed?", after_letting_go),
    }
