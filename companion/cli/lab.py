"""The commands that need no game and no recording."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from companion.cli.options import Model
from companion.cli.output import print_csv, print_table, say
from companion.errors import CompanionError

TABLE_NAMES = (
    "acceleration-time, ticks-per-step, ticks-for-steps, other-cube, minicube, constant-speed or constant-speed-full"
)
ROWS_AT_ONCE = 65536


def simulate(
    ticks: Annotated[int, Option(metavar="N", help="How many ticks.")],
    cube: Annotated[str, Option(metavar="normal|mini|other", help="Which cube.")] = "normal",
    steps_since_prism: Annotated[int, Option(metavar="S", help="At the start.")] = 22,
    boost: Annotated[int, Option(metavar="T", help="The boost timer at the start.")] = 0,
    prism: Annotated[bool, Option("--prism", help="Collect a prism in the first tick.")] = False,
    climb: Annotated[bool, Option("--climb", help="Begin with a climb.")] = False,
    constant_speed: Annotated[int | None, Option(metavar="V", help="Keep this speed throughout.")] = None,
    model: Model = None,
) -> None:
    """Print, as CSV, a simulated cube that starts from rest."""
    from companion import api

    columns = api.simulate(
        ticks,
        cube=cube.lower(),
        steps_since_prism=steps_since_prism,
        boost=boost,
        prism=prism,
        climb=climb,
        constant_speed=constant_speed,
        model=model,
    )
    rows = (
        row
        for first in range(0, ticks, ROWS_AT_ONCE)
        for row in zip(*(each[first : first + ROWS_AT_ONCE].tolist() for each in columns.values()), strict=True)
    )
    print_csv(list(columns), rows)


def table(
    name: Annotated[str, Argument(help=TABLE_NAMES)],
    as_csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False,
    model: Model = None,
) -> None:
    """Compute one of the wiki's tables from the rules."""
    from companion.physics.constants import PUBLISHED
    from companion.physics.model_file import load_model
    from companion.physics.tables import TABLES

    compute = TABLES.get(name.lower().replace("_", "-"))
    if compute is None:
        raise CompanionError(f"There is no table named {name}: choose {TABLE_NAMES}.")
    found = compute(load_model(model) if model else PUBLISHED)
    if as_csv:
        print_csv(found.columns, found.rows)
        say(found.note)
    else:
        print(f"{found.title}\n")
        print_table([column.replace("_", " ") for column in found.columns], found.rows)
        print(f"\n{found.note}")


def cog(
    scenario: Annotated[Path, Argument(metavar="SCENARIO.toml", help="An arena, its cogs and their input.")],
    against: Annotated[
        Path | None,
        Option(metavar="TRACE.csv", help="Report the first difference from this trace; exits 1 on one."),
    ] = None,
    plot: Annotated[bool, Option("--plot", help="Show the arena and the velocities in a window.")] = False,
) -> None:
    """Simulate the cog, a movement model from another game."""
    from companion.physics import cog as model

    loaded, difference = model.load_scenario(scenario), None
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
        raise Exit(1)
