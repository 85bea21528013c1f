"""Mismatches grouped by situation and effect. A game that differs from the rules does so in the same way each time."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from companion.judge.causes import Cause, also_explains, mismatch_at
from companion.judge.comparison import Comparison
from companion.judge.session import Session
from companion.judge.situations import Situation, situations
from companion.sim.constant_names import title
from companion.sim.state import VALUES
from companion.sim.user_rules import CAUSAL_ORDER

REGULAR_SHARE = 0.5
"""A situation that goes wrong at least this often has a rule of its own."""
USUAL_SHARE = 0.8
"""An amount that this many of a finding's ticks share is quoted as the usual one."""
MOST_CAUSES_SOUGHT = 2000
_WORDS = {"steps_since_last_prism": "steps since a prism", "prism_boost_timer": "the boost timer"}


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
    cause: Cause | None
    """Only one that explains every tick."""

    @property
    def count(self) -> int:
        return len(self.ticks)

    @property
    def sentence(self) -> str:
        cube = "Other cube: in" if self.other else "In"
        return f"{cube} {self.count:,} of {self.out_of:,} {self.occurrences}, {self.effect}."

    def as_json(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in ("situation", "effect", "count", "out_of", "ticks")},
            "cube": "other" if self.other else "player",
            "cause": self.cause and self.cause.text,
        }


class _Group(NamedTuple):
    indexes: np.ndarray
    cause: Cause | None


def findings(session: Session) -> list[Finding]:
    """Of both cubes, the commonest first."""
    return sorted(findings_of(session.player) + findings_of(session.other), key=lambda each: -each.count)


def findings_of(comparison: Comparison) -> list[Finding]:
    mismatches = comparison.mismatches
    if not len(mismatches):
        return []
    known = situations(comparison)
    errors = _errors(comparison, mismatches)
    first_wrong = np.array([errors[name] != 0 for name in CAUSAL_ORDER]).argmax(axis=0)
    groups = [
        _Group(indexes, _shared_cause(comparison, indexes))
        for place, name in enumerate(CAUSAL_ORDER)
        for indexes in _split(mismatches[first_wrong == place], errors[name][first_wrong == place], known)
    ]
    found = [_finding(comparison, group, known) for group in _merged_by_constant(groups)]
    return sorted(found, key=lambda each: -each.count)


def _errors(comparison: Comparison, indexes: np.ndarray) -> dict[str, np.ndarray]:
    """Observed less predicted."""
    ticks = comparison.timeline.ticks
    return {
        name: ticks[comparison.prefix + name][indexes].astype(np.int64) - predicted[indexes]
        for name, predicted in zip(VALUES, comparison.predicted, strict=True)
    }


def _split(indexes: np.ndarray, amounts: np.ndarray, known: list[Situation]) -> list[np.ndarray]:
    """Sets apart each situation that goes wrong regularly, the largest first. What is left stays together."""
    if len(set(amounts.tolist())) == 1 and _is_one_rule(indexes, known):
        return [indexes]
    groups: list[np.ndarray] = []
    while len(indexes):
        hits = [(int(each.ticks[indexes].sum()), int(each.ticks.sum()), each) for each in known]
        regular = [(count, -out_of, each) for count, out_of, each in hits if count >= max(2, REGULAR_SHARE * out_of)]
        if not regular:
            return [*groups, indexes]
        inside = max(regular, key=lambda hit: hit[:2])[2].ticks[indexes]
        groups.append(indexes[inside])
        indexes = indexes[~inside]
    return groups


def _is_one_rule(indexes: np.ndarray, known: list[Situation]) -> bool:
    """Ticks that are all off by one amount belong together, unless most are in a situation that usually goes wrong."""
    for situation in known:
        inside = situation.ticks[indexes].sum()
        if inside >= REGULAR_SHARE * len(indexes) and inside >= USUAL_SHARE * situation.ticks.sum():
            return False
    return True


def _narrowest(indexes: np.ndarray, known: list[Situation]) -> Situation:
    """The rarest situation that holds all the ticks."""
    return min((each for each in known if each.ticks[indexes].all()), key=lambda each: each.ticks.sum())


def _shared_cause(comparison: Comparison, indexes: np.ndarray) -> Cause | None:
    if len(indexes) > MOST_CAUSES_SOUGHT:  # an even spread of so many speaks for the rest
        indexes = indexes[np.linspace(0, len(indexes) - 1, MOST_CAUSES_SOUGHT).astype(int)]
    causes = {index: mismatch_at(comparison, index).cause for index in indexes.tolist()}
    ((usual, _),) = Counter(causes.values()).most_common(1)
    if all(cause == usual or also_explains(usual, comparison, index) for index, cause in causes.items()):
        return usual if usual.explains else None
    if usual.constant and all(cause.constant == usual.constant for cause in causes.values()):
        return _another_value(usual.constant)
    return None


def _another_value(constant: str) -> Cause:
    return Cause(f"another value for the {title(constant)} would explain it", constant)


def _merged_by_constant(groups: list[_Group]) -> list[_Group]:
    """One wrong constant can show in different values and situations."""
    merged: dict[str | int, _Group] = {}
    for number, group in enumerate(groups):
        constant = group.cause.constant if group.cause else ""
        if earlier := merged.get(constant):
            group = _Group(np.union1d(earlier.indexes, group.indexes), _another_value(constant))
        merged[constant or number] = group
    return list(merged.values())


def _finding(comparison: Comparison, group: _Group, known: list[Situation]) -> Finding:
    situation = _narrowest(group.indexes, known)
    return Finding(
        other=comparison.other,
        situation=situation.name,
        occurrences=situation.plural,
        effect=_effect(_errors(comparison, group.indexes)),
        out_of=int(situation.ticks.sum()),
        ticks=comparison.timeline.ticks["tick"][group.indexes].tolist(),
        indexes=group.indexes.tolist(),
        cause=group.cause,
    )


def _effect(errors: dict[str, np.ndarray]) -> str:
    """Such as "speed was 300 lower". It names the first value that was wrong, and any that always were."""
    wrong = [name for name in CAUSAL_ORDER if errors[name].any()]
    by_amount: dict[str, list[str]] = {}
    for name in wrong:
        if name == wrong[0] or errors[name].all():
            amount = _amount(errors[name][errors[name] != 0].tolist())
            by_amount.setdefault(amount, []).append(_WORDS.get(name, name.replace("_", " ")))
    return ", and ".join(
        f"{names[0]} was {amount}" if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]} were {amount}"
        for amount, names in by_amount.items()
    )


def _amount(errors: list[int]) -> str:
    low, high = min(errors), max(errors)
    usual, count = Counter(errors).most_common(1)[0]
    if count >= USUAL_SHARE * len(errors):
        return f"{'usually ' if low != high else ''}{abs(usual)} {'higher' if usual > 0 else 'lower'}"
    if low > 0:
        return f"{low} to {high} higher"
    if high < 0:
        return f"{-high} to {-low} lower"
    return f"{high} higher or lower" if set(errors) == {high, -high} else f"from {-low} lower to {high} higher"
