"""Rules that a user has written, which go with the constants wherever those go."""

from collections.abc import Iterable
from dataclasses import dataclass, fields

import numpy as np

from companion.errors import CompanionError
from companion.expressions.column import Column, Source
from companion.expressions.evaluation import check
from companion.expressions.syntax import Expression
from companion.sim.constants import Constants
from companion.sim.state import VALUES

RULED_VALUES = (*VALUES, *(f"other_{name}" for name in VALUES))
"""What a rule may predict."""
CAUSAL_ORDER = ("speed", "angle_speed", "angle", "steps_since_last_prism", "prism_boost_timer")
"""A wrong value drags those after it along, so a mismatch is filed under its first."""
CONSTANT_NAMES = tuple(field.name for field in fields(Constants) if field.name != "acceleration")
"""The constants that are one number each. Expressions may use them."""


@dataclass(frozen=True)
class UserRule:
    name: str
    when: Expression
    formulas: tuple[tuple[str, Expression], ...]
    """Some of RULED_VALUES, each with the expression that predicts it."""

    @property
    def expressions(self) -> dict[str, Expression]:
        return {"when": self.when, **dict(self.formulas)}

    def check(self, source: Source) -> None:
        """Raises CompanionError for an unknown name, or a formula that does not give whole numbers."""
        for key, expression in self.expressions.items():
            try:
                sample = check(expression, source)
            except CompanionError as error:
                raise CompanionError(f"The rule {self.name!r}, in {key}: {error}") from error
            if key != "when" and (sample.is_text or sample.is_float):
                raise CompanionError(f"The rule {self.name!r} must give a whole number for {key}: divide with //.")


@dataclass(frozen=True, slots=True)
class Model(Constants):
    """Constants with rules. Make one with `with_rules`."""

    rules: tuple[UserRule, ...] = ()


def rules_of(constants: Constants) -> tuple[UserRule, ...]:
    return constants.rules if isinstance(constants, Model) else ()


def with_rules(constants: Constants, rules: Iterable[UserRule]) -> Constants:
    """The same numbers, with these rules in place of any that they had."""
    numbers = {field.name: getattr(constants, field.name) for field in fields(Constants)}
    rules = tuple(rules)
    return Model(**numbers, rules=rules) if rules else Constants(**numbers)


def constant_column(constants: Constants, name: str, length: int) -> Column | None:
    return Column.complete(np.full(length, getattr(constants, name), np.int32)) if name in CONSTANT_NAMES else None
