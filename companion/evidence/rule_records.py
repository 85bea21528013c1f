"""How often each rule that is not published held."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from companion.judge.comparison import Comparison
from companion.judge.session import Session
from companion.judge.verdicts import Trial, Verdict, Wall
from companion.recording.series import earlier, true_stretches
from companion.sim.falling import drop_ticks
from companion.sim.rules import Rule

OCCASIONS = {
    Rule.STOP: "starts after a stop",
    Rule.LET_GO: "ticks with the key let go",
    Rule.FALL_BACK: "steps let go before tipping",
    Rule.ABANDON: "changes of key before tipping",
    Rule.FINISH_STEP: "ticks with another key after tipping",
    Rule.TURN: "turns",
    Rule.TURN_ANGLE_SPEED: "turns",
    Rule.ROLL_ON: "rolls on after a fall",
    Rule.SHORT_DROP: "drops of one block",
    Rule.LONG_DROP: "longer drops",
    Rule.HANG: "climbs that did not go over",
    Rule.SINK: "hangs let go",
}
"""The rules that the game's memory alone can try, and what each is tried on. The others need the level."""
GRADUAL_TICKS = 2
"""A cube that takes at least so many ticks to come down a wall sinks, rather than drops."""


@dataclass(frozen=True)
class RuleRecord:
    rule: Rule
    held: int
    failed: int

    @property
    def tried(self) -> int:
        return self.held + self.failed

    def phrase(self) -> str:
        return f"held in {self.held:,} of {self.tried:,} {OCCASIONS[self.rule]}" if self.tried else "no evidence"

    def as_json(self) -> dict[str, Any]:
        rule = self.rule
        return {
            "rule": rule.title,
            "grade": rule.grade.value,
            "statement": rule.statement,
            "held": self.held,
            "out_of": self.tried,
            "summary": self.phrase(),
        }


def rule_records(trials: Counter[Trial]) -> dict[Rule, RuleRecord]:
    return {rule: RuleRecord(rule, trials[Trial(rule, True)], trials[Trial(rule, False)]) for rule in OCCASIONS}


def trials_in(session: Session, fresh: np.ndarray | None = None) -> Counter[Trial]:
    """Of both cubes. `fresh` leaves out ticks that another recording has already given."""
    fresh = np.ones(len(session.player), bool) if fresh is None else fresh
    trials = Counter[Trial]()
    for comparison in (session.player.built_in, session.other.built_in):
        trials.update(judged_trials(comparison, fresh))
        trials.update(trial for end, trial in (*drops(comparison), *_hangs(comparison)) if fresh[end])
    return trials


def judged_trials(comparison: Comparison, where: np.ndarray | slice = slice(None)) -> Counter[Trial]:
    """Those that single ticks decide, which leaves out drops and hangs."""
    trials = Counter[Trial]()
    for judgement, count in comparison.tally(where).items():
        for trial in judgement.trials:
            trials[trial] += count
    return trials


def _seen_whole(comparison: Comparison, where: np.ndarray) -> list[tuple[int, int]]:
    """The stretches of True that have no tick missing, in them or on either side."""
    edges = true_stretches(where).tolist()
    span = comparison.timeline.span
    return [(first, end) for first, end in edges if end < len(where) and (span[first : end + 1] == 1).all()]


def drops(comparison: Comparison) -> list[tuple[int, Trial]]:
    """Each fall off a ledge onto a floor: the tick after it, and whether it took as long as the rules say."""
    ticks, found = comparison.timeline.ticks, []
    rolled_off = earlier(comparison.judged())
    for first, end in _seen_whole(comparison, comparison.verdict == Verdict.FALLING):
        height = ticks[comparison.prefix + "z"]
        blocks = int(height[first - 1]) - int(height[end])
        survived = ticks["deaths"][end] == ticks["deaths"][first - 1] and ticks["timer"][end] > ticks["timer"][first]
        if rolled_off[first] and survived and blocks > 0 and height[end] == height[end - 1]:
            rule = Rule.SHORT_DROP if blocks == 1 else Rule.LONG_DROP
            found.append((end, Trial(rule, end - first == drop_ticks(blocks))))
    return found


def _hangs(comparison: Comparison) -> list[tuple[int, Trial]]:
    """A hang is only recognised where the rule holds, so its count says no more than that it was seen."""
    found = []
    for first, end in _seen_whole(comparison, comparison.where(lambda each: each.belief.wall is Wall.HUNG)):
        found.append((end, Trial(Rule.HANG, True)))
        if not comparison.landed[end]:
            sinking = np.count_nonzero(comparison.verdict[first:end] == Verdict.SINKING_DOWN_A_WALL)
            found.append((end, Trial(Rule.SINK, bool(sinking >= GRADUAL_TICKS))))
    return found
