"""What the user has chosen to plot, and how the lanes are arranged."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

from psygnal import Signal

from companion.sim.state import VALUES

# The lanes that are not fields. No field's name has a space in it.
GAP_LANE, MOVE_LANE, KEYS_LANE = "the gap", "the move", "the keys"
VALUE_LANES = tuple(f"the {name}" for name in VALUES)
STANDARD_LANES = (KEYS_LANE, MOVE_LANE, *VALUE_LANES, GAP_LANE)
GHOST_KEYS_LANE = "the ghost's keys"
Switch = Literal["differences", "predicted", "level_time", "ghost_by_time"]
LIGHTEST, HEAVIEST = 0.1, 50.0


class PlotOptions:
    changed = Signal()
    lane_added = Signal()
    """It is `newest`."""

    def __init__(self) -> None:
        self.differences = False
        self.predicted = False
        """Whether the game is set against each tick's prediction even where there is a parallel simulation."""
        self.level_time = False
        """Whether the axis shows it, in place of ticks."""
        self.ghost_by_time = False
        """Whether the ghost is plotted as it was at the same level time, and not at the same place."""
        self.plotted: list[str] = []
        """Fields and derived channels that have a lane."""
        self.newest = ""
        self.hidden: set[str] = set()
        self._order: list[str] = []
        self._weights: dict[str, float] = {}

    def lanes(self) -> list[str]:
        """From the top, hidden ones too. Any that the user has not placed come last."""
        every = [*STANDARD_LANES, *self.plotted]
        return list(dict.fromkeys([*(name for name in self._order if name in every), *every]))

    def weight(self, lane: str) -> float:
        return self._weights.get(lane, 1.0)

    def switch(self, name: Switch, on: bool) -> None:
        setattr(self, name, on)
        self.changed.emit()

    def plot(self, name: str, *, shown: bool) -> None:
        """Shows or hides any lane."""
        if name in STANDARD_LANES:
            self.hidden = self.hidden - {name} if shown else self.hidden | {name}
        elif not shown:
            self.plotted = [each for each in self.plotted if each != name]
        elif name not in self.plotted:
            self.plotted.append(name)
        self.changed.emit()
        if shown:
            self.newest = name
            self.lane_added.emit()

    def move(self, lane: str, above: str) -> None:
        """With nothing to be above, it becomes the last."""
        order = [name for name in self.lanes() if name != lane]
        order.insert(order.index(above) if above in order else len(order), lane)
        self._order = order
        self.changed.emit()

    def resize(self, lane: str, weight: float) -> None:
        self._weights[lane] = _allowed(weight)
        self.changed.emit()

    def reset(self) -> None:
        """The fields that are plotted stay."""
        self._arrange((), (), {})

    def arrangement(self) -> str:
        """As text, for `restore`."""
        lanes = self.lanes()
        weights = {name: self.weight(name) for name in lanes}
        return json.dumps({"weights": weights, "hidden": sorted(self.hidden), "level_time": self.level_time})

    def restore(self, arrangement: str) -> None:
        """Settings that cannot be understood leave the usual arrangement."""
        with suppress(ValueError, TypeError, KeyError, AttributeError):
            saved = json.loads(arrangement)
            weights = {name: _allowed(float(weight)) for name, weight in saved["weights"].items()}
            self.level_time = bool(saved["level_time"])
            self._arrange(weights, saved["hidden"], weights)

    def _arrange(self, order: Iterable[str], hidden: Iterable[str], weights: dict[str, float]) -> None:
        self._order, self.hidden, self._weights = list(order), set(hidden) & set(STANDARD_LANES), weights
        self.changed.emit()


def _allowed(weight: float) -> float:
    return min(weight, HEAVIEST) if weight > LIGHTEST else LIGHTEST
