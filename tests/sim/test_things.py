"""Each thing in a level."""

import pytest
from msgspec.structs import replace

from companion.level.model import (
    Bumper,
    Button,
    ButtonMode,
    Checkpoint,
    Direction,
    Event,
    EventKind,
    FallingPlatform,
    KeyEvent,
    OtherCube,
    Point,
    Prism,
    Pulse,
    Resizer,
)
from companion.level.paths import fine, paths
from companion.sim import platforms, rules, terrain, things
from companion.sim.actor import Actor
from companion.sim.model import DEFAULT, Model
from companion.sim.play import play_script
from companion.sim.state import Doing
from companion.sim.step import step
from companion.sim.world import new_world
from tests.sim.tracks import cubes, platform, ticks_using, track, worlds

LIFT = platform(((9, 9, 1),), ((9, 9, 2), 5), ((9, 9, 3), 5), starts_with_level=False)
EAST, SOUTH = Direction.EAST, Direction.SOUTH


def at(x, y=0):
    return Point(x, y, 1)


def lift_height(level, keys):
    return platforms.position(level, worlds(level, keys)[-1], 0).z / 30


def script(*events, end):
    return (*(KeyEvent(*event) for event in events), KeyEvent(end, Direction.WEST, True))


def test_a_prism_is_collected_once_and_boosts_from_the_next_tick():
    played = cubes(track("111", prisms=(Prism(at(1)),)), "east 11, let go, west, east")
    assert played[11].motion.state.speed == played[10].motion.state.speed + 1023
    assert (played[11].motion.state[3:], sum(rules.PRISM in cube.rules for cube in played)) == ((0, 99), 1)


def test_a_death_goes_back_to_the_checkpoint_and_gives_up_the_prisms_since():
    level = track("1111", prisms=(Prism(at(1)), Prism(at(3))), checkpoints=(Checkpoint(at(2, 1), 3, 0, 1),))
    played = worlds(level, "east 4 steps, wait 24")
    assert (played[-2].things.prisms, played[-1].things.prisms, played[-1].player.block) == ({0, 1}, {0}, (2, 1, 3))


@pytest.mark.parametrize("checkpoint", [Checkpoint(at(1, 2), 1, 0, 1), Checkpoint(Point(1, 0, 2), 2, 1, 1)])
def test_a_checkpoint_out_of_reach_is_not_taken(checkpoint):
    assert worlds(track("111", checkpoints=(checkpoint,)), "east 2 steps")[-1].saved.checkpoint is None


def test_the_exit_ends_the_level():
    level = track("111", exit=at(1))
    end = worlds(level, "east 99")[-1]
    assert (end.tick, end.player.motion.doing, step(level, end, EAST)) == (10, Doing.FINISHED, end)


def test_a_platform_carries_a_cube_in_a_straight_line():
    level = track("1.", platforms=(platform(((1, 0, 1), 0, 20), ((4, 0, 4), 10)),))
    played = cubes(level, "east 10, wait 30")
    assert [played[tick].position for tick in (20, 25, 30, 40)] == [(30, 0, 30), (75, 0, 75), *[(120, 0, 120)] * 2]


def test_a_platform_carries_a_cube_that_hangs_on_its_side_over_a_gap():
    wall = tuple(platform(((0, 1, z), 0, 15), ((3, 1, z), 15)) for z in (2, 3))
    assert cubes(track("1..1", platforms=wall), "south 30, let go, wait 20")[-1].block == (3, 0, 1)


def test_a_cube_that_leaves_a_platform_is_put_on_the_nearest_block():
    level = track("00000 11111", spawn=at(0), platforms=(platform(((0, 0, 1), 0, 1), ((4, 0, 1), 20)),))
    *_, landed, stood = cubes(level, "south 10, wait 1")
    assert (landed.position, stood.position) == ((54, 30, 30), (60, 30, 30))


def test_a_cube_with_any_part_over_a_floor_is_held_up():
    level = track("1.")
    world = replace(new_world(level), player=Actor(Point(25, 0, 30)))
    cube = step(level, world).player
    assert (cube.position, cube.motion.doing) == ((0, 0, 30), Doing.STANDING)


def test_a_falling_platform_goes_a_tick_after_its_float_time():
    played = cubes(track("1.", falling_platforms=(FallingPlatform(at(1), 7),)), "east 10, wait 9")
    assert [cube.motion.doing for cube in played[11:]] == [Doing.STANDING] * 8 + [Doing.FALLING]


