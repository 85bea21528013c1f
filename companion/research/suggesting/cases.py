"""The groups of ticks for which a rule can be suggested: findings, and kinds of unmodelled tick."""

from collections.abc import Collection
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from companion.errors import CompanionError
from companion.judge.comparison import Comparison
from companion.judge.session import Session
from companion.judge.user_rules import WITHOUT_VALUES
from companion.judge.verdicts import Verdict
from companion.research.evidence.findings import Finding, Findings
from companion.text import counted

UNEXPLAINABLE = (*WITHOUT_VALUES, Verdict.FIRST_TICK_SEEN, Verdict.LONG_GAP, Verdict.NOT_IN_PLAY)


class Cases(NamedTuple):
    """Ticks that want explaining."""

    title: str
    name: str
    """For their rule."""
    other: bool
    indexes: np.ndarray
    reason: str = ""
    """If they are unmodelled."""


def unmodelled_kinds(comparison: Comparison) -> list[Cases]:
    """The commonest first."""
    kinds, cube = [], "other cube: " if comparison.other else ""
    for verdict in Verdict:
        indexes = np.flatnonzero(comparison.verdict == verdict)
        if verdict.reason and verdict not in UNEXPLAINABLE and len(indexes):
            title = f"{cube}{counted(len(indexes), 'tick')} unmodelled: {verdict.reason}.".capitalize()
            kinds.append(Cases(title, cube + verdict.reason, comparison.other, indexes, verdict.reason))
    return sorted(kinds, key=lambda each: -len(each.indexes))


def cases_of(finding: Finding) -> Cases:
    name = f"other cube: {finding.situation}" if finding.other else finding.situation
    return Cases(finding.sentence, name, finding.other, np.array(finding.indexes))


def chosen_cases(session: Session, finding: int | None, reason: str | None) -> list[Cases]:
    """One finding by its number from 1, or one kind of the player's unmodelled ticks, or else every finding."""
    if reason is not None:
        if finding is not None:
            raise CompanionError("Choose a finding or a reason, not both.")
        kinds = {each.reason: each for each in unmodelled_kinds(session.player)}
        if (wanted := reason.strip().lower().replace("_", " ")) not in kinds:
            raise CompanionError(f"No tick is unmodelled for that reason: choose from {', '.join(kinds) or 'none'}.")
        return [kinds[wanted]]
    every = list(map(cases_of, Findings(session)))
    if finding is not None and finding > len(every):
        raise CompanionError(f"There is no finding {finding}: the recording has {len(every)}.")
    return every if finding is None else [every[finding - 1]]


def free_name(name: str, taken: Collection[str]) -> str:
    return next(each for each in chain([name], (f"{name} {number}" for number in count(2))) if each not in taken)
