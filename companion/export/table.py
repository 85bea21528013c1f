"""A session as a table with one row a tick: the source of every export, of `watch` and of the API."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

import numpy as np

from companion.expressions.column import Column
from companion.game.layout import OTHER
from companion.game.rows import Layout
from companion.judge.columns import MOVES, PREDICTED, REASONS, WORDS, JudgedSource
from companion.judge.comparison import Comparison
from companion.judge.session import Session
from companion.judge.verdicts import Verdict
from companion.memory.values import Value
from companion.recording.timeline import Timeline
from companion.sim.state import VALUES

PART_ROWS = 8192
PART_SIZE = 2**25
"""Roughly the most bytes in a part, when it is written out with its names."""
CELL_SIZE = 8


def column_names(timeline: Timeline) -> list[str]:
    """Derived channels come last."""
    return list(dict.fromkeys([*_own_names(timeline.description.layout), *timeline.channels]))


@lru_cache(maxsize=4)
def _own_names(layout: Layout) -> list[str]:
    first = ["tick", *VALUES, *PREDICTED, *(OTHER + name for name in VALUES), "verdict", "reason"]
    first += [OTHER + name for name in (*PREDICTED, "verdict", "reason")]
    return list(dict.fromkeys([*first, "simulated", "rule", "move", OTHER + "rule", OTHER + "move", *layout.fields]))


class TickTable(JudgedSource):
    """The columns that expressions may name: the export's, places in the raw bytes, and the constants."""

    def __init__(self, session: Session, channels: Sequence[str] | None = None, hidden: Collection[str] = ()) -> None:
        super().__init__(session.timeline, session.constants, session.cube, channels)
        self.session = session
        self._hidden = hidden

    def column(self, name: str, start: int, stop: int) -> Column | None:
        column = super().column(name, start, stop)
        if column and name in self._hidden:
            return Column(np.zeros_like(column.values), np.zeros_like(column.present))
        return column

    def _is_predicted(self, comparison: Comparison, number: int, start: int, stop: int) -> np.ndarray:
        """Unlike a rule, a table sees every prediction: those of falls too, and those that the user's rules made."""
        predicted = comparison.predicts(start, stop)
        if comparison.model.rules:
            for at in np.flatnonzero(comparison.verdict[start:stop] == Verdict.MISMATCH).tolist():
                predicted[at] = VALUES[number] not in comparison.judgement_at(start + at).unpredicted
        return predicted


def parts(
    session: Session, start: int, stop: int, names: Sequence[str] = (), hidden: Collection[str] = ()
) -> Iterator[dict[str, Column]]:
    """A range of ticks a few thousand at a time, so that memory stays bounded. There is always one part.

    The `hidden` fields are unavailable, and so is whatever is derived from them.
    """
    timeline = session.timeline
    table = TickTable(session, hidden=hidden)
    layout = timeline.description.layout
    names = names or column_names(timeline)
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
        judgement = comparison.judgement_at(index)
        cells[comparison.prefix + "verdict"] = WORDS[verdict]
        cells[comparison.prefix + "reason"] = REASONS[verdict]
        cells[comparison.prefix + "rule"] = judgement.rule_title
        cells[comparison.prefix + "move"] = MOVES[comparison.move[index]]
        for name, value in zip(VALUES, comparison.predicted_at(index) or (), strict=False):
            if name not in judgement.unpredicted:
                cells[f"{comparison.prefix}predicted_{name}"] = value
    cells |= description.layout.values(session.timeline.ticks.raw(index))
    for name in session.timeline.channels:
        if name not in cells and (column := TickTable(session).column(name, index, index + 1)):
            cells[name] = column.cells(None)[0]
    return cells
