"""The commands that read the running game with no window."""

import math
import signal
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.capture import on_interrupt
from companion.cli import options
from companion.cli.output import end_output, print_json, print_table, say
from companion.errors import CompanionError

if TYPE_CHECKING:
    from companion.game.rows import Layout


@click.command()
@options.output("-o", "--output", metavar="FILE", help="Default: a new file in your data folder.")
@options.pid
@click.option("--seconds", type=click.FloatRange(0), metavar="S", help="End this long after starting.")
@options.until_exit
@options.demo
@click.option(
    "--ticks", type=click.IntRange(0, 3_000_000), metavar="N", help="With --demo: this many, as fast as possible."
)
@options.table
@options.keep_private
@options.force
def record(
    output: Path | None,
    pid: int | None,
    seconds: float | None,
    until_exit: bool,
    demo: bool,
    ticks: int | None,
    table: Path | None,
    keep_private: bool,
    force: bool,
) -> bool:
    """Record with no window. Ctrl-C ends it."""
    from companion.capture.sampler import Plan
    from companion.cli.recorder import record_to

    if ticks is not None and (not demo or seconds is not None):
        raise CompanionError("--ticks goes with --demo, and not with --seconds.")
    if seconds is not None and not math.isfinite(seconds):
        raise CompanionError("--seconds must be a number of seconds, such as 90; leave it out to record until Ctrl-C.")
    _refuse_demo_with_pid(demo, pid)
    plan = Plan(pid, until_exit, seconds, _layout(table), demo, watched=False, keep_private=keep_private)
    return record_to(output, plan, ticks, force)


@click.command()
@options.flag("--json", "as_json", help="One line of JSON for each tick.")
@options.pid
@options.until_exit
@options.demo
@options.model
@options.table
def watch(as_json: bool, pid: int | None, until_exit: bool, demo: bool, model: Path | None, table: Path | None) -> None:
    """Show live values in the terminal. Ctrl-C ends it."""
    from companion.api import live_events, model_of
    from companion.capture.sampler import Plan
    from companion.cli.watcher import print_lines, show_panel

    _refuse_demo_with_pid(demo, pid)
    plan = Plan(pid, until_exit, None, _layout(table), demo, eager=as_json)
    on_interrupt(signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt, BrokenPipeError),
        closing(live_events(plan, model_of(model))) as events,
    ):
        if as_json:
            print_lines(events)
        else:
            show_panel(events, plan.layout)
    with suppress(BrokenPipeError):  # it has no end of its own, so the reader's leaving is no failure
        end_output()


@click.command()
@options.as_json
@options.pid
def doctor(as_json: bool, pid: int | None) -> None:
    """Say why attaching does or does not work."""
    from companion.capture.attach.doctor import diagnose
    from companion.game.layout import GAME
    from companion.memory.system import this_system

    diagnosis = diagnose(partial(this_system, GAME), pid)
    if as_json:
        print_json(vars(diagnosis) | {"steps": [step._asdict() for step in diagnosis.steps]})
    else:
        print(diagnosis.text())
    if not diagnosis.attached:
        failed = next(step for step in diagnosis.steps if not step.ok)
        raise CompanionError(f"Not attached. {failed.name}: {failed.detail}")


@click.command()
@options.path("--table", metavar="FILE.CT", help="A Cheat Engine table.", required=True)
@options.pid
@options.as_json
def read(table: Path, pid: int | None, as_json: bool) -> None:
    """Read every entry of a Cheat Engine table once."""
    from companion.capture.attach.read_once import read_once
    from companion.export.lines import finite
    from companion.game.layout import GAME
    from companion.memory.cheat_table.reader import TABLE_SCRIPT_ID, read_table
    from companion.memory.system import this_system

    entries = read_table(table)
    if entries and entries[-1].id == TABLE_SCRIPT_ID:
        say(f"Skipped {entries[-1].description}: {entries.pop().skipped}.")
    values, caveat = read_once(this_system(GAME), pid, entries)
    if caveat:
        say(caveat)
    pairs = list(zip(entries, values, strict=True))
    if as_json:
        print_json(
            [
                {"id": entry.id, "description": entry.description, "value": finite(value)}
                | ({"skipped": entry.skipped} if entry.skipped else {})
                for entry, value in pairs
            ]
        )
        return
    rows = []
    for entry, value in pairs:
        absent = f"skipped: {entry.skipped}" if entry.skipped else "unavailable"
        shown = absent if value is None or entry.type is None else entry.type.show(value)
        rows.append((entry.id, "  " * len(entry.group) + entry.description, shown))
    print_table(("ID", "Description", "Value"), rows)


def _refuse_demo_with_pid(demo: bool, pid: int | None) -> None:
    if demo and pid is not None:
        raise CompanionError("--demo reads no process, so it does not go with --pid.")


def _layout(table: Path | None) -> "Layout":
    from companion.game.layout import STANDARD
    from companion.game.watches import with_table
    from companion.memory.cheat_table.reader import read_table

    entries = read_table(table) if table else []
    for entry in entries:
        if entry.skipped:
            say(f"Skipped {entry.description}: {entry.skipped}.")
    return with_table(STANDARD, entries)
