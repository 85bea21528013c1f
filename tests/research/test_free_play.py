"""Evidence from varied play, held to the stand-in's switches and its log."""

import pytest

from companion import open_recording
from companion.sim import rules
from companion.sim.constants import PUBLISHED, Constants
from companion.sim.model import Model
from companion.sim.model_file import load_model
from tests.standin.fixtures import EVERY_ALTERNATIVE, SHIFTED
from tests.standin.offline import needs_offline
from tests.standin.played import played
from tests.support.commands import run
from tests.support.evidence import gathered

pytestmark = needs_offline
ITS_OWN_WAYS = {rules.HANG_VALUES, rules.LONG_DROP}
"""Where the specification is silent, the stand-in guesses otherwise than we do."""
NOTHING_SHOWS = ("--device", "pad", "--input-fields", "sticky")


def evidence(folder, *switches, script="free:5000"):
    path, truth = played(folder, "--script", script, *switches)
    return gathered(path), truth


@pytest.mark.parametrize("switches", [(), NOTHING_SHOWS, EVERY_ALTERNATIVE], ids=["keys", "nothing shows", "all"])
@pytest.mark.parametrize("script", ["free:5000", "hang:20 stop " * 5, "tap:3 stop tap:7 stop " * 9])
def test_no_published_constant_is_denied(tmp_path, switches, script):
    found, _ = evidence(tmp_path, *switches, script=script)
    assert [name for name, each in found.constants.items() if each.consistent is False] == []
    assert (found.best.constants, found.unexplained) == (PUBLISHED, [])


def test_shifted_constants_are_found_in_free_play_even_if_no_key_shows(tmp_path):
    settings = [word for name, value in SHIFTED.items() for word in ("--set", f"{name}={value}")]
    found, _ = evidence(tmp_path, *NOTHING_SHOWS, *settings, script="free:8000")
    assert {name: found.constants[name].nearest(value) for name, value in SHIFTED.items()} == SHIFTED
    assert [name for name in SHIFTED if found.constants[name].consistent] == []


def test_each_inferred_rule_holds_as_often_as_the_standin_followed_it(tmp_path):
    script = (
        "roll:2 turn roll:2 fall roll:2 fall:2 roll press:3 turn roll stop press:8 turn roll stop tap:2 hang stop " * 3
    )
    found, _ = evidence(tmp_path, script=script)
    assert [rule for rule, record in found.records.items() if record.failed] == [rules.HANG_VALUES]  # its hang wobbles
    assert found.records[rules.ROLL_ON].phrase() == "held in 6 of 6 rolls on after a fall"
    for rule in (rules.SHORT_DROP, rules.LONG_DROP, rules.ABANDON, rules.FALL_BACK, rules.SINK):
        assert found.records[rule].held == 3, rule


@pytest.mark.parametrize("switches", [(), NOTHING_SHOWS, ("--abandon", "2")], ids=["keys", "nothing shows", "slowly"])
def test_a_hang_that_another_key_ends_says_nothing_of_sinking(tmp_path, switches):
    script = "wall press:30 ne roll:2 stop:3 wall press:30 stop:2 back roll:2 stop:3 wall press:30 stop:30"
    record = evidence(tmp_path, *switches, script=script)[0].records[rules.SINK]
    assert (record.held, record.failed) == (1, 0)


@pytest.mark.parametrize(
    ("script", "switches"),
    [
        ("wall press:11 ne press stop:3", ""),
        ("wall press:27 retry", ""),
        ("roll:2 last-checkpoint roll:2", ""),
        ("press:4 last-checkpoint press:8", ""),
        ("block roll:2 last-checkpoint last-checkpoint coast", ""),
        ("roll:3 checkpoint last-checkpoint roll:3", ""),
        ("prism:2 press:3 retry", "--prism-count after"),
        ("shrink roll:4 climb edge:10", ""),
        ("shrink edge:3 climb turn edge:4", "--second-half 1"),
        ("prism reverse prism roll:4", "--idle-boost waits --prism-count before"),
        ("prism:5 grow prism:1 rollback", "--idle-boost waits --prism-count before --first-tick start"),
        ("roll:4 prism:5 fall:3 reverse prism:0 reverse", "--idle-boost waits"),
        ("wall roll fall:2", "--skip 12:1"),
        ("roll fall:2 roll", "--fall-action 1 --fall-speed zero"),
        ("press nw roll:3 coast fall press:3", "--skip 13:3"),
        ("roll:3 fall:3 roll", "--skip 12:3 --fall-speed zero"),
        ("prism roll die prism:3 press:13 stop:12 prism roll:2", "--first-tick start --idle-boost waits"),
        ("prism:3 stop:7 prism roll", "--idle-boost waits --prism-count after"),
    ],
)
def test_what_a_gap_a_respawn_or_a_habit_hides_fails_no_rule(tmp_path, script, switches):
    path, _ = played(tmp_path, "--script", script, *switches.split())
    assert {rule for rule, record in gathered(path).records.items() if record.failed} <= ITS_OWN_WAYS
    assert open_recording(path).compare().findings == []


def test_a_prism_in_a_tick_that_is_wrong_anyway_adds_nothing_to_the_finding(tmp_path):
    path, _ = played(tmp_path, "--script", "block press:12 prism:4 coast stop:2", "--quirk", "climb-landing")
    assert [each.effect for each in open_recording(path).compare().findings] == ["speed was 300 lower"]


def test_going_back_from_the_pause_menu_is_told_from_a_death(tmp_path):
    found, _ = evidence(tmp_path, script="roll checkpoint roll:3 last-checkpoint roll:3 die roll")
    assert found.records[rules.LAST_CHECKPOINT].tally(lambda each: [each.remark]) == {"no death was counted": 1}


