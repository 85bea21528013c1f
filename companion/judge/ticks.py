"""Typed ticks out of a timeline.

Play repeats itself, so all of a tick but its five values, its *setting*, stays a short string of bytes until the judge
needs it.
"""

import struct
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from companion.game.layout import OTHER, Action
from companion.game.rows import WORD
from companion.game.tick import DIRECTION_KEYS, Controls, Tick, heading_of
from companion.judge.exemptions import LONGEST_SPAN
from companion.judge.verdicts import NO_VALUES
from companion.recording.timeline import Timeline
from companion.sim.constants import STALE_STEPS, Constants
from companion.sim.state import VALUES, State

CHANGES = ("timer", "deaths", "level_id", "total_steps", "z", "fine_z", "prisms")
"""These go in as their change since the tick before."""
NOT_SEEN_YET = -1
_SPAN, _PRISMS_NEXT = 0, 1
_TIMER, _TOTAL_STEPS, _PRISMS = (2 + CHANGES.index(name) for name in ("timer", "total_steps", "prisms"))
_STEPS, _BOOST = map(VALUES.index, ("steps_since_last_prism", "prism_boost_timer"))
_OF_THE_CUBE = ("action", "size", "balance_time", "direction", "input_axis", "input_direction")


class TickReader:
    def __init__(self, timeline: Timeline, *, other: bool) -> None:
        self._timeline = timeline
        layout, prefix = timeline.description.layout, OTHER if other else ""

        def word(name: str) -> int:
            return layout.place(layout.fields[name]) // WORD

        def byte(name: str) -> str:
            before = layout.place(layout.fields[name]) % WORD
            return f"{before}xB{WORD - before - 1}x"

        flags = () if other else ("edging", *DIRECTION_KEYS)  # these are the player's
        changes = (prefix + name if name.endswith("z") else name for name in CHANGES)
        whole = (*changes, *(prefix + name for name in _OF_THE_CUBE), "screen")
        readable = layout.marker_of(layout.fields[prefix + "speed"]) // WORD
        values = (word(prefix + name) for name in VALUES)
        # The first two are only room for the span and the next tick's prisms.
        self._words = (readable, readable, *map(word, whole), readable, *map(word, flags), *values)
        self._format = f"<{len(whole) + 3}i" + ("".join(map(byte, flags)) or "0s")

    def read(self, start: int, stop: int) -> tuple[np.ndarray, list[bytes]]:
        """The five values as a (values, ticks) array, and each tick's setting."""
        timeline = self._timeline
        low, high = max(start - 1, 0), min(stop + 1, len(timeline))
        words = timeline.ticks.stacked(self._words, low, high)
        changes = words[_TIMER : _PRISMS + 1]
        changes[:, 1:] = changes[:, 1:] - changes[:, :-1]
        changes[:, 0] = 0
        words[_SPAN] = timeline.span[low:high]
        # A retry or a return to a checkpoint sets the count back before a prism of the last tick can show in it.
        words[_PRISMS_NEXT, :-1] = (words[_PRISMS, 1:] > 0) | (words[_TIMER, 1:] < 0) | (words[_TOTAL_STEPS, 1:] < 0)
        words[_PRISMS_NEXT, -1] = NOT_SEEN_YET
        words = words[:, start - low : stop - low]
        return words[-len(VALUES) :], _as_bytes(words[: -len(VALUES)])

    def tick(self, values: State, setting: bytes) -> Tick:
        return replace(_decoded(self._format, setting), values=values)


@lru_cache(maxsize=4096)
def _decoded(layout: str, setting: bytes) -> Tick:
    span, prisms_next, timer, deaths, level, steps, z, fine_z, prisms, *of_the_cube = struct.unpack(layout, setting)
    action, size, balance_time, direction, axis, sign, screen, read, edging, *keys = of_the_cube
    down = frozenset(name for name, is_down in zip(DIRECTION_KEYS, keys, strict=False) if is_down)
    put_back = steps < 0 or (action == Action.FALLING and fine_z > 0)  # to a checkpoint, from the pause menu
    return Tick(
        NO_VALUES,
        Controls(down, axis, sign, heading_of(direction)),
        read == 1,
        action,
        size,
        balance_time,
        bool(edging),
        screen,
        span,
        timer_advance=timer,
        respawned=deaths != 0 or level != 0 or timer < 0 or put_back,
        descended=z < 0 or fine_z < 0,
        prisms_gained=prisms,
        prisms_gained_next=None if prisms_next == NOT_SEEN_YET else prisms_next,
    )


def _as_bytes(words: np.ndarray) -> list[bytes]:
    strings: list[bytes] = np.ascontiguousarray(words.T).view(f"V{len(words) * WORD}").ravel().tolist()
    return strings


def likenesses(values: np.ndarray, constants: Constants) -> list[bytes]:
    """A string for each tick but the first. Two ticks have the same one if the rules treat their values alike.

    It holds the tick's values and those before. Far from their ends, where the two counters stand makes no
    difference, only how they change. So there they are moved to one place.
    """
    pairs = np.concatenate((values[:, :-1], values[:, 1:]))
    steps, boost = pairs[_STEPS :: len(values)], pairs[_BOOST :: len(values)]
    steps -= np.maximum(steps.min(axis=0) - STALE_STEPS - 1, 0)
    lowest, highest = boost.min(axis=0), boost.max(axis=0)
    far_from_full = highest < constants.boost_length - LONGEST_SPAN
    boost -= np.maximum(lowest - LONGEST_SPAN - 1, 0) * far_from_full + np.minimum(highest + 1, 0)
    return _as_bytes(pairs)
