"""The file's round trip, and what is made of cut, damaged, foreign and hostile files."""

import json
import random
import struct
import zipfile
import zlib

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from companion import open_recording
from companion.errors import CompanionError
from companion.files import RECORDING_MAGIC
from companion.game.layout import STANDARD
from companion.game.rows import Block, Field
from companion.judge.session import Session
from companion.memory.chains import Chain
from companion.memory.values import ValueType
from companion.recording import chunks
from companion.recording.chunks import Chunk, ChunkKind
from companion.recording.description import Description
from companion.recording.timeline import Timeline
from companion.recording.writer import RecordingWriter
from tests.support.recordings import all_rows, row, standin_fixture, write
from tests.support.truth import audit

ROWS_PER_CHUNK = 21


@given(st.integers(0, 2**32), st.integers(0, 60), st.integers(1, 25))
def test_any_bytes_come_back_exactly(tmp_path_factory, seed, count, rows_per_chunk):
    chance = random.Random(seed)
    rows = [chance.randbytes(STANDARD.size) if chance.random() < 0.5 else row(tick=n) for n in range(count)]
    timeline = Timeline.open(write(tmp_path_factory.mktemp("trip") / "a.edgerec", rows, None, rows_per_chunk))
    assert (all_rows(timeline), timeline.losses) == (rows, [])


def test_the_version_1_recording_opens_whole():
    path, truth = standin_fixture("version-1")
    assert struct.unpack_from("<8sI", path.read_bytes()) == (b"\x89EDGEREC", 1)
    found = audit(path, truth)
    assert found.missed == found.wrong == found.invented == open_recording(path).losses == []


def test_it_can_be_read_as_the_manual_describes_with_no_code_of_ours():
    path, truth = standin_fixture("version-1")
    data, at, speeds = path.read_bytes(), 16, []
    while at < len(data):
        sync, checksum, kind, rows, words, _, length = struct.unpack_from("<4sIBHHII", data, at)
        assert (sync, checksum) == (b"\xedgeC", zlib.crc32(data[at + 8 : at + 21 + length]))
        payload, at = data[at + 21 : at + 21 + length], at + 21 + length
        if kind == 1:
            world, cube = json.loads(zstandard.decompress(payload))["blocks"][:2]
            speed_word = (8 + 4 + world["kept"][0][1] + 4 + 0x148 - cube["kept"][0][0]) // 4
        elif kind == 2:
            flat = struct.unpack(f"<{rows * words}I", zstandard.decompress(payload))
            for n in range(1, rows + 1):
                speeds += [sum(flat[speed_word * rows :][:n]) % 2**32] * (sum(flat[:n]) & 1)
    assert speeds == [line["speed"] for line in truth]


def test_watches_added_midway_are_unavailable_before(tmp_path):
    layout = STANDARD.extended([Block("extra", Chain(16), ((0, 4),))], [Field("extra", "extra", 0, ValueType())])
    writer = RecordingWriter.create(tmp_path / "a.edgerec", Description())
    for tick in (1, 2):
        writer.add(row(tick=tick))
        if tick == 1:
            writer.flush()
    writer.describe(Description(layout))
    writer.add(row(tick=3) + struct.pack("<Ii", 1, -9))
    writer.close()
    ticks = Timeline.open(writer.path).ticks
    assert [ticks.at("extra", index) for index in range(3)] == [None, None, -9]


def damaged(data, chance):
    at, kind = chance.randrange(len(data)), chance.choice(("cut", "flip", "zero", "noise", "drop", "insert"))
    size = 1 if kind == "flip" else chance.randint(1, 600)
    middle = {"flip": bytes([data[at] ^ 1 << chance.randrange(8)]), "zero": bytes(size), "drop": b""}
    patch = middle.get(kind, chance.randbytes(size))
    return data[:at] if kind == "cut" else data[:at] + patch + data[at + size * (kind != "insert") :], at, kind


