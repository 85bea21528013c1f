"""Rules in a model file, against a stand-in that has a made-up rule."""

import csv
import io
import json
from itertools import islice

import numpy as np
import pytest

import companion
from companion.export.table import TickTable
from companion.expressions.syntax import parse
from companion.game.layout import STANDARD
from companion.judge.session import Session
from companion.recording.field_source import place_name
from companion.recording.timeline import Timeline
from companion.sim.constants import PUBLISHED
from companion.sim.model_file import load_model, model_text
from tests.standin.offline import needs_offline
from tests.standin.played import played
from tests.support.commands import refusal, run, run_json
from tests.support.recordings import VALUES, all_rows, published_trace, rows_of, timeline_of, write

CLIMB = '[[rule]]\nname = "a climb costs speed"\nwhen = "action == 2 and angle == 0"\nspeed = "predicted_speed - {}"\n'
STANDING = "[[rule]]\nname = 'still'\nwhen = 'action == 0'\nspeed = {}\n"
THE_REST = """[[rule]]
name = 'the rest'
when = 'reason == "standing"'
angle = 0
angle_speed = 0
steps_since_last_prism = 'prev(steps_since_last_prism)'
prism_boost_timer = 0
"""


@pytest.fixture(scope="module")
def quirky(tmp_path_factory):
    script = "roll:3 block roll:3 stop:4 " * 6
    path, truth = played(tmp_path_factory.mktemp("quirky"), "--script", script, "--quirk", "climb-landing")
    return path, [line["tick"] for line in truth if line["quirk"]]


@pytest.fixture
def model(tmp_path):
    def written(text):
        (tmp_path / "model.toml").write_text(text, "utf-8")
        return tmp_path / "model.toml"

    return written


@pytest.fixture
def standing(tmp_path):
    return write(tmp_path / "standing.edgerec", rows_of([{"steps_since_last_prism": 22}] * 3))


@needs_offline
def test_the_right_rule_clears_the_mismatches_and_says_that_it_did(quirky, model):
    path, quirks = quirky
    assert run_json("compare", path, code=1)["mismatched"] == len(quirks) == 6
    rules = model(CLIMB.format(300))
    report = run_json("compare", path, "--model", rules)
    assert report["matched_by_your_rules"] == 6
    assert report["your_rules"] == [{"name": "a climb costs speed", "matched": 6, "mismatched": 0, "unmodelled": 0}]
    assert "a climb costs speed" in run("compare", path, "--model", rules).stdout
    found = companion.open_recording(path, model=rules).ticks("rule", "predicted_speed - speed", where='"your" in rule')
    assert found["tick"].tolist() == quirks
    assert (set(found["rule"]), set(found["predicted_speed - speed"])) == ({"your rule: a climb costs speed"}, {0})


@needs_offline
def test_a_wrong_rule_is_a_mismatch_that_names_it(quirky, model):
    path, quirks = quirky
    report = companion.open_recording(path, model=model(CLIMB.format(290))).compare()
    assert [(each.tick, each.fields["speed"][1] - each.fields["speed"][0]) for each in report.player.mismatches] == [
        (tick, 10) for tick in quirks
    ]
    assert "a climb costs speed" in report.findings[0].cause.text


def test_a_rule_can_spoil_a_match(tmp_path, model):
    path = write(tmp_path / "wiki.edgerec", rows_of(published_trace(climb=1)[:60]))
    assert companion.open_recording(path).compare().clean
    assert companion.open_recording(path, model=model(CLIMB.format(300))).compare().player.mismatched == 1


@needs_offline
def test_live_verdicts_are_those_of_a_replay(quirky, model):
    looking_back = (
        "[[rule]]\nname = 'back'\nwhen = 'prev(action, 3) == 2'\nangle = 'prev(predicted_angle) + prev(diff(angle))'\n"
    )
    constants = load_model(model(CLIMB.format(300) + STANDING.format(0) + THE_REST + looking_back + "other_speed = 1"))
    whole = Session.open(quirky[0], constants)
    live, waiting = Session(Timeline(whole.timeline.description), constants), []
    for row in all_rows(whole.timeline):
        live.take(waiting, row if row[0] & 1 else None)
        waiting = [row]
    live.take(waiting)
    assert {name for each in whole.player.tally() for name in each.user_rules} >= {"back", "still", "the rest"}
    for ours, theirs in ((live.player, whole.player), (live.other, whole.other)):
        assert [ours.judgement_at(n) for n in range(len(live))] == [theirs.judgement_at(n) for n in range(len(whole))]
        assert np.array_equal(ours.predicted, theirs.predicted)


