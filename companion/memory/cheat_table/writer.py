"""Writes entries as a Cheat Engine table (.CT)."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, groupby
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from companion.memory.cheat_table.address import address_text
from companion.memory.cheat_table.reader import Entry
from companion.memory.cheat_table.types import type_elements

# That of the community's table. Cheat Engine warns of a version newer than its own.
_TABLE_VERSION = "31"
_FORBIDDEN_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def table_xml(entries: Iterable[Entry]) -> bytes:
    """A table of the entries in their order, with a header for each run of one group.

    What the format cannot hold changes: skipped entries are left out, a character that XML forbids becomes
    U+FFFD, a label becomes one line, and an integer shown as hex becomes unsigned.
    """
    readable = [entry for entry in entries if entry.chain and entry.type]
    header_ids = count(max((entry.id for entry in readable), default=-1) + 1)
    root = Element("CheatTable", CheatEngineTableVersion=_TABLE_VERSION)
    _add_entries(root, readable, 0, header_ids)
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    # A parser would read a bare carriage return as a line feed.
    return document.replace(b"\r", b"&#13;") + b"\n"


def _add_entries(parent: Element, entries: Iterable[Entry], depth: int, header_ids: Iterator[int]) -> None:
    listing = SubElement(parent, "CheatEntries")
    for subgroup, run in groupby(entries, lambda entry: entry.group[depth : depth + 1]):
        if subgroup:
            header = _add_entry(listing, next(header_ids), subgroup[0], {"GroupHeader": 1})
            _add_entries(header, run, depth + 1, header_ids)
        else:
            for entry in run:
                _add_value(listing, entry)


def _add_value(listing: Element, entry: Entry) -> None:
    assert entry.chain
    assert entry.type
    details = type_elements(entry.type) | {"Address": address_text(entry.chain)}
    element = _add_entry(listing, entry.id, entry.description, details)
    for labels in element.iterfind("DropDownList"):
        labels.set("DisplayValueAsItem", "1")
    if entry.chain.offsets:
        offsets = SubElement(element, "Offsets")
        for offset in reversed(entry.chain.offsets):
            SubElement(offsets, "Offset").text = f"{offset:X}"


def _add_entry(listing: Element, number: int, description: str, details: Mapping[str, str | int]) -> Element:
    element = SubElement(listing, "CheatEntry")
    for tag, value in {"ID": number, "Description": f'"{description}"', **details}.items():
        SubElement(element, tag).text = _FORBIDDEN_IN_XML.sub("\ufffd", str(value))
    return element
