"""What `play` makes of a user's rule, the judge and the parallel simulation must make of it too."""

import csv
import io

import pytest

from companion import open_recording, simulate
from companion.sim import rules
from companion.sim.model_file import load_model
from tests.standin.course import ROUTES, on_course, write_course
from tests.standin.offline import needs_offline
from tests.standin.played import played
from tests.support.commands import run
from tests.support.evidence import gathered

TOUR = "east 8 steps, south 1 step, let go, west 3 steps, let go"
TURNS = "south 4 steps, east 4 steps, south 1 step, east 1 step, north 2 steps"
MINI = "north 1 step, east 15 steps"
WALL = "west 40, let go, wait 3, west 8, let go, wait 3"
A_TURN_KEEPS_SPEED = {
    "speed": "predicted_speed - start_speed + prev(speed)",
    "angle_speed": "speed - gravity",
    "angle": "start_angle + angle_speed",
}


def model_file(folder, when, **formulas):
    lines = [f"{name} = '{text}'" for name, text in {"when": when, **formulas}.items()]
    (folder / "model.toml").write_text("\n".join(["[[rule]]", *lines]), "utf-8")
    return folder / "model.toml"


def play(folder, keys, *options):
    return list(csv.DictReader(io.StringIO(run("play", write_course(folder), "--keys", keys, *options).stdout)))


@pytest.mark.parametrize(
    ("keys", "when", "formulas"),
    [
        (TOUR, "prism_boost_timer == 100", {"speed": "8192"}),
        (TOUR, "diff(prism_boost_timer) > 0", {"angle_speed": "predicted_angle_speed + 500"}),
        (TOUR, 'reason == "after a stop"', {"speed": "predicted_speed + 200"}),
        (TURNS, 'move == "turning"', A_TURN_KEEPS_SPEED),  # which the judge accepts even without the rule
        (MINI, "size == 3", {"speed": "predicted_speed - 100"}),  # which near the limit passes for letting go
        (WALL, 'move == "sinking"', {"speed": "prev(speed) - 100"}),
        (WALL, 'move == "let go"', {"speed": "prev(speed) - 100"}),
        (WALL, 'move == "standing"', {"steps_since_last_prism": "prev(steps_since_last_prism) + 1"}),
    ],
)
def test_a_game_that_plays_by_a_rule_agrees_with_that_rule(tmp_path, keys, when, formulas):
    model, path = model_file(tmp_path, when, **formulas), tmp_path / "played.edgerec"
    assert play(tmp_path, keys, "--model", model) != play(tmp_path, keys)
    play(tmp_path, keys, "--model", model, "-o", path)
    recording = open_recording(path, model=model)
    report = recording.compare()
    (tally,) = report.your_rules
    assert (report.findings, recording.sync(tmp_path).partings, tally.matched + tally.unmodelled > 0) == ([], [], True)


def test_what_a_rule_gives_already_is_not_taken_up_as_an_alternative_too(tmp_path):
    model, path = model_file(tmp_path, 'move == "turning"', **A_TURN_KEEPS_SPEED), tmp_path / "played.edgerec"
    play(tmp_path, TURNS, "--model", model, "-o", path)
    run("evidence", path, "--write-model", tmp_path / "with.toml", "--model", model)
    run("evidence", path, "--write-model", tmp_path / "without.toml")
    choices = [load_model(tmp_path / name).choices for name in ("with.toml", "without.toml")]
    assert choices == [(), (("turning", "keeps speed"),)]


@pytest.mark.parametrize(("title", "speeds"), [("starting", [4730, 4755]), ("rolling", [4530, 4755])])
def test_the_first_tick_from_rest_is_a_start_in_every_simulation(tmp_path, title, speeds):
    model = model_file(tmp_path, f'rule == "{title}"', speed="predicted_speed + 200")
    assert simulate(2, model=model)["speed"].tolist() == speeds
    assert [int(row["speed"]) for row in play(tmp_path, "south 2", "--model", model) if row["key"]] == speeds


@needs_offline
def test_a_parting_that_a_wrong_rule_causes_is_not_blamed_on_a_published_one(tmp_path):
    write_course(tmp_path)
    path, _ = played(tmp_path, *on_course(ROUTES["ledges"]))
    model = model_file(tmp_path, "action == 2 and angle == 0", speed="predicted_speed - 300")
    assert {each.rule for each in open_recording(path, model=model).sync(tmp_path).partings} == {rules.YOURS}
    records = gathered(path, levels=tmp_path, model=load_model(model)).records
    assert ([rule for rule in records if records[rule].failed], records[rules.CLIMB].held > 30) == ([rules.YOURS], True)


def test_another_start_speed_is_not_blamed_on_a_wall(tmp_path):
    (tmp_path / "model.toml").write_text("start_speed = 4800", "utf-8")
    play(tmp_path, "south 1 step", "--model", tmp_path / "model.toml", "-o", tmp_path / "played.edgerec")
    assert [each.rule for each in open_recording(tmp_path / "played.edgerec").sync(tmp_path).partings] == [rules.START]


def test_sinking_from_halfway_up_a_high_wall_is_no_failure_of_letting_go(tmp_path):
    rows = play(tmp_path, "west 8, let go", "-o", tmp_path / "played.edgerec")
    assert sum(row["angle_speed"] == "-8192" for row in rows) > 3
    assert open_recording(tmp_path / "played.edgerec").compare().failed_rules == []


@pytest.mark.parametrize(
    ("alternative", "keys"),
    [
        ('"abandoning a step" = "begins the new step at once"', "south 3, east 3, south 4 steps"),
        ('"abandoning a step" = "begins the new step at once"', "south 3, west 30"),
        ('"falling back" = "is at rest at once"', "west 5, wait 5"),
    ],
)
def test_a_game_that_plays_by_an_alternative_agrees_with_that_alternative(tmp_path, alternative, keys):
    model, path = tmp_path / "model.toml", tmp_path / "played.edgerec"
    model.write_text(f"[alternatives]\n{alternative}", "utf-8")
    assert play(tmp_path, keys, "--model", model, "-o", path) != play(tmp_path, keys)
    recording = open_recording(path, model=model)
    assert (recording.compare().failed_rules, recording.sync(tmp_path).partings) == ([], [])
