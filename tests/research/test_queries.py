"""`ticks` and derived channels, against the stand-in's own log."""

import csv
import io
from itertools import islice, pairwise

import pandas as pd
import pytest

import companion
from companion.opening import empty_session
from companion.opening.names import define_channel, forget_channel
from tests.support.commands import refusal, run
from tests.support.recordings import standin_fixture

PATH, TRUTH = standin_fixture("version-1")


def test_ticks_prints_where_a_condition_holds():
    shown = ("--show", "diff(angle)", "--show", "max(speed, 8000)", "--show", "-action")
    printed = run("ticks", PATH, "--where", "action == 2 and diff(angle) < 0", *shown).stdout
    expected = [
        [str(now["tick"]), str(now["angle"] - before["angle"]), str(max(now["speed"], 8000)), str(-now["action"])]
        for before, now in pairwise(TRUTH)
        if now["action"] == 2 and now["angle"] < before["angle"]
    ]
    assert expected
    headings = ["tick", "diff(angle)", "max(speed, 8000)", "'-action"]
    assert list(csv.reader(io.StringIO(printed))) == [headings, *expected]


def test_ticks_knows_verdicts_and_leaves_what_is_unavailable_empty():
    printed = run("ticks", PATH, "--where", 'verdict == "mismatch"', "--show", "speed // 0").stdout
    assert printed.splitlines()[1:] == [
        f"{line['tick']}," for line in TRUTH if line["fault"] and "other" not in line["fault"]
    ]


def test_a_bad_expression_prints_nothing_but_its_error():
    assert "character 5 of '1 + sped': did you mean speed?" in refusal("ticks", PATH, "--show", "1 + sped")


def test_expressions_use_the_models_constants():
    recording = companion.open_recording(PATH, model=companion.Constants(speed_limit=7000))
    assert set(recording.ticks("speed_limit")["speed_limit"]) == {7000}


@pytest.mark.portability
def test_a_channel_is_remembered_and_exported_from_an_old_recording(tmp_path):
    run("channel", "pull", "diff(angle_speed)")
    assert "twice the pull" in run("channel", "twice the pull", "2 * pull").stdout
    companion.open_recording(PATH).export(tmp_path / "out.csv")
    exported = pd.read_csv(tmp_path / "out.csv")["twice the pull"]
    assert exported[1:].tolist() == [2 * (b["angle_speed"] - a["angle_speed"]) for a, b in pairwise(TRUTH)]


@pytest.mark.realtime
def test_a_channel_is_live():
    define_channel(empty_session(), "both", "speed + prev(angle)")
    ticks = companion.live_ticks(demo=True)
    pairs = [(a, b) for a, b in pairwise(islice(ticks, 30)) if b["tick"] == a["tick"] + 1]
    ticks.close()
    assert pairs
    assert [now["both"] for _, now in pairs] == [now["speed"] + before["angle"] for before, now in pairs]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("speed", "1", "taken"),
        ("tipping_angle", "1", "taken"),
        ("cube_20_i32", "1", "taken"),
        (" ", "1", "needs a name"),
        ("first", "second + 1", "Unknown name"),
        ("third", "third + 1", "Unknown name"),
    ],
)
def test_a_channel_cannot_hide_a_name_or_use_itself(name, text, words):
    session = empty_session()
    define_channel(session, "first", "speed")
    define_channel(session, "second", "first")
    with pytest.raises(companion.CompanionError, match=words):
        define_channel(session, name, text)
    assert {key: each.text for key, each in empty_session().timeline.channels.items()} == {
        "first": "speed",
        "second": "first",
    }


def test_channels_cannot_multiply_their_cost_without_end():
    session = empty_session()
    define_channel(session, "c0", "speed")
    define_channel(session, "c1", "speed")
    with pytest.raises(companion.CompanionError, match="parts"):
        [define_channel(session, f"c{n}", f"c{n - 1} + c{n - 2}") for n in range(2, 30)]


def test_a_channel_in_use_is_not_forgotten():
    session = empty_session()
    define_channel(session, "first", "speed")
    define_channel(session, "second", "first")
    with pytest.raises(companion.CompanionError, match="uses"):
        forget_channel("first")
    assert list(forget_channel("second")) == ["first"]
