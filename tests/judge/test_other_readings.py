"""Games that fill what nobody has published in other ways than the stand-in does. The figures are worked by hand."""

import pytest

from companion.judge.session import Session
from companion.judge.verdicts import Verdict
from companion.research.evidence.gathering import NamedRecording
from companion.research.evidence.report import report
from companion.sim import rules
from companion.sim.model import DEFAULT
from companion.sim.model_file import load_model
from tests.judge.hand_made import (
    CLIMBING,
    FALL,
    FALLING,
    FIRST,
    GROWING,
    ONE_STEP,
    REST,
    SECOND,
    STANDING,
    THIRD,
    judged,
    tick,
    verdicts,
)
from tests.support.evidence import gathered
from tests.support.recordings import published_trace, rows_of, timeline_of


def answers(session, question):
    return gathered(NamedRecording("made up", lambda: session.timeline)).behaviours[question].seen


def test_a_wall_may_leave_the_cube_where_the_last_whole_tick_did():
    fast = [tick(8192, 76814, 27806, CLIMBING), tick(8192, 110355, 33541, CLIMBING)]
    earlier = [tick(0, 0, 0, STANDING), tick(4505, 6144, 2048, CLIMBING)]
    session = judged(*earlier, *fast, *[tick(8192, 110355, 0, CLIMBING)] * 3)
    assert verdicts(session)[3:] == [Verdict.MATCH, *[Verdict.HANGING_ON_A_WALL] * 3]


def test_a_fall_may_end_with_a_tick_of_standing_that_hides_the_speed():
    session = judged(*ONE_STEP, *FALL, tick(0, 0, 0, STANDING, steps=23), tick(4780, 6419, 2323, steps=23))
    assert (verdicts(session)[-1], session.player.judgement_at(-1).rule) == (Verdict.MATCH, rules.ROLL_ON)


def test_a_stop_that_keeps_speed_is_counted_against_the_rule_for_stopping():
    session = judged(*ONE_STEP, *[tick(4755, 0, 0, STANDING, steps=23)] * 2, tick(4780, 6419, 2323, steps=23))
    assert [(each.rule, each.failed) for each in report(session).failed_rules] == [(rules.STOP, 1)]


def test_the_start_speed_may_show_at_rest():
    session = judged(*[tick(4505, 0, 0, STANDING)] * 2, FIRST)
    assert answers(session, "first_moving_tick") == ["the first update"]


def test_a_key_byte_that_shows_a_tick_late_is_no_other_key():
    down = {"key_d": 1}
    assert not report(judged(REST, FIRST, SECOND | down, THIRD | down)).failed_rules
    assert verdicts(judged(REST, FIRST, SECOND | down | {"angle": 11000}))[-1] is Verdict.MISMATCH


def test_a_fault_in_the_first_tick_after_resizing_is_found():
    assert verdicts(judged(REST, tick(0, 0, 0, GROWING), FIRST | {"angle": 7000}))[-1] is Verdict.MISMATCH


def test_a_turn_is_a_turn_after_a_fall_too():
    turned = FIRST | {"direction": 3, "steps_since_last_prism": 23, "angle": 6669}
    respawn = {"deaths": 1}
    again = [each | respawn for each in (*ONE_STEP, *FALL, turned)]
    (finding,) = report(judged(*ONE_STEP, turned, *again)).findings
    assert finding.sentence == "In 2 of 2 turns, angle was 500 higher."


def test_letting_go_off_the_rule_is_no_mismatch_even_where_no_key_shows():
    by_gravity = tick(4580, 16634 + 3837, 6294 - 2457)
    session = judged(REST, FIRST, SECOND, THIRD, by_gravity | {"prism_boost_timer": 5})
    assert verdicts(session)[-1] is Verdict.KEY_LET_GO


