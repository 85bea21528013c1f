import shutil
from datetime import timedelta
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from companion.errors import CompanionError
from companion.game.rows import HEADER
from companion.home import folders
from companion.level.catalogue import LevelInfo, Levels, packs
from companion.recording.description import Description
from companion.runs.attempts import Player
from companion.runs.library import load_library
from companion.runs.splits import Pace
from companion.runs.whole_runs import find_runs
from companion.runs.whole_runs.categories import Category, chosen_category, find_categories
from companion.runs.whole_runs.livesplit import write_splits
from companion.times import Clock
from tests.standin.offline import needs_offline
from tests.standin.played import played
from tests.support.commands import refusal, run, run_json
from tests.support.plays import NOON, noted, record, rows_playing
from tests.support.recordings import write

# An attempt takes a tick and then six for each step. Loading takes 3 frames, and a clear screen 60.
SLOW = ((309, "eeeX"), (300, "eeeeX"), (310, "eeXM"))
QUICK = ((309, "eX"), (300, "eX"), (310, "eeeXM"))
RESET = ((309, "eeX"), (300, "eM"))


def runs_in(*paths):
    return find_runs(load_library(paths).attempts)


def outline(runs):
    return [(each.level_ids, each.last.completed) for each in runs]


@pytest.fixture
def history(tmp_path):
    return record(tmp_path / "history.edgerec", *SLOW, *RESET, *QUICK)


@pytest.mark.parametrize(
    ("routes", "expected"),
    [
        ([(309, "eX"), "eX", "e"], []),
        ([(309, "eXM"), (300, "eX")], []),
        ([(309, "e"), (300, "eX")], []),
        ([(309, "eX"), (300, "e")], [((309, 300), False)]),
        ([(309, "eX"), (300, "eX"), "eM"], [((309, 300), True)]),
        ([(309, "eX"), (300, "eM"), (300, "eX"), (310, "eX")], [((309, 300), False), ((300, 310), True)]),
    ],
    ids=["practice", "level list", "not cleared", "unfinished", "a go after the end", "reset"],
)
def test_what_makes_a_run(tmp_path, routes, expected):
    assert outline(runs_in(record(tmp_path / "a.edgerec", *routes))) == expected


def test_retries_and_pauses_are_inside_the_run_and_its_time_adds_up(tmp_path):
    (found,) = runs_in(record(tmp_path / "a.edgerec", (309, "eEeX"), (300, "eeeee"), "epeXM"))
    assert [len(level) for level in found.levels] == [1, 2]
    assert list(found.splits(Clock.GAME).values()) == [13, 26]
    frames = 3 + 25 + 60 + 3 + 31 + 3 + 150 + 13
    assert list(found.splits(Clock.REAL).values()) == [933, pytest.approx(frames * 1000 / 30, abs=1)]
    expected = {"playing": 36 / 30, "retries": 1, "menus": 2, "loading": 0.3, "paused": 5, "other": 3 / 30}
    assert found.spent() == pytest.approx(expected, abs=0.003)
    assert sum(found.spent().values()) == pytest.approx(found.elapsed_seconds, abs=0.003)


def in_two_files(folder, routes, stop, start, late=0):
    """Rows up to `stop` are in one recording, and those from `start` in another that began `late` seconds after."""
    rows = rows_playing(*routes)
    seconds = HEADER.unpack_from(rows[start])[1] // 1000
    later = [
        HEADER.pack(flags, milliseconds - 1000 * seconds) + row[HEADER.size :]
        for row in rows[start:]
        for flags, milliseconds in [HEADER.unpack_from(row)]
    ]
    return (
        write(folder / "one.edgerec", rows[:stop], Description(started=NOON)),
        write(folder / "two.edgerec", later, Description(started=NOON + timedelta(seconds=seconds + late))),
    )


