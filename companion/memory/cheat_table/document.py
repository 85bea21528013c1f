"""A Cheat Engine table's XML, parsed within limits."""

from io import BytesIO
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.sax import ContentHandler, InputSource, SAXParseException

from companion.errors import CompanionError
from companion.files import read_bytes

# The community's table for EDGE takes 64 KiB, for 179 entries in 1,500 elements, nested 3 entries deep.
MAX_FILE_BYTES = 8 * 2**20
MAX_ENTRIES = 10_000
MAX_ELEMENTS = 250_000
MAX_NESTING = 64

# Each entry lies in a list; around and within the entries are the root, Hotkeys, Hotkey, Keys and Key.
_MAX_DEPTH = 2 * MAX_NESTING + 5


def read_document(path: Path) -> Element:
    """The table's root element. Every tag is in lower case."""
    from defusedxml import DefusedXmlException, sax  # it would slow the start of every command by a tenth

    # A table pasted from a forum can begin with a blank line, which XML forbids.
    data = read_bytes(path, MAX_FILE_BYTES).lstrip()
    if not data:
        raise CompanionError(f"{path.name} is empty.")
    if data.startswith(b"CHEATENGINE"):
        raise CompanionError(
            f"{path.name} is a table in Cheat Engine's old binary format: open it there and save it again."
        )
    source = InputSource()
    source.setByteStream(BytesIO(data))
    # Naming an encoding makes expat ignore the declared one, which editors leave stale when they re-save a
    # file. It still recognises UTF-16 and byte-order marks.
    source.setEncoding("utf-8")
    builder = _LimitedBuilder(path)
    try:
        # ElementTree's own parser copies a namespace into every name, so a small file could fill the memory.
        sax.parse(source, builder, forbid_dtd=True)
    except DefusedXmlException as error:
        raise CompanionError(
            f"{path.name} declares a document type or entities, which no Cheat Engine table does."
        ) from error
    except SAXParseException as error:
        if builder.elements:
            raise CompanionError(
                f"{path.name} is damaged, or is not UTF-8 or UTF-16: "
                f"{error.getMessage()} on line {error.getLineNumber()}."
            ) from error
        raise CompanionError(
            f"{path.name} is not XML: it is a protected table, which only Cheat Engine opens, or no table."
        ) from error
    return builder.tree.close()


def over_limit(path: Path, limit: int, what: str) -> CompanionError:
    return CompanionError(f"{path.name} is over the limit of {limit:,} {what}.")


def text_of(parent: Element, tag: str) -> str:
    return parent.findtext(tag, "").strip()


def is_set(parent: Element, tag: str) -> bool:
    return text_of(parent, tag) == "1"


class _LimitedBuilder(ContentHandler):
    """Stops at the first element too many, before the rest costs time or memory."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.tree = TreeBuilder()
        self.elements = 0
        self._entries = 0
        self._depth = 0
        self._path = path

    def startElement(self, name: str, attrs: object) -> None:
        tag = name.lower()
        if not self.elements and tag != "cheattable":
            raise CompanionError(f"{self._path.name} is XML, but not a Cheat Engine table: its root is {name[:40]!r}.")
        self.elements += 1
        self._entries += tag == "cheatentry"
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise over_limit(self._path, MAX_NESTING, "levels of nesting")
        if self._entries > MAX_ENTRIES:
            raise over_limit(self._path, MAX_ENTRIES, "entries")
        if self.elements > MAX_ELEMENTS:
            raise over_limit(self._path, MAX_ELEMENTS, "XML elements")
        self.tree.start(tag, {})

    def characters(self, content: str) -> None:
        self.tree.data(content)

    def endElement(self, name: str) -> None:
        self._depth -= 1
        self.tree.end(name.lower())
