"""The judge on varied play, held to the stand-in's own log."""

from itertools import cycle, product

import pytest

from companion import open_recording
from companion.judge.judge import NOTHING_KNOWN, judge
from companion.judge.session import Session
from companion.judge.verdicts import Verdict
from tests.paths import FIXTURES
from tests.standin.fixtures import ALTERNATIVES, EVERY_ALTERNATIVE, FREE_PLAY_ALTERNATIVES
from tests.standin.offline import needs_offline
from tests.standin.played import played
from tests.support.recordings import standin_fixture
from tests.support.truth import audit

NOTHING_SHOWS = ("--device", "pad", "--input-fields", "sticky")
SWITCHES = [("--device", "arrows"), ("--prism-count", "before"), *ALTERNATIVES, *FREE_PLAY_ALTERNATIVES]
NOT_COUNTED = ("stand", "resize", "fall", "hang", "sink")


def free_play(folder, ticks, *switches):
    return played(folder, "--script", f"level:300 free:{ticks}", "--dark-script", f"free:{ticks}", *switches)


def judged_share(path, truth):
    verdicts = dict(zip(*open_recording(path).columns("tick", "verdict").values(), strict=True))
    moving = [verdicts[line["tick"]] for line in truth if line["move"] not in NOT_COUNTED]
    return 1 - moving.count("unmodelled") / len(moving)


@pytest.mark.parametrize("name", ["standin-free", "standin-free-pad"])
def test_recorded_free_play_raises_only_its_faults(name):
    found = audit(*standin_fixture(name))
    assert (found.false_alarms, found.unfound) == ([], [])
    assert judged_share(*standin_fixture(name)) >= 0.97


@needs_offline
@pytest.mark.parametrize(
    ("switches", "device"),
    [*zip(SWITCHES, cycle([(), NOTHING_SHOWS])), *product([(), EVERY_ALTERNATIVE], [(), NOTHING_SHOWS])],
    ids=lambda each: " ".join(each)[:30],
)
def test_under_each_switch_every_fault_is_found_at_its_tick_and_nothing_else(tmp_path, switches, device):
    seed = len(" ".join((*switches, *device)))  # any will do; this one varies the play
    path, truth = free_play(tmp_path, 2500, *switches, *device, "--fault-every", 29, "--seed", seed)
    found = audit(path, truth)
    assert (found.false_alarms, found.unfound, len(found.faults) > 50) == ([], [], True)
    assert judged_share(path, truth) >= 0.97


@needs_offline
@pytest.mark.parametrize("switches", [(), NOTHING_SHOWS, EVERY_ALTERNATIVE], ids=["keys", "nothing shows", "all"])
@pytest.mark.parametrize("trouble", ["--glitch-every 23", "--fault-every 7 --faults-on-resuming", "--skip 11:2"])
def test_glitches_gaps_and_faults_on_resuming(tmp_path, switches, trouble):
    found = audit(*free_play(tmp_path, 3000, *switches, *trouble.split()))
    assert (found.false_alarms, found.unfound) == ([], [])


@pytest.mark.parametrize(
    ("move", "rules"),
    [
        ("start", {"starting"}),
        ("turn", {"turning", "starting"}),  # the second after a fall
        ("roll_on", {"rolling on after a fall"}),
        ("let_go", {"letting go"}),
        ("finish", {"finishing a step"}),
        ("fall_back", {"falling back"}),
        ("abandon", {"abandoning a step"}),
        ("roll", {"rolling", "climbing"}),
    ],
)
def test_a_match_names_the_rule_that_the_standin_followed(move, rules):
    path, truth = standin_fixture("standin-free")
    columns = open_recording(path).columns("rule", "verdict").values()
    named = [
        rule for line, rule, verdict in zip(truth, *columns, strict=True) if (line["move"], verdict) == (move, "match")
    ]
    # Near the angle-speed limit a tick is the same with the key as without.
    assert sum(rule in rules for rule in named) >= 0.9 * len(named) > 0


def test_hanging_and_sinking_are_unmodelled_even_if_no_key_shows():
    path, truth = standin_fixture("standin-free-pad")
    reasons = open_recording(path).columns("reason")["reason"]
    on_a_wall = {reason for line, reason in zip(truth, reasons, strict=True) if line["move"] in ("hang", "sink")}
    assert on_a_wall - {"standing"} == {"hanging on a wall", "sinking down a wall"}


@pytest.mark.parametrize("name", ["standin-free", "standin-free-pad", "contrary/all-at-once"])
def test_remembering_like_ticks_changes_no_judgement(name):
    session = Session.open(FIXTURES / f"{name}.edgerec")
    for comparison in (session.player, session.other):
        belief, old = NOTHING_KNOWN, comparison.tick_at(0)
        for index in range(len(comparison)):
            new = comparison.tick_at(index)
            judgement = judge(old, new, belief, other=comparison.other)
            assert judgement == comparison.judgement_at(index)
            belief, old = judgement.belief, new


@needs_offline
def test_an_edging_flag_in_an_ordinary_climb_hides_no_fault(tmp_path):
    path, truth = played(tmp_path, "--script", "roll climb:60", "--edging", "climbs", "--fault-every", 9)
    found = audit(path, truth)
    assert (found.unfound, len(found.faults) > 30) == ([], True)


@needs_offline
def test_live_a_prism_that_is_counted_late_is_never_shown_as_a_mismatch(tmp_path):
    whole = Session.open(played(tmp_path, "--script", "roll:2 prism roll:2", "--prism-count", "after")[0])
    live, waiting = Session(type(whole.timeline)(whole.timeline.description)), []
    for index in range(len(whole)):
        live.take(waiting, row := whole.timeline.ticks.raw(index))
        waiting = [row]
        assert Verdict.MISMATCH not in live.player.verdict
    assert live.player.prism.sum() == 1
