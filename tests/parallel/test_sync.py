"""The parallel simulation beside the stand-in, which shares no code with it."""

from collections import Counter
from dataclasses import replace

import pytest

from companion import open_recording
from companion.game.layout import STANDARD, Action
from companion.judge.session import Session
from companion.level.model import Point
from companion.opening.levels import known_levels
from companion.parallel.follower import JOINED, Follower
from companion.parallel.sync import sync
from companion.recording.timeline import Timeline
from companion.runs.attempts import find_attempts
from companion.sim import rules
from companion.sim.model import DEFAULT
from companion.sim.simulated_rules import follow_user_rules
from companion.sim.state import GAME_ACTIONS
from tests.level.level_builder import write_level
from tests.paths import FIXTURES
from tests.sim.tracks import ruled
from tests.standin.course import BUMPER, LEVEL_ID, ROUTES, SPAWN, on_course, write_course
from tests.standin.offline import needs_offline
from tests.standin.played import played
from tests.support.commands import run, run_json
from tests.support.evidence import gathered
from tests.support.recordings import all_rows, changed, timeline_of

pytestmark = needs_offline
THROWN = 4


def on_the_course(folder, route, switches=""):
    """`route` is a script, or the name of one."""
    write_course(folder, *switches.split())
    return played(folder, *on_course(ROUTES.get(route, route)), *switches.split())[0]


def synced(path, levels, model=DEFAULT):
    return sync(Session.open(path, model), known_levels(levels))


def followed(session, level):
    follower = Follower(level, session, 0)
    follower.follow(len(session))
    return follower


def blamed(found):
    return Counter(each.rule for each in found.partings)


@pytest.mark.parametrize(
    "switches",
    [
        "",
        "--place start",
        "--place gradual",
        "--place start-gradual",
        "--device pad",
        "--fall-action 1",
        "--fall-action 1 --fall-speed zero",
        "--prism-count after",
        "--prism-count before",
    ],
)
@pytest.mark.parametrize("route", ["tour", "ledges"])
def test_a_way_of_showing_is_no_parting(tmp_path, route, switches):
    found = synced(on_the_course(tmp_path, route, switches), tmp_path)
    assert (found.partings, found.notes, found.in_step) == ([], [], found.ticks)
    assert found.ticks > 150


@pytest.mark.parametrize(
    ("route", "switches", "rule", "count", "words"),
    [
        ("ledges", "--drop 7", rules.SHORT_DROP, 1, "a drop of 1 block took 7 ticks, not 5"),
        ("ledges", "--drop 7 --fall-action 1 --fall-speed zero", rules.SHORT_DROP, 1, "1 block took 7 ticks, not 5"),
        ("ledges", "--drop 3", rules.SHORT_DROP, 1, "a drop of 1 block took 3 ticks, not 5"),
        ("ledges", "--drop-2 10", rules.LONG_DROP, 1, "a drop of 2 blocks took 10 ticks, not 9"),
        ("ledges", "--drop-3 14", rules.LONG_DROP, 2, "a drop of 3 blocks took 14 ticks, not 10"),
        ("tour", "--platform-lag 4", rules.RIDE, 3, "the simulation had"),
        ("tour", "--turn-keeps 1/2", rules.TURN, 5, "speed was"),  # of six turns, two are a step apart
    ],
)
def test_a_switch_parts_them_by_its_rule_until_the_model_is_fitted(tmp_path, route, switches, rule, count, words):
    path = on_the_course(tmp_path, route, switches)
    found = synced(path, tmp_path)
    assert (blamed(found), words in found.partings[-1].outcome) == ({rule: count}, True)
    evidence = gathered(path, levels=tmp_path)
    assert evidence.records[rule].partings == count
    assert synced(path, tmp_path, evidence.best).partings == []


def test_a_key_pressed_again_just_as_the_cube_is_down_is_no_parting(tmp_path):
    assert synced(on_the_course(tmp_path, "press:25 coast roll press:3 stop:12 press:6"), tmp_path).partings == []


