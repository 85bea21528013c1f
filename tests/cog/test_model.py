import pytest

from companion.cog.model import Arena, Cog, Wall

WALL_ON_THE_RIGHT = Wall(7, -99, 20, 99)


def play(cog, buttons="", ticks=1, walls=(), others=()):
    """Only `cog` presses anything. It moves last, so the others keep what it does to them."""
    arena = Arena(walls, [*others, cog])
    for _ in range(ticks):
        arena.tick([set()] * len(others) + [set(buttons.split())])
    return cog


def moving(vx, vy=0):
    return Cog((0, 0), velocity=[vx, vy])


def about_to_step(vx=0, vy=0):
    """Pressing right now tries at least one pixel."""
    return Cog((0, 0), velocity=[vx, vy], remainder=[200, 0])


@pytest.mark.parametrize(("buttons", "aim"), [("b", 5), ("select", 251), ("b select", 0), ("left up", 0)])
def test_only_b_and_select_turn_the_aim(buttons, aim):
    assert play(Cog((0, 0)), buttons).aim == aim


def test_top_speed_comes_on_the_tenth_tick_on_each_axis():
    assert play(Cog((0, 0)), "right up", 9).velocity == [684, -684]
    assert play(Cog((0, 0)), "right up", 10).velocity == [704, -704]


def test_friction_truncates_toward_zero_and_opposite_buttons_cancel():
    assert play(moving(100, -100), "left right up down").velocity == [56, -56]


def test_friction_snaps_to_zero_below_eight():
    assert play(moving(15, -14)).velocity == [8, 0]


@pytest.mark.parametrize(
    ("carrying", "rank", "gain", "top"),
    [(True, 0, 53, 492), (True, 4, 53, 492), (True, 5, 76, 704), (True, 6, 76, 704), (False, 0, 76, 704)],
)
def test_a_carrier_is_taxed_below_rank_five(carrying, rank, gain, top):
    cog = Cog((0, 0), carrying=carrying, rank=rank)
    assert play(cog, "left").velocity[0] == -gain
    assert play(cog, "left", 20).velocity[0] == -top


def test_top_speed_is_66_pixels_a_second():
    assert play(moving(704, -704), "right up", 24).position == (66, -66)


def test_a_wall_stops_a_cog_and_its_remainder_but_not_its_velocity():
    cog = play(moving(704), "right", walls=[WALL_ON_THE_RIGHT])
    assert (cog.position, cog.remainder, cog.velocity) == ((0, 0), [0, 0], [704, 0])


@pytest.mark.parametrize(
    ("vx", "overhang", "position"),
    [(0, 1, (1, 1)), (0, 2, (0, 0)), (200, 2, (1, 2)), (200, 3, (0, 0)), (704, 3, (3, 3)), (704, 4, (0, 0))],
)
def test_a_faster_cog_slides_further_round_a_corner(vx, overhang, position):
    assert play(about_to_step(vx), "right", walls=[Wall(7, -99, 20, overhang - 7)]).position == position


@pytest.mark.parametrize(("buttons", "vy", "y"), [("", 0, -1), ("", 100, 1), ("down", -200, 1), ("up", 200, -1)])
def test_a_slide_prefers_the_side_of_the_input_then_of_the_velocity_then_the_negative(buttons, vy, y):
    cog = about_to_step(vy=vy)
    arena = Arena([], [cog])
    arena._walled = lambda point: point == (1, 0)
    arena.tick([{"right", *buttons.split()}])
    assert cog.position == (1, y)


def test_a_slide_needs_its_sideways_path_free():
    corner, behind = Wall(7, -99, 20, -6), Wall(-6, 7, -6, 7)
    assert play(about_to_step(), "right", walls=[corner, behind]).position == (0, 0)


def test_a_cog_slides_round_a_body_without_bouncing():
    body = Cog((13, -12))
    assert play(about_to_step(), "right", others=[body]).position == (1, 1)
    assert body.velocity == [0, 0]


@pytest.mark.parametrize(("buttons", "sign"), [("right", 1), ("left", -1)])
def test_bodies_bounce(buttons, sign):
    body = Cog((13 * sign, 0))
    cog = play(moving(704 * sign), buttons, others=[body])
    # The total is 704 and the rebound 281.
    assert (cog.position, cog.velocity, body.velocity) == ((0, 0), [211 * sign, 0], [492 * sign, 0])


def test_a_step_into_both_a_wall_and_a_body_does_not_bounce():
    assert play(moving(704), "right", walls=[WALL_ON_THE_RIGHT], others=[Cog((13, 0))]).velocity == [704, 0]


@pytest.mark.parametrize(("body_at", "x"), [((-5, 0), 2), ((5, 0), 0), ((0, 5), 0)])
def test_overlapping_cogs_can_only_move_further_apart(body_at, x):
    assert play(moving(704), "right", others=[Cog(body_at)]).position == (x, 0)


def test_a_corpse_never_blocks():
    assert play(moving(704), "right", 24, others=[Cog((20, 0), alive=False)]).position == (66, 0)


def test_a_corpse_ignores_its_buttons():
    corpse = play(Cog((0, 0), alive=False), "right b", 10)
    assert (corpse.position, corpse.velocity, corpse.aim) == ((0, 0), [0, 0], 0)


@pytest.mark.parametrize(("button", "stop"), [("left", (-3, 0)), ("right", (3, 0)), ("up", (0, -3)), ("down", (0, 3))])
def test_a_cog_stops_seven_pixels_from_a_wall_on_any_side(button, stop):
    room = [Wall(-20, -99, -10, 99), Wall(10, -99, 20, 99), Wall(-99, -20, 99, -10), Wall(-99, 10, 99, 20)]
    assert play(Cog((0, 0)), button, 20, room).position == stop