@pytest.mark.parametrize(("stop", "start"), [(21, 21), (30, 33), (40, 25)], ids=["between", "in a level", "overlap"])
def test_a_run_goes_on_in_the_next_recording(tmp_path, stop, start):
    (found,) = runs_in(*in_two_files(tmp_path, SLOW, stop, start))
    assert list(found.splits(Clock.GAME).values()) == [19, 44, 57]
    assert found.elapsed_seconds == pytest.approx((3 + 57 + 2 * 63) / 30, abs=0.002)


def test_a_run_does_not_go_on_across_a_gap_that_could_hide_a_reset(tmp_path_factory):
    def joined(*arguments, **late):
        return bool(runs_in(*in_two_files(tmp_path_factory.mktemp("run"), *arguments, **late)))

    assert joined([(309, "eX"), (300, "eX")], 9, 9, late=60)
    assert not joined([(309, "eX"), (300, "eX")], 9, 9, late=600)
    assert not joined([(309, "eX"), (36, "eX")], 9, 9, late=60)
    assert joined([(309, "eX"), (36, "eX")], 10, 9)
    assert not joined([(309, "eX"), (300, "eeeeee"), "eX"], 9, 47)


@pytest.mark.parametrize(
    ("level", "ticks", "seconds", "joined"),
    [
        *((300, ticks, 0, joined) for ticks, joined in ((-3, False), (-2, True), (29, True), (30, False))),
        *(
            (300, 0, seconds, joined)
            for seconds, joined in ((-3.5, False), (-3.2, True), (299.9, True), (300.1, False))
        ),
        (36, 0, 1.9, True),
        (36, 0, 2.1, False),
    ],
)
def test_how_much_may_go_unseen_between_two_recordings_of_a_run(tmp_path, level, ticks, seconds, joined):
    first, second = load_library([record(tmp_path / "a.edgerec", (309, "eX"), (level, "eX"))]).attempts
    moved = {"first_origin": second.first_origin + ticks, "began": second.began + seconds}
    assert bool(find_runs([first, replace(second, path=tmp_path / "b.edgerec", **moved)])) == joined


def test_two_games_recorded_at_once_keep_their_runs_apart(tmp_path, history):
    other = record(tmp_path / "other.edgerec", (36, "eeeeX"), (201, "eeeeX"), hour=1 / 3600)
    assert outline(runs_in(history, other))[:2] == [((309, 300, 310), True), ((36, 201), True)]


def test_a_run_that_is_being_played_is_not_a_reset(tmp_path):
    *done, playing = load_library([record(tmp_path / "a.edgerec", (309, "eX"), (300, "e"))]).attempts
    (category,) = find_categories(find_runs([*done, replace(playing, growing=True)]))
    assert (category.resets, category.result(category.runs[0], Levels())) == ([0, 0], "in progress")


@needs_offline
def test_the_credits_end_a_run(tmp_path):
    path, _ = played(tmp_path, "--script", "level:309 roll clear level:300 roll clear credits level:310 roll clear")
    assert outline(runs_in(path)) == [((309, 300), True)]


def test_a_run_whose_start_was_missed_has_no_real_time(tmp_path):
    (found,) = runs_in(write(tmp_path / "a.edgerec", rows_playing(*SLOW)[12:], Description(started=NOON)))
    assert (found.splits(Clock.REAL), found.splits(Clock.GAME)[2]) == ({}, 57)
    assert found.segments(Clock.REAL)[0].time == pytest.approx(88 / 30 * 1000, abs=1)


def test_a_category_has_its_best_its_best_segments_and_its_resets(history):
    slow, reset, quick = runs = runs_in(history, shutil.copy(history, history.with_name("copy.edgerec")))
    (category,) = find_categories(runs)
    assert (category.best[Clock.GAME].began, category.best_time(Clock.GAME)) == (quick.began, 33)
    assert ([category.best_segment(place, Clock.GAME) for place in range(3)], category.sum_of_best(Clock.GAME)) == (
        [7, 7, 13],
        27,
    )
    assert category.resets == [0, 1, 0]
    assert [(each.gap, each.pace is Pace.BEST_SEGMENT) for each in category.splits(slow, Clock.GAME)] == [
        (12, False),
        (30, False),
        (24, True),
    ]
    assert [each.gap for each in category.splits(reset, Clock.GAME)] == [6, None, None]
    assert category.result(reset, Levels()) == "reset in training"


