"""Rules that nobody described, made up in the stand-in, and what is said of them."""

from collections import Counter

import pytest

from companion import open_recording
from companion.judge.session import Session
from companion.research.evidence.amounts import effect
from companion.research.evidence.findings import Findings
from companion.research.evidence.report import report
from companion.sim.state import State
from tests.judge.hand_made import FIRST, REST, SECOND, judged, tick
from tests.standin.offline import needs_offline
from tests.standin.played import played
from tests.support.commands import run
from tests.support.recordings import published_trace, rows_of, standin_fixture, timeline_of


def compared(folder, *switches, script="free:6000"):
    path, truth = played(folder, "--script", script, *switches)
    return open_recording(path).compare(), truth


@needs_offline
@pytest.mark.parametrize("device", ["wasd", "pad"])
@pytest.mark.parametrize(
    ("quirk", "situation", "effect"),
    [
        ("climb-landing", "landing of a climb", "speed was 300 lower"),
        ("mini-landing", "landing, minicube", "angle speed was"),
        ("prism-kick", "after a prism", "angle speed was 500 higher"),
    ],
)
def test_a_made_up_rule_is_one_finding(tmp_path, device, quirk, situation, effect):
    report, truth = compared(tmp_path, "--quirk", quirk, "--device", device)
    (finding,) = report.findings
    assert (finding.situation, finding.effect[: len(effect)]) == (situation, effect)
    quirks = [line for line in truth if line["quirk"]]
    assert (
        {line["tick"] for line in quirks if line["rolling"]} <= set(finding.ticks) <= {line["tick"] for line in quirks}
    )
    assert finding.count >= 0.8 * finding.out_of


@needs_offline
def test_a_finding_counts_the_situations_occurrences(tmp_path):
    report, _ = compared(tmp_path, "--quirk", "climb-landing", script="prism " + "roll:3 climb " * 13)
    assert [each.sentence for each in report.findings] == ["In 13 of 13 landings of a climb, speed was 300 lower."]


@needs_offline
def test_three_made_up_rules_are_three_findings_the_commonest_first(tmp_path):
    quirks = ("--quirk", "climb-landing", "--quirk", "mini-landing", "--quirk", "prism-kick")
    found = compared(tmp_path, *quirks)[0].findings
    assert {each.situation for each in found} == {"landing of a climb", "landing, minicube", "after a prism"}
    assert [each.count for each in found] == sorted((each.count for each in found), reverse=True)


@needs_offline
@pytest.mark.parametrize("setting", ["tipping_angle=50000", "landing_angle=121000", "gravity=2400", "climb_divisor=5"])
def test_one_wrong_constant_is_one_finding_that_names_it(tmp_path, setting):
    report, _ = compared(tmp_path, "--set", setting, script="roll:30 climb:3 prism roll:5 climb:2 stop:3 roll:9")
    (finding,) = report.findings
    assert setting.partition("=")[0].replace("_", " ") in finding.cause.text


@needs_offline
def test_a_turn_off_the_inferred_rule_is_counted_under_it_and_is_no_mismatch(tmp_path):
    report, _ = compared(tmp_path, "--turn-keeps", "1/2", script="roll:4 turn " * 7 + "roll")
    assert report.clean
    (record,) = report.failed_rules
    assert (record.rule.title, record.held, record.tried, record.neither) == ("turning", 0, 7, 0)
    assert record.fitted == {"keeps half of the speed gained": 7}


def test_a_constant_is_no_cause_while_other_ticks_bear_it_out():
    ticks = published_trace()[:30]
    for at in (3, 14):
        ticks[at]["speed"] += 20
    (finding,) = Findings(Session(timeline_of(rows_of(ticks))))
    assert (finding.effect, finding.cause) == ("speed was 20 higher", None)


@pytest.mark.parametrize(
    ("speeds", "words"),
    [
        ([-300] * 5, "speed was 300 lower"),
        ([300] * 4 + [7], "speed was usually 300 higher"),
        ([300] * 3 + [7] * 2, "speed was 7 to 300 higher"),
        ([-1, -9], "speed was 1 to 9 lower"),
        ([-5, 5], "speed was 5 higher or lower"),
        ([-5, 5, -5, 5, 1], "speed was usually 5 higher or lower"),
        ([5, 5, 5, -1, 2], "speed differed by no regular amount"),
        ([-1441, 25, 3], "speed differed by no regular amount"),
    ],
)
def test_an_amount_is_given_only_where_it_is_regular(speeds, words):
    assert effect(Counter(State(speed, 0, 0, 0, 0) for speed in speeds)) == words


