"""Nothing that the user stored is lost."""

import json
import os
import shutil
import threading
from contextlib import ExitStack

import pytest

from companion import open_recording
from companion.errors import CompanionError
from companion.files import whole_or_nothing
from companion.game.rows import Field
from companion.home import folders, store
from companion.memory.values import ValueType
from companion.opening import empty_session
from companion.opening.names import define_channel, forget_channel, name_field
from companion.recording import bookmarks, named_fields
from companion.recording.owner import this_user
from companion.recording.timeline import Timeline
from companion.runs.attempts import Maker, Note
from companion.runs.library import load_library, own_recordings
from companion.runs.library.notes import change_note
from companion.runs.library.owners import Owners
from tests.paths import FIXTURES
from tests.support.commands import linux_only, run, run_json, started
from tests.support.plays import record

pytestmark = pytest.mark.portability


@pytest.fixture
def stored(home):
    """What version 0.2.0 stored."""
    shutil.copytree(FIXTURES / "home-0.2.0", home, dirs_exist_ok=True)
    return home / "recordings" / "evening.edgerec"


def test_all_that_the_last_release_stored_still_opens(stored):
    listed = [[each[key] for key in ("friend", "struck", "starred", "note")] for each in run_json("attempts")]
    assert listed == [
        [None, True, False, "clipped through"],
        [None, False, True, "きれい"],
        [None, False, False, ""],
        ["friend", False, False, ""],
        [None, False, False, ""],
    ]
    assert open_recording(stored).columns("Twice")["Twice"][:3].tolist() == [2, 4, 6]
    assert bookmarks.load(stored, Timeline.open(stored)) == {9: "turn here"}
    assert this_user() == Timeline.open(stored).description.owner


def test_commands_at_once_all_take_effect(tmp_path):
    path = record(tmp_path / "a.edgerec", *["eX"] * 3)
    commands = [("note", path, "--attempt", n, "--text", n) for n in (1, 2, 3)] + [
        ("channel", f"c{n}", n) for n in range(3)
    ]
    with ExitStack() as stack:
        processes = [stack.enter_context(started(*each)) for each in commands]
        assert [each.wait(120) for each in processes] == [0] * 6
    assert [each.note.text for each in load_library([path]).attempts] == ["1", "2", "3"]
    assert sorted(named_fields.load_channels()) == ["c0", "c1", "c2"]


def test_threads_at_once_lose_no_owner_field_or_bookmark_and_make_one_id(tmp_path):
    path = record(tmp_path / "a.edgerec", "eeeX")
    together, ids = threading.Barrier(10), set()

    def work(number):
        session, timeline = empty_session(), Timeline.open(path)
        together.wait()
        ids.add(this_user())
        Owners().say_whose([Maker(f"id{number}")], f"friend {number}")
        name_field(session, Field(f"f{number}", "world", 0, ValueType()))
        bookmarks.change(path, timeline, {number: "here"})

    threads = [threading.Thread(target=work, args=(number,)) for number in range(10)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [Owners.load().friend(Maker(f"id{n}")) for n in range(10)] == [f"friend {n}" for n in range(10)]
    assert (ids, len(named_fields.load()), len(bookmarks.load(path, Timeline.open(path)))) == ({this_user()}, 10, 10)


def test_a_lock_that_is_never_given_up_is_reported(monkeypatch):
    monkeypatch.setattr(store, "LOCK_PATIENCE", 0.05)
    with store.locked(), pytest.raises(CompanionError, match="Another companion"), store.locked():
        pass


def test_a_change_to_a_note_touches_only_what_was_changed(stored):
    stale = load_library([stored]).attempts[2]
    run("note", stored, "--attempt", 3, "--strike", "--text", "from the terminal")
    change_note(stale, starred=True)
    assert load_library([stored]).attempts[2].note == Note(True, True, "from the terminal")
    change_note(stale, text="x" * 2000)
    with pytest.raises(CompanionError, match="too long"):
        change_note(stale, text="x" * 2001)


CHANGES = {
    "settings/attempt-notes.json": lambda path: change_note(load_library([path]).attempts[0], struck=False, text=""),
    "settings/owners.json": lambda path: Owners().say_whose([Maker("1a" * 16)], "somebody"),
    "settings/derived-channels.json": lambda path: define_channel(empty_session(), "Twice", "2"),
    "settings/named-fields.json": lambda path: name_field(empty_session(), Field("b", "cube", 0, ValueType())),
    "recordings/evening.bookmarks.json": lambda path: bookmarks.change(path, Timeline.open(path), {9: "changed"}),
}


@pytest.mark.parametrize("name", CHANGES)
def test_keys_that_we_do_not_know_are_kept(stored, home, name):
    def mark(content):
        if isinstance(content, dict):
            return {key: mark(value) for key, value in content.items()} | {"later": [1, {"a": None}]}
        return [mark(each) for each in content] if isinstance(content, list) else content

    (home / name).write_text(before := json.dumps(mark(json.loads((home / name).read_bytes())), indent=1))
    CHANGES[name](stored)
    after = (home / name).read_text()
    assert (after.count('"later"'), after != before) == (before.count('"later"'), True)


@pytest.mark.parametrize("name", CHANGES)
@pytest.mark.parametrize("damage", [b"", b"\0" * 64, b'[{"na', b"[1]", b'{"bookmarks": 1}'])
def test_a_damaged_file_is_named_and_never_saved_over(stored, home, name, damage):
    (home / name).write_bytes(damage)
    with pytest.raises(CompanionError, match=f"{name.split('/')[1]} is damaged"):
        CHANGES[name](stored)
    assert (home / name).read_bytes() == damage


def test_a_file_reaches_the_disk_before_it_replaces_the_old(tmp_path, monkeypatch):
    (path := tmp_path / "a").write_text("old")
    seen = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: seen.append((os.fstat(descriptor).st_size, path.read_text())))
    with whole_or_nothing(path, overwrite=True) as scratch:
        scratch.write_text("newer")
    assert (seen, path.read_text()) == ([(5, "old")], "newer")


