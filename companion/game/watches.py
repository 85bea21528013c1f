"""Turning a Cheat Engine table's entries into fields, and a layout's fields into entries."""

from collections import Counter
from collections.abc import Iterable, Sequence

from companion.errors import CompanionError
from companion.game.rows import MAX_ROW_SIZE, Block, Field, Layout
from companion.memory.chains import Chain
from companion.memory.cheat_table.reader import Entry
from companion.sim.state import VALUES

TABLE_GROUP = "Cheat Engine table"
MAX_WATCHES = 2000
COMPUTED_COLUMNS = {
    prefix + name
    for prefix in ("", "other_")
    for name in ("verdict", "reason", "simulated", "revised", *(f"predicted_{value}" for value in VALUES))
}
"""Names that exports use for what is not read from memory."""


def name_is_free(layout: Layout, name: str) -> bool:
    return bool(name) and name not in layout.fields and name not in COMPUTED_COLUMNS


def _end(chain: Chain) -> int:
    return chain.offsets[-1] if chain.offsets else chain.start


def _within(blocks: Iterable[Block], chain: Chain, size: int) -> tuple[str, int] | None:
    for block in blocks:
        offset = _end(chain) - _end(block.chain)
        if block.holds(offset, size) and block.chain.shifted(offset) == chain:
            return block.name, offset
    return None


def with_table(layout: Layout, entries: Sequence[Entry], *, capturing: bool = True) -> Layout:
    """The layout with a field for each readable entry.

    An entry that lies within bytes already captured costs nothing more. Any other gets a block of
    its own if `capturing`, and is left out if not.
    """
    if len(entries) > MAX_WATCHES:
        raise CompanionError(f"The table has {len(entries):,} entries; at most {MAX_WATCHES:,} can be watched.")
    blocks, fields = dict(layout.blocks), dict(layout.fields)
    uses = Counter(entry.description for entry in entries)
    for entry in entries:
        if entry.chain is None or entry.type is None or entry.skipped:
            continue
        place = _within(blocks.values(), entry.chain, entry.type.size)
        if place is None and capturing:
            place = f"watch {len(blocks)}", 0
            blocks[place[0]] = Block(place[0], entry.chain, ((0, entry.type.size),))
        if place is None:
            continue
        name = entry.description
        if uses[name] > 1 or not name or name in COMPUTED_COLUMNS:
            name = f"{name} #{entry.id}".strip()
        while fields.setdefault(name, field := Field(name, *place, entry.type, (TABLE_GROUP, *entry.group))) != field:
            name = f"{name} #{entry.id}"
    extended = Layout(blocks.values(), fields.values())
    if extended.size > MAX_ROW_SIZE or len(fields) > 2 * MAX_WATCHES:
        raise CompanionError(f"The table's values would take more than {MAX_ROW_SIZE // 1024} KiB each tick.")
    return extended


def missing_entries(layout: Layout, entries: Sequence[Entry]) -> list[Entry]:
    """Those that are skipped, or lie outside what the layout holds."""
    return [
        entry
        for entry in entries
        if not (entry.chain and entry.type and _within(layout.blocks.values(), entry.chain, entry.type.size))
    ]


def as_entries(layout: Layout) -> list[Entry]:
    return [
        Entry(number, field.name, field.group, layout.chain(field), field.type, "")
        for number, field in enumerate(sorted(layout.recorded_fields, key=lambda field: field.group))
    ]