def test_a_death_that_shows_no_speed_is_no_parting(tmp_path):
    found = synced(on_the_course(tmp_path, "roll:3 press:10 ne roll:3 coast", "--fall-speed zero"), tmp_path)
    assert blamed(found) == {rules.RESPAWN: 1}  # the stand-in falls a tick sooner after it than we do


@pytest.mark.parametrize(
    ("script", "rule"),
    [
        # The stand-in leaves a minicube in its block's corner, and we in the middle.
        ("roll:2 ne roll:2", rules.RESIZE),
        ("press:13 ne press:11 se roll:3 press:18 sw roll:2", rules.RESIZE),
        # The piston meets a cube that is rolling into its way, and one that is rolling out of it.
        (
            "roll stop:12 coast press:7 ne roll:3 press:7 nw stop:7 roll stop:12 sw roll:2 press:22 coast press:29",
            rules.PUSHED,
        ),
        ("sw press:27 roll:2 stop:8 se press:10 roll stop:9 sw press:10 roll:2 press:13 ne coast roll:2", rules.PUSHED),
    ],
)
def test_what_follows_from_a_guess_is_not_blamed_on_a_better_known_rule(tmp_path, script, rule):
    last = synced(on_the_course(tmp_path, script), tmp_path).partings[-1]
    assert (last.rule, last.length) == (rule, None)


def thrown_under(action, folder, blocks):
    """The stand-in's throw, in a game that shows it by another action and with no spin."""
    rows = all_rows(Timeline.open(on_the_course(folder, "bumper", f"--throw {blocks}:12")))
    shown = {"action": action, "angle": 0, "angle_speed": 0}
    return [changed(row, **shown) if STANDARD.value(row, "action") == THROWN else row for row in rows]


@pytest.mark.parametrize("action", [THROWN, 0, 1, 3])
@pytest.mark.parametrize("blocks", [3, 6])
def test_a_throw_is_one_parting_that_says_how_far_and_how_fast_and_they_take_up_again(tmp_path, action, blocks):
    found = sync(Session(timeline_of(thrown_under(action, tmp_path, blocks))), known_levels(tmp_path))
    (parting,) = found.partings
    assert (parting.rule, parting.seen) == (
        rules.BUMPER,
        f"the cube went +{blocks}, +0, +0 blocks along x, y and z in 12 ticks, under action {action}",
    )
    assert found.ticks - found.in_step <= 12 + 1


@pytest.mark.parametrize("action", [0, 3])
def test_a_throw_over_a_gap_by_a_bumper_thought_idle_is_still_a_throw_on_this_level(tmp_path, action):
    session = Session(timeline_of(thrown_under(action, tmp_path, 6)))
    level = known_levels(tmp_path).file(LEVEL_ID)
    solid = level.solid.copy()
    solid[:, BUMPER[1], BUMPER[0] + 2 : BUMPER[0] + 7] = False
    idle = tuple(each._replace(starts_with_level=False) for each in level.bumpers)
    follower = followed(session, replace(level, solid=solid, bumpers=idle))
    assert ([each.rule for each in follower.partings], follower.agreed[-1]) == ([rules.BUMPER], True)


def test_a_checkpoint_that_the_game_does_not_take_is_one_parting_and_the_respawn_is_the_games(tmp_path):
    path = on_the_course(tmp_path, "crush")
    level = known_levels(tmp_path).file(LEVEL_ID)
    on_the_way = level.checkpoints[0]._replace(position=Point(1, 6, 1))
    follower = followed(Session.open(path), replace(level, checkpoints=(on_the_way,)))
    checkpoint, push = follower.partings
    assert (checkpoint.rule, push.rule, follower.worlds[-1].deaths) == (rules.CHECKPOINT, rules.PUSHED, 1)
    assert checkpoint.outcome == "the game had no checkpoint; the simulation had checkpoint 1"


