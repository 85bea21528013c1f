"""A rule is hidden in the stand-in. What is suggested from one recording must explain another."""

import numpy as np
import pytest

import companion
from companion.research.suggesting.formulas import Term, find_formula
from tests.standin.course import ROUTES, on_course, write_course
from tests.standin.offline import needs_offline
from tests.standin.played import played
from tests.support.commands import refusal, run
from tests.support.recordings import published_trace, rows_of, write


@needs_offline
@pytest.mark.parametrize("quirk", ["climb-landing", "mini-landing", "prism-kick"])
def test_the_suggested_rule_explains_play_that_it_never_saw(tmp_path, quirk):
    (first, _), (second, _) = (played(tmp_path, "--script", "free:5000", "--quirk", quirk, "--seed", n) for n in "12")
    rules = tmp_path / "rules.toml"
    rules.write_text(run("suggest", first).stdout, "utf-8")
    reports = [companion.open_recording(second, model=each).compare() for each in (None, rules)]
    (before, after), (finding,) = (each.player for each in reports), reports[0].findings
    assert before.mismatched > 10
    assert (after.mismatched, after.matched) == (0, before.matched + len(finding.ticks))


@needs_offline
@pytest.mark.parametrize(
    "game",
    [
        "--turn-keeps 1/3",
        "--turn-keeps 1/3 --let-go-speed zero",
        "--fall-keeps 1/2",
        "--fall-keeps 1/2 --fall-speed zero",
    ],
)
def test_with_the_suggested_rule_the_simulation_keeps_in_step_with_that_game(tmp_path, game):
    # Turns after a key was let go and into a climb, falls off a ledge, and a retry in mid-roll.
    lap = "stop:30 sw roll se roll:{} press:8 ne roll retry stop:30 sw roll se roll ne roll se roll:{} retry"
    script = " ".join(lap.format(6 + number % 2, 5 + number % 3) for number in range(10)) + " " + ROUTES["ledges"]
    write_course(tmp_path)
    path, _ = played(tmp_path, *on_course(script), *game.split())
    (tmp_path / "rules.toml").write_text(run("suggest", path, "--finding", 1).stdout, "utf-8")
    before, after = (companion.open_recording(path, model=each) for each in (None, tmp_path / "rules.toml"))
    assert len(before.sync(tmp_path).partings) > 5
    assert (after.compare().findings, after.sync(tmp_path).partings) == ([], [])


@needs_offline
def test_a_rule_about_landings_covers_those_with_the_key_let_go(tmp_path):
    script = "shrink" + " roll:3 stop:2 press:3 coast roll press:3 coast tap:2 stop:2" * 6
    path, truth = played(tmp_path, "--script", script, "--quirk", "mini-landing")
    suggestion = companion.open_recording(path).suggest()
    assert suggestion.fitted + suggestion.held_out == sum(bool(line["quirk"]) for line in truth)


@pytest.mark.parametrize(
    ("counts", "uncovered"),
    [((30, 30, 31), 1), ((30, 30, 31, 30, 30, 37), 2), ((30, 30, 31, 30, 30, 37, 30, 30, 34), 3)],
)
def test_a_rule_leaves_out_a_value_that_is_wrong_only_now_and_then(tmp_path, counts, uncovered):
    rest, first = published_trace()[:2]
    ticks = [rest, rest, first | {"speed": first["speed"] + 5}] * 60
    for at, steps in enumerate(counts):  # in these starts the count of steps is wrong too
        ticks[at] = ticks[at] | {"steps_since_last_prism": steps}
    found = companion.open_recording(write(tmp_path / "a.edgerec", rows_of(ticks))).suggest(1)
    assert (list(dict(found.rule.formulas)), found.uncovered) == (["speed"], uncovered)


@needs_offline
def test_a_rule_is_suggested_for_a_kind_of_unmodelled_tick(tmp_path):
    path, truth = played(tmp_path, "--script", "free:6000", "--quirk", "turn-half")
    suggestion = companion.open_recording(path).suggest(reason="turning")
    assert dict(suggestion.rule.formulas)["speed"].text.startswith("prev(speed) // 2 + ")
    (tmp_path / "rules.toml").write_text(suggestion.as_json()["toml"], "utf-8")
    explained = companion.open_recording(path, model=tmp_path / "rules.toml").ticks(
        where='"your" in rule and verdict == "match"'
    )["tick"]
    quirks = {line["tick"] for line in truth if line["quirk"]}
    assert len(quirks) / 2 < len(explained)
    assert set(explained) <= quirks


