"""The format's limits and the reader's words about damage, on both sides of each line."""

import errno
import json
import sys
from contextlib import nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from types import SimpleNamespace

import numpy as np
import pytest

from companion.errors import CompanionError
from companion.game.layout import STANDARD
from companion.game.rows import HEADER, IS_TICK, NOT_RECORDED, Block, Field
from companion.memory.chains import Chain
from companion.memory.values import ValueType
from companion.recording import chunks, description, named_fields, packing, reader
from companion.recording import timeline as timelines
from companion.recording import writer as writing
from companion.recording.chunks import Chunk, ChunkKind, Damage
from companion.recording.description import Description, players_name
from companion.recording.doubts import Doubt, Reason
from companion.recording.field_source import FieldSource
from companion.recording.owner import ID_FILE, read_id
from companion.recording.privacy import blanked, private_blocks, private_in, spans_of
from companion.recording.row_store import RowStore
from companion.recording.timeline import Timeline
from companion.recording.writer import RecordingWriter
from companion.recording.writing_habits import WritingHabits, writing_habits
from tests.support.recordings import row, rows_of, timeline_of, write


@pytest.fixture
def path(tmp_path):
    """Twenty chunks of five rows."""
    return write(tmp_path / "a.edgerec", rows_of([{}] * 100), rows_per_chunk=5)


def parts_of(path):
    return list(chunks.scan(path.read_bytes()))


def rewritten(path, parts):
    path.write_bytes(
        chunks.preamble() + b"".join(chunks.encode(each) if isinstance(each, Chunk) else each for each in parts)
    )
    return Timeline.open(path)


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_CHUNKS", "MAX_UNPACKED_SIZE", "MAX_FILE_SIZE"])
def test_a_file_opens_at_each_limit_and_not_past_it(path, monkeypatch, limit):
    needs = {
        "MAX_ROWS": 100,
        "MAX_CHUNKS": len(parts_of(path)),
        "MAX_UNPACKED_SIZE": 100 * STANDARD.size,
        "MAX_FILE_SIZE": path.stat().st_size,
    }
    monkeypatch.setattr(chunks, limit, needs[limit])
    timeline = Timeline.open(path)
    assert (len(timeline), timeline.losses) == (100, [])
    monkeypatch.setattr(chunks, limit, needs[limit] - 1)
    with pytest.raises(CompanionError, match=r"past the limits|larger than"):
        Timeline.open(path)


@pytest.mark.parametrize(("limit", "a_row"), [("MAX_PACK_SIZE", 5), ("MAX_ROW_SIZE", 1)])
def test_a_block_of_rows_may_be_as_large_as_the_format_says(path, monkeypatch, limit, a_row):
    monkeypatch.setattr(reader, limit, a_row * STANDARD.size)
    assert len(Timeline.open(path)) == 100
    monkeypatch.setattr(reader, limit, a_row * STANDARD.size - 1)
    with pytest.raises(CompanionError, match="format forbids"):
        Timeline.open(path)


def test_a_block_of_no_rows_is_refused(path):
    with pytest.raises(CompanionError, match="format forbids"):
        rewritten(path, [parts_of(path)[0], Chunk(ChunkKind.ROWS, 0, 4, 0, b"")])


@pytest.mark.parametrize("is_doubt", [False, True])
def test_the_writer_fills_a_block_of_rows_and_never_overfills_it(tmp_path, is_doubt):
    fits = packing.MAX_PACK_SIZE // STANDARD.size
    writer = RecordingWriter.create(tmp_path / "a.edgerec", Description())
    for each in rows_of([{}] * (fits + 2)):
        if is_doubt:
            writer.add_doubt(Doubt(Reason.UNFINISHED, 0, 0, each))
        else:
            writer.add(each)
    writer.close()
    assert [part.rows for part in parts_of(writer.path) if part.rows] == [fits, 2]


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_CHUNKS", "MAX_UNPACKED_SIZE", "MAX_FILE_SIZE"])
def test_a_writer_is_full_just_before_any_limit_also_when_it_carries_on_a_file(path, monkeypatch, limit):
    writer = RecordingWriter.resume(path, reader.read_contents(path))
    writer.add(row())
    writer.flush()
    used = {
        "MAX_ROWS": 101,
        "MAX_CHUNKS": len(parts_of(path)),
        "MAX_UNPACKED_SIZE": 101 * STANDARD.size,
        "MAX_FILE_SIZE": path.stat().st_size,
    }
    writer.abandon()
    monkeypatch.setattr(chunks, limit, used[limit] / 0.979)
    assert not writer.full
    monkeypatch.setattr(chunks, limit, used[limit] / 0.981)
    assert writer.full


