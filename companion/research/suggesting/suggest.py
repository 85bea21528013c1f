"""Suggesting a rule that explains some ticks, and testing it on ticks that it was not fitted to."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

import numpy as np

from companion.errors import CompanionError
from companion.expressions.column import Column
from companion.expressions.evaluation import evaluate
from companion.expressions.syntax import parse, spelled
from companion.game.tick import DIRECTION_KEYS
from companion.judge.session import Session
from companion.judge.user_rules import WITHOUT_VALUES, RuledComparison
from companion.judge.verdicts import Verdict
from companion.recording import named_fields
from companion.research.suggesting.cases import Cases, free_name
from companion.research.suggesting.conditions import find_clauses
from companion.research.suggesting.formulas import Term, find_formula
from companion.sim.constants import ALSO_FIELDS
from companion.sim.model import Model
from companion.sim.model_file import model_text, rule_content
from companion.sim.simulated_rules import NAMING_RULES
from companion.sim.state import CAUSAL_ORDER, VALUES
from companion.sim.user_rules import UserRule, refuse_circles
from companion.text import counted

HELD_OUT_EVERY = 3
MOST_FITTED = 2000
MOST_OWN_FIELDS = 10
NAMED_CONSTANTS = ("gravity", "start_speed", "start_angle", "speed_limit", "minicube_speed", "boost_length")
FURTHER_TERMS = ("fall_speed", "climb_time", "balance_time", "step_progress")
"""Fields of the cube that a formula may use, beside the five values."""
SMALL_KINDS = ("i32", "i16", "u16", "i8", "u8")


NONE_FOUND = "No rule was found"


@dataclass(frozen=True)
class Suggestion:
    """It is right in every case that it covers, and spoils no other tick."""

    rule: UserRule
    fitted: int
    held_out: int
    """Cases that it covers and that the search never saw."""
    uncovered: int
    """Cases that its condition leaves as they were."""
    unexplained: tuple[str, ...]
    """Values for which no formula was found."""

    @property
    def borne_out(self) -> bool:
        return not self.uncovered and not self.unexplained

    @property
    def sentence(self) -> str:
        left = f" It leaves {counted(self.uncovered, 'case')} unexplained." if self.uncovered else ""
        missing = f" No formula was found for {', '.join(self.unexplained)}." if self.unexplained else ""
        return (
            f"It is right in {counted(self.fitted, 'case')} that it was fitted to and in {self.held_out:,} held back "
            f"to test it, and spoils no other tick.{left}{missing}"
        )

    def as_json(self) -> dict[str, Any]:
        rule = {"rule": rule_content(self.rule), "toml": model_text(Model(rules=(self.rule,)))}
        checks = {"fitted_right": self.fitted, "held_out_right": self.held_out, "wrong_elsewhere": 0}
        return vars(self) | rule | checks | {"borne_out": self.borne_out}


def suggest(session: Session, cases: Cases) -> Suggestion:
    """Raises CompanionError if there are too few cases, or no small rule is borne out."""
    search = _Search(session, cases)
    # A case that follows a gap has no tick before it to be explained by.
    usable = cases.indexes[session.timeline.span[cases.indexes] == 1]
    if len(usable) < HELD_OUT_EVERY:
        raise CompanionError(f"{NONE_FOUND}: it takes at least {HELD_OUT_EVERY} cases to test one, so play some more.")
    held_out = usable[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]
    fitted = np.setdiff1d(usable, held_out)

    sample = fitted[:: ceil(len(fitted) / MOST_FITTED)]
    # The held-back cases cannot test a formula for a value that is right in all of them, so its prediction stays.
    tested = search.values_to_explain(held_out)
    found = {
        name: search.formula(name, sample) if name in tested else f"{search.prefix}predicted_{name}"
        for name in search.values_to_explain(fitted)
    }
    formulas = {name: text for name, text in found.items() if text}
    right, wrong = search.outcomes(formulas)
    if not formulas or not right[fitted].any():
        raise CompanionError(f"{NONE_FOUND}: no small formula fits these ticks. Look at them in the X-Y plot.")

    harmed = np.setdiff1d(np.flatnonzero(wrong & search.truth(search.scope or "true")), held_out)
    # A rule that a simulation can follow is not held against other ticks in which the cube was put back.
    excused = np.setdiff1d(np.flatnonzero(search.comparison.where(lambda each: each.put_back)), fitted)
    for features, unwanted in zip(search.features(formulas), (np.setdiff1d(harmed, excused), harmed), strict=True):
        columns = ((text, search.column(text)) for text in features)
        clauses, let_in = find_clauses(columns, fitted[right[fitted]], unwanted, session.constants.by_name().values())
        if not let_in:
            break
    when = " and ".join(filter(None, [search.scope, *clauses])) or "true"
    changes = {name: text for name, text in formulas.items() if text != f"{search.prefix}predicted_{name}"}
    written = tuple((search.prefix + name, parse(text)) for name, text in changes.items())
    rule = UserRule(free_name(cases.name, [each.name for each in session.model.rules]), parse(when), written)

    applies = search.truth(when)
    covered = np.flatnonzero(applies[held_out] & right[held_out])
    if (applies & wrong)[held_out].any() or 2 * len(covered) < len(held_out):
        raise CompanionError(f"{NONE_FOUND}: the best formula failed the cases that were held back to test it.")
    if (applies & wrong)[fitted].any() or not search.improves(rule):
        raise CompanionError(f"{NONE_FOUND}: no short condition tells these ticks from others, which it would spoil.")
    count = int(np.count_nonzero((applies & right)[fitted]))
    unexplained = tuple(name for name in found if name not in formulas)
    return Suggestion(rule, count, len(covered), len(usable) - count - len(covered), unexplained)


class _Search:
    def __init__(self, session: Session, cases: Cases) -> None:
        self._session = session
        self.comparison = session.cube(cases.other)
        self.prefix = prefix = self.comparison.prefix
        self._predicted = bool(
            self.comparison.built_in.predicts()[cases.indexes[self.comparison.single[cases.indexes]]].all()
        )
        # A simulation cannot know where a rule would have failed, so only other reasons go into the condition.
        self.scope = f'{prefix}reason == "{cases.reason}"' if cases.reason and not self._predicted else ""
        named_in_play = all(each.rule in NAMING_RULES for each in self.comparison.tally(cases.indexes))
        self._words = ("move", "rule") if named_in_play else ("move",)
        fields = session.timeline.description.layout.fields
        own = [
            name
            for name, field in fields.items()
            if field.group == named_fields.GROUP and field.type.kind in SMALL_KINDS and "`" not in name
        ][:MOST_OWN_FIELDS]
        further = [name for name in (*(prefix + each for each in FURTHER_TERMS), *own) if name in fields]
        session.timeline.ticks.load([*further, *ALSO_FIELDS])
        self._further = list(map(spelled, further))

    def column(self, text: str) -> Column:
        return evaluate(parse(text), self._session.rule_source, 0, len(self.comparison))

    def truth(self, text: str) -> np.ndarray:
        return np.asarray(self.column(text).holds() & ~np.isin(self.comparison.verdict, WITHOUT_VALUES))

    def values_to_explain(self, cases: np.ndarray) -> list[str]:
        def is_wrong(name: str) -> bool:
            seen = self.comparison.timeline.ticks[self.prefix + name][cases]
            return bool((seen != self.comparison.predicted[VALUES.index(name)][cases]).any())

        return [name for name in CAUSAL_ORDER if not self._predicted or is_wrong(name)]

    def improves(self, rule: UserRule) -> bool:
        """Whether, judged with this rule too, no tick is worse and not every wrong one is still wrong."""
        before, model = self.comparison, replace(self._session.model, rules=(*self._session.model.rules, rule))
        try:
            refuse_circles(model.rules, self._session.rule_source.values_behind)
        except CompanionError:
            return False
        after = RuledComparison(before.built_in, model, self._session.rule_source)
        spoilt = (after.verdict == Verdict.MISMATCH) & (before.verdict != Verdict.MISMATCH)
        return not spoilt.any() and (not self._predicted or after.missed.sum() < before.missed.sum())

    def formula(self, name: str, cases: np.ndarray) -> str | None:
        columns = ((text, self.column(text).at(cases), cost) for text, cost in self._terms(name))
        terms = [Term(text, column.values, cost) for text, column, cost in columns if column.present.all()]
        constants = {self._written(each): getattr(self._session.constants, each) for each in NAMED_CONSTANTS}
        found = find_formula(self.column(self.prefix + name).values[cases], terms, constants)
        return found.text if found else None

    def _written(self, constant: str) -> str:
        """By its name, unless that would give another number than the model's."""
        value = getattr(self._session.constants, constant)
        return constant if self._session.constants.in_expressions(constant) == value else str(value)

    def _terms(self, name: str) -> Iterator[tuple[str, float]]:
        """What a formula may be made of, each with a cost; of two formulas that fit, the cheaper wins.

        A correction to the prediction is the likeliest rule, so that is cheapest, and then comes the last value.
        """
        prefix = self.prefix
        yield f"{prefix}predicted_{name}", -0.05
        yield f"prev({prefix}{name})", 0.7
        if name == "prism_boost_timer":
            yield f"max(prev({prefix}{name}) - 1, 0)", 1.2
        if name == "speed":
            # The published table of accelerations, as a formula.
            yield f"((102300 - 4536 * min(prev({prefix}steps_since_last_prism), 22)) // 100)", 1.3
            last_speed = f"max(prev({prefix}speed), prev({prefix}kept_speed))"
            yield last_speed, 1.05
            yield f"(prev({prefix}speed) - {self._written('start_speed')})", 1.0
            yield f"({last_speed} - {self._written('start_speed')})", 1.15
        if name == "angle_speed":
            # The angle speed with which the cube arrives at a landing, before that divides it.
            pulled = f"prev({prefix}angle_speed) + {self._written('gravity')}"
            pushed = f"{pulled} + {prefix}speed < angle_speed_limit"
            yield f"({pulled} + ({prefix}speed if {pushed} else 0))", 2.0
            yield f'({pulled} + ({prefix}speed if {prefix}move != "let go" and {pushed} else 0))', 2.05
        if name == "steps_since_last_prism":
            # A step is counted only once the boost has run out.
            yield f"(prev({prefix}prism_boost_timer) <= 1)", 1.2
        # Only values that the game works out earlier in the tick, or two formulas could explain each other.
        for earlier in CAUSAL_ORDER[: CAUSAL_ORDER.index(name)]:
            yield prefix + earlier, 1.0
        for another in VALUES:
            if another != name:
                yield f"prev({prefix}{another})", 1.1
                yield f"{prefix}predicted_{another}", 1.2
        for field in self._further:
            yield field, 1.4
            yield f"prev({field})", 1.5

    def outcomes(self, formulas: dict[str, str]) -> tuple[np.ndarray, np.ndarray]:
        """For every tick: whether all the formulas give what was seen, and whether any gives something else."""
        right, wrong = np.ones(len(self.comparison), bool), np.zeros(len(self.comparison), bool)
        for name, text in formulas.items():
            same = self.column(f"({text}) == {self.prefix}{name}")
            right, wrong = right & same.holds(), wrong | (same.present & ~same.truth())
        return right, wrong

    def features(self, predicted: dict[str, str]) -> Iterator[list[str]]:
        """What a condition may test: first only what a simulation knows too, and then more.

        A value that the rule predicts would make the condition circular.
        """
        prefix = self.prefix
        plain = [prefix + name for name in ("action", "size", *VALUES, *self._words) if name not in predicted]
        texts = [*plain, *(f"{prefix}predicted_{name}" for name in VALUES)]
        texts += [f"prev({prefix}{name})" for name in ("action", *VALUES, "move", "kept_speed")]
        yield texts
        fields = self._session.timeline.description.layout.fields
        keys = [name for name in DIRECTION_KEYS if name in fields]
        texts += ["edging", "diff(prisms)", "diff(timer)", "timer % 2", *keys, *self._further]
        texts += [f"max({', '.join(keys)})"] if keys else []
        texts += [f"diff({text})" for text in (*self._further, *(prefix + name for name in ("x", "y", "z")))]
        texts += [f"prev({prefix}action, 2)", f"prev({prefix}angle, 2)"]
        yield texts
