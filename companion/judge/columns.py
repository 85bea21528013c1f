"""What the judge says of each tick, as columns that expressions can name."""

from collections.abc import Callable, Collection, Sequence
from copy import copy

import numpy as np

from companion.errors import CompanionError
from companion.expressions.column import Column
from companion.expressions.evaluation import evaluate, same_but_for_case
from companion.game.layout import OTHER
from companion.judge.comparison import Comparison
from companion.judge.verdicts import Move, Verdict
from companion.recording.field_source import FieldSource, place_named
from companion.recording.timeline import Timeline
from companion.sim.constants import CONSTANT_NAMES, Constants
from companion.sim.state import VALUES
from companion.sim.user_rules import RULED_VALUES

PREDICTED = tuple(f"predicted_{name}" for name in VALUES)
JUDGED_NAMES = tuple(
    prefix + name for prefix in ("", OTHER) for name in (*PREDICTED, "verdict", "reason", "rule", "move")
)
KEPT_SPEEDS = ("kept_speed", OTHER + "kept_speed")
WORDS = np.array([verdict.word for verdict in Verdict], object)
MOVES = np.array([move.word for move in Move], object)
REASONS = np.array([verdict.reason for verdict in Verdict], object)


class JudgedSource(FieldSource):
    """The fields, the verdicts and predictions of both cubes, the constants, and the derived channels."""

    def __init__(
        self,
        timeline: Timeline,
        constants: Constants,
        cube: Callable[[bool], Comparison],
        channels: Sequence[str] | None = None,
    ) -> None:
        """`cube` gives the other cube's comparison, or the player's. `channels` limits those that may be named."""
        super().__init__(timeline)
        self._constants, self._cube, self._only_channels = constants, cube, channels

    def names(self) -> Collection[str]:
        return list(dict.fromkeys([*super().names(), *JUDGED_NAMES, *KEPT_SPEEDS, *CONSTANT_NAMES, *self._channels()]))

    def possible_texts(self, name: str) -> Collection[str]:
        texts = {"verdict": WORDS, "reason": REASONS, "move": MOVES}.get(name.removeprefix(OTHER), ())
        return list(dict.fromkeys(texts))

    def column(self, name: str, start: int, stop: int) -> Column | None:
        return (
            super().column(name, start, stop)
            or self._judged(name, start, stop)
            or self._constant(name, stop - start)
            or self._derived(name, start, stop)
            or self._kept_speed(name, start, stop)  # last, since a user's channel may have had this name first
        )

    def values_behind(self, name: str) -> set[str]:
        """The five values that a name reads in the same tick: through a channel, or by naming their bytes."""
        name, layout = same_but_for_case(name, self.names()) or name, self.timeline.description.layout
        if name in self._channels():
            earlier = self._before_channel(name)
            return set().union(*map(earlier.values_behind, self.timeline.channels[name].root.names_in_this_tick()))
        field = layout.fields.get(name) or place_named(name, layout)
        return {
            each.name
            for each in map(layout.fields.__getitem__, RULED_VALUES)
            if field and -field.type.size < layout.place(field) - layout.place(each) < each.type.size
        }

    def _constant(self, name: str, length: int) -> Column | None:
        if name not in CONSTANT_NAMES:
            return None
        return Column.complete(np.full(length, getattr(self._constants, name), np.int32))

    def _kept_speed(self, name: str, start: int, stop: int) -> Column | None:
        if name not in KEPT_SPEEDS:
            return None
        comparison = self._cube(name.startswith(OTHER))
        speeds = np.array([each.belief.cube.kept_speed for each in comparison.distinct])
        return Column.complete(speeds[comparison.numbers[start:stop]])

    def _before_channel(self, name: str) -> "JudgedSource":
        """A channel sees only those before it, so none can depend on itself."""
        earlier, channels = copy(self), self._channels()
        earlier._only_channels = channels[: channels.index(name)]
        return earlier

    def _channels(self) -> Sequence[str]:
        return list(self.timeline.channels) if self._only_channels is None else self._only_channels

    def _derived(self, name: str, start: int, stop: int) -> Column | None:
        if name not in self._channels():
            return None
        try:
            return evaluate(self.timeline.channels[name], self._before_channel(name), start, stop)
        except CompanionError:  # it was written for a recording that has other fields
            return Column.unavailable(stop - start)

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
        return Column(comparison.predicted[number][start:stop], self._is_predicted(comparison, number, start, stop))

    def _is_predicted(self, comparison: Comparison, number: int, start: int, stop: int) -> np.ndarray:
        """A fall has a prediction only where that was wrong, which a simulation cannot know. So no rule may use it."""
        return np.asarray(comparison.predicts(start, stop) & (comparison.move[start:stop] != Move.FALLING))