def test_unwritten_ticks_are_counted_whether_packed_or_not(tmp_path):
    writer = RecordingWriter.create(tmp_path / "a.edgerec", Description())
    counts = []
    for then in (writer.flush, writer.pack, writer.pack, lambda: None, writer.close):
        writer.add(row())
        writer.add(row(False))
        then()
        counts.append(writer.unwritten_ticks)
    assert counts == [0, 1, 2, 3, 0]


def test_the_description_is_repeated_early_and_then_every_500_chunks(tmp_path):
    parts = parts_of(write(tmp_path / "a.edgerec", rows_of([{}] * 600), rows_per_chunk=1))
    assert [at for at, part in enumerate(parts) if part.kind == ChunkKind.DESCRIPTION] == [0, 3, 503, 603]


def test_the_scan_finds_every_chunk_and_exactly_the_bytes_between():
    end = Chunk(ChunkKind.END, 0, 0, 0, b"")
    size = len(chunks.encode(end))
    data = chunks.preamble() + chunks.encode(end) + b"x" + chunks.encode(end)
    assert list(chunks.scan(data)) == [end, Damage(16 + size, 17 + size), end]
    assert list(chunks.scan(data[:-1])) == [end, Damage(16 + size, len(data) - 1)]
    largest = end._replace(payload=bytes(chunks.MAX_PAYLOAD))
    assert list(chunks.scan(chunks.preamble() + chunks.encode(largest))) == [largest]


def test_each_kind_of_loss_has_its_words(path):
    parts = parts_of(path)
    assert rewritten(path, [*parts[:2], b"junk", *parts[2:]]).losses == [
        "The file is damaged after row 5, but no ticks were lost there."
    ]
    assert rewritten(path, [*parts[:2], *parts[3:]]).losses == [
        "The file is damaged: rows 6 to 10 are lost, and their ticks count as missed."
    ]
    assert rewritten(path, [*parts, b"junk"]).losses == ["Stray or damaged bytes follow the end of the recording."]
    twice = rewritten(path, [*parts[:3], *parts[2:]])
    assert (len(twice), len(twice.losses)) == (100, 1)


@pytest.mark.parametrize(("places", "last"), [(5, "The file is damaged after"), (7, "2 more places are damaged.")])
def test_five_losses_are_listed_and_the_rest_counted(path, places, last):
    parts = parts_of(path)
    for at in range(places):
        parts.insert(1 + 2 * at, b"junk")
    losses = rewritten(path, parts).losses
    assert (len(losses), losses[-1].startswith(last)) == (min(places, 6), True)


def test_a_place_with_no_name_is_unavailable_where_its_block_was_not_read():
    timeline = timeline_of([row(speed=7), blanked(row(speed=8), spans_of(STANDARD, ["cube"]))])
    values, readable = timeline.ticks.unnamed(STANDARD.fields["speed"], 0, 2)
    assert (values.tolist(), readable.tolist()) == ([7, 0], [True, False])


def test_the_rows_between_two_ticks_also_at_the_ends():
    timeline = timeline_of([row(False), row(), row(False), row(False), row(), row(False)])
    found = [timeline.between_ticks(first, first + 1) for first in (-1, 0, 1)]
    assert found == [slice(0, 1), slice(1, 3), slice(3, 4)]


@pytest.mark.parametrize(
    ("year", "second", "opens"), [(1970, 0, False), (1971, 0, True), (2500, 0, True), (2500, 1, False)]
)
def test_a_date_must_be_possible(year, second, opens):
    text = replace(Description(), started=datetime(year, 1, 1, second=second, tzinfo=UTC)).to_json()
    if opens:
        assert Description.from_json(text).started.year == year
    else:
        with pytest.raises(ValueError, match="impossible"):
            Description.from_json(text)


def test_a_players_name_has_from_1_to_64_characters():
    assert [players_name(name) for name in (" a ", "b" * 64)] == ["a", "b" * 64]
    for name in (" ", "b" * 65):
        with pytest.raises(CompanionError, match="from 1 to 64"):
            players_name(name)


@pytest.mark.parametrize(
    ("ahead", "behind", "order"),
    [(7, 0, None), (8, 0, "first"), (17, 1, None), (1, 18, "last"), (7, 9, None), (8, 9, "in the middle")],
)
def test_the_order_of_writes_needs_eight_looks_and_ten_for_each_against(ahead, behind, order):
    assert WritingHabits(counter_ahead=ahead, counter_behind=behind).counter_order == order


