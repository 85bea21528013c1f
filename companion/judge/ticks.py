"""Typed ticks out of a timeline.

A tick is first a short string of bytes that holds all that the judge reads and nothing else. Play repeats
itself, so equal strings are common, and only those not met before are decoded.
"""

import struct
from functools import lru_cache

import numpy as np

from companion.game.layout import OTHER
from companion.game.rows import WORD
from companion.game.tick import DIRECTION_KEYS, Controls, Tick
from companion.recording.timeline import Timeline
from companion.sim.state import VALUES, State

CHANGES = ("timer", "deaths", "level_id", "prisms")
"""These go in as their change since the tick before."""
NOT_SEEN_YET = -1
_SPAN, _PRISMS_NEXT, _PRISMS = 0, 1, 1 + len(CHANGES)
_FIRST_VALUE = _PRISMS + 1
_OF_THE_CUBE = (*VALUES, "action", "size", "balance_time")
_INPUT = ("direction", "input_axis", "input_direction")


class TickReader:
    def __init__(self, timeline: Timeline, *, other: bool) -> None:
        self._timeline = timeline
        layout, prefix = timeline.description.layout, OTHER if other else ""

        def word(name: str) -> int:
            return layout.place(layout.fields[name]) // WORD

        def byte(name: str) -> str:
            before = layout.place(layout.fields[name]) % WORD
            return f"{before}xB{WORD - before - 1}x"

        # The keys and the edging flag are the player's.
        keys, flags = ((), ()) if other else (DIRECTION_KEYS, ("edging",))
        whole = (*CHANGES, *(prefix + name for name in _OF_THE_CUBE), "screen")
        readable = layout.marker_of(layout.fields[prefix + "speed"]) // WORD
        inputs = (*(prefix + name for name in _INPUT), *keys)
        # The first two are only room for the span and the next tick's prisms.
        self._words = (readable, readable, *map(word, whole), readable, *map(word, (*flags, *inputs)))
        self._head = struct.Struct(f"<{len(whole) + 3}i" + ("".join(map(byte, flags)) or "0s"))
        self._inputs = f"<{len(_INPUT)}i" + "".join(map(byte, keys))

    def read(self, start: int, stop: int) -> tuple[list[bytes], np.ndarray]:
        """The ticks from `start` to `stop`, and their five values as a (values, ticks) array."""
        timeline = self._timeline
        low, high = max(start - 1, 0), min(stop + 1, len(timeline))
        words = timeline.ticks.stacked(self._words, low, high)
        changes = words[_PRISMS_NEXT + 1 : _FIRST_VALUE]
        changes[:, 1:] = changes[:, 1:] - changes[:, :-1]
        changes[:, 0] = 0
        words[_SPAN] = timeline.span[low:high]
        words[_PRISMS_NEXT, :-1] = words[_PRISMS, 1:] > 0
        words[_PRISMS_NEXT, -1] = NOT_SEEN_YET
        words = words[:, start - low : stop - low]
        ticks = np.ascontiguousarray(words.T).view(f"V{len(words) * WORD}")
        return ticks.ravel().tolist(), words[_FIRST_VALUE : _FIRST_VALUE + len(VALUES)]

    def decode(self, data: bytes) -> Tick:
        (span, prisms_next, timer, deaths, level, prisms, *values, action, size, balance, screen, readable, edging) = (
            self._head.unpack_from(data)
        )
        return Tick(
            State._make(values),
            _controls(self._inputs, data[self._head.size :]),
            readable == 1,
            action,
            size,
            balance,
            bool(edging),
            screen,
            span,
            timer,
            deaths != 0 or level != 0 or timer < 0,
            prisms,
            None if prisms_next == NOT_SEEN_YET else prisms_next,
        )


@lru_cache(maxsize=1024)
def _controls(layout: str, data: bytes) -> Controls:
    direction, axis, sign, *keys = struct.unpack(layout, data)
    down = frozenset(name for name, is_down in zip(DIRECTION_KEYS, keys, strict=False) if is_down)
    return Controls(down, axis, sign, heading=direction and (direction - 1) % 4 + 1)
