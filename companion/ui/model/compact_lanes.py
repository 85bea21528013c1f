"""The two compact lanes: which keys are down, and what the cube is doing."""

from functools import cache

import numpy as np

from companion.judge.comparison import Comparison
from companion.judge.verdicts import Move
from companion.recording.timeline import Timeline
from companion.ui.model.picture import Band, Bands

WIDEST = 8
"""The most ticks to a pixel or two at which the bands still say something."""
KEYS = {
    "key_w": Band("W", ("accent",)),
    "key_a": Band("A", ("forecast",)),
    "key_s": Band("S", ("good",)),
    "key_d": Band("D", ("warning",)),
    "key_up": Band("↑", ("accent",)),
    "key_left": Band("←", ("forecast",)),
    "key_down": Band("↓", ("good",)),
    "key_right": Band("→", ("warning",)),
    **{f"key_{name.lower()}": Band(name, ("faint",)) for name in ("Escape", "Space", "Enter", "Shift")},
}
_TONES = {
    Move.STANDING: "guide",
    Move.ROLLING: "accent",
    Move.CLIMBING: "forecast",
    Move.FALLING: "faint",
    Move.RESIZING: "good",
    **dict.fromkeys((Move.TURNING, Move.LET_GO, Move.FALLING_BACK), "warning"),
    **dict.fromkeys((Move.HANGING, Move.SINKING, Move.BALANCING), "gold"),
}
MOVES = {move.value: Band(move.word, (_TONES.get(move, "guide"),)) for move in Move}
_NOTHING = np.zeros(0, int)


def excused(excuse: str) -> Bands:
    return Bands(_NOTHING, _NOTHING, _NOTHING, {}, excuse)


def key_bands(timeline: Timeline, start: int, player: Timeline, indexes: np.ndarray) -> Bands:
    """Along `timeline` from `start`, the keys that a player, such as a ghost, held at those ticks. -1 is no tick."""
    ticks, held = player.ticks, indexes[indexes >= 0]
    if len(held) and not ticks.readable("key_w", held.min(), held.max() + 1).any():
        return excused("no keys were recorded here")
    ticks.load(KEYS)  # in one pass over the recording, not one for each
    # Each key is a bit, so that keys held together make one number, and one band.
    down = (np.array([ticks[name][indexes] for name in KEYS]) != 0) & (indexes >= 0)
    left, right, kinds = _stretches(timeline, start, (1 << np.arange(len(KEYS))) @ down)
    return Bands(left, right, kinds, {kind: _held_together(kind) for kind in set(kinds.tolist())})


def move_bands(comparison: Comparison, start: int, stop: int) -> Bands:
    return Bands(*_stretches(comparison.timeline, start, comparison.move[start:stop]), MOVES)


@cache
def _held_together(bits: int) -> Band:
    held = [band for number, band in enumerate(KEYS.values()) if bits >> number & 1]
    return Band("+".join(band.word for band in held), tuple(band.tones[0] for band in held))


def _stretches(timeline: Timeline, start: int, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each run of one value other than 0: its two edges, and the value. None runs across missed ticks."""
    position, span = timeline.position[start : start + len(values)], timeline.span[start : start + len(values)]
    edge = np.ones(len(values) + 1, bool)
    edge[1:-1] = (values[1:] != values[:-1]) | (span[1:] != 1)
    (edges,) = edge.nonzero()
    kept = values[edges[:-1]] != 0
    firsts, lasts = edges[:-1][kept], edges[1:][kept] - 1
    return position[firsts] - 0.5, position[lasts] + 0.5, values[firsts]
