"""Wrong predictions, grouped by their cause. A game that differs from the rules does so in the same way each time."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from companion.judge.comparison import Comparison
from companion.judge.session import Session
from companion.judge.verdicts import Judgement, Move, Verdict
from companion.recording.series import true_stretches
from companion.research.evidence.amounts import USUAL_SHARE, effect
from companion.research.evidence.bounds import intervals
from companion.research.evidence.causes import Cause, mismatches_at
from companion.research.evidence.intervals import Interval
from companion.research.evidence.situations import Situation, situations
from companion.research.evidence.transitions import transitions
from companion.sim import rules
from companion.sim.constants import title
from companion.sim.model import Model
from companion.sim.rules import Rule
from companion.sim.state import CAUSAL_ORDER, VALUES

REGULAR_SHARE = 0.5
"""A situation that goes wrong at least this often has a rule of its own."""
LEAST_RUNS = 3


@dataclass(frozen=True)
class Finding:
    other: bool
    """Whether it is about the other cube."""
    situation: str
    occurrences: str
    """The situation in the plural."""
    effect: str
    out_of: int
    """How often the situation was judged."""
    ticks: list[int]
    """By the game's counter."""
    indexes: list[int] = field(repr=False)
    """The same ticks, as rows of the recording."""
    cause: Cause | None = None
    """Only one that has been tried, and explains every tick."""
    rule: Rule[Any] | None = None
    """The unpublished rule that failed. None where the ticks are mismatches."""

    @property
    def count(self) -> int:
        return len(self.ticks)

    @property
    def sentence(self) -> str:
        cube = "Other cube: in" if self.other else "In"
        failed = f" The {self.rule.grade} rule for {self.rule.title} failed." if self.rule else ""
        return f"{cube} {self.count:,} of {self.out_of:,} {self.occurrences}, {self.effect}.{failed}"

    def as_json(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in ("situation", "effect", "count", "out_of", "ticks")},
            "cube": "other" if self.other else "player",
            "cause": self.cause and self.cause.text,
            "rule": self.rule and self.rule.title,
        }


class Findings(list[Finding]):
    """Of both cubes, the commonest first."""

    def __init__(self, session: Session) -> None:
        self.shared_causes: list[str] = []
        """A sentence for each constant that another value would put right."""
        self._session = session
        cubes = [_Cube(session.cube(other)) for other in (False, True) if session.cube(other).missed.any()]
        by_constants = self._by_other_constants(cubes) if cubes else []
        rest = [finding for cube in cubes for finding in (*cube.maybe_let_go(), *cube.mismatches(), *cube.failures())]
        super().__init__(sorted(by_constants + rest, key=lambda each: -each.count))

    def _by_other_constants(self, cubes: list["_Cube"]) -> list[Finding]:
        """The ticks that the best-fitting constants put right, if those put right more than they spoil."""
        session, model = self._session, self._session.model
        in_use, found = model.constants.by_name(), intervals(transitions(session))
        changed = {
            name: each for name, each in found.items() if each.ticks > 1 and each.nearest(in_use[name]) != in_use[name]
        }
        best = replace(
            model, constants=model.constants.with_values({name: each.best for name, each in changed.items()})
        )
        # Judging everything again takes long, so the other constants must first put one of a sample right.
        if not changed or not any(_matches(cube.comparison, index, best) for cube in cubes for index in cube.sample()):
            return []
        refitted = Session(session.timeline, best, lazily=True)
        if sum(refitted.cube(each.other).missed.sum() - each.left.sum() for each in cubes) > -2:
            return []
        findings, counts = [], Counter[str]()
        for cube in cubes:
            again = refitted.cube(cube.other)
            explained = np.flatnonzero(cube.left & (again.verdict == Verdict.MATCH))
            _, firsts, places = np.unique(cube.comparison.numbers[explained], return_index=True, return_inverse=True)
            needed = np.array([_needed(again, index, in_use, list(changed)) for index in explained[firsts].tolist()])
            for name in dict.fromkeys(needed.tolist()):
                cause = Cause(f"{_value_of(name, changed[name])} explains it, not {in_use[name]}")
                findings.append(cube.take(explained[needed[places] == name], cause))
                counts[name] += findings[-1].count
        self.shared_causes = [
            f"{count:,} ticks fit {_value_of(name, changed[name])}, not {in_use[name]}"
            for name, count in counts.most_common()
            if count > 1
        ]
        return findings


def _needed(refitted: Comparison, index: int, in_use: dict[str, int], changed: list[str]) -> str:
    """The first of the changed constants without which the tick is wrong again."""
    needed = (
        name for name in changed[:-1] if not _matches(refitted, index, refitted.model.with_constant(name, in_use[name]))
    )
    return next(needed, changed[-1])


def _matches(comparison: Comparison, index: int, model: Model) -> bool:
    return comparison.pair_at(index, model).judgement().verdict is Verdict.MATCH


def _value_of(constant: str, interval: Interval) -> str:
    bounds = interval.phrase()
    article = "an" if title(constant)[0] in "aeiou" else "a"
    return f"{article} {title(constant)} {bounds if bounds.startswith('between') else f'of {bounds}'}"


