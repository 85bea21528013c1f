"""An attempt counts once and has an owner; the index is only a cache."""

import errno
import os
import shutil
import sys
from datetime import timedelta

import pytest

from companion.api import open_recording
from companion.errors import CompanionError
from companion.recording.description import Description
from companion.recording.owner import this_user
from companion.recording.timeline import Timeline
from companion.recording.writer import RecordingWriter
from companion.runs.attempts import Note, Player, find_attempts
from companion.runs.attempts.identity import SeenTicks
from companion.runs.library import index, load_library, own_recordings
from companion.runs.library.notes import change_note
from tests.paths import FIXTURES
from tests.support.commands import run
from tests.support.plays import NOON, noted, record, rows_playing
from tests.support.recordings import record_simulated, rows_of, write

ROUTES = ("eeCeeeeeeeeX", "eeCeee", "ee.CeeeeeeeeX")


@pytest.fixture
def folder(home):
    (home / "recordings").mkdir()
    return home / "recordings"


def library():
    return load_library(own_recordings())


def listed():
    return [(entry.path.stem, entry.number, entry.friend) for entry in library().attempts]


def my_best():
    best = library().history(309).any_percent
    return best and best.final_ticks


def test_copies_and_cut_outs_count_once_and_the_fullest_is_kept(folder):
    whole = record(folder / "whole.edgerec", *ROUTES)
    shutil.copy(whole, folder / "z copy.edgerec")
    recording = open_recording(whole)
    for name, (start, stop) in {"first": (0, 61), "middle": (20, 25), "across": (40, 110), "end": (120, None)}.items():
        recording.export(folder / f"a {name}.edgerec", start, stop)
    assert listed() == [("whole", 1, None), ("whole", 2, None), ("whole", 3, None)]


def test_two_halves_of_an_attempt_are_one_and_the_clear_is_kept(folder, tmp_path):
    recording = open_recording(record(tmp_path / "whole.edgerec", "eeeeeeeepeeX"))
    recording.export(folder / "early.edgerec", 0, 45)
    recording.export(folder / "late.edgerec", 55)
    assert listed() == [("late", 1, None)]


def test_a_format_1_file_and_its_copy_count_once(folder):
    for name in ("one", "two"):
        shutil.copy(FIXTURES / "version-1.edgerec", folder / f"{name}.edgerec")
    assert len(listed()) == len(open_recording(FIXTURES / "version-1.edgerec").attempts())


def second_companion(path, **description):
    """It joined late, missed some ticks, and its clock is a second out."""
    rows = rows_playing(*ROUTES)
    return write(
        path, rows[20:30] + rows[40:80] + rows[84:], Description(started=NOON + timedelta(seconds=1), **description)
    )


def test_what_two_companions_recorded_counts_once(folder):
    second_companion(folder / "a.edgerec", owner="another")
    record(folder / "b.edgerec", *ROUTES, owner=this_user())
    assert [(name, friend) for name, _, friend in listed()][:2] == [("b", None), ("b", None)]
    assert [friend for *_, friend in listed()] == [None] * 3


def test_the_same_route_played_again_or_another_at_the_same_time_is_another_attempt(folder):
    record(folder / "a.edgerec", "eeeeeeX")
    record(folder / "again.edgerec", "eeeeeeX", hour=2 / 3600)
    record(folder / "elsewhere.edgerec", "ssssssX")
    record(folder / "slower.edgerec", "eeeeee.X")
    assert len(listed()) == 4


def test_each_tick_is_fresh_once(folder):
    whole = Timeline.open(record(folder / "whole.edgerec", *ROUTES))
    part = Timeline.open(second_companion(folder / "part.edgerec"))
    again = Timeline.open(record(folder / "again.edgerec", *ROUTES, hour=1))
    seen = SeenTicks()
    counts = [int(seen.fresh(each).sum()) for each in (part, whole, whole, again)]
    assert counts == [len(part), len(whole) - len(part), 0, len(whole)]


