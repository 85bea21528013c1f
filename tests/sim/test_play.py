import contextlib
import csv
import io
import random
from functools import cache
from itertools import islice

import pytest

from companion.errors import CompanionError
from companion.level.file import read_level
from companion.level.model import Direction, KeyEvent, OtherCube, Point
from companion.sim import rules
from companion.sim.language import parse_route
from companion.sim.play import NotKnown, play_keys, play_script
from companion.sim.step import step
from companion.sim.world import new_world
from tests.level.level_builder import level_bytes, write_level
from tests.paths import ROOT
from tests.sim.tracks import track
from tests.support.commands import refusal, run


def rows(*arguments):
    return list(csv.DictReader(io.StringIO(run("play", *arguments).stdout)))


def until_not_known(worlds):
    with contextlib.suppress(NotKnown):
        yield from worlds


def test_play_prints_a_row_for_each_tick_from_the_drop_to_rest(tmp_path):
    played = rows(write_level(tmp_path / "a.bin"), "--keys", "East 10")
    assert [row["tick"] for row in played] == [str(tick) for tick in range(22)]
    assert [row["doing"] for row in played] == ["standing", *["falling"] * 10, *["rolling"] * 10, "standing"]
    assert list(played[11].values()) == ["11", "0", "0", "1", "4530", "6169", "2073", "22", "0", "rolling", "east", ""]
    assert (played[20]["x"], played[10]["guessed_rules"]) == ("1", "a long drop")


def test_play_takes_a_model(tmp_path):
    (tmp_path / "model.toml").write_text("start_speed = 5000")
    assert (
        rows(write_level(tmp_path / "a.bin"), "--keys", "e1", "--model", tmp_path / "model.toml")[11]["speed"] == "5025"
    )


def test_what_is_not_known_ends_the_rows_with_a_message(tmp_path):
    result = run(
        "play",
        write_level(tmp_path / "a.bin", platforms=[[(2, 0, 2), (0, 0, 2)]], spawn=(0, 0, 1)),
        "--keys",
        "wait 50",
    )
    assert ("in its way" in result.stderr, result.stdout.splitlines()[-1].split(",")[0]) == (True, "27")


def test_keys_may_go_on_through_what_is_not_known_or_say_where_it_took_the_cube(tmp_path):
    level = write_level(tmp_path / "a.bin", platforms=[[(2, 0, 2), (0, 0, 2)]], spawn=(0, 0, 1))
    assert len(rows(level, "--keys", "ignore unknowns, wait 50")) > 50
    (tmp_path / "a.keys").write_text("\ufeff# a throw\r\nCarried to 0 2 1 in 4 ticks\r\nEAST 1 step\r\n", "utf-8")
    played = rows(level, "--keys-file", tmp_path / "a.keys")
    assert [(row["x"], row["y"]) for row in (played[2], played[4], played[-1])] == [("0", "1"), ("0", "2"), ("1", "2")]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((), "either"),
        (("--cube", "-1"), "has none"),
        (("--cube", "0"), "has none"),
        (("--keys", "prism"), "route with no level"),
        (("--keys", "e999999"), "hour"),
    ],
)
def test_play_refuses_before_it_prints(tmp_path, arguments, complaint):
    assert complaint in refusal("play", write_level(tmp_path / "a.bin"), *arguments)


def test_a_step_that_never_lands_is_reported():
    with pytest.raises(CompanionError, match="stalls in step 2"):
        list(play_keys(track("113"), parse_route("east 2 steps")))


@pytest.mark.parametrize(("end", "last_tick"), [(50, 60), (32000, 310)])
def test_a_script_is_played_to_its_end_but_not_through_a_long_rest(end, last_tick):
    keys = (KeyEvent(0, Direction.EAST, True), KeyEvent(10, Direction.EAST, False), KeyEvent(end, Direction.WEST, True))
    keyless = OtherCube(Point(0, 0, 1), Point(2, 0, 1), ())
    level = track("111", other_cubes=(keyless, OtherCube(Point(9, 9, 1), Point(0, 0, 1), keys)))
    last = list(play_script(level, 0))[-1]
    assert (last.tick, last.other.block) == (last_tick, (1, 0, 1))


def test_a_script_is_played_through_a_long_rest_before_its_last_key():
    presses = [KeyEvent(tick + held, Direction.EAST, not held) for tick in (0, 400) for held in (0, 10)]
    cube = OtherCube(Point(9, 9, 1), Point(0, 0, 1), (*presses, KeyEvent(32000, Direction.WEST, True)))
    last = list(play_script(track("111", other_cubes=(cube,)), 0))[-1]
    assert (last.tick, last.other.block) == (410 + 300, (2, 0, 1))


def test_damaged_levels_that_still_open_are_played_or_refused(tmp_path):
    chance, played = random.Random(3), 0
    original = level_bytes(scenery=True, platforms=[[(1, 0, 1), (3, 0, 2)], []], falling_platforms=[(2, 0, 1)])
    for _ in range(200):
        data = bytearray(original)
        data[chance.randrange(60, len(data))] = chance.choice([0, 1, 2, 255])
        (tmp_path / "a.bin").write_bytes(data)
        with contextlib.suppress(CompanionError):
            level = read_level(tmp_path / "a.bin")
            list(islice(until_not_known(play_keys(level, parse_route("s18 e18 n20"))), 80))
            played += len(list(islice(play_script(level, 0), 20))) > 1
    assert played > 100


def test_the_manual_gives_every_rule_with_its_grade():
    manual = (ROOT / "docs" / "physics.md").read_text("utf-8")
    section = manual.partition("## Every rule")[2].partition("\n## ")[0]
    table = [line for line in section.splitlines() if line.startswith("| ")][1:]
    assert sorted(table) == sorted(
        f"| {rule.title} | {rule.grade} | {rule.statement} |" for rule in rules.RULES.values()
    )


def test_the_games_own_scripts_reach_their_goals(reference_data):
    folder = reference_data / "levels" / "steam"

    @cache
    def blocks(file, cube):
        return [world.other.block for world in until_not_known(play_script(read_level(folder / file), int(cube)))]

    with (folder / "script-goals.csv").open() as file:
        goals = list(csv.DictReader(file))
    missed = [
        (goal["file"], goal["cube"])
        for goal in goals
        if blocks(goal["file"], goal["cube"])[int(goal["tick"])] != tuple(int(goal[axis]) for axis in "xyz")
    ]
    assert (len(goals), missed) == (36, [("level45.bin", "1")])


def test_a_custom_levels_cube_falls_sixteen_blocks_onto_its_lift(reference_data):
    level = read_level(reference_data / "custom" / "space_factory_925.bin")
    ridden = {
        world.other.block[:2] for world in until_not_known(play_script(level, 0)) if world.other.carrier is not None
    }
    assert (6, 39) in ridden


def test_every_real_level_plays_its_scripts_and_random_keys(reference_data):
    chance, scripts = random.Random(0), 0
    for path in sorted((reference_data / "levels").rglob("*.bin")):
        if path.stem == "font":
            continue
        level = read_level(path)
        for number in range(len(level.scripted_cubes())):
            assert len(list(until_not_known(play_script(level, number)))) < 3000, (path.name, number)
            scripts += 1
        world = new_world(level)
        for key in chance.choices([None, *Direction], k=20):
            for _ in range(12):
                world = step(level, world, key)
    assert scripts > 50
