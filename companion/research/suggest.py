"""Suggesting a rule that explains some ticks, and testing it on ticks that it was not fitted to."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np

from companion.errors import CompanionError
from companion.expressions.column import Column
from companion.expressions.evaluation import evaluate
from companion.expressions.syntax import parse, spelled
from companion.game.layout import OTHER
from companion.judge.session import Session
from companion.judge.user_rules import WITHOUT_VALUES
from companion.judge.verdicts import Verdict
from companion.recording import named_fields
from companion.research.cases import Cases, free_name
from companion.research.conditions import find_clauses
from companion.research.formulas import Term, find_formula
from companion.sim.model_file import rule_text
from companion.sim.state import VALUES
from companion.sim.user_rules import CAUSAL_ORDER, UserRule, rules_of

HELD_OUT_EVERY = 3
MOST_FITTED = 2000
MOST_OWN_FIELDS = 10
NAMED_CONSTANTS = ("gravity", "start_speed", "start_angle", "speed_limit", "minicube_speed", "boost_length")
FURTHER_TERMS = ("fall_speed", "climb_time", "balance_time", "step_progress")
"""Fields of the cube that a formula may use, beside the five values."""
SMALL_KINDS = ("i32", "i16", "u16", "i8", "u8")


@dataclass(frozen=True)
class Suggestion:
    rule: UserRule
    fitted: int
    fitted_right: int
    held_out: int
    """Cases that the search never saw."""
    held_out_right: int
    wrong_elsewhere: int
    """Ticks that it would turn into mismatches."""
    unexplained: tuple[str, ...]
    """Values for which no formula was found."""

    @property
    def borne_out(self) -> bool:
        everywhere = (self.fitted_right, self.held_out_right) == (self.fitted, self.held_out)
        return everywhere and not self.wrong_elsewhere and not self.unexplained

    @property
    def sentence(self) -> str:
        spoilt = self.wrong_elsewhere
        elsewhere = f"turns {spoilt:,} tick{'s' * (spoilt > 1)} into mismatches" if spoilt else "spoils no other tick"
        missing = f" No formula was found for {', '.join(self.unexplained)}." if self.unexplained else ""
        return (
            f"It fits {self.fitted_right:,} of the {self.fitted:,} cases that it was fitted to, and "
            f"{self.held_out_right:,} of {self.held_out:,} that were held back to test it. It {elsewhere}.{missing}"
        )

    def as_json(self) -> dict[str, Any]:
        rule = {"name": self.rule.name} | {key: each.text for key, each in self.rule.expressions.items()}
        return vars(self) | {"rule": rule, "toml": rule_text(self.rule), "borne_out": self.borne_out}


def suggest(session: Session, cases: Cases) -> Suggestion:
    """Raises CompanionError if there are too few cases, or no small formula fits them."""
    search = _Search(session, cases)
    # A case that follows a gap has no tick before it to be explained by.
    usable = cases.indexes[session.timeline.span[cases.indexes] == 1]
    if len(usable) < HELD_OUT_EVERY:
        raise CompanionError(f"A rule needs at least {HELD_OUT_EVERY} cases, so that it can be tested: play some more.")
    held_out = usable[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]
    fitted = np.setdiff1d(usable, held_out)

    sample = fitted[:: ceil(len(fitted) / MOST_FITTED)]
    found = {name: search.formula(name, sample) for name in search.values_to_explain(fitted)}
    formulas = {name: text for name, text in found.items() if text}
    right, wrong = search.outcomes(formulas)
    if not formulas or not right[fitted].any():
        raise CompanionError("No small formula fits these ticks: look at them in the X-Y plot.")

    harmed = np.setdiff1d(np.flatnonzero(wrong & search.truth(search.scope)), held_out)
    for features in search.features(formulas):
        columns = ((text, search.column(text)) for text in features)
        clauses, let_in = find_clauses(columns, fitted[right[fitted]], harmed)
        if not let_in:
            break
    when = " and ".join([search.scope] * bool(cases.reason) + clauses) or f'{search.prefix}verdict != "unmodelled"'
    applies = search.truth(when)
    spoilt = applies & wrong & (search.comparison.verdict != Verdict.MISMATCH)
    written = tuple((search.prefix + name, parse(text)) for name, text in formulas.items())
    return Suggestion(
        UserRule(free_name(cases.name, [rule.name for rule in rules_of(session.constants)]), parse(when), written),
        fitted=len(fitted),
        fitted_right=int(np.count_nonzero((applies & right)[fitted])),
        held_out=len(held_out),
        held_out_right=int(np.count_nonzero((applies & right)[held_out])),
        wrong_elsewhere=int(np.count_nonzero(spoilt)),
        unexplained=tuple(name for name in found if name not in formulas),
    )


class _Search:
    def __init__(self, session: Session, cases: Cases) -> None:
        self._session = session
        self.comparison = session.other if cases.other else session.player
        self.prefix = prefix = OTHER if cases.other else ""
        self.scope = f'{prefix}reason == "{cases.reason}"' if cases.reason else "true"
        fields = session.timeline.description.layout.fields
        own = [
            name
            for name, field in fields.items()
            if field.group == named_fields.GROUP and field.type.kind in SMALL_KINDS and "`" not in name
        ][:MOST_OWN_FIELDS]
        further = [name for name in (*(prefix + each for each in FURTHER_TERMS), *own) if name in fields]
        session.timeline.ticks.load(further)
        self._further = list(map(spelled, further))

    def column(self, text: str) -> Column:
        return evaluate(parse(text), self._session.rule_source, 0, len(self.comparison))

    def truth(self, text: str) -> np.ndarray:
        return np.asarray(self.column(text).holds() & ~np.isin(self.comparison.verdict, WITHOUT_VALUES))

    def values_to_explain(self, cases: np.ndarray) -> list[str]:
        def is_wrong(name: str) -> bool:
            seen = self.comparison.timeline.ticks[self.prefix + name][cases]
            return bool((seen != self.comparison.predicted[VALUES.index(name)][cases]).any())

        judged = self.comparison.built_in.judged()[cases].all()
        return [name for name in CAUSAL_ORDER if not judged or is_wrong(name)]

    def formula(self, name: str, cases: np.ndarray) -> str | None:
        columns = ((text, self.column(text).at(cases), cost) for text, cost in self._terms(name))
        terms = [Term(text, column.values, cost) for text, column, cost in columns if column.present.all()]
        constants = {each: getattr(self._session.constants, each) for each in NAMED_CONSTANTS}
        found = find_formula(self.column(self.prefix + name).values[cases], terms, constants)
        return found.text if found else None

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
        if name == "angle_speed":
            # The angle speed with which the cube arrives at a landing, before that divides it.
            pulled = f"prev({prefix}angle_speed) + gravity"
            yield f"({pulled} + ({prefix}speed if {pulled} + {prefix}speed < angle_speed_limit else 0))", 2.0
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
        plain = [prefix + name for name in ("action", "size", *VALUES, "move") if name not in predicted]
        texts = [*plain, *(f"{prefix}predicted_{name}" for name in VALUES)]
        texts += [f"prev({prefix}{name})" for name in ("action", *VALUES, "move")]
        yield texts
        texts += [f"{prefix}rule", "edging", "diff(prisms)", *self._further]
        texts += [f"diff({text})" for text in (*self._further, *(prefix + name for name in ("x", "y", "z")))]
        texts += [f"prev({prefix}action, 2)", f"prev({prefix}angle, 2)"]
        yield texts
