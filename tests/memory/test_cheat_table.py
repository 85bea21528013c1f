import contextlib
import random
import re
import struct
import tracemalloc
from xml.etree import ElementTree

import pytest

from companion.errors import CompanionError
from companion.memory.chains import Chain, resolve
from companion.memory.cheat_table.reader import TABLE_SCRIPT_ID, Entry, read_table
from companion.memory.image import MemoryImage
from companion.memory.values import ValueType
from tests.paths import FIXTURES

SAMPLE = FIXTURES / "sample.CT"
BASE = 0x400000
WORLD = 0x1F9064


def entry(*children, offsets=(), **elements):
    elements = {"VariableType": "4 Bytes", "Address": "edge.exe+10"} | elements
    body = "".join(f"<{tag}>{text}</{tag}>" for tag, text in elements.items() if text is not None)
    steps = "".join(f"<Offset>{offset}</Offset>" for offset in offsets)
    nested = "".join(children)
    return f"<CheatEntry>{body}<Offsets>{steps}</Offsets><CheatEntries>{nested}</CheatEntries></CheatEntry>"


def header(*children, **elements):
    return entry(*children, **{"GroupHeader": 1, "VariableType": None, "Address": None} | elements)


def table(*entries, after=""):
    return f"<CheatTable><CheatEntries>{''.join(entries)}</CheatEntries>{after}</CheatTable>"


def nested(levels):
    return entry(nested(levels - 1)) if levels else ""


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "mine.CT"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path)

    return read


def test_the_sample_reads_in_file_order_without_its_headers():
    actions = {0: "standing", 1: "moving", 2: "climbing", 3: "falling"}
    made_up = ("Made-up addresses",)
    assert read_table(SAMPLE) == [
        Entry(1, "Level timer", (), Chain(WORLD, (0x10C,)), ValueType("u32")),
        Entry(2, "Last checkpoint", (), Chain(WORLD, (0x120,)), ValueType("i32")),
        Entry(4, "Speed", ("Cube",), Chain(WORLD, (0x34, 0x148)), ValueType("i32")),
        Entry(5, "Action", ("Cube",), Chain(WORLD, (0x34, 4)), ValueType("u32", labels=actions)),
        Entry(6, "Start speed", ("Cube",), Chain(WORLD, (0x34, 0x14C)), ValueType("u16", hex=True)),
        Entry(8, "Player's name", made_up, Chain(0x1F8000), ValueType("text", 16)),
        Entry(9, "Camera angle (°)", made_up, Chain(0x1F8010), ValueType("f32")),
        Entry(10, "Unopened menu", made_up, Chain(0x1F8020, (0x40, -4)), ValueType("u32")),
        Entry(11, "W key", (), Chain(0x1F8C27), ValueType("u8")),
        Entry(12, "Freeze the timer", skipped="it is a script, and scripts are never run"),
    ]


RESAVED = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16 declared as UTF-8": lambda text: text.encode("utf-16"),
    "big-endian UTF-16": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "UTF-16 declared as such": lambda text: text.replace("utf-8", "utf-16").encode("utf-16"),
    "UTF-8 declared as UTF-16": lambda text: text.replace("utf-8", "utf-16"),
    "blank first line": lambda text: "\n" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "quoted module": lambda text: text.replace("edge.exe+", '"EDGE.EXE" + '),
    "upper-case tags": lambda text: re.sub(r"</?\w+", lambda tag: tag[0].upper(), text),
    "lower-case values": lambda text: re.sub("<(Addr|Offset>|Vari).*", lambda line: line[0].lower(), text),
    "spaces": lambda text: re.sub(r">([^<\n]+)</", r">\n  \1 </", text).replace(":", " : "),
}


@pytest.mark.parametrize("change", RESAVED)
def test_a_resaved_table_reads_the_same(read, change):
    assert read(RESAVED[change](SAMPLE.read_text("utf-8"))) == read_table(SAMPLE)


@pytest.mark.parametrize(
    ("name", "details", "expected"),
    [
        ("Byte", {"ShowAsSigned": 1}, ValueType("i8")),
        ("2 Bytes", {"ShowAsSigned": 0}, ValueType("u16")),
        ("4 Bytes", {"ShowAsSigned": 1, "ShowAsHex": 1}, ValueType("u32", hex=True)),
        ("8 Bytes", {"ShowAsSigned": 1}, ValueType("i64")),
        ("Double", {}, ValueType("f64")),
        ("Pointer", {}, ValueType("u32", hex=True)),
        ("Binary", {"BitStart": 3, "BitLength": 10}, ValueType("bits", 10, 3)),
        ("String", {"Length": 9, "Unicode": 1}, ValueType("wide_text", 9)),
        ("String", {"Length": 9, "ZeroTerminate": 0}, ValueType("text", 9, zero_terminated=False)),
        ("Unicode String", {"Length": 9}, ValueType("wide_text", 9)),
        ("Array of byte", {"ByteLength": 12, "ShowAsHex": 1}, ValueType("bytes", 12)),
    ],
)
def test_types(read, name, details, expected):
    assert read(table(entry(VariableType=name, **details)))[0].type == expected