@pytest.mark.parametrize("damage", [b"", b" \r\n", b"\0" * 33, b"0" * 32, ("ab" * 16).encode("utf-16"), b"\xff\xfeab"])
def test_a_damaged_id_is_named_with_the_way_back(stored, damage):
    (path := folders.settings() / "owner-id.txt").write_bytes(damage)
    library = load_library([stored])
    (problem,) = library.problems
    assert ("owner-id.txt is damaged" in problem, "owner FILE --mine" in problem) == (True, True)
    assert (this_user(), path.read_bytes()) == (None, damage)
    path.unlink()
    assert "No recording bears the id in owner-id.txt" in load_library([stored]).problems[0]
    library.owners.say_whose([library.recordings[stored].maker], None)
    library = load_library([stored])
    assert (library.problems, library.history(309).any_percent.final_ticks) == ([], 31)


def test_an_id_saved_by_notepad_is_the_same_id(stored):
    mine = this_user()
    (folders.settings() / "owner-id.txt").write_bytes(f"{mine}\r\n".encode("utf-8-sig"))
    assert (this_user(), load_library([stored]).problems) == (mine, [])


def test_bookmarks_follow_a_recording_that_is_renamed_or_moved_and_no_other(stored, tmp_path):
    timeline = Timeline.open(stored)
    bookmarks.load(stored, timeline)
    bookmarks.change(stored, timeline, {0: "first", 3: "gone"})
    bookmarks.change(stored, timeline, {3: None})
    moved = stored.rename(tmp_path / "best ever.edgerec")
    assert bookmarks.load(moved, timeline) == {0: "first", 9: "turn here"}
    other = stored.with_name("laptop.edgerec")
    assert bookmarks.load(other, Timeline.open(other)) == {}
    bookmarks.change(moved, timeline, {0: None})
    assert json.loads((tmp_path / "best ever.bookmarks.json").read_bytes()) == {
        "bookmarks": [{"row": 9, "tick": 10, "note": "turn here"}]
    }


def test_a_bookmark_past_the_end_of_a_cut_out_is_not_shown(stored, tmp_path):
    bookmarks.load(stored, Timeline.open(stored))
    open_recording(stored).export(cut := tmp_path / "cut.edgerec", 0, 9)
    assert bookmarks.load(cut, Timeline.open(cut)) == {}


@linux_only
def test_a_settings_file_that_is_a_link_stays_one(stored, tmp_path):
    link = folders.settings() / "derived-channels.json"
    link.symlink_to(link.rename(tmp_path / "mine.json"))
    forget_channel("Twice")
    assert (link.is_symlink(), (tmp_path / "mine.json").read_text()) == (True, "[]")


@linux_only
@pytest.mark.parametrize(
    ("data", "config"),
    [
        (".var/app/com.valvesoftware.Steam/.local/share", ".var/app/com.valvesoftware.Steam/.config"),
        (".var/app/com.valvesoftware.Steam/data", ".var/app/com.valvesoftware.Steam/config"),
        ("snap/steam/common/.local/share", "snap/steam/common/.config"),
    ],
)
def test_what_was_recorded_and_said_inside_steams_sandbox_is_found_outside_it(tmp_path, monkeypatch, data, config):
    assert own_recordings() == []
    for name in ("EDGE_COMPANION_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    with monkeypatch.context() as sandbox:
        sandbox.setenv("XDG_DATA_HOME", str(tmp_path / data))
        sandbox.setenv("XDG_CONFIG_HOME", str(tmp_path / config))
        record(folders.recordings() / "a.edgerec", "eX", "eeX", owner=this_user())
        assert len(own_recordings()) == 1
        change_note(load_library(own_recordings()).attempts[0], struck=True)
    library = load_library(own_recordings())
    assert (library.history(309).any_percent.final_ticks, library.problems) == (13, [])
    change_note(library.attempts[0], starred=True)
    assert load_library(own_recordings()).attempts[0].note == Note(struck=True, starred=True)