def test_falling_platforms_come_back_after_a_death():
    level = track("1.", falling_platforms=(FallingPlatform(at(1), 7),), checkpoints=(Checkpoint(at(1), 1),))
    *_, dead, back = worlds(level, "east 10, wait 32")
    assert [things.has_fallen(level, world, 0) for world in (dead, back)] == [True, False]


@pytest.mark.parametrize(
    ("mode", "amount", "allowed", "heights"),
    [
        (ButtonMode.STAYS_DOWN, 0, 0, [3, 3, 3]),
        (ButtonMode.STAYS_DOWN, 1, 0, [2, 2, 2]),
        (ButtonMode.POPS_UP, 1, 0, [2, 2, 3]),
        (ButtonMode.POPS_UP, 1, 1, [2, 2, 2]),
        (ButtonMode.UNDOES_WHEN_LEFT, 0, 0, [3, 1, 3]),
    ],
)
def test_a_button_moves_a_platform_by_so_many_waypoints(mode, amount, allowed, heights):
    button, event = Button(at(1), (0,), mode, presses_allowed=allowed), Event(EventKind.PLATFORM, 0, amount)
    level = track("111", platforms=(LIFT,), buttons=(button,), events=(event,))
    visits = ["east, wait 20", "east, wait 20", "west, wait 20"]
    assert lift_height(level, "wait 20") == 1
    assert [lift_height(level, ",".join(visits[:count])) for count in (1, 2, 3)] == heights


def test_a_button_rides_on_its_platform():
    ferry = platform(((0, 5, 1),), ((1, 0, 1), 3))
    level = track("1.", platforms=(LIFT, ferry), buttons=(Button(None, (0,), platform=1),), events=(Event(0, 0),))
    assert lift_height(level, "east, wait 20") == 3


@pytest.mark.parametrize(
    ("amount", "switched_first", "height"), [(0, False, 1), (0, True, 3), (1, False, 3), (1, True, 1)]
)
def test_a_button_enables_or_disables_another(amount, switched_first, height):
    buttons = (Button(at(1), (0,)), Button(at(0, 1), (1,)))
    level = track("11 11", platforms=(LIFT,), buttons=buttons, events=(Event(0, 0), Event(EventKind.BUTTON, 0, amount)))
    assert lift_height(level, "south, north, " * switched_first + "east, wait 20") == height


@pytest.mark.parametrize(
    ("in_order", "keys", "height"),
    [(True, "east", 1), (True, "east west south", 3), (True, "south north east", 1), (False, "south north east", 3)],
)
def test_a_sequence_acts_when_all_its_buttons_are_down(in_order, keys, height):
    buttons = (Button(at(1), (0,), in_order=in_order, siblings=1), Button(at(0, 1), parent=0, in_order=in_order))
    level = track("11 11", platforms=(LIFT,), buttons=buttons, events=(Event(0, 0),))
    assert lift_height(level, keys + ", wait 20") == height


def test_events_that_name_nothing_are_passed_over():
    buttons = (Button(at(1), (0, 1, 2, 3, 4), ButtonMode.UNDOES_WHEN_LEFT), Button(None, platform=7))
    level = track("111", buttons=buttons, events=(Event(0, 0), Event(1, -1), Event(2, 0), Event(3, 8)))
    assert cubes(level, "east 2 steps, wait 1")[-1].block == (2, 0, 1)


def test_a_bumper_is_a_solid_block_and_what_it_does_is_not_invented():
    bumper = Bumper(at(1), starts_with_level=False, south=Pulse(0, 0))
    assert cubes(track("11 11", bumpers=(bumper,)), "east")[-1].block == (1, 0, 2)
    assert ticks_using(rules.BUMPER, track("11 11", bumpers=(bumper,)), "south, east, wait 5") == []
    level = track("11 11", bumpers=(bumper,), buttons=(Button(at(1, 1), (0,)),), events=(Event(1, 0, 1),))
    assert ticks_using(rules.BUMPER, level, "south, east, wait 5")[0] == 21


@pytest.mark.parametrize(("heights", "rule", "deaths"), [("111", rules.PUSHED, 0), ("211", rules.CRUSH, 1)])
def test_a_cube_that_is_pushed_against_a_block_is_crushed_and_other_pushing_is_not_invented(heights, rule, deaths):
    level = track(heights, spawn=at(1), platforms=(platform(((3, 0, 2),), ((1, 0, 2), 10)),))
    first = ticks_using(rule, level, "wait 20")[0]
    assert (first, worlds(level, f"wait {first + 1}")[-1].deaths) == (8, deaths)


def test_a_platform_that_comes_down_on_a_cube_crushes_it():
    level = track("1", platforms=(platform(((0, 0, 4),), ((0, 0, 2), 10)),))
    assert ticks_using(rules.CRUSH, level, "wait 8") == [8]


