"""Which ticks count as an occasion of a rule or a situation, and what is made of the counts."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from companion.judge.session import Session
from companion.parallel.follower import Use
from companion.parallel.sync import Sync
from companion.research.evidence.fitting import taken_up
from companion.research.evidence.habits import answers_of
from companion.research.evidence.occasions import occasions_in
from companion.research.evidence.records import Occasions, Outcome, Record, Records
from companion.research.evidence.situations import situations
from companion.sim import rules
from companion.sim.model import DEFAULT, Model
from tests.judge.hand_made import CLIMBING, FALLING, FIRST, ONE_STEP, REST, SECOND, STANDING, THIRD, judged, tick
from tests.standin.offline import needs_offline
from tests.standin.played import played
from tests.support.recordings import published_trace

IN_THE_LOG = {
    "flat step": lambda old, new: new["action"] == 1,
    "climb": lambda old, new: new["action"] == 2,
    "first half of a climb": lambda old, new: new["action"] == 2 and old["half"] != 2,
    "second half of a climb": lambda old, new: old["half"] == 2,
    "first tick": lambda old, new: new["move"] == "start",
    "turn after a landing": lambda old, new: new["move"] == "turn" and old["move"] != "fall",
    "after a fall": lambda old, new: old["move"] == "fall",
    "straight on after a fall": lambda old, new: old["move"] == "fall" and new["move"] != "turn",
    "start of a climb": lambda old, new: (old["half"], new["half"]) == (0, 1),
    "straight on after a landing": lambda old, new: old["landed"] and new["move"] == "roll",
    "after a climb": lambda old, new: old["landed"] and old["action"] == 2,
    "key pressed again": lambda old, new: new["move"] == "press_again",
    "landing of a flat step": lambda old, new: new["landed"] and new["action"] == 1,
    "landing of a climb": lambda old, new: new["landed"] and new["action"] == 2,
    "halfway up a climb": lambda old, new: (old["half"], new["half"]) == (1, 2),
    "after a prism": lambda old, new: old["prism"],
    "end of a boost": lambda old, new: old["prism_boost_timer"] == 1,
    "boost": lambda old, new: old["prism_boost_timer"] > 1,
    "fullspeed": lambda old, new: old["speed"] == 8192,
    "landing, minicube": lambda old, new: new["landed"] and new["size"] == 3,
    "landing, full size": lambda old, new: new["landed"] and new["size"] == 1,
}


@needs_offline
def test_each_situation_holds_the_ticks_that_the_standins_log_describes_so(tmp_path):
    script = "roll:2 turn roll prism climb roll:20 fall roll fall turn roll press:4 stop:1 roll stop shrink roll:3"
    path, truth = played(tmp_path, "--script", script)
    found = {each.name: each.ticks.nonzero()[0].tolist() for each in situations(Session.open(path).player)}
    pushed = [(at, old, new) for at, (old, new) in enumerate(pairwise(truth), 1) if new["rolling"]]
    expected = {name: [at for at, old, new in pushed if holds(old, new)] for name, holds in IN_THE_LOG.items()}
    assert {name: found[name] for name in expected} == expected
    assert all(expected.values())


def records_of(*ticks):
    return Records(DEFAULT).add(occasions_in(judged(*ticks)))


def at_height(thirtieths, **more):
    return {"z": thirtieths // 30, "fine_z": thirtieths, **more}


def a_drop(*falling, end=None, start=ONE_STEP, height=60):
    """Off a ledge, and by default one block down."""
    fall = [tick(4755, 0, 0, FALLING, steps=23) | at_height(height) | each for each in falling]
    landed = tick(0, 0, 0, STANDING, steps=23) | at_height(30) | (end or {})
    return records_of(*(each | at_height(height) for each in start), *fall, landed)[rules.SHORT_DROP]


@pytest.mark.parametrize(("ticks", "phrase"), [(5, "held in 1 of 1"), (6, "took 6 ticks, not 5")])
def test_a_drop_is_timed(ticks, phrase):
    assert phrase in a_drop(*[{}] * ticks).phrase()


@pytest.mark.parametrize(
    "drop",
    [
        lambda: a_drop(*[{}] * 5, start=[REST] * 2),
        lambda: a_drop(*[{}] * 5, end={"deaths": 1}),
        lambda: a_drop(*[{}] * 5, end={"timer": 1}),
        lambda: a_drop(*[{}] * 5, end={"timer": 18}),
        lambda: a_drop(*[{}] * 5, end={"tick": 18, "timer": 18}),
        lambda: a_drop(*[{}] * 5, height=65),
        lambda: a_drop(*[{}] * 5, end=at_height(35)),
        lambda: a_drop({}, {}, at_height(20), {}, {}),
        lambda: a_drop({}, {}, {}, {}, {"fine_x": 4}),
    ],
    ids=[
        *("the floor went", "a death", "a retry", "two updates", "a gap"),
        *("from a platform", "onto a platform", "lifted", "carried"),
    ],
)
def test_only_a_whole_drop_off_a_ledge_onto_fixed_ground_counts(drop):
    assert drop().outcomes == {}


def test_a_fall_that_leaves_the_height_alone_says_why_it_does_not_count():
    record = a_drop({}, {}, end=at_height(60))
    assert (record.seen, record.phrase()) == (0, "a fall left the height as it was (1)")


@pytest.mark.parametrize(("ticks", "end", "counts"), [(8, {}, (1, 0)), (7, {}, (0, 1)), (8, {"timer": 12}, (0, 0))])
def test_a_change_of_size_is_timed_if_each_update_was_seen(ticks, end, counts):
    record = records_of(REST, REST, *[REST | {"action": 6}] * ticks, REST | end)[rules.RESIZE]
    assert (record.held, record.failed) == counts


@pytest.mark.parametrize(
    ("hanging", "sinking", "still", "gradual"),
    [
        ([126976] * 4, [90000, 50000], (1, 0), (1, 0)),
        ([126976, 126976, 126000, 126976], [90000], (0, 1), (0, 1)),
        ([126976, 126976, 126976, 126000], [], (1, 0), (0, 1)),
        ([126976] * 2, [], (0, 0), (0, 1)),
        ([126976] * 3, [], (1, 0), (0, 1)),
    ],
)
def test_a_hang_tries_whether_the_cube_keeps_still_and_whether_it_sinks(hanging, sinking, still, gradual):
    climb = [tick(4505, 6144, 2048, CLIMBING), tick(8192, 76814, 27806, CLIMBING), tick(8192, 110355, 33541, CLIMBING)]
    held = [each | {"key_d": 1} for each in (*climb, *(tick(8192, angle, 0, CLIMBING) for angle in hanging))]
    records = records_of(REST, *held, *(tick(8192, angle, -7, CLIMBING) for angle in sinking), REST, REST)
    assert [(records[rule].held, records[rule].failed) for rule in (rules.HANG_VALUES, rules.SINK)] == [still, gradual]


@pytest.mark.parametrize(("z", "height"), [(0, ""), (2, " and 2 up"), (-1, " and 1 down")])
def test_an_unknown_action_is_told_by_its_length_and_its_way(z, height):
    start, end = {"x": 5, "y": 5, "z": 5}, {"x": 8, "y": 4, "z": 5 + z}
    thrown = REST | {"action": 4, "x": 6}
    record = records_of(REST | start, REST | start, thrown, thrown, thrown, REST | end)[rules.UNKNOWN_ACTION]
    assert record.phrase() == f"seen 1 time; action 4 lasted 3 ticks, and the cube went 4 blocks{height} (1)"


@pytest.mark.parametrize(
    ("let_go", "answer"),
    [
        (tick(4580, 20471, 3837), "it is kept"),
        (tick(0, 20471, 3837), "it is 0"),
        (tick(4000, 20471, 3837), "neither"),
        (tick(4000, 16634, 0), "neither"),
        (tick(4000, 0, 3837), "neither"),
    ],
)
def test_the_first_tick_without_the_key_answers_what_speed_is_then(let_go, answer):
    session = judged(REST, *(each | {"key_d": 1} for each in (FIRST, SECOND, THIRD)), let_go)
    assert [said for question, said in +answers_of(session.player) if question == "speed_when_let_go"] == [answer]


@pytest.mark.parametrize(
    ("own", "lengths", "changes"),
    [
        ((), {(1, 5): 3, (1, 7): 2}, {}),
        ((), {(1, 7): 3, (1, 5): 2}, {"drop_ticks": ((1, 7),)}),
        ((), {(1, 7): 3, (2, 6): 2, (3, 7): 1}, {"drop_ticks": ((1, 7), (3, 7))}),
        ((), {(2, 12): 3, (1, 7): 2}, {"drop_ticks": ((1, 7), (2, 12))}),
        ((), {(1, 0): 3}, {}),
        ((), {(0, 12): 3, (1, 6): 1}, {"resize_ticks": 12, "drop_ticks": ((1, 6),)}),
        (((2, 6), (3, 7), (4, 20)), {(1, 7): 1}, {"drop_ticks": ((1, 7), (3, 7), (4, 20))}),
        (((2, 6),), {(1, 7): 1, (3, 12): 1}, {"drop_ticks": ((1, 7), (3, 12))}),
    ],
    ids=[
        "the usual",
        "the commonest",
        "deeper is never quicker",
        "less deep",
        "no time",
        "resizing",
        "its own",
        "ruled out",
    ],
)
def test_the_lengths_that_are_taken_up(own, lengths, changes):
    records = Records(DEFAULT)
    records[rules.LONG_DROP].outcomes.update({Outcome(False, length=each): n for each, n in lengths.items()})
    assert taken_up(Model(drop_ticks=own), records) == Model(**changes)


@pytest.mark.parametrize(
    ("held", "other", "neither", "is_better"), [(1, 2, 0, True), (2, 2, 0, False), (0, 2, 2, False)]
)
def test_an_alternative_is_better_only_if_it_fits_most_occasions(held, other, neither, is_better):
    outcomes = {
        Outcome(False, ("keeps speed",)): other,
        Outcome(True, ("resets speed",)): held,
        Outcome(False): neither,
    }
    assert (Record(rules.TURN, "", Counter(outcomes)).better_alternative == "keeps speed") == is_better


@pytest.mark.parametrize(("kinds", "ending"), [(4, "3 (1)"), (6, "3 (1); 2 other outcomes")])
def test_only_the_commonest_remarks_are_quoted(kinds, ending):
    outcomes = Counter(Outcome(None, remark=str(number)) for number in range(kinds))
    assert Record(rules.BUMPER, "", outcomes).phrase().endswith(ending)


def test_a_frame_answers_how_many_updates_it_made_only_if_the_timer_moved():
    timers = (1, 2, 2, 4)
    ticks = zip((REST, FIRST, SECOND, published_trace()[4]), timers, strict=True)
    answers = +answers_of(judged(*(each | {"timer": timer} for each, timer in ticks)).player)
    assert {said: n for (asked, said), n in answers.items() if asked == "updates_in_a_frame"} == {"one": 1, "two": 1}


def test_a_record_gives_the_ticks_of_the_outcomes_and_the_cube_that_are_asked_for():
    held, failed = Outcome(True), Outcome(False)
    occasions = [
        Occasions(held, np.array([1])),
        Occasions(failed, np.array([2])),
        Occasions(failed, np.array([3]), True),
    ]
    record = Record(rules.TURN, "", occasions=occasions)
    found = [record.indexes(lambda each: not each.held, other=other).tolist() for other in (None, False, True)]
    assert found == [[2, 3], [2], [3]]


def test_what_the_parallel_simulation_saw_counts_once_and_for_the_player():
    found = occasions_in(judged(REST, REST), Sync(used=[Use(rules.RIDE, 1)]))
    assert [(each.indexes.tolist(), each.other) for rule, each in found if rule is rules.RIDE] == [([1], False)]


def test_an_unknown_action_may_last_to_the_end_of_the_recording():
    thrown = [REST | {"action": 4, "x": x} for x in (1, 2)]
    record = records_of(REST | {"x": 0}, REST | {"x": 0}, *thrown)[rules.UNKNOWN_ACTION]
    assert record.phrase() == "seen 1 time; action 4 lasted 2 ticks, and the cube went 2 blocks (1)"
