"""The user's rules, laid over the built-in judge's verdicts.

A rule sees only what the game showed and what the built-in rules made of it, so no rule depends on another's result.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from msgspec.structs import replace

from companion.errors import CompanionError
from companion.expressions.column import Source
from companion.expressions.evaluation import evaluate, holds
from companion.expressions.one_tick import FOLLOWS
from companion.expressions.syntax import parse, spelled
from companion.judge.columns import JudgedSource
from companion.judge.comparison import BATCH, Comparison
from companion.judge.verdicts import NO_VALUES, Judgement, Verdict
from companion.sim.model import Model
from companion.sim.simulated_rules import followed_rules
from companion.sim.state import VALUES, State
from companion.sim.user_rules import UserRule, predictions, refuse_circles

WITHOUT_VALUES = (Verdict.UNREADABLE, Verdict.NO_SUCH_CUBE)


class _RecordedCells(dict[str, Sequence[Any]]):
    def __init__(self, source: Source, start: int, stop: int) -> None:
        super().__init__({FOLLOWS: source.follows(start, stop).tolist()})
        self._source, self._start, self._stop = source, start, stop

    def __missing__(self, name: str) -> Sequence[Any]:
        return self.setdefault(name, evaluate(parse(spelled(name)), self._source, self._start, self._stop).cells(None))


class RuledComparison(Comparison):
    def __init__(self, built_in: Comparison, model: Model, source: JudgedSource) -> None:
        """`source` holds the built-in verdicts of both cubes. They must be brought up to date before this is."""
        self._built_in, self._source = built_in, source
        self._rules: list[UserRule] = []
        for rule in model.rules:
            # A rule that names an unknown field, or its own result, predicts nothing. `Session.check_rules` says so.
            with suppress(CompanionError):
                rule.check(source)
                refuse_circles([rule], source.values_behind)
                self._rules += [rule] if rule.is_for(other=built_in.other) else []
        self._simulated = {rule.name for rule in followed_rules(model, built_in.other)}
        self._ticks_back = max(
            (each.root.ticks_back for r in self._rules for each in r.expressions.values()), default=0
        )
        self._own_numbers = np.zeros(0, np.int32)
        """For each of the built-in judgements, its place among this comparison's."""
        super().__init__(built_in.timeline, other=built_in.other, model=model)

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
        built_in = self._built_in
        if new := built_in.distinct[len(self._own_numbers) :]:
            self._own_numbers = np.append(self._own_numbers, [self._number_of(each) for each in new])
        numbers = self._own_numbers[built_in.numbers[start:stop]]
        seen = np.array([self.timeline.ticks.values(self.prefix + name, start, stop) for name in VALUES])
        # Whole columns find the few ticks that are worth going through one by one.
        touched = built_in.missed[start:stop].copy()
        for rule in self._rules:
            touched |= holds(rule.when, self._source, start, stop)
        first = max(start - self._ticks_back, 0)
        cells = _RecordedCells(self._source, first, stop)
        for at, values in zip(np.flatnonzero(touched).tolist(), seen.T[touched].tolist(), strict=True):
            judgement = self.distinct[numbers[at]]
            if judgement.verdict not in WITHOUT_VALUES:
                given = list(predictions(self._rules, self.prefix, cells, start + at - first))
                judgement = _amended(judgement, State(*values), given) if given else judgement
                if judgement.misses and self._simulated.issuperset(judgement.user_rules):
                    judgement = self._as_simulated(start + at, judgement)
                numbers[at] = self._number_of(judgement)
        self._keep(start, numbers, seen)

    def _as_simulated(self, index: int, wrong: Judgement) -> Judgement:
        """A second look at a tick that came out wrong, by rules that a simulation can follow."""
        built_in = self._built_in.judgement_at(index)
        if wrong.put_back:  # it applies none of them as it puts a cube back
            return built_in
        # Without them, the judge may have settled on another key or alternative than the game's.
        may_be_held = built_in.belief.let_go and (built_in.key_shown_held or not built_in.belief.keys_show)
        if not (built_in.errors or may_be_held):
            return wrong
        return self._built_in.pair_at(index).by_user_rules(self.model, wrong.user_rules) or wrong


def _amended(judgement: Judgement, seen: State, given: list[tuple[str, int, UserRule]]) -> Judgement:
    was_judged = judgement.verdict <= Verdict.MISMATCH
    errors = (judgement.misses or NO_VALUES)._replace(**{name: getattr(seen, name) - value for name, value, _ in given})
    unpredicted = tuple(name for name in VALUES if all(name != each[0] for each in given))
    if not any(errors):
        # A match takes all five values. With fewer, the rules are borne out but the tick stays unmodelled.
        verdict = Verdict.MATCH if was_judged or judgement.misses or not unpredicted else judgement.verdict
        return replace(judgement, verdict=verdict, errors=None, user_rules=_names([rule for _, _, rule in given]))
    at_fault = [rule for name, _, rule in given if getattr(errors, name)]
    if was_judged:
        return replace(judgement, verdict=Verdict.MISMATCH, errors=errors, user_rules=_names(at_fault))
    # A correction to an unpublished rule that failed is not to blame for that failure.
    at_fault = [rule for rule in at_fault if not any("predicted_" in name for name in rule.names)]
    if not at_fault:
        return judgement
    errors = errors._replace(**dict.fromkeys(unpredicted, 0))
    return replace(
        judgement, verdict=Verdict.MISMATCH, errors=errors, user_rules=_names(at_fault), unpredicted=unpredicted
    )


def _names(rules: list[UserRule]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(rule.name for rule in rules))