def test_labels_are_keyed_as_the_value_is_shown(read):
    lines = "10:ten: or so\n-1:none\n0A:letter\n*:anything else\nno colon"
    decimal, in_hex = read(table(entry(DropDownList=lines), entry(DropDownList=lines, ShowAsHex=1)))
    assert decimal.type.labels == {10: "ten: or so", -1: "none"}
    assert in_hex.type.labels == {16: "ten: or so", 10: "letter"}


def test_labels_can_be_borrowed_from_the_entry_with_a_description(read):
    lender = header(Description='"Sizes"', DropDownList="1:normal\n3:mini")
    linked, dangling = read(table(entry(DropDownListLink="Sizes"), entry(DropDownListLink="Gone"), lender))
    assert linked.type.labels == {1: "normal", 3: "mini"}
    assert dangling.type.labels == {}


def test_relative_addresses_count_from_the_nearest_ancestor_with_an_address(read):
    pointer = entry(entry(Address="-2"), Address="+8", offsets=["C", "4"], Description="pointer")
    script = entry(pointer, VariableType="Auto Assembler Script", Address=None, Description="script")
    top = entry(header(script, Description="header", Address="0"), offsets=["20"], Description="top")
    entries = read(table(top, entry(entry(Address="+1"), Address="500000", VariableType="Custom")))
    assert [found.chain for found in entries] == [
        Chain(0x10, (0x20,)),
        None,
        Chain(0x10, (0x28, 4, 0xC)),
        Chain(0x10, (0x28, 4, 0xA)),
        None,
        Chain(0x500001, in_module=False),
    ]
    assert entries[3].group == ("top", "header", "script", "pointer")


def test_a_symbol_that_the_table_defines_is_followed(read):
    symbol = "<SymbolEntry><Name>world</Name><Address>edge.exe+1F9064</Address></SymbolEntry>"
    text = table(entry(Address="world", offsets=["10C"]), after=f"<UserdefinedSymbols>{symbol}</UserdefinedSymbols>")
    assert read(text)[0].chain == Chain(0x1F9064, (0x10C,))


@pytest.mark.parametrize(
    ("bad", "why"),
    [
        (entry(VariableType="Custom"), "custom type"),
        (entry(VariableType="3 Bytes"), "'3 Bytes' is unknown"),
        (entry(VariableType=None), "no type"),
        (entry(VariableType="String", Length="many"), "Length is not a whole number"),
        (entry(VariableType="Array of byte", ByteLength=2**31), "from 1 to 1024"),
        (entry(VariableType="Binary", BitStart=60, BitLength=8), "within 8 bytes"),
        (entry(Address=None), "no address"),
        (entry(Address="steam_api.dll+10"), "steam_api.dll"),
        (entry(offsets=["index*4"]), "symbols or Lua"),
        (entry(offsets=[""]), "empty"),
        (entry(Address="+4"), "no entry above it"),
        (header(header(entry(Address="+4"), Address="player"), Address="10"), "cannot be followed"),
    ],
    ids=lambda value: "" if "<" in value else value,
)
def test_a_bad_entry_is_skipped_with_its_reason_and_the_rest_are_read(read, bad, why):
    skipped, sound = read(table(bad, entry()))
    assert why in skipped.skipped
    assert (skipped.chain, skipped.type) == (None, None)
    assert (sound.chain, sound.skipped) == (Chain(0x10), "")


def test_the_tables_own_script_is_listed_last_as_skipped(read):
    _, script = read(table(entry(), after="<LuaScript>print(1)</LuaScript>"))
    assert script.id == TABLE_SCRIPT_ID
    assert "never run" in script.skipped
    assert read(table(after="<LuaScript/>")) == []


def test_missing_and_repeated_ids_are_replaced_by_unused_ones(read):
    entries = read(table(entry(), entry(ID=5), entry(ID=5), entry(ID="x"), entry(ID=0), header(ID=6)))
    assert [found.id for found in entries] == [7, 5, 8, 9, 0]


def test_a_table_at_the_limits_is_read(read):
    assert len(read(table(nested(64), entry(offsets=["4"] * 64)))) == 65