@pytest.mark.parametrize(
    ("look", "found"),
    [
        ({"tick": 2, "timer": 1, "speed": 20}, (1, 0, 0.004)),
        ({"tick": 1, "timer": 2, "speed": 10}, (0, 1, 0.004)),
        ({"tick": 2, "timer": 2, "speed": 20}, (0, 0, 0)),
        ({"tick": 4, "timer": 4, "speed": 20}, (0, 0, 0)),
        ({"tick": 2, "timer": 1, "speed": 99}, (0, 0, 0)),
        ({"tick": 2, "timer": 4, "speed": 20}, (0, 0, 0)),
    ],
)
def test_a_look_shows_the_order_only_if_it_mixes_a_tick_with_the_very_next_or_last(look, found):
    timeline = timeline_of([row(tick=tick, timer=tick, speed=10 * tick) for tick in (1, 2, 4)])
    timeline.add_doubts([Doubt(Reason.UNFINISHED, 0, 0.004, row(**look))])
    habits = writing_habits(timeline)
    assert (habits.counter_ahead, habits.counter_behind, habits.longest_stall) == found


def test_a_word_changes_if_any_two_rows_differ_in_it_whichever_blocks_they_are_in():
    def block(*rows):
        return packing.pack([np.array(each, "<u4").tobytes() for each in rows])

    same_shape = [block((1, 1, 1, 1), (1, 1, 1, 1)), block((1, 2, 1, 1), (1, 2, 3, 1))]
    assert packing.changing_words(same_shape) == {1, 2}
    assert packing.changing_words([*same_shape, block((1, 1, 1, 4))]) == {1, 2, 3}


def test_every_row_comes_back_whether_it_is_packed_yet_or_not():
    rows, store = [number.to_bytes(8, "little") for number in range(300)], RowStore()
    for each in rows:
        store.append(each)
    assert [each.rows for each in store.packs()] == [128, 128, 44]
    assert [store.row(index, 2) for index in range(300)] == rows
    for start, stop in ((0, 300), (127, 129), (128, 256), (256, 300), (255, 257), (260, 270), (9, 9)):
        assert list(store.rows(start, stop, 2)) == rows[start:stop]


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be deleted")
def test_a_writer_needs_a_file_once_its_own_is_deleted_even_if_another_has_its_name(tmp_path):
    writer = RecordingWriter.create(tmp_path / "a.edgerec", Description())
    needs = [writer.needs_a_file]
    for then in (writer.path.unlink, writer.path.touch):
        then()
        needs.append(writer.needs_a_file)
    writer.abandon()
    assert needs == [False, True, True]


def test_a_channel_costs_as_much_as_those_that_it_uses(monkeypatch):
    stored = [named_fields.Channel("a", "speed + 1"), named_fields.Channel("b", "A + 1")]
    monkeypatch.setattr(named_fields, "MAX_CHANNEL_PARTS", 6)
    monkeypatch.setattr(named_fields, "MAX_CHANNELS", 2)
    assert list(named_fields.parse_channels(stored)) == ["a", "b"]
    monkeypatch.setattr(named_fields, "MAX_CHANNEL_PARTS", 5)
    with pytest.raises(CompanionError, match="'b' has over 5 parts"):
        named_fields.parse_channels(stored)


def test_only_a_tables_bytes_that_overlap_a_text_are_private():
    def block(name, offset):
        return Block(name, Chain(0x1000, (offset,)), ((0, 4),))

    blocks = [block("text", 8), block("before", 4), block("first", 5), block("last", 11), block("after", 12)]
    fields = [Field(each.name, each.name, 0, ValueType()) for each in blocks[1:]]
    layout = STANDARD.extended(blocks, [Field("text", "text", 0, ValueType("text", 4)), *fields])
    assert private_blocks(Description(layout)) == {"text", "first", "last"}


def test_a_preamble_needs_its_checksum_and_a_chunk_a_payload_within_the_limit():
    assert [chunks.version_of(data) for data in (chunks.preamble(), chunks.preamble()[:-1] + b"?")] == [1, None]
    data = chunks.preamble() + chunks.encode(Chunk(ChunkKind.END, 0, 0, 0, bytes(chunks.MAX_PAYLOAD + 1)))
    assert list(chunks.scan(data)) == [Damage(16, len(data))]


@pytest.mark.parametrize(("false_headers", "found"), [(2, True), (3, False)])
def test_the_scan_gives_up_after_too_many_false_chunks(monkeypatch, false_headers, found):
    monkeypatch.setattr(chunks, "MAX_WASTED_WORK", 3 * 4096)
    end = Chunk(ChunkKind.END, 0, 0, 0, b"")
    data = chunks.preamble() + (chunks.SYNC + b"\xff" * 17) * false_headers + chunks.encode(end)
    assert (end in chunks.scan(data)) == found


