"""Evidence from varied play, held to the stand-in's switches and its log."""

import pytest

from companion.evidence.gather import NamedRecording, gather
from companion.sim.constants import PUBLISHED
from companion.sim.rules import Rule
from tests.standin.fixtures import EVERY_ALTERNATIVE, SHIFTED
from tests.standin.offline import needs_offline
from tests.standin.played import played

pytestmark = needs_offline
NOTHING_SHOWS = ("--device", "pad", "--input-fields", "sticky")


def evidence(folder, *switches, script="free:5000"):
    path, truth = played(folder, "--script", script, *switches)
    return gather([NamedRecording.of_file(path)]), truth


@pytest.mark.parametrize("switches", [(), NOTHING_SHOWS, EVERY_ALTERNATIVE], ids=["keys", "nothing shows", "all"])
@pytest.mark.parametrize("script", ["free:5000", "hang:20 stop " * 5, "tap:3 stop tap:7 stop " * 9])
def test_no_published_constant_is_denied(tmp_path, switches, script):
    found, _ = evidence(tmp_path, *switches, script=script)
    assert [name for name, each in found.constants.items() if each.consistent is False] == []
    assert (found.best, found.unexplained) == (PUBLISHED, [])


@pytest.mark.parametrize("switches", [(), NOTHING_SHOWS], ids=["keys", "nothing shows"])
def test_shifted_constants_are_found_in_free_play(tmp_path, switches):
    settings = [word for name, value in SHIFTED.items() for word in ("--set", f"{name}={value}")]
    found, _ = evidence(tmp_path, *switches, *settings, script="free:20000")
    assert {name: found.constants[name].nearest(value) for name, value in SHIFTED.items()} == SHIFTED
    assert [name for name in SHIFTED if found.constants[name].consistent] == []


def test_each_inferred_rule_holds_as_often_as_the_standin_followed_it(tmp_path):
    script = (
        "roll:2 turn roll:2 fall roll:2 fall:2 roll press:3 turn roll stop press:8 turn roll stop tap:2 hang stop " * 3
    )
    found, _ = evidence(tmp_path, script=script)
    assert [rule for rule, record in found.rules.items() if record.failed or not record.held] == []
    assert found.rules[Rule.ROLL_ON].phrase() == "held in 6 of 6 rolls on after a fall"
    for rule in (Rule.SHORT_DROP, Rule.LONG_DROP, Rule.ABANDON, Rule.FALL_BACK, Rule.HANG, Rule.SINK):
        assert found.rules[rule].held == 3, rule


@pytest.mark.parametrize(
    ("switch", "rule"),
    [
        ("--turn-speed kept", Rule.TURN),
        ("--turn-angle-speed kept", Rule.TURN_ANGLE_SPEED),
        ("--drop 6", Rule.SHORT_DROP),
    ],
)
def test_a_rule_that_the_game_does_not_follow_never_holds(tmp_path, switch, rule):
    found, _ = evidence(tmp_path, *switch.split())
    assert [each for each, record in found.rules.items() if record.failed] == [rule]
    assert found.rules[rule].held == 0


@pytest.mark.parametrize(
    ("switch", "question", "usual", "other"),
    [
        ("--prism-count before", "prism_count", "with the cube's fields", "a tick before them"),
        ("--prism-count after", "prism_count", "with the cube's fields", "a tick after them"),
        ("--let-go-speed zero", "speed_when_let_go", "it is kept", "it is 0"),
        ("--fall-speed zero", "speed_in_a_fall", "it is kept", "it is 0"),
        ("--turn-speed kept", "turn_speed", "it is reset", "it is kept"),
        ("--turn-angle-speed kept", "turn_angle_speed", "it is reset", "it is kept"),
    ],
)
def test_each_open_question_gets_the_answer_that_the_game_showed(tmp_path, switch, question, usual, other):
    for switches, answer in (((), usual), (switch.split(), other)):
        assert evidence(tmp_path, *switches, script="free:3000")[0].behaviours[question].seen == [answer]
