"""Where the player stands, as the lines that the Race layout and the overlay draw. No window is needed.

An attempt takes a tick and then 6 for each letter, and the game's second has 22: 6 are 0.27, 13 are 0.59, 19 are 0.86.
"""

import threading

import pytest

from companion.capture.messages import Rows, Stage, Status
from companion.errors import CompanionError
from companion.home import folders
from companion.judge.session import Session
from companion.recording.timeline import Timeline
from companion.runs.attempts import Attempt, find_attempts
from companion.runs.library.notes import change_note
from companion.runs.race.ghosts import Friend, Own, Rival
from companion.runs.splits import Pace
from companion.ui.model import library
from companion.ui.model.board import ITEMS, board, last_step_ticks
from companion.ui.model.source import Source
from tests.paths import FIXTURES
from tests.support.plays import record, rows_playing, run_of
from tests.support.recordings import all_rows, published_trace, row, rows_of, timeline_of
from tests.support.saves import ACCOUNT, steam_save
from tests.support.window import finish_jobs, play, tell

BEST = "eeCeeeX"
"""31 ticks, with its checkpoint at 13."""


def keep(models, *routes, hour=-1, **description):
    path = record(folders.recordings() / f"{hour}.edgerec", *routes, hour=hour, **description)
    models.library.load()
    finish_jobs(models)
    return path


def replay(models, path, index):
    models.workspace.show(Source(Session.open(path)))
    models.workspace.go_to(index)


def items(models, *names, live=True):
    source = models.workspace.live if live else models.workspace.source
    board(models.standings, source, names, newest=live)  # it may send for the rival or the runs
    finish_jobs(models)
    return board(models.standings, source, names, newest=live)


def lines(models, *names, live=True):
    said = (" ".join(filter(None, (each.name, each.gap, each.text))) for each in items(models, *names, live=live))
    return list(filter(None, said))


def test_the_live_attempt_is_set_against_my_best_while_a_recording_is_on_show(models):
    path = keep(models, "eeeeeeX", BEST, BEST)
    assert lines(models, "Level", "Timer", "Gap") == ["Waiting for EDGE", "–", "Gap –"]
    play(models, rows_playing("e.eC*e"))
    replay(models, path, 3)
    assert lines(models, "Level", "Timer", "Prisms", "Gap", "Best", "Splits") == [
        "1st contact attempt 4",
        "1.13",
        "1 of 1 prisms  ·  0 deaths",
        "Gap to your 1.40 +0.27",
        "Best any% 1.40",
        "Checkpoint 1 +0.27 0.86",
        "Exit 1.40",
    ]
    assert lines(models, "Level", "Timer", live=False) == ["1st contact attempt 1", "0.18"]
    assert models.library.book.number(models.standings.shown().rival.replay.attempt) == 2  # a later tie takes no best


def test_it_keeps_its_lines_and_empties_when_the_game_ends(models):
    styles = [each.style for each in items(models, *ITEMS)]
    play(models, rows_playing("eCeCeCeCeCe"))
    assert [each.style for each in items(models, *ITEMS)] == styles
    assert lines(models, "Splits") == ["Checkpoint 3 0.86", "Checkpoint 4 1.13", "Checkpoint 5 1.40", "Exit –"]
    models.workspace.go_to(3)
    timeline, attempt = run_of("eCeCeCeCeCeX")
    models.standings.choose(Rival("Sam", timeline, [attempt]))
    assert lines(models, "Splits", live=False)[::3] == ["Checkpoint 1 0.31", "Checkpoint 4 1.13"]
    models.workspace.viewport.follow()
    tell(models, Status(Stage.WAITING))
    assert lines(models, "Level", "Best", "Speed") == ["Waiting for EDGE", "Best –", "Speed –"]
    assert lines(models, "Timer", live=False) == ["1.68"]
    tell(models, Status(Stage.ATTACHED, pid=2))
    assert lines(models, "Level", "Timer") == ["Waiting for a level", "–"]
    play(models, [row(tick=1, timer=0, level_id=-1)])  # the level behind a menu
    assert lines(models, "Level", "Timer") == ["Waiting for a level", "–"]


