"""The stand-in's moves, against figures worked out by hand from the rules, with none of the product's code."""

from itertools import groupby, pairwise

import pytest

from tests.standin.offline import FIRST_KEY, dumped, needs_offline

pytestmark = needs_offline

SPAWN_TICKS = 11
LANDING_ANGLE = 126976
AT_REST = (0, 0, 0)
FIRST_TICKS = [(4530, 6169, 2073), (4555, 10340, 4171), (4580, 16634, 6294)]
"""From 4505 / 4096 / 0: the speed gains 25, and the angle speed gains it less gravity."""


@pytest.fixture
def play(tmp_path):
    def play(script, switches=""):
        return dumped(tmp_path, "--script", script, *switches.split()).truth[SPAWN_TICKS:]

    return play


def motion(row):
    return row["speed"], row["angle"], row["angle_speed"]


def place(row):
    return row["x"], row["y"], row["z"]


def moves(rows):
    return " ".join(f"{move}:{len(list(same))}" for move, same in groupby(row["move"] for row in rows))


def around(rows, move):
    """The first tick of that move, after the one before it."""
    return next((before, row) for before, row in pairwise(rows) if row["move"] == move)


def test_let_go_before_tipping_the_cube_falls_back_under_gravity(play):
    rows = play("tap:3")
    falling_back = [(20471, 3837), (21851, 1380), (20774, -1077), (17240, -3534), (11249, -5991), (2801, -8448)]
    assert [motion(row) for row in rows] == [*FIRST_TICKS, *((4580, *pair) for pair in falling_back), AT_REST]
    assert moves(rows) == "start:1 roll:2 let_go:6 fall_back:1"
    assert (rows[-1]["action"], place(rows[-1])) == (0, (3, 22, 1))


@pytest.mark.parametrize("switches", ["", "--let-go snap"])
def test_let_go_after_tipping_the_cube_lands(play, switches):
    rows = play("tap:7", switches)
    assert [motion(row) for row in rows[6:]] == [
        *((4680, 63540, 15036), (4680, 81033, 17493), (4680, 100983, 19950)),
        *((4680, 123390, 22407), (4680, 0, 2486)),
    ]
    assert place(rows[-1]) == (4, 22, 1)


def test_the_cube_can_snap_back_at_once(play):
    assert [motion(row) for row in play("tap:3", "--let-go snap")] == [*FIRST_TICKS, AT_REST]


@pytest.mark.parametrize(("switches", "shown_speed"), [("", 4580), ("--let-go-speed zero", 0)])
def test_pressing_again_goes_on_with_the_speed_that_the_cube_had(play, switches, shown_speed):
    rows = play("press:3 stop:2 press", switches)
    assert [motion(row) for row in rows[4:]] == [(shown_speed, 21851, 1380), (4605, 25379, 3528)]
    assert rows[-1]["move"] == "press_again"


@pytest.mark.parametrize(("steps", "ticks"), [(1, 10), (2, 18), (3, 26)])
def test_holds_of_the_known_lengths_make_whole_steps(play, steps, ticks):
    rows = play(f"press:{ticks}")
    assert (rows[-1]["landed"], rows[-1]["x"]) == (1, 3 + steps)


def test_a_stop_resets_the_speed(play):
    assert [motion(row) for row in play("roll:3 stop press:3")[-4:]] == [AT_REST, *FIRST_TICKS]


@pytest.mark.parametrize(
    ("switches", "expected"),
    [
        ("", FIRST_TICKS[0]),
        ("--turn-speed kept", (4780, 6419, 2323)),
        ("--turn-angle-speed kept", (4530, 5732, 5732)),
        ("--turn-speed kept --turn-angle-speed kept", (4780, 5982, 5982)),
        ("--quirk turn-half", (2402, 4041, -55)),
    ],
)
def test_a_turn(play, switches, expected):
    before, turn = around(play("roll ne press", switches), "turn")
    assert (motion(before), motion(turn)) == ((4755, 0, 3659), expected)