def test_damaged_files_give_their_intact_part_and_no_false_mismatch(tmp_path):
    source, _ = standin_fixture("version-1")
    data, whole = source.read_bytes(), Session.open(source)
    rows, real_faults = set(all_rows(whole.timeline)), set(whole.timeline.ticks["tick"][whole.player.mismatches])
    chance, path, opened = random.Random(1), tmp_path / "damaged.edgerec", 0
    for _ in range(80):
        content, at, kind = damaged(data, chance)
        path.write_bytes(content)
        if kind == "cut" and at < 2000:  # within the description
            with pytest.raises(CompanionError):
                Session.open(path)
            continue
        timeline = Timeline.open(path)
        opened += 1
        kept = all_rows(timeline)
        assert set(kept) <= rows
        assert timeline.losses or content == data
        intact = (
            (at - 4000) / len(data) * len(rows) - 3 * ROWS_PER_CHUNK
            if kind == "cut"
            else len(rows) - 2 * ROWS_PER_CHUNK
        )
        assert len(kept) >= intact
        if opened % 20 == 0:  # judging is slow
            assert set(timeline.ticks["tick"][Session(timeline).player.mismatches]) <= real_faults
    assert opened > 70


def test_a_lost_stretch_is_named_and_counted_as_missed(tmp_path):
    path = write(tmp_path / "a.edgerec", [row(tick=n) for n in range(1, 64)])
    data = path.read_bytes()
    second = [chunk for chunk in chunks.scan(data) if chunk.kind == ChunkKind.ROWS][1]
    path.write_bytes(data.replace(chunks.encode(second), b""))
    timeline = Timeline.open(path)
    assert (timeline.missed, len(timeline.losses)) == (21, 1)
    assert "rows 22 to 42 are lost" in timeline.losses[0]


def crafted(path, *parts, description=None, version=1):
    head = struct.pack("<8sI", RECORDING_MAGIC, version)
    text = Description().to_json() if description is None else description
    parts = (Chunk(ChunkKind.DESCRIPTION, 0, 0, 0, zstandard.compress(text)), *parts)
    path.write_bytes(head + struct.pack("<I", zlib.crc32(head)) + b"".join(map(chunks.encode, parts)))
    return path


def test_a_newer_format_is_named(tmp_path):
    with pytest.raises(CompanionError, match=r"newer format \(version 2\)"):
        Timeline.open(crafted(tmp_path / "a.edgerec", version=2))


@pytest.mark.parametrize("content", [b"", b"tick,speed\n1,2\n", b"SQLite format 3\0" + bytes(5000)])
def test_a_file_that_is_no_recording_is_named(tmp_path, content):
    (tmp_path / "a.edgerec").write_bytes(content)
    with pytest.raises(CompanionError, match="not an EDGE Companion recording"):
        Timeline.open(tmp_path / "a.edgerec")


def test_an_archive_of_a_recording_is_no_recording(tmp_path, demo_file):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(demo_file)
    with pytest.raises(CompanionError, match="not an EDGE Companion recording"):
        Timeline.open(tmp_path / "a.zip")


def test_decompression_bombs_are_refused_before_they_are_unpacked(tmp_path):
    bomb, zeros = zstandard.compress(bytes(2**27)), zstandard.compress(bytes(400 * 320 * 4))
    endless = [Chunk(ChunkKind.ROWS, 400, 320, 400 * n, zeros) for n in range(10_001)]
    for path, complaint in (
        (crafted(tmp_path / "rows", Chunk(ChunkKind.ROWS, 1, 320, 0, bomb)), "larger than the format allows"),
        (crafted(tmp_path / "stated", Chunk(ChunkKind.ROWS, 65535, 65535, 0, bomb)), "format forbids"),
        (crafted(tmp_path / "text", description=bytes(2**27)), "larger than the format allows"),
        (crafted(tmp_path / "many", *endless), "past the limits"),
    ):
        with pytest.raises(CompanionError, match=complaint):
            Timeline.open(path)


def test_a_file_past_the_size_limit_is_not_read(demo_file, monkeypatch):
    monkeypatch.setattr(chunks, "MAX_FILE_SIZE", 1000)
    with pytest.raises(CompanionError, match="larger than a recording can be"):
        Timeline.open(demo_file)


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=5,
)


@given(st.randoms(use_true_random=False), json_values)
def test_any_description_opens_or_is_refused_clearly(tmp_path_factory, chance, value):
    content = holder = json.loads(Description().to_json())
    while True:
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not isinstance(holder[key], dict | list) or not holder[key] or chance.random() < 0.2:
            break
        holder = holder[key]
    holder[key] = value
    path = crafted(tmp_path_factory.mktemp("odd") / "a.edgerec", description=json.dumps(content).encode())
    try:
        outcome = len(open_recording(path).columns()["speed"])
    except CompanionError as error:
        outcome = str(error)
    assert outcome == 0 or "its description is unsound" in outcome
