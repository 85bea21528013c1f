import pytest

from companion.errors import CompanionError
from companion.game.layout import STANDARD
from companion.game.watches import as_entries, missing_entries, with_table
from companion.memory.chains import Chain
from companion.memory.cheat_table.reader import Entry, read_table
from companion.memory.cheat_table.writer import table_xml
from companion.memory.values import ValueType
from tests.paths import FIXTURES


def added(layout):
    return {name: field for name, field in layout.fields.items() if name not in STANDARD.fields}


def test_entries_become_fields_and_opening_a_table_twice_adds_nothing():
    entries = read_table(FIXTURES / "sample.CT")
    layout = with_table(STANDARD, entries)
    assert (added(layout)["Speed"].block, added(layout)["Speed"].offset) == ("cube", 0x148)
    assert [entry.id for entry in missing_entries(layout, entries)] == [12]
    again = with_table(layout, entries)
    assert (again.fields, again.size) == (layout.fields, layout.size)


def test_an_old_recording_gets_the_entries_that_lie_in_its_bytes():
    entries = read_table(FIXTURES / "sample.CT")
    assert [entry.id for entry in missing_entries(with_table(STANDARD, entries, capturing=False), entries)] == [
        8,
        9,
        10,
        12,
    ]


def test_no_description_can_take_over_another_column():
    names = ["X", "X", "speed", "verdict", ""]
    entries = [Entry(n, name, (), Chain(0x100 + 4 * n), ValueType()) for n, name in enumerate(names)]
    assert list(added(with_table(STANDARD, entries))) == ["X #0", "X #1", "speed #2", "verdict #3", "#4"]


def test_our_layout_round_trips_as_a_table(tmp_path):
    (tmp_path / "ours.CT").write_bytes(table_xml(as_entries(STANDARD)))
    entries = {entry.description: entry for entry in read_table(tmp_path / "ours.CT")}
    assert entries["speed"].chain == Chain(0x1F9064, (0x34, 0x148))
    assert entries["key_w"].chain == Chain(0x1F8C27)
    assert {name: (entry.type, entry.group) for name, entry in entries.items()} == {
        name: (field.type, field.group) for name, field in STANDARD.fields.items()
    }


def test_the_communitys_table_is_watched_whole_and_mostly_for_free(reference_data):
    layout = with_table(STANDARD, read_table(reference_data / "community" / "edge.CT"))
    assert len(added(layout)) == 173
    assert sum(field.block in STANDARD.blocks for field in added(layout).values()) > 120


def test_only_readable_entries_count_against_the_limit(monkeypatch):
    monkeypatch.setattr("companion.game.watches.MAX_WATCHES", 20)
    skipped = [Entry(n, f"script {n}", skipped="it is a script") for n in range(30)]
    readable = [Entry(30 + n, f"value {n}", (), Chain(4 * n), ValueType()) for n in range(21)]
    assert len(added(with_table(STANDARD, skipped + readable[:20]))) == 20
    with pytest.raises(CompanionError, match="21 readable entries"):
        with_table(STANDARD, readable)