def test_a_friends_attempts_stay_theirs_in_my_folder_and_in_a_cut_out(folder, tmp_path):
    record(folder / "mine.edgerec", "eeeeeX", owner=this_user())
    record(folder / "old.edgerec", "eeeeX", hour=1)
    record(folder / "unnamed.edgerec", "eeeX", hour=2, owner="5a3f00")
    theirs = record(tmp_path / "theirs.edgerec", "eeX", hour=3, owner="5a3f00", player="Sam")
    assert listed() == [("mine", 1, None), ("old", 1, None), ("unnamed", 1, "player 5a3f")]
    open_recording(theirs).export(folder / "cut.edgerec", 2)
    assert listed()[2:] == [("unnamed", 1, "Sam"), ("cut", 1, "Sam")]
    assert (my_best(), library().history(309, Player("Sam")).any_percent.final_ticks) == (25, 13)


def test_the_user_can_say_whose_a_recording_or_an_owner_is(folder):
    record(folder / "a.edgerec", "eeeeX", owner="laptop")
    record(folder / "b.edgerec", "eeeX", hour=1, owner="laptop")
    record(folder / "c.edgerec", "eeX", hour=2)
    record(folder / "d.edgerec", "eeeeeX", hour=3)
    a, b, c, _ = (each.maker for each in library().recordings.values())
    library().owners.say_whose([a], None)
    library().owners.say_whose([c], " Kim\n")
    assert ([friend for *_, friend in listed()], my_best()) == ([None, None, "Kim", None], 19)
    library().owners.say_whose([b], "Kim", only_these=True)
    assert ([friend for *_, friend in listed()], my_best()) == ([None, "Kim", "Kim", None], 25)


def test_a_cut_out_of_an_old_recording_that_is_a_friends_stays_theirs(folder):
    path = record(folder / "old.edgerec", *ROUTES)
    library().owners.say_whose([library().recordings[path].maker], "Kim")
    open_recording(path).export(folder / "cut.edgerec", 0, 61)
    assert Timeline.open(folder / "cut.edgerec").description.owner == this_user()
    assert ([friend for *_, friend in listed()], my_best()) == (["Kim"] * 3, None)


def test_two_attempts_in_one_file_are_never_one(folder):
    write(folder / "a.edgerec", rows_of([{}] * 20) * 2)
    shutil.copy(folder / "a.edgerec", folder / "b.edgerec")
    assert listed() == [("a", 1, None), ("a", 2, None)]


def test_an_old_recording_opened_from_elsewhere_is_not_mine_unless_it_is_a_copy(folder, tmp_path):
    shutil.copy(record(folder / "mine.edgerec", "eeeX"), tmp_path / "copy.edgerec")
    record(tmp_path / "other.edgerec", "eeX", hour=1)

    def friends(path):
        timeline = Timeline.open(path)
        return [
            each.friend for each in library().including(path, timeline.description, find_attempts(timeline)).attempts
        ]

    assert (friends(tmp_path / "copy.edgerec"), friends(tmp_path / "other.edgerec")) == ([None], [None, "a friend"])


@pytest.mark.portability
def test_a_note_changes_no_recording_and_outlives_the_index_and_the_file(folder, home):
    path = record(folder / "a.edgerec", *ROUTES)
    before, note = path.read_bytes(), Note(struck=True, text="=a “glitch”")
    change_note(library().attempts[0], **note._asdict())
    assert (library().history(309).any_percent.number, path.read_bytes()) == (3, before)
    open_recording(path).export(folder / "cut.edgerec", 10)
    path.unlink()
    shutil.rmtree(home / "cache")
    assert ([entry.note for entry in library().attempts], my_best()) == ([note, Note(), Note()], 67)
    change_note(library().attempts[0], struck=False)
    assert my_best() == 61


@pytest.mark.parametrize("rubbish", ["{", '[{"attempt": 1}]', "[" * 100_000, "{}"], ids=range(4))
def test_damaged_notes_are_reported_and_never_saved_over(folder, home, rubbish):
    record(folder / "a.edgerec", *ROUTES)
    attempt, notes = library().attempts[0], home / "settings" / "attempt-notes.json"
    notes.write_text(rubbish)
    assert library().problems == [f"{notes} is damaged: mend it or delete it."]
    with pytest.raises(CompanionError, match="damaged"):
        noted(library(), attempt, starred=True)
    assert notes.read_text() == rubbish


