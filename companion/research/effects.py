"""What a model does to the verdicts and findings of some recordings, beside the published rules."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from companion.errors import CompanionError
from companion.judge.comparison import Comparison
from companion.judge.findings import Finding, findings
from companion.judge.session import Session
from companion.judge.user_rules import RuleTally, rule_tallies
from companion.judge.verdicts import Verdict
from companion.opening import with_users_names
from companion.recording.timeline import Timeline
from companion.research.cases import Cases, finding_cases, unmodelled_kinds
from companion.sim.constants import PUBLISHED, Constants


@dataclass
class Unexplained:
    """A finding or a kind of unmodelled tick, in all the recordings together."""

    what: str
    cases: Cases
    """Those of the recording that has the most."""
    count: int = 0
    out_of: int = 0
    """0 for unmodelled ticks."""


@dataclass
class Effect:
    recordings: int = 0
    unreadable: int = 0
    simulated: int = 0
    verdicts: Counter[str] = field(default_factory=Counter)
    published_verdicts: Counter[str] = field(default_factory=Counter)
    """Both are by the verdict's word, for both cubes."""
    rules: dict[str, RuleTally] = field(default_factory=dict)
    _unexplained: dict[str, Unexplained] = field(default_factory=dict)

    @property
    def unexplained(self) -> list[Unexplained]:
        """Findings first, each kind with the commonest first."""
        return sorted(self._unexplained.values(), key=lambda each: (not each.out_of, -each.count))

    def add(self, session: Session, path: Path | None = None) -> "Effect":
        """The session is left with the published rules."""
        self.recordings += 1
        self.simulated += session.timeline.description.simulated
        self.verdicts += _verdicts(session.player) + _verdicts(session.other)
        for name, *counts in rule_tallies(session.constants, session.player, session.other):
            so_far = self.rules.get(name, RuleTally(name))[1:]
            self.rules[name] = RuleTally(name, *(a + b for a, b in zip(so_far, counts, strict=True)))
        found = findings(session)
        for finding, cases in zip(found, finding_cases(found), strict=True):
            self._note(_in_words(finding), replace(cases, path=path), finding.out_of)
        for cases in (*unmodelled_kinds(session.player), *unmodelled_kinds(session.other)):
            self._note(f"Unmodelled: {cases.name}", replace(cases, path=path), 0)
        session.use(PUBLISHED)
        self.published_verdicts += _verdicts(session.player) + _verdicts(session.other)
        return self

    def _note(self, what: str, cases: Cases, out_of: int) -> None:
        entry = self._unexplained.setdefault(what, Unexplained(what, cases))
        entry.count, entry.out_of = entry.count + len(cases.indexes), entry.out_of + out_of
        if len(cases.indexes) > len(entry.cases.indexes):
            entry.cases = cases


def open_with(path: Path, constants: Constants) -> Session:
    """Unlike `open_session`, it accepts a rule that names a field which this recording lacks."""
    return Session(with_users_names(Timeline.open(path)), constants, path)


def effect_on(paths: Sequence[Path], constants: Constants, progress: Callable[[int, int], None]) -> Effect:
    """Only one recording is in memory at a time."""
    effect = Effect()
    for done, path in enumerate(paths):
        progress(done, len(paths))
        try:
            effect.add(open_with(path, constants), path)
        except CompanionError:
            effect.unreadable += 1
    return effect


def _verdicts(comparison: Comparison) -> Counter[str]:
    counts, words = np.bincount(comparison.verdict, minlength=len(Verdict)).tolist(), Counter[str]()
    for verdict in Verdict:
        if verdict is not Verdict.NO_SUCH_CUBE:
            words[verdict.word] += counts[verdict]
    return words


def _in_words(finding: Finding) -> str:
    text = f"{'other cube, ' * finding.other}{finding.situation}: {finding.effect}"
    return text[0].upper() + text[1:]
