"""Times are true or absent."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.errors import CompanionError
from companion.game.layout import STANDARD
from companion.game.rows import HEADER, IS_TICK, WORD
from companion.judge.session import Session
from companion.recording.timeline import Timeline
from companion.runs.attempts import Replay, find_attempts, finding
from companion.runs.attempts.finding import MAX_ATTEMPTS, LiveAttempts
from companion.runs.attempts.screens import Waits
from companion.runs.history import History, final_time
from companion.runs.progress.budget import Use, budget_of
from companion.runs.race import Race
from companion.ui.model.board import last_step_ticks
from tests.paths import FIXTURES
from tests.standin.offline import needs_offline
from tests.standin.played import played
from tests.support.plays import rows_playing, run_of
from tests.support.recordings import changed, row, rows_of, timeline_of


def fixture(name):
    timeline = Timeline.open(FIXTURES / f"{name}.edgerec")
    return timeline, find_attempts(timeline)


def best_times(attempts):
    history = History(309, attempts)
    return [final_time(history.any_percent), final_time(history.hundred_percent), history.sum_of_best]


def without(route, *timers):
    """The attempt with the ticks of those timers missed."""
    rows = rows_playing(route)
    ticks = [at for at, each in enumerate(rows) if HEADER.unpack_from(each)[0] & IS_TICK]
    missed = {ticks[timer - 1] for timer in timers}
    timeline = timeline_of([each for at, each in enumerate(rows) if at not in missed])
    return Replay(timeline, *find_attempts(timeline))


def test_a_checkpoint_reached_in_a_gap_has_no_split():
    _, attempts = fixture("gap-over-checkpoint")
    assert [each.splits for each in attempts] == [((0, 75),), ()]
    assert best_times(attempts) == [198, None, 198]


def test_a_gap_elsewhere_costs_no_split():
    assert without("eeCeeCeeX", 3, 4, 16).attempt.splits == ((0, 13), (1, 25))
    assert without("eeCeeCeeX", 12).attempt.splits == ((1, 25),)


def test_coming_back_to_a_checkpoint_first_reached_in_a_gap_is_no_split():
    assert run_of("e0e1w0eeX").attempt.splits == ((0, 7), (1, 13))
    assert without("e0e1w0eeX", *range(7, 13)).attempt.splits == ()


def test_a_checkpoint_passed_while_edging():
    _, attempts = fixture("edge-at-end")
    assert [each.splits for each in attempts] == [((0, 41),), ((0, 48),)]
    assert best_times(attempts) == [56, None, 56]


@pytest.mark.parametrize(("route", "split"), [("eECeX", 7), ("euCeX", 13), ("eECX", 7), ("euCX", 13), ("eEeCeX", 13)])
def test_edge_time_comes_off_where_it_was_gained_and_only_if_credited(route, split):
    assert run_of(route).attempt.splits == ((0, split),)


def test_a_split_in_an_edge_whose_end_was_not_seen_is_absent():
    assert run_of("eEC").attempt.splits == ()
    assert without("eECeeX", 19, 20).attempt.splits == ()
    assert without("eECeeX", 9).attempt.splits == ((0, 7),)


def test_a_credited_edge_loses_nothing_to_a_ghost_at_any_tick():
    edged, plain = run_of("eeEeeX"), run_of("eeeeX")
    assert not Race(edged, plain).gaps(0, len(edged.timeline)).any()
    assert not Race(plain, edged).gaps(0, len(plain.timeline)).any()
    assert Race(run_of("eeueeX"), plain).places[1].tolist() == [0, 0, 0, 12, 12]


def test_no_gap_to_a_ghost_is_taken_from_a_tick_after_a_gap():
    for ours, theirs in (
        (without("eeeeX", 13, 14, 15), run_of("eeeeX")),
        (run_of("eeeeX"), without("eeeeX", 1, 2, 13)),
    ):
        assert set(Race(ours, theirs).places[1].tolist()) == {0}


@pytest.mark.parametrize("misread", [{"total_edge_time": 2**31 - 1}, {"total_edge_time": 9}, {"checkpoint": 1}])
def test_a_value_misread_for_one_tick_changes_no_split(misread):
    ticks = [{}] * 20 + [{"checkpoint": 0}] * 20 + [{"checkpoint": 1}] * 5
    ticks[23] = ticks[23] | misread
    assert find_attempts(timeline_of(rows_of(ticks)))[0].splits == ((0, 21), (1, 41))


def test_a_later_attempts_clear_screen_is_not_taken_for_this_ones():
    first, both = rows_playing("eeeC"), rows_playing("eeeC", "eeeeX")
    (attempt,) = find_attempts(timeline_of([*first, both[-1]]))
    assert (attempt.completed, attempt.ticks) == (False, 19)


def test_a_clear_first_seen_after_a_gap_with_no_final_time_has_none():
    rows = [*rows_of([{}] * 20), row(tick=40, timer=40, level_clear=1)]
    (attempt,) = find_attempts(timeline_of(rows))
    assert (attempt.completed, attempt.final_ticks) == (True, None)


LEGS = st.lists(st.sampled_from(["e", "e", "s", ".", "Ee", "ue", "ee!", "ee<", "*"]), min_size=1, max_size=4).map(
    "".join
)


@st.composite
def routes(draw):
    route = draw(LEGS)
    for number in range(draw(st.integers(0, 3))):
        route += draw(st.sampled_from([f"e{number}", f"E{number}", f"u{number}", "e"])) + "e" + draw(LEGS)
    return route + draw(st.sampled_from(["X", "EX", "XM", "", "M"]))


@given(st.lists(routes(), min_size=2, max_size=5), st.integers(0, 2**30), st.booleans())
def test_dropping_any_ticks_never_improves_any_best(script, seed, damage):
    rows, chance = rows_playing(*script), np.random.default_rng(seed)
    whole = find_attempts(timeline_of(rows))
    is_tick = np.array([HEADER.unpack_from(each)[0] & IS_TICK for each in rows], bool)
    true_splits = {split for attempt in whole for split in attempt.splits}
    for longest in (1, 3, 15, 15, 80):
        dropped = np.zeros(len(rows), bool)
        for first in chance.integers(0, len(rows), 1 + len(rows) // (6 * longest)):
            dropped[first : first + chance.integers(1, longest + 1)] = True
        dropped &= is_tick | damage  # damage takes menus and clear screens too
        left = find_attempts(timeline_of([each for each, gone in zip(rows, dropped, strict=True) if not gone]))
        assert {split for attempt in left for split in attempt.splits} <= true_splits
        for before, after in zip(best_times(whole), best_times(left), strict=True):
            assert after is None or after >= before


def test_going_back_from_the_pause_menu_counts_as_redone():
    timeline, (went_back, _) = fixture("last-checkpoint")
    budget = budget_of(Session(timeline), went_back)
    # The checkpoint was reached at 30, and the cube put back there at 89.
    assert budget.spent[Use.REDONE] == 58
    assert budget.moments[0][2:] == (58, "went back to a checkpoint", (13, 22, 1))


@pytest.mark.parametrize(
    ("route", "setbacks"),
    [
        ("eCeee!ee<e", [(23, True, 0), (18, False, 0)]),
        ("eee<eC", [(24, False, -1)]),
        ("eC.!e", [(11, True, 0)]),
        ("eCeeww", []),
        ("eCeepee", []),
    ],
)
def test_setbacks(route, setbacks):
    assert [(each.lost, each.died, each.checkpoint) for each in run_of(route).attempt.setbacks] == setbacks


def test_a_leap_away_is_no_setback_but_a_count_of_steps_given_back_is():
    def setbacks(ticks):
        return [each.stop for each in find_attempts(timeline_of(rows_of(ticks)))[0].setbacks]

    assert setbacks([{"x": 0}] * 5 + [{"x": 6}] * 5) == []
    assert setbacks([{"x": 0}] * 5 + [{"x": 1, "total_steps": 1}] * 5 + [{"x": 0}] * 5) == [10]


def test_a_cube_that_could_not_be_read_for_a_tick_has_not_leapt():
    rows = rows_of([{"x": 6}] * 9)
    marker = STANDARD.marker["cube"]
    blank = changed(rows[4], x=0)
    rows[4] = blank[:marker] + bytes(WORD) + blank[marker + WORD :]
    assert [each.setbacks for each in find_attempts(timeline_of(rows))] == [()]


def test_the_levels_behind_the_credits_are_no_attempts():
    _, (attempt,) = fixture("credits")
    assert (attempt.level_id, attempt.ending) == (401, "clear")
    assert attempt.after.credits == pytest.approx(111 / 30, abs=0.05)


def test_a_clear_is_kept_if_its_level_goes_on_under_the_credits():
    cleared = {"screen": 19, "level_clear": 1, "final_time": 20}
    (attempt,) = find_attempts(timeline_of(rows_of([{}] * 19 + [cleared] + [{"screen": 20}] * 30)))
    assert (attempt.ticks, attempt.final_ticks) == (20, 20)


def test_an_attempt_joined_after_the_game_restarted_is_another_one():
    rows = rows_of([{"tick": 900 + timer} for timer in range(1, 21)]) + rows_of([{}] * 60)[40:]
    assert [(each.ending, each.partial) for each in find_attempts(timeline_of(rows))] == [
        *(("unfinished", False), ("unfinished", True))
    ]


@pytest.mark.parametrize("leap", [-500, 500, 2**25])
def test_a_counter_that_leaps_does_not_end_the_attempt(leap):
    rows = rows_of([{"tick": 1000 + timer + leap * (timer > 20)} for timer in range(1, 41)])
    assert [each.ticks for each in find_attempts(timeline_of(rows))] == [40]


def test_a_leap_straight_after_a_pause_is_a_return_even_far_from_where_the_checkpoint_was_reached():
    rows = rows_of([{"x": 0}] * 5 + [{"x": 6}] * 5)
    rows.insert(5, row(False, tick=5, timer=5, screen=18))
    assert [each.stop for each in find_attempts(timeline_of(rows))[0].setbacks] == [5]


def test_a_block_reached_in_an_edge_that_may_yet_be_credited_gives_no_gap():
    carried = timeline_of(rows_of([{}] * 6 + [{"edging": 1}] * 30 + [{"edging": 1, "x": 1}] * 3))
    assert Race(Replay(carried, *find_attempts(carried)), run_of("eeX")).places[1].tolist() == [0]


def test_elapsed_time_is_the_wall_clocks_and_waits_are_kept_by_screen():
    first, second = find_attempts(timeline_of(rows_playing("eepeeeXM", "ee")))
    assert (first.ticks, first.elapsed_seconds, first.during) == (31, 6.0, Waits(paused=5.0))
    assert (first.after, first.left_the_levels) == (Waits(clear_screen=2.0, menus=3.0, loading=0.1), True)
    assert second.began - first.ended == pytest.approx(5.1 + 1 / 30, abs=0.002)


def test_an_attempt_with_a_tick_still_to_be_confirmed_is_unfinished():
    timeline = timeline_of(rows_playing("ee"))
    assert [each.ending for each in LiveAttempts(timeline).all(len(timeline) - 1)] == ["unfinished"]


def test_a_file_of_countless_attempts_is_refused():
    pair = [row(timer=2), row(timer=1)]
    timeline = timeline_of(pair * (MAX_ATTEMPTS + 1))
    with pytest.raises(CompanionError, match="the limit is 20,000"):
        find_attempts(timeline)
    assert (LiveAttempts(timeline).all(len(timeline)), "the limit is 20,000" in timeline.losses[0]) == ([], True)


@pytest.mark.parametrize(("limit", "most"), [("MAX_ATTEMPTS", 2), ("MAX_EVENTS", 3)])
def test_a_file_may_hold_as_many_attempts_splits_and_deaths_as_the_limits_say(monkeypatch, limit, most):
    timeline = timeline_of(rows_playing("eCee!e", "eCe"))
    monkeypatch.setattr(finding, limit, most)
    assert len(find_attempts(timeline)) == 2
    monkeypatch.setattr(finding, limit, most - 1)
    with pytest.raises(CompanionError, match=f"limit (is|of) {most - 1}"):
        find_attempts(timeline)


@needs_offline
def test_the_edging_flag_in_an_ordinary_climb_costs_nothing(tmp_path):
    def budget(edging):
        (tmp_path / edging).mkdir()
        path, _ = played(tmp_path / edging, "--script", "roll:4 climb:2 roll:3 clear", "--edging", edging)
        session = Session.open(path)
        return budget_of(session, *find_attempts(session.timeline)), session.timeline.ticks["edging"].any()

    (plain, never_flagged), (flagged, was_flagged) = budget("edges"), budget("climbs")
    assert (never_flagged, was_flagged, flagged.spent[Use.EDGING]) == (False, True, 0)
    assert flagged == plain


@needs_offline
@pytest.mark.parametrize("speed", ["kept", "zero"])
def test_a_fall_that_is_called_moving_is_no_step_and_moves_no_death(tmp_path, speed):
    def outcome(action):
        (tmp_path / action).mkdir()
        switches = ("--seed", 3, "--fall-action", action, "--fall-speed", speed)
        path, _ = played(tmp_path / action, "--script", "free:3000", *switches)
        session = Session.open(path)
        attempts = find_attempts(session.timeline)
        return (
            [budget_of(session, each) for each in attempts],
            [setback for each in attempts for setback in each.setbacks],
            [last_step_ticks(session, index) for index in range(0, len(session.timeline), 7)],
        )

    budgets, setbacks, last_steps = outcome("3")
    assert setbacks
    assert sum(each.spent[Use.FALLING] for each in budgets)
    assert outcome("1") == (budgets, setbacks, last_steps)


@needs_offline
def test_a_hidden_landing_belongs_to_its_step_and_is_no_standing_still(tmp_path):
    def budget(landing):
        (tmp_path / landing).mkdir()
        script = "roll:3 stop:5 prism roll:30 stop:4 climb stop:2 clear"
        session = Session.open(played(tmp_path / landing, "--script", script, "--landing", landing)[0])
        found = budget_of(session, *find_attempts(session.timeline))
        return found.spent, found.moments, [(step.start, step.stop, step.kind, step.lost) for step in found.steps]

    assert budget("zeros") == budget("shown")


@needs_offline
@pytest.mark.parametrize("on", ["roll:2", "block roll:2"])
def test_a_death_is_no_skip_because_the_game_shows_the_next_block_early(tmp_path, on):
    path, _ = played(tmp_path, "--script", f"roll checkpoint coast die {on}", "--place", "start-gradual")
    (attempt,) = find_attempts(Timeline.open(path))
    assert [each.died for each in attempt.setbacks] == [True]


@needs_offline
def test_an_edge_is_a_loss_only_if_the_game_did_not_credit_it(tmp_path):
    session = Session.open(played(tmp_path, "--script", "roll:14 edge:8 roll:3 edge:30 roll:3 clear")[0])
    budget = budget_of(session, *find_attempts(session.timeline))
    assert budget.spent[Use.EDGING] == 8 + 30
    assert [each.lost for each in budget.moments if each.what == "edged without credit"] == [8]


@given(st.lists(routes(), min_size=1, max_size=2), st.booleans())
@settings(max_examples=12)
def test_attempts_followed_live_are_always_those_found_afresh(script, tentative):
    timeline = timeline_of([])
    live = LiveAttempts(timeline)
    for number, each in enumerate(rows_playing(*script)):
        timeline.append([each])
        stop = len(timeline) - (tentative and HEADER.unpack_from(each)[0] & IS_TICK)
        found = live.all(stop)
        assert number % 3 or found == find_attempts(timeline, 0, stop)


def test_an_attempt_whose_end_is_lost_is_not_called_a_reset():
    def first_ending(route, lost):
        rows = rows_playing(route, (300, "e"))
        del rows[lost]
        return find_attempts(timeline_of(rows))[0].ending

    # Rows 1 to 19 are its ticks, and row 20 is the clear screen.
    assert first_ending("eeeX", slice(15, 21)) == "unfinished"
    assert first_ending("eeeM", slice(19, 20)) == "quit"
