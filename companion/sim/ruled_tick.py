"""The user's rules in a simulation, which knows less than a recording does and remembers only the tick before."""

from collections.abc import Collection, Iterator
from functools import lru_cache

import numpy as np

from companion.errors import CompanionError
from companion.expressions.column import Column, Source
from companion.expressions.evaluation import evaluate, holds
from companion.expressions.syntax import Expression
from companion.level.model import Point
from companion.sim.actor import GAME_ACTIONS, MINI_STEPS, Actor, Doing
from companion.sim.constants import Constants
from companion.sim.rolling import phase_after_landing, roll_tick
from companion.sim.rules import Rule
from companion.sim.state import VALUES, Cube, Phase, State
from companion.sim.user_rules import CAUSAL_ORDER, CONSTANT_NAMES, UserRule, constant_column, rules_of

_REASONS = {
    Doing.STANDING: "standing", Doing.FINISHED: "standing", Doing.FALLING: "falling", Doing.DEAD: "falling",
    Doing.SHRINKING: "resizing", Doing.GROWING: "resizing", Doing.HANGING: "hanging on a wall",
}  # fmt: skip
"""Why the judge would call the tick unmodelled."""
_NOWHERE = Point(0, 0, 0)
_SMALLEST, _LARGEST = -(2**31), 2**31 - 1


def with_user_rules(before: Actor, after: Actor, constants: Constants) -> Actor:
    """The cube after a tick, with the values that the rules give it. Those that cannot be simulated are left out."""
    ticks = _TwoTicks(before, after, constants)
    formulas: dict[str, Expression] = {}
    for rule in rules_of(constants):
        if ticks.can_follow(rule) and holds(rule.when, ticks, 1, 2)[0]:
            formulas.update(rule.formulas)
    # In this order, a formula for the angle sees the angle speed that a rule has just given.
    for name in CAUSAL_ORDER:
        if formula := formulas.get(ticks.prefix + name):
            (value,) = evaluate(formula, ticks, 1, 2).cells(None)
            if isinstance(value, int):
                ticks.now[name] = max(_SMALLEST, min(value, _LARGEST))
    return after._replace(state=State(*(int(ticks.now[name] or 0) for name in VALUES)))


def check_simulable(constants: Constants, *, other: bool, only_rolling: bool = False) -> None:
    """Raises CompanionError if a rule for that cube would be left out.

    For a cube that is `only_rolling`, leaving out a rule about something else, such as falling, changes nothing.
    """
    cube = Actor(_NOWHERE, scripted=other)
    ticks = _TwoTicks(cube, cube, constants)
    for rule in rules_of(constants):
        if only_rolling and not may_hold_while_rolling(rule, ticks.prefix):
            continue
        if any((name not in VALUES) == other for name, _ in rule.formulas):
            if not ticks.can_follow(rule):
                raise CompanionError(
                    f"The rule {rule.name!r} cannot be simulated: it may use only the five values, their predictions, "
                    "action, size, move, verdict, reason and the constants, in this tick and the one before."
                )
            rule.check(ticks)


def may_hold_while_rolling(rule: UserRule, prefix: str = "") -> bool:
    try:
        outcome = evaluate(rule.when, _WhileRolling(prefix), 0, 2)
    except CompanionError:
        return True
    return bool((outcome.truth() | ~outcome.present).any())


class _WhileRolling(Source):
    """A tick on the flat and a tick of a climb, of which nothing else is known."""

    def __init__(self, prefix: str) -> None:
        actions = np.array([GAME_ACTIONS[Doing.ROLLING], GAME_ACTIONS[Doing.CLIMBING]])
        texts = {"reason": ["", ""], "verdict": ["match", "match"], "move": ["rolling", "climbing"]}
        self._known = {prefix + "action": actions} | {prefix + name: np.array(texts[name], object) for name in texts}

    def names(self) -> Collection[str]:
        return self._known

    def column(self, name: str, start: int, stop: int) -> Column:
        known = self._known.get(name.lower())
        return Column.unavailable(stop - start) if known is None else Column.complete(known[start:stop])

    def follows(self, start: int, stop: int) -> np.ndarray:
        return np.zeros(stop - start, bool)


def roll_by_user_rules(
    state: State, cube: Cube, phase: Phase, constants: Constants, *, from_rest: bool = True
) -> Iterator[tuple[State, bool]]:
    """Every following tick with the key held, and whether it landed."""
    before = Actor(_NOWHERE, state, mini=cube is Cube.MINI, scripted=cube is Cube.OTHER)
    if from_rest:
        before = before._replace(state=state._replace(speed=0, angle=0, angle_speed=0))
    else:
        before = before._replace(doing=_doing_in(phase))
    while True:
        state, landed, _ = roll_tick(state, cube, phase, constants)
        before = _remembered(before, before._replace(state=state, doing=_doing_in(phase)), constants)
        state, phase = before.state, phase_after_landing(phase) if landed else phase
        yield state, landed


# Each tick's forecast goes over nearly the same ticks as the one before it.
_remembered = lru_cache(maxsize=2048)(with_user_rules)


def _doing_in(phase: Phase) -> Doing:
    return Doing.ROLLING if phase is Phase.FLAT else Doing.CLIMBING


class _TwoTicks(Source):
    """As a source for expressions: tick 0 is the one before, and tick 1 the one being made."""

    def __init__(self, before: Actor, after: Actor, constants: Constants) -> None:
        self.prefix, self._constants = "other_" if after.scripted else "", constants
        self._before, self.now = _columns_of(before), _columns_of(after)

    def can_follow(self, rule: UserRule) -> bool:
        known = set(self.names())
        return all(
            each.root.ticks_back <= 1 and all(name.lower() in known for name in each.names)
            for each in rule.expressions.values()
        )

    def names(self) -> Collection[str]:
        return [*(self.prefix + name for name in self.now), *CONSTANT_NAMES]

    def column(self, name: str, start: int, stop: int) -> Column | None:
        own = name.removeprefix(self.prefix)
        if own not in self.now:
            return constant_column(self._constants, name, stop - start)
        cells = (self._before[own], self.now[own])
        values = np.array(cells, object) if isinstance(cells[0], str) else np.array([cell or 0 for cell in cells])
        return Column(values, np.array([cell is not None for cell in cells])).at(slice(start, stop))

    def follows(self, start: int, stop: int) -> np.ndarray:
        return np.array([False, True])[start:stop]


def _columns_of(cube: Actor) -> dict[str, int | str | None]:
    reason = _REASONS.get(cube.doing, "")
    if reason:
        move = reason.split()[0]
    elif cube.doing in (Doing.LET_GO, Doing.SINKING):
        move = "falling back" if cube.state.angle_speed < 0 else "let go"
    else:
        move = "turning" if cube.doing is Doing.ROLLING and Rule.TURN in cube.rules else cube.doing.value
    return {
        **cube.state._asdict(),
        **{f"predicted_{name}": None if reason else value for name, value in cube.state._asdict().items()},
        "action": GAME_ACTIONS.get(cube.doing, 0),
        "size": MINI_STEPS if cube.mini else 1,
        "move": move,
        "verdict": "unmodelled" if reason else "match",
        "reason": reason,
    }
