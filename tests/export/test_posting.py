"""A file made to be posted holds the ticks, and nothing that ties it to a person or to their other files."""

import errno
import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest
import zstandard

from companion import open_recording
from companion.errors import CompanionError
from companion.export.formats import export_to_post
from companion.game.layout import STANDARD
from companion.game.rows import HEADER, milliseconds_of
from companion.game.watches import with_table
from companion.home import folders
from companion.judge.session import Session
from companion.memory.cheat_table.reader import read_table
from companion.recording import chunks
from companion.recording.description import Description
from companion.recording.owner import this_user
from companion.recording.timeline import Timeline
from companion.runs.library import load_library
from tests.paths import FIXTURES
from tests.support.commands import refusal, run
from tests.support.plays import rows_playing
from tests.support.recordings import all_rows, write


@pytest.fixture
def mine(tmp_path):
    layout = with_table(STANDARD, read_table(FIXTURES / "path-in-description.CT") + read_table(FIXTURES / "sample.CT"))
    rows = [each + b"\1\0\0\0name" for each in rows_playing("eeeX", "eeX")]
    started = datetime(2026, 5, 1, 21, 37, 5, tzinfo=UTC)
    return write(tmp_path / "mine.edgerec", rows, Description(layout, False, started, owner=this_user(), player="Sam"))


def test_the_checks_recording_holds_only_what_is_listed(mine, tmp_path):
    run("check", mine, "-o", posted := tmp_path / "posted.edgerec")
    for chunk in chunks.scan(posted.read_bytes()):
        if chunk.kind == chunks.ChunkKind.DESCRIPTION:
            content = json.loads(zstandard.decompress(chunk.payload))
            assert [each["name"] for each in content.pop("fields")] == list(STANDARD.fields)
            assert [each["name"] for each in content.pop("blocks")] == list(STANDARD.blocks)
            assert content == {
                "format": 1,
                "simulated": False,
                "started": "2000-01-01T00:00:00+00:00",
                "builds": [],
                "private": [],
                "missed_at_ends": 0,
            }
        else:
            assert chunk.words * 4 <= STANDARD.size
    assert all_rows(Timeline.open(posted)) == rows_playing("eeeX", "eeX")
    assert ".edgerec" in refusal("check", mine, "-o", tmp_path / "posted.csv")


def test_it_is_nobodys_even_in_my_folder_beside_a_file_with_my_name(mine):
    folders.recordings().mkdir()
    export_to_post(Session.open(mine), posted := folders.recordings() / "posted.edgerec", 0, 19)
    open_recording(posted).export(cut := posted.with_name("cut.edgerec"))
    library = load_library([mine, posted, cut])
    assert [library.owners.friend(each.maker) for each in library.recordings.values()] == [None, "a friend", "a friend"]


def test_its_times_count_from_its_first_row_and_its_doubted_looks_keep_their_place(tmp_path):
    session = Session.open(FIXTURES / "version-1-extended.edgerec")
    export_to_post(session, tmp_path / "a.edgerec", 20, len(session))
    posted, began = Timeline.open(tmp_path / "a.edgerec"), int(session.timeline.ticks.milliseconds[20])
    assert (posted.ticks.milliseconds + began).tolist() == session.timeline.ticks.milliseconds[20:].tolist()
    theirs = [each for each in session.timeline.doubts() if each.seconds * 1000 >= began]
    assert theirs
    for ours, their in zip(posted.doubts(), theirs, strict=True):
        assert (ours.reason, ours.lasted, milliseconds_of(ours.row)) == (
            their.reason,
            their.lasted,
            milliseconds_of(their.row) - began,
        )
        assert ours.row[HEADER.size : 1000] == their.row[HEADER.size : 1000]


def test_a_recording_with_no_ticks_or_no_keys_can_be_posted(tmp_path):
    export_to_post(Session(Timeline(replace(Description(), simulated=True))), tmp_path / "empty.edgerec", 0, 0)
    assert open_recording(tmp_path / "empty.edgerec").simulated
    session = Session.open(FIXTURES / "no-keys-block.edgerec")
    export_to_post(session, tmp_path / "a.edgerec", 0, len(session))
    assert Timeline.open(tmp_path / "a.edgerec").ticks["speed"].tolist() == session.timeline.ticks["speed"].tolist()


def test_a_full_disk_is_reported_under_the_name_that_was_asked_for(mine, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    session = Session.open(mine)
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(CompanionError) as failure:
        export_to_post(session, tmp_path / "a.edgerec", 0, 19)
    assert str(failure.value) == f"Cannot write {tmp_path / 'a.edgerec'}: No space left on device."
    assert list(tmp_path.iterdir()) == [mine]
