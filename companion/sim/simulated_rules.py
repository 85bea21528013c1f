"""The user's rules in a simulation, which knows less than a recording does and remembers only the tick before."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from companion.errors import CompanionError
from companion.expressions.column import Column, Source
from companion.expressions.one_tick import FOLLOWS
from companion.sim import rules
from companion.sim.constants import CONSTANT_NAMES
from companion.sim.model import Model
from companion.sim.moves import Motion, move_word
from companion.sim.state import CLIMBING, GAME_ACTIONS, MINI_STEPS, ROLLING, VALUES, Doing
from companion.sim.user_rules import OTHER, UserRule, predictions

_UNMODELLED = {
    "standing": "standing",
    "falling": "falling",
    "resizing": "resizing",
    "hanging": "hanging on a wall",
    "sinking": "sinking down a wall",
}
"""The moves that the judge never holds against a rule, each with the reason that it gives."""
NAMING_RULES = (
    rules.START,
    rules.ROLL,
    rules.CLIMB,
    rules.TURN,
    rules.ROLL_ON,
    rules.LET_GO,
    rules.FINISH_STEP,
    rules.FALL_BACK,
    rules.ABANDON,
)
"""Those that a tick can be named after. The judge names any other only where it fails, which no simulation knows."""


def _reason(cube: Motion) -> str:
    """The judge's, if the tick were to fit no built-in rule: so a user's rule can take the place of one that fails."""
    word = move_word(cube)
    if word in _UNMODELLED:
        return _UNMODELLED[word]
    if word == "falling back" and rules.LET_GO in cube.rules[:1]:
        return rules.FALL_BACK.reason
    return next((rule.reason for rule in cube.rules if rule is not rules.START), "")


def _value(name: str, *, predicted: bool) -> Callable[[Motion], int | None]:
    return lambda cube: None if predicted and move_word(cube) in _UNMODELLED else getattr(cube.state, name)


_KNOWN: dict[str, Callable[[Motion], Any]] = {
    **{name: _value(name, predicted=False) for name in VALUES},
    **{f"predicted_{name}": _value(name, predicted=True) for name in VALUES},
    "kept_speed": lambda cube: cube.kept_speed,
    "action": lambda cube: GAME_ACTIONS[cube.doing],
    "size": lambda cube: MINI_STEPS if cube.mini else 1,
    "move": move_word,
    "verdict": lambda cube: "unmodelled" if move_word(cube) in _UNMODELLED else "match",
    "reason": _reason,
    "rule": lambda cube: "" if move_word(cube) in _UNMODELLED else cube.rules[0].title if cube.rules else "",
}
_TEXTS = {
    "verdict": {"match", "unmodelled"},
    "reason": {*_UNMODELLED.values(), *(rule.reason for rule in rules.RULES.values())},
    "rule": {"", *(rule.title for rule in NAMING_RULES)},
    "move": {"turning", "falling back", "sinking", *(move_word(Motion(doing=doing)) for doing in Doing)},
}
"""All that a simulation can say in these columns. A rule that waits for another word would quietly never apply."""


class _TwoTicks(dict[str, list[Any]]):
    """Cells of the tick before and the one being made, each worked out when a rule first asks for it."""

    def __init__(self, before: Motion, after: Motion, model: Model) -> None:
        super().__init__({FOLLOWS: [False, True]})
        self._cubes, self._constants = (before, after), model.constants

    def __missing__(self, name: str) -> list[Any]:
        if name in CONSTANT_NAMES:
            return [self._constants.in_expressions(name)] * 2
        return self.setdefault(name, list(map(_KNOWN[name.removeprefix(OTHER)], self._cubes)))


class _Kinds(Source):
    """Every name that a simulation knows of one cube, with no ticks, to check a rule against."""

    def __init__(self, prefix: str) -> None:
        self._names = [*(prefix + name for name in _KNOWN), *CONSTANT_NAMES]

    def names(self) -> Collection[str]:
        return self._names

    def column(self, name: str, start: int, stop: int) -> Column | None:
        kind = object if name.removeprefix(OTHER) in _TEXTS else np.int32
        return Column.complete(np.zeros(0, kind)) if name in self._names else None

    def possible_texts(self, name: str) -> Collection[str]:
        return _TEXTS.get(name.removeprefix(OTHER), ())

    def follows(self, start: int, stop: int) -> np.ndarray:
        return np.zeros(0, bool)


@lru_cache(maxsize=256)
def _can_follow(rule: UserRule, other: bool) -> bool:
    try:
        rule.check(_Kinds(OTHER if other else ""))
    except CompanionError:
        return False
    return all(each.root.ticks_back <= 1 for each in rule.expressions.values())


def followed_rules(model: Model, other: bool) -> list[UserRule]:
    return model.remembered(
        ("followed", other),
        lambda: [rule for rule in model.rules if rule.is_for(other=other) and _can_follow(rule, other)],
    )


def follow_user_rules(before: Motion, after: Motion, model: Model) -> tuple[Motion, tuple[str, ...]]:
    """The cube after a tick, with the values that the rules give it, and those rules' names.

    `check_simulable` names any that are left out.
    """
    prefix, cells = OTHER if after.scripted else "", _TwoTicks(before, after, model)
    given, names = {}, dict[str, None]()
    for name, value, rule in predictions(followed_rules(model, after.scripted), prefix, cells, 1):
        given[name] = cells[prefix + name][1] = value  # so a formula for the angle sees the new angle speed
        names[rule.name] = None
    return after.with_state(after.state._replace(**given)) if given else after, tuple(names)


def with_user_rules(before: Motion, after: Motion, model: Model) -> Motion:
    return follow_user_rules(before, after, model)[0] if model.rules else after


def check_simulable(model: Model, *, other: bool, only_rolling: bool = False) -> None:
    """Raises CompanionError if a rule for that cube would be left out.

    For a cube that is `only_rolling`, leaving out a rule about something else, such as falling, changes nothing.
    """
    for rule in model.rules:
        matters = rule.is_for(other=other) and (not only_rolling or may_hold_while_rolling(rule))
        if matters and not _can_follow(rule, other):
            raise CompanionError(
                f"The rule {rule.name!r} cannot be simulated: it may use only the five values, their predictions, "
                "kept_speed, action, size, move, rule, verdict, reason and the constants, in this tick and the one "
                "before, and cannot wait for a mismatch or for a rule to fail."
            )


class _Unknown(dict[str, list[Any]]):
    def __missing__(self, name: str) -> list[Any]:
        return [None]


def may_hold_while_rolling(rule: UserRule) -> bool:
    """False only if the condition fails in every tick on the flat and of a climb, whatever the other fields are."""
    for doing in (ROLLING, CLIMBING):
        cube = Motion(doing=doing)
        cells = _Unknown(
            {prefix + name: [_KNOWN[name](cube)] for name in ("action", "reason", "move") for prefix in ("", OTHER)}
        )
        with suppress(TypeError):  # it compares text with a number, which `check` tells the user
            if rule.compiled["when"](cells, 0) not in (False, ""):
                return True
    return False
