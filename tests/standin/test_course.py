"""The stand-in on a map, against places and ticks worked out from the level's plan and the rules."""

from itertools import groupby, pairwise

import pytest

from companion import open_recording
from companion.level.file import read_level
from tests.standin import harness
from tests.standin.course import BLOCKS, BUMPER, EVERY_ROUTE, ROUTES, on_course, write_course
from tests.standin.offline import dumped, needs_offline
from tests.standin.played import played

pytestmark = needs_offline

SPAWN_TICKS = 10
OTHER_TIMINGS = "--drop 7 --drop-2 12 --drop-3 15 --resize 4 --platform-lag 9 --place start --throw 3:15 --device pad"


@pytest.fixture
def play(tmp_path):
    def play(script, switches=""):
        return dumped(tmp_path, *on_course(script), "--ticks", 30000, *switches.split()).truth

    return play


def place(row):
    return row["x"], row["y"], row["z"]


def during(rows, event):
    return [row for row in rows if event in row["map"].split()]


def story(rows):
    """What the map did after the fall from the spawn, with each stretch told once."""
    return " ".join(events for events, _ in groupby(row["map"] for row in rows[SPAWN_TICKS:]) if events)


@pytest.mark.parametrize(
    ("route", "told", "end"),
    [
        ("tour", "climb drop:3 prism:0 checkpoint:0 ride:0 prism:1 ride:0 button:0 ride:1 exit", (7, 14, 1)),
        ("ledges", "climb drop:1 climb drop:2 climb drop:3", (6, 2, 1)),
        ("walls", "wall blocked:behind blocked:above-ahead", (6, 1, 1)),
        ("resize", "shrink grow", (8, 1, 1)),
        ("bumper", "climb drop:1", (2, 5, 1)),
        ("crush", "climb drop:1 push:2 crush respawn drop:3 drop:3", (1, 2, 1)),
    ],
)
def test_a_route_meets_what_it_is_named_for(play, route, told, end):
    rows = play(ROUTES[route])
    assert (story(rows), place(rows[-1])) == (told, end)


def test_the_routes_meet_the_same_things_in_a_game_with_other_timings(play):
    def met(rows):
        return [word for word, _ in groupby(word for row in rows for word in row["map"].split()) if word != "throw"]

    assert met(play(EVERY_ROUTE, OTHER_TIMINGS)) == met(play(EVERY_ROUTE))


@pytest.mark.parametrize(("switches", "ticks"), [("", [5, 9, 10, 8]), (OTHER_TIMINGS, [7, 12, 15, 4])])
def test_drops_and_resizing_take_their_ticks(play, switches, ticks):
    ledges = play(ROUTES["ledges"], switches)
    drops = [len(list(same)) for action, same in groupby(row["action"] for row in ledges) if action == 3]
    assert [*drops[1:], len(during(play(ROUTES["resize"], switches), "shrink"))] == ticks


def test_sixteen_blocks_take_16_to_22_ticks(tmp_path):
    rows = dumped(tmp_path, "--map", "id 951;spawn 0 0 17;block 0 0 0", "--script", "coast").truth
    assert 16 <= len(during(rows, "drop:16")) <= 22
    assert place(rows[-1]) == (0, 0, 1)


def test_a_death_goes_back_to_the_checkpoint_and_puts_back_later_prisms(play):
    to_the_island = "se roll:8 sw roll se roll wait roll wait roll:2"
    rows = play(f"{to_the_island} roll coast se roll wait roll wait roll:2 coast")
    (death,), (respawn,) = during(rows, "death"), during(rows, "respawn")
    assert (death["z"], death["deaths"], death["prisms"]) == (-20, 0, 2)
    assert (place(respawn)[:2], respawn["deaths"], respawn["prisms"], respawn["checkpoint"]) == ((9, 3), 1, 1, 0)
    assert (rows[-1]["prisms"], rows[-1]["timer"]) == (2, len(rows))


@pytest.mark.parametrize(("switches", "lag"), [("", 0), ("--platform-lag 4", 4)])
def test_platforms_keep_their_timetables(play, switches, lag):
    rows = play(ROUTES["tour"], switches)
    # The ferry's round takes 120 ticks, and it leaves home after the first 30.
    crossing = [(row["timer"], row["fine_x"]) for row in during(rows, "ride:0")[:30]]
    assert crossing == [(150 + lag + tick, 330 + 3 * tick) for tick in range(1, 31)]
    # The other waits 10 ticks, comes in 30 and waits 30.
    assert during(rows, "ride:1")[0]["timer"] - during(rows, "button:0")[0]["timer"] == 71 + lag


