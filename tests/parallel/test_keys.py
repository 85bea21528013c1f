"""Attempts as typed keys, and what is made of those."""

import csv
import io
from itertools import groupby

import pytest

from companion import open_recording
from companion.judge.session import Session
from companion.opening.levels import known_levels, use_levels_folder
from companion.parallel.perfect import perfect_keys
from companion.parallel.what_if import what_if
from companion.runs.attempts import find_attempts
from companion.sim import rules
from companion.sim.model import DEFAULT
from companion.sim.moves import Motion
from tests.standin.course import LEVEL_ID, ROUTES, on_course, write_course
from tests.standin.offline import needs_offline
from tests.standin.played import played
from tests.support.commands import run

pytestmark = needs_offline


def exported_and_played(folder, script, *switches):
    level = write_course(folder, *switches)
    path, _ = played(folder, *on_course(script), *switches)
    use_levels_folder(folder)
    run("export", path, "--attempt", 1, "-o", folder / "route.keys")
    rows = list(csv.DictReader(io.StringIO(run("play", level, "--keys-file", folder / "route.keys").stdout)))
    return path, (folder / "route.keys").read_text("utf-8"), rows[1:]


def test_an_attempt_on_a_pad_goes_to_keys_and_back_tick_for_tick(tmp_path):
    path, keys, rows = exported_and_played(tmp_path, "tap:3 stop:9 " + ROUTES["tour"], "--device", "pad")
    recorded = open_recording(path).columns("x", "y", "angle")
    assert [int(row["angle"]) for row in rows] == recorded["angle"][: len(rows)].tolist()
    ways = ((int(row["x"]), int(row["y"])) for row in rows), zip(recorded["x"], recorded["y"], strict=True)
    ours, theirs = ([block for block, _ in groupby(way)] for way in ways)
    assert ours == theirs
    assert rows[-1]["doing"] == "finished"
    comments = [line.partition(",")[0] for line in keys.splitlines() if line.startswith("#")]
    assert comments == ["# stand-in (level 950", "# prism 1", "# checkpoint 1", "# prism 2"]


def test_keys_carry_the_cube_where_a_bumper_threw_it(tmp_path):
    path, keys, rows = exported_and_played(tmp_path, ROUTES["bumper"] + " sw roll coast", "--throw", "3:12")
    assert "carried to 5 5 1 in 12 ticks" in keys
    assert [int(rows[-1][axis]) for axis in "xyz"] == [5, 6, 1]
    assert [column[-1] for column in open_recording(path).columns("x", "y", "z").values()] == [5, 6, 1]


def test_the_perfect_route_takes_the_same_blocks_without_the_slips_and_still_waits_for_platforms(tmp_path):
    write_course(tmp_path)
    level = known_levels(tmp_path).file(LEVEL_ID)

    def perfected(script):
        session = Session.open(played(tmp_path, *on_course(script))[0])
        attempt = find_attempts(session.timeline)[0]
        keys = perfect_keys(session, attempt, level)
        return attempt.ticks, keys, what_if(keys, level, Motion(), DEFAULT)

    clean, _, straight = perfected(ROUTES["tour"])
    clumsy, keys, outcome = perfected("se tap:3 stop:150 " + ROUTES["tour"])
    assert (outcome.finished, "carried" in keys, "wait" in keys) == (True, False, True)
    assert len(outcome.cubes) == len(straight.cubes) <= clean < clumsy
    paths = [[block for block, _ in groupby(cube.block for cube in each.cubes)] for each in (outcome, straight)]
    assert paths[0] == paths[1]


def test_a_route_is_told_move_by_move_and_marks_where_it_first_rests_on_a_guess():
    outcome = what_if("east 2 steps, fall 2, prism, south, wait 3", None, Motion(), DEFAULT)
    told = [(piece.name, piece.ticks, piece.grade) for piece in outcome.pieces()]
    assert told == [
        ("step", 10, "published"),
        ("step", 8, "published"),
        ("falling", 9, "guessed"),
        ("prism, turn, step", 7, "guessed"),
        ("standing", 3, "inferred"),
    ]
    assert outcome.guesses() == {rules.LONG_DROP: 18 + 5 + 1, rules.TURN_ANGLE_SPEED: 18 + 9 + 1}


@pytest.mark.parametrize(("keys", "words"), [("south 4 steps", ""), ("south 4 steps, east, north, wait 40", "bumper")])
def test_a_what_if_keeps_what_it_played_before_the_unknown(tmp_path, keys, words):
    write_course(tmp_path, "--throw")
    outcome = what_if(keys, known_levels(tmp_path).file(LEVEL_ID), Motion(), DEFAULT)
    assert (words in outcome.stopped, bool(outcome.stopped), len(outcome.cubes) > 40) == (True, bool(words), True)
