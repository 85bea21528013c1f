"""What there is to say against one cube's ticks, ready to list."""

from typing import NamedTuple

import numpy as np

from companion.evidence.gather import shared_causes
from companion.evidence.rule_records import judged_trials, rule_records
from companion.judge.comparison import Comparison
from companion.judge.findings import Finding, findings_of
from companion.judge.session import Session


class Entry(NamedTuple):
    """A finding, or a rule that is not published and left ticks unmodelled."""

    text: str
    cause: str
    indexes: list[int]
    finding: Finding | None


class Listing(NamedTuple):
    entries: list[Entry]
    constants: list[str]
    """A sentence for each constant that several mismatches point to."""


NOTHING_FOUND = Listing([], [])


def listing_of(session: Session, comparison: Comparison) -> Listing:
    found = findings_of(comparison)
    entries = [Entry(each.sentence, each.cause.text if each.cause else "", each.indexes, each) for each in found]
    for rule, record in rule_records(judged_trials(comparison)).items():
        if record.failed and (indexes := np.flatnonzero(comparison.by_rule(rule) & ~comparison.judged()).tolist()):
            text = f"The {rule.grade} rule for {rule.title} {record.phrase()}."
            entries.append(Entry(text, f"{rule.statement}.", indexes, None))
    suspects = [each.cause.constant for each in found if each.cause for _ in each.indexes]
    return Listing(entries, shared_causes(session, suspects))
