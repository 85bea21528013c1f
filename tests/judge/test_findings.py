"""Rules that nobody described, made up in the stand-in, and what is said of them."""

import pytest

from companion import open_recording
from companion.judge.findings import findings
from companion.judge.session import Session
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
    assert finding.ticks == [line["tick"] for line in truth if line["quirk"] and line["rolling"]]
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
    assert [each.cause.constant for each in report.findings] == [setting.partition("=")[0]]


@needs_offline
def test_a_turn_off_the_inferred_rule_is_counted_under_it_and_is_no_mismatch(tmp_path):
    report, _ = compared(tmp_path, "--quirk", "turn-half", script="roll:4 turn " * 7 + "roll")
    assert report.clean
    assert [(each.rule.title, each.phrase()) for each in report.failed_rules] == [("turning", "held in 0 of 7 turns")]


def test_a_cause_is_stated_only_if_it_explains_every_tick():
    def cause(*changes):
        ticks = published_trace()[:30]
        for at, change in changes:
            ticks[at]["speed"] += change
        (finding,) = findings(Session(timeline_of(rows_of(ticks))))
        return finding.cause

    assert cause((3, 20), (14, 20)).constant == "acceleration_22"
    assert cause((3, 20), (14, -900)) is None


def test_the_findings_hold_every_mismatch_once():
    report = open_recording(standin_fixture("standin-free")[0]).compare()
    faults = [line["tick"] for line in standin_fixture("standin-free")[1] if line["fault"]]
    assert sorted(tick for each in report.findings for tick in each.ticks) == faults


def test_compare_leads_with_the_findings():
    lines = run("compare", standin_fixture("version-1")[0], code=1).stdout.splitlines()
    assert (lines[0][:27], lines[2][:3]) == ("This recording is simulated", "In ")