def for_a_fall(folder, **columns):
    """The rule for a fall whose ticks have these values."""
    ticks = [
        {"action": 3} | dict(zip(columns, map(int, row), strict=True)) for row in zip(*columns.values(), strict=True)
    ]
    return companion.open_recording(write(folder / "a.edgerec", rows_of([{"action": 0}, *ticks]))).suggest(
        reason="falling"
    )


@pytest.mark.parametrize("speeds", [[5, 5, 9] * 10, [5, 5, 5] * 9 + [5, 5, 9]], ids=["all", "one"])
def test_cases_that_were_held_back_can_refute_a_rule(tmp_path, speeds):
    # Every third case is held back, and here only those differ.
    with pytest.raises(companion.CompanionError, match="failed the cases that were held back"):
        for_a_fall(tmp_path, speed=speeds)


def test_three_cases_are_enough(tmp_path):
    found = for_a_fall(tmp_path, speed=[5, 5, 5])
    assert (found.fitted, found.held_out, found.borne_out) == (2, 1, True)


def test_a_value_that_follows_no_formula_is_named_and_the_others_are_still_given(tmp_path):
    speeds = np.random.default_rng(1).integers(1, 9000, 60)
    found = for_a_fall(tmp_path, speed=speeds, angle=[0, *speeds[:-1]])
    assert dict(found.rule.formulas)["angle"].text == "prev(speed)"
    assert (found.unexplained, found.uncovered, found.borne_out) == (("speed",), 0, False)


def test_a_boost_timer_that_stops_at_zero_gets_a_formula(tmp_path):
    found = for_a_fall(tmp_path, prism_boost_timer=[*range(30, 0, -1), *[0] * 30])
    assert dict(found.rule.formulas)["prism_boost_timer"].text == "max(prev(prism_boost_timer) - 1, 0)"


def test_a_count_of_steps_that_waits_for_the_boost_to_run_out_gets_a_formula(tmp_path):
    boosts = np.random.default_rng(1).integers(0, 5, 60)
    steps = np.cumsum([True, *(boosts[:-1] <= 1)])
    found = for_a_fall(tmp_path, prism_boost_timer=boosts, steps_since_last_prism=steps)
    assert "prev(prism_boost_timer) <= 1" in dict(found.rule.formulas)["steps_since_last_prism"].text


@pytest.mark.parametrize(
    "hidden",
    [
        "7",
        "a - 300",
        "b - a",
        "a + b - c",
        "3 * a + gravity",
        "a // 4 + b",
        "0 - a // 2",
        "(a + b - gravity) // 6",
        "a // 8",
    ],
)
def test_each_shape_of_formula_is_found(hidden):
    values = dict(zip("abcd", np.random.default_rng(1).integers(-9000, 9000, (4, 60)), strict=True))
    wanted = eval(hidden, values | {"gravity": 2457}) + np.zeros(60, int)
    assert (
        find_formula(wanted, [Term(name, each, 1) for name, each in values.items()], {"gravity": 2457}).text == hidden
    )


def test_noise_gets_no_formula():
    noise, *columns = np.random.default_rng(1).integers(-9000, 9000, (9, 60))
    assert find_formula(noise, [Term(f"t{n}", each, 1) for n, each in enumerate(columns)], {}) is None


def test_a_choice_that_does_not_exist_is_named(demo_file):
    assert "there is no finding 99" in refusal("suggest", demo_file, "--finding", 99).lower()
    assert "standing" in refusal("suggest", demo_file, "--reason", "flying")


def test_a_condition_does_not_rest_on_a_large_number_that_repeated_play_happens_to_share(demo_file):
    assert companion.open_recording(demo_file).suggest(2).rule.when.text == "action == 2 and angle == 0"


def test_a_models_own_start_speed_is_written_as_a_number_since_its_name_is_a_field(tmp_path):
    speeds = [4000 + 8192]
    for _ in range(12):
        speeds.append(4000 + (speeds[-1] - 4000) * 2)
    ticks = [{"action": 3, "speed": speed, "start_speed": 4505} for speed in speeds]
    path = write(tmp_path / "a.edgerec", rows_of(ticks))
    found = companion.open_recording(path, model=companion.Constants(start_speed=4000)).suggest(reason="falling")
    assert (found.uncovered, "4000" in dict(found.rule.formulas)["speed"].text) == (0, True)
