"""Verdicts, held to the wiki's traces and to the stand-in's log."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.judge.session import Session
from companion.judge.verdicts import Move, Verdict
from companion.recording.timeline import Timeline
from companion.research.evidence.report import report
from companion.runs.attempts import find_attempts
from companion.runs.progress.steps import steps_of
from tests.judge.hand_made import FIRST, REST, SECOND, THIRD, judged
from tests.support.recordings import VALUES, all_rows, published_trace, row, rows_of, standin_fixture, timeline_of
from tests.support.truth import audit

TRACES = [{}, {"steps": 19}, {"steps": 0}, {"prism": 1}, {"climb": 1}, {"steps": 0, "climb": 1}, {"cube": "mini"}]


def judge(ticks):
    return Session(timeline_of(rows_of(ticks)))


def verdicts(session, other=False):
    return [Verdict(code) for code in (session.other if other else session.player).verdict]


@pytest.mark.parametrize("setup", TRACES, ids=str)
def test_the_wikis_traces_match_throughout(setup):
    ticks = published_trace(**setup)
    assert verdicts(judge(ticks)) == [Verdict.STANDING] + [Verdict.MATCH] * (len(ticks) - 1)


def test_the_other_cube_matches_to_its_stall():
    ticks = [{f"other_{k}": v for k, v in tick.items() if k != "prisms"} for tick in published_trace("other")]
    assert set(verdicts(judge(ticks), other=True)[1:]) == {Verdict.MATCH}


def test_a_level_without_another_cube_says_so():
    assert set(verdicts(judge(published_trace()), other=True)) == {Verdict.NO_SUCH_CUBE}


@given(st.sampled_from(TRACES), st.integers(2, 20), st.sampled_from(VALUES), st.sampled_from([-3, 7, 500]))
def test_a_value_wrong_for_one_tick_is_one_mismatch_with_both_values(setup, at, name, error):
    ticks = published_trace(**setup)
    true = ticks[at][name]
    ticks[at][name] += error
    (found,) = report(judge(ticks)).player.mismatches
    assert (found.tick, found.fields) == (at + 1, {name: (true + error, true)})


@pytest.mark.parametrize("name", ["version-1", "standin-alternatives"])
def test_the_standins_faults_are_each_reported_once(name):
    found = audit(*standin_fixture(name))
    assert (found.unfound, found.false_alarms, len(found.faults) > 20) == ([], [], True)
    assert found.judged_share >= 0.97


@given(st.sampled_from(TRACES), st.integers(1, 16), st.integers(1, 5))
def test_the_rules_run_across_a_short_gap(setup, at, missed):
    rows = rows_of(published_trace(**setup))
    session = Session(timeline_of(rows[:at] + rows[at + missed :]))
    assert (set(verdicts(session)[1:]), session.timeline.missed) == ({Verdict.MATCH}, missed)


def test_a_fault_after_a_short_gap_is_still_found_and_a_long_gap_is_named():
    ticks = published_trace()
    ticks[22]["speed"] += 1
    rows = rows_of(ticks)
    session = Session(timeline_of(rows[:20] + rows[22:40] + rows[60:]))
    assert (verdicts(session)[20], verdicts(session)[38]) == (Verdict.MISMATCH, Verdict.LONG_GAP)
    assert "tick that was missed" in report(session).player.mismatches[0].cause.text


@pytest.mark.parametrize("name", ["version-1", "standin-alternatives"])
@pytest.mark.parametrize("seed", range(2))
def test_gaps_anywhere_raise_no_false_alarm(name, seed):
    path, truth = standin_fixture(name)
    chance, faults = random.Random(seed), {line["tick"] for line in truth if line["fault"]}
    timeline = Timeline.open(path)
    near_fault = {tick + offset for tick in faults for offset in (-1, 0, 1)}
    kept = [i for i, tick in enumerate(timeline.ticks["tick"]) if tick in near_fault or chance.random() > 0.15]
    found = report(Session(timeline_of([timeline.ticks.raw(index) for index in kept])))
    assert {each.tick for each in found.player.mismatches + found.other.mismatches} == faults


def test_joining_in_either_half_of_a_climb():
    rows = rows_of(published_trace(climb=1))
    for first in range(1, 16):
        assert set(verdicts(Session(timeline_of(rows[first:])))[1:]) == {Verdict.MATCH}


def test_a_climb_that_lands_like_a_flat_step_is_a_mismatch():
    ticks = published_trace(steps=0, climb=1)[:16]
    ticks[15]["angle_speed"] = 50097 // 10
    (found,) = report(judge(ticks)).player.mismatches
    assert (found.fields, found.cause.text) == ({"angle_speed": (5009, 8349)}, "the landing divided angle speed by 10")


@pytest.mark.parametrize(
    ("evidence", "verdict"),
    [
        ({}, Verdict.MISMATCH),
        ({"key_up": 1}, Verdict.ANOTHER_KEY_PRESSED),
        ({"input_axis": 2}, Verdict.ANOTHER_KEY_PRESSED),
        ({"direction": 2}, Verdict.ANOTHER_KEY_PRESSED),
        ({"edging": 1}, Verdict.BALANCING_ON_AN_EDGE),
        ({"balance_time": 1}, Verdict.BALANCING_ON_AN_EDGE),
        ({"action": 3}, Verdict.FALLING),
        ({"action": 6}, Verdict.RESIZING),
        ({"action": 4}, Verdict.UNKNOWN_ACTION),
        ({"action": -7}, Verdict.UNKNOWN_ACTION),
        ({"deaths": 1}, Verdict.RESPAWN),
    ],
)
def test_numbers_that_differ_are_unmodelled_only_on_evidence(evidence, verdict):
    ticks = published_trace()[:6]
    ticks[5] |= {"angle": 20000, "angle_speed": -5076} | evidence
    assert verdicts(judge(ticks))[5] == verdict


def test_a_step_that_coasts_to_its_landing_is_neither_a_fault_nor_a_roll_back():
    ticks = published_trace()[:8]
    # From the published trace's eighth tick on, with gravity alone.
    angle, angle_speed = ticks[-1]["angle"], ticks[-1]["angle_speed"]
    while angle:
        angle, angle_speed = angle + angle_speed + 2457, angle_speed + 2457
        landing = {"steps_since_last_prism": 23} if angle > 126976 else {}
        angle, angle_speed = (0, angle_speed // 10) if landing else (angle, angle_speed)
        ticks.append(ticks[7] | {"angle": angle, "angle_speed": angle_speed, "input_axis": 2} | landing)
    session = judge(ticks)
    assert (set(verdicts(session)[8:]), set(session.player.move[8:])) == ({Verdict.MATCH}, {Move.LET_GO})
    assert [step.kind for step in steps_of(session, find_attempts(session.timeline)[0])] == ["let go"]


@pytest.mark.parametrize("balanced_at", [0, 3])
def test_a_balance_time_that_is_never_reset_excuses_no_later_step(balanced_at):
    ticks = [tick | {"balance_time": 7 * (at >= balanced_at)} for at, tick in enumerate(published_trace()[:15])]
    ticks[14]["speed"] -= 500
    assert verdicts(judge(ticks))[14] == Verdict.MISMATCH


def test_a_pause_does_not_disturb_the_simulation():
    rows = rows_of(published_trace(climb=1))
    rows.insert(13, row(is_tick=False, tick=13, timer=13, screen=18))
    assert set(verdicts(Session(timeline_of(rows)))[1:]) == {Verdict.MATCH}


@pytest.mark.parametrize(
    ("name", "dropped"), [("version-1", 0), ("standin-alternatives", 0.1), ("standin-free-pad", 0.1)]
)
def test_live_and_recorded_verdicts_are_identical(name, dropped):
    chance = random.Random(5)
    rows = [each for each in all_rows(Timeline.open(standin_fixture(name)[0])) if chance.random() >= dropped]
    whole, live, waiting = Session(timeline_of(rows)), Session(timeline_of([])), []
    for each in rows:
        if each[0] & 1 and chance.random() < 0.9:
            offered = each if chance.random() < 0.9 else row(tick=chance.randrange(999), speed=1)
            live.take(waiting, offered)
            waiting = []
        waiting.append(each)
    live.take(waiting)
    assert live.corrections > 20
    for ours, theirs in ((live.player, whole.player), (live.other, whole.other)):
        judged = theirs.judged()
        assert ours.verdict.tolist() == theirs.verdict.tolist()
        assert ours.predicted[:, judged].tolist() == theirs.predicted[:, judged].tolist()
        assert list(map(ours.judgement_at, range(len(ours) - 1))) == list(
            map(theirs.judgement_at, range(len(ours) - 1))
        )
        assert ours.mismatches.tolist() == theirs.mismatches.tolist()


def test_a_mismatch_is_not_shown_until_the_sampler_has_confirmed_it():
    ticks = published_trace()[:5]
    ticks[4]["speed"] += 1
    *good, bad = rows_of(ticks)
    session = Session(timeline_of(good))
    session.take([], bad)
    assert len(session) == 4
    session.take([bad])
    assert verdicts(session)[4] == Verdict.MISMATCH


def test_a_gap_that_hides_the_end_of_a_roll_back_is_no_mismatch(demo_file):
    whole = Session.open(demo_file)
    last = next(at for at, move in enumerate(whole.player.move) if move == Move.FALLING_BACK)
    for at in range(last + 1, last + 5):
        rows = [whole.timeline.ticks.raw(index) for index in range(last - 10, at + 12)]
        assert Verdict.MISMATCH not in verdicts(Session(timeline_of(rows[: at - last + 10] + rows[at - last + 15 :])))


def test_a_prediction_is_given_for_a_match_a_mismatch_and_a_rule_that_failed_but_not_at_rest():
    held = [each | {"key_d": 1} for each in (FIRST, SECOND | {"speed": 9}, THIRD)]
    player = judged(REST, *held, THIRD | {"angle": 20000, "angle_speed": 3366}).player
    assert [player.predicted_at(at) and player.predicted_at(at).angle for at in range(5)] == [
        *(None, 6169, 10340, 16634),
        16634 + 6294 - 2457,
    ]


def test_a_tick_is_single_if_the_timer_moved_by_one_at_most():
    timers = [{"timer": timer} for timer in (5, 6, 6, 8, 7)]
    assert judged(*(REST | each for each in timers)).player.single.tolist() == [False, True, True, False, False]


@pytest.mark.parametrize("size", [1, 3])
def test_the_cube_to_play_on_from_has_the_games_size_and_values(size):
    cube = judged(THIRD | {"size": size}).player.motion_at(0)
    assert (cube.mini, cube.state.angle) == (size == 3, 16634)


def test_like_ticks_whose_counters_are_off_by_other_amounts_are_not_judged_as_one():
    def life(deaths, boost):
        timers = (boost, boost - 1, 0)
        return [
            each | {"deaths": deaths, "prism_boost_timer": n}
            for each, n in zip((REST, FIRST, SECOND), timers, strict=True)
        ]

    player = judged(*life(1, 50), *life(2, 30)).player
    assert [player.predicted_at(at).prism_boost_timer for at in player.mismatches] == [48, 28]
