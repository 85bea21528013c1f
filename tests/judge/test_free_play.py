"""The judge on varied play, held to the stand-in's own log."""

from collections import Counter
from itertools import cycle, product

import pytest

from companion import open_recording
from companion.judge.judge import NOTHING_KNOWN, judge
from companion.judge.session import Session
from companion.judge.verdicts import Verdict
from companion.sim import rules
from companion.sim.state import FIRST_HALF
from tests.paths import FIXTURES
from tests.standin.fixtures import ALTERNATIVES, EVERY_ALTERNATIVE, FREE_PLAY_ALTERNATIVES
from tests.standin.offline import needs_offline
from tests.standin.played import played
from tests.support.recordings import standin_fixture
from tests.support.truth import audit

NOTHING_SHOWS = ("--device", "pad", "--input-fields", "sticky")
SWITCHES = [("--device", "arrows"), ("--prism-count", "before"), *ALTERNATIVES, *FREE_PLAY_ALTERNATIVES]
NOT_COUNTED = ("stand", "resize", "fall", "hang", "sink")
RULES = {
    "start": (rules.START,),
    "turn": (rules.TURN, rules.START),
    "roll_on": (rules.ROLL_ON,),
    "let_go": (rules.LET_GO,),
    "finish": (rules.FINISH_STEP,),
    "fall_back": (rules.FALL_BACK, rules.ABANDON),
    "abandon": (rules.ABANDON,),
    "roll": (rules.ROLL, rules.CLIMB),
    "press_again": (rules.ROLL, rules.CLIMB),
}
"""By the log's name for a move, those that may explain it."""
OCCASIONS = {
    rules.TURN: ("turn",),
    rules.TURN_ANGLE_SPEED: ("turn",),
    rules.ROLL_ON: ("roll_on", "turn"),
    rules.STOP: ("start",),
    rules.PRESS_AGAIN: ("press_again",),
    rules.LET_GO: ("let_go",),
    rules.FALL_BACK: ("let_go", "fall_back"),
    rules.FINISH_STEP: ("finish",),
    rules.ABANDON: ("abandon",),
    rules.FALL_SPEED: ("fall",),
}


def misread(player, truth):
    """What the judge says of the cube beside its verdict, counted where the log says otherwise."""
    wrong = Counter()
    for at, line in enumerate(truth[1:], 1):
        judgement = player.judgement_at(at)
        ended_a_step = judgement.landed and judgement.phase is not FIRST_HALF
        wrong["half of a climb"] += judgement.belief.cube.phase != line["half"]
        wrong["prism"] += judgement.prism != line["prism"]
        wrong["landing"] += ended_a_step != line["landed"] and line["action"] != 0
        wrong["key in a hidden landing"] += line["landed"] and line["move"] == "roll" and not judgement.keys[0]
        wrong["no key"] += len(judgement.keys) != 1
        if judgement.verdict <= Verdict.MISMATCH:
            wrong["rule"] += judgement.rule not in RULES[line["move"]]
            wrong["key"] += bool(judgement.keys[0]) != bool(line["key"]) and line["move"] != "fall_back"
    return +wrong


def free_play(folder, ticks, *switches):
    return played(folder, "--script", f"level:300 free:{ticks}", "--dark-script", f"free:{ticks}", *switches)


def judged_share(player, truth):
    return player.judged()[[line["move"] not in NOT_COUNTED for line in truth]].mean()


@pytest.mark.parametrize("name", ["standin-free", "standin-free-pad"])
def test_recorded_free_play_raises_only_its_faults(name):
    found = audit(*standin_fixture(name))
    assert (found.false_alarms, found.unfound) == ([], [])
    assert judged_share(found.player, standin_fixture(name)[1]) >= 0.97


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
    assert judged_share(found.player, truth) >= 0.97
    # Near the angle-speed limit a tick is the same with the key as without.
    assert misread(found.player, truth) <= Counter(rule=3, key=3)


@needs_offline
@pytest.mark.parametrize("switches", [(), NOTHING_SHOWS, EVERY_ALTERNATIVE], ids=["keys", "nothing shows", "all"])
@pytest.mark.parametrize("trouble", ["--glitch-every 23", "--fault-every 7 --faults-on-resuming", "--skip 11:2"])
def test_glitches_gaps_and_faults_on_resuming(tmp_path, switches, trouble):
    found = audit(*free_play(tmp_path, 3000, *switches, *trouble.split()))
    assert (found.false_alarms, found.unfound) == ([], [])


@pytest.mark.parametrize("name", ["standin-free", "standin-free-pad"])
def test_a_rule_is_tried_on_its_own_occasions_and_on_no_others(name):
    path, truth = standin_fixture(name)
    player = Session.open(path).player
    tried = Counter(
        (trial.rule, line["move"]) for at, line in enumerate(truth) for trial in player.judgement_at(at).trials
    )
    moves = Counter(line["move"] for line in truth if line["action"] or not line["landed"])  # hidden landings aside
    assert {move for rule, move in tried if move not in OCCASIONS[rule]} == set()
    for rule in (rules.TURN, rules.PRESS_AGAIN, rules.LET_GO, rules.FINISH_STEP):
        assert tried[rule, OCCASIONS[rule][0]] >= 0.75 * moves[OCCASIONS[rule][0]] > 0
    # With no key to be seen, an abandoned step could as well have fallen back.
    assert tried[rules.ABANDON, "abandon"] >= (0.75 * moves["abandon"] if name == "standin-free" else 0)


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


@needs_offline
@pytest.mark.parametrize("back", ["retry", "last-checkpoint"])
def test_a_prism_that_is_never_counted_because_the_cube_was_put_back_is_no_mismatch(tmp_path, back):
    path, _ = played(
        tmp_path, "--script", f"checkpoint roll press:3 prism press:1 {back} roll", "--prism-count", "after"
    )
    player = Session.open(path).player
    assert (len(player.mismatches), player.prism[player.judged()].sum()) == (0, 1)


@needs_offline
def test_a_third_of_the_little_speed_that_a_tap_gains_is_still_put_down_to_the_stop(tmp_path):
    player = Session.open(played(tmp_path, "--script", "tap:1 stop:2 roll", "--stop-keeps", "1/3")[0]).player
    (at,) = player.missed.nonzero()[0]
    assert (player.judgement_at(at).verdict, player.judgement_at(at).errors.speed) == (Verdict.AFTER_A_STOP, 25 // 3)


@needs_offline
def test_a_start_inside_a_gap_may_have_kept_speed_from_before_the_stop(tmp_path):
    path, _ = played(tmp_path, "--script", "roll:2 stop:3-9 " * 30, "--stop-keeps", "1/2", "--skip", "7")
    player = Session.open(path).player
    across_a_gap = player.verdict[player.timeline.span > 1]
    assert (len(player.mismatches), Verdict.AFTER_A_STOP in across_a_gap) == (0, True)
