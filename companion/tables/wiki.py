"""The EDGE wiki's tables, in its columns and conventions, computed from the rules."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby, islice
from typing import TypeAlias, TypeVar

from companion.errors import CompanionError
from companion.sim.constants import PUBLISHED, STALE_STEPS
from companion.sim.model import DEFAULT, Model
from companion.sim.state import MINI_STEPS, Cube
from companion.tables.constant_speed import steady_rolls
from companion.tables.from_rest import (
    LONGEST_ROLL,
    LONGEST_WAIT,
    step_pattern,
    steps_from_rest,
    time_to_fullspeed,
)
from companion.tables.pattern import Pattern, counted_as_the_wiki_does
from companion.times import TICKS_PER_SECOND

BLOCKS_LISTED = 15
FIRST_STEP_NOTE = "As on the wiki, the first step is counted one tick short."

Cell: TypeAlias = int | float | str
Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    note: str
    columns: tuple[str, ...]
    rows: list[tuple[Cell, ...]]


def acceleration_time(model: Model = DEFAULT) -> Table:
    note = f"Real ticks from rest to fullspeed. The last row stands for {STALE_STEPS} steps and more."
    times = [time_to_fullspeed(steps, model) for steps in range(STALE_STEPS + 1)]
    if None in times:
        note += f" Cells are empty where fullspeed is not reached in {LONGEST_WAIT:,} ticks."
    rows: list[tuple[Cell, ...]] = []
    for steps, time in enumerate(times):
        cells = (time.steps, time.ticks, _rounded(time.ticks / TICKS_PER_SECOND)) if time else ("", "", "")
        rows.append((steps, model.constants.acceleration[steps], *cells))
    return Table(
        "Acceleration time by steps since a prism",
        note,
        ("steps_since_last_prism", "acceleration", "steps_until_fullspeed", "ticks", "seconds"),
        rows,
    )


def ticks_per_step(model: Model = DEFAULT) -> Table:
    return Table(
        "Ticks of each step from rest, by steps since a prism",
        f"The end of a row is shown twice and repeats for ever. {FIRST_STEP_NOTE}",
        ("steps_from", "steps_to", "ticks_per_step"),
        [(low, high, _spaced(ticks.first + ticks.cycle * 2)) for low, high, ticks in _normal_cube(model)],
    )


def ticks_for_steps(model: Model = DEFAULT) -> Table:
    totals = _normal_cube_totals(model)
    return Table(
        "Ticks for a number of steps from rest",
        f"Columns are steps since a prism, and {STALE_STEPS} stands for more too. {FIRST_STEP_NOTE}",
        ("steps", *totals),
        _numbered(totals.values()),
    )


def minicube(model: Model = DEFAULT) -> Table:
    after_each_step = accumulate(step_pattern(Cube.MINI, STALE_STEPS, model).figures())
    after_each_block = islice(after_each_step, MINI_STEPS - 1, None, MINI_STEPS)
    normal = _normal_cube_totals(model)
    return Table(
        "Ticks for a number of blocks from rest: minicube against normal cube",
        f"A minicube takes {MINI_STEPS} steps a block. "
        f"The normal cube's columns are steps since a prism. {FIRST_STEP_NOTE}",
        ("blocks", "minicube", *(f"normal_{steps}" for steps in normal)),
        _numbered([after_each_block, *normal.values()]),
    )


def other_cube(model: Model = DEFAULT) -> Table:
    steps = list(steps_from_rest(Cube.OTHER, STALE_STEPS, model))
    if not steps:
        raise CompanionError(f"With these constants an other cube makes no step in {LONGEST_WAIT:,} ticks.")
    real_ticks = [step.ticks for step in steps]
    stalled = sum(real_ticks) + LONGEST_WAIT <= LONGEST_ROLL
    ending = "The cube stalls" if stalled else "The table is cut off"
    return Table(
        "Ticks of each step of a holocube or darkcube",
        f"{ending} at speed {steps[-1].landing.speed}, after {len(steps):,} steps "
        f"({sum(real_ticks):,} real ticks). {FIRST_STEP_NOTE}",
        ("step_from", "step_to", "ticks_per_step"),
        list(_runs(counted_as_the_wiki_does(real_ticks), start=1)),
    )


def constant_speed(model: Model = DEFAULT) -> Table:
    rolls = steady_rolls(model.constants)
    # The wiki's table stops one short of fullspeed.
    rates = [_rates(roll.ticks) for roll in rolls[:-1]]
    note = f"With no acceleration, averaged over the repeating steps. No cube moves below {rolls[0].speed}."
    if model.constants == PUBLISHED:
        note += " The wiki has 11.67 at speed 3413: its table tips above the tipping angle, its text at it."
    return Table(
        "Ticks per step at a constant speed below fullspeed",
        note,
        ("speed_from", "speed_to", "ticks_per_step", "steps_per_second"),
        [(low, high, *rate) for low, high, rate in _runs(rates, start=rolls[0].speed)],
    )


def constant_speed_full(model: Model = DEFAULT) -> Table:
    angle_columns = [
        f"angle_before_{event}_{part}" for event in ("tipping", "landing") for part in ("first", "cycle", "average")
    ]
    return Table(
        "Steps at every constant speed",
        f"With no acceleration: the first steps, then the cycle that repeats for ever. {FIRST_STEP_NOTE}",
        ("speed", "first", "cycle", "ticks_per_step", "steps_per_second", *angle_columns),
        [
            (speed, _spaced(ticks.first), _spaced(ticks.cycle), *_rates(ticks), *_angles(tip), *_angles(land))
            for speed, ticks, tip, land in steady_rolls(model.constants)
        ],
    )


TABLES: dict[str, Callable[[Model], Table]] = {
    "acceleration-time": acceleration_time,
    "ticks-per-step": ticks_per_step,
    "ticks-for-steps": ticks_for_steps,
    "other-cube": other_cube,
    "minicube": minicube,
    "constant-speed": constant_speed,
    "constant-speed-full": constant_speed_full,
}


def _normal_cube(model: Model) -> Iterator[tuple[int, int, Pattern]]:
    """Ranges of steps since a prism that roll alike."""
    return _runs((step_pattern(Cube.NORMAL, steps, model) for steps in range(STALE_STEPS + 1)), start=0)


def _normal_cube_totals(model: Model) -> dict[str, Iterator[int]]:
    return {
        str(low) if low == high else f"{low}-{high}": accumulate(ticks.figures())
        for low, high, ticks in _normal_cube(model)
    }


def _runs(values: Iterable[Value], start: int) -> Iterator[tuple[int, int, Value]]:
    """The first and last number of each run of equal values, and that value."""
    for value, run in groupby(values):
        stop = start + len(list(run))
        yield start, stop - 1, value
        start = stop


def _numbered(endless_columns: Iterable[Iterator[int]]) -> list[tuple[Cell, ...]]:
    return list(zip(range(1, BLOCKS_LISTED + 1), *endless_columns, strict=False))


def _rates(ticks: Pattern) -> tuple[float, float]:
    """Ticks a step and steps a second. The wiki works out the second from the rounded first."""
    average = _rounded(ticks.average)
    return average, _rounded(TICKS_PER_SECOND / average)


def _angles(angles: Pattern) -> tuple[str, str, int]:
    return _spaced(angles.first), _spaced(angles.cycle), int(angles.average)


def _rounded(number: float) -> float:
    """To two places, with whole numbers written 26 and not 26.0."""
    number = round(number, 2)
    return int(number) if number.is_integer() else number


def _spaced(figures: Iterable[int]) -> str:
    return " ".join(map(str, figures))
