"""A session as a table with one row a tick: the source of every export, of `watch` and of the API."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

import numpy as np

from companion.errors import CompanionError
from companion.expressions.column import Column
from companion.expressions.evaluation import evaluate
from companion.game.layout import OTHER
from companion.game.rows import Layout
from companion.judge.session import Session
from companion.judge.verdicts import Move, Verdict
from companion.memory.values import Value
from companion.recording.field_source import FieldSource
from companion.recording.timeline import Timeline
from companion.sim.state import VALUES
from companion.sim.user_rules import CONSTANT_NAMES, constant_column

PART_ROWS, PART_SIZE = 8192, 2**25
"""The most rows in a part, and roughly the most bytes, when it is written out with its names."""
CELL_SIZE = 8
PREDICTED = tuple(f"predicted_{name}" for name in VALUES)
_WORDS = np.array([verdict.word for verdict in Verdict], object)
_MOVES = np.array([move.word for move in Move], object)
_REASONS = np.array([verdict.reason for verdict in Verdict], object)


def column_names(timeline: Timeline) -> list[str]:
    """Derived channels come last."""
    return list(dict.fromkeys([*_own_names(timeline.description.layout), *timeline.channels]))


@lru_cache(maxsize=4)
def _own_names(layout: Layout) -> list[str]:
    first = ["tick", *VALUES, *PREDICTED, *(OTHER + name for name in VALUES), "verdict", "reason"]
    first += [OTHER + name for name in (*PREDICTED, "verdict", "reason")]
    return list(dict.fromkeys([*first, "simulated", "rule", "move", OTHER + "rule", OTHER + "move", *layout.fields]))


class Table(FieldSource):
    """The columns that expressions may name: the export's, places in the raw bytes, and the constants."""

    def __init__(self, session: Session, channels: Sequence[str] | None = None, hidden: Collection[str] = ()) -> None:
        super().__init__(session.timeline)
        self.session, self._hidden = session, hidden
        self._channels = list(session.timeline.channels) if channels is None else channels

    def names(self) -> Collection[str]:
        return list(dict.fromkeys([*_own_names(self.timeline.description.layout), *self._channels, *CONSTANT_NAMES]))

    def column(self, name: str, start: int, stop: int) -> Column | None:
        if name in self._hidden and (column := super().column(name, start, stop)):
            return Column(np.zeros_like(column.values), np.zeros_like(column.present))
        return (
            super().column(name, start, stop)
            or self._judged(name, start, stop)
            or constant_column(self.session.constants, name, stop - start)
            or self._derived(name, start, stop)
        )

    def _judged(self, name: str, start: int, stop: int) -> Column | None:
        comparison = self.session.other if name.startswith(OTHER) else self.session.player
        name = name.removeprefix(OTHER)
        if name in ("verdict", "reason"):
            return Column.complete((_WORDS if name == "verdict" else _REASONS)[comparison.verdict[start:stop]])
        if name == "rule":
            return Column.complete(comparison.rule_titles(start, stop))
        if name == "move":
            return Column.complete(_MOVES[comparison.move[start:stop]])
        if name in PREDICTED:
            return Column(comparison.predicted[PREDICTED.index(name)][start:stop], comparison.judged(start, stop))
        return None

    def _derived(self, name: str, start: int, stop: int) -> Column | None:
        if name not in self._channels:
            return None
        earlier = Table(self.session, self._channels[: self._channels.index(name)], self._hidden)
        try:
            return evaluate(self.timeline.channels[name], earlier, start, stop)
        except CompanionError:  # it was written for a recording that has other fields
            return Column.unavailable(stop - start)


def parts(
    session: Session, start: int, stop: int, names: Sequence[str] = (), hidden: Collection[str] = ()
) -> Iterator[dict[str, Column]]:
    """A range of ticks a few thousand at a time, so that memory stays bounded. There is always one part.

    The `hidden` fields are unavailable, and so is whatever is derived from them.
    """
    timeline, table = session.timeline, Table(session, hidden=hidden)
    layout, names = timeline.description.layout, names or column_names(timeline)
    fields = [name for name in names if name in layout.fields and name not in hidden]
    width = sum(len(name) + CELL_SIZE for name in names) + sum(layout.fields[name].type.size for name in fields)
    step = min(max(PART_SIZE // width, 1), PART_ROWS)
    for low in range(start, max(stop, start + 1), step):
        high = min(low + step, stop)
        ticks = timeline.ticks.part(low, high, fields)
        recorded = {name: Column(ticks[name], ticks.readable(name)) for name in fields}
        yield {name: column for name in names if (column := recorded.get(name) or table.column(name, low, high))}


def row(session: Session, index: int) -> dict[str, Value | None]:
    """One tick, with None for what is unavailable."""
    description = session.timeline.description
    cells: dict[str, Value | None] = dict.fromkeys(_own_names(description.layout))
    cells["simulated"] = int(description.simulated)
    for comparison in (session.player, session.other):
        verdict = comparison.verdict[index]
        cells[comparison.prefix + "verdict"] = _WORDS[verdict]
        cells[comparison.prefix + "reason"] = _REASONS[verdict]
        cells[comparison.prefix + "rule"] = comparison.judgement_at(index).rule_title
        cells[comparison.prefix + "move"] = _MOVES[comparison.move[index]]
        for name, value in zip(PREDICTED, comparison.predicted_at(index) or (), strict=False):
            cells[comparison.prefix + name] = value
    cells |= description.layout.values(session.timeline.ticks.raw(index))
    for name in session.timeline.channels:
        if name not in cells and (column := Table(session).column(name, index, index + 1)):
            cells[name] = column.cells(None)[0]
    return cells