def test_a_prism_that_is_counted_late_and_leaves_other_steps_is_one_mismatch():
    taken = tick(5553, 11338, 5169, steps=3, boost=99)
    counted = tick(6439, 20489, 9151, steps=3, boost=98, prisms=1)
    session = judged(REST, FIRST, taken, counted, tick(7325, 34508, 14019, steps=3, boost=97, prisms=1))
    assert verdicts(session)[2:] == [Verdict.MISMATCH, Verdict.MATCH, Verdict.MATCH]


def test_a_prism_that_is_counted_early_is_not_taken_for_the_tick_after_the_one_before():
    first = FIRST | {"steps_since_last_prism": 0, "prism_boost_timer": 100, "prisms": 1}
    counted = tick(5553, 11338, 5169, steps=0, boost=99, prisms=2)
    taken = tick(6576, 20626, 9288, steps=0, boost=100, prisms=2)
    assert verdicts(judged(REST, first, counted, taken, REST | {"prisms": 2}))[1:4] == [Verdict.MATCH] * 3


@pytest.mark.parametrize("hidden", [False, True])
def test_a_landing_with_the_key_held_says_little_of_the_last_landing(hidden):
    stopped = tick(0, 0, 0, STANDING, steps=23)
    ticks = [*ONE_STEP, stopped, *(ONE_STEP[:-1] if hidden else ONE_STEP), stopped]
    ticks = [each | {"deaths": int(at >= 12)} for at, each in enumerate(ticks)]
    seen = answers(judged(*ticks), "last_landing")
    assert seen == ["zeros at once" if hidden else "the landed values"]


def test_a_snap_back_from_the_first_tick_is_no_rolling_back():
    seen = answers(judged(REST, FIRST, REST), "fall_back")
    assert seen == []  # with no key showing, another key may have abandoned the step


def test_a_cube_may_reach_the_top_of_a_wall_in_a_missed_tick():
    climb = [REST, tick(8192, 47925, 21710, CLIMBING), tick(8192, 75370, 27445, CLIMBING)]
    top = tick(8192, 126976, 27445 + 2 * (8192 - 2457), CLIMBING, tick=5, timer=5)
    assert verdicts(judged(*climb, top))[-1] is Verdict.HANGING_ON_A_WALL


def test_a_cube_that_stays_at_the_top_with_no_angle_speed_hangs():
    hang = tick(8192, 126976, 0, CLIMBING)
    assert verdicts(judged(REST, hang, hang, hang))[2:] == [Verdict.HANGING_ON_A_WALL] * 2


def test_a_prism_taken_at_rest_in_a_gap_may_be_counted_late():
    taken = tick(0, 0, 0, STANDING, steps=0, boost=99, tick=3, timer=3)
    first = tick(5528, 7167, 3071, steps=0, boost=98, prisms=1, tick=4, timer=4)
    second = tick(6551, 14332, 7165, steps=0, boost=97, prisms=1, tick=5, timer=5)
    assert verdicts(judged(REST, taken, first, second))[2:] == [Verdict.MATCH] * 2


def test_values_that_suggest_letting_go_are_a_mismatch_while_the_key_shows_as_held():
    ticks = (FIRST, SECOND, THIRD, tick(4580, 16634 + 3837, 6294 - 2457, boost=5))
    assert verdicts(judged(REST, *(each | {"key_d": 1} for each in ticks)))[-1] is Verdict.MISMATCH


def test_a_mismatch_in_a_climbs_second_half_does_not_make_it_the_first():
    ticks = published_trace(climb=1)
    halfway = next(at for at in range(2, len(ticks)) if ticks[at]["angle"] < ticks[at - 1]["angle"])
    wrong = ticks[halfway + 1] | {"speed": 5000}
    angle_speed = wrong["angle_speed"] - 2457 + 5000
    no_gain = wrong | {"angle_speed": angle_speed, "angle": wrong["angle"] + angle_speed}
    assert verdicts(judged(*ticks[: halfway + 1], wrong, no_gain))[-2:] == [Verdict.MISMATCH] * 2


