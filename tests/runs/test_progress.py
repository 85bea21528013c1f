"""Progress, advice and splits, on attempts whose every step takes six ticks."""

import pytest

from companion.runs.attempts import EXIT, START, find_attempts
from companion.runs.history import History
from companion.runs.library import load_library
from companion.runs.progress import RECENT, LevelProgress
from companion.runs.progress.practice import advice_across, advice_for
from companion.runs.splits import Pace
from tests.support.commands import refusal, run, run_json
from tests.support.plays import noted, record, rows_playing
from tests.support.recordings import timeline_of

EVENING = (
    "eeCee...eeX",  # 13 + 42
    "eeCee..eeX",  # 13 + 36
    "e.eCeee!eeeeX",  # 19 + 48
    "eeCe",
    "eeCeeeeX",  # 13 + 24
    "eeCeeee!eeeeX",  # 13 + 54
    "eeCeeM",
    "eeC",  # still being played
)


@pytest.fixture
def evening(tmp_path):
    return record(tmp_path / "evening.edgerec", *EVENING)


def test_the_figures_of_a_level(evening):
    history = load_library([evening]).history(309)
    found = LevelProgress(history)
    assert (found.attempts, found.clears, found.finish_rate, found.caveat) == (7, 5, 5 / 7, "")
    assert (found.median, found.middle_half, found.spread) == (55, (49, 67), 18)
    assert [each.final_ticks for each in history.new_bests] == [55, 49, 37]
    assert [
        (each.marks, each.best.time, each.usual.time, each.saving, each.setbacks, each.resets)
        for each in found.segments
    ] == [
        ((START, 0), 13, 13, 0, 0, 0),
        ((0, EXIT), 24, 42, 18, 2, 2),
    ]
    assert [(spot.place, len(spot.mishaps), spot.lost) for spot in found.deaths] == [((5, 0, 0), 2, 23 + 29)]
    assert [(spot.place, len(spot.mishaps), spot.lost) for spot in found.resets] == [((3, 0, 0), 2, 19 + 25)]


def test_advice_is_ranked_by_cost_with_a_reason_and_an_example(evening):
    advice = advice_for(LevelProgress(load_library([evening]).history(309)))
    assert [(each.what, each.cost, each.example.number) for each in advice] == [
        ("Checkpoint 1 to exit", 18, 1),
        ("Deaths at block 5, 0, 0", round(52 / 7), 6),
        ("Resets at block 3, 0, 0", round(44 / 7), 7),
    ]
    assert (advice[0].reason, advice[0].about.best.attempt.number) == (
        "You usually take 1.90, and have done it in 1.09.",
        5,
    )


def test_too_few_attempts_give_no_advice_and_say_so(tmp_path):
    history = load_library([record(tmp_path / "a.edgerec", "ee!eX", "ee!e...X")]).history(309)
    found = LevelProgress(history)
    assert (advice_for(found), found.median, found.spread, found.segments[0].usual) == ([], None, None, None)
    assert found.caveat == "Too few attempts to tell what to practise: 2 of the 5 needed."


def test_figures_follow_the_latest_attempts_and_bests_all(tmp_path):
    path = record(tmp_path / "a.edgerec", "eX", *["e...X"] * (RECENT + 1), *["e.X"] * RECENT)
    (segment,) = LevelProgress(load_library([path]).history(309)).segments
    assert (segment.best.time, segment.usual.time) == (7, 13)


def test_a_struck_attempt_leaves_every_figure(evening):
    library = load_library([evening])
    history = noted(library, library.attempts[4], struck=True).history(309)
    found = LevelProgress(history)
    assert (history.sum_of_best, found.clears, found.segments[1].best.time) == (49, 4, 36)


