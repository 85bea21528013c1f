"""Carrying on the recording of a companion that has ended, with no tick lost or repeated."""

from collections.abc import Sequence
from typing import NamedTuple

from companion.game.layout import STANDARD
from companion.game.rows import HEADER, IS_TICK, STARTS_RUN, WORD, milliseconds_of
from companion.recording.description import Description
from companion.recording.reader import Contents
from companion.recording.row_store import RowStore

BACKLOG_ROWS = 600
"""How many of its newest rows a companion keeps while another records. That other is at most a second behind."""
SAME_MOMENT = 25
"""Milliseconds by which two companions may differ on when something happened."""


class Handover(NamedTuple):
    rows: list[bytes]
    """Those of our backlog that the other's recording lacks."""
    shift: int
    """Milliseconds to add to our times to get the other's."""


def _counter(row: bytes) -> int:
    return int(STANDARD.value(row, "tick") or 0)


def handover(theirs: Contents, ours: Description, backlog: Sequence[bytes]) -> Handover:
    store = RowStore(theirs.packs[-BACKLOG_ROWS:])
    tail = list(store.rows(max(len(store) - BACKLOG_ROWS, 0), len(store), STANDARD.size // WORD))
    their_ticks = {_counter(row): milliseconds_of(row) for row in tail if row[0] & IS_TICK}
    shared = [row for row in backlog if row[0] & IS_TICK and _counter(row) in their_ticks]
    if shared:
        shift = their_ticks[_counter(shared[-1])] - milliseconds_of(shared[-1])
    else:
        shift = round((ours.started - theirs.description.started).total_seconds() * 1000)

    def is_new(row: bytes) -> bool:
        if row[0] & IS_TICK:
            return _counter(row) > max(their_ticks, default=-1)
        return not tail or milliseconds_of(row) + shift > milliseconds_of(tail[-1]) + SAME_MOMENT

    return Handover(list(filter(is_new, backlog)), shift)


def can_carry_on(theirs: Description, ours: Description) -> bool:
    """Whether our rows fit their file: blocks are only ever added at the end."""
    blocks = list(theirs.layout.blocks.values())
    return list(ours.layout.blocks.values())[: len(blocks)] == blocks and theirs.simulated == ours.simulated


def continuing(row: bytes, shift: int) -> bytes:
    """One of our rows as a row of their recording."""
    flags, milliseconds = HEADER.unpack_from(row)
    return HEADER.pack(flags & ~STARTS_RUN, max(milliseconds + shift, 0) % 2**32) + row[HEADER.size :]
