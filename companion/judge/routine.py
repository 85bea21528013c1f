"""A short cut for most ticks, in which the cube just carries on. It gives the judgement that `judge` would.

If the likeliest way fits exactly and tries no rule's alternatives, the five values matter only through what `move`
makes of them. So such a judgement serves again, after one call of `move`, wherever all else is the same.
"""

from companion.game.tick import Tick
from companion.judge.verdicts import NO_VALUES, Belief, Judgement
from companion.judge.ways import Way
from companion.level.model import Direction
from companion.sim.model import Model
from companion.sim.moves import A_BLOCK_AHEAD, OPEN, Around, Motion, move
from companion.sim.state import FIRST_HALF, State


def is_routine(likeliest: Way, new: Tick, belief: Belief) -> bool:
    before, cube = likeliest.before, likeliest.cube
    if new.span != 1 or likeliest.prism or cube.state != new.values or before.with_state(NO_VALUES) != belief.cube:
        return False
    if likeliest.pushed and new.controls != belief.controls:
        return False
    return all(len(rule.alternatives) < 2 for rule in cube.rules)


class Routines:
    """A `situation` stands for a belief and two ticks, but for their five values."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._inputs: dict[object, tuple[Motion, Direction | None, Around]] = {}
        self._numbers: dict[object, int] = {}

    def find(self, situation: object, old: State, new: State) -> int | None:
        """The number of the judgement, if one serves."""
        inputs = self._inputs.get(situation)
        return inputs and self._numbers.get(self._outcome(situation, old, new, *inputs))

    def add(self, situation: object, old: State, new: State, belief: Belief, judgement: Judgement, number: int) -> None:
        around = A_BLOCK_AHEAD if judgement.phase is FIRST_HALF and not belief.cube.in_step else OPEN
        inputs = self._inputs[situation] = belief.cube, judgement.keys[0], around
        if outcome := self._outcome(situation, old, new, *inputs):
            self._numbers[outcome] = number

    def _outcome(
        self, situation: object, old: State, new: State, cube: Motion, key: Direction | None, around: Around
    ) -> object:
        after = move(cube.with_state(old), key, around, self._model)
        return after.state == new and (situation, after.with_state(NO_VALUES), new.speed == 0, new.angle_speed < 0)
