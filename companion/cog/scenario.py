"""A scenario: walls, cogs and the buttons that they hold, read from TOML and played out."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from companion.cog.model import BUTTONS, UNITS_PER_TURN, Arena, Cog, Wall
from companion.cog.trace import MOST_ROWS, Row
from companion.errors import CompanionError
from companion.toml_file import as_flag, as_list, as_name, as_table, as_whole_number, read_toml

LARGEST_FILE = 4 * 2**20
MOST_TICKS = 100_000
MOST_COGS = 64
MOST_WALLS = 10_000
MOST_BUTTONS_LISTED = 100
FURTHEST_COORDINATE = 1_000_000
HIGHEST_RANK = 1000


class Scenario(NamedTuple):
    ticks: int
    walls: list[Wall]
    cogs: list[Cog]
    """As they start."""


def simulate(scenario: Scenario) -> Iterator[Row]:
    """A row for each cog after each tick. Ticks count from 1 and cogs from 0."""
    cogs = deepcopy(scenario.cogs)
    scripts = list(map(_buttons_held, cogs))
    arena = Arena(scenario.walls, cogs)
    for tick in range(1, scenario.ticks + 1):
        arena.tick([next(script, set()) for script in scripts])
        for number, cog in enumerate(cogs):
            yield Row._make((tick, number, *cog.position, *cog.velocity, cog.aim))


def _buttons_held(cog: Cog) -> Iterator[set[str]]:
    for ticks, buttons in cog.input:
        yield from repeat(buttons, ticks)


def load_scenario(path: Path) -> Scenario:
    name = path.name
    table = as_table(read_toml(path, LARGEST_FILE), name, ("ticks", "walls", "cog"), required=("ticks", "cog"))
    ticks = as_whole_number(table["ticks"], f"{name}: ticks", 1, MOST_TICKS)
    walls = as_list(table.get("walls", []), f"{name}: walls", MOST_WALLS)
    if not table["cog"] or isinstance(table["cog"], dict):
        raise CompanionError(f"{name} needs a [[cog]] section, in double brackets, for each cog.")
    cogs = as_list(table["cog"], f"{name}: cog", MOST_COGS)
    if ticks * len(cogs) > MOST_ROWS:
        raise CompanionError(
            f"{name}: {ticks:,} ticks of {len(cogs)} cogs make {ticks * len(cogs):,} rows, "
            f"and the limit is {MOST_ROWS:,}."
        )
    return Scenario(
        ticks,
        [_wall(wall, f"{name}: wall {number}") for number, wall in enumerate(walls, 1)],
        [_cog(cog, f"{name}: cog {number}") for number, cog in enumerate(cogs)],
    )


def _wall(written: object, where: str) -> Wall:
    if not isinstance(written, list) or len(written) != len(Wall._fields):
        raise CompanionError(f"{where} must be four numbers, [x0, y0, x1, y1].")
    wall = Wall(*(_coordinate(value, f"{where}: {key}") for key, value in zip(Wall._fields, written, strict=True)))
    if wall.x0 > wall.x1 or wall.y0 > wall.y1:
        raise CompanionError(f"{where}, {list(wall)}, must be [x0, y0, x1, y1] with the top left corner first.")
    return wall


def _cog(written: object, where: str) -> Cog:
    keys = ("x", "y", "aim", "alive", "carrying", "rank", "input")
    table = as_table(written, where, keys, required=("x", "y"))
    holds = as_list(table.get("input", []), f"{where}: input", MOST_TICKS)
    return Cog(
        position=(_coordinate(table["x"], f"{where}: x"), _coordinate(table["y"], f"{where}: y")),
        aim=as_whole_number(table.get("aim", 0), f"{where}: aim", 0, UNITS_PER_TURN - 1),
        alive=as_flag(table.get("alive", True), f"{where}: alive"),
        carrying=as_flag(table.get("carrying", False), f"{where}: carrying"),
        rank=as_whole_number(table.get("rank", 0), f"{where}: rank", 0, HIGHEST_RANK),
        input=tuple(_hold(hold, f"{where}, input {number}") for number, hold in enumerate(holds, 1)),
    )


def _hold(written: object, where: str) -> tuple[int, set[str]]:
    table = as_table(written, where, ("ticks", "buttons"), required=("ticks",))
    buttons = as_list(table.get("buttons", []), f"{where}: buttons", MOST_BUTTONS_LISTED)
    return (
        as_whole_number(table["ticks"], f"{where}: ticks", 0, MOST_TICKS),
        {as_name(button, f"{where}: buttons", "button", BUTTONS) for button in buttons},
    )


def _coordinate(written: object, where: str) -> int:
    return as_whole_number(written, where, -FURTHEST_COORDINATE, FURTHEST_COORDINATE)
