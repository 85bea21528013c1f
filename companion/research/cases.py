"""The groups of ticks for which a rule can be suggested: findings, and kinds of unmodelled tick."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

import numpy as np

from companion.errors import CompanionError
from companion.judge.comparison import Comparison
from companion.judge.findings import Finding, findings
from companion.judge.session import Session
from companion.judge.user_rules import WITHOUT_VALUES
from companion.judge.verdicts import Verdict

UNEXPLAINABLE = (*WITHOUT_VALUES, Verdict.FIRST_TICK_SEEN, Verdict.LONG_GAP, Verdict.NOT_IN_PLAY)


@dataclass(frozen=True)
class Cases:
    """Ticks that want explaining."""

    title: str
    name: str
    """For their rule."""
    other: bool
    indexes: np.ndarray
    reason: str = ""
    """If they are unmodelled."""
    path: Path | None = None
    """Their recording, if it is not the one on show."""


def unmodelled_kinds(comparison: Comparison) -> list[Cases]:
    """The commonest first."""
    every = np.arange(len(comparison))
    kinds = [_unmodelled(comparison, each, every) for each in Verdict if each.reason and each not in UNEXPLAINABLE]
    return sorted((each for each in kinds if len(each.indexes)), key=lambda each: -len(each.indexes))


def cases_among(comparison: Comparison, indexes: list[int]) -> Cases:
    """Of some unmodelled ticks, those that have the commonest reason."""
    verdicts = comparison.verdict[indexes]
    return _unmodelled(comparison, Verdict(int(np.bincount(verdicts).argmax())), np.array(indexes))


def _unmodelled(comparison: Comparison, verdict: Verdict, among: np.ndarray) -> Cases:
    indexes, cube = among[comparison.verdict[among] == verdict], "other cube: " * comparison.other
    title = f"{cube}{len(indexes):,} ticks are unmodelled: {verdict.reason}.".capitalize()
    return Cases(title, cube + verdict.reason, comparison.other, indexes, verdict.reason)


def finding_cases(found: list[Finding]) -> list[Cases]:
    """Each gets a name of its own, since the rules of one model must."""
    cases: list[Cases] = []
    for finding in found:
        name = free_name(f"{'other cube: ' * finding.other}{finding.situation}", [each.name for each in cases])
        cases.append(Cases(finding.sentence, name, finding.other, np.array(finding.indexes)))
    return cases


def chosen_cases(session: Session, finding: int | None, reason: str | None) -> list[Cases]:
    """One finding by its number from 1, or one kind of the player's unmodelled ticks, or else every finding."""
    if reason is not None:
        if finding is not None:
            raise CompanionError("Choose a finding or a reason, not both.")
        kinds = {each.reason: each for each in unmodelled_kinds(session.player)}
        if (wanted := reason.strip().lower().replace("_", " ")) not in kinds:
            raise CompanionError(f"No tick is unmodelled for that reason: choose from {', '.join(kinds) or 'none'}.")
        return [kinds[wanted]]
    every = finding_cases(findings(session))
    if finding is not None and finding > len(every):
        raise CompanionError(f"There is no finding {finding}: the recording has {len(every)}.")
    return every if finding is None else [every[finding - 1]]


def free_name(name: str, taken: Collection[str]) -> str:
    return next(each for each in chain([name], (f"{name} {number}" for number in count(2))) if each not in taken)
