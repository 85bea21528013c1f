"""One plain value that says how the game plays. Everything that predicts takes one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from companion.sim.constants import PUBLISHED, Constants
from companion.sim.rules import RULES, Alternative, Does, Rule
from companion.sim.user_rules import UserRule

Made = TypeVar("Made")

USUAL_DROPS = {1: 5, 2: 9, 3: 10, 16: 19}
"""Ticks, by the blocks fallen. The game's scripts put sixteen blocks at 16 to 22."""


@dataclass(frozen=True)
class Model:
    constants: Constants = PUBLISHED
    choices: tuple[tuple[str, str], ...] = ()
    """A rule's title with the name of its alternative, in the order of the titles. Other rules keep their first."""
    drop_ticks: tuple[tuple[int, int], ...] = ()
    """Blocks with the ticks that they take to fall, where those are not the usual ones. The lowest comes first."""
    resize_ticks: int = 8
    platform_delay: int = 0
    """Ticks that platforms run behind their timetable."""
    rules: tuple[UserRule, ...] = ()
    """The user's own."""

    def chosen(self, rule: Rule[Does]) -> Alternative[Does]:
        return self._chosen[rule]

    def choosing(self, rule: Rule[Any], alternative: str) -> "Model":
        """The same but for one rule."""
        return self.remembered(
            (rule, alternative),
            lambda: replace(self, choices=tuple(sorted((dict(self.choices) | {rule.title: alternative}).items()))),
        )

    def with_constant(self, name: str, value: int) -> "Model":
        return self.remembered(
            (name, value), lambda: replace(self, constants=self.constants.with_values({name: value}))
        )

    def accepts(self, rule: Rule[Any], alternative: str) -> bool:
        """Whether a tick that fits this alternative is a match."""
        is_open = rule.title not in dict(self.choices)
        accepted = (each.name for each in rule.alternatives if each.accepted and is_open)
        return alternative == self.chosen(rule).name or alternative in accepted

    def remembered(self, key: object, make: Callable[[], Made]) -> Made:
        """For what follows from the model and is wanted in every tick. Hashing the model would cost too much."""
        if key not in self._remembered:
            self._remembered[key] = make()
        made: Made = self._remembered[key]
        return made

    def statement(self, rule: Rule[Any]) -> str:
        """What the rule says in this model."""
        if rule.alternatives and self.chosen(rule) is not rule.alternatives[0]:
            return f"{rule.title.capitalize()} {self.chosen(rule).name}"
        return rule.statement

    @cached_property
    def built_in(self) -> "Model":
        """Without the user's rules."""
        return replace(self, rules=()) if self.rules else self

    @cached_property
    def drops(self) -> tuple[tuple[int, int], ...]:
        """The model's own drops, with those of the usual ones that do not contradict them."""
        usual = {
            blocks: ticks
            for blocks, ticks in USUAL_DROPS.items()
            if all((own_blocks - blocks) * (own_ticks - ticks) >= 0 for own_blocks, own_ticks in self.drop_ticks)
        }
        return tuple(sorted((usual | dict(self.drop_ticks)).items()))

    @cached_property
    def _chosen(self) -> dict[Rule[Any], Alternative[Any]]:
        choices = dict(self.choices)
        return {
            rule: alternative
            for rule in RULES.values()
            for alternative in rule.alternatives
            if alternative.name == choices.get(rule.title, rule.alternatives[0].name)
        }

    @cached_property
    def _remembered(self) -> dict[object, Any]:
        return {}


DEFAULT = Model()
"""The published constants, with our own inferences and guesses for the rest."""