class _Cube:
    """Takes one cube's wrong predictions into findings, each tick once."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self.other = comparison, comparison.other
        self.left = comparison.missed.copy()
        self._known = situations(comparison)
        ticks = comparison.timeline.ticks
        self._errors = {
            name: ticks.values(comparison.prefix + name, 0, len(comparison)).astype(np.int64) - predicted
            for name, predicted in zip(VALUES, comparison.predicted, strict=True)
        }

    def sample(self) -> list[int]:
        """The first tick of each way to be wrong."""
        indexes = np.flatnonzero(self.left)
        return list(indexes[np.unique(self.comparison.numbers[indexes], return_index=True)[1]])

    def take(self, indexes: np.ndarray, cause: Cause | None) -> Finding:
        self.left[indexes] = False
        situation = self._situation_of(indexes)
        errors = Counter[Any]()
        for judgement, count in self.comparison.tally(indexes).items():
            errors[judgement.errors] += count
        ticks = self.comparison.timeline.ticks["tick"][indexes].tolist()
        words = situation.name, situation.plural, effect(errors)
        return Finding(self.other, *words, situation.count, ticks, indexes.tolist(), cause)

    def _situation_of(self, indexes: np.ndarray) -> Situation:
        """The rarest that holds all the ticks."""
        return min((each for each in self._known if each.ticks[indexes].all()), key=lambda each: each.count)

    def maybe_let_go(self) -> Iterator[Finding]:
        """Where no key shows, a game that lets go in its own way has runs of mismatches that end in a stop."""
        comparison, slower = self.comparison, self._errors["speed"] < 0
        hidden = self.left & (self._errors["speed"] <= 0) & ~comparison.where(lambda each: each.belief.keys_show)
        mismatch = comparison.verdict == Verdict.MISMATCH
        held_on = np.append(np.isin(comparison.move, (Move.ROLLING, Move.CLIMBING)), True)
        runs = [(first, end) for first, end in true_stretches(hidden).tolist() if mismatch[first] and end - first > 1]
        stopping = sum(not held_on[end] for _, end in runs)
        if stopping >= max(LEAST_RUNS, REGULAR_SHARE * len(runs)):
            inside = hidden & (slower | comparison.by_rule(rules.LET_GO, rules.FINISH_STEP, rules.FALL_BACK))
            for first, end in runs:
                inside[first:end] = True
            cause = (
                "no key shows, and these ticks begin where a key may have been let go: "
                f"{stopping:,} of their {len(runs):,} runs end as the cube stops, turns or falls back"
            )
            yield self.take(np.flatnonzero(inside), Cause(cause))

    def failures(self) -> Iterator[Finding]:
        """One for each unpublished rule that failed."""
        comparison = self.comparison
        for rule in {each.rule for each in comparison.tally(self.left) if each.rule}:
            indexes = np.flatnonzero(self.left & comparison.by_rule(rule))
            tried = np.flatnonzero(comparison.built_in.where(partial(_tries, rule)))
            fits = [
                set(trial.fitted) for each in comparison.tally(indexes) for trial in each.trials if trial.rule is rule
            ]
            causes = [Cause(f"{rule.title} {name}") for name in sorted(set.intersection(*fits or [set()]))]
            finding = self.take(indexes, next(iter(causes), None))
            out_of = len(np.union1d(tried, indexes))
            yield replace(finding, situation=rule.title, occurrences=rule.occasions, out_of=out_of, rule=rule)

    def mismatches(self) -> Iterator[Finding]:
        """By the first value that was wrong, and which way."""
        mismatch = self.comparison.verdict == Verdict.MISMATCH
        for name in CAUSAL_ORDER:
            errors = self._errors[name]
            for indexes in _split(np.flatnonzero(self.left & mismatch & (errors != 0)), errors, self._known):
                amounts = set(errors[indexes].tolist())
                one_way = amounts == {max(amounts), -max(amounts)} or min(amounts) * max(amounts) > 0
                for part in [indexes] if one_way else [indexes[errors[indexes] > 0], indexes[errors[indexes] < 0]]:
                    yield self.take(self._with_its_like(part, errors), self._shared_cause(part))

    def _with_its_like(self, indexes: np.ndarray, errors: np.ndarray) -> np.ndarray:
        """What a situation does with the key held, it may do with the key let go. That is no failure of letting go."""
        situation = self._situation_of(indexes)
        if len(indexes) < REGULAR_SHARE * situation.count:
            return indexes
        failed = self.left & (self.comparison.verdict != Verdict.MISMATCH)
        the_same_way = np.isin(np.sign(errors), np.sign(errors[indexes]))
        return np.union1d(indexes, np.flatnonzero(failed & situation.ticks & the_same_way))

    def _shared_cause(self, indexes: np.ndarray) -> Cause | None:
        """One that says more than the effect does."""
        _, firsts = np.unique(self.comparison.numbers[indexes], return_index=True)
        causes = set()
        for index in indexes[firsts].tolist():
            (mismatch,) = mismatches_at(self.comparison, [index])
            causes.add(mismatch.cause)
            if len(causes) > 1 or not mismatch.cause.explains:
                return None
        return causes.pop()


def _tries(rule: Rule[Any], judgement: Judgement) -> bool:
    return any(trial.rule is rule for trial in judgement.trials)


def _split(indexes: np.ndarray, errors: np.ndarray, known: list[Situation]) -> Iterator[np.ndarray]:
    """Sets apart each situation that goes wrong regularly, the largest first. What is left stays together."""
    while len(indexes):
        hits = [(int(each.ticks[indexes].sum()), each) for each in known]
        # Ticks that are all off by one amount belong together, unless most are in a situation that usually goes wrong.
        usual = any(count >= max(REGULAR_SHARE * len(indexes), USUAL_SHARE * each.count) for count, each in hits)
        regular = [(count, each) for count, each in hits if count >= max(2, REGULAR_SHARE * each.count)]
        if not regular or (np.ptp(errors[indexes]) == 0 and not usual):
            yield indexes
            return
        inside = max(regular, key=lambda hit: (hit[0], -hit[1].count))[1].ticks[indexes]
        yield indexes[inside]
        indexes = indexes[~inside]
