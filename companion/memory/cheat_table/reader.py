"""Reads the entries of a Cheat Engine table (.CT). Nothing in a table is ever run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from xml.etree.ElementTree import Element

from companion.memory.chains import Chain
from companion.memory.cheat_table.address import MAX_OFFSETS, Addresses, Unreadable, is_relative
from companion.memory.cheat_table.document import is_set, over_limit, read_document, text_of
from companion.memory.cheat_table.types import SCRIPT, parse_type
from companion.memory.values import ValueType

MAX_CHARACTERS = 2_000_000
"""Of names, labels and addresses. Groups and linked lists count once for each entry that uses them."""
TABLE_SCRIPT_ID = -1
"""The id under which the table's own Lua script is listed, last. No real entry has it."""


@dataclass(frozen=True)
class Entry:
    id: int
    description: str
    group: tuple[str, ...] = ()
    """Its ancestors' descriptions, outermost first."""
    chain: Chain | None = None
    type: ValueType | None = None
    skipped: str = ""
    """Why it has neither chain nor type, as a clause: "it has no address". Empty if it can be read."""


def read_table(path: Path) -> list[Entry]:
    """Every entry that is no group header, in file order. Their ids are unique."""
    root = read_document(path)
    entries = list(_Table(path, root).entries(root, (), None))
    if text_of(root, "luascript"):
        entries.append(Entry(TABLE_SCRIPT_ID, "The table's Lua script", skipped=SCRIPT))
    return entries


class _Table:
    def __init__(self, path: Path, root: Element) -> None:
        self._path = path
        self._characters = 0
        symbols = {
            text_of(each, "name"): text_of(each, "address") for each in root.iterfind("userdefinedsymbols/symbolentry")
        }
        self._spend(*symbols.values())
        self._addresses = Addresses(symbols)
        elements = list(root.iter("cheatentry"))
        self._ids = _unique_ids(elements)
        self._own_lists = {element: text_of(element, "dropdownlist") for element in elements}
        self._named_lists = {
            _description(element).lower(): text for element, text in reversed(self._own_lists.items()) if text
        }

    def entries(self, parent: Element, group: tuple[str, ...], anchor: Chain | str | None) -> Iterator[Entry]:
        """`anchor` is the chain of the nearest ancestor with an address, or the reason why it has none."""
        for element in parent.iterfind("cheatentries/cheatentry"):
            description = _description(element)
            address = text_of(element, "address")
            try:
                place: Chain | str = self._chain(element, address, anchor)
            except Unreadable as why:
                place = str(why)
            if not is_set(element, "groupheader"):
                yield self._entry(element, description, group, place)
            # A group header with nothing entered as its address can be saved with a 0.
            yield from self.entries(element, (*group, description), anchor if address in ("", "0") else place)

    def _entry(self, element: Element, description: str, group: tuple[str, ...], place: Chain | str) -> Entry:
        link = text_of(element, "dropdownlistlink").lower()
        drop_down_list = self._named_lists.get(link, "") if link else self._own_lists[element]
        self._spend(description, drop_down_list, *group)
        try:
            value_type = parse_type(element, drop_down_list)
            if isinstance(place, str):
                raise Unreadable(place)
        except Unreadable as why:
            return Entry(self._ids[element], description, group, skipped=str(why))
        return Entry(self._ids[element], description, group, place, value_type)

    def _chain(self, element: Element, address: str, anchor: Chain | str | None) -> Chain:
        if not address:
            raise Unreadable("it has no address")
        last_first = [offset.text or "" for offset in element.iterfind("offsets/offset")]
        self._spend(address, *last_first)
        if not is_relative(address):
            start = self._addresses.address(address)
        elif anchor is None:
            raise Unreadable("its address is relative, but no entry above it has one")
        elif isinstance(anchor, str):
            raise Unreadable("its address is relative to one that cannot be followed")
        else:
            start = anchor.shifted(self._addresses.offset(address))
        if len(start.offsets) + len(last_first) > MAX_OFFSETS:
            raise over_limit(self._path, MAX_OFFSETS, "offsets in one pointer chain")
        return start._replace(offsets=(*start.offsets, *map(self._addresses.offset, reversed(last_first))))

    def _spend(self, *texts: str) -> None:
        self._characters += sum(map(len, texts))
        if self._characters > MAX_CHARACTERS:
            raise over_limit(self._path, MAX_CHARACTERS, "characters of names, labels and addresses")


def _description(element: Element) -> str:
    text = text_of(element, "description")
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text


def _unique_ids(elements: list[Element]) -> dict[Element, int]:
    """As in Cheat Engine, an entry whose id is missing or already taken gets a new one."""
    owners: dict[int, Element] = {}
    for element in elements:
        if re.fullmatch("[0-9]{1,10}", text := text_of(element, "id")):
            owners.setdefault(int(text), element)
    ids = {element: number for number, element in owners.items()}
    unused = count(max(owners, default=-1) + 1)
    return {element: ids[element] if element in ids else next(unused) for element in elements}