def test_a_prism_that_finds_the_timer_full_is_not_waited_for():
    full = tick(0, 0, 0, STANDING, steps=0, boost=100, prisms=1)
    first = tick(5528, 7167, 3071, steps=0, boost=99, prisms=2)
    second = tick(6551, 14332, 7165, steps=0, boost=98, prisms=2)
    assert verdicts(judged(REST, full, first, second))[2:] == [Verdict.MATCH] * 2


def test_a_cube_may_slip_back_to_the_top_of_the_wall_with_no_angle_speed():
    sinking = [tick(8192, 20706, -10775, CLIMBING), tick(8192, 7474, -13232, CLIMBING)]
    session = judged(tick(0, 0, 0, STANDING), *sinking, tick(8192, 126976, 0, CLIMBING))
    assert verdicts(session)[-1] is Verdict.ROLLING_BACK


def test_a_prism_may_be_counted_early_at_the_end_of_a_gap_at_rest():
    counted = REST | {"prisms": 1, "tick": 4, "timer": 4}
    taken = tick(5528, 7167, 3071, steps=0, boost=99, prisms=1, tick=5, timer=5)
    assert verdicts(judged(REST, counted, taken, counted | {"tick": 6, "timer": 6}))[2] is Verdict.MATCH


def test_a_prism_that_fills_the_timer_one_short_is_not_taken_for_an_earlier_one_that_was_right():
    def life(deaths, boost, refilled):
        ticks = (REST, FIRST, tick(5553, 11338, 5169, steps=0, prisms=1))
        timers = (boost + 1, boost, refilled)
        return [
            each | {"deaths": deaths, "prism_boost_timer": timer} for each, timer in zip(ticks, timers, strict=True)
        ]

    every = verdicts(judged(REST, *life(1, 30, 99), *life(2, 20, 89)))
    assert (every[3], every[6]) == (Verdict.MATCH, Verdict.MISMATCH)


def test_a_cube_that_is_pushed_on_for_two_ticks_with_its_key_up_counts_against_letting_go():
    ticks = published_trace()[1:6]
    for up, failed in ((1, []), (2, [(rules.LET_GO, 1)])):
        session = judged(REST, *(each | {"key_d": int(at < 5 - up)} for at, each in enumerate(ticks)))
        assert [(each.rule, each.failed) for each in report(session).failed_rules] == failed


def test_once_letting_go_has_failed_the_key_may_still_be_up():
    by_gravity = tick(4580, 16634 + 3837, 6294 - 2457, boost=5)
    session = judged(REST, FIRST, SECOND, THIRD, by_gravity, tick(4000, 22222, 1111, boost=4))
    assert verdicts(session)[-2:] == [Verdict.KEY_LET_GO] * 2


@pytest.mark.parametrize(
    ("angle", "angle_speed", "verdict"),
    [(16634, 0, Verdict.ROLLING_BACK), (16635, 0, Verdict.KEY_LET_GO), (16634, 1, Verdict.KEY_LET_GO)],
)
def test_a_cube_that_is_let_go_rolls_back_once_it_makes_no_headway(angle, angle_speed, verdict):
    held = [each | {"key_d": 1} for each in (FIRST, SECOND, THIRD)]
    assert verdicts(judged(REST, *held, tick(3000, angle, angle_speed)))[-1] is verdict


def test_a_wrong_first_tick_still_shows_which_key_is_held():
    down = {"key_d": 1}
    session = judged(REST, FIRST | down | {"angle": 7000}, tick(4555, 11171, 4171) | down, tick(1, 22222, 3333) | down)
    assert verdicts(session)[1:] == [Verdict.MISMATCH, Verdict.MATCH, Verdict.MISMATCH]
    assert session.player.judgement_at(1).belief.controls.keys == {"key_d"}