def test_each_clock_has_its_own_best_and_a_longer_run_finishes_a_shorter_category(tmp_path):
    paused, steady = runs = runs_in(record(tmp_path / "a.edgerec", (309, "epeX"), (300, "eXM"), *SLOW))
    longer, shorter = find_categories(runs)
    assert (shorter.best[Clock.GAME].began, shorter.best[Clock.REAL].began) == (paused.began, steady.began)
    assert (longer.best[Clock.GAME].began, longer.resets) == (steady.began, [0, 0, 1])


def test_friends_simulated_and_struck_runs_are_not_my_best(tmp_path, history):
    friend = record(tmp_path / "friend.edgerec", *QUICK, hour=1, owner="ab" * 8, player="Sam")
    demo = record(tmp_path / "demo.edgerec", *QUICK, hour=2, simulated=True)
    library = load_library([history, friend, demo])
    library = noted(library, library.attempts[5], struck=True)
    assert [(each.player, each.best_time(Clock.GAME)) for each in find_categories(find_runs(library.attempts))] == [
        (Player(), 57),
        (Player("Sam"), 33),
        (Player(simulated=True), 33),
    ]


@pytest.mark.parametrize(
    ("time", "text"),
    [(0, "0.00"), (-59, "−0.05"), (10_000, "+10.00"), (600_019, "+10:00.01"), (3_605_000, "+1:00:05.00")],
)
def test_long_times_are_written_with_hours(time, text):
    assert Clock.REAL.text(time, signed=True) == text


def test_the_livesplit_file_holds_the_history(tmp_path, history):
    run("runs", history, "--lss", out := tmp_path / "edge.lss")
    root = ElementTree.parse(out).getroot()
    # The parser refuses a file that lacks any of these.
    assert {"GameIcon", "GameName", "CategoryName", "Offset", "AttemptCount", "Segments"} <= {each.tag for each in root}
    assert [(each.get("id"), each.findtext("GameTime")) for each in root.iter("Attempt")] == [
        ("1", "00:00:02.5909090"),
        ("2", None),
        ("3", "00:00:01.5000000"),
    ]
    assert root.find("AttemptHistory/Attempt").get("started") == "05/01/2026 12:00:00"
    assert [each.text for each in root.iter("Name")] == ["1st contact", "training", "playground"]
    best = [each.findtext("RealTime") for each in root.iterfind(".//SplitTime[@name='Personal Best']")]
    assert [float(each[6:]) for each in best] == pytest.approx([10 / 30, 80 / 30, 162 / 30], abs=0.002)
    assert [[each.get("id") for each in times] for times in root.iter("SegmentHistory")] == [
        ["1", "2", "3"],
        ["1", "3"],
        ["1", "3"],
    ]
    assert root.findall(".//BestSegmentTime/GameTime")[2].text == "00:00:00.5909090"
    assert "already exists" in refusal("runs", history, "--lss", out)


@pytest.mark.portability
def test_a_levels_name_stays_text_in_the_livesplit_file(tmp_path, history):
    levels = Levels()
    levels.info = lambda _: LevelInfo("<é>&\x01")
    write_splits(tmp_path / "a.lss", find_categories(runs_in(history))[0], levels, Clock.REAL, overwrite=False)
    assert ElementTree.parse(tmp_path / "a.lss").findtext(".//Name") == "<é>&"


def test_simulated_runs_are_not_exported_as_mine(tmp_path):
    record(folders.recordings() / "demo.edgerec", *QUICK, simulated=True)
    assert "no run of yours" in refusal("runs", "--lss", tmp_path / "edge.lss")
    assert "1st contact to playground, 3 levels (simulated)" in run("runs").stdout