@pytest.mark.portability
def test_the_index_spares_reading_again_but_is_only_a_cache(folder, home, monkeypatch):
    path = record(folder / "a.edgerec", "eeCee!eEeXM", *ROUTES)
    expected = find_attempts(Timeline.open(path))

    def attempts(*, reading):
        with monkeypatch.context() as patch:
            if not reading:
                patch.delattr(index, "Timeline")
            return list(library().recordings[path].attempts)

    assert attempts(reading=True) == attempts(reading=False) == expected
    (database,) = (home / "cache").iterdir()
    sound = database.read_bytes()
    for rubbish in (b"", b"no index" * 99, sound[:500], sound.replace(b"deaths\x01", b"deaths\x02")):
        assert rubbish != sound
        database.write_bytes(rubbish)
        assert attempts(reading=True) == attempts(reading=False) == expected

    record(path.with_name("b"), "eX").replace(path)
    assert len(attempts(reading=True)) == 1


def test_progress_counts_the_files_that_have_to_be_read(folder):
    record(folder / "known.edgerec", "eX")
    library()
    told = []
    for hour in (1, 2):
        record(folder / f"{hour}.edgerec", "eX", hour=hour)
    load_library(own_recordings(), lambda *news: told.append(news))
    assert told == [(0, 2), (1, 2), (2, 2)]


def test_odd_files_hide_nothing(folder):
    record(folder / "deep" / "UP.EDGEREC", "eeX")
    (folder / "bad.edgerec").write_text("no")
    assert (listed(), library().unreadable) == ([("UP", 1, None)], ["bad.edgerec is not an EDGE Companion recording."])


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes and links")
def test_a_pipe_is_not_waited_for_and_links_count_once(folder):
    path = record(folder / "a.edgerec", "eeX")
    os.mkfifo(folder / "pipe.edgerec")
    (folder / "link.edgerec").symlink_to(path)
    (folder / "loop").symlink_to(folder)
    assert (listed(), library().unreadable) == ([("a", 1, None)], ["pipe.edgerec is not a file."])


@pytest.mark.portability
def test_the_file_being_recorded_is_not_called_damaged(folder):
    writer = RecordingWriter.create(folder / "now.edgerec", Description())
    for each in rows_playing("eeX", "ee"):
        writer.add(each)
    writer.flush()
    found = library()
    writer.close()
    assert (found.losses, [entry.in_progress for entry in found.attempts]) == ([], [False, True])
    assert not library().attempts[1].in_progress


def test_an_entry_is_not_opened_from_a_file_that_has_changed(folder):
    path = record(folder / "a.edgerec", "eeeeeeX")
    (entry,) = library().attempts
    assert len(entry.open()) == 37
    record(path.with_name("b"), "ssssssX").replace(path)
    with pytest.raises(CompanionError, match="has changed"):
        entry.open()


def test_the_simulated_game_recorded_twice_at_once_is_two_plays_and_a_copy_is_not(folder):
    first, second = (record_simulated(folder / f"{name}.edgerec", 60) for name in "ab")
    open_recording(first).export(folder / "part of a.edgerec", 20, 50)
    assert listed() == [("a", 1, None), ("b", 1, None)]
    seen = SeenTicks()
    assert [int(seen.fresh(Timeline.open(path)).sum()) for path in (first, second, first)] == [60, 60, 0]


def test_an_old_recording_that_a_friend_shared_under_their_name_is_theirs_in_my_folder(folder, tmp_path):
    open_recording(record(tmp_path / "old.edgerec", "eeX")).export(folder / "shared.edgerec", player="Sam")
    assert Timeline.open(folder / "shared.edgerec").description.owner is None
    assert (listed(), my_best()) == ([("shared", 1, "Sam")], None)


@pytest.mark.portability
def test_a_recording_replaced_by_one_of_the_same_size_and_time_is_read_again(folder, tmp_path):
    path, other = record(folder / "a.edgerec", "eeeX"), record(tmp_path / "b.edgerec", "eeX", hour=1)
    size = max(each.stat().st_size for each in (path, other))
    for content, best in ((path.read_bytes(), 19), (other.read_bytes(), 13)):
        path.write_bytes(content.ljust(size, b"\0"))
        os.utime(path, (1e9, 1e9))
        assert my_best() == best