@pytest.mark.realtime
def test_rules_work_on_live_ticks(model):
    ticks = companion.live_ticks(demo=True, model=model("[[rule]]\nname = 'off'\nwhen = true\nspeed = 1"))
    seen = {(tick["verdict"], tick["rule"], tick["predicted_speed"]) for tick in islice(ticks, 5)}
    ticks.close()
    assert seen == {("mismatch", "your rule: off", 1)}


@pytest.mark.parametrize(
    ("rules", "verdicts"),
    [
        (STANDING.format(0), ["unmodelled"] * 3),
        (STANDING.format(0) + THE_REST, ["unmodelled", "match", "match"]),
        (STANDING.format(5), ["mismatch"] * 3),
        (STANDING.format(5) + STANDING.format(0).replace("still", "later"), ["unmodelled"] * 3),
        (STANDING.format("'predicted_speed + 5'"), ["unmodelled"] * 3),
    ],
)
def test_an_unmodelled_tick_needs_all_five_values_to_match_and_one_to_mismatch(standing, model, rules, verdicts):
    assert companion.open_recording(standing, model=model(rules)).columns("verdict")["verdict"].tolist() == verdicts


def test_a_value_that_no_rule_names_has_no_prediction(standing, model):
    shown = ("--show", "predicted_speed", "--show", "predicted_angle")
    assert run("ticks", standing, "--model", model(STANDING.format(5)), *shown).stdout.splitlines()[1] == "1,5,"


def test_a_rule_for_the_other_cube(tmp_path, model):
    rows = rows_of([{"other_size": 1, "other_speed": 7}] * 2)
    rules = model("[[rule]]\nwhen = 'other_action == 0'\nother_speed = 8")
    report = companion.open_recording(write(tmp_path / "other.edgerec", rows), model=rules).compare()
    assert (report.player.mismatched, report.other.mismatched) == (0, 2)


@needs_offline
def test_simulate_follows_a_rule_as_the_stand_in_does(tmp_path, model):
    _, truth = played(tmp_path, "--script", "block roll:5", "--quirk", "climb-landing")
    rolled = [[str(line[name]) for name in VALUES] for line in truth if line["rolling"]]
    printed = run("simulate", "--ticks", len(rolled), "--climb", "--model", model(CLIMB.format(300))).stdout
    assert any(line["quirk"] for line in truth)
    assert [line[1:] for line in csv.reader(io.StringIO(printed))][1:] == rolled


def test_play_follows_a_rule(reference_data, model):
    level = next(reference_data.glob("levels/**/level309.bin"))
    rules = model("[[rule]]\nwhen = 'action == 1'\nspeed = 'min(predicted_speed, 4600)'")
    for options, capped in (((), False), (("--model", rules), True)):
        rows = csv.DictReader(io.StringIO(run("play", level, "--keys", "flat 1", *options).stdout))
        assert (max(int(line["speed"]) for line in rows) == 4600) == capped


