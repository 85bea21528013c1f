"""Runs are timed by the autosplitter's rules, in categories that the user can choose."""

import sys
import time
from xml.etree import ElementTree

import pytest

from companion.capture.attach import RealClock
from companion.capture.sampler import Plan
from companion.capture.saving.recorder import Recorder
from companion.game.layout import STANDARD
from companion.game.rows import HEADER
from companion.level.catalogue import Levels, packs
from companion.recording.timeline import Timeline
from companion.runs.attempts import find_attempts
from companion.runs.library import load_library
from companion.runs.whole_runs import find_runs
from companion.runs.whole_runs.categories import chosen_category, find_categories
from companion.times import Clock
from tests.paths import FIXTURES
from tests.support.commands import refusal, run, run_json
from tests.support.plays import NOON, noted, record
from tests.support.recordings import row, timeline_of
from tests.support.snapshot import Snapshot
from tests.support.virtual_game import sample

NORMAL = packs()["Normal"]


def test_a_run_is_timed_from_loading_to_the_clear_byte():
    (found,) = run_json("runs", FIXTURES / "go-to-exit.edgerec")
    assert [level["split_seconds"] for level in found["levels"]] == [13.033, 29.1, 45.167]
    assert (found["began"], found["elapsed_seconds"]) == ("2026-05-01T12:00:01.000+00:00", 45.167)
    expected = {"playing": 30.1, "retries": 0, "menus": 4, "loading": 9, "paused": 0, "other": 2.067}
    assert found["seconds"] == pytest.approx(expected, abs=0.003)


def chosen_at(*before, button="go normal"):
    """Each row before the first tick is a screen and the button's byte, and lasts a second."""
    rows = []
    for second, (screen, go) in enumerate([*before, (17, 0)]):
        is_tick = second == len(before)
        data = bytearray(row(is_tick, screen=screen, tick=is_tick, timer=is_tick))
        HEADER.pack_into(data, 0, is_tick, 1000 * second)
        data[STANDARD.marker[button] + 4] = go
        rows.append(bytes(data))
    (attempt,) = find_attempts(timeline_of(rows, started=NOON))
    return attempt.chosen_at and attempt.chosen_at - NOON.timestamp()


@pytest.mark.parametrize(
    ("before", "second"),
    [
        ([(4, 0), (4, 1), (4, 2), (4, 2), (16, 2), (16, 2)], 2),
        ([(4, 0), (4, 2), (4, 0), (4, 2), (16, 2), (17, 2)], 3),
        ([(4, 0), (4, 0), (16, 0), (16, 0)], 2),
        ([(4, 2), (4, 2), (16, 2)], 2),
        ([(18, 0), (4, 2), (16, 2)], 2),
        ([(19, 2), (16, 2)], 1),
        ([(16, 0), (4, 0), (16, 0)], 2),
        ([(18, 2), (17, 2)], None),
        ([], None),
    ],
)
def test_a_run_starts_at_go_or_else_at_loading(before, second):
    assert chosen_at(*before) == chosen_at(*before, button="go bonus") == second


@pytest.mark.parametrize("offset", [0x64, 0x6C, 0x74])
def test_the_moment_of_go_is_recorded(tmp_path, offset):
    def script(image):
        image.word(0x400000 + 0x1F91B4, 0x9000000)
        image.word(0x9000000 + offset, 0x9001000)
        image.word(0x9001010, 2 if image.now > 1 else 0)
        image.word(0x08DF8B70 + 0x50, 4 if image.now < 1.5 else 16 if image.now < 1.7 else 17)
        if image.now > 1.7:
            image.word(0x08E231D8 + 4, 30000 + int((image.now - 1.7) * 30))
            image.word(0x08E231D8 + 0x10C, 1 + int((image.now - 1.7) * 30))

    sample(Snapshot(script=script, ends=2.5), Plan(until_exit=True), recorder := Recorder(tmp_path))
    timeline = Timeline.open(recorder.written[0])
    assert find_attempts(timeline)[0].chosen_at - timeline.clock(0) == pytest.approx(1.025, abs=0.025)


@pytest.mark.skipif(sys.platform != "linux", reason="Windows' usual clock counts sleep")
def test_the_clock_counts_sleep(monkeypatch):
    monkeypatch.setattr(time, "clock_gettime", {time.CLOCK_MONOTONIC: 5.0, time.CLOCK_BOOTTIME: 3605.0}.get)
    assert RealClock().perf_counter() == 3605