def test_a_cube_that_leaves_a_moving_platform_is_put_on_the_nearest_block(play):
    # The ferry docks at 120 and leaves after 150. With the prism's boost a step takes 7 ticks, so the last ends at 154.
    rows = play("se roll:8 sw roll se roll wait roll stop:20 nw roll")
    assert (rows[-2]["fine_x"], rows[-1]["map"], rows[-1]["fine_x"]) == (339, "ride:0 snap", 300)


@pytest.mark.parametrize(
    ("choice", "shown"),
    [("landing", (1, 30)), ("start", (2, 60)), ("gradual", (1, 33)), ("start-gradual", (2, 33))],
)
def test_when_the_place_moves(play, choice, shown):
    rows = play("coast press:3 coast", f"--place {choice}")
    in_step = rows[SPAWN_TICKS + 3]
    assert ((in_step["x"], in_step["fine_x"]), rows[-1]["x"]) == (shown, 1)


@pytest.mark.parametrize(("throw", "ticks", "end"), [("3:15", 15, 5), ("5:7", 7, 7), ("20:20", 8, 9)])
def test_the_bumper_throws_the_cube_as_far_as_the_wall(play, throw, ticks, end):
    rows = play(ROUTES["bumper"], f"--throw {throw}")
    assert [row["timer"] for row in rows if row["action"] == 4] == list(range(100, 100 + ticks))
    assert place(rows[-1]) == (end, 5, 1)


def test_free_play_meets_most_things_and_never_enters_a_block(play):
    rows = play("free:20000", "--throw 3:15")
    met = {word.partition(":")[0] for row in rows for word in row["map"].split()}
    assert met >= {"climb", "wall", "drop", "death", "prism", "checkpoint", "ride", "button", "shrink", "throw"}
    assert not {place(row) for row in rows} & {*BLOCKS, BUMPER}
    assert all(row["deaths"] <= before["deaths"] or "respawn" in row["map"] for before, row in pairwise(rows))


def test_a_script_on_a_map_cannot_say_what_the_cube_meets(play):
    with pytest.raises(harness.StandInError, match="can only use the keys"):
        play("roll fall")


def test_a_recording_of_the_tour_ends_with_the_clear(tmp_path):
    path, truth = played(tmp_path, *on_course(ROUTES["tour"]))
    last = dumped(tmp_path, *on_course(ROUTES["tour"])).frames[-1]
    assert open_recording(path).columns()["fine_y"].tolist() == [row["fine_y"] for row in truth]
    assert (last["interface"][0x50], last["world"][0xB5], last["level"][0x30]) == (19, 1, 2)
    assert last["world"][0x110:0x114].view("<i4") == len(truth)


@pytest.mark.parametrize(("switches", "east"), [((), (-1, -1)), (("--throw", "3:15"), (10, 30))])
def test_the_level_file_is_the_same_level(tmp_path, switches, east):
    level = read_level(write_course(tmp_path, *switches))
    (bumper,), (button,), (event,) = level.bumpers, level.buttons, level.events
    assert (level.id, level.heights()[2, :7].tolist()) == (950, [3, 1, 1, 2, 3, 4, 1])
    assert (bumper.starts_with_level, bumper.east, bumper.north) == (bool(switches), east, (-1, -1))
    assert (button.position, button.events, event) == ((7, 6, 1), (0,), (0, 1, 0))
    assert [(each.starts_with_level, each.loops_to) for each in level.platforms] == [(True, 0), (False, 0), (True, 0)]
    assert level.platforms[0].waypoints == (((11, 3, 1), 0, 30), ((14, 3, 1), 30, 30), ((11, 3, 1), 30, 0))


@harness.needs_standin
def test_in_memory_it_plays_as_it_does_offline(tmp_path):
    switches = (*on_course(f"{EVERY_ROUTE} free:500"), "--throw", "3:15")
    with harness.StandIn(tmp_path, "--hz", 20_000, *switches) as game:
        game.wait()
    untimed = {"hidden": 0, "written_ns": 0}
    assert [row | untimed for row in dumped(tmp_path, *switches).truth] == [row | untimed for row in game.truth()]
