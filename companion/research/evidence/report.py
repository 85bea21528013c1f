"""How a recording compares with the model, in total."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from companion.judge.comparison import Comparison
from companion.judge.session import Session
from companion.judge.verdicts import Verdict
from companion.research.evidence.causes import Mismatch, mismatches_at
from companion.research.evidence.findings import Finding, Findings
from companion.research.evidence.occasions import occasions_in
from companion.research.evidence.records import Record, Records
from companion.sim.rules import PUBLISHED


class RuleTally(NamedTuple):
    """The ticks in which one of the user's rules predicted something."""

    name: str
    matched: int = 0
    mismatched: int = 0
    unmodelled: int = 0
    """It was right, but no rule gave the rest of the five values."""

    def phrase(self) -> str:
        partly = f"; right in {self.unmodelled:,} ticks that need rules for the other values" if self.unmodelled else ""
        return f"{self.matched:,} matched, {self.mismatched:,} mismatched{partly}"


def user_rule_counts(session: Session) -> Counter[tuple[str, str]]:
    """By a rule's name and a verdict's word."""
    counts = Counter[tuple[str, str]]()
    for comparison in (session.player, session.other) if session.model.rules else ():
        for judgement, count in comparison.tally().items():
            counts.update({(name, judgement.verdict.word): count for name in judgement.user_rules})
    return counts


def rule_tallies(names: list[str], counts: Counter[tuple[str, str]]) -> list[RuleTally]:
    return [RuleTally(name, *(counts[name, word] for word in ("match", "mismatch", "unmodelled"))) for name in names]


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
    matched_by_your_rules: int
    """Of those matched."""
    extra_updates: int
    """Frames in which the game made more updates than its counter shows. They are judged as gaps."""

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
    """The wrong predictions for both cubes, grouped. The commonest comes first."""
    failed_rules: list[Record]
    """Rules that are not published, and that did not always hold. Their ticks are no mismatches."""
    new: list[Record]
    """What the game did that we have no rule for."""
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
        first = {name: [each.as_json() for each in getattr(self, name)] for name in ("findings", "failed_rules", "new")}
        rest = {name: getattr(self, name) for name in ("shared_causes", "simulated", "losses")}
        rest["your_rules"] = [each._asdict() for each in self.your_rules]
        return first | self.player.as_json() | {"other": self.other.as_json()} | rest


def report(session: Session) -> Report:
    records = Records(session.model).add(occasions_in(session))
    found = Findings(session)
    return Report(
        player=_of_cube(session.player),
        other=_of_cube(session.other),
        findings=list(found),
        failed_rules=[each for each in records.values() if each.failed and each.rule.grade is not PUBLISHED],
        new=[each for each in records.values() if each.is_new],
        shared_causes=found.shared_causes,
        simulated=session.timeline.description.simulated,
        losses=session.timeline.losses,
        your_rules=rule_tallies([rule.name for rule in session.model.rules], user_rule_counts(session)),
    )


def _of_cube(comparison: Comparison) -> CubeReport:
    counts = np.bincount(comparison.verdict, minlength=len(Verdict)).tolist()
    reasons = {verdict.reason: counts[verdict] for verdict in Verdict if verdict.reason and counts[verdict]}
    matched = comparison.verdict == Verdict.MATCH
    updates = np.diff(comparison.timeline.ticks["timer"], prepend=0)
    return CubeReport(
        ticks=len(comparison),
        matched=counts[Verdict.MATCH],
        mismatched=counts[Verdict.MISMATCH],
        unmodelled=sum(reasons.values()),
        missed=comparison.timeline.missed,
        reasons=reasons,
        mismatches=mismatches_at(comparison, comparison.mismatches.tolist()),
        matched_by_your_rules=int(np.count_nonzero(matched & comparison.where(lambda each: each.user_rules))),
        extra_updates=int(np.count_nonzero(matched & (comparison.timeline.span == 1) & (updates > 1))),
    )