def test_a_clear_shows_its_final_time_less_edge_time_and_its_splits_in_livesplits_colours(models):
    replay(models, keep(models, "ee..CeeCeeX", "eeCee.CeEeX"), 103)
    assert lines(models, "Timer", "Prisms", "Best", live=False) == [
        "A 1.95",
        "0 of 1 prisms  ·  0 deaths  ·  edge time 0.54",
        "New any% best by 0.27",
    ]
    paces = [each.pace for each in items(models, "Timer", "Splits", live=False)]
    assert paces == [Pace.BEST_SEGMENT, Pace.BEST_SEGMENT, Pace.AHEAD_LOSING, Pace.AHEAD_GAINING, None]
    models.workspace.go_to(49 + 12)
    assert lines(models, "Timer", "Best", "Splits", live=False) == [
        *("0.59", "Best any% 1.95"),
        *("Checkpoint 1 −0.54 0.59", "Checkpoint 2 1.68", "Exit 2.22"),
    ]
    assert [each.faint for each in items(models, "Splits", live=False)] == [False, True, True, False]


@pytest.mark.parametrize(("level_id", "line"), [(309, "New any% best by 0.54"), (300, "Best any% –")])
def test_a_new_best_stays_for_four_seconds_of_a_retry_but_not_under_another_level(models, level_id, line):
    keep(models, BEST)
    rows = rows_playing("eeCeX", (level_id, "e" * 25))
    play(models, rows[:21])
    tell(models, Rows(rows[21 : 22 + 119], None))
    assert lines(models, "Best") == [line]
    tell(models, Rows(rows[22 + 119 : 22 + 120], None))
    assert "New" not in lines(models, "Best")[0]


@pytest.mark.parametrize(
    ("saved", "before", "after"),
    [
        (18, "Best any%, saved 0.81", "Best any%, saved 0.81"),
        (20, "Best any%, saved 0.90", "New any% best by 0.04"),
        (40, "Best any% 1.40", "New any% best by 0.54"),
    ],
)
def test_the_best_includes_the_games_save(models, steam, saved, before, after):
    steam_save(steam, ACCOUNT, {309: (saved, 0, 3)})
    keep(models, BEST)
    rows = rows_playing("eeCeX")
    play(models, rows[:9])
    assert lines(models, "Best") == [before]
    tell(models, Rows(rows[9:], None))
    assert lines(models, "Best") == [after]


def test_each_live_clear_is_announced_once_and_a_tie_is_no_best(models):
    said = []
    models.standings.cleared.connect(lambda contest: said.append(contest.result))
    rows = rows_playing("eeeeeX", "eeeX", "eeeX", "eee*eeeX")
    play(models, rows[:33])
    assert said == []  # the earlier days are not known yet
    keep(models, "eeeeX")
    for start in range(33, len(rows), 7):
        tell(models, Rows(rows[start : start + 7], None))
    assert said == [(31, "A", ""), (19, "A", "New any% best by 0.27"), (19, "A", ""), (37, "S+", "New 100% best")]


def test_one_switch_makes_the_best_and_the_ghost_100_percent(models):
    keep(models, BEST, "e.eC*eeeX")
    play(models, rows_playing("ee"))
    models.all_prisms.set(True)
    assert lines(models, "Gap", "Best") == ["Gap to your 1.68 −0.27", "Best 100% 1.68"]


def test_off_the_ghosts_route_the_gap_is_held_and_a_checkpoint_renews_it(models):
    keep(models, "eeeeeCeX")
    rows = rows_playing("e.essCs")
    play(models, rows[:20])
    seen = []
    for more in ([], rows[20:27], rows[27:]):
        tell(models, Rows(more, None))
        (gap,) = items(models, "Gap")
        seen.append((gap.gap, gap.text, gap.pace, gap.faint))
    assert seen == [
        ("", "+0.27", Pace.BEHIND_LOSING, False),
        ("held", "+0.27", None, True),
        ("held", "0.00", None, True),
    ]


def test_the_gap_and_the_splits_have_one_rival_who_is_me_where_a_friend_never_played(models):
    keep(models, BEST)
    sams = keep(models, "eCeeeeX", hour=-2, owner="abc", player="Sam")
    bobs = keep(models, "eX", hour=-3, owner="def", player="Bob", level_id=300)
    play(models, rows_playing("eeCe"))
    mine, his = ["Checkpoint 1 0.00 0.59", "Exit 1.40"], ["Checkpoint 1 +0.27 0.59", "Exit 1.40"]
    for choice, expected, remark in (
        (Friend("Sam"), ["Gap to Sam's 1.40 0.00", *his], ""),
        (Rival.open(sams), ["Gap to Sam 0.00", *his], ""),
        (Friend("Bob"), ["Gap to your 1.40 0.00", *mine], "Bob has no attempt at this level."),
        (Rival.open(bobs), ["Gap to your 1.40 0.00", *mine], "Bob has no attempt at this level."),
    ):
        models.standings.choose(choice)
        assert (lines(models, "Gap", "Splits"), models.standings.shown().remark) == (expected, remark)
    replay(models, sams, 30)
    assert lines(models, "Best", live=False) == ["Sam's best any% 1.40"]


