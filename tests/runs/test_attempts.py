"""Attempts, budgets, bests and races, with answers known from the stand-in's script and log."""

from itertools import groupby

import numpy as np
import pytest

from companion.judge.session import Session
from companion.level.catalogue import Levels
from companion.recording.timeline import Timeline
from companion.runs.attempts import find_attempts
from companion.runs.attempts.finding import LiveAttempts
from companion.runs.progress.budget import Use, budget_of
from tests.support.recordings import all_rows, published_trace, row, rows_of, standin_fixture, timeline_of

EVENING, TRUTH = standin_fixture("standin-evening")


@pytest.fixture(scope="module")
def evening():
    """A clean run, the same with a 17-tick stop, a retry, a quit, and the same route with a death."""
    session = Session.open(EVENING)
    return session, find_attempts(session.timeline)


def logged(attempt):
    return TRUTH[attempt.start : attempt.stop]


def test_a_recording_is_cut_at_each_clear_retry_and_quit(evening):
    _, attempts = evening
    assert [each.ending for each in attempts] == ["clear", "clear", "retry", "quit", "clear"]
    assert [each.start for each in attempts] == [at for at, line in enumerate(TRUTH) if line["timer"] == 1]
    assert [each.ticks for each in attempts] == [logged(each)[-1]["timer"] for each in attempts]
    assert [(each.prisms, each.deaths, len(each.splits)) for each in attempts] == [
        *((1, 0, 2), (1, 0, 2), (0, 0, 0), (0, 0, 0), (1, 1, 2))
    ]
    assert [each.final_ticks for each in attempts] == [each.ticks if each.completed else None for each in attempts]
    assert not any(each.partial for each in attempts)


def test_attempts_found_live_are_those_found_afterwards(evening):
    session, expected = evening
    timeline = timeline_of([], started=session.timeline.description.started, simulated=True)
    live = LiveAttempts(timeline)
    for each in all_rows(session.timeline):
        timeline.append([each])
        live.all(len(timeline))
    assert live.all(len(timeline)) == expected


def cleared(ticks, prisms, edge=0, first=1, level_id=309):
    values = {"prisms": prisms, "total_edge_time": edge, "level_id": level_id}
    rows = [row(tick=5000 + timer, timer=timer, **values) for timer in range(first, ticks + 1)]
    rows.append(row(False, tick=5000 + ticks, timer=ticks, screen=19, level_clear=1, final_time=ticks - edge, **values))
    (attempt,) = find_attempts(timeline_of(rows))
    return attempt


@pytest.mark.parametrize(
    ("ticks", "prisms", "edge", "rank"),
    [(158, 5, 0, "S+"), (158, 4, 0, "A"), (482, 3, 0, "A"), (482, 5, 0, "S"), (220, 5, 30, "S+"), (3191, 5, 0, "D")],
)
def test_ranks_on_level_309(ticks, prisms, edge, rank):
    attempt = cleared(ticks, prisms, edge)
    assert (attempt.final_ticks, attempt.rank(Levels())) == (ticks - edge, rank)


def test_an_attempt_joined_late_is_partial_and_an_unknown_level_has_no_rank():
    attempt = cleared(200, 5, first=90, level_id=777777)
    assert (attempt.partial, attempt.ticks, attempt.rank(Levels())) == (True, 200, None)


def test_a_17_tick_stop_is_17_ticks_lost_at_that_place(evening):
    session, (clean, stopped, *_) = evening
    (stop,) = [run for _, g in groupby(logged(stopped), lambda line: line["action"]) if len(run := list(g)) == 17]
    budget = budget_of(session, stopped)
    worst = budget.moments[0]
    assert (worst.lost, worst.what, worst.place) == (17, "stood still", tuple(stop[0][axis] for axis in "xyz"))
    assert TRUTH[worst.start] == stop[0]
    assert budget.spent[Use.STANDING] - budget_of(session, clean).spent[Use.STANDING] == 17


def test_each_part_of_the_budget_is_what_the_log_shows(evening):
    session, (_, stopped, *_) = evening
    lines, spent = logged(stopped), budget_of(session, stopped).spent
    assert {use: ticks for use, ticks in spent.items() if ticks} == {
        Use.FULLSPEED: sum(line["action"] == 1 and line["speed"] == 8192 for line in lines),
        Use.SPEEDING_UP: sum(line["action"] == 1 and line["speed"] < 8192 for line in lines),
        Use.STANDING: sum(line["action"] == 0 for line in lines),
        Use.FALLING: sum(line["action"] == 3 for line in lines),
    }


def test_a_death_undoes_everything_since_the_checkpoint(evening):
    session, (*_, died) = evening
    respawn = next(line["timer"] for line in logged(died) if line["deaths"])
    budget = budget_of(session, died)
    assert budget.spent[Use.REDONE] == budget.moments[0].lost == respawn - died.splits[0][1] - 1
    assert budget.moments[0].what == "died"


