"""What the judge says of each tick, as columns that expressions can name."""

from collections.abc import Callable, Collection

import numpy as np

from companion.expressions.column import Column
from companion.game.layout import OTHER
from companion.judge.comparison import Comparison
from companion.judge.verdicts import Move, Verdict
from companion.recording.field_source import FieldSource
from companion.recording.timeline import Timeline
from companion.sim.constants import Constants
from companion.sim.state import VALUES
from companion.sim.user_rules import CONSTANT_NAMES, constant_column, rules_of

PREDICTED = tuple(f"predicted_{name}" for name in VALUES)
JUDGED_NAMES = tuple(
    prefix + name for prefix in ("", OTHER) for name in (*PREDICTED, "verdict", "reason", "rule", "move")
)
WORDS = np.array([verdict.word for verdict in Verdict], object)
MOVES = np.array([move.word for move in Move], object)
REASONS = np.array([verdict.reason for verdict in Verdict], object)


class JudgedSource(FieldSource):
    """The fields, the verdicts and predictions of both cubes, and the constants."""

    def __init__(self, timeline: Timeline, constants: Constants, cube: Callable[[bool], Comparison]) -> None:
        """`cube` gives the other cube's comparison, or the player's."""
        super().__init__(timeline)
        self._constants, self._cube = constants, cube

    def names(self) -> Collection[str]:
        return list(dict.fromkeys([*super().names(), *JUDGED_NAMES, *CONSTANT_NAMES]))

    def column(self, name: str, start: int, stop: int) -> Column | None:
        return (
            super().column(name, start, stop)
            or self._judged(name, start, stop)
            or constant_column(self._constants, name, stop - start)
        )

    def _judged(self, name: str, start: int, stop: int) -> Column | None:
        if name not in JUDGED_NAMES:
            return None
        comparison = self._cube(name.startswith(OTHER))
        name = name.removeprefix(OTHER)
        if name in ("verdict", "reason"):
            return Column.complete((WORDS if name == "verdict" else REASONS)[comparison.verdict[start:stop]])
        if name == "rule":
            return Column.complete(comparison.rule_titles(start, stop))
        if name == "move":
            return Column.complete(MOVES[comparison.move[start:stop]])
        number = PREDICTED.index(name)
        return Column(comparison.predicted[number][start:stop], _is_predicted(comparison, number, start, stop))


def _is_predicted(comparison: Comparison, number: int, start: int, stop: int) -> np.ndarray:
    predicted = comparison.judged(start, stop)
    if rules_of(comparison.constants):
        for at in np.flatnonzero(comparison.verdict[start:stop] == Verdict.MISMATCH).tolist():
            predicted[at] = VALUES[number] not in comparison.judgement_at(start + at).unpredicted
    return predicted