@pytest.mark.parametrize("ticks", [1, 2])
@pytest.mark.parametrize(("begun", "held"), [("press:6", 6), ("block press:9", 9)])
def test_another_key_abandons_a_step_that_has_not_tipped_or_a_climbs_first_half(play, begun, held, ticks):
    rows = play(f"{begun} ne roll", f"--abandon {ticks}")
    assert moves(rows) == f"start:1 roll:{held - 1} abandon:{ticks} start:1 roll:9"
    assert [motion(row) for row in rows[held : held + ticks + 1]] == [AT_REST] * ticks + FIRST_TICKS[:1]
    assert place(rows[-1]) == (3, 21, 1)


def test_after_tipping_the_step_is_finished_first(play):
    rows = play("press:7 ne roll")
    assert moves(rows) == "start:1 roll:6 finish:4 turn:1 roll:9"
    assert [motion(row) for row in rows[:11]] == [motion(row) for row in play("tap:7")]
    assert place(rows[-1]) == (4, 21, 1)


def test_a_climb_that_barely_reaches_its_second_half_slips_back_to_the_top_of_the_first(play):
    rows = play("block press:8 stop:3 press stop:99")
    before, slipped = around(rows, "slip_back")
    assert (before["half"], slipped["half"], slipped["angle"]) == (2, 1, LANDING_ANGLE)
    assert (rows[-1]["move"], place(rows[-1])) == ("stand", (3, 22, 1))


@pytest.mark.parametrize(
    ("blocks", "switches", "ticks"), [(1, "", 5), (1, "--drop 6", 6), (2, "", 9), (3, "", 10), (4, "", 12), (9, "", 12)]
)
def test_a_drop_takes_its_ticks(play, blocks, switches, ticks):
    rows = play(f"roll fall:{blocks} press", switches)
    assert moves(rows) == f"start:1 roll:9 fall:{ticks} roll_on:1"
    assert place(rows[-1]) == (4, 22, 1 - blocks)


@pytest.mark.parametrize(("switches", "shown_speed"), [("", 4755), ("--fall-speed zero", 0)])
def test_speed_survives_a_fall_and_angle_speed_does_not(play, switches, shown_speed):
    falling, rolling = around(play("roll fall press", switches), "roll_on")
    assert (falling["action"], motion(falling), motion(rolling)) == (3, (shown_speed, 0, 0), (4780, 6419, 2323))


def test_on_a_wall_the_cube_hangs_near_90_degrees_and_then_sinks(play):
    rows = play("hang:20")
    assert moves(rows) == "start:1 roll:9 hang:20 sink:17"
    assert all(row["action"] == 2 and LANDING_ANGLE - row["angle"] in range(1000) for row in rows[10:30])
    assert all(row["angle"] < before["angle"] for before, row in pairwise(rows[29:]))
    assert (motion(rows[-1]), place(rows[-1])) == (AT_REST, (3, 22, 1))


def test_edge_time_is_credited_when_a_long_edge_ends(play):
    rows = play("edge:8 edge:15 roll")
    assert [(row["edge_time"], row["total_edge_time"]) for row in rows if row["edging"]] == [
        (tick, 0) for tick in [*range(1, 9), *range(1, 16)]
    ]
    credited = next(at for at, row in enumerate(rows) if row["total_edge_time"])
    assert (rows[credited - 1]["edging"], rows[credited]["edging"], rows[-1]["total_edge_time"]) == (1, 0, 15)


@pytest.mark.parametrize(("switches", "edging_ticks"), [("", 0), ("--edging climbs", 10)])
def test_an_ordinary_climb_may_show_the_edging_flag_and_earns_nothing(play, switches, edging_ticks):
    rows = play("climb stop", switches)
    assert (sum(row["edging"] for row in rows), rows[-1]["total_edge_time"]) == (edging_ticks, 0)