@pytest.mark.parametrize(
    ("switch", "rule"),
    [
        ("--turn-speed kept", rules.TURN),
        ("--turn-angle-speed kept", rules.TURN_ANGLE_SPEED),
        ("--drop 6", rules.SHORT_DROP),
    ],
)
def test_a_rule_that_the_game_does_not_follow_never_holds(tmp_path, switch, rule):
    found, _ = evidence(tmp_path, *switch.split())
    assert {each for each, record in found.records.items() if record.failed} - ITS_OWN_WAYS == {rule}
    assert found.records[rule].held == 0


@pytest.fixture(scope="module")
def usual_game(tmp_path_factory):
    return evidence(tmp_path_factory.mktemp("usual"), script="free:3000")[0]


@pytest.mark.parametrize(
    ("switch", "question", "usual", "other"),
    [
        ("--prism-count before", "prism_count", "with the cube's fields", "a tick before them"),
        ("--prism-count after", "prism_count", "with the cube's fields", "a tick after them"),
        ("--let-go-speed zero", "speed_when_let_go", "it is kept", "it is 0"),
        ("--fall-speed zero", "speed_in_a_fall", "it is kept", "it is 0"),
        ("--turn-speed kept", "turn", "resets speed", "keeps speed"),
        ("--turn-angle-speed kept", "turn_angle_speed", "is reset", "is kept"),
    ],
)
def test_each_open_question_gets_the_answer_that_the_game_showed(tmp_path, usual_game, switch, question, usual, other):
    found, _ = evidence(tmp_path, *switch.split(), script="free:3000")
    assert [each.behaviours[question].seen[0] for each in (usual_game, found)] == [usual, other]


@pytest.mark.parametrize(
    ("switches", "changes"),
    [
        ("--turn-keeps 1/2", {"choices": (("turning", "keeps half of the speed gained"),)}),
        (
            "--turn-speed kept --drop 7",
            {"choices": (("turning", "keeps speed"),), "drop_ticks": ((1, 7), (2, 9), (3, 10))},
        ),
        ("--resize 5", {"resize_ticks": 5}),
        # The wrong constant hides the alternative, until the play is gone through again.
        (
            "--turn-keeps 1/2 --set gravity=2400",
            {"constants": Constants(gravity=2400), "choices": (("turning", "keeps half of the speed gained"),)},
        ),
    ],
)
def test_the_written_model_is_the_games_and_explains_play_that_it_never_saw(tmp_path, switches, changes):
    scripts = (
        "roll:2 turn roll:4 fall:1 roll turn roll fall:2 roll fall:3 stop shrink",
        "prism roll:9 turn roll fall:1 stop shrink roll",
    )
    first, second = (played(tmp_path, "--script", f"{script} stop:20", *switches.split())[0] for script in scripts)
    run("evidence", first, "--write-model", tmp_path / "fit.toml")
    assert load_model(tmp_path / "fit.toml") == Model(**changes)
    before, after = (open_recording(second, model=each).compare() for each in (None, tmp_path / "fit.toml"))
    assert (bool(before.failed_rules), after.failed_rules, after.findings) == (True, [], [])


@pytest.mark.parametrize("quirk", ["climb-landing", "mini-landing", "prism-kick", "turn-half"])
def test_a_rule_that_nobody_listed_is_not_taken_for_another_constant(tmp_path, quirk):
    found, _ = evidence(tmp_path, "--quirk", quirk, script="prism roll:5 climb:3 " * 6 + "free:4000")
    assert [name for name, each in found.constants.items() if each.consistent is False] == []


@pytest.mark.parametrize(
    ("switches", "failed"),
    [
        ("--turn-keeps 1/3", {rules.TURN}),
        ("--stop-keeps 1/3", {rules.STOP}),
        ("--fall-keeps 1/3", {rules.FALL_SPEED}),
        ("--coasting 250", {rules.LET_GO, rules.FINISH_STEP}),
        ("--coasting 900 --short-taps 3", {rules.LET_GO, rules.FINISH_STEP}),
        ("--two-updates 40", set()),
        ("--hang-bounce 3000", set()),
        ("--fall-action 1", set()),
        ("--roll-back mirrored", {rules.LET_GO}),
        ("--fall-action 1 --fall-keeps 1/3", {rules.FALL_SPEED}),
    ],
)
def test_a_game_that_breaks_only_our_guesses_has_findings_of_those_and_no_mismatch(tmp_path, switches, failed):
    path, _ = played(tmp_path, "--script", "free:4000", *switches.split())
    report = open_recording(path).compare()
    assert ({finding.rule for finding in report.findings}, report.clean) == (failed, True)
    assert gathered(path).best.constants == PUBLISHED


def test_a_stop_that_keeps_speed_only_straight_on_is_taken_up_as_that(tmp_path):
    found, _ = evidence(tmp_path, "--stop-keeps", "1", script="free:3000")
    assert found.best.choices == (("stopping", "keeps speed only straight on"),)
    assert (found.records[rules.STOP].neither, found.records[rules.STOP].failed > 30) == (0, True)


@pytest.mark.parametrize("timing", ["before", "after"])
def test_a_prism_just_after_a_landing_tells_the_length_of_the_boost(tmp_path, timing):
    found, _ = evidence(tmp_path, "--set", "boost_length=80", "--prism", timing, script="roll:2 prism roll:2")
    assert found.constants["boost_length"].phrase() == "exactly 80"
