from itertools import islice
from random import Random

import numpy as np
import pytest

from companion import open_recording
from companion.demo.course import DEMO_LEVEL, DEMO_LEVELS
from companion.demo.plans import SEGMENTS, TOUR, attempt, endless_play
from companion.demo.player import Planned, play
from companion.opening.levels import known_levels
from companion.sim import rules
from companion.sim.state import Doing


def test_the_demo_shows_everything_and_differs_only_in_its_two_rules(demo_file):
    recording = open_recording(demo_file)
    columns, report = recording.columns(), recording.compare()
    assert set(columns["action"]) == {0, 1, 2, 3, 6, 7}
    assert (set(columns["size"]), columns["deaths"].max(), columns["prisms"].max()) == ({1, 3}, 1, 5)
    assert [each.ending for each in recording.attempts()] == ["clear", "retry", "clear", "clear", "unfinished"]
    assert [finding.situation for finding in report.findings] == ["turning", "landing of a climb"]
    assert (report.other.mismatched, report.other.matched > 1000, report.simulated) == (0, True, True)


def test_the_total_edge_time_grows_only_when_the_edge_ends(demo_file):
    columns = open_recording(demo_file).columns()
    edging = columns["edging"].nonzero()[0]
    assert len(edging) == edging[-1] - edging[0] + 1 > 20
    assert columns["edge_time"][edging].tolist() == list(range(1, len(edging) + 1))
    assert (np.diff(columns["total_edge_time"]) > 0).nonzero()[0].tolist() == [edging[-1]]
    assert columns["total_edge_time"][edging[-1] + 1] == len(edging)


def test_the_tour_uses_each_kind_of_move_and_thing():
    used = {
        rule
        for plan in TOUR
        for world in play(plan).worlds
        if world
        for cube in (world.player, world.other)
        if cube
        for rule in cube.rules
    }
    moves = {
        rules.TURN,
        rules.ABANDON,
        rules.FALL_BACK,
        rules.CLIMB,
        rules.HANG,
        rules.SINK,
        rules.ROLL_ON,
        rules.DEATH,
    }
    things = {
        rules.RIDE,
        rules.BUTTON,
        rules.FALLING_PLATFORM,
        rules.RESIZE,
        rules.OTHER_CUBE,
        rules.CHECKPOINT,
        rules.EXIT,
    }
    assert moves | things <= used


@pytest.mark.parametrize("level", DEMO_LEVELS, ids=lambda level: level.name)
def test_every_way_through_a_segment_gets_there_and_every_deadly_one_dies(level):
    usual = [segment.good[0] for segment in SEGMENTS[level]]
    for number, segment in enumerate(SEGMENTS[level]):
        deadly = [(segment.deadly, "let go", *usual[number])] if segment.deadly else []
        for way in {*segment.good, *segment.clumsy, *deadly}:
            stages = [stage for each in (*usual[:number], way, *usual[number + 1 :]) for stage in each]
            end = play(Planned(level, tuple(stages))).worlds[-1]
            assert (end.player.motion.doing, end.deaths) == (Doing.FINISHED, int(way in deadly)), way


def test_a_skilled_player_is_quicker_than_a_beginner():
    def ticks(skill):
        chance = Random(0)
        return sum(len(play(attempt(DEMO_LEVELS[1], skill, chance, may_give_up=False)).worlds) for _ in range(5))

    assert ticks(1) < 0.9 * ticks(0)


def test_the_demo_goes_on_to_a_whole_run():
    tour, run = islice(endless_play(), 2)
    assert ({plan.level for plan in tour}, [plan.level for plan in run]) == ({DEMO_LEVEL}, list(DEMO_LEVELS))


def test_recordings_of_the_earlier_demo_keep_their_levels_name_and_ranks():
    info = known_levels().info(999_001)
    assert (info.name, info.thresholds) == ("demo course", (23, 26, 30, 40, 60))
