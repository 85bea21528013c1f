"""Typed ticks out of a timeline.

Play repeats itself, so a tick stays a short string of bytes until the judge meets it for the first time.
"""

import struct
from functools import lru_cache

import numpy as np

from companion.game.layout import OTHER
from companion.game.rows import WORD
from companion.game.tick import DIRECTION_KEYS, Controls, Tick, heading_of
from companion.judge.exemptions import LONGEST_SPAN
from companion.recording.timeline import Timeline
from companion.sim.constants import STALE_STEPS, Constants
from companion.sim.state import VALUES, State

CHANGES = ("timer", "deaths", "level_id", "z", "prisms")
"""These go in as their change since the tick before."""
NOT_SEEN_YET = -1
_SPAN, _PRISMS_NEXT, _PRISMS = 0, 1, 1 + len(CHANGES)
_FIRST_VALUE = _PRISMS + 1
_STEPS, _BOOST = (_FIRST_VALUE + VALUES.index(name) for name in ("steps_since_last_prism", "prism_boost_timer"))
_OF_THE_CUBE = (*VALUES, "action", "size", "balance_time")
_FIVE = struct.Struct(f"<{len(VALUES)}i")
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
        changes = (prefix + name if name == "z" else name for name in CHANGES)
        whole = (*changes, *(prefix + name for name in _OF_THE_CUBE), "screen")
        readable = layout.marker_of(layout.fields[prefix + "speed"]) // WORD
        inputs = (*(prefix + name for name in _INPUT), *keys)
        # The first two are only room for the span and the next tick's prisms.
        self._words = (readable, readable, *map(word, whole), readable, *map(word, (*flags, *inputs)))
        self._head = struct.Struct(f"<{len(whole) + 3}i" + ("".join(map(byte, flags)) or "0s"))
        self._inputs = f"<{len(_INPUT)}i" + "".join(map(byte, keys))

    def read(self, start: int, stop: int) -> np.ndarray:
        """All that the judge reads of the ticks from `start` to `stop`, as a (words, ticks) array."""
        timeline = self._timeline
        low, high = max(start - 1, 0), min(stop + 1, len(timeline))
        words = timeline.ticks.stacked(self._words, low, high)
        changes = words[_PRISMS_NEXT + 1 : _FIRST_VALUE]
        changes[:, 1:] = changes[:, 1:] - changes[:, :-1]
        changes[:, 0] = 0
        words[_SPAN] = timeline.span[low:high]
        words[_PRISMS_NEXT, :-1] = words[_PRISMS, 1:] > 0
        words[_PRISMS_NEXT, -1] = NOT_SEEN_YET
        return words[:, start - low : stop - low]

    def decode(self, data: bytes) -> Tick:
        (span, prisms_next, timer, deaths, level, z, prisms, *values, action, size, balance, screen, read, edging) = (
            self._head.unpack_from(data)
        )
        return Tick(  # by position, for speed
            State(*values),
            _controls(self._inputs, data[self._head.size :]),
            read == 1,
            action,
            size,
            balance,
            bool(edging),
            screen,
            span,
            timer,
            deaths != 0 or level != 0 or timer < 0,
            z < 0,
            prisms,
            None if prisms_next == NOT_SEEN_YET else prisms_next,
        )


def five_values(words: np.ndarray) -> np.ndarray:
    return words[_FIRST_VALUE : _FIRST_VALUE + len(VALUES)]


def split(tick: bytes) -> tuple[State, bytes]:
    """The five values, and all the rest."""
    start = _FIRST_VALUE * WORD
    return tuple.__new__(State, _FIVE.unpack_from(tick, start)), tick[:start] + tick[start + _FIVE.size :]


def as_bytes(words: np.ndarray) -> list[bytes]:
    """A string for each tick, for `TickReader.decode`."""
    strings: list[bytes] = np.ascontiguousarray(words.T).view(f"V{len(words) * WORD}").ravel().tolist()
    return strings


def likenesses(words: np.ndarray, constants: Constants) -> list[bytes]:
    """A string for each tick but the first. Two ticks have the same one if the rules treat them alike.

    It holds the tick and the one before it. Far from their ends, where the two counters stand makes no
    difference, only how they change. So there they are moved to one place.
    """
    pairs = np.concatenate((words[:, :-1], words[:, 1:]))
    steps, boost = pairs[_STEPS :: len(words)], pairs[_BOOST :: len(words)]
    steps -= np.maximum(steps.min(axis=0) - STALE_STEPS - 1, 0)
    lowest, highest = boost.min(axis=0), boost.max(axis=0)
    far_from_full = highest < constants.boost_length - LONGEST_SPAN
    boost -= np.maximum(lowest - LONGEST_SPAN - 1, 0) * far_from_full + np.minimum(highest + 1, 0)
    return as_bytes(pairs)


@lru_cache(maxsize=1024)
def _controls(layout: str, data: bytes) -> Controls:
    direction, axis, sign, *keys = struct.unpack(layout, data)
    down = frozenset(name for name, is_down in zip(DIRECTION_KEYS, keys, strict=False) if is_down)
    return Controls(down, axis, sign, heading_of(direction))