@pytest.mark.skipif(sys.platform == "win32", reason="NFS's rule for flock")
def test_a_recording_under_way_is_live_on_nfs_too(folder, monkeypatch):
    import fcntl

    def as_on_nfs(file, operation, flock=fcntl.flock):
        if operation & fcntl.LOCK_EX and not file.writable():
            raise OSError(errno.EBADF, "Bad file descriptor")
        flock(file, operation)

    monkeypatch.setattr(fcntl, "flock", as_on_nfs)
    test_the_file_being_recorded_is_not_called_damaged(folder)


def test_notes_keep_their_text_and_lose_their_control_characters(folder):
    path = record(folder / "a.edgerec", "eX")
    text = "速い\u3000もう一回 می\u200cخواهم 👩\u200d💻"
    change_note(library().attempts[0], text=text + "\x1b[2J\x9b\u202e\nend")
    assert run("attempts", path).stdout.splitlines()[-2].endswith(text + " [2J   end")


def test_a_library_is_made_anew_only_if_something_has_changed(folder):
    record(folder / "a.edgerec", "eX", owner="abc")
    known = library()
    for change in (
        lambda known: change_note(known.attempts[0], starred=True),
        lambda known: known.owners.say_whose([known.attempts[0].maker], "Kim"),
        lambda _: record(folder / "b.edgerec", "eX", hour=1),
    ):
        assert load_library(own_recordings(), earlier=known) is known
        change(known)
        earlier, known = known, load_library(own_recordings(), earlier=known)
        assert known is not earlier


def test_a_copy_that_is_known_to_be_a_friends_decides_for_one_that_names_nobody(folder):
    record(folder / "a.edgerec", "eX", "eX")
    record(folder / "b.edgerec", "eX", owner="abc", player="Sam")
    assert listed() == [("a", 1, "Sam"), ("a", 2, None)]


def test_a_note_may_have_2000_characters(folder):
    record(folder / "a.edgerec", "eX")
    change_note(library().attempts[0], text="a" * 2000)
    with pytest.raises(CompanionError, match="too long"):
        change_note(library().attempts[0], text="b" * 2001)
    assert library().attempts[0].note.text == "a" * 2000


@pytest.mark.parametrize(
    ("parts", "kept"),
    [((slice(0, 50), slice(48, 70)), "b"), ((slice(0, 65), slice(60, 70)), "a"), ((slice(0, 58), slice(56, 78)), "b")],
)
def test_of_two_parts_of_an_attempt_the_one_with_more_ticks_is_kept(folder, parts, kept):
    rows = rows_playing("eeeeee", "eeeeeee")
    for name, part in zip("ab", parts, strict=True):
        write(folder / f"{name}.edgerec", rows[part], Description(started=NOON))
    assert [name for name, _, _ in listed()] == ["a", kept]


def test_of_equal_copies_one_that_shows_its_end_is_kept_and_then_the_one_in_the_longest_recording(folder):
    record(folder / "a.edgerec", "ee")
    record(folder / "b.edgerec", "eeM")
    assert listed() == [("b", 1, None)]
    record(folder / "c.edgerec", "eeM", "e")
    assert listed() == [("c", 1, None), ("c", 2, None)]


def test_levels_are_listed_by_when_they_were_last_played(folder):
    record(folder / "a.edgerec", (309, "e"), (300, "e"), (300, "e"), (309, "e"), (309, "e"), (300, "e"), (310, "e"))
    assert [each.level_id for each in library().histories()] == [309, 300, 310]


def test_a_lost_id_is_suspected_only_if_none_of_the_recordings_bears_it(folder, tmp_path):
    paths = [record(folder / "a.edgerec", "eX", owner="abc"), record(tmp_path / "b.edgerec", "e", hour=1, owner="def")]
    mine = record(folder / "c.edgerec", "eX", hour=2, owner=this_user())
    assert [len(load_library(each).problems) for each in (paths, paths[1:], [*paths, mine])] == [1, 0, 0]


def test_an_owner_keeps_their_name_in_a_later_recording_that_gives_none(folder):
    record(folder / "a.edgerec", "eX", owner="abc", player="Sam")
    record(folder / "b.edgerec", "eX", hour=1, owner="abc")
    assert library().friends == ["Sam"]