def test_a_cube_that_stands_straight_from_a_climbs_first_half_did_not_land():
    climb = [tick(8192, 64002, 27069, CLIMBING), tick(8192, 96806, 32804, CLIMBING)]
    started = [REST, tick(4505, 6144, 2048, CLIMBING), tick(4505, 10240, 4096, CLIMBING)]
    session = judged(*started, tick(8192, 36933, 21334, CLIMBING), *climb, REST)
    assert not session.player.landed[-1]


def test_a_gap_may_hide_another_key_although_the_controls_show_none():
    held = [each | {"key_d": 1} for each in (FIRST, SECOND, THIRD)]
    stood = REST | {"tick": 6, "timer": 6}
    assert judged(REST, *held, stood).player.judgement_at(-1).keys != ()


DOWN = {"key_d": 1}
BY_GRAVITY = tick(4580, 16634 + 3837, 6294 - 2457)
"""After THIRD, with the key let go."""


def last(*ticks, model=DEFAULT):
    return Session(timeline_of(rows_of(ticks)), model).player.judgement_at(-1)


@pytest.mark.parametrize(
    ("before", "now", "shown"), [(DOWN, DOWN, True), ({}, {}, False), (DOWN, DOWN | {"key_w": 1}, False)], ids=str
)
def test_a_key_shows_as_held_only_if_it_is_down_as_when_it_last_pushed(before, now, shown):
    assert last(REST, FIRST | before, SECOND | before, THIRD | now).key_shown_held == shown


def test_two_ticks_in_a_row_that_each_show_one_value_wrongly_are_each_told_as_that():
    judgement = last(REST, FIRST, SECOND | {"angle_speed": 9}, THIRD | {"speed": 4581})
    assert judgement.errors == (1, 0, 0, 0, 0)


@pytest.mark.parametrize(
    ("when", "verdict"),
    [("move == 'let go'", Verdict.MATCH), ("move == 'turning'", Verdict.MISMATCH)],
)
def test_a_users_rule_for_letting_go_is_tried_where_no_key_shows(tmp_path, when, verdict):
    (tmp_path / "m.toml").write_text(f'[[rule]]\nwhen = "{when}"\nspeed = "predicted_speed - 7"\nangle = 20000\n')
    slowed = BY_GRAVITY | {"speed": 4573, "angle": 20000}
    judgement = last(REST, FIRST, SECOND, THIRD, slowed, model=load_model(tmp_path / "m.toml"))
    assert (judgement.verdict, judgement.keys == (None,)) == (verdict, verdict is Verdict.MATCH)


@pytest.mark.parametrize(
    ("values", "verdict"),
    [
        (tick(4755, 0, 0, steps=23), Verdict.FALLING),
        (tick(0, 0, 0, steps=23), Verdict.STANDING),
        (tick(0, 0, 0, CLIMBING, steps=23), Verdict.STANDING),
        (tick(4505, 0, 0, steps=23), Verdict.STANDING),
        (tick(4505, 0, 1, steps=23), Verdict.MISMATCH),
    ],
    ids=str,
)
def test_a_cube_that_shows_as_moving_and_does_not_move_falls_if_it_keeps_its_speed(values, verdict):
    assert last(*ONE_STEP, values).verdict is verdict


def test_a_cube_that_falls_from_mid_step_was_not_seen_to_land():
    fell = last(*ONE_STEP[:-1], ONE_STEP[-1] | {"action": FALLING})
    assert (fell.verdict, fell.keys) == (Verdict.FALLING, (None,))


@pytest.mark.parametrize(("shown", "is_hidden"), [((0, 0), True), ((0, 5), False), ((5, 0), False)])
def test_a_landing_is_hidden_only_behind_zeros(shown, is_hidden):
    assert bool(last(*ONE_STEP[:-1], tick(0, *shown, STANDING, steps=23)).keys[0]) == is_hidden


