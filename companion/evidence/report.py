"""How a recording compares with the rules, in total."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from companion.evidence.gather import shared_causes
from companion.evidence.rule_records import RuleRecord, rule_records, trials_in
from companion.judge.causes import Mismatch, mismatch_at
from companion.judge.comparison import Comparison
from companion.judge.findings import Finding, findings
from companion.judge.session import Session
from companion.judge.user_rules import RuleTally, matched_by_user_rules, rule_tallies
from companion.judge.verdicts import Verdict


@dataclass(frozen=True)
class CubeReport:
    ticks: int
    matched: int
    mismatched: int
    unmodelled: int
    missed: int
    reasons: dict[str, int]
    """The unmodelled ticks, by reason."""
    mismatches: list[Mismatch]
    matched_by_your_rules: int = 0
    """Of those matched."""

    def as_json(self) -> dict[str, Any]:
        mismatches = [
            {
                "tick": each.tick,
                "fields": {name: {"observed": a, "predicted": b} for name, (a, b) in each.fields.items()},
                "cause": each.cause.text,
            }
            for each in self.mismatches
        ]
        return vars(self) | {"mismatches": mismatches}


@dataclass(frozen=True)
class Report:
    player: CubeReport
    other: CubeReport
    findings: list[Finding]
    """The mismatches of both cubes, grouped. The commonest comes first."""
    failed_rules: list[RuleRecord]
    """Rules that are not published, and that did not always hold. Their ticks are no mismatches."""
    shared_causes: list[str]
    simulated: bool
    losses: list[str]
    """What is missing from a cut or damaged file."""
    your_rules: list[RuleTally]
    """Those of the model file."""

    @property
    def clean(self) -> bool:
        return not self.player.mismatched and not self.other.mismatched

    def as_json(self) -> dict[str, Any]:
        rest: dict[str, Any] = {"shared_causes": self.shared_causes, "simulated": self.simulated, "losses": self.losses}
        first = {
            "findings": [each.as_json() for each in self.findings],
            "failed_rules": [each.as_json() for each in self.failed_rules],
        }
        rest["your_rules"] = [each._asdict() for each in self.your_rules]
        return first | self.player.as_json() | {"other": self.other.as_json()} | rest


def report(session: Session) -> Report:
    player, other = _of_cube(session.player), _of_cube(session.other)
    shared = shared_causes(session, (each.cause.constant for each in player.mismatches + other.mismatches))
    simulated, losses = session.timeline.description.simulated, session.timeline.losses
    yours = rule_tallies(session.constants, session.player, session.other)
    return Report(player, other, findings(session), failed_rules(session), shared, simulated, losses, yours)


def failed_rules(session: Session) -> list[RuleRecord]:
    return [each for each in rule_records(trials_in(session)).values() if each.failed]


def _of_cube(comparison: Comparison) -> CubeReport:
    counts = np.bincount(comparison.verdict, minlength=len(Verdict)).tolist()
    reasons = {verdict.reason: counts[verdict] for verdict in Verdict if verdict.reason and counts[verdict]}
    return CubeReport(
        ticks=len(comparison),
        matched=counts[Verdict.MATCH],
        mismatched=counts[Verdict.MISMATCH],
        unmodelled=sum(reasons.values()),
        missed=comparison.timeline.missed,
        reasons=reasons,
        mismatches=[mismatch_at(comparison, index) for index in comparison.mismatches.tolist()],
        matched_by_your_rules=matched_by_user_rules(comparison),
    )
