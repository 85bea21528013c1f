"""The commands that need no game and no recording."""

from pathlib import Path
from typing import Any

import click

from companion.cli import options
from companion.cli.output import print_csv, print_table, say
from companion.errors import CompanionError

TABLE_NAMES = (
    "acceleration-time, ticks-per-step, ticks-for-steps, other-cube, minicube, constant-speed or constant-speed-full"
)
ROWS_AT_ONCE = 65536


@click.command()
@click.option("--ticks", type=int, required=True, metavar="N", help="How many ticks.")
@click.option("--cube", default="normal", show_default=True, metavar="normal|mini|other", help="Which cube.")
@click.option("--steps-since-prism", default=22, show_default=True, metavar="S", help="At the start.")
@click.option("--boost", default=0, show_default=True, metavar="T", help="The boost timer at the start.")
@options.flag("--prism", help="Collect a prism in the first tick.")
@options.flag("--climb", help="Begin with a climb.")
@click.option("--constant-speed", type=int, metavar="V", help="Keep this speed throughout.")
@options.model
def simulate(cube: str, **given: Any) -> None:
    """Print, as CSV, a simulated cube that starts from rest."""
    from companion import api

    columns = api.simulate(cube=cube.lower(), **given)
    rows = (
        row
        for first in range(0, given["ticks"], ROWS_AT_ONCE)
        for row in zip(*(each[first : first + ROWS_AT_ONCE].tolist() for each in columns.values()), strict=True)
    )
    print_csv(list(columns), rows)


@click.command(epilog=f"NAME is {TABLE_NAMES}.")
@click.argument("name")
@options.flag("--csv", "as_csv", help="Print CSV.")
@options.model
def table(name: str, as_csv: bool, model: Path | None) -> None:
    """Compute one of the wiki's tables from the rules."""
    from companion.sim.model_file import load_model
    from companion.tables.wiki import TABLES, constant_speed, constant_speed_full

    compute = TABLES.get(name.lower().replace("_", "-"))
    if compute is None:
        raise CompanionError(f"There is no table named {name}: choose {TABLE_NAMES}.")
    loaded = load_model(model)
    if loaded.rules and compute in (constant_speed, constant_speed_full):
        say("This table holds the speed constant, so it follows the model's constants and not its rules.")
    found = compute(loaded)
    if as_csv:
        print_csv(found.columns, found.rows)
        say(found.note)
    else:
        print(f"{found.title}\n")
        print_table([column.replace("_", " ") for column in found.columns], found.rows)
        print(f"\n{found.note}")


@click.command()
@click.argument("scenario", type=Path, metavar="SCENARIO.toml")
@options.path("--against", metavar="TRACE.csv", help="Report the first difference from this trace; exits 1 on one.")
@options.flag("--plot", help="Show the arena and the velocities in a window.")
def cog(scenario: Path, against: Path | None, plot: bool) -> None:
    """Simulate the cog, a movement model from another game.

    The scenario holds an arena, its cogs and their input.
    """
    from companion import cog as model

    loaded = model.load_scenario(scenario)
    difference = None
    if against:
        logged = model.read_trace(against)
        difference = model.first_difference(model.simulate(loaded), logged)
        print(difference or f"The trace agrees with the simulation in all {len(logged):,} rows.", flush=True)
    elif not plot:
        print_csv(model.COLUMNS, model.simulate(loaded))
    if plot:
        from companion.ui.start import run_cog_window

        run_cog_window(scenario.name, loaded)
    if difference:
        raise SystemExit(1)