def evening(path, cleared, hour, steps="ee"):
    """It clears that many of the Normal levels, and gives up in the next."""
    return record(path, *((level, steps + "X") for level in NORMAL[:cleared]), (NORMAL[cleared], "eM"), hour=hour)


@pytest.fixture
def evenings(tmp_path):
    return [evening(tmp_path / f"{n}.edgerec", *each) for n, each in enumerate([(4, 0, "e"), (6, 24), (8, 48)])]


def test_by_default_the_category_is_one_that_has_been_finished(evenings):
    categories = find_categories(find_runs(load_library(evenings).attempts))
    assert [(len(each), each.best_time(Clock.GAME)) for each in categories] == [(8, 8 * 13), (9, None)]


def test_the_user_chooses_the_levels(evenings, tmp_path):
    found = run_json("runs", *evenings, "--first", "n01", "--last", "N04", "--lss", lss := tmp_path / "a.lss")
    assert [(each["completed"], each["final_ticks"], len(each["levels"])) for each in found] == [
        (True, 28, 4),
        (True, 52, 4),
        (True, 52, 4),
    ]
    assert len(ElementTree.parse(lss).findall(".//Segment")) == 4
    assert "No run goes on from" in refusal("runs", *evenings, "--first", "N04", "--last", "N01")
    assert "not both" in refusal("runs", *evenings, "--last", "N04", "--category", 1)
    assert "No runs found of" in run("runs", *evenings, "--first", "B01", "--last", "B03").stderr
    assert [len(each["levels"]) for each in run_json("runs", *evenings, "--category", 1)] == [5, 7, 9]


def test_a_chosen_category_may_begin_midway_or_reach_the_end_of_its_pack(evenings):
    runs = find_runs(load_library(evenings).attempts)
    category = chosen_category(runs, NORMAL[4], NORMAL[5], Levels())
    assert (category.resets, category.best_time(Clock.REAL)) == (
        [1, 0],
        round((3 + 13 + 60 + 3 + 13) * 1000 / 30, -1) - 3,
    )
    assert chosen_category(runs, NORMAL[45], None, Levels()).level_ids == NORMAL[45:]
    assert chosen_category(runs, None, NORMAL[1], Levels()).level_ids == NORMAL[:2]


def test_levels_of_no_pack_are_chosen_in_the_order_played(tmp_path):
    runs = find_runs(load_library([record(tmp_path / "a.edgerec", (9003, "eX"), (9001, "eX"), (9002, "eX"))]).attempts)
    assert chosen_category(runs, 9003, 9001, Levels()).best_time(Clock.GAME) == 14


def test_only_what_holds_a_struck_attempt_changes(tmp_path):
    short = record(tmp_path / "a.edgerec", *((level, "eeX") for level in NORMAL[:4]))
    slow = record(tmp_path / "b.edgerec", *((level, "eeeX") for level in NORMAL[:6]), hour=1)
    quick = record(tmp_path / "c.edgerec", *((level, "eX") for level in NORMAL[:6]), hour=2)
    library = load_library([short, slow, quick])
    six, four = find_categories(find_runs(noted(library, library.attempts[-2], struck=True).attempts))
    assert (len(four.runs), four.best_time(Clock.GAME)) == (3, 4 * 7)
    assert (len(six.runs), six.best_time(Clock.GAME), six.sum_of_best(Clock.GAME)) == (2, 6 * 19, 5 * 7 + 19)


def test_the_livesplit_file_has_what_livesplit_writes_and_says_which_game_time_it_holds(tmp_path):
    run("runs", FIXTURES / "go-to-exit.edgerec", "--lss", tmp_path / "a.lss")
    root = ElementTree.parse(tmp_path / "a.lss").getroot()
    # As in LiveSplit's XMLRunSaver.
    assert " ".join(each.tag for each in root) == (
        "GameIcon GameName CategoryName LayoutPath Metadata Offset AttemptCount AttemptHistory Segments "
        "AutoSplitterSettings"
    )
    assert [each.tag for each in root.find("Metadata")] == ["Run", "Platform", "Region", "Variables", "CustomVariables"]
    assert "edge time taken off" in root.findtext(".//Variable[@name='Game time']")
    assert [each.findtext("RealTime") for each in root.iter("Time")] == ["00:00:13.0330000", *["00:00:16.0670000"] * 2]
    assert [root.find(".//Attempt").get(key)[-8:] for key in ("started", "ended")] == ["12:00:01", "12:00:46"]
