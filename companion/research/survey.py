"""All that some recordings have shown, as one list: what is new, findings, failed rules, partings, and the rest."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from companion.judge.session import Session
from companion.judge.verdicts import Verdict
from companion.level.catalogue import Levels
from companion.recording import timeline
from companion.research.evidence.checklist import Progress, checklist
from companion.research.evidence.findings import Findings
from companion.research.evidence.gathering import Evidence, Examined, NamedRecording, gather
from companion.research.evidence.records import Record, Records
from companion.research.evidence.report import RuleTally, rule_tallies, user_rule_counts
from companion.research.suggesting.cases import Cases, cases_of, unmodelled_kinds
from companion.sim.model import DEFAULT, Model
from companion.sim.rules import PUBLISHED


class Weight(IntEnum):
    """What leads the list."""

    NEW = 0
    MISMATCH = 1
    FAILED_RULE = 2
    UNMODELLED = 3


class Shown(NamedTuple):
    weight: Weight
    text: str
    detail: str
    indexes: np.ndarray
    other: bool
    cases: Cases | None
    """If a rule can be suggested for it."""
    recording: NamedRecording
    """Of those that show it, the one that shows it most. The text and the indexes are of that one."""
    elsewhere: int = 0
    """How many more ticks show it in the others."""


class Survey(NamedTuple):
    evidence: Evidence
    shown: list[Shown]
    tasks: list[Progress]
    verdicts: Counter[str]
    """Of both cubes, by the verdict's word."""
    default_verdicts: Counter[str]
    """The same by the default model."""
    your_rules: list[RuleTally]


def survey(
    recordings: Sequence[NamedRecording],
    levels: Levels,
    model: Model,
    progress: timeline.Progress = timeline.unreported,
) -> Survey:
    """Recordings that cannot be read are named in the evidence's notes."""
    found: dict[bool, _Found] = {True: _Found(), False: _Found()}

    def note(each: Examined) -> None:
        found[each.session.timeline.description.simulated].add(each.recording, each.session, each.records)

    evidence = gather(recordings, levels, model, skip_unreadable=True, progress=progress, each=note)
    kept = found[evidence.simulated]
    return Survey(
        evidence,
        sorted(kept.shown.values(), key=lambda each: (each.weight, -len(each.indexes) - each.elsewhere)),
        checklist(evidence.records, with_levels=evidence.followed > 0),
        kept.verdicts,
        kept.default_verdicts,
        rule_tallies([rule.name for rule in model.rules], kept.by_your_rules),
    )


class _Found:
    def __init__(self) -> None:
        self.shown: dict[object, Shown] = {}
        self.verdicts, self.default_verdicts = Counter[str](), Counter[str]()
        self.by_your_rules = Counter[tuple[str, str]]()

    def add(self, recording: NamedRecording, session: Session, records: Records) -> None:
        self.verdicts += _verdicts(session)
        self.default_verdicts += _verdicts(session if session.model == DEFAULT else Session(session.timeline))
        self.by_your_rules += user_rule_counts(session)
        for key, shown in _shown_in(recording, session, records):
            if (earlier := self.shown.get(key)) and earlier.recording is not recording:
                most, less = sorted((earlier, shown), key=lambda each: -len(each.indexes))
                self.shown[key] = most._replace(elsewhere=earlier.elsewhere + len(less.indexes))
            else:  # within one recording, two findings may differ only in their amounts
                self.shown[key if earlier is None else (key, shown.text)] = shown


def _verdicts(session: Session) -> Counter[str]:
    words = Counter[str]()
    for verdict, count in zip(
        Verdict, np.bincount(np.append(session.player.verdict, session.other.verdict)), strict=False
    ):
        words[verdict.word] += 0 if verdict is Verdict.NO_SUCH_CUBE else int(count)
    return words


def _shown_in(recording: NamedRecording, session: Session, records: Records) -> Iterator[tuple[object, Shown]]:
    findings = Findings(session)
    for finding in findings:
        detail = f"Likely cause: {finding.cause.text}." if finding.cause else ""
        weight, cases = Weight.FAILED_RULE if finding.rule else Weight.MISMATCH, cases_of(finding)
        shown = Shown(weight, finding.sentence, detail, cases.indexes, finding.other, cases, recording)
        yield (finding.other, finding.situation, finding.effect.split()[0]), shown
    for rule, record in records.items():
        # A rule whose failures are findings, or that a user's rule has replaced, is not listed again.
        has_findings = any(each.rule is rule for each in findings) or (rule.grade is PUBLISHED and not rule.needs_level)
        if not has_findings and (shown_there := _of_record(record, session, recording)):
            yield rule, shown_there
    for cases in (*unmodelled_kinds(session.player), *unmodelled_kinds(session.other)):
        if not session.cube(cases.other).missed[cases.indexes].any():
            yield cases.name, Shown(Weight.UNMODELLED, cases.title, "", cases.indexes, cases.other, cases, recording)


def _of_record(record: Record, session: Session, recording: NamedRecording) -> Shown | None:
    for other in (False, True):
        indexes = record.indexes(lambda each: record.is_new or each.held is False or each.parting, other=other)
        comparison = session.cube(other)
        indexes = indexes[~(comparison.where(lambda each: each.user_rules) & comparison.judged())[indexes]]
        if len(indexes):
            rule = record.rule
            text = f"{rule.title.capitalize()} ({rule.grade}): {record.phrase()}."
            weight = Weight.NEW if record.is_new else Weight.FAILED_RULE
            return Shown(weight, text, f"{record.statement}.", indexes, other, None, recording)
    return None