def test_a_model_can_make_platforms_late_and_resizing_quick():
    level = track("11", platforms=(LIFT._replace(starts_with_level=True),), resizers=(Resizer(at(0), grows=False),))
    played = worlds(level, "wait 9", Model(platform_delay=2, resize_ticks=3))
    assert [platforms.position(level, played[tick], 0).z for tick in (2, 7)] == [30, 60]
    assert [world.player.motion.mini for world in played[2:4]] == [False, True]


def test_a_trigger_starts_a_cube_that_follows_its_script_presses_buttons_and_goes():
    cube = OtherCube(at(1), at(0, 1), script((2, EAST, True), (12, EAST, False), end=30), dark=True)
    contents = {"platforms": (LIFT,), "buttons": (Button(at(1, 1), (0,)),), "events": (Event(0, 0),)}
    level = track("11 11", other_cubes=(cube,), **contents)
    played = worlds(level, "east 10, wait 60")
    assert [world.tick for world in played if world.other] == list(range(11, 41))
    assert (played[13].other.motion.state.speed, played[22].other.block) == (4505 + 26, (1, 1, 1))
    assert lift_height(level, "east 10, wait 60") == 3


def test_a_holocube_waits_for_its_platform_and_can_be_started_again():
    shuttle = platform(((5, 5, 1), 0, 5), ((6, 5, 1), 10), ((5, 5, 1), 10), loops_to=0)
    cube = OtherCube(at(1), at(0, 1), script(end=3), sync_platform=0)
    played = worlds(track("11 11", other_cubes=(cube,), platforms=(shuttle,)), "east 10, wait 50")
    assert [world.tick for world in played if world.other] == [26, 27, 28, 51, 52, 53]


def test_meeting_a_darkcube_is_not_invented_but_a_holocube_is_passed_through():
    cube = OtherCube(at(0), at(1), script(end=99))
    levels = [track("111", other_cubes=(cube._replace(dark=dark),)) for dark in (False, True)]
    assert [ticks_using(rules.PUSHED, level, "wait 1, east 2 steps")[:1] for level in levels] == [[], [11]]


def test_the_newer_key_wins_and_only_its_own_release_clears_it():
    keys = script((0, EAST, True), (10, SOUTH, True), (12, EAST, False), (20, SOUTH, False), end=40)
    played = list(play_script(track("111 111 111", other_cubes=(OtherCube(at(9), at(0), keys),)), 0))
    assert [(world.tick, world.other.block) for world in played if world.other.motion.ended_a_step] == [
        (10, at(1)),
        (20, at(1, 1)),
    ]
    assert rules.NEWER_KEY in played[11].other.rules


def test_a_script_alone_finds_platforms_that_run_once_at_their_ends_and_starts_its_own():
    once = LIFT._replace(starts_with_level=True)
    cube = OtherCube(at(9), at(0), script(end=40), sync_platform=2)
    level = track("1", other_cubes=(cube,), platforms=(once, LIFT, LIFT))
    world = list(play_script(level, 0))[5]
    assert [platforms.position(level, world, index).z for index in range(3)] == [90, 30, 60]


def test_a_rising_platform_catches_a_falling_cube_and_the_next_fall_starts_afresh():
    rising = platform(((1, 0, 1), 0, 10), ((1, 0, 3), 4))
    played = cubes(track("3.2", platforms=(rising,)), "east 10, wait 10, east 16")
    assert (played[20].motion.doing, played[20].block) == (Doing.STANDING, (1, 0, 3))
    assert [cube.motion.doing for cube in played[31:]] == [Doing.FALLING] * 5 + [Doing.ROLLING]


def test_a_platform_that_rises_out_of_the_floor_lifts_the_cube():
    assert cubes(track("1", platforms=(platform(((0, 0, 1),), ((0, 0, 3), 10)),)), "wait 12")[-1].block == (0, 0, 3)


def test_a_platform_that_slides_along_inside_the_floor_leaves_the_cube_there():
    passing = platform(((-1, 0, 1),), ((3, 0, 1), 20))
    assert {cube.position for cube in cubes(track("1111", platforms=(passing,)), "wait 22")} == {(0, 0, 30)}


def test_a_cube_stays_on_a_platform_that_passes_through_a_floor():
    ferry = platform(((0, 0, 1), 0, 1), ((3, 0, 1), 18))
    assert cubes(track("01", spawn=at(0), platforms=(ferry,)), "wait 20")[-1].block == (3, 0, 1)


