import csv
import io
from dataclasses import replace

import pytest

from companion.errors import CompanionError
from companion.sim.constants import PUBLISHED
from companion.sim.model import Model
from companion.tables.wiki import TABLES
from tests.paths import PUBLISHED_DATA

COMPUTED_WITH_STRICT_TIPPING = {2657, 3413, 3737, 3749}
FIRST_STEPS_CUT_SHORT = {
    speed
    for low, high in [(2540, 2547), (2567, 2568), (3107, 3114), (4861, 4873), (5585, 5592), (6509, 6510)]
    for speed in range(low, high + 1)
}
# The community's table tips above the tipping angle, which is the same as at one more.
STRICT_TIPPING = replace(PUBLISHED, tipping_angle=57345)
ODD_CONSTANTS = {
    "never moves": replace(PUBLISHED, gravity=20000, other_acceleration=0),
    "never speeds up": replace(PUBLISHED, acceleration=(0,) * 23, other_acceleration=0),
    "is never pushed": replace(PUBLISHED, angle_speed_limit=1),
    "has no gravity": replace(PUBLISHED, gravity=0),
    "keeps half its spin": replace(PUBLISHED, landing_divisor=2),
    "has a huge speed limit": replace(PUBLISHED, speed_limit=2**24),
    "starts above its limit": replace(PUBLISHED, speed_limit=2458),
    "lands at once": replace(PUBLISHED, start_angle=0, tipping_angle=1, landing_angle=2),
}


def text(name, constants=PUBLISHED):
    table = TABLES[name](Model(constants))
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows([table.columns, *table.rows])
    return file.getvalue()


def published(name):
    return (PUBLISHED_DATA / f"{name}.csv").read_text()


@pytest.mark.parametrize("name", ["acceleration-time", "ticks-per-step", "ticks-for-steps"])
def test_every_published_cell_is_reproduced(name):
    assert text(name) == published(name)


def test_constant_speed_is_as_published_but_for_speed_3413():
    corrected = "3406,3412,11.67,2.57\n3413,3413,11.6,2.59\n"
    assert text("constant-speed") == published("constant-speed").replace("3406,3413,11.67,2.57\n", corrected)
    assert "3413" in TABLES["constant-speed"]().note


def test_constant_speed_is_exactly_as_published_with_strict_tipping():
    assert text("constant-speed", STRICT_TIPPING) == published("constant-speed")


def test_other_cube_starts_as_published_and_goes_on_to_the_stall():
    assert text("other-cube").startswith(published("other-cube"))
    table = TABLES["other-cube"]()
    assert [step for low, high, _ in table.rows for step in range(low, high + 1)] == list(range(1, 651))
    assert sum((high - low + 1) * ticks for low, high, ticks in table.rows) == 2383 - 1
    assert min(ticks for _, _, ticks in table.rows) == 2
    assert "stalls at speed 66463, after 650 steps" in table.note


def test_an_other_cube_that_rolls_for_ever_is_not_said_to_stall():
    assert "cut off" in TABLES["other-cube"](Model(ODD_CONSTANTS["never speeds up"])).note


def test_a_minicube_takes_twelve_ticks_a_block_beside_the_normal_cubes_published_ticks():
    table = TABLES["minicube"]()
    _, *normal = csv.reader(published("ticks-for-steps").splitlines())
    assert table.columns[:3] == ("blocks", "minicube", "normal_0-8")
    assert table.rows == [(int(n), 12 * int(n) - 1, *map(int, ticks)) for n, *ticks in normal]


@pytest.mark.parametrize("name", sorted(TABLES.keys() - {"acceleration-time", "constant-speed"}))
def test_tables_with_a_short_first_step_say_so(name):
    assert "one tick short" in TABLES[name]().note


def test_the_full_table_covers_every_speed_with_the_published_averages():
    rows = list(csv.DictReader(text("constant-speed-full").splitlines()))
    assert [int(row["speed"]) for row in rows] == list(range(2458, 8193))
    assert rows[0]["first"].startswith("330 ")
    averages = {int(row["speed"]): [row["ticks_per_step"], row["steps_per_second"]] for row in rows}
    for low, high, *rates in csv.reader(published("constant-speed").splitlines()[1:]):
        assert all(averages[speed] == rates for speed in range(int(low), int(high) + 1) if speed != 3413)


def speeds_that_differ(reference_data, constants, *column_groups):
    """For each group of the full table's columns, the speeds at which the community's table differs."""
    with (reference_data / "community" / "speed.csv").open() as file:
        _, *rows = csv.reader(file)
    theirs = [[speed, *cells] for speed, _, *cells in rows]
    _, *ours = csv.reader(text("constant-speed-full", constants).splitlines())
    assert len(theirs) == 5735

    def numbers(cells):
        return [[float(figure) for figure in cell.replace(",", " ").split()] for cell in cells]

    pairs = [(numbers(one), numbers(other)) for one, other in zip(ours, theirs, strict=True)]
    assert all(one[0] == other[0] for one, other in pairs)
    return [{one[0][0] for one, other in pairs if one[group] != other[group]} for group in column_groups]


def test_the_community_table_differs_only_where_it_is_known_to_be_wrong(reference_data):
    sequences, averages, angles = speeds_that_differ(
        reference_data, PUBLISHED, slice(1, 3), slice(3, 5), slice(5, None)
    )
    assert sequences == COMPUTED_WITH_STRICT_TIPPING | FIRST_STEPS_CUT_SHORT
    assert 5735 - len(sequences) == 5690
    assert averages == {3413}
    # At 6499 too the cube meets the tipping angle exactly, though the listed ticks come out the same.
    assert angles == COMPUTED_WITH_STRICT_TIPPING | {6499}


def test_strict_tipping_explains_every_differing_average_and_angle(reference_data):
    assert speeds_that_differ(reference_data, STRICT_TIPPING, slice(3, None)) == [set()]


def test_fullspeed_that_is_never_reached_leaves_empty_cells():
    table = TABLES["acceleration-time"](Model(replace(PUBLISHED, acceleration=(1023,) * 22 + (0,))))
    assert table.rows[0] == (0, 1023, 0, 4, 0.13)
    assert table.rows[22] == (22, 0, "", "", "")
    assert "not reached" in table.note


@pytest.mark.parametrize("name", sorted(TABLES.keys() - {"acceleration-time"}))
def test_a_cube_that_never_moves_is_refused(name):
    with pytest.raises(CompanionError, match="With these constants"):
        TABLES[name](Model(ODD_CONSTANTS["never moves"]))


@pytest.mark.parametrize("odd", ODD_CONSTANTS)
def test_odd_constants_give_whole_rows_or_a_refusal(odd):
    for make in TABLES.values():
        try:
            table = make(Model(ODD_CONSTANTS[odd]))
        except CompanionError:
            continue
        assert all(len(row) == len(table.columns) for row in table.rows)
