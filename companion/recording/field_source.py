"""A timeline's fields as expressions see them. Any place in the raw bytes has a name too, such as `cube_1A0_i32`."""

import re
from collections.abc import Collection

import numpy as np

from companion.expressions.column import Column, Source
from companion.game.rows import Field, Layout
from companion.memory.values import NUMBERS, ValueType
from companion.recording.timeline import Timeline

RAW_BLOCKS = ("cube", "other", "world")
"""The objects that are recorded whole."""
_PLACE_NAME = re.compile(rf"({'|'.join(RAW_BLOCKS)})_([0-9a-f]{{1,4}})_({'|'.join(NUMBERS)})")


def place_name(block: str, offset: int, kind: str) -> str:
    return f"{block}_{offset:X}_{kind}"


def place_named(name: str, layout: Layout) -> Field | None:
    """The opposite of `place_name`, if the layout holds those bytes."""
    found = _PLACE_NAME.fullmatch(name.lower())
    field = found and Field(name, found[1], int(found[2], 16), ValueType(found[3]))
    return field if field and layout.holds(field) else None


class FieldSource(Source):
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline

    def names(self) -> Collection[str]:
        return [*self.timeline.description.layout.fields, "simulated"]

    def column(self, name: str, start: int, stop: int) -> Column | None:
        ticks = self.timeline.ticks
        description = self.timeline.description
        if name in description.layout.fields:
            return Column(ticks.values(name, start, stop), ticks.readable(name, start, stop))
        if name == "simulated":
            return Column.complete(np.full(stop - start, description.simulated, np.int8))
        field = place_named(name, description.layout)
        return Column(*ticks.unnamed(field, start, stop)) if field else None

    def follows(self, start: int, stop: int) -> np.ndarray:
        return np.asarray(self.timeline.span[start:stop] == 1)