def test_a_checkpoint_keeps_the_cubes_size_and_is_taken_only_once():
    contents = {"resizers": (Resizer(at(0), grows=False),), "checkpoints": (Checkpoint(at(1), 1), Checkpoint(at(2), 1))}
    end = worlds(track("111", **contents), "east 6 steps, west 3 steps, north 2 steps, let go")[-1]
    assert (end.deaths, end.player.motion.mini, end.player.position) == (1, True, (70, 10, 30))


def test_leaving_a_button_takes_a_looping_platform_back_by_less_than_a_lap():
    looping = LIFT._replace(loops_to=0)
    button = Button(at(1), (0,), ButtonMode.UNDOES_WHEN_LEFT)
    level = track("111", platforms=(looping,), buttons=(button,), events=(Event(0, 0),))
    assert {lift_height(level, f"east, wait 103, east, wait {ticks}") for ticks in (12, 15)} == {1}


def test_leaving_a_button_disables_again_the_one_that_it_enabled():
    buttons = (Button(at(1), (0,)), Button(at(0, 1), (1,), ButtonMode.UNDOES_WHEN_LEFT))
    level = track("11 11", platforms=(LIFT,), buttons=buttons, events=(Event(0, 0), Event(EventKind.BUTTON, 0, 0)))
    assert lift_height(level, "south, north, east, wait 20") == 1


def test_a_bumper_that_has_fired_its_one_pulse_is_harmless():
    bumper = Bumper(at(2), starts_with_level=False, south=Pulse(3, 0))
    level = track("111 111", bumpers=(bumper,), buttons=(Button(at(0, 1), (0,)),), events=(Event(1, 0, 1),))
    assert ticks_using(rules.BUMPER, level, "south, east 2 steps, wait 1") == []


def test_a_key_that_is_still_down_at_a_scripts_end_is_let_go():
    cube = OtherCube(at(9), at(0), script((0, EAST, True), end=10))
    assert list(play_script(track("1111", other_cubes=(cube,)), 0))[-1].other.block == (1, 0, 1)


@pytest.mark.parametrize(("x", "block"), [(10, 0), (20, 1)])
def test_between_two_floors_the_cube_is_put_on_the_one_that_is_more_under_it(x, block):
    level = track("11")
    assert step(level, replace(new_world(level), player=Actor(Point(x, 0, 30)))).player.position == fine(at(block))


def on_a_still_platform(x, y, z=30, **contents):
    """A cube at that fine position, a tick later, with only a platform at block 1, 1 to hold it."""
    level = track("000 000 000", spawn=at(0), platforms=(platform(((1, 1, 1),)), LIFT), **contents)
    return level, step(level, replace(new_world(level), player=Actor(Point(x, y, z))))


@pytest.mark.parametrize(("offset", "held"), [(-30, False), (-29, True), (29, True), (30, False)])
@pytest.mark.parametrize("axis", [0, 1])
def test_a_thirtieth_of_a_platform_holds_a_cube_up(axis, offset, held):
    _, world = on_a_still_platform(*(30 + offset * (each == axis) for each in (0, 1)))
    assert (world.player.motion.doing is Doing.STANDING) == held


@pytest.mark.parametrize(("z", "lifted"), [(15, True), (14, False)])
def test_a_platform_that_has_risen_up_to_half_way_into_a_cube_lifts_it(z, lifted):
    assert (on_a_still_platform(30, 30, z)[1].player.position.z == 30) == lifted


@pytest.mark.parametrize(("offset", "pressed"), [(-16, False), (-15, True), (14, True), (15, False)])
@pytest.mark.parametrize("axis", [0, 1])
def test_a_button_on_a_platform_is_pressed_by_the_cubes_middle(axis, offset, pressed):
    contents = {"buttons": (Button(None, (0,), platform=0),), "events": (Event(0, 1),)}
    _, world = on_a_still_platform(*(30 + offset * (each == axis) for each in (0, 1)), **contents)
    assert world.things.buttons[0].down == pressed


def test_a_button_on_a_platform_is_not_pressed_from_above_it():
    lower = platform(((0, 0, 1),))
    level = track("3", platforms=(LIFT, lower), buttons=(Button(None, (0,), platform=1),), events=(Event(0, 0),))
    assert lift_height(level, "wait 20") == 1


@pytest.mark.parametrize(("z", "solid"), [(-1, False), (0, True), (29, True), (30, False)])
def test_a_block_is_solid_from_its_bottom_to_just_below_its_top(z, solid):
    level = track("1")
    assert bool(terrain.solid_at(level, new_world(level), Point(0, 0, z))) == solid


