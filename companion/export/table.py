"""A session as a table with one row a tick: the source of every export, of `watch` and of the API."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from companion.game.layout import OTHER
from companion.game.rows import Layout
from companion.judge.session import Session
from companion.judge.verdicts import Verdict
from companion.memory.values import Value
from companion.sim.state import VALUES

PART_ROWS = 8192
PREDICTED = tuple(f"predicted_{name}" for name in VALUES)
_WORDS = np.array([verdict.word for verdict in Verdict], object)
_REASONS = np.array([verdict.reason for verdict in Verdict], object)


class Column(NamedTuple):
    values: np.ndarray
    present: np.ndarray

    def cells(self, missing: str | None) -> list[Value | None]:
        if self.present.all():
            return list(self.values.tolist())
        return list(np.where(self.present, self.values.astype(object), np.array(missing, object)).tolist())


@lru_cache(maxsize=4)
def column_names(layout: Layout) -> list[str]:
    first = ["tick", *VALUES, *PREDICTED, *(OTHER + name for name in VALUES), "verdict", "reason"]
    first += [OTHER + name for name in (*PREDICTED, "verdict", "reason")]
    return list(dict.fromkeys([*first, "simulated", *layout.fields]))


def parts(session: Session, start: int, stop: int, names: Sequence[str] = ()) -> Iterator[dict[str, Column]]:
    """A range of ticks a few thousand at a time, so that memory stays bounded. There is always one part."""
    timeline = session.timeline
    layout = timeline.description.layout
    names = names or column_names(layout)
    fields = [name for name in names if name in layout.fields]
    for low in range(start, max(stop, start + 1), PART_ROWS):
        high = min(low + PART_ROWS, stop)
        ticks, always = timeline.ticks.part(low, high, fields), np.ones(high - low, bool)
        columns = {name: Column(ticks[name], ticks.readable(name)) for name in fields}
        columns["simulated"] = Column(always * np.int8(timeline.description.simulated), always)
        for comparison in (session.player, session.other):
            verdicts, judged = comparison.verdict[low:high], comparison.judged(low, high)
            columns[comparison.prefix + "verdict"] = Column(_WORDS[verdicts], always)
            columns[comparison.prefix + "reason"] = Column(_REASONS[verdicts], always)
            for name, values in zip(PREDICTED, comparison.predicted, strict=True):
                columns[comparison.prefix + name] = Column(values[low:high], judged)
        yield {name: columns[name] for name in names}


def row(session: Session, index: int) -> dict[str, Value | None]:
    """One tick, with None for what is unavailable."""
    description = session.timeline.description
    cells: dict[str, Value | None] = dict.fromkeys(column_names(description.layout))
    cells |= description.layout.values(session.timeline.ticks.raw(index))
    cells["simulated"] = int(description.simulated)
    for comparison in (session.player, session.other):
        verdict = comparison.verdict[index]
        cells[comparison.prefix + "verdict"] = _WORDS[verdict]
        cells[comparison.prefix + "reason"] = _REASONS[verdict]
        for name, value in zip(PREDICTED, comparison.predicted_at(index) or (), strict=False):
            cells[comparison.prefix + name] = value
    return cells
