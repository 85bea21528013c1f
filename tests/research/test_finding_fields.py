"""Fields are hidden in the stand-in, or in rows made to order, and must be found."""

import struct

import numpy as np
import pytest

import companion
from companion.game.layout import STANDARD
from companion.recording import row_store
from tests.standin.offline import needs_offline
from tests.standin.played import played
from tests.support.commands import refusal, run, run_json
from tests.support.recordings import rows_of, write

TICKS = 300
TAKEN = [tick // 25 for tick in range(TICKS)]
SPEEDS = [4000 + tick * 37 % 501 for tick in range(TICKS)]


@pytest.fixture(scope="module")
def hidden(tmp_path_factory):
    return played(tmp_path_factory.mktemp("hidden"), "--script", "free:5000", "--hidden-fields", "--skip", "97")


def recording_with(tmp_path, *places, ticks=range(TICKS)):
    """Each place is (block, offset, struct's letter for its type, a value for each tick)."""
    known = ({"prisms": prisms, "speed": speed} for prisms, speed in zip(TAKEN, SPEEDS, strict=True))
    rows = [bytearray(each) for each in rows_of(known)]
    for block, offset, letter, values in places:
        for each, value in zip(rows, values, strict=True):
            struct.pack_into(f"<{letter}", each, STANDARD.marker[block] + 4 + offset, value)
    return companion.open_recording(write(tmp_path / "made.edgerec", [bytes(rows[tick]) for tick in ticks]))


@needs_offline
def test_the_stand_ins_hidden_counter_is_found_and_can_be_read(hidden):
    path, truth = hidden
    turning = "direction != prev(direction) and action in (1, 2) and prev(action) in (1, 2) and direction < 5"
    best = run_json("find", path, "--when", f"{turning} and prev(direction) < 5", "--unnamed")[0]
    assert [best[key] for key in ("block", "offset", "type", "field")] == ["cube", 0x158, "i32", None]
    counted = companion.open_recording(path).ticks(best["name"])[best["name"]]
    assert counted.tolist() == [line["turns"] for line in truth if not line["hidden"]]


@needs_offline
def test_the_stand_ins_hidden_flag_is_found_and_listed_as_alive(hidden):
    path, _ = hidden
    assert companion.open_recording(path).find(follows="action == 2", unnamed=True)[0][:3] == ("world", 0xA1, "u8")
    listed = run("find", path, "--unnamed").stdout
    assert ("world+A1" in listed, "cube+158" in listed, "cube+148" in listed) == (True, True, False)


def test_the_score_is_the_correlation_of_changing_with_the_condition(tmp_path, monkeypatch):
    monkeypatch.setattr(row_store, "BATCH_ROWS", 20)
    noisy = [tick // 25 + tick // 60 for tick in range(TICKS)]
    places = recording_with(tmp_path, ("other", 0x20, "i", noisy)).find("diff(prisms) > 0")
    assert [(each.block, each.offset, each.field) for each in places[:2]] == [
        ("world", 0x11C, "prisms"),
        ("other", 0x20, None),
    ]
    expected = np.corrcoef(np.diff(noisy) != 0, np.diff(TAKEN) > 0)[0, 1]
    assert [each.score for each in places[:2]] == pytest.approx([1, expected], abs=1e-6)


def test_a_change_across_a_gap_belongs_to_no_tick(tmp_path):
    jump = [taken + 5 * (tick > 110) for tick, taken in enumerate(TAKEN)]
    recording = recording_with(tmp_path, ("cube", 0x20, "i", jump), ticks=[*range(110), *range(112, TICKS)])
    assert recording.find("diff(prisms) > 0", unnamed=True)[0].score == 1


def test_a_byte_is_found_beside_one_that_always_changes(tmp_path):
    recording = recording_with(
        tmp_path, ("cube", 0x20, "B", [n % 256 for n in range(TICKS)]), ("cube", 0x22, "B", TAKEN)
    )
    assert recording.find("diff(prisms) > 0", unnamed=True)[0][:5] == ("cube", 0x22, "u8", None, 1)


def test_a_byte_is_found_in_the_word_of_a_named_one(tmp_path):
    assert recording_with(tmp_path, ("world", 0x6D, "B", TAKEN)).find("diff(prisms)", unnamed=True)[0].offset == 0x6D


@pytest.mark.parametrize(("letter", "kind", "factor"), [("f", "f32", 1 / 8192), ("i", "i32", -3)])
def test_what_follows_a_field_is_found_with_its_type(tmp_path, letter, kind, factor):
    recording = recording_with(tmp_path, ("cube", 0x20, letter, [speed * factor for speed in SPEEDS]))
    best = recording.find(follows="speed", unnamed=True)[0]
    assert (best.offset, best.type, best.score) == (0x20, kind, pytest.approx(1))
    assert f"{factor:.4g}" in best.detail


def test_two_counters_do_not_follow_each_other_merely_by_rising(tmp_path):
    places = recording_with(tmp_path, ("cube", 0x20, "i", [n // 7 for n in range(TICKS)])).find(follows="prisms")
    assert {place.name: place.score for place in places}["cube_20_i32"] < 0.6


def test_the_api_gives_the_raw_bytes(tmp_path):
    rows = rows_of({"speed": speed} for speed in SPEEDS[:4])
    marker = STANDARD.marker["cube"]
    rows[2] = rows[2][:marker] + bytes(4) + rows[2][marker + 4 :]
    cube = companion.open_recording(write(tmp_path / "a.edgerec", rows)).raw_bytes("cube", 1)
    assert cube[:, 0x148].tolist() == [SPEEDS[1] % 256, None, SPEEDS[3] % 256]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [((), "one of --when"), (("--when", "speed < -5"), "in no tick"), (("--follows", "7"), "never changes")],
)
def test_a_search_that_cannot_work_says_why(demo_file, arguments, words):
    assert words in refusal("find", demo_file, *arguments)


@pytest.mark.parametrize("at", [1, 21, 30, 294, 299])
def test_a_single_change_is_seen_wherever_it_falls_among_the_files_chunks(tmp_path, at):
    recording = recording_with(tmp_path, ("world", 0x20, "i", [7 + (tick >= at) for tick in range(TICKS)]))
    assert [(place.name, place.changes) for place in recording.find()] == [("world_20_i32", 1)]


@pytest.mark.parametrize(
    ("letter", "values", "evidence"),
    [
        ("i", [max(tick - 1, 0) // 25 for tick in range(TICKS)], "changed one tick later"),
        ("i", [min(tick + 1, TICKS - 1) // 25 for tick in range(TICKS)], "changed one tick earlier"),
        ("i", [100 - tick % 25 for tick in range(TICKS)], "rose"),
        ("f", [1 + tick % 25 / 30 for tick in range(TICKS)], "fell"),
    ],
)
def test_a_field_that_nearly_coincides_is_found_below_one_that_does(tmp_path, letter, values, evidence):
    exact, near = recording_with(tmp_path, ("cube", 0x90, letter, values)).find("diff(prisms) > 0")[:2]
    assert (exact.field, exact.score, near.offset, near.score) == ("prisms", 1, 0x90, 0.8)
    assert near.detail == f"{evidence} in 11 of 11 ticks where it holds, and in 0 others"


@needs_offline
def test_a_flag_is_found_by_the_condition_under_which_it_is_set(hidden):
    best = run_json("find", hidden[0], "--when", "action == 2", "--unnamed")[0]
    assert (best["block"], best["offset"], best["type"]) == ("world", 0xA1, "u8")