@pytest.mark.parametrize(("place", "taken"), [((1, 2), True), ((1, 3), False), ((3, 1), False)])
def test_a_checkpoints_radii_are_measured_from_it(place, taken):
    level = track("111 111", spawn=at(1, 1), checkpoints=(Checkpoint(at(*place), 1, 1, 1),))
    assert (worlds(level, "wait 1")[-1].saved.checkpoint == 0) == taken


def test_a_cube_in_mid_step_takes_nothing_from_the_block_that_it_is_leaving():
    level = track("11", prisms=(Prism(at(0)),))
    assert worlds(level, "east 10")[-1].things.prisms == set()


def test_another_key_in_mid_step_may_begin_a_climb_at_once():
    model = DEFAULT.choosing(rules.ABANDON, "begins the new step at once")
    assert cubes(track("11 21"), "east 3, south 1", model)[-1].motion.doing is Doing.CLIMBING


@pytest.mark.parametrize(("loops_to", "ahead", "left"), [(0, 5, 5), (0, 12, 2), (0, 37, 7), (None, 37, 37)])
def test_a_platform_that_loops_in_ten_ticks_goes_back_by_less_than_a_lap(loops_to, ahead, left):
    level = track("1", platforms=(platform(((9, 9, 1), 5), ((9, 9, 2), 5), loops_to=loops_to),))
    back = platforms.sent_back(paths(level)[0], new_world(level).things.platforms[0], 13 + ahead, 13)
    assert (back.clock, back.until) == (13 + left, 13)


def test_a_second_press_sends_a_platform_on_from_where_it_was_bound():
    slow = platform(((9, 9, 1),), ((9, 9, 2), 50), ((9, 9, 3), 5), starts_with_level=False)
    level = track(
        "111", platforms=(slow,), buttons=(Button(at(1), (0,)), Button(at(2), (0,))), events=(Event(0, 0, 1),)
    )
    assert lift_height(level, "east 2 steps, wait 60") == 3


@pytest.mark.parametrize(("amount", "height"), [(0, 3), (1, 2)])
def test_enabling_a_button_lifts_it_and_disabling_does_not(amount, height):
    buttons = (Button(at(1), (0,)), Button(at(2), (1,)), Button(at(0), (2,)))
    events = (Event(0, 0, 1), Event(EventKind.BUTTON, 0, amount), Event(EventKind.BUTTON, 0, 0))
    level = track("111", platforms=(LIFT,), buttons=buttons, events=events)
    world = worlds(level, "wait 1, east 2 steps, wait 1")[-1]
    assert world.things.buttons[0].down == bool(amount)
    assert lift_height(level, "wait 1, east 2 steps, west, wait 20") == height


@pytest.mark.parametrize(("delay", "first"), [(0, 26), (3, 29)])
def test_a_late_platform_makes_its_holocube_late(delay, first):
    shuttle = platform(((5, 5, 1), 0, 2), ((6, 5, 1), 10, 3), ((5, 5, 1), 10), loops_to=1)
    cube = OtherCube(at(1), at(0, 1), script(end=3), sync_platform=0)
    level = track("11 11", other_cubes=(cube,), platforms=(shuttle,))
    played = worlds(level, "east 10, wait 25", Model(platform_delay=delay))
    # The first lap takes 25 ticks and later ones 23, so a lap also "begins" at tick 2, before the trigger.
    assert next(world.tick for world in played if world.other) == first


@pytest.mark.parametrize("sync", [0, 1, 2])
def test_a_holocube_does_not_wait_for_a_platform_that_is_stopped_or_runs_once_or_is_missing(sync):
    both = (LIFT._replace(loops_to=0), LIFT._replace(starts_with_level=True))
    level = track("11 11", other_cubes=(OtherCube(at(1), at(0, 1), script(end=9), sync_platform=sync),), platforms=both)
    assert worlds(level, "east 10, wait 1")[-1].other


def test_a_bumper_with_one_pulse_throws_until_its_delay_is_over():
    bumper = Bumper(at(1), starts_with_level=False, south=Pulse(3, 0))
    level = track("11 11", bumpers=(bumper,), buttons=(Button(at(1, 1), (0,)),), events=(Event(1, 0, 1),))
    assert ticks_using(rules.BUMPER, level, "south, east, wait 9") == [21, 22, 23, 24]


@pytest.mark.parametrize(("delay", "falls"), [(0, True), (20, False)])
def test_a_late_platform_is_still_there_to_roll_onto(delay, falls):
    ferry = platform(((1, 0, 1), 0, 1), ((1, 9, 1), 18))
    played = cubes(track("1", platforms=(ferry,)), "east 1 steps, wait 2", Model(platform_delay=delay))
    assert (played[-1].motion.doing is Doing.FALLING) == falls