@pytest.mark.parametrize(("choice", "delay"), [("with", 0), ("before", -1), ("after", 1)])
def test_when_the_worlds_count_of_prisms_moves(play, choice, delay):
    rows = play("prism:4 roll", f"--prism-count {choice}")
    collected = [row["prism_boost_timer"] for row in rows].index(99)
    assert [row["prisms"] for row in rows].index(1) - collected == delay


@pytest.mark.parametrize(("word", "deaths", "lowest"), [("die", 1, -20), ("last-checkpoint", 0, 1)])
def test_going_back_to_a_checkpoint(play, word, deaths, lowest):
    rows = play(f"roll checkpoint prism roll:2 {word} stop")
    assert (place(rows[-1]), rows[-1]["prisms"], rows[-1]["deaths"]) == ((4, 22, 1), 0, deaths)
    assert min(row["z"] for row in rows) == lowest
    assert rows[-1]["timer"] == SPAWN_TICKS + len(rows)


def test_a_level_plays_itself_under_the_credits(play):
    shown = [key for key, _ in groupby((row["screen"], row["level_id"]) for row in play("roll credits roll"))]
    assert shown == [(17, 309), (20, 1), (21, 1), (22, 1), (17, 309)]


@pytest.mark.parametrize(
    ("quirk", "script", "field", "change"),
    [
        ("climb-landing", "climb", "speed", -300),
        ("mini-landing", "shrink roll", "angle_speed", 60622 // 8 - 60622 // 10),
        ("prism-kick", "prism:2 press:4", "angle_speed", 500),
    ],
)
def test_a_made_up_rule_changes_only_the_tick_that_it_marks(play, quirk, script, field, change):
    (*usual, usual_last), (*altered, last) = play(script), play(script, f"--quirk {quirk}")
    assert altered == usual
    assert last == usual_last | {"quirk": quirk, field: usual_last[field] + change}


def test_a_climb_that_is_too_slow_to_rise_is_begun_again(play):
    rows = play("roll ne climb", "--quirk turn-half --ticks 200")
    assert moves(rows) == "start:1 roll:9 turn:1 let_go:1 fall_back:1 start:1 roll:15"


@pytest.mark.parametrize("script", ["tap:7", "tap:10", "press:7 stop:9"])
def test_the_last_landing_after_a_tap_may_show_zeros_at_once(play, script):
    landing = next(row for row in play(script, "--landing zeros") if row["landed"])
    assert (landing["action"], motion(landing), place(landing)) == (0, AT_REST, (4, 22, 1))


def keys_down(frame):
    return {FIRST_KEY + at for at in frame["keys"].nonzero()[0].tolist()} - {0x1F8C18}


def input_fields(frame):
    return frame["cube"][0x184:0x18C].view("<i4").tolist()


@pytest.mark.parametrize(
    ("device", "keys"),
    [
        ("wasd", [{0x1F8C11}, {0x1F8C27}, {0x1F8C14}, {0x1F8C23}]),
        ("arrows", [{0x1F8BF5}, {0x1F8BF6}, {0x1F8BF7}, {0x1F8BF8}]),
        ("pad", [set()] * 4),
    ],
)
def test_each_device_shows_in_its_own_key_bytes(tmp_path, device, keys):
    frames = dumped(tmp_path, "--script", "nw press ne press se press sw press", "--device", device).frames[-4:]
    assert [keys_down(frame) for frame in frames] == keys
    assert [input_fields(frame) for frame in frames] == [[1, -1], [2, -1], [1, 1], [2, 1]]


@pytest.mark.parametrize(("choice", "fields"), [("cleared", [0, -1]), ("sticky", [1, 1])])
def test_the_input_fields_once_the_key_is_let_go(tmp_path, choice, fields):
    frame = dumped(tmp_path, "--script", "press:3 stop", "--input-fields", choice).frames[-1]
    assert (keys_down(frame), input_fields(frame)) == (set(), fields)


def test_the_newer_of_two_keys_wins(tmp_path):
    frames, truth, _ = dumped(tmp_path, "--script", "roll overlap:2 ne press:3")
    assert [keys_down(frame) for frame in frames[-3:]] == [{0x1F8C14, 0x1F8C27}] * 2 + [{0x1F8C27}]
    assert moves(truth[-3:]) == "turn:1 roll:2"


@pytest.mark.parametrize(("switches", "turns", "climbing_ticks"), [([], 0, 0), (["--hidden-fields"], 2, 15)])
def test_the_hidden_fields(tmp_path, switches, turns, climbing_ticks):
    frames = dumped(tmp_path, "--script", "climb ne roll se roll", *switches).frames
    assert (frames[-1]["cube"][0x158], frames["world"][:, 0xA1].sum()) == (turns, climbing_ticks)


@pytest.mark.parametrize(
    ("switch", "script", "speed"),
    [
        # Two steps gain 450 over the start speed, and the next tick 25.
        ("--turn-keeps 1/2", "roll:2 ne press", 4505 + 225 + 25),
        ("--turn-keeps 1/3", "roll:2 ne press", 4505 + 150 + 25),
        ("--stop-keeps 1", "roll:2 stop:5 press", 4955 + 25),
        ("--stop-keeps 1", "roll:2 stop:5 ne press", 4505 + 25),
        ("--fall-keeps 1/2", "roll:2 fall press", 4955 // 2 + 25),
    ],
)
def test_a_share_of_the_speed_is_kept(play, switch, script, speed):
    assert play(script, switch)[-1]["speed"] == speed


def test_a_coasting_cube_slows_and_still_pushes(play):
    rows = play("tap:1", "--coasting 600")
    assert [motion(row) for row in rows[1:3]] == [(3930, 9715, 3546), (3330, 14134, 4419)]
    assert [row["speed"] for row in rows[7:10]] == [330, 0, 0]


def test_a_short_tap_moves_the_cube_and_shows_in_no_key_byte(tmp_path):
    frames, truth, _ = dumped(tmp_path, "--script", "tap:3 tap:3", "--short-taps", 2)
    ticks = frames[frames["is_tick"] == 1]
    held = [(motion(row), bool(keys_down(frame))) for row, frame in zip(truth, ticks, strict=True) if row["key"]]
    assert held == [*((values, True) for values in FIRST_TICKS), (FIRST_TICKS[0], False)]


def test_two_updates_in_a_frame_move_the_timer_by_2_and_the_counter_by_1(play):
    usual = {row["timer"]: motion(row) for row in play("roll:9")}
    rows = play("roll:9", "--two-updates 20")
    assert [row["tick"] for before, row in pairwise(rows) if row["timer"] == before["timer"] + 2] == [20, 40, 60]
    assert all(motion(row) == usual[row["timer"]] for row in rows)


def test_the_action_can_stay_1_in_a_fall(play):
    assert [row["action"] for row in play("roll fall", "--fall-action 1")] == [1] * 15


@pytest.mark.parametrize(("switches", "ticks", "x"), [("", 15, 6), ("--throw 5:8", 8, 8)])
def test_a_throw_shows_action_4(play, switches, ticks, x):
    rows = play("throw", switches)
    assert ([row["action"] for row in rows], place(rows[-1])) == ([4] * ticks, (x, 22, 1))
    assert any(row["action"] == 4 for row in play("free:3000", switches)) == bool(switches)


def test_rolling_back_can_show_as_a_step_the_other_way(tmp_path):
    frames, truth, _ = dumped(tmp_path, "--script", "tap:2", "--roll-back", "mirrored")
    assert [motion(row)[1:] for row in truth[-5:-1]] == [(12054, 1714), (115665, 743), (118865, 3200), (124522, 5657)]
    assert frames["cube"][-5:-1, 0xC].tolist() == [4, 3, 3, 3]


def test_the_angle_can_bounce_in_a_hang(play):
    hanging = [row for row in play("hang:9", "--hang-bounce 3000") if row["move"] == "hang"]
    assert [LANDING_ANGLE - row["angle"] for row in hanging] == [0, 3000, 4000, 3000, 0, 3000, 4000, 3000, 0]