def test_a_checkpoint_that_the_simulation_misses_is_one_parting_and_the_respawn_is_the_games(tmp_path):
    path = on_the_course(tmp_path, "death")
    level = known_levels(tmp_path).file(LEVEL_ID)
    (real,) = level.checkpoints
    too_narrow = real._replace(radius_y=0)
    follower = followed(Session.open(path), replace(level, checkpoints=(too_narrow,)))
    checkpoint, fall_to_death = follower.partings  # the stand-in's fall is a tick shorter than ours
    assert checkpoint.outcome == "the game had checkpoint 1; the simulation had no checkpoint"
    assert fall_to_death.rule is rules.LONG_DROP


def test_a_count_of_steps_that_stops_at_22_is_no_parting(tmp_path):
    rows = all_rows(Timeline.open(on_the_course(tmp_path, "bumper")))
    assert max(STANDARD.value(row, "steps_since_last_prism") or 0 for row in rows) > 22
    rows = [changed(row, steps_since_last_prism=22) for row in rows]
    assert sync(Session(timeline_of(rows)), known_levels(tmp_path)).partings == []


def test_a_repeated_tick_of_the_levels_timer_is_passed_over(tmp_path):
    rows = all_rows(Timeline.open(on_the_course(tmp_path, "ledges")))
    at = next(at for at, row in enumerate(rows) if STANDARD.value(row, "angle"))
    later = [changed(row, tick=STANDARD.value(row, "tick") + 1) for row in rows[at:]]
    found = sync(Session(timeline_of(rows[: at + 1] + later)), known_levels(tmp_path))
    assert (found.partings, found.in_step) == ([], found.ticks)


def test_a_cube_that_goes_through_a_wall_parts_them(tmp_path):
    path = on_the_course(tmp_path, "bumper")
    level = known_levels(tmp_path).file(LEVEL_ID)
    solid = level.solid.copy()
    solid[1:3, SPAWN[1] + 2, SPAWN[0]] = True
    follower = Follower(replace(level, solid=solid), Session.open(path), 0)
    follower.follow(25)
    assert [each.rule for each in follower.partings] == [rules.WALL]


@pytest.mark.parametrize("prisms", [(), ((0, 0, 1), (1, 1, 1))], ids=["fewer prisms", "another shape"])
def test_another_levels_file_is_one_sentence(tmp_path, prisms):
    path = on_the_course(tmp_path, "tour")
    write_level(tmp_path / f"level{LEVEL_ID}.bin", id=LEVEL_ID, prisms=prisms)
    found = synced(path, tmp_path)
    (note,) = found.notes
    assert (found.partings, found.ticks, "is not the level that was played" in note) == ([], 0, True)


def test_joining_in_mid_level_starts_at_the_next_rest_and_says_what_it_cannot_know(tmp_path):
    timeline = Timeline.open(on_the_course(tmp_path, "tour"))
    found = sync(Session(timeline_of(all_rows(timeline)[125:])), known_levels(tmp_path))
    assert (found.notes, found.partings) == ([JOINED], [])
    assert found.ticks - 15 < found.in_step < found.ticks


@pytest.mark.parametrize("missed", [1, 3, 12])
def test_a_gap_anywhere_is_no_parting(tmp_path, missed):
    rows = all_rows(Timeline.open(on_the_course(tmp_path, "ledges")))
    for first in range(30, len(rows) - 40, 7):
        found = sync(Session(timeline_of(rows[:first] + rows[first + missed :])), known_levels(tmp_path))
        assert (first, found.partings) == (first, [])


def test_a_drop_late_in_a_level_is_timed_too_unless_a_gap_hides_its_end(tmp_path):
    rows = all_rows(Timeline.open(on_the_course(tmp_path, "stop:2100 se roll:2 sw roll coast stop:12", "--drop 7")))
    landed = max(at for at, row in enumerate(rows) if STANDARD.value(row, "action") == Action.FALLING)
    whole, cut = (
        sync(Session(timeline_of(each)), known_levels(tmp_path)).partings
        for each in (rows, rows[:landed] + rows[landed + 1 :])
    )
    assert ([each.length for each in whole], [each.length for each in cut]) == ([(1, 7)], [None])


