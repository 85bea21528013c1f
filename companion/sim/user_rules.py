"""Rules that a user has written. The judge and every simulation apply them through `predictions`."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from companion.errors import CompanionError
from companion.expressions.column import Source
from companion.expressions.evaluation import check
from companion.expressions.one_tick import Cells, Compiled, compiled
from companion.expressions.syntax import Expression
from companion.sim.state import CAUSAL_ORDER, VALUES

OTHER = "other_"
RULED_VALUES = (*VALUES, *(OTHER + name for name in VALUES))
"""What a rule may predict."""
SMALLEST, LARGEST = -(2**31), 2**31 - 1


@dataclass(frozen=True)
class UserRule:
    name: str
    when: Expression
    formulas: tuple[tuple[str, Expression], ...]
    """Some of RULED_VALUES, each with the expression that predicts it."""

    @property
    def expressions(self) -> dict[str, Expression]:
        return {"when": self.when, **dict(self.formulas)}

    @cached_property
    def compiled(self) -> dict[str, Compiled]:
        return {key: compiled(expression.root) for key, expression in self.expressions.items()}

    @cached_property
    def names(self) -> frozenset[str]:
        """All that it reads, in lower case."""
        return frozenset(name.casefold() for each in self.expressions.values() for name in each.names)

    def is_for(self, *, other: bool) -> bool:
        return any(name.startswith(OTHER) == other for name, _ in self.formulas)

    def check(self, source: Source) -> None:
        """Raises CompanionError for an unknown name, or a formula that does not give whole numbers."""
        for key, expression in self.expressions.items():
            try:
                sample = check(expression, source)
            except CompanionError as error:
                raise CompanionError(f"The rule {self.name!r}, in {key}: {error}") from error
            if key != "when" and (sample.is_text or sample.is_float):
                raise CompanionError(f"The rule {self.name!r} must give a whole number for {key}: divide with //.")


def predictions(rules: Iterable[UserRule], prefix: str, cells: Cells, at: int) -> Iterator[tuple[str, int, UserRule]]:
    """Each of the five values that the rules give in one tick, in causal order, with the last rule that gives it."""
    holding = [rule for rule in rules if rule.compiled["when"](cells, at)]
    for name in CAUSAL_ORDER if holding else ():
        for rule in reversed(holding):
            formula = rule.compiled.get(prefix + name)
            if formula and isinstance(value := formula(cells, at), int):
                yield name, max(SMALLEST, min(int(value), LARGEST)), rule
                break


def refuse_circles(rules: Sequence[UserRule], stands_for: Callable[[str], Collection[str]] = lambda name: ()) -> None:
    """A value that is predicted from itself would always be right. `stands_for` gives the names behind an alias."""
    needs: dict[str, set[str]] = {}
    for rule in rules:
        for value, formula in rule.formulas:
            for name in formula.root.names_in_this_tick():
                needs.setdefault(value, set()).update((name.casefold(), *stands_for(name)))
        try:
            TopologicalSorter(needs).prepare()
        except CycleError as error:
            value = error.args[1][0]
            raise CompanionError(
                f"The rule {rule.name!r} predicts {value} from itself, so it could never be wrong: "
                f"use prev({value}), or the built-in prediction."
            ) from error
