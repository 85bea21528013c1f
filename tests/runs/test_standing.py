"""What `tests/ui/test_standing.py` cannot see in the lines that are drawn. Each letter takes 6 ticks."""

import pytest

from companion.game.save_file import SavedRecord
from companion.level.catalogue import Levels
from companion.runs.attempts import EXIT, Player, Replay, find_attempts
from companion.runs.library import Library, load_library
from companion.runs.race.ghosts import Ghost
from companion.runs.standing import Contest, RecordBook, RunContest
from companion.runs.whole_runs import find_runs
from companion.runs.whole_runs.categories import Category
from companion.times import Clock
from tests.support.plays import noted, record, run_of


def book_of(*paths, saved=None, all_prisms=False):
    saves = {Player(): {309: SavedRecord(saved, 0, "A")} if saved else {}}
    return RecordBook(load_library(paths), Levels(), saves, all_prisms)


def test_the_gap_follows_an_attempt_as_it_grows():
    timeline, whole = run_of("e..ee")
    contest = Contest(RecordBook(Library({}), Levels(), {}), Replay(timeline, *find_attempts(timeline, 0, 7)))
    contest.race_against(Ghost("", run_of("eeeX")))
    contest.update(Replay(timeline, whole))
    assert [contest.at(index).gap for index in (6, 30)] == [0, 12]


@pytest.mark.parametrize(
    ("saved", "bests"),
    [(None, ["", " by 0.54", None]), (25, [None, " by 0.27", None]), (19, ["", " by 0.54", None])],
    ids=["no save", "a save from before", "the save of the second clear"],
)
def test_a_clear_is_a_new_best_against_what_there_was_to_beat_then(tmp_path, saved, bests):
    book = book_of(record(tmp_path / "a.edgerec", "eeeeeX", "eeeX", "eeeX"), saved=saved)
    said = [book.result(each).new_best for each in book.library.attempts]
    assert said == ["" if margin is None else f"New any% best{margin}" for margin in bests]


def test_a_struck_clear_or_a_friends_is_no_new_best(tmp_path):
    book = book_of(record(tmp_path / "a.edgerec", "eeX"), record(tmp_path / "b.edgerec", "eX", hour=1, player="Sam"))
    book = book._replace(library=noted(book.library, book.library.attempts[0], struck=True))
    assert [book.result(each).new_best for each in book.library.attempts] == ["", ""]


@pytest.mark.parametrize(("hour", "visit"), [(1.9, (5, 1, 0, 19, True)), (2.1, (3, 1, 1, 19, False))])
def test_a_session_ends_after_two_hours_and_a_tie_is_neither_a_best_nor_a_gold(tmp_path, hour, visit):
    book = book_of(
        record(tmp_path / "a.edgerec", "eCeeX", "eeeeX"),
        record(tmp_path / "b.edgerec", "eCe", "eCeeX", "e.CeX", hour=hour),
    )
    assert [each[1:] for each in book.last_session()] == [visit]


def test_between_two_levels_a_runs_game_time_stands_still_and_after_its_end_so_does_real_time(tmp_path):
    (run,) = find_runs(book_of(record(tmp_path / "a.edgerec", "eX", (300, "eeM"))).library.attempts)
    category, cleared = Category((309, 300), Player(), [run]), run.clears[0].ended
    game, real = (RunContest(category, run, clock) for clock in (Clock.GAME, Clock.REAL))
    moments = (cleared - 0.01, cleared, cleared + 1, run.last.began)
    assert [(game.at(each, 5).cleared, game.at(each, 5).time) for each in moments] == [(0, 5), (1, 7), (1, 7), (1, 12)]
    assert real.at(run.ended + 60, 0).time == pytest.approx((3 + 7 + 60 + 3 + 12) * 1000 / 30, abs=1)


def test_a_later_run_that_ties_takes_neither_the_best_nor_a_gold(tmp_path):
    runs = find_runs(book_of(record(tmp_path / "a.edgerec", *[(309, "eX"), (300, "eXM")] * 2)).library.attempts)
    category = Category((309, 300), Player(), runs)
    assert category.best[Clock.GAME].began == runs[0].began
    assert [each.pace for each in category.splits(runs[1], Clock.GAME)] == ["even", "even"]


@pytest.mark.parametrize(("route", "marks"), [("ee", [EXIT]), ("eCe", [0, EXIT]), ("eCeX", [0, EXIT])])
def test_the_splits_end_with_one_exit(route, marks):
    replay = run_of(route)
    contest = Contest(RecordBook(Library({}), Levels(), {}), replay)
    assert [each.mark for each in contest.at(replay.attempt.stop - 1).splits] == marks


def test_a_run_that_is_over_stops_its_clock_at_its_last_clear(tmp_path):
    (run,) = find_runs(book_of(record(tmp_path / "a.edgerec", "eX", (300, "eX"), (301, "eeM"))).library.attempts)
    contest = RunContest(Category((309, 300), Player(), [run]), run, Clock.GAME)
    assert contest.at(run.ended, 5).time == 7 + 7
