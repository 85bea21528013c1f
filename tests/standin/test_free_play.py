"""Long runs of free play: what is in them, where faults fall, and the recordings made of them."""

from collections import Counter
from itertools import pairwise

import pytest

from companion import open_recording
from tests.standin import harness
from tests.standin.fixtures import EVERY_ALTERNATIVE, FREE_PLAY
from tests.standin.offline import dumped, needs_offline
from tests.standin.played import played
from tests.support.recordings import VALUES, standin_fixture
from tests.support.truth import LOGGED

BOTH_CUBES = ("--script", "level:300 free:20000", "--dark-script", "free:30000")
COMMON_MOVES = {
    *("stand", "start", "roll", "turn", "press_again", "roll_on", "let_go", "finish", "fall_back", "abandon"),
    *("fall", "hang", "sink", "resize"),
}


@pytest.fixture(scope="module")
def truth(tmp_path_factory):
    return dumped(tmp_path_factory.mktemp("free"), *BOTH_CUBES).truth


@needs_offline
@pytest.mark.parametrize("cube", ["", "other_"])
def test_free_play_has_every_move_and_seldom_hangs(truth, cube):
    counts = Counter(row[cube + "move"] for row in truth)
    assert counts.keys() == {*COMMON_MOVES, "slip_back"}
    assert counts["hang"] + counts["sink"] < 0.05 * len(truth)
    assert 20000 <= len(truth) < 20500


@needs_offline
def test_free_play_has_prisms_at_any_moment_deaths_and_the_minicube(truth):
    assert {row["move"] for row in truth if row["prism"]} >= {"roll", "let_go", "stand", "fall"}
    assert {row["half"] for row in truth if row["prism"]} == {0, 1, 2}
    assert truth[-1]["deaths"] > 0
    assert {row["move"] for row in truth if row["size"] == 3} >= {"roll", "turn", "let_go", "fall"}


@needs_offline
@pytest.mark.parametrize("cube", ["", "other_"])
def test_without_the_steps_key_only_gravity_acts(truth, cube):
    checked = 0
    for before, row in pairwise(truth):
        speed, angle, angle_speed = (before[cube + name] for name in VALUES[:3])
        same_half = row[cube + "half"] == before[cube + "half"] and not row[cube + "landed"]
        if row[cube + "move"] in ("let_go", "finish") and same_half and angle_speed:
            angle_speed += 2457 if angle >= 57344 and row[cube + "half"] != 1 else -2457
            assert [row[cube + name] for name in VALUES[:3]] == [speed, angle + angle_speed, angle_speed]
            checked += 1
    assert checked > 500


@needs_offline
def test_the_seed_decides_the_play(tmp_path):
    first, again, other = (dumped(tmp_path, "--script", "free:500", "--seed", seed).truth for seed in (1, 1, 2))
    assert first == again != other


@needs_offline
@pytest.mark.parametrize("kind", ["--fault-every", "--glitch-every"])
@pytest.mark.parametrize(
    ("switches", "moves"), [((), {"roll"}), (("--faults-on-resuming",), {"roll", "press_again", "roll_on"})]
)
def test_faults_fall_only_where_the_key_is_held_and_the_published_rules_apply(tmp_path, kind, switches, moves):
    rows = dumped(tmp_path, "--script", "free:10000", kind, 17, "--quirk", "prism-kick", *switches).truth
    faults = [(before, row) for before, row in pairwise(rows) if row["fault"]]
    assert {row["move"] for _, row in faults} == moves
    assert {row["fault"] for _, row in faults} == set(VALUES)
    assert all(row["key"] and not (row["prism"] or before["prism"] or row["quirk"]) for before, row in faults)
    assert len(faults) > 0.8 * len(rows) / 17


@needs_offline
@pytest.mark.parametrize("count_moves", ["with", "before", "after"])
def test_a_fault_that_is_due_at_a_prism_waits_until_nothing_else_could_explain_it(tmp_path, count_moves):
    rows = dumped(tmp_path, "--script", "prism:3 roll:2", "--prism-count", count_moves, "--fault", "15:speed:9").truth
    collected = next(row["tick"] for row in rows if row["prism"])
    assert [row["tick"] for row in rows if row["fault"]] == [collected + 2]


@harness.needs_standin
def test_offline_it_plays_as_it_does_in_memory(tmp_path):
    switches = (*BOTH_CUBES, *EVERY_ALTERNATIVE, "--ticks", 1500, "--fault-every", 37)
    with harness.StandIn(tmp_path, "--hz", 20_000, *switches) as game:
        game.wait()
    untimed = {"hidden": 0, "written_ns": 0}
    assert [row | untimed for row in dumped(tmp_path, *switches).truth] == [row | untimed for row in game.truth()]


def assert_holds(path, truth):
    recording = open_recording(path)
    columns = recording.columns()
    assert recording.simulated
    for name in ("tick", *LOGGED):
        assert columns[name].tolist() == [row[name] for row in truth if not row["hidden"]], name
    return columns


@needs_offline
def test_a_played_recording_holds_what_the_log_says(tmp_path):
    path, truth = played(tmp_path, *BOTH_CUBES, "--ticks", 1000, "--skip", "300:2")
    columns = assert_holds(path, truth)
    assert [row["tick"] for row in truth if row["hidden"]] == [300, 301, 600, 601, 900, 901]
    held = [row["key"] for row in truth if not row["hidden"]]
    assert {down for down, key in zip(columns["key_d"].tolist(), held, strict=True) if key == 4} == {1}


@pytest.mark.parametrize("name", FREE_PLAY)
def test_a_fixture_holds_what_its_log_says(name):
    path, truth = standin_fixture(name)
    assert_holds(path, truth)
    assert {row["move"] for row in truth} >= COMMON_MOVES