def test_a_chosen_attempt_is_the_ghost_until_it_is_struck_and_never_its_own(models):
    standings, path = models.standings, keep(models, "e..eX", "e.eX", "eeX", (300, "eX"))
    slow, middling, quick, elsewhere = models.library.book.library.attempts

    def rival(index):
        models.workspace.go_to(index)
        items(models, "Gap", live=False)
        return standings.shown().rival.name, standings.shown().remark

    replay(models, path, 0)
    standings.choose(middling)
    assert (rival(slow.start), rival(middling.start)) == (("your attempt 2", ""), ("your 0.59", ""))
    standings.compare(quick, slow)
    assert (rival(quick.start), rival(slow.start)) == (("your attempt 1", ""), ("your attempt 2", ""))
    change_note(slow, struck=True)
    models.library.read_notes_again()
    assert rival(quick.start) == ("your 0.86", "The ghost, your attempt 1, is struck out.")
    standings.choose(elsewhere)
    assert rival(quick.start) == ("your 0.86", "")
    assert standings.ghost() is None
    standings.show_ghost(True)
    assert standings.ghost().ghost.attempt.final_ticks == 19


@pytest.mark.parametrize(("damaged", "name"), [(False, "your sum of best 0.86"), (True, "your 1.13")])
def test_a_ghosts_recordings_are_opened_in_the_background(models, monkeypatch, damaged, name):
    """The sum of best needs both files, and only one is otherwise kept open."""
    monkeypatch.setattr(library, "KEPT_OPEN", 1)
    keep(models, "eCe.eX", hour=-2)
    second = keep(models, "e.CeeX")
    threads, usual = [], Attempt.open

    def open_and_note(attempt):
        threads.append(threading.current_thread())
        if damaged and attempt.path == second:
            raise CompanionError("It has gone.")
        return usual(attempt)

    monkeypatch.setattr(Attempt, "open", open_and_note)
    models.standings.choose(Own.SUM_OF_BEST)
    play(models, rows_playing("e"))
    assert lines(models, "Gap") == [f"Gap to {name} 0.00"]
    assert (models.standings.shown().remark, models.failures) == ("It has gone." if damaged else "", [])
    assert (len(threads) >= 2, threading.main_thread() in threads) == (True, False)


def test_the_perfect_route_is_labelled_and_while_i_play_it_is_that_of_my_best(models, demo_file):
    recorded = Timeline.open(demo_file)
    first, *_, unfinished = find_attempts(recorded)
    models.standings.choose(Own.PERFECT)
    play(models, all_rows(recorded), simulated=True)
    assert lines(models, "Gap")[0].startswith("Gap to the simulated perfect route")
    rival = models.standings.shown().rival
    assert (unfinished.final_ticks, rival.replay.attempt.final_ticks < first.final_ticks) == (None, True)
    assert "no claim about the best route" in rival.remark


def test_a_runs_clock_splits_and_best_possible_time(models):
    keep(models, (309, "eeeX"), (300, "eeeeX"), (310, "eeXM"), (309, "eeeeeX"), (300, "eX"), (310, "eeeeeeeeXM"))
    models.runs.clock_name.set("Game time")
    rows = rows_playing((309, "eeeeX"), (300, "eeX"), (310, "eX"))
    play(models, rows[:31])
    assert lines(models, "Run", "Run splits", "Best possible") == [
        "Run, game time +0.27 1.27",  # 25 + 3
        *("1st contact +0.27 1.13", "training 2.00", "playground 2.59"),
        "Best possible run 2.04",  # 25 + 7 + 13
    ]
    tell(models, Rows(rows[31:38], None))
    assert lines(models, "Best possible") == ["Best possible run 2.18"]  # 25 + 10 + 13
    tell(models, Rows(rows[38:], None))
    assert lines(models, "Run", "Best possible") == ["Run, game time −0.54 2.04", "Best possible run –"]


