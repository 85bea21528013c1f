"""Joined files, and small ones that would cost a great deal."""

import tracemalloc
from dataclasses import replace
from datetime import timedelta

import pytest

from companion import CompanionError, open_recording
from companion.game.layout import STANDARD
from companion.game.rows import Field
from companion.home import folders
from companion.memory.values import ValueType
from companion.recording import named_fields, timeline
from companion.recording.description import Description
from companion.recording.doubts import Reason
from companion.recording.reader import JOINED
from companion.recording.timeline import Timeline
from tests.paths import FIXTURES
from tests.recording.test_file import crafted
from tests.support.recordings import all_rows, row, write


def test_simulated_play_does_not_become_real_by_having_a_real_recording_appended():
    joined = Timeline.open(FIXTURES / "joined.edgerec")
    assert (joined.description.simulated, joined.losses) == (True, [JOINED])


@pytest.mark.parametrize("second_ticks", [30, 900])
@pytest.mark.parametrize("lost_of_second", [0, 10, 300], ids=["whole", "no preamble", "no description"])
@pytest.mark.parametrize("lost_of_first", [0, 5], ids=["closed", "cut"])
def test_of_two_joined_recordings_only_the_first_is_read(tmp_path, lost_of_first, lost_of_second, second_ticks):
    first = Description(simulated=True)
    second = replace(first, simulated=False, started=first.started + timedelta(hours=1))
    rows = [row(tick=n) for n in range(100)]
    one = write(tmp_path / "a", rows, first).read_bytes()
    two = write(tmp_path / "b", [row(tick=n, speed=1) for n in range(second_ticks)], second).read_bytes()
    (tmp_path / "joined").write_bytes(one[: len(one) - lost_of_first] + two[lost_of_second:])
    joined = Timeline.open(tmp_path / "joined")
    assert (all_rows(joined), joined.description.simulated, joined.losses[-1]) == (rows, True, JOINED)


def test_deeply_nested_json_is_refused_clearly(tmp_path):
    nested = b"[" * 200_000 + b"]" * 200_000
    with pytest.raises(CompanionError, match="unsound"):
        Timeline.open(crafted(tmp_path / "a.edgerec", description=nested))
    folders.settings().mkdir(parents=True)
    for name, load in (("named-fields.json", named_fields.load), ("derived-channels.json", named_fields.load_channels)):
        (folders.settings() / name).write_bytes(nested)
        with pytest.raises(CompanionError, match="damaged"):
            load()


def many_fields(kind, count=4900):
    return STANDARD.extended(fields=[Field(f"f{n}", "cube", 0, kind) for n in range(count)])


def test_fields_that_overlap_into_megabytes_are_refused(tmp_path):
    text = Description(many_fields(ValueType("bytes", 400))).to_json()
    with pytest.raises(CompanionError, match="fields overlap"):
        Timeline.open(crafted(tmp_path / "a.edgerec", description=text))


def test_many_fields_are_exported_in_little_memory(tmp_path, monkeypatch):
    monkeypatch.setattr("companion.api.MAX_ADDED_BYTES", 2**24)
    monkeypatch.setattr("companion.export.table.PART_SIZE", 2**21)

    class Enough(Exception):
        pass

    def stop(done, total):
        raise Enough

    path = write(tmp_path / "a.edgerec", [row(tick=1)] * 9000, Description(many_fields(ValueType("f64"), 400)), 400)
    recording = open_recording(path)
    with pytest.raises(CompanionError, match="name only the ones you need"):
        recording.columns()
    tracemalloc.start()
    with pytest.raises(Enough):
        recording.export(tmp_path / "out.csv", progress=stop)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15e6  # a whole part of 8,192 rows would hold 26 MB of values


def test_the_start_of_a_long_file_opens_alone_and_the_whole_can_be_cancelled(demo_file, monkeypatch):
    whole = Timeline.open(demo_file)
    assert Timeline.open_start(demo_file) is None
    monkeypatch.setattr(timeline, "START_SIZE", demo_file.stat().st_size // 9)
    start = Timeline.open_start(demo_file)
    assert (0 < len(start) < len(whole), start.losses) == (True, [])
    assert all_rows(start) == all_rows(whole)[: len(start.store)]
    with pytest.raises(ZeroDivisionError):
        Timeline.open(demo_file, lambda done, total: 1 / (total - done))


def test_the_recording_with_every_later_part_opens_whole():
    path = FIXTURES / "version-1-extended.edgerec"
    found = Timeline.open(path)
    description = found.description
    assert (description.owner, description.player, description.simulated) == ("0123456789abcdef" * 2, "Demo", True)
    assert (len(found), found.missed, description.missed_at_ends, found.losses) == (91, 1, 1, [])
    assert {Reason.STILL_CHANGING, Reason.UNFINISHED} <= {each.reason for each in found.doubts()}
    assert (found.ticks.readable("key_up").all(), open_recording(path).private_names) == (True, ["other key"])
