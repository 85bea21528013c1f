"""Choosing ghosts, setting two attempts on one axis, and sharing one."""

import numpy as np
import pytest
from msgspec.structs import replace

from companion.judge.session import Session
from companion.level.catalogue import LevelInfo, Levels
from companion.recording.owner import this_user
from companion.recording.timeline import Timeline
from companion.runs.attempts import EXIT, START, Replay, find_attempts
from companion.runs.library import load_library
from companion.runs.library.sharing import share, shared_name
from companion.runs.race import Race
from companion.runs.race.ghosts import Friend, NoGhost, Own, Rival, ghost_for
from companion.runs.race.versus import Versus
from tests.support.plays import noted, record, rows_playing, run_of
from tests.support.recordings import rows_of, timeline_of


@pytest.fixture
def library(tmp_path):
    return load_library(
        [
            record(tmp_path / "a.edgerec", "eeCe..eX", "e.eCe*...eX", owner=this_user()),  # 13 + 24, 19 + 30
            record(tmp_path / "b.edgerec", "e...eCeeX", "ee", hour=1),  # 31 + 12
            record(tmp_path / "c.edgerec", "eeCeeX", hour=2, owner="abc", player="Sam"),
            record(tmp_path / "d.edgerec", "eeX", hour=3, simulated=True),
        ]
    )


def ghost(library, choice, number=3):
    return ghost_for(library.attempts[number], choice, library)


def test_each_kind_of_ghost(library):
    names = [ghost(library, each).name for each in (Own.ANY_PERCENT, Own.HUNDRED_PERCENT, Own.SUM_OF_BEST)]
    assert names == ["your any% 1.68", "your 100% 2.22", "your sum of best 1.13"]
    assert ghost(library, Friend("Sam")).name.startswith("Sam's 1.13 of ")


def test_an_attempt_is_not_its_own_ghost_and_nor_is_a_struck_or_simulated_one(library):
    assert ghost(library, Own.ANY_PERCENT, 0).replay.attempt.final_ticks == 43
    struck = noted(library, library.attempts[0], struck=True)
    assert [ghost(struck, each).replay.attempt.final_ticks for each in (Own.ANY_PERCENT, Own.SUM_OF_BEST)] == [43, 31]
    with pytest.raises(NoGhost, match="no other clear"):
        ghost(library, Own.ANY_PERCENT, 5)
    with pytest.raises(NoGhost, match="every prism"):
        ghost(library, Own.HUNDRED_PERCENT, 1)


def test_a_best_whose_file_is_gone_gives_way_to_the_next(library, tmp_path):
    (tmp_path / "a.edgerec").unlink()
    assert ghost(library, Own.ANY_PERCENT).replay.attempt.final_ticks == 43


def test_the_sum_of_best_races_as_if_it_had_been_played(library):
    stitched = ghost(library, Own.SUM_OF_BEST).replay
    assert (stitched.attempt.splits, stitched.attempt.final_ticks) == (((0, 13),), 25)
    assert Race(run_of("eeCeeX"), stitched).places[1].tolist() == [0] * 5


def test_the_sum_of_best_joins_in_the_middle_of_an_edge(tmp_path):
    library = load_library([record(tmp_path / "a.edgerec", "eECe..eX", "e..ECeeX", "e")])
    stitched = ghost(library, Own.SUM_OF_BEST, 2).replay
    assert (stitched.attempt.splits, stitched.attempt.final_ticks) == (((0, 7),), 19)
    assert Race(run_of("eCeeX"), stitched).places[1].tolist() == [0] * 4


def test_by_place_both_come_to_each_block_together():
    versus = Versus(run_of("ee..eeX"), run_of("e.eeeX"))
    ours, theirs = versus.ours, versus.theirs_by_place
    for block in range(5):
        assert ours.across[ours.values("x") == block][0] == theirs.across[theirs.values("x") == block][0]
    assert versus.theirs_by_time.across.tolist() == list(range(1, 32))
    assert versus.gaps[-1] == 6


def test_a_key_is_held_by_its_letter_or_its_arrow_and_never_across_a_gap():
    rows = rows_of([{}, *[{"key_w": 1}] * 2, {}, *[{"key_up": 1}] * 5])
    timeline = timeline_of(rows[:6] + rows[7:])
    run = Replay(timeline, *find_attempts(timeline))
    np.testing.assert_array_equal(Versus(run, run).ours.presses("up"), [(1.5, 3.5), (4.5, 6.5), (7.5, 9.5)])


def test_a_shared_attempt_is_one_attempt_under_my_name_and_counts_once(library, tmp_path):
    entry = library.attempts[1]
    path = tmp_path / shared_name(entry, Levels(), "Kim")
    assert path.name.startswith("1st contact 2.22 100% Kim 2026-05-0")
    share(Session.open(entry.path), entry, path, "Kim")
    timeline = Timeline.open(path)
    assert (timeline.description.player, [each.final_ticks for each in find_attempts(timeline)]) == ("Kim", [49])
    assert [each.friend for each in load_library([path, entry.path]).attempts] == [None, None]


def test_a_friends_attempt_is_not_shared_under_my_name(library, tmp_path):
    entry = library.attempts[4]
    share(Session.open(entry.path), entry, tmp_path / "on.edgerec", "Kim")
    assert Timeline.open(tmp_path / "on.edgerec").description.player == "Sam"


def test_a_shared_name_is_safe_on_any_file_system(library, monkeypatch):
    monkeypatch.setattr(Levels, "info", lambda *_: LevelInfo("../a:b*c?"))
    entry = library.attempts[0]
    long = replace(entry, final_ticks=22 * 61)
    assert shared_name(long, Levels(), 'x\\"y|').startswith("a b c 1m01.00 x y 2026-")


def test_a_track_finds_its_ticks_and_marks_on_the_axis_in_a_later_attempt_too():
    timeline = timeline_of(rows_playing("e", "eCeX"))
    track = Versus(Replay(timeline, find_attempts(timeline)[1]), run_of("eCeX")).ours
    assert track.arrivals() == {START: 1, 0: 7, EXIT: 13}
    assert [track.index_at(place) for place in (-5, 1, 2.9, 3, 99)] == [7, 7, 8, 9, 19]


def test_a_slower_ghost_is_squeezed_between_blocks_and_a_quicker_one_leaves_a_blank():
    slow, quick = run_of("e.eX"), run_of("eeX")
    assert Versus(quick, slow).theirs_by_place.across[6:].tolist() == [7 + half / 2 for half in range(13)]
    track = Versus(slow, quick).theirs_by_place
    assert (track.across[6:].tolist(), np.flatnonzero(~track.joined).tolist()) == ([7, *range(14, 20)], [6, 12])


def test_with_no_clear_the_ghost_is_the_attempt_that_got_furthest(tmp_path):
    rival = Rival.open(record(tmp_path / "a.edgerec", "eeeeee", "eCe", "eCee", "eC"))
    assert ghost_for(run_of("e").attempt, rival, load_library([])).replay.attempt.ticks == 19


def test_a_rival_goes_by_their_name_and_their_struck_attempt_races_only_if_it_is_their_only_one(tmp_path):
    two, one = record(tmp_path / "two.edgerec", "eX", "eeX", player="Sam"), record(tmp_path / "one.edgerec", "eX")
    library = load_library([two])
    library = noted(library, library.attempts[0], struck=True)
    ghosts = [ghost_for(run_of("e").attempt, Rival.open(path), library) for path in (two, one)]
    assert [(each.name, each.replay.attempt.final_ticks) for each in ghosts] == [("Sam", 13), ("one", 7)]