@pytest.mark.parametrize(("levels", "stops"), [((), False), ((309, 300), True), ((309, 300, 310), False)])
def test_the_real_time_goes_on_between_ticks_and_stops_at_the_last_level_of_the_category(models, levels, stops):
    keep(models, "eX")
    models.runs.choose(levels)
    play(models, rows_playing((309, "eX"), (300, "eX")))
    models.workspace.game.now = lambda: models.workspace.timeline.description.started.timestamp() + 60
    # Twice 3 frames of loading and 7 ticks, and 60 frames of a clear screen between them.
    assert lines(models, "Run") == ["Run, real time 2.66" if stops else "Run, real time 1:00.00"]


def test_a_replay_has_the_runs_clock_as_it_then_was_and_100_percent_has_only_its_own_runs(models):
    path = keep(models, (309, "eX"), (300, "eeXM"), (309, "*eeX"), (300, "*eeXM"))
    replay(models, path, 7 + 13 + 13)
    assert lines(models, "Run", "Run splits", live=False) == [
        "Run, real time +0.20 2.63",
        "1st contact +0.20 0.53",
        "training 2.86",
    ]
    models.all_prisms.set(True)
    assert lines(models, "Run", live=False) == ["Run, real time 2.63"]
    models.workspace.go_to(7)
    assert lines(models, "Run", live=False) == ["Run –"]


def test_a_chosen_category_may_begin_in_the_middle_of_a_run(models):
    keep(models, (309, "eX"), (300, "eeX"), (310, "eeXM"))
    keep(models, (300, "eX"), (310, "eXM"), hour=-2, owner="abc", player="Sam")
    models.runs.clock_name.set("Game time")
    models.runs.choose((300, 310))
    play(models, rows_playing((309, "eX"), (300, "eX"), (310, "e")))
    assert lines(models, "Run", "Run splits") == ["Run, game time −0.27 0.63", "training −0.27 0.31", "playground 1.18"]
    assert [(each.level_ids, each.player.friend) for each in models.runs.categories()] == [
        *(((300, 310), None), ((300, 310), "Sam"), ((309, 300, 310), None))
    ]


def test_a_chosen_category_is_listed_for_me_even_before_i_have_run_it(models):
    keep(models, (309, "eX"), (300, "eXM"), owner="abc", player="Sam")
    models.runs.choose((300, 36))
    models.runs.categories()
    finish_jobs(models)
    listed = [(each.level_ids, each.player.friend, len(each.runs)) for each in models.runs.categories()]
    assert listed == [((300, 36), None, 0), ((300, 36), "Sam", 1), ((309, 300), "Sam", 1)]


def test_keys_and_physics_are_of_the_newest_tick(models):
    values = {"speed": 4096, "prism_boost_timer": 50, "steps_since_last_prism": 3, "key_s": 1, "key_left": 1}
    play(models, [row(tick=1, timer=1, **values)], simulated=True)
    speed, boost, steps, keys, mark = items(models, "Speed", "Boost left", "Steps since prism", "Keys")
    assert (speed.text, speed.share, boost.text, steps.text) == ("4096", 0.5, "50", "3")
    assert (keys.held, mark.name) == ({"key_s", "key_left"}, "SIMULATED")
    tell(models, Rows([row(False, tick=1, timer=1, screen=18)], None))
    assert (items(models, "Keys")[0].held, items(models, "Keys", live=False)[0].held) == (set(), set())
    replay(models, FIXTURES / "no-keys-block.edgerec", 3)
    assert [(each.name, each.held) for each in items(models, "Keys", live=False)] == [
        ("The keys were not recorded", None)
    ]


def test_the_last_step_is_timed_and_a_climb_counts_as_one():
    session = Session(timeline_of(rows_of(published_trace(steps=0, climb=1))))
    assert [last_step_ticks(session, index) for index in (14, 15, 17)] == [None, 15, 15]
    hidden_landing = rows_of([{}, *[{"action": 1, "angle": 60_000}] * 4, {}, *[{"action": 1, "angle": 9}] * 2, {}])
    assert [last_step_ticks(Session(timeline_of(hidden_landing)), index) for index in (4, 5, 8)] == [None, 5, 5]


def test_the_last_step_is_timed_from_the_landing_before_it():
    ticks = published_trace()[:30]
    first, second = [at for at, each in enumerate(ticks) if at and not each["angle"]][:2]
    session = Session(timeline_of(rows_of(ticks)))
    assert [last_step_ticks(session, at) for at in (first - 1, first, second)] == [None, first, second - first]
