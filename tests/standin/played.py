"""Recordings of the stand-in, made from its offline mode."""

import numpy as np

from companion.game.layout import STANDARD, Screen
from companion.game.rows import HEADER, IS_TICK, PRESENT, STARTS_RUN, WORD
from companion.recording.description import Description
from tests.standin.offline import FIRST_KEY, OBJECTS, dumped
from tests.support.recordings import write

ROWS_PER_CHUNK = 600


def played(folder, *switches, layout=STANDARD, rows_per_chunk=ROWS_PER_CHUNK):
    """Returns the path of a recording that is labelled simulated, and the stand-in's log."""
    frames, truth, own_files = dumped(folder, *switches)
    rows = (row.tobytes() for row in _rows(frames, layout))
    return write(own_files / "played.edgerec", rows, Description(layout, simulated=True), rows_per_chunk), truth


def _rows(frames, layout):
    rows = np.zeros((len(frames), layout.size), np.uint8)
    for name, block in layout.blocks.items():
        if name in OBJECTS:
            _fill(rows[:, layout.marker[name] :], block, frames[name], FIRST_KEY if name == "keys" else 0)

    # As in a capture: keys only with a tick in a level, and a frame with no tick only if something changed.
    is_tick = frames["is_tick"] == 1
    in_level = rows[:, layout.place(layout.fields["screen"])] == Screen.LEVEL
    keys = layout.marker["keys"]
    rows[~(is_tick & in_level), keys : keys + WORD + layout.blocks["keys"].size] = 0
    changed = np.append(True, (rows[1:] != rows[:-1]).any(axis=1))

    flags = is_tick * IS_TICK
    flags[np.flatnonzero(is_tick)[:1]] |= STARTS_RUN
    rows[:, : HEADER.size] = np.column_stack([flags, frames["ms"]]).astype("<u4").view(np.uint8)
    return rows[is_tick | changed]


def _fill(target, block, source, first_offset):
    """`target` begins at the block's marker. Bytes past the end of the stand-in's object stay 0."""
    target[:, :WORD] = np.frombuffer(PRESENT, np.uint8)
    for start, end in block.kept:
        span = source[:, start - first_offset : end - first_offset]
        at = WORD + start - block.start
        target[:, at : at + span.shape[1]] = span
