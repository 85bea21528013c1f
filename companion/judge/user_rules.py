"""The user's rules, laid over the built-in judge's verdicts.

A rule sees only what the built-in rules made of each tick, so no rule depends on another's result. Where several name
one value, the last one counts.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from companion.errors import CompanionError
from companion.expressions.column import Source
from companion.expressions.evaluation import evaluate, holds
from companion.judge.comparison import BATCH, Comparison
from companion.judge.verdicts import Judgement, Miss, Verdict
from companion.sim.constants import Constants
from companion.sim.state import VALUES, State
from companion.sim.user_rules import UserRule, rules_of

WITHOUT_VALUES = (Verdict.UNREADABLE, Verdict.NO_SUCH_CUBE)
_NO_VALUES = np.isin(list(Verdict), WITHOUT_VALUES)
NO_RULE = -1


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


def rule_tallies(constants: Constants, *comparisons: Comparison) -> list[RuleTally]:
    counts = {rule.name: Counter[str]() for rule in rules_of(constants)}
    for comparison in comparisons if counts else ():
        for judgement, count in comparison.tally().items():
            for name in judgement.user_rules:
                counts[name][judgement.verdict.word] += count
    return [RuleTally(name, each["match"], each["mismatch"], each["unmodelled"]) for name, each in counts.items()]


def matched_by_user_rules(comparison: Comparison, where: slice = slice(None)) -> int:
    tally = comparison.tally(where) if rules_of(comparison.constants) else {}
    return sum(count for each, count in tally.items() if each.user_rules and each.verdict is Verdict.MATCH)


class RuledComparison(Comparison):
    def __init__(self, built_in: Comparison, constants: Constants, source: Source) -> None:
        """`source` holds the built-in verdicts of both cubes. They must be brought up to date before this is."""
        self._built_in, self._source = built_in, source
        self._value_names = [built_in.prefix + name for name in VALUES]
        self._rules = [
            rule for rule in rules_of(constants) if any(name in self._value_names for name, _ in rule.formulas)
        ]
        self._own_numbers = np.zeros(0, np.int32)
        """For each of the built-in judgements, its place among this comparison's."""
        super().__init__(built_in.timeline, other=built_in.other, constants=constants)

    @property
    def built_in(self) -> Comparison:
        return self._built_in

    def update(self) -> None:
        # The newest tick of either cube may have been judged again, and a rule may look at both.
        if 0 < len(self) < len(self.timeline):
            self.truncate(len(self) - 1)
        for start in range(len(self), len(self.timeline), BATCH):
            self._apply_rules(start, min(start + BATCH, len(self.timeline)))

    def _apply_rules(self, start: int, stop: int) -> None:
        built_in, ticks = self._built_in, self.timeline.ticks
        if new := built_in.distinct[len(self._own_numbers) :]:
            self._own_numbers = np.append(self._own_numbers, [self._number_of(each) for each in new])
        numbers = self._own_numbers[built_in.numbers[start:stop]]
        seen = np.array([ticks.values(name, start, stop) for name in self._value_names])
        judged = built_in.judged(start, stop)
        predicted = np.where(judged, built_in.predicted[:, start:stop], seen).astype(np.int64)
        authors = np.full(seen.shape, NO_RULE)
        for number, rule in enumerate(self._rules):
            for line, where, values in self._predictions(rule, start, stop):
                predicted[line, where], authors[line, where] = values[where], number

        touched = np.flatnonzero((authors != NO_RULE).any(axis=0))
        lists = (each.T[touched].tolist() for each in (seen, predicted, authors))
        made: dict[object, int] = {}
        for at, shown, expected, by in zip(touched.tolist(), *lists, strict=True):
            # Where the rules are right, the judgement does not depend on the values, so it is made only once.
            key = (numbers.item(at), *by) if shown == expected else at
            if key not in made:
                made[key] = self._number_of(self._amended(self.distinct[numbers[at]], shown, expected, by))
            numbers[at] = made[key]
        self._keep(start, numbers, seen)

    def _predictions(self, rule: UserRule, start: int, stop: int) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        """Which value, in which ticks, and what it should be. A rule that names an absent field predicts nothing."""
        try:
            applies = holds(rule.when, self._source, start, stop) & ~_NO_VALUES[self._built_in.verdict[start:stop]]
            for name, formula in rule.formulas if applies.any() else ():
                if name in self._value_names:
                    result = evaluate(formula, self._source, start, stop)
                    if not result.is_text and not result.is_float:
                        yield self._value_names.index(name), applies & result.present, result.values
        except CompanionError:  # `Session.check_rules` tells the user
            return

    def _amended(self, judgement: Judgement, seen: list[int], predicted: list[int], authors: list[int]) -> Judgement:
        """`authors` gives, for each value, the rule that predicted it."""
        was_judged = judgement.verdict <= Verdict.MISMATCH
        unpredicted = tuple(name for name, by in zip(VALUES, authors, strict=True) if by == NO_RULE and not was_judged)
        if predicted == seen:
            # A match takes all five values. With fewer, the rules are borne out but the tick stays unmodelled.
            verdict = judgement.verdict if unpredicted else Verdict.MATCH
            return judgement._replace(verdict=verdict, miss=None, user_rules=self._names(authors))
        at_fault = [by for by, a, b in zip(authors, seen, predicted, strict=True) if a != b]
        miss = Miss(judgement.miss.began_from if judgement.miss else State(*seen), State(*predicted))
        return judgement._replace(
            verdict=Verdict.MISMATCH, miss=miss, user_rules=self._names(at_fault), unpredicted=unpredicted
        )

    def _names(self, numbers: list[int]) -> tuple[str, ...]:
        return tuple(self._rules[number].name for number in sorted(set(numbers) - {NO_RULE}))