def test_abandoning_a_step_may_take_one_more_tick_that_shows_as_moving():
    idle = tick(0, 0, 0)
    player = judged(REST, FIRST, SECOND, idle, idle, idle).player
    assert [player.judgement_at(at).verdict for at in (3, 4, 5)] == [Verdict.MATCH, Verdict.MATCH, Verdict.STANDING]
    assert player.judgement_at(4).rule is rules.ABANDON


@pytest.mark.parametrize(
    ("speed", "verdict", "fitted"),
    [
        (4530, Verdict.MATCH, "resets speed"),
        (4780, Verdict.MATCH, "keeps speed"),
        (4655, Verdict.TURNING, "keeps half of the speed gained"),
    ],
)
def test_a_turn_names_its_alternative_and_fails_by_one_that_the_model_does_not_accept(speed, verdict, fitted):
    turn = last(*ONE_STEP, tick(speed, 4096 + speed - 2457, speed - 2457, steps=23, direction=4))
    assert (turn.verdict, turn.trials[0].fitted) == (verdict, (fitted,))
    assert (turn.errors.speed if turn.errors else 0) == speed - 4530


def test_a_tick_that_every_alternative_gives_tries_none():
    """A minicube's speed is its own, whatever a turn leaves of it."""
    trace = [each | {"size": 3, "direction": 1} for each in published_trace("mini")]
    landing = next(at for at in range(2, len(trace)) if trace[at]["angle"] < trace[at - 1]["angle"])
    turn = last(*trace[: landing + 1], trace[1] | {"direction": 4, "steps_since_last_prism": 23})
    assert (turn.rule, [trial.rule for trial in turn.trials]) == (rules.TURN, [rules.TURN_ANGLE_SPEED])


def test_only_an_unmodelled_tick_has_a_reason():
    assert [(each.word, each.reason) for each in list(Verdict)[:3]] == [
        *(("match", ""), ("mismatch", "")),
        ("unmodelled", "standing"),
    ]


def test_a_rule_that_failed_says_by_how_much_unless_a_gap_hides_where():
    held = [REST, *(each | DOWN for each in (FIRST, SECOND, THIRD))]
    assert last(*held, BY_GRAVITY | {"angle": 20000}).errors.angle == 20000 - 16634 - 3837
    assert last(*held, BY_GRAVITY | {"angle": 20000, "tick": 6, "timer": 6}).errors is None
    assert last(*held, BY_GRAVITY | {"angle": 20000, "balance_time": 1}).errors is None


@pytest.mark.parametrize(
    ("speed", "verdict"), [(4580, Verdict.KEY_LET_GO), (0, Verdict.KEY_LET_GO), (7, Verdict.MISMATCH)]
)
def test_gravity_alone_with_one_value_off_is_letting_go_whether_speed_shows_or_not(speed, verdict):
    assert last(REST, FIRST, SECOND, THIRD, BY_GRAVITY | {"speed": speed, "angle": 20000}).verdict is verdict


def test_a_full_timer_that_the_world_never_counts_is_not_held_against_a_prism():
    taken = tick(5553, 11338, 5169, steps=0, boost=99)
    player = judged(REST, FIRST, taken, taken).player
    assert (player.predicted_at(2).prism_boost_timer, player.prism[2]) == (0, False)


@pytest.mark.parametrize(
    ("timers", "mismatches"),
    [((1, 40, -2), [2]), ((1, 40, 2), [2, 3]), ((5, 40, 3), [2]), ((5, 40, 39), [2]), ((5, 40, -2), [2, 3])],
    ids=str,
)
def test_a_wrong_boost_timer_may_go_on_or_return_to_its_course_which_may_have_run_out(timers, mismatches):
    first, wrong, then = timers
    ticks = zip((REST, FIRST, SECOND, THIRD), (first + 1, first, wrong, then), strict=True)
    assert judged(*(each | {"prism_boost_timer": n} for each, n in ticks)).player.mismatches.tolist() == mismatches
