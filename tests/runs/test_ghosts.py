"""Choosing ghosts, and naming the file of a shared attempt."""

import pytest
from msgspec.structs import replace

from companion.errors import CompanionError
from companion.level.catalogue import LevelInfo, Levels
from companion.recording.owner import this_user
from companion.runs.library import load_library
from companion.runs.race import Race
from companion.runs.race.ghosts import Friend, Own, Rival, ghost_for
from companion.runs.summaries import shared_name
from tests.support.plays import noted, record, run_of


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


def ghost(library, choice, number=3, **how):
    return ghost_for(library.attempts[number], choice, library, **how)


def test_each_kind_of_ghost(library):
    names = [ghost(library, each).name for each in (Own.BEST, Own.SUM_OF_BEST, Friend("Sam"))]
    assert names == ["your 1.68", "your sum of best 1.13", "Sam's 1.13"]
    assert ghost(library, Own.BEST, all_prisms=True).name == "your 2.22"
    rival = Rival.open(library.attempts[0].path)
    assert [ghost(library, rival, all_prisms=each).replay.attempt.final_ticks for each in (False, True)] == [37, 49]


def test_an_attempt_is_not_its_own_ghost_and_nor_is_a_struck_or_simulated_one(library):
    assert ghost(library, Own.BEST, 0).replay.attempt.final_ticks == 43
    struck = noted(library, library.attempts[0], struck=True)
    assert [ghost(struck, each).replay.attempt.final_ticks for each in (Own.BEST, Own.SUM_OF_BEST)] == [43, 31]
    with pytest.raises(CompanionError, match="no other clear"):
        ghost(library, Own.BEST, 5)
    with pytest.raises(CompanionError, match="no other 100% clear"):
        ghost(library, Own.SUM_OF_BEST, 1, all_prisms=True)
    with pytest.raises(CompanionError, match="Sam has no attempt"):
        ghost(library, Friend("Sam"), 5)


def test_a_best_whose_file_is_gone_gives_way_to_the_next(library, tmp_path):
    (tmp_path / "a.edgerec").unlink()
    assert ghost(library, Own.BEST).replay.attempt.final_ticks == 43


def test_the_sum_of_best_races_as_if_it_had_been_played(library):
    stitched = ghost(library, Own.SUM_OF_BEST).replay
    assert (stitched.attempt.splits, stitched.attempt.final_ticks) == (((0, 13),), 25)
    assert Race(run_of("eeCeeX"), stitched).places[1].tolist() == [0] * 5


def test_the_sum_of_best_joins_in_the_middle_of_an_edge(tmp_path):
    library = load_library([record(tmp_path / "a.edgerec", "eECe..eX", "e..ECeeX", "e")])
    stitched = ghost(library, Own.SUM_OF_BEST, 2).replay
    assert (stitched.attempt.splits, stitched.attempt.final_ticks) == (((0, 7),), 19)
    assert Race(run_of("eCeeX"), stitched).places[1].tolist() == [0] * 4


def test_a_shared_name_is_safe_on_any_file_system(library, monkeypatch):
    assert shared_name(library.attempts[1], Levels(), "Kim").startswith("1st contact 2.22 100% Kim 2026-05-0")
    monkeypatch.setattr(Levels, "info", lambda *_: LevelInfo("../a:b*c?"))
    entry = library.attempts[0]
    long = replace(entry, final_ticks=22 * 61)
    assert shared_name(long, Levels(), 'x\\"y|').startswith("a b c 1m01.00 x y 2026-")


def test_with_no_clear_the_ghost_is_the_attempt_that_got_furthest(tmp_path):
    rival = Rival.open(record(tmp_path / "a.edgerec", "eeeeee", "eCe", "eCee", "eC"))
    assert ghost_for(run_of("e").attempt, rival, load_library([])).replay.attempt.ticks == 19


def test_a_rival_goes_by_their_name_and_their_struck_attempt_races_only_if_it_is_their_only_one(tmp_path):
    two, one = record(tmp_path / "two.edgerec", "eX", "eeX", player="Sam"), record(tmp_path / "one.edgerec", "eX")
    library = load_library([two])
    library = noted(library, library.attempts[0], struck=True)
    ghosts = [ghost_for(run_of("e").attempt, Rival.open(path), library) for path in (two, one)]
    assert [(each.name, each.replay.attempt.final_ticks) for each in ghosts] == [("Sam", 13), ("one", 7)]