def test_across_levels_the_costliest_is_first_and_simulated_ones_are_not_mixed_in(evening, tmp_path):
    slow = ["eX", *["e......X"] * 4]
    other = record(tmp_path / "b.edgerec", *slow, level_id=300, hour=1)
    fake = record(tmp_path / "c.edgerec", *slow, level_id=310, hour=2, simulated=True)
    advice = advice_across(list(map(LevelProgress, load_library([evening, other, fake]).histories())))
    assert [(each.example.level_id, each.cost) for each in advice[:2]] == [(300, 36), (309, 18)]
    assert {each.example.level_id for each in advice} == {300, 309}
    assert [
        each.example.level_id for each in advice_across(list(map(LevelProgress, load_library([fake]).histories())))
    ] == [310]


def test_splits_take_livesplits_colours():
    ours, theirs = find_attempts(timeline_of(rows_playing("eCe.Ce...Ce.CeCeX", "e..CeCeCe..Cee.X")))
    rows = History(309).splits(ours, theirs)
    assert [(row.mark, row.gap, row.change, row.pace) for row in rows] == [
        (0, -12, -12, Pace.AHEAD_GAINING),
        (1, -6, 6, Pace.AHEAD_LOSING),
        (2, 12, 18, Pace.BEHIND_LOSING),
        (3, 6, -6, Pace.BEHIND_GAINING),
        (4, None, None, None),
        (EXIT, 0, -6, Pace.EVEN),
    ]
    assert [row.mark for row in History(309).splits(theirs, ours)] == [0, 1, 2, 3, 4, EXIT]


def test_gold_is_for_the_attempt_that_set_a_best_segment(evening):
    history = load_library([evening]).history(309)
    first, best = history.attempts[0], history.attempts[4]
    assert [row.pace for row in history.splits(best, first)] == [Pace.EVEN, Pace.BEST_SEGMENT]


def test_the_progress_command(evening):
    (level,) = run_json("progress", evening, "--level", 309)["levels"]
    assert (level["median_ticks"], level["spread_ticks"], level["finish_rate"]) == (55, 18, 5 / 7)
    assert level["practise"][0]["example"] == {"file": str(evening), "number": 1}
    assert "1. Checkpoint 1 to exit, 0.81 an attempt." in run("progress", evening).stdout
    assert run_json("progress", evening, "--level", 300)["levels"] == []
    for name in ("n01", " 1st Contact"):
        assert run_json("progress", evening, "--level", name)["levels"] == [level]
    assert "nowhere" in refusal("progress", evening, "--level", "nowhere")
    assert "Nobody" in refusal("progress", evening, "--friend", "Nobody")


def test_progress_says_whose_attempts_it_leaves_out(evening, tmp_path):
    theirs = record(tmp_path / "theirs.edgerec", "eX", hour=1, owner="abc", player="Sam")
    assert "Attempts by Sam are left out" in run("progress", evening, theirs).stderr
    assert "1 attempt by Sam" in run("progress", theirs).stdout


def test_attempts_are_numbered_timed_noted_and_owned_from_the_command_line(home):
    mine = record(home / "recordings" / "mine.edgerec", "eepeX", "eeX")
    theirs = record(home / "recordings" / "theirs.edgerec", "eX", hour=1, owner="abc", player="Sam")
    first = run_json("attempts")[0]
    assert [first[key] for key in ("number", "began", "elapsed_seconds", "real_time")] == [
        *(1, "2026-05-01T12:00:00.100+00:00", 5.6, "5.60")
    ]

    def headings():
        return [line for line in run("attempts").stdout.splitlines() if line.startswith("1st contact")]

    assert headings() == [
        "1st contact: 2 attempts; any% 0.59, 100% -, sum of best 0.59",
        "1st contact: 1 attempt by Sam; not counted as yours",
    ]
    run("note", mine, "--attempt", 2, "--strike", "--text", "clipped through")
    assert "any% 0.86" in headings()[0]
    assert "no attempt 3" in refusal("note", mine, "--attempt", 3, "--star")
    run("owner", theirs, "--mine")
    assert headings() == ["1st contact: 3 attempts; any% 0.31, 100% -, sum of best 0.31"]