def described(change):
    content = json.loads(Description().to_json())
    change(content)
    return Description.from_json(json.dumps(content).encode())


@pytest.mark.parametrize(
    ("block", "sound"),
    [
        ({"kept": [[at, at + 1] for at in range(64)]}, True),
        ({"kept": [[at, at + 1] for at in range(65)]}, False),
        ({"kept": []}, False),
        ({"kept": [[0, 8], [4, 12]]}, False),
        ({"name": NOT_RECORDED}, False),
    ],
)
def test_a_block_has_a_name_and_up_to_64_spans_in_order(block, sound):
    with nullcontext() if sound else pytest.raises(ValueError, match="spans are out of order"):
        assert described(lambda it: it["blocks"].append(it["blocks"][0] | {"name": "more"} | block))


def test_a_description_names_the_games_objects_and_no_more_fields_than_the_limit(monkeypatch):
    with pytest.raises(ValueError, match="lacks some"):
        described(lambda it: it.update(blocks=[each for each in it["blocks"] if each["name"] != "other"]))
    monkeypatch.setattr(description, "MAX_FIELDS", len(STANDARD.recorded_fields))
    assert described(lambda it: it["fields"].reverse())
    with pytest.raises(ValueError, match="names more than"):
        described(lambda it: it["fields"].append(it["fields"][0]))


@pytest.mark.parametrize(("module", "limit"), [(writing, "MAX_DESCRIPTION_SIZE"), (chunks, "MAX_PAYLOAD")])
def test_a_description_is_not_written_past_either_of_its_limits(monkeypatch, module, limit):
    own = Description()
    needs = len(own.to_json() if module is writing else packing.compress(own.to_json()))
    monkeypatch.setattr(module, limit, needs)
    RecordingWriter(own)
    monkeypatch.setattr(module, limit, needs - 1)
    with pytest.raises(CompanionError, match="too long"):
        RecordingWriter(own)


def test_a_writer_replaces_a_file_only_if_told_to(path):
    with pytest.raises(CompanionError, match="already exists"):
        RecordingWriter.create(path, Description())
    assert len(Timeline.open(path)) == 100
    for target in (path, path.with_name("new.edgerec")):
        RecordingWriter.create(target, Description(), overwrite=True).close()
        assert len(Timeline.open(target)) == 0


def test_when_a_drive_is_pulled_out_the_later_ticks_are_readable_elsewhere(tmp_path):
    writer = RecordingWriter.create(tmp_path / "a.edgerec", Description())
    writer.add(row(tick=1))
    writer.flush()
    writer.add(row(tick=2))
    writer.abandon()
    writer._file = writer.path.open("ab", buffering=0)  # which cannot be read back
    writer.move_into(tmp_path, "b")
    writer.close()
    assert Timeline.open(writer.path).ticks["tick"].tolist() == [2]


def test_doubts_past_the_limit_are_not_kept_and_a_long_one_is_cut_short(tmp_path, monkeypatch):
    for module in (writing, timelines):
        monkeypatch.setattr(module, "MAX_DOUBTS", 2)
    writer, live = RecordingWriter.create(tmp_path / "a.edgerec", Description()), timeline_of([])
    for _ in range(3):
        writer.add_doubt(doubt := Doubt(Reason.SEEN_TOO_BRIEFLY, 0, 99, row()))
        live.add_doubts([doubt])
    writer.close()
    assert [sum(part.rows for part in parts_of(writer.path)), len(live._doubts)] == [2, 2]
    assert [(each.lasted, each.reason.cost_a_tick) for each in live.doubts()] == [(6.5535, True)] * 2


@pytest.mark.parametrize(("kept_of_first", "lost_of_second"), [(None, 1), (None, 22), (-2, 3), (-2, 23)])
def test_a_recording_joined_on_with_no_stray_byte_is_still_told_apart(path, kept_of_first, lost_of_second):
    other = write(path.with_name("b"), rows_of([{}] * 120), Description(simulated=True), rows_per_chunk=5)
    joined = rewritten(path, parts_of(path)[:kept_of_first] + parts_of(other)[lost_of_second:])
    assert (len(joined), joined.description.simulated, joined.losses[-1]) == (100, False, reader.JOINED)


