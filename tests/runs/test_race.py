import numpy as np

from companion.recording.timeline import Timeline
from companion.runs.attempts import Replay, find_attempts
from companion.runs.race import Race
from tests.support.plays import rows_playing, run_of
from tests.support.recordings import all_rows, rows_of, standin_fixture, timeline_of

STEPS = {"e": (1, 0), "w": (-1, 0), "s": (0, 1), "n": (0, -1), ".": (0, 0)}


def run(route):
    """Six ticks for each letter. C is a checkpoint, and ! a death that returns to it."""
    ticks, here, checkpoint, state = [{}], (0, 0), (0, 0), {"deaths": 0, "checkpoint": -1}
    for letter in route:
        if letter == "C":
            checkpoint, state["checkpoint"] = here, state["checkpoint"] + 1
            ticks[-1] |= state
            continue
        ticks += [ticks[-1].copy() for _ in range(5)]
        state["deaths"] += letter == "!"
        here = checkpoint if letter == "!" else (here[0] + STEPS[letter][0], here[1] + STEPS[letter][1])
        ticks.append({"x": here[0], "y": here[1]} | state)
    timeline = timeline_of(rows_of(ticks))
    return Replay(timeline, *find_attempts(timeline))


def gaps(ours, theirs):
    return Race(run(ours), run(theirs)).places[1].tolist()


def test_a_stop_is_lost_at_its_place_and_stays_lost():
    assert gaps("ee..ee", "eeee") == [0, 0, 0, 12, 12]
    assert gaps("eeee", "ee..ee") == [0, 0, 0, -12, -12]


def test_the_gap_grows_while_standing():
    race = Race(run("e..."), run("eee"))
    assert race.gaps(0, 25).tolist() == [0] * 12 + list(range(1, 14))


def test_routes_that_part_and_rejoin():
    assert gaps("eseenee", "eeeee") == [0, 0, 12, 12, 12]


def test_a_route_that_crosses_itself():
    loop = "eeeswnnee"
    assert gaps(loop, loop) == [0] * 10
    assert gaps("eeesw.nnee", loop) == [0] * 6 + [6] * 4


def test_skipping_a_loop_gains_its_length():
    assert gaps("eenee", "eeeswnnee")[-1] == -24


def test_laps_of_one_circuit_are_not_confused():
    assert gaps("eswn" * 20 + "." + "eswn" * 20, "eswn" * 40) == [0] * 81 + [6] * 80


def test_a_death_is_lost_at_the_checkpoint():
    assert gaps("eeCeee!eeee", "eeCeeee") == [0, 0, 0, 24, 24, 24, 24]
    assert gaps("eeCeeee", "eeCeee!eeee") == [0, 0, 0, -24, -24, -24, -24]


def test_the_ghosts_curves_are_laid_over_the_same_place():
    race = Race(run("e.e"), run("ee"))
    assert race.same_place(0, 19).tolist() == [*range(12), *[-1] * 6, 12]


def test_the_standins_stop_shows_in_the_race_and_the_end_is_the_difference_in_time():
    path, truth = standin_fixture("standin-evening")
    timeline = Timeline.open(path)
    clean, stopped, *_ = find_attempts(timeline)
    curve = Race(Replay(timeline, stopped), Replay(timeline, clean)).gaps(stopped.start, stopped.stop)
    stands = [at for at, line in enumerate(truth[stopped.start : stopped.stop]) if line["action"] == 0 and at > 20]
    assert not curve[: stands[0]].any()
    # Setting off again takes 7 ticks where a rolling step takes 6.
    assert set(curve[stands[16] + 7 :]) == {17 + 1} == {stopped.ticks - clean.ticks}


def test_a_race_followed_live_ends_as_the_one_computed_afterwards():
    whole, ghost = run("eeCeee!eseene"), run("eeCeeee")
    timeline, race = timeline_of([]), None
    for each in all_rows(whole.timeline):
        timeline.append([each])
        current = Replay(timeline, *find_attempts(timeline))
        race = race or Race(current, ghost)
        race.update(current)
    np.testing.assert_array_equal(race.gaps(0, len(timeline)), Race(whole, ghost).gaps(0, len(timeline)))


def test_the_first_block_counts_wherever_it_is():
    for z in (0, 1):
        timeline = timeline_of(rows_of([{"z": z}] * 6 + [{"z": z, "x": 1}]))
        both = Replay(timeline, *find_attempts(timeline))
        assert Race(both, both).places[0].tolist() == [0, 6]


def test_a_stretch_of_the_race_is_that_part_of_the_whole_and_blank_outside_the_attempt():
    timeline = timeline_of(rows_playing("e", "e.ee", "e"))
    ghost, ours = run_of("eee"), Replay(timeline, find_attempts(timeline)[1])
    race, blank = Race(ours, ghost), [np.nan] * 7
    gaps = [*blank, *[0] * 12, *range(1, 7), *[6] * 7, *blank]
    places = [*[-1] * 7, *range(12), *[-1] * 6, *range(12, 19), *[-1] * 7]
    for start, stop in ((0, 39), (3, 20), (20, 35), (0, 7), (32, 39)):
        np.testing.assert_array_equal(race.gaps(start, stop), gaps[start:stop])
        assert race.same_place(start, stop).tolist() == places[start:stop]
    assert [race.same_time(index) for index in (7, 10, 31)] == [0, 3, 18]


def test_a_death_in_a_later_attempt_is_lost_at_the_checkpoint_too():
    timeline = timeline_of(rows_playing("eee", "eeCeee!eeee"))
    race = Race(Replay(timeline, find_attempts(timeline)[1]), run_of("eeCeeee"))
    assert race.places[1].tolist() == [0, 0, 0, 24, 24, 24, 24]
