"""The perfect route, against what the stand-in takes when its script plays that route without the mistakes."""

from itertools import count

import pytest

from companion.errors import CompanionError
from companion.level.file import read_level
from companion.recording.timeline import Timeline
from companion.runs.attempts import Replay, find_attempts
from companion.runs.perfect import played_perfectly
from companion.runs.race import Race
from tests.level.level_builder import floor, write_level
from tests.standin.offline import needs_offline
from tests.standin.played import played
from tests.support.recordings import all_rows, rows_of, timeline_of

pytestmark = needs_offline


@pytest.fixture
def play(tmp_path):
    numbers = count()

    def run(script, *switches):
        folder = tmp_path / str(next(numbers))
        folder.mkdir()
        timeline = Timeline.open(played(folder, "--script", f"{script} clear", *switches)[0])
        return Replay(timeline, *find_attempts(timeline))

    return run


@pytest.mark.parametrize(
    ("sloppy", "clean"),
    [
        ("stop:9 roll:5 stop:17 roll:5", "roll:10"),
        ("roll:3 tap:2 stop:2 roll:2 press:5 coast roll:4", "roll:10"),
        ("roll:2 stop:5 climb stop:3 roll:3", "roll:2 climb roll:3"),
        ("roll:2 stop:4 prism roll:3 stop:30 roll:4", "roll:2 prism roll:7"),
        ("roll:4 checkpoint roll:3 die roll:2 die roll:5", "roll:4 checkpoint roll:5"),
        ("roll:3 die roll:5", "roll:5"),
        ("roll:4 checkpoint roll:3 last-checkpoint roll:5", "roll:4 checkpoint roll:5"),
        ("roll:4 stop:8 ne roll:3 stop:6 roll:2", "roll:4 ne roll:5"),
        ("roll:2 stop:7 roll:2 fall:2 roll:3", "roll:4 fall:2 roll:3"),
        ("stop:3 roll edge:30 roll stop:5 roll:2", "roll edge:30 roll:3"),
        ("roll:2 shrink roll:3 stop:9 roll:3", "roll:2 shrink roll:6"),
    ],
)
def test_a_sloppy_route_played_perfectly_takes_what_the_clean_one_does(play, sloppy, clean):
    ours, ideal = play(sloppy), play(clean)
    ghost = played_perfectly(ours).run
    assert (ghost.attempt.final_ticks, ghost.attempt.simulated) == (ideal.attempt.final_ticks, True)
    assert ours.attempt.final_ticks > ideal.attempt.final_ticks
    assert not Race(ideal, ghost).places[1].any()


def test_the_step_after_a_turn_rests_on_a_guess_and_keeps_its_recorded_time(play):
    straight, turning = (played_perfectly(play(script)) for script in ("roll:6", "roll:3 ne roll:3"))
    assert turning.kept_ticks - straight.kept_ticks == 10  # a first step from rest, by the wiki


def test_a_wait_beside_a_moving_platform_is_kept(play, tmp_path):
    waited = play("roll:4 stop:17 roll:4")

    def final(x):
        path = write_level(
            tmp_path / "a.bin", size=(30, 30, 2), blocks=floor(30, 30), platforms=[[(x, 2, 1), (x, 28, 1)]]
        )
        return played_perfectly(waited, read_level(path or tmp_path / "a.bin")).run.attempt.final_ticks

    assert (final(8), final(25)) == (waited.attempt.final_ticks, play("roll:8").attempt.final_ticks)


@pytest.mark.parametrize("switches", [(), ("--landing", "zeros"), ("--skip", "37:2"), ("--set", "gravity=2000")])
def test_free_play_is_never_made_slower_and_ends_where_it_did(play, switches):
    ours = play("free:1500", *switches)
    ghost = played_perfectly(ours).run
    assert ghost.attempt.final_ticks < ours.attempt.final_ticks
    assert (ghost.attempt.last_place, ghost.attempt.prisms) == (ours.attempt.last_place, ours.attempt.prisms)


def test_a_ride_is_kept_even_with_no_level_file():
    ride = timeline_of(rows_of([{"x": 0}] * 10 + [{"x": 1}] * 10 + [{"x": 2}] * 10))
    assert played_perfectly(Replay(ride, *find_attempts(ride))).run.attempt.ticks == 30


def test_an_attempt_joined_late_has_no_known_route(play):
    timeline = timeline_of(all_rows(play("roll:9").timeline)[30:])
    with pytest.raises(CompanionError, match="not recorded from its start"):
        played_perfectly(Replay(timeline, *find_attempts(timeline)))