@needs_offline
def test_the_stand_ins_runs_agree_with_its_log(tmp_path):
    script = "level:309 roll:3 clear level:300 roll retry roll pause:40 edge:20 clear menu"
    path, truth = played(tmp_path, "--script", script + " level:309 roll clear level:300 roll credits")
    whole, reset = run_json("runs", path)
    starts = [0, *(at for at in range(1, len(truth)) if truth[at]["timer"] < truth[at - 1]["timer"])]
    ends = [truth[at - 1] for at in starts[1:]]
    finals = [ends[number]["timer"] - ends[number]["total_edge_time"] for number in (0, 2)]
    assert [(each["level_id"], each["final_ticks"]) for each in whole["levels"]] == [(309, finals[0]), (300, finals[1])]
    assert (whole["completed"], whole["final_ticks"], whole["ticks"]) == (True, sum(finals), starts[3])
    played_for = (ends[2]["written_ns"] - truth[0]["written_ns"]) / 1e9
    assert 0 < whole["elapsed_seconds"] - played_for < whole["seconds"]["loading"]
    assert (reset["completed"], reset["final_ticks"], len(reset["levels"])) == (False, None, 2)


def test_missing_ticks_never_make_a_runs_real_times_better(tmp_path):
    rows = rows_playing(*QUICK)

    def real_times(kept):
        path = write(tmp_path / f"{len(list(tmp_path.iterdir()))}.edgerec", kept, Description(started=NOON))
        (found,) = runs_in(path)
        segments = {each.there.mark: each.time for each in found.segments(Clock.REAL)}
        return [times.get(place) for times in (segments, found.splits(Clock.REAL)) for place in range(3)]

    # Frames from loading to each clear screen: 3 + 7, then 60 + 3 + 7 more, then 60 + 3 + 19 more.
    true = real_times(rows)
    assert true == pytest.approx([frames * 1000 / 30 for frames in (10, 70, 82, 10, 80, 162)], abs=1)
    ticks = [at for at, row in enumerate(rows) if HEADER.unpack_from(row)[0]]
    for first in range(len(ticks) - 2):
        times = real_times([row for at, row in enumerate(rows) if at not in ticks[first : first + 3]])
        assert all(time in (None, right) for time, right in zip(times, true, strict=True))
    # The first clear's moment is lost, and the later splits are not.
    assert real_times(rows[: ticks[5]] + rows[ticks[6] + 1 :]) == [None, None, true[2], None, *true[4:]]


def test_within_one_recording_a_run_outlasts_any_pause(tmp_path):
    first, second = load_library([record(tmp_path / "a.edgerec", (309, "eX"), (300, "eX"))]).attempts
    assert len(find_runs([first, replace(second, began=second.began + 3600)])) == 1


@pytest.mark.parametrize(("last", "growing", "goes_on"), [("e", True, True), ("eM", True, False), ("e", False, False)])
def test_a_run_is_in_progress_while_it_is_recorded_and_has_not_left_the_levels(tmp_path, last, growing, goes_on):
    *done, playing = load_library([record(tmp_path / "a.edgerec", (309, "eX"), (300, "eX"), (310, last))]).attempts
    assert find_runs([*done, replace(playing, growing=growing)])[0].in_progress == goes_on


def test_a_run_first_seen_in_its_first_tick_has_no_real_time(tmp_path):
    (found,) = runs_in(write(tmp_path / "a.edgerec", rows_playing(*SLOW)[1:], Description(started=NOON)))
    assert (found.first.partial, found.partial, found.splits(Clock.REAL)) == (False, True, {})


def test_a_category_is_named_by_its_pack_or_its_ends():
    names = [Category(ids, Player(), ()).name(Levels()) for ids in (packs()["Extended"], (309, 300, 310))]
    assert names == ["Extended levels", "1st contact to playground, 3 levels"]


def test_chosen_levels_may_follow_the_users_own_route_but_are_at_least_two(tmp_path):
    runs = runs_in(record(tmp_path / "a.edgerec", (309, "eX"), (7001, "eX"), (7002, "eXM")))
    assert chosen_category(runs, 309, 7001, Levels()).level_ids == (309, 7001)
    with pytest.raises(CompanionError, match="No run goes on"):
        chosen_category(runs, 309, 309, Levels())
