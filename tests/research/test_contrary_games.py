"""Stand-ins that keep every published rule and break some of ours. The counts are those of their makers."""

import json

import numpy as np
import pytest

from companion import CompanionError, open_recording
from companion.sim import rules
from companion.sim.language import parse_route
from companion.sim.model_file import load_model
from companion.sim.moves import Motion
from companion.sim.route import travel
from tests.level.level_builder import write_level
from tests.paths import FIXTURES
from tests.support.commands import refusal, run
from tests.support.evidence import gathered

CONTRARY = FIXTURES / "contrary"


def game(name):
    return CONTRARY / f"{name}.edgerec"


def compared(name, model=None):
    return open_recording(game(name), model=model).compare()


@pytest.mark.parametrize("path", sorted(CONTRARY.glob("*.edgerec")), ids=lambda path: path.stem)
def test_no_published_rule_or_constant_is_blamed_where_the_recording_shows_why(path):
    found = gathered(path)
    assert found.best.constants == found.model.constants
    assert found.unexplained_count == (114 if path.stem == "coasting-on-a-pad" else 0)


def test_a_turn_that_keeps_half_is_a_finding_with_an_amount_a_predicted_line_and_its_alternative():
    (finding,) = compared("turn-keeps-half").findings
    assert (finding.rule, finding.count, finding.out_of) == (rules.TURN, 14, 14)
    assert finding.cause.text == "turning keeps half of the speed gained"
    columns = open_recording(game("turn-keeps-half")).columns()
    kept = (columns["speed"] - columns["predicted_speed"])[finding.indexes]
    assert finding.effect.endswith(f"{kept.min():.0f} to {kept.max():.0f} higher")
    assert kept.max() == (8192 - 4505) // 2


def test_a_users_rule_for_it_satisfies_the_judge_and_is_followed_by_play(tmp_path):
    model = CONTRARY / "turn-keeps-half.toml"
    assert (compared("turn-keeps-half", model).findings, compared("turn-keeps-half", model).your_rules[0].matched) == (
        [],
        14,
    )
    # The step lands at 4755, so half of the gain is 125. A tick then adds 25.
    turned = travel(Motion(), parse_route("east, south 1"), load_model(model))[-1].motion.state
    assert turned[:3] == (4655, 4655 - 2457 + 4096, 4655 - 2457)
    played = run("play", write_level(tmp_path / "a.bin"), "--keys", "east 10, south 1", "--model", model).stdout
    assert ",4655,6294,2198," in played


def test_a_rule_that_predicts_a_value_from_itself_is_refused():
    assert "'cheat' predicts speed from itself" in refusal(
        "compare", game("two-updates"), "--model", CONTRARY / "tautology.toml"
    )


def test_ticks_against_every_alternative_are_counted_as_neither():
    found = gathered(game("coasting"))
    assert found.behaviours["let_go"].counts == {"leaves it to gravity": 47, "neither": 114}
    assert found.behaviours["speed_when_let_go"].seen[0] == "neither"


def test_taps_that_fall_between_two_ticks_are_letting_go():
    finding = compared("coasting-short-taps").findings[0]
    assert (finding.rule, finding.effect[:19]) == (rules.LET_GO, "speed was 600 lower")


def test_on_a_pad_there_is_one_finding_that_says_where_its_ticks_begin():
    (finding,) = compared("coasting-on-a-pad").findings
    assert "begin where a key may have been let go" in finding.cause.text


def test_two_updates_in_a_frame_are_a_gap_and_a_habit():
    doubled = np.count_nonzero(np.diff(open_recording(game("two-updates")).columns("timer")["timer"]) == 2)
    seen = gathered(game("two-updates")).behaviours["updates_in_a_frame"].counts["two"]
    assert 0 < seen == compared("two-updates").player.extra_updates <= doubled
    assert compared("two-updates").findings == []


def test_a_fall_that_shows_as_moving_is_a_fall():
    found = gathered(game("falls-as-moving"))
    assert (found.behaviours["fall_action"].seen, compared("falls-as-moving").findings) == (["1 (moving)"], [])
    assert found.records[rules.SHORT_DROP].held > 5


def test_what_is_new_to_us_leads_the_checks_report():
    first_table = next(part for part in run("check", game("thrown")).stdout.split("\n\n") if part.startswith("|"))
    assert "action 4 lasted 15 ticks, and the cube went 3 blocks (12)" in first_table


def test_there_is_no_answer_from_ticks_that_do_not_show_it():
    assert gathered(game("mirrored")).behaviours["second_half_action"].phrase() == "no evidence"


def test_seen_is_not_held():
    records = gathered(game("bouncing-hang")).records
    assert [(records[rule].held, records[rule].seen) for rule in (rules.HANG, rules.HANG_VALUES)] == [(0, 11), (0, 11)]
    assert records[rules.RESIZE].phrase() == "held in 0 of 8 changes of size; it took 4 ticks, not 8 (8)"


def test_a_drop_counts_though_the_height_changes_after_it():
    assert gathered(game("as-specified")).records[rules.SHORT_DROP].phrase() == "held in 13 of 13 drops of one block"


def test_each_cause_has_its_own_finding():
    found = json.loads(run("compare", game("all-at-once"), "--json").stdout)
    assert [each["rule"] for each in found["findings"]] == ["letting go", "finishing a step", "turning"]
    assert [each["rule"] for each in found["new"]] == ["an unknown action"]


@pytest.mark.parametrize("name", ["all-at-once", "coasting", "coasting-on-a-pad", "mirrored", "turn-keeps-half"])
def test_a_suggestion_makes_nothing_worse_or_is_not_made(name, tmp_path):
    recording = open_recording(game(name))
    before = recording.compare()
    for number in range(1, len(before.findings) + 1):
        try:
            suggestion = recording.suggest(number)
        except CompanionError as error:
            assert str(error).startswith("No rule was found")  # noqa: PT017 - either outcome is right
            continue
        (tmp_path / "rules.toml").write_text(suggestion.as_json()["toml"], "utf-8")
        after = compared(name, tmp_path / "rules.toml")
        assert after.player.mismatched <= before.player.mismatched
        assert after.player.matched > before.player.matched
