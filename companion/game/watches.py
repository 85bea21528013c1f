"""Turning a Cheat Engine table's entries into fields, and a layout's fields into entries."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import blake2b

from companion.errors import CompanionError
from companion.game.layout import STANDARD
from companion.game.rows import Block, Field, Layout
from companion.memory.chains import Chain
from companion.memory.cheat_table.reader import Entry
from companion.memory.values import ValueType
from companion.sim.state import VALUES

TABLE_GROUP = "Cheat Engine table"
MAX_WATCHES = 2000
TEXTS = {"text": 1, "wide_text": 2}
"""The kinds of text, and the bytes in a character of each."""
_COMPUTED = ("verdict", "verdict_code", "reason", "rule", "move", "simulated", "revised")
COMPUTED_COLUMNS = {
    prefix + name for prefix in ("", "other_") for name in (*_COMPUTED, *(f"predicted_{value}" for value in VALUES))
}
"""Names that exports use for what is not read from memory."""


def renamed(field: Field) -> Field:
    return replace(field, name=field.name + "_field")


def under_a_free_name(field: Field) -> Field:
    """A user's field as stored, with `_field` added if a column of ours has taken its name since."""
    ours = STANDARD.fields.get(field.name)
    if field.name in COMPUTED_COLUMNS or (ours and (ours.block, ours.offset) != (field.block, field.offset)):
        return renamed(field)
    return field


def _within(blocks: Iterable[Block], chain: Chain, size: int) -> tuple[str, int] | None:
    for block in blocks:
        offset = chain.end - block.chain.end
        if block.holds(offset, size) and block.chain.shifted(offset) == chain:
            return block.name, offset
    return None


def _block_name(chain: Chain, kind: ValueType) -> str:
    """It follows from the block's contents, so that the blocks of tables opened one after another never clash."""
    contents = repr((tuple(chain), kind.size, kind if kind.kind in TEXTS else None))
    return "watch " + blake2b(contents.encode(), digest_size=6).hexdigest()


def with_table(layout: Layout, entries: Sequence[Entry], *, capturing: bool = True) -> Layout:
    """The layout with a field for each readable entry.

    An entry that lies within bytes already captured costs nothing more. Any other gets a block of
    its own if `capturing`, and is left out if not.
    """
    readable = [(entry, entry.chain, entry.type) for entry in entries if entry.chain and entry.type]
    if len(readable) > MAX_WATCHES:
        raise CompanionError(
            f"The table has {len(readable):,} readable entries; at most {MAX_WATCHES:,} can be watched."
        )
    blocks = dict(layout.blocks)
    fields = dict(layout.fields)
    uses = Counter(entry.description for entry in entries)
    # A captured text has its block to itself, so that the bytes after its end can be cleared.
    texts = {
        each.block: each.type
        for each in fields.values()
        if each.type.kind in TEXTS and each.block not in STANDARD.blocks
    }
    for entry, chain, kind in readable:
        own_text = kind if kind.kind in TEXTS else None
        shared = (b for name, b in blocks.items() if name in STANDARD.blocks or texts.get(name) == own_text)
        place = _within(shared, chain, kind.size)
        if place is None and not capturing:
            place = _within(blocks.values(), chain, kind.size)
        elif place is None:
            place = _block_name(chain, kind), 0
            blocks[place[0]] = Block(place[0], chain, ((0, kind.size),))
            if own_text:
                texts[place[0]] = own_text
        if place is None:
            continue
        name = entry.description
        if uses[name] > 1 or not name or name in COMPUTED_COLUMNS:
            name = f"{name} #{entry.id}".strip()
        while fields.setdefault(name, field := Field(name, *place, kind, (TABLE_GROUP, *entry.group))) != field:
            name = f"{name} #{entry.id}"
    extended = Layout(blocks.values(), fields.values())
    if complaint := extended.past_limits():
        raise CompanionError(f"The table is too large: {complaint}.")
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
