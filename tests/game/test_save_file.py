import os
import sys
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.errors import CompanionError
from companion.game import lz11
from companion.game.save_file import best_of, read_save
from companion.level.catalogue import published_levels, rank
from companion.level.file import read_level
from tests.support.saves import ACCOUNT, levels_json, save_bytes, write_save

GOOD = save_bytes(levels_json({309: (189, 5, 5)}))


def packed(size, items):
    return b"\x11" + size.to_bytes(3, "little") + bytes.fromhex(items)


def as_literals(body):
    groups = (b"\0" + body[at : at + 8] for at in range(0, len(body), 8))
    return packed(len(body), b"".join(groups).hex())


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ("10 616263 2002", b"abcabc"),
        ("20 6162 f001", b"ab" * 9),
        ("10 616263 012001", b"abc" + (b"bc" * 18)[: 0x12 + 17]),
        ("40 61 11234000", b"a" * (1 + 0x1234 + 273)),
        ("00 6162636465666768 80 3007 69", b"abcdefghabcdi"),
    ],
    ids=["short", "overlapping", "medium", "long", "second group"],
)
def test_each_kind_of_copy_unpacks(items, expected):
    assert lz11.unpack(packed(len(expected), items)) == expected


@pytest.mark.parametrize("data", [packed(4, "40 61 2001"), packed(3, "40 61 2000"), packed(2, "00 61"), b"\x10\0\0\0"])
def test_data_that_reaches_outside_itself_is_refused(data):
    with pytest.raises(ValueError, match=r"outside|early|not LZ11"):
        lz11.unpack(data)


@pytest.mark.parametrize("compressed", [False, True])
def test_cleared_levels_are_read_and_the_file_is_left_alone(tmp_path, compressed):
    body = levels_json({309: (189, 5, 5), 300: None, 7722540: (900, 0, 0), 36: (1000, 2, 3)})
    data = save_bytes(as_literals(body) if compressed else body, compressed=compressed)
    (path := tmp_path / "savedata.ttsav").write_bytes(data)
    assert read_save(path) == {309: (189, 5, "S+"), 7722540: (900, 0, "D"), 36: (1000, 2, "A")}
    assert path.read_bytes() == data


def test_of_several_saves_the_most_prisms_and_then_the_time_win(tmp_path):
    one = write_save(tmp_path / "one", {309: (150, 3, 3), 300: (700, 2, 4)})
    two = write_save(tmp_path / "two", {309: (189, 5, 5), 300: (710, 2, 4), 36: (1, 0, 3)})
    assert best_of(map(read_save, (one, two))) == {309: (189, 5, "S+"), 300: (700, 2, "S"), 36: (1, 0, "A")}


BAD = {
    "empty": (b"", "is empty"),
    "foreign": (b"PK\3\4" * 50, "not a save file"),
    "header cut": (GOOD[:10], "ends early"),
    "cut": (GOOD[:-1], "ends early"),
    "negative length": (GOOD[:11] + b"\xff" * 4 + GOOD[15:], "ends early"),
    "flipped": (GOOD[:30] + b"\0" + GOOD[31:], "checksum"),
    "newer": (save_bytes(b"{}", version=2), "version 2"),
    "large": (GOOD + bytes(2**20), "too large"),
    "bomb": (save_bytes(packed(2**24 - 1, "7f61" + "1ffff000" * 7), compressed=True), "too large"),
    "nested": (save_bytes(b"[" * 100_000), "damaged"),
    "a list": (save_bytes(b'{"levels": [1]}'), "damaged"),
    "a number": (save_bytes(b"7"), "damaged"),
    "rank": (save_bytes(levels_json({309: (189, 5, -1)})), "damaged"),
    "time": (save_bytes(levels_json({309: (1e999, 5, 5)})), "damaged"),
    "settings": (save_bytes(b'{"settings": {}}'), "only the game's settings"),
}


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_save_is_refused_in_little_memory_and_without_its_path(tmp_path, kind):
    data, words = BAD[kind]
    (path := tmp_path / ACCOUNT / "savedata.ttsav").parent.mkdir()
    path.write_bytes(data)
    tracemalloc.start()
    with pytest.raises(CompanionError, match=words) as error:
        read_save(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * 2**20
    assert ACCOUNT not in str(error.value)


@pytest.mark.portability
def test_a_folder_or_a_missing_file_does_not_give_the_account_away(tmp_path):
    (folder := tmp_path / ACCOUNT).mkdir()
    for path in (folder, folder / "savedata.ttsav"):
        with pytest.raises(CompanionError, match=r"not a file|Cannot read") as error:
            read_save(path)
        assert ACCOUNT not in str(error.value)


@pytest.mark.skipif(sys.platform == "win32", reason="a POSIX pipe")
def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "savedata.ttsav")
    with pytest.raises(CompanionError, match="not a file"):
        read_save(tmp_path / "savedata.ttsav")


@given(size=st.integers(0, 400), items=st.binary(max_size=80))
def test_any_bytes_unpack_to_the_stated_size_or_are_refused(size, items):
    try:
        result = lz11.unpack(packed(size, items.hex()))
    except ValueError:
        return
    assert len(result) == size


def test_real_saves_are_read(reference_data):
    assert read_save(reference_data / "saves" / "savedata_001.ttsav") == {}
    assert read_save(reference_data / "saves" / "savedata_002.ttsav") == {309: (189, 5, "S+")}
    assert len(read_save(reference_data / "saves" / "savedata_007.ttsav")) == 58


def test_the_rank_rule_gives_every_rank_in_the_real_saves(reference_data):
    prisms = {level.id: len(level.prisms) for level in map(read_level, (reference_data / "levels/steam").glob("*.bin"))}
    saves = map(read_save, (reference_data / "saves").glob("savedata_*.ttsav"))
    records = {each for save in saves for each in save.items() if each[0] in published_levels()}
    assert len(records) > 200
    for level_id, record in records:
        # Where the level's file is not at hand, its prisms are the most that any save has.
        most = prisms.get(level_id, max(other.prisms for each, other in records if each == level_id))
        thresholds = published_levels()[level_id].thresholds
        assert record.rank == rank(thresholds, record.ticks, record.prisms >= most), (level_id, record)