def test_the_findings_hold_every_mismatch_once():
    report = open_recording(standin_fixture("standin-free")[0]).compare()
    faults = [line["tick"] for line in standin_fixture("standin-free")[1] if line["fault"]]
    assert sorted(tick for each in report.findings for tick in each.ticks) == faults


def test_compare_leads_with_the_findings():
    lines = run("compare", standin_fixture("version-1")[0], code=1).stdout.splitlines()
    assert (lines[0][:27], lines[2][:3]) == ("This recording is simulated", "In ")


@pytest.mark.parametrize(
    ("at", "changes", "words"),
    [
        (7, {"angle_speed": 19950, "angle": 68454}, "gravity already pulled forward"),
        (9, {"angle": 0, "angle_speed": 2938, "steps_since_last_prism": 23}, "the step ended before"),
        (3, {"speed": 4600}, "speed was 20 higher"),
        (3, {"steps_since_last_prism": 0, "prism_boost_timer": 99}, "looks like a prism"),
        (3, {"steps_since_last_prism": 0, "prism_boost_timer": 98}, "steps since a prism was 22 lower"),
        (3, {"angle_speed": 6294 + 1228, "angle": 16634 + 1228}, "angle speed and angle were 1228 higher"),
        (3, {"angle_speed": 6351, "angle": 16691}, "gravity acted as 2400"),
        (9, {"angle_speed": 29385 + 43, "angle": 115123 + 43}, "gravity acted as 2500"),
        (1, {"angle": 7073}, "it began from angle 5000"),
        (10, {"angle_speed": 36597 // 32}, "the landing divided angle speed by 32"),
    ],
)
def test_the_likely_cause_is_named(at, changes, words):
    ticks = published_trace()[: at + 2]
    ticks[at] |= changes
    assert words in report(judged(*ticks)).player.mismatches[0].cause.text


def lives(*plays):
    """Each play from rest, after a death."""
    return judged(*(each | {"deaths": deaths} for deaths, ticks in enumerate(plays) for each in ticks))


def slowed(by):
    """A step that goes wrong in its last two ticks in the air, and a stop, with no key to be seen."""
    third, fourth = tick(4555 - by, 16609 - by, 6269 - by), tick(4555 - 2 * by, 24976 - 4 * by, 8367 - 3 * by)
    return [REST, FIRST, SECOND, third, fourth, REST]


@pytest.mark.parametrize(("runs", "is_letting_go"), [(2, False), (3, True)])
def test_three_runs_of_slowing_that_end_in_a_stop_may_be_a_key_let_go(runs, is_letting_go):
    causes = [each.cause.text for each in Findings(lives(*[slowed(100)] * runs)) if each.cause]
    assert any(f"{runs} of their {runs} runs end" in each for each in causes) == is_letting_go


def wrong_in_speed(*faults):
    """Two steps, with so much too much speed shown in each of these ticks."""
    ticks = published_trace()[:20]
    for at, amount in faults:
        ticks[at]["speed"] += amount
    return ticks


@pytest.mark.parametrize(
    ("faults", "situations"),
    [
        ([(3, 7), (10, 9), (14, 8)], ["landing", "rolling"]),
        ([(3, 7), (10, 7), (14, 7)], ["rolling"]),
        ([(3, 7), (10, 7)], ["rolling"]),
        ([(3, 7), (14, -9)], ["rolling"] * 2),
        ([(3, 7), (14, -7)], ["rolling"]),
    ],
    ids=str,
)
def test_a_situation_that_goes_wrong_regularly_is_set_apart_unless_all_are_off_alike(faults, situations):
    found = Findings(lives(*[wrong_in_speed(*faults)] * 2))
    assert sorted(each.situation.split()[0].replace("flat", "rolling") for each in found) == situations


@pytest.mark.parametrize(("plays", "explained"), [(1, False), (2, True)])
def test_another_constant_must_put_two_ticks_right(plays, explained):
    found = Findings(lives(*[landing_divided_by_5()] * plays))
    assert found.shared_causes == ["2 ticks fit a landing divisor of exactly 5, not 10"] * explained


def landing_divided_by_5():
    *flight, landing = published_trace()[:11]
    return [*flight, landing | {"angle_speed": 36597 // 5}]


def test_another_constant_is_found_beside_a_fault_that_it_does_not_explain():
    found = Findings(lives(landing_divided_by_5(), landing_divided_by_5(), wrong_in_speed((3, 7))[:8]))
    assert found.shared_causes == ["2 ticks fit a landing divisor of exactly 5, not 10"]
    assert [(each.count, bool(each.cause)) for each in found] == [(2, True), (1, False)]


def test_another_constant_that_spoils_nearly_as_many_ticks_as_it_puts_right_is_no_cause():
    found = Findings(lives(*[landing_divided_by_5()] * 3, *[published_trace()[:11]] * 2))
    assert (found.shared_causes, [each.count for each in found]) == ([], [3])


def test_runs_in_which_only_the_angle_lags_may_be_a_key_let_go_too():
    lagging = [REST, FIRST, SECOND, tick(4580, 16534, 6194), tick(4605, 24700, 8166), REST]
    assert any("3 of their 3 runs end" in each.cause.text for each in Findings(lives(*[lagging] * 3)) if each.cause)


@pytest.mark.parametrize("prefix", ["", "other_"])
def test_a_mismatch_of_either_cube_makes_a_recording_unclean(prefix):
    ticks = published_trace("other" if prefix else "normal")[:6]
    ticks[3]["speed"] += 7
    named = [{prefix + name: value for name, value in each.items() if name != "prisms"} for each in ticks]
    assert [report(judged(*each)).clean for each in (named[:3], named)] == [True, False]


def test_single_ticks_of_slowing_before_a_stop_are_no_key_let_go():
    found = Findings(lives(*[[*slowed(100)[:4], REST]] * 3))
    assert [(each.effect[:19], each.cause) for each in found] == [("speed, angle speed ", None)]


def test_a_situation_that_always_goes_wrong_is_set_apart_from_a_stray_tick_that_is_off_alike():
    found = Findings(lives(*[wrong_in_speed((10, 7))[:13]] * 3, wrong_in_speed((3, 7))[:8]))
    assert (found[0].situation.split()[0], [each.count for each in found]) == ("landing", [3, 1])


@needs_offline
def test_several_wrong_constants_are_each_blamed_for_their_own_ticks(tmp_path):
    settings = ("--set", "landing_divisor=5", "--set", "climb_divisor=3", "--set", "tipping_angle=48000")
    found, _ = compared(tmp_path, *settings, script="roll:6 climb roll:3 climb roll:2")
    blamed = {" ".join(each.cause.text.split()[:3]): each for each in found.findings}
    assert blamed.keys() == {"a landing divisor", "a climb divisor", "a tipping angle"}
    assert (blamed["a climb divisor"].situation, blamed["a climb divisor"].count) == ("landing of a climb", 2)


@needs_offline
def test_a_constant_that_puts_a_single_tick_right_is_no_shared_cause(tmp_path):
    settings = ("--set", "landing_divisor=5", "--set", "tipping_angle=50000")  # the first step has no angle near it
    found, _ = compared(tmp_path, *settings, script="roll:2")
    assert sorted(each.count for each in found.findings) == [1, 2]
    assert found.shared_causes == ["2 ticks fit a landing divisor of exactly 5, not 10"]


def test_an_effect_names_the_first_value_that_was_often_wrong_and_those_that_always_were():
    errors = Counter({State(-3, 9, 0, 0, 0): 1, State(0, 9, 5, 0, 0): 1})
    assert effect(errors) == "speed was 3 lower, and angle was 9 higher"
    errors[State(0, 9, 0, 0, 0)] += 1
    assert effect(errors) == "angle was 9 higher"


@needs_offline
def test_a_speed_that_only_shows_as_0_without_the_key_is_no_part_of_an_effect(tmp_path):
    script = "prism:5 press:6 coast"
    report, _ = compared(tmp_path, "--quirk", "prism-kick", "--let-go-speed", "zero", script=script)
    assert [each.effect for each in report.findings] == ["angle speed was 500 higher"]


@needs_offline
def test_a_stop_of_one_tick_after_a_fall_is_not_blamed_on_the_fall(tmp_path):
    report, _ = compared(tmp_path, "--stop-keeps", "1/2", script="roll:4 stop roll:4 fall stop roll")
    assert [each.rule.title for each in report.findings] == ["stopping"]


def test_a_report_gives_both_values_of_a_mismatch_and_only_the_reasons_that_occurred():
    ticks = wrong_in_speed((3, 7))
    player = report(judged(*ticks)).player
    assert ([each.fields for each in player.mismatches], player.reasons) == ([{"speed": (4587, 4580)}], {"standing": 1})


def test_a_constant_that_only_one_tick_bears_on_is_not_changed_to_explain_it():
    *flight, landing = published_trace(steps=0, climb=1)[:16]
    climb = [*flight, landing | {"angle_speed": 50097 // 10}]
    found = Findings(lives(climb, landing_divided_by_5(), landing_divided_by_5()))
    assert [(each.count, "explains it" in each.cause.text) for each in found] == [(2, True), (1, False)]
