"""What is under the window, and draws nothing."""

import shutil
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.capture.messages import Described, Rows, Stage, Status
from companion.errors import CompanionError
from companion.game.layout import STANDARD
from companion.game.rows import IS_TICK
from companion.game.watches import with_table
from companion.home import folders
from companion.judge.session import Session
from companion.memory.cheat_table.reader import read_table
from companion.sim.model import DEFAULT
from companion.sim.model_file import load_model
from companion.ui.model import edits, navigation, reading, status, workspace
from companion.ui.model.saves import Saves
from companion.ui.model.source import Source
from companion.ui.model.thinning import Thinner, bucket_for
from companion.ui.model.viewport import RATES, Viewport
from tests.paths import FIXTURES
from tests.support.plays import NOON, record, rows_playing
from tests.support.recordings import published_trace, row, rows_of, timeline_of
from tests.support.saves import ACCOUNT, OTHER_ACCOUNT, steam_save
from tests.support.window import finish_jobs, play, tell


def viewport_over(ticks, *, live=False):
    return Viewport(timeline_of([row(tick=tick) for tick in ticks]), live=live, width=100)


def with_constants(model, **values):
    return replace(model, constants=model.constants.with_values(values))


@given(st.integers(0, 999), st.integers(1, 3000), st.sampled_from([2, 16, 32, 256]), st.floats(0, 1), st.floats(0, 1))
def test_each_bucket_keeps_its_lowest_and_highest_value(seed, length, bucket, begin, settled):
    values = np.random.default_rng(seed).normal(size=length)
    values[::7] = np.nan
    start = int(begin * (length - 1)) // bucket * bucket
    thinner = Thinner(lambda low, high: np.array((values, -values))[:, low:high])
    thinner.extremes(0, length // 2, 32, int(settled * length))
    (lows, negated_lows), (highs, _) = thinner.extremes(start, length, bucket, int(settled * length))
    parts = [values[at : at + bucket] for at in range(start, length, bucket)]
    np.testing.assert_array_equal(lows, [np.fmin.reduce(part) for part in parts])
    np.testing.assert_array_equal(highs, [np.fmax.reduce(part) for part in parts])
    np.testing.assert_array_equal(negated_lows, -highs)


def test_a_value_that_is_not_settled_may_still_change():
    values = np.zeros((1, 1024))
    thinner = Thinner(lambda start, stop: values[:, start:stop])
    thinner.extremes(0, 1024, 1024, 1023)
    values[0, -1] = 9
    assert thinner.extremes(0, 1024, 1024, 1024).ravel().tolist() == [0, 9]
    assert thinner.extremes(0, 512, 1024, 1024).ravel().tolist() == [0, 0]


def test_a_bucket_is_the_least_power_of_two_that_leaves_no_more_than_so_many():
    assert [bucket_for(ticks, 100) for ticks in (0, 100, 101, 200, 201)] == [1, 1, 2, 2, 4]


def test_a_summary_that_was_kept_up_leaves_little_to_read_on_zooming_out():
    values, read = np.arange(1e6), []

    def series(start, stop):
        read.append(stop - start)
        return values[None, start:stop]

    thinner = Thinner(series)
    thinner.keep_up(len(values))
    read.clear()
    (lows,), (highs,) = thinner.extremes(0, len(values), 2**19, len(values))
    assert (lows.tolist(), highs.tolist()) == ([0, 2**19], [2**19 - 1, 999_999])
    assert sum(read) < len(values) / 25


def test_playback_runs_at_30_ticks_a_second_times_its_rate():
    viewport = viewport_over(range(500))
    for rate in RATES:
        viewport.seek(0)
        viewport.set_rate(rate)
        viewport.play()
        for _ in range(32):
            viewport.advance(1.001 / 32)
        assert viewport.cursor == int(30.03 * rate)


def test_playing_to_the_end_stops_a_replay_and_rejoins_a_live_game():
    for live in (False, True):
        viewport = Viewport(timeline_of([row(tick=tick) for tick in range(50)]), live=live)
        viewport.seek(40)
        viewport.toggle_play()
        viewport.advance(1)
        assert (viewport.cursor, viewport.playing, viewport.following) == (49, False, live)


def test_an_opened_attempt_fills_the_view_and_stops_or_loops_at_its_end():
    viewport = viewport_over(range(1000, 1300))
    assert viewport.left == 998
    viewport.open(range(100, 197), 100)
    assert (viewport.left, viewport.width) == (1098, 100)
    viewport.toggle_play()
    viewport.advance(3.1)
    assert (viewport.cursor, viewport.left) == (193, 1098)
    viewport.advance(0.11)
    assert (viewport.cursor, viewport.playing) == (196, False)
    viewport.set_looping(True)
    viewport.toggle_play()
    viewport.advance(96.5 / 30)
    assert (viewport.cursor, viewport.looping) == (196, True)
    viewport.advance(0.5 / 30)
    assert (viewport.cursor, viewport.playing) == (100, True)
    viewport.seek(250)
    assert (viewport.opened, viewport.looping, viewport.left) == (None, False, 1200)
    viewport.advance(40 / 30)
    assert viewport.left == pytest.approx(1290 - 82)
    viewport.seek(0)
    viewport.seek(98)  # the last tick in view
    assert viewport.left == 998
    viewport.open(range(200), 0)
    viewport.look_at(1000, 100)
    viewport.advance(90 / 30)
    assert viewport.left == pytest.approx(1090 - 82)  # its end is out of sight, so the view moves on
    viewport.open(range(290, 300), 290)
    viewport.advance(9.5 / 30)
    assert viewport.cursor == 299


def test_playback_skips_a_long_gap_and_begins_again_at_the_end():
    viewport = viewport_over([*range(10), *range(1000, 1010)])
    viewport.toggle_play()
    cursors = [viewport.advance(seconds) or viewport.cursor for seconds in (0.5, 0.9, 0.2, 1)]
    viewport.toggle_play()
    assert (cursors, viewport.cursor, viewport.playing) == ([9, 9, 13, 19], 0, True)


def test_zooming_keeps_up_with_a_live_game_and_panning_leaves_it():
    viewport = viewport_over(range(1000, 1801), live=True)
    viewport.zoom(2)
    assert (viewport.following, viewport.left) == (True, 1800 - 164)
    viewport.show_all()
    assert (viewport.left, viewport.width) == pytest.approx((980, 1000))
    viewport.zoom(10)
    assert viewport.width == 1.3 * 800
    viewport.look_at(1500, 100)
    for left, allowed in ((0, 910), (9000, 1790)):
        viewport.look_at(left, 100)
        assert (viewport.following, viewport.left) == (False, allowed)
    viewport.seek(400)
    viewport.zoom(0.01)
    assert (viewport.left, viewport.width) == (1399.5, 10)
    viewport.show_all()
    assert viewport.width == pytest.approx(800 / 0.96)
    viewport.place_second(900)
    assert viewport.between_cursors() == (400, 801)
    viewport.change_rate(-9)
    assert viewport.rate == 0.1


@pytest.mark.parametrize(
    ("cursor", "forward", "round_the_end", "found"),
    [(5, True, False, 9), (5, False, False, 2), (9, True, False, None), (9, True, True, 2), (2, False, True, 9)],
)
def test_the_nearest_tick_is_never_the_cursors_own(cursor, forward, round_the_end, found):
    assert navigation.nearest([9, 2, 5], cursor, forward=forward, round_the_end=round_the_end) == found


@pytest.mark.parametrize("judged_at_once", [0, 5000])
def test_no_verdict_outlasts_a_change_of_model(models, monkeypatch, tmp_path, judged_at_once):
    """In what is on show, in the game that is not, and in a recording that was opened for an attempt's steps."""
    monkeypatch.setattr(workspace, "JUDGED_AT_ONCE", judged_at_once)
    space, rows, told, opened = models.workspace, rows_of(published_trace()), [], []
    record(folders.recordings() / "a.edgerec", "eX", hour=-1)
    models.library.load()
    play(models, rows)
    space.show(Source(Session(timeline_of(rows))))
    space.verdicts_changed.connect(lambda: told.append(len(space.comparison.mismatches) > 0))
    attempt = models.library.book.library.attempts[0]
    for model in (heavy := with_constants(DEFAULT, gravity=2400), DEFAULT, heavy):
        space.use_model(model, "")
        assert bool(models.jobs.running) == (judged_at_once == 0)
        models.library.with_ticks(lambda session_of: opened.append(session_of(attempt).model), 0, judged=True)
        finish_jobs(models)
    models.library.with_ticks(lambda session_of: session_of(attempt), 0, judged=True)
    assert not models.jobs.running  # it is still open
    space.show(space.game)
    assert (told, opened) == ([True, False, True, True], [heavy, DEFAULT, heavy])


def test_an_attempt_is_signalled_when_it_begins_or_ends_but_not_as_it_grows(models):
    space, rows, heard = models.workspace, rows_playing("eeX", "ee"), []
    play(models, rows[:3])
    space.attempts_changed.connect(lambda: heard.append((len(space.source.attempts()), space.attempt.completed)))
    for final, newest in pairwise(rows[3:]):
        tell(models, Rows([final], newest if newest[0] & IS_TICK else None))
    assert (heard, space.attempt.stop, space.viewport.cursor) == ([(1, True), (2, False)], 25, 25)
    navigation.arrive_at(space, 13)
    assert space.viewport.opened == range(13, 25)
    space.go_to(2)
    navigation.toggle_loop(space)
    assert (space.viewport.opened, space.viewport.looping) == (range(13), True)
    tell(models, Rows([row(tick=90, timer=0)], None))
    tell(models, Rows([row(tick=91, timer=1)], None))  # only now is it an attempt
    assert heard[-1][0] == 3
    with pytest.raises(CompanionError, match="levels folder"):
        space.level(309)


def test_new_fields_are_signalled_when_the_sampler_describes_them(models):
    heard, space = [], models.workspace
    play(models, rows_playing("e"))
    space.layout_changed.connect(lambda: heard.append("Speed" in space.timeline.description.layout.fields))
    layout = with_table(STANDARD, read_table(FIXTURES / "sample.CT"))
    tell(models, Status(Stage.ATTACHED, pid=1))
    assert heard == []
    tell(models, Described(replace(space.timeline.description, layout=layout)))
    assert heard == [True]


def test_a_tick_between_two_attempts_is_in_neither():
    source = Source(Session(timeline_of(rows_of([{}, {}, {"timer": 0, "level_id": -1}, {"timer": 1}]))))
    assert [each and each.start for each in map(source.attempt_at, range(4))] == [0, 0, None, 3]


def test_the_games_clock_goes_on_from_its_last_row(models, monkeypatch):
    seconds = iter([100, 107, 200, 201])
    monkeypatch.setattr("companion.ui.model.source.time", SimpleNamespace(monotonic=lambda: next(seconds)))
    rows, game = rows_playing("eeeee"), models.workspace.game
    play(models, rows[:14])
    tell(models, Status(Stage.ATTACHED, pid=1))
    assert game.now() == NOON.timestamp() + 0.5 + 7
    tell(models, Rows(rows[14:29], None))
    assert game.now() == NOON.timestamp() + 1 + 1


def test_a_tick_is_put_in_words(models):
    ticks = published_trace()[:8]
    ticks[5]["angle"] -= 1200
    ticks[7]["action"] = 77
    session = Session(timeline_of(rows_of(ticks)))
    said = [reading.verdict_sentence(session.player, index) for index in (3, 5, 7)]
    assert [said[0][:21], *said[1:]] == [
        *("Matches the rule for ", "Mismatch: angle was 1200 lower", "Unmodelled: unknown action 77")
    ]
    assert [reading.forecast_at(session.player, index) is None for index in (0, 3)] == [True, False]
    models.workspace.show(Source(session))
    assert 5 in navigation.first_of_each_finding(models.workspace)
    assert [reading.signed(each) for each in (-1200, 0)] == ["−1,200", "0"]


def test_the_status_says_what_the_game_does_and_what_must_not_be_missed(models):
    space, path = models.workspace, folders.recordings() / "a.edgerec"
    play(models, [row(tick=1), row(False, tick=1, screen=18)])
    tell(models, Status(Stage.ATTACHED, pid=1, recording=path))
    assert status.status_line(space).split("  ·  ")[1:] == ["paused", f"recording to {Path('…/recordings/a.edgerec')}"]
    space.show(Source(Session(timeline_of([]))))
    assert status.status_line(space) == "Replaying a recording  ·  the game is still being recorded"
    tell(models, Status(Stage.REFUSED, problem="No access.", lost_ticks=3))
    assert status.status_line(space) == "Replaying a recording"
    assert status.problems(space) == ["3 ticks were lost before they could be saved."]
    space.show(space.game)
    assert ("No access." in status.problems(space)[1], "saved as" in status.status_line(space)) == (True, True)


def test_the_library_says_what_it_left_out_and_forgets_a_replay_that_is_closed(models, tmp_path):
    library = models.library
    record(folders.recordings() / "c.edgerec", "eX")
    for name, words in (("a", "One recording is left out."), ("b", "2 recordings are left out. The first:")):
        (folders.recordings() / f"{name}.edgerec").write_text("no recording")
        library.load()
        finish_jobs(models)
        assert library.note == f"{words} a.edgerec is not an EDGE Companion recording."
    models.workspace.show(Source(Session.open(record(tmp_path / "sam.edgerec", "eeX", hour=1, player="Sam"))))
    assert library.book.library.friends == ["Sam"]
    models.workspace.show(models.workspace.game)
    assert library.book.library.friends == []


def test_the_chosen_account_and_an_opened_save_are_remembered(models, steam, tmp_path):
    def restarted():
        saves = Saves()
        assert saves.note == ""
        saves.search(models.jobs, models.workspace.levels)
        finish_jobs(models)
        return saves

    saves = restarted()
    assert (saves.note[:17], saves.chosen) == ("No save was found", None)
    saves.open(steam_save(tmp_path / "elsewhere", ACCOUNT, {36: (189, 5, 5)}))
    assert (list(restarted().save), restarted().note) == ([36], "")
    steam_save(steam, OTHER_ACCOUNT, {300: (189, 5, 5)}, day=1)
    steam_save(steam, ACCOUNT, {309: (189, 5, 5)})
    restarted().choose(1)
    saves = restarted()
    assert (list(saves.save), saves.chosen) == ([309], 1)
    steam_save(steam, ACCOUNT, {309: (180, 5, 5)}, day=2)
    saves.search(models.jobs, models.workspace.levels)
    finish_jobs(models)
    assert (saves.save[309].ticks, saves.chosen) == (180, 0)
    saves.choose(2)
    assert (list(saves.save), saves.chosen) == ([36], 2)


def test_a_bookmark_made_before_the_recording_has_a_file_is_saved_once_it_has(models, tmp_path):
    bookmarks, path = models.bookmarks, record(tmp_path / "a.edgerec", "ee")
    play(models, rows_playing("ee"))
    for index, note in ((7, " late "), (2, "early"), (4, "")):
        bookmarks.put(models.workspace.session, index, note)
    bookmarks.remove(4)
    assert "not being recorded" in bookmarks.trouble
    tell(models, Status(Stage.ATTACHED, pid=1, recording=path))
    models.workspace.show(Source(Session.open(path)))
    assert ([(each.row, each.tick, each.note) for each in bookmarks.all()], bookmarks.trouble) == (
        [(2, 3, "early"), (7, 8, "late")],
        "",
    )


def test_an_edit_keeps_the_rule_that_the_last_release_left_unsaved(models, home):
    shutil.copytree(FIXTURES / "home-0.2.0", home, dirs_exist_ok=True)
    (old,) = load_model(edits.draft_path()).rules
    mine = replace(
        with_constants(DEFAULT, tipping_angle=48000), rules=(replace(old, formulas=(("angle", old.formulas[0][1]),)),)
    )
    edits.use_edited(models.workspace, mine)
    draft = load_model(edits.draft_path())
    assert (draft.constants.gravity, draft.constants.tipping_angle, models.workspace.model) == (2400, 48000, mine)
    assert [each.name for each in draft.rules] == ["slow landing", "slow landing 2"]
    edits.use_edited(models.workspace, replace(mine, rules=(), resize_ticks=5))
    assert load_model(edits.draft_path()).resize_ticks == 5
    assert [each.name for each in load_model(edits.draft_path()).rules] == ["slow landing 2"]