def test_a_long_namespace_is_not_copied_into_every_name(read):
    names = "".join(f"<n:a{number}/>" for number in range(200))
    tracemalloc.start()
    try:
        assert read(f'<CheatTable xmlns:n="{"x" * 2**19}">{names}</CheatTable>') == []
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 32 * 2**20


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
LONG_LIST = header(Description="long", DropDownList="1:" + "a" * 100_000)
REFUSED = {
    "entities": lambda: f'<!DOCTYPE CheatTable [<!ENTITY e0 "ha">{LAUGHS}]><CheatTable>&e9;</CheatTable>',
    "64 levels of nesting": lambda: "<CheatTable>" + "<CheatEntries><CheatEntry>" * 100_000,
    "10,000 entries": lambda: table("<CheatEntry/>" * 10_001),
    "250,000 XML elements": lambda: table("<a/>" * 250_000),
    "64 offsets": lambda: table(entry(entry(Address="+0", offsets=["4"] * 33), offsets=["4"] * 32)),
    "2,000,000 characters": lambda: table(LONG_LIST, entry(DropDownListLink="long") * 21),
    "8 MiB": lambda: bytes(8 * 2**20 + 1),
    "old binary format": lambda: b"CHEATENGINE" + struct.pack("<II", 6, 0),
    "protected": lambda: b"CHEAT" + random.Random(1).randbytes(200),
    "empty": lambda: b"",
    "not a Cheat Engine table: its root is 'svg'": lambda: "<svg/>",
    "damaged.* line 2": lambda: "<CheatTable>\n<CheatEntries>",
    "not UTF-8": lambda: table(entry(Description="café")).encode("cp1252"),
}


@pytest.mark.parametrize("why", REFUSED)
def test_a_refusal_names_the_file_and_its_reason(read, why):
    with pytest.raises(CompanionError, match=rf"mine\.CT .*{why}"):
        read(REFUSED[why]())


def test_mutated_tables_are_read_or_refused(read):
    chance = random.Random(6)
    pieces = re.split("([<>])", SAMPLE.read_text("utf-8"))
    values = [at for at in range(1, len(pieces) - 1) if pieces[at - 1] == ">" and pieces[at].strip()]
    noise = [*"+-*[]#$\"':\n²&", "", "0x", "9" * 5000, *(pieces[at] for at in values)]
    for _ in range(200):
        mutated = pieces.copy()
        for at in chance.sample(values, 6):
            mutated[at] = "".join(chance.choices(noise, k=chance.randint(1, 3)))
        with contextlib.suppress(CompanionError):
            for found in read("".join(mutated)):
                assert bool(found.skipped) == (found.chain is None) == (found.type is None)


@pytest.fixture
def community_table(reference_data):
    return reference_data / "community" / "edge.CT"


def test_every_value_of_the_communitys_table_loads(community_table):
    entries = read_table(community_table)
    assert len({found.id for found in entries}) == len(entries) == 173
    assert not any(found.skipped for found in entries)


def rebuilt_memory(elements):
    """Memory as the LastState elements saw it, worked out from the XML alone."""
    layouts = {"Byte": "<B", "2 Bytes": "<H", "4 Bytes": "<I"}
    memory = MemoryImage(base=BASE)
    objects = {}
    for element in elements:
        state, name = element.find("LastState"), element.findtext("VariableType")
        address = int(state.get("RealAddress"), 16)
        if name == "Float":
            memory.put(address, struct.pack("<f", float(state.get("Value"))))
        else:
            unsigned = int(state.get("Value")) % 256 ** struct.calcsize(layouts[name])
            memory.put(address, struct.pack(layouts[name], unsigned))
        start = BASE + int(element.findtext("Address").removeprefix("edge.exe+"), 16)
        last_first = [int(offset.text, 16) for offset in element.iterfind("Offsets/Offset")]
        if last_first:
            objects[start, *last_first[:0:-1]] = address - last_first[0]
    for (*owner, offset), address in objects.items():
        pointer_at = offset + (objects[tuple(owner)] if owner else 0)
        memory.put(pointer_at, struct.pack("<I", address))
    return memory


def test_the_communitys_saved_values_come_back_through_our_chains(community_table):
    saved = {
        int(element.findtext("ID")): element
        for element in ElementTree.parse(community_table).iterfind(".//CheatEntry[LastState][VariableType]")
    }
    assert len(saved) == 163
    memory = rebuilt_memory(saved.values())
    for found in read_table(community_table):
        address = resolve(memory, BASE, found.chain)
        if found.id in saved:
            state = saved.pop(found.id).find("LastState")
            assert address == int(state.get("RealAddress"), 16)
            assert found.type.decode(memory.read(address, found.type.size)) == float(state.get("Value"))
        else:
            assert address is None
    assert not saved