@pytest.mark.parametrize("share", [0, 0.05, 0.3, 0.6])
def test_the_budget_adds_up_whatever_was_missed(share):
    rows = all_rows(Timeline.open(standin_fixture("version-1")[0]))
    dropped = set(np.flatnonzero(np.random.default_rng(1).random(len(rows)) < share))
    session = Session(timeline_of([each for at, each in enumerate(rows) if at not in dropped]))
    for attempt in find_attempts(session.timeline):
        budget = budget_of(session, attempt)
        assert sum(budget.spent.values()) == attempt.ticks
        assert budget.spent[Use.NOT_CAPTURED] == attempt.ticks - (attempt.stop - attempt.start)
        assert 0 <= budget.fresher_prism <= budget.spent[Use.SPEEDING_UP]


def budget_for(ticks):
    session = Session(timeline_of(rows_of(ticks)))
    return budget_of(session, *find_attempts(session.timeline))


def test_steps_and_the_worth_of_a_prism_are_the_wikis():
    # ticks-per-step.csv, with its first step one tick longer: 9 8 8 8 8 7 7 7 7 7 7 6 6 stale, 6 6 fresh.
    budget = budget_for(published_trace())
    assert [step.ticks for step in budget.steps[:13]] == [10, 8, 8, 8, 8, 7, 7, 7, 7, 7, 7, 6, 6]
    assert {step.least for step in budget.steps[:13]} == {6}
    assert (budget.moments[0].lost, budget.fresher_prism) == (18, 90 - 72 - 1)


def test_a_climb_is_one_step_and_a_minicubes_take_four_ticks():
    climb = budget_for(published_trace(steps=0, climb=1))
    assert [(step.kind, step.ticks) for step in climb.steps[:3]] == [("climb", 15), ("flat", 5), ("flat", 6)]
    assert climb.spent[Use.CLIMBING] == 15
    mini = budget_for(published_trace("mini"))
    assert ({(step.kind, step.ticks, step.least) for step in mini.steps}, mini.spent[Use.MINICUBE]) == (
        {("mini", 4, 4)},
        24,
    )


def test_the_demos_edging_is_counted_and_taken_off_its_time(demo_file):
    session = Session.open(demo_file)
    edged = find_attempts(session.timeline)[2]
    edging = int(session.timeline.ticks["edging"].sum())
    assert edged.edge_ticks == edged.ticks - edged.final_ticks == edging > 20
    assert budget_of(session, edged).spent[Use.EDGING] == edging


def test_a_menu_seen_from_the_pause_screen_does_not_end_the_attempt():
    rows = rows_of([{}] * 100)
    rows[50:50] = [row(False, tick=50, timer=50, screen=screen) for screen in (18, 5, 18)]
    assert [(each.ticks, each.partial) for each in find_attempts(timeline_of(rows))] == [(100, False)]


def test_a_step_after_a_missed_landing_claims_no_least():
    rows = rows_of(published_trace(steps=0))
    session = Session(timeline_of(rows[:13] + rows[15:]))
    steps = budget_of(session, *find_attempts(session.timeline)).steps
    assert [step.least for step in steps[:4]] == [6, None, None, 6]


def test_steps_and_moments_lie_at_their_ticks_in_a_later_attempt_too():
    trace = published_trace()
    session = Session(timeline_of(rows_of([{}] * 10) + rows_of(trace)))
    budget = budget_of(session, find_attempts(session.timeline)[1])
    assert [(step.start, step.stop) for step in budget.steps[:3]] == [(11, 21), (21, 29), (29, 37)]
    landings = [at for at in range(2, len(trace)) if trace[at]["angle"] < trace[at - 1]["angle"]]
    last_slow = max(at for at in landings if trace[at]["speed"] < 8192)
    assert [moment[:4] for moment in budget.moments] == [
        (11, 11 + last_slow, 18, "rolled below fullspeed"),
        (10, 11, 1, "stood still"),
    ]
    assert budget.steps[0].speed == trace[10]["speed"]


def test_a_step_that_the_recording_cuts_short_claims_no_least():
    assert [[step.least for step in budget_for(published_trace()[:length]).steps] for length in (18, 19)] == [
        [6, None],
        [6, 6],
    ]


def test_ticks_that_the_game_credits_are_edging_unless_they_are_a_climb():
    def credited(trace):
        ticks = [tick | {"edging": int(2 <= at < 6), "total_edge_time": 4 * (at >= 6)} for at, tick in enumerate(trace)]
        return budget_for(ticks).spent[Use.EDGING]

    assert (credited(published_trace()), credited(published_trace(steps=0, climb=1))) == (4, 0)


def test_a_tick_that_repeats_the_timer_is_spent_once():
    budget = budget_for([{"action": 0, "timer": timer} for timer in (1, 2, 2, 3)])
    assert {use: ticks for use, ticks in budget.spent.items() if ticks} == {Use.STANDING: 3}


def test_a_step_shows_the_boost_of_its_last_tick_and_a_run_that_lost_nothing_is_no_moment():
    trace = published_trace(prism=1)
    budget = budget_for(trace)
    assert budget.steps[0].boost == trace[budget.steps[0].stop - 1]["prism_boost_timer"] > 0
    assert all(moment.lost for moment in budget.moments)