def test_a_rule_that_a_simulation_cannot_follow_is_not_quietly_dropped(model):
    with pytest.raises(companion.CompanionError, match="cannot be simulated"):
        companion.simulate(5, model=model("[[rule]]\nwhen = 'diff(prisms)'\nspeed = 0"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[[rule]]\nwhen = 'acton == 2'\nspeed = 1", "in when: Unknown name 'acton' at character 1"),
        ("[[rule]]\nwhen = 'action = 2'\nspeed = 1", "rule 1: when: Unexpected ="),
        ("[[rule]]\nwhen = '1'\nspeed = 'prev(speed) / 2'", "divide with //"),
        ("[[rule]]\nwhen = '1'\nspeed = 'diff(speed) + 1'", "predicts speed from itself"),
        ("[[rule]]\nwhen = '1'\nspeed = 'angle'\n[[rule]]\nwhen = '1'\nangle = 'SPEED'", "from itself"),
        ("[[rule]]\nwhen = '1'\nspeed = 'cube_148_i32'", "predicts speed from itself"),
        ("[[rule]]\nwhen = '1'\nsped = 1", "did you mean speed?"),
        ("[[rule]]\nwhen = '1'", "predicts nothing"),
        ("[[rule]]\nspeed = 1", "when is missing"),
        (STANDING.format(0) + "gravity = 2400", "move it above"),
        (STANDING.format(0) * 2, "two rules are named"),
        (STANDING.format(0) * 51, "the limit is 50"),
        (f"[[rule]]\nwhen = '{'+'.join('1' * 90)}'\nspeed = 1\n" * 6, "too large"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_bad_rule_is_refused(standing, model, text, words):
    with pytest.raises(companion.CompanionError) as raised:
        companion.open_recording(standing, model=model(text))
    assert words in str(raised.value)


def test_watch_refuses_a_misspelt_rule_before_it_starts(model):
    assert "did you mean speed?" in refusal("watch", "--demo", "--model", model(STANDING.format("'sped'")))


@pytest.mark.portability
def test_a_model_is_written_as_it_was_read(model):
    name = json.dumps('it\'s "odd" \\ é')
    loaded = load_model(
        model(f"gravity = 2400\n[acceleration]\n3 = 9\n{THE_REST}{STANDING.format(-1)}".replace("'still'", name))
    )
    assert load_model(model(model_text(loaded, "mine"))) == loaded
    assert [rule.name for rule in loaded.rules] == ["the rest", json.loads(name)]


def test_a_rule_says_nothing_of_a_cube_that_is_not_there(standing, model):
    assert companion.open_recording(standing, model=model("[[rule]]\nwhen = true\nother_speed = 8")).compare().clean


def test_a_tick_that_the_judge_thinks_over_again_keeps_up_under_rules(model):
    # It looks like a prism's tick and passes for now. Only the next one shows that the world never counted a prism.
    rows = rows_of(tick | {"prisms": 0} for tick in published_trace(prism=1)[:5])
    live = Session(timeline_of(rows[:2]), load_model(model(CLIMB.format(0))))
    assert live.player.mismatches.tolist() == []
    live.take(rows[2:])
    assert live.player.mismatches.tolist() == [1]


@needs_offline
def test_a_rule_may_use_a_derived_channel(quirky, model):
    run("channel", "cost", "predicted_speed - 300")
    run("channel", "climbed", "action == 2 and angle == 0")
    rules = model("[[rule]]\nwhen = 'climbed'\nspeed = 'cost'")
    assert run_json("compare", quirky[0], "--model", rules)["matched_by_your_rules"] == len(quirky[1])


@pytest.mark.parametrize(
    ("condition", "advice"),
    [
        ('move == "roling"', 'did you mean "rolling"?'),
        ('"Falling" != prev(other_reason)', 'did you mean "falling"?'),
        ('verdict in ("match", "xyz")', 'write one of "match", "mismatch", "unmodelled"'),
        ("move == climbing", 'text goes in quotes, as in "climbing"'),
    ],
)
def test_a_word_that_a_column_never_holds_is_refused(standing, condition, advice):
    with pytest.raises(companion.CompanionError) as raised:
        companion.open_recording(standing).ticks(where=condition)
    assert advice in str(raised.value)


@pytest.mark.parametrize("name", ["ticks-per-step", "ticks-for-steps", "minicube"])
def test_a_table_follows_a_rule_as_it_does_the_same_constant(model, name):
    def rows(text):
        return run("table", name, "--csv", "--model", model(text)).stdout

    by_rule = "[[rule]]\nwhen = 'angle == 0'\nangle_speed = 'predicted_angle_speed // 2'"
    assert rows(by_rule) == rows(f"landing_divisor = {2 * PUBLISHED.landing_divisor}") != rows("")


def test_a_table_refuses_a_rule_that_it_cannot_follow(model):
    for when, words in (("diff(prisms)", "cannot be simulated"), ("steps_since_last_prism > 50", "never repeat")):
        assert words in refusal("table", "ticks-per-step", "--model", model(f"[[rule]]\nwhen = '{when}'\nspeed = 1"))


def test_a_rule_about_falling_does_not_stand_in_the_way_of_a_cube_that_only_rolls(model):
    falling = """[[rule]]
        when = 'reason == "falling" and diff(prisms) == 0'
        steps_since_last_prism = 'prev(steps_since_last_prism)'"""
    for command in (("simulate", "--ticks", 20), ("table", "minicube")):
        assert run(*command, "--model", model(falling)).stdout == run(*command).stdout
        assert "The rule" in refusal(*command, "--model", model(falling.replace(" and ", " or ")))


def test_a_later_stretch_of_a_column_is_that_part_of_the_whole(tmp_path, model):
    ticks = [{"steps_since_last_prism": 22}] * 3 + published_trace()[1:4]
    session = Session(
        timeline_of(rows_of(ticks)),
        load_model(model(STANDING.format(5) + CLIMB.replace("action == 2 and angle == 0", "angle == 6169").format(1))),
    )
    source = TickTable(session)
    session.timeline.channels = {"lacking": parse("no_such_field")}
    assert source.column("predicted_angle", 2, 5).present.tolist() == [False, True, True]
    assert source.column("boost_length", 1, 4).values.tolist() == [100] * 3
    assert source.column("lacking", 1, 4).present.tolist() == [False] * 3


@pytest.mark.parametrize(("shift", "reads_speed"), [(-4, False), (-3, True), (3, True), (4, False)])
def test_bytes_stand_for_a_value_if_they_overlap_it(standing, shift, reads_speed):
    name = place_name("cube", STANDARD.fields["speed"].offset + shift, "i32")
    assert ("speed" in Session.open(standing).rule_source.values_behind(name)) == reads_speed


def test_a_rule_that_no_simulation_can_follow_is_not_tried_on_other_keys(model):
    ticks = published_trace()[:6]
    ticks[5]["angle"] += 1
    rules = load_model(model("[[rule]]\nwhen = 'timer == 2'\nspeed = 'predicted_speed'\n"))
    assert Session(timeline_of(rows_of(ticks)), rules).player.mismatches.tolist() == [5]


@needs_offline
def test_a_rule_cannot_use_the_prediction_of_a_fall_since_no_simulation_has_one(tmp_path, model):
    path, _ = played(tmp_path, "--script", "roll:2 fall roll", "--fall-keeps", "1/2")
    recording = companion.open_recording(
        path, model=model("[[rule]]\nwhen = 'action == 3'\nspeed = 'predicted_speed // 2'")
    )
    assert [each.count for each in recording.compare().findings] == [1]
    assert recording.ticks("predicted_speed // 2 - speed", where="action == 3 and predicted_speed")[
        "predicted_speed // 2 - speed"
    ].tolist() == [0]


@needs_offline
@pytest.mark.parametrize(("more", "mismatched"), [("", 0), (" and diff(timer) < 0", 1)])
def test_only_a_rule_that_can_tell_a_retry_is_held_against_one(tmp_path, model, more, mismatched):
    path, _ = played(tmp_path, "--script", "roll:2 retry roll")
    rule = model(f"[[rule]]\nwhen = 'action == 3 and prev(action) == 1{more}'\nspeed = 'prev(speed) // 2'")
    assert companion.open_recording(path, model=rule).compare().player.mismatched == mismatched


def test_kept_speed_is_the_last_that_a_cube_had_unless_a_channel_has_that_name():
    first = published_trace()[1]
    session = Session(timeline_of(rows_of([{"steps_since_last_prism": 22}, first, {"steps_since_last_prism": 22}])))
    assert TickTable(session).column("kept_speed", 1, 3).values.tolist() == [0, 4530]
    assert TickTable(session).column("other_kept_speed", 1, 3).values.tolist() == [0, 0]
    session.timeline.channels = {"kept_speed": parse("7")}
    assert TickTable(session).column("kept_speed", 1, 3).values.tolist() == [7, 7]


def test_evidence_follows_a_rule_that_names_a_channel_and_refuses_one_that_names_nothing(standing, model):
    rule = model("[[rule]]\nname = 'mine'\nwhen = 'action == 0'\nspeed = 'five'")
    assert "'mine'" in refusal("evidence", standing, "--model", rule)
    run("channel", "five", "5")
    assert len(run_json("evidence", standing, "--model", rule)["unexplained"]) == 3


@needs_offline
@pytest.mark.parametrize("device", ["wasd", "pad"])
@pytest.mark.parametrize(
    ("when", "speed", "ticks"),
    [
        ("action == 1", "predicted_speed + (100 if diff(prism_boost_timer) > 0 else 0)", 1),
        ('move == "let go"', "predicted_speed + 100", 3),
    ],
)
def test_a_harmless_rule_hides_no_wrong_one(tmp_path, model, device, when, speed, ticks):
    path, _ = played(tmp_path, "--script", "press:4 coast roll prism roll", "--device", device)
    rules = model(f"[[rule]]\nwhen = 'true'\nangle = 'predicted_angle'\n[[rule]]\nwhen = '{when}'\nspeed = '{speed}'")
    assert companion.open_recording(path, model=rules).compare().player.mismatched == ticks