def test_a_platform_that_the_simulation_never_started_is_blamed_on_buttons(tmp_path):
    session = Session.open(on_the_course(tmp_path, "tour"))
    level = known_levels(tmp_path).file(LEVEL_ID)
    assert followed(session, replace(level, buttons=())).partings[0].rule is rules.BUTTON


def test_a_stop_at_the_end_of_a_gap_is_no_parting(tmp_path):
    path = on_the_course(tmp_path, "roll:2 sw press:4 stop:14 roll:3 coast press:2", "--skip 27:4")
    assert synced(path, tmp_path).partings == []


def test_following_tick_by_tick_gives_what_following_at_once_does(tmp_path):
    session = Session.open(on_the_course(tmp_path, "tour", "--drop-3 14 --platform-lag 4"))
    whole, live = (Follower(known_levels(tmp_path).file(LEVEL_ID), session, 0) for _ in range(2))
    whole.follow(len(session))
    for stop in range(len(session) + 1):
        live.follow(stop)
    assert (live.partings, live.worlds, len(live.partings) > 2) == (whole.partings, whole.worlds, True)


def test_the_command_and_the_api_agree_and_a_parting_is_no_mismatch(tmp_path):
    path = on_the_course(tmp_path, "ledges", "--drop 7")
    printed = run_json("sync", path, "--levels", tmp_path, code=1)
    assert printed == open_recording(path).sync(tmp_path).as_json()
    assert [(each["rule"], each["grade"], each["level_id"]) for each in printed["partings"]] == [
        ("a short drop", "inferred", LEVEL_ID)
    ]
    assert "took 7 ticks, not 5" in run("sync", path, "--levels", tmp_path, code=1).stdout
    assert open_recording(path).compare().clean


def test_with_no_level_file_it_says_so(tmp_path):
    (tmp_path / "empty").mkdir()
    assert "There is no file for" in run("sync", on_the_course(tmp_path, "tour"), "--levels", tmp_path / "empty").stderr


@pytest.mark.parametrize(
    ("name", "drops"), [("by-the-rules", {rules.LONG_DROP}), ("slow-drops", {rules.SHORT_DROP, rules.LONG_DROP})]
)
def test_on_real_levels_only_drops_part_them_and_a_fitted_model_removes_those(reference_data, name, drops):
    path, levels = FIXTURES / "parallel" / f"{name}.edgerec", reference_data / "levels" / "steam"
    assert set(blamed(synced(path, levels))) == drops
    assert synced(path, levels, gathered(path, levels=levels).best).partings == []


def played_alike(session, level):
    """Each tick in which both cubes took one action by one rule, with the simulated cube before and after it."""
    actions = session.timeline.ticks["action"]
    for attempt in find_attempts(session.timeline):
        follower = Follower(level, session, attempt.start)
        follower.follow(attempt.stop)
        for index in range(attempt.start + 1, attempt.stop):
            before, after = (follower.world_at(at).player for at in (index - 1, index))
            if not (follower.agreed[index - 1 - attempt.start] and after):
                continue
            same_action = GAME_ACTIONS[after.motion.doing] == actions[index]
            if same_action and session.player.judgement_at(index).rule in after.motion.rules:
                yield index, before.motion, after.motion


@pytest.mark.parametrize("game", ["", "--turn-keeps 1/3"])
def test_a_rule_finds_the_same_words_in_the_simulation_as_in_the_judge(tmp_path, game):
    """Even where the game broke a rule, for that is where a user's rule is wanted."""
    session = Session.open(on_the_course(tmp_path, " retry ".join(["free:150"] * 12), game))
    moves, titles = (session.rule_source.column(name, 0, len(session)).values for name in ("move", "rule"))
    seen = set()
    for index, before, after in played_alike(session, known_levels(tmp_path).file(LEVEL_ID)):
        model = ruled(f'move == "{moves[index]}" and rule == "{titles[index]}"', speed="0")
        assert follow_user_rules(before, after, model)[1] == ("mine",)
        seen.add((moves[index], titles[index]))
    assert {("climbing", "turning"), ("falling back", "falling back"), ("falling back", "abandoning a step")} <= seen
