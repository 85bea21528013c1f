from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.memory.chains import Chain
from companion.memory.cheat_table.reader import Entry, read_table
from companion.memory.cheat_table.writer import table_xml
from companion.memory.values import ValueType

SPEED = Entry(0, "Speed", ("Cube",), Chain(0x1F9064, (0x34, 0x148)), ValueType("i32"))

markup = st.sampled_from(['"', "<a>", "&amp;", "]]>", ":", " "])
letters = st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp"], exclude_characters="\ufffe\uffff")
texts = st.lists(letters | markup | st.sampled_from("\r\n\t\x85"), max_size=6).map("".join)
lines = st.lists(letters | markup, max_size=6).map("".join).map(str.strip)
offsets = st.integers(-(2**31), 2**31 - 1)
steps = st.lists(offsets, max_size=4).map(tuple)
chains = st.builds(Chain, offsets, steps, st.just(True)) | st.builds(
    Chain, st.integers(0, 2**32 - 1), steps, st.just(False)
)


def types(kinds, **fields):
    return st.builds(ValueType, kind=st.sampled_from(kinds.split()), **fields)


def labels(lowest, highest):
    return st.dictionaries(st.integers(lowest, highest), lines, max_size=3)


value_types = st.one_of(
    types("i8 i16 i32 i64", labels=labels(-128, 127)),
    types("u8 u16 u32 u64", labels=labels(0, 255), hex=st.booleans()),
    types("f32 f64", hex=st.booleans()),
    types("bits", length=st.integers(1, 32), bit_start=st.integers(0, 32), labels=labels(0, 1)),
    types("text wide_text", length=st.integers(1, 1024), zero_terminated=st.booleans()),
    types("bytes", length=st.integers(1, 1024)),
)
groups = st.lists(st.sampled_from("ab") | texts, max_size=3).map(tuple)
entries = st.builds(Entry, st.integers(0, 999), texts, groups, chains, value_types)


@pytest.fixture(scope="module")
def written_and_read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "written.CT"

    def written_and_read(entries):
        path.write_bytes(table_xml(entries))
        return read_table(path)

    return written_and_read


@given(st.lists(entries, max_size=6, unique_by=lambda it: it.id))
def test_entries_come_back_as_they_were_written(written_and_read, entries):
    assert written_and_read(entries) == entries


def test_the_xml_is_spelled_as_cheat_engine_expects():
    labelled = replace(SPEED, id=1, type=ValueType("u16", hex=True, labels={10: "ten"}))
    root = ElementTree.fromstring(table_xml([SPEED, labelled]))
    (header,) = root.findall("CheatEntries/CheatEntry")
    first, second = header.findall("CheatEntries/CheatEntry")
    assert root.tag == "CheatTable"
    assert [header.findtext(tag) for tag in ("ID", "Description", "GroupHeader")] == ["2", '"Cube"', "1"]
    assert {child.tag: "".join(child.itertext()).split() for child in first} == {
        "ID": ["0"],
        "Description": ['"Speed"'],
        "ShowAsSigned": ["1"],
        "VariableType": ["4", "Bytes"],
        "Address": ["edge.exe+1F9064"],
        "Offsets": ["148", "34"],
    }
    assert second.findtext("DropDownList") == "000A:ten\n"


def test_characters_that_xml_forbids_are_marked_and_the_rest_is_kept(written_and_read):
    def named(text):
        return replace(SPEED, description=text, group=(text,), type=ValueType(labels={1: text}))

    assert written_and_read([named("a\0b\x1bc\ud800d\uffff")]) == [named("a\ufffdb\ufffdc\ufffdd\ufffd")]


def test_a_line_break_in_a_label_does_not_start_another_label(written_and_read):
    (found,) = written_and_read([replace(SPEED, type=ValueType(labels={1: "one\r\n2:two"}))])
    assert found.type.labels == {1: "one 2:two"}


def test_a_signed_value_shown_as_hex_comes_back_unsigned_with_its_labels(written_and_read):
    (found,) = written_and_read([replace(SPEED, type=ValueType("i8", hex=True, labels={-1: "none"}))])
    assert found.type == ValueType("u8", hex=True, labels={255: "none"})


def test_skipped_entries_are_left_out(written_and_read):
    assert written_and_read([Entry(5, "Script", skipped="it is a script"), SPEED]) == [SPEED]


def test_the_communitys_table_survives_being_written(written_and_read, reference_data):
    entries = read_table(reference_data / "community" / "edge.CT")
    assert written_and_read(entries) == entries