def test_progress_counts_rows_and_a_start_is_read_alone(path):
    told = []
    Timeline.open(path, lambda *figures: told.append(figures))
    assert told[-1] == (100, 100)
    assert reader.read_contents(path, len(path.read_bytes()) // 2).next_row < 100


def test_the_last_row_and_what_taking_it_back_leaves():
    timeline = timeline_of(rows := [row(tick=tick) for tick in (1, 2, 5, 9)])
    assert (timeline.last_row(), timeline.missed) == (rows[-1], 5)
    timeline.drop_last_tick()
    assert (timeline.last_row(), timeline.missed) == (rows[-2], 2)
    source = FieldSource(timeline)
    assert (source.follows(1, 3).tolist(), len(source.column("simulated", 1, 3).values)) == ([True, False], 2)
    timeline.remove_field("speed")
    assert timeline.description.layout.fields.keys() == STANDARD.fields.keys() - {"speed"}


def test_words_past_the_end_of_a_short_row_are_zeros():
    assert packing.pick(np.array([[5], [6]]), np.array([1, 2])).tolist() == [[6], [0]]


@pytest.mark.parametrize("is_tick", [True, False])
def test_a_text_that_was_read_only_once_is_still_private(is_tick):
    text = Block("text", Chain(0x1000, (8,)), ((0, 4),))
    layout = STANDARD.extended([text], [Field("text", "text", 0, ValueType("text", 4))])
    timeline = timeline_of([row(is_tick) + bytes(8), row(is_tick) + b"\1\0\0\0name"], layout=layout)
    assert private_in(timeline).fields == ["text"]


def test_the_rate_leaves_out_seconds_in_which_the_clock_stood_still():
    clock = [0] * 31 + [1000] * 30
    rows = [HEADER.pack(IS_TICK, at) + each[HEADER.size :] for at, each in zip(clock, rows_of([{}] * 61), strict=True)]
    assert writing_habits(timeline_of(rows)).ticks_per_second == 30


def test_ticks_count_as_written_once_the_last_byte_of_their_chunk_is(tmp_path):
    writer = RecordingWriter.create(tmp_path / "a.edgerec", Description())
    writer.add(row())
    writer.pack()
    room, file = [len(writer._unwritten)], writer._file
    writer.add(row())

    def write_until_full(data):
        if not room:
            raise OSError(errno.ENOSPC, "No space left on device")
        return room.pop()

    writer._file = SimpleNamespace(write=write_until_full)
    with file, pytest.raises(CompanionError, match="No space"):
        writer.flush()
    assert writer.unwritten_ticks == 1


def test_a_description_that_changes_with_no_seam_before_it_is_the_same_recordings(tmp_path):
    writer = RecordingWriter.create(tmp_path / "a.edgerec", Description())
    for count, each in enumerate(rows_of([{}] * 10)):
        writer.add(each)
        writer.flush()
        if count == 5:
            writer.describe(replace(writer.description, owner="abc"))
    writer.close()
    timeline = Timeline.open(writer.path)
    assert (len(timeline), timeline.description.owner, timeline.losses) == (10, "abc", [])


def test_a_rows_time_counts_from_the_start():
    assert timeline_of([], started=datetime.fromtimestamp(10**9, UTC)).clock(1500) == 10**9 + 1.5


def test_short_rows_among_wide_ones_count_as_wide_towards_a_blocks_size(tmp_path):
    layout = STANDARD.extended([Block("wide", Chain(16), ((0, 30_000),))])
    path = write(tmp_path / "a.edgerec", [row().ljust(layout.size, b"\0"), *[row()] * 99], Description(layout), 100)
    assert len(Timeline.open(path)) == 100


@pytest.mark.parametrize("text", [b"", b"000", b"ab\0cd", b"\xff"])
def test_a_damaged_id_is_named_and_is_nobodys(tmp_path, text):
    (tmp_path / ID_FILE).write_bytes(text)
    with pytest.raises(CompanionError, match="is damaged"):
        read_id(tmp_path)


@pytest.mark.parametrize(("kept", "private"), [((8, 12), {"text", "near"}), ((12, 16), {"text"})])
def test_a_block_overlaps_a_text_by_the_bytes_that_it_keeps(kept, private):
    blocks = [Block("text", Chain(0x1000, (8,)), ((0, 4),)), Block("near", Chain(0x1000, (0,)), (kept,))]
    fields = [Field("text", "text", 0, ValueType("text", 4)), Field("near", "near", kept[0], ValueType())]
    assert private_blocks(Description(STANDARD.extended(blocks, fields))) == private


def test_a_later_start_of_the_game_is_joined_on_a_second_after_the_one_before():
    whole = timelines.joined([timeline_of(rows_of([{}] * 2)), timeline_of(rows_of([{}] * 2))])
    assert (whole.ticks.milliseconds.tolist(), whole.span.tolist()) == ([0, 0, 1000, 1000], [0, 1, 0, 1])
