"""Sums of best that can be played, skips that are routes, and 100% apart from any%."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.runs.attempts import EXIT, START, find_attempts
from companion.runs.history import History
from companion.runs.progress import LevelProgress
from companion.runs.progress.practice import advice_for
from companion.runs.race.sum_of_best import as_one_attempt
from companion.runs.splits import Pace, quickest_way
from tests.paths import FIXTURES
from tests.support.commands import run, run_json
from tests.support.plays import record, rows_playing, run_of
from tests.support.recordings import timeline_of


def history_of(*routes, prisms=1):
    return History(309, find_attempts(timeline_of(rows_playing(*routes, prisms=prisms))))


def test_the_wikis_skip_is_a_route_and_its_sum_of_best_can_be_played():
    (level,) = run_json("progress", FIXTURES / "checkpoint-skip.edgerec")["levels"]
    assert (level["sum_of_best_ticks"], level["deaths"], level["practise"]) == (97, [], [])


@pytest.mark.parametrize(
    ("route", "losses"),
    [
        ("eC>!eeX", 0),
        ("eC><eeX", 0),
        ("eC>e!eeX", 0),
        ("eC>wwww!eeX", 0),
        ("eC>wwww!eeCe", 0),
        ("eC>!.", 0),
        ("eC>s!.", 0),
        ("eC>!ee!eeX", 1),
        ("eC>eeee!eeeeX", 1),
        ("eC>seeeeee!eeeeX", 1),
        ("eC>seeeeee!.", 1),
        ("eC>ss!.", 1),
        ("eCee!wwX", 1),
    ],
)
def test_a_respawn_is_a_loss_unless_it_is_further_on(route, losses):
    assert len(run_of(route).attempt.setbacks) == losses


LEG = st.lists(st.sampled_from(["e", "s", "e.", "ee!e", "*e"]), min_size=1, max_size=3).map("".join)
ROUTE = st.tuples(
    LEG, st.sampled_from(["0", "0>!", ""]), LEG, st.sampled_from(["1", ""]), LEG, st.sampled_from(["X", ""])
)


@given(st.lists(ROUTE.map("".join), min_size=2, max_size=6), st.booleans())
def test_a_sum_of_best_joins_segments_only_where_the_cube_was_in_the_same_place(routes, all_prisms):
    timeline = timeline_of(rows_playing(*routes))
    history = History(309, find_attempts(timeline))
    history = history.of_kind(all_prisms=True) if all_prisms else history
    way = quickest_way(history.best_segments, EXIT)

    def cube_at(attempt, checkpoint):
        at = attempt.start + timeline.ticks["checkpoint"][attempt.start : attempt.stop].tolist().index(checkpoint)
        return [timeline.ticks[name][at] for name in ("x", "y", "z", "prisms")[: 3 + all_prisms]]

    for before, after in zip(way, way[1:], strict=False):  # noqa: RUF007
        assert cube_at(before.attempt, before.there.mark) == cube_at(after.attempt, before.there.mark)
    if history.any_percent:
        assert (way[0].here.mark, way[-1].there.mark) == (START, EXIT)
        assert (
            as_one_attempt(way, lambda _: timeline).attempt.final_ticks
            == history.sum_of_best
            <= history.any_percent.final_ticks
        )


def test_the_sum_of_best_takes_the_quickest_way_through_any_checkpoints():
    three = ("e0e..e1e..X", "e..0e.e1e..X", "e.0ee1e.X")
    assert history_of(*three).sum_of_best == 7 + 12 + 12
    assert history_of(*three, "eee1e....X").sum_of_best == 19 + 12
    assert history_of("e0eeeeeX", "eeeee0e.X").sum_of_best == 37


def test_gold_is_only_against_a_segment_between_the_same_places():
    history = history_of("eeC..eX")
    paces = [history.splits(run_of(route).attempt, None)[1].pace for route in ("e.eCeX", "eeeCeX", "e.eC..eX")]
    assert paces == [Pace.BEST_SEGMENT, None, None]


FULL, QUICK = "ee...*eCeeX", "eeeCeeX"


def test_by_default_the_advice_is_for_the_kind_that_is_mostly_played(tmp_path):
    path = record(tmp_path / "a.edgerec", "ee..*eCeeX", *[FULL] * 4, QUICK, "eeeCe", "ee*eCe....", "e")

    def figures(*options):
        (level,) = run_json("progress", path, *options)["levels"]
        return [level[key] for key in ("all_prisms", "attempts", "recent_attempts", "best_ticks", "sum_of_best_ticks")]

    assert figures() == [True, 9, 6, 31, 31]
    assert figures("--all-prisms") == [True, 7, 6, 43, 31]
    assert figures("--any-percent") == [False, 9, 2, 31, 31]
    said = run("progress", path).stdout
    assert "The rest is of the 7 at 100%. For the others, add --any-percent." in said


def test_a_time_that_skips_a_prism_is_not_what_you_have_done_it_in():
    progress = LevelProgress(history_of("ee..*eCeeX", *[FULL] * 4, QUICK, "eeeCe", "e"))
    assert [each.reason for each in advice_for(progress)] == ["You usually take 1.68, and have done it in 1.40."]
    assert LevelProgress(history_of(FULL, FULL, *[QUICK] * 5)).segments[0].usual.time == 19
    assert [LevelProgress(history_of(*both)).kind for both in ((FULL, QUICK), (QUICK, FULL), ("e",))] == [
        "any%",
        "100%",
        "any%",
    ]


def test_resets_count_for_the_kind_that_they_were_on_the_way_to():
    def numbers(history, all_prisms):
        return [history.attempts.index(each) for each in history.of_kind(all_prisms=all_prisms).attempts]

    both = history_of("e*eCe*X", "eeCeX", "e*eC", "eeC", "e", "e**eC", prisms=2)
    assert (numbers(both, True), numbers(both, False)) == ([0, 2, 4, 5], [1, 3, 4])
    neither, quick, full = history_of("eeC", "e*C"), history_of("eeCeX", "e*eC"), history_of("e*CeX", "e")
    assert (numbers(neither, True), numbers(neither, False)) == ([], [0, 1])
    assert (numbers(quick, False), numbers(full, False)) == ([0, 1], [])


def test_a_100_percent_sum_of_best_leaves_no_prism_out():
    history = history_of("e*...eCeX", "eeCe*....X")
    assert (history.sum_of_best, history.of_kind(all_prisms=True).sum_of_best) == (19, 37)


def test_with_no_100_percent_clear_there_is_nothing_to_compare(tmp_path):
    assert "No 100% clear found" in run("progress", record(tmp_path / "a.edgerec", QUICK), "--all-prisms").stderr


def test_the_usual_example_is_no_death_unless_deaths_are_usual():
    def usual(*routes):
        found = LevelProgress(history_of(*routes)).segments[-1].usual
        return found.time, found.attempt.deaths

    assert usual("eCeeX", "eCee.X", "eCe!eeX", "eCee......X", "eCee.......X") == (18, 0)
    assert usual("eCeeX", "eCee.X", "e!eCee.X", "eCee..X", "eCee..X") == (18, 0)
    assert usual("eCeeX", "eCe!eeX", "eCe!eeX", "eCee......X") == (12, 0)
    assert usual("eCeeX", "eCe!eeX", "eCe!eeX") == (24, 1)
    assert usual("e!eCeeX", "e!eCee.X", "eCe!eeX") == (18, 1)


def test_the_example_of_a_spot_has_the_middle_loss():
    progress = LevelProgress(history_of("ee!eX", "e.e!eX", "e..........e!eX", "eX", "eX"))
    (advice,) = [each for each in advice_for(progress) if each.kind == "deaths"]
    assert advice.example.ticks == 31
