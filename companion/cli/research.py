"""The commands that ask questions of a recording."""

import io
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from companion.cli import options
from companion.cli.output import print_json, print_table, say
from companion.errors import CompanionError

if TYPE_CHECKING:
    from companion.expressions.column import Column
    from companion.judge.session import Session

PLACES_SHOWN = 20
ROWS_AT_ONCE = 65536
EXAMPLES = "Expressions use Python's operators over the export's columns, as in \"action == 2 and diff(speed) < 0\"."


@click.command(epilog=EXAMPLES)
@options.recording
@click.option("--where", metavar="EXPR", help="Only the ticks where this holds.")
@click.option("--show", multiple=True, metavar="EXPR", help="Add a column. May be given many times.")
@options.model
@options.table
def ticks(file: Path, where: str | None, show: tuple[str, ...], model: Path | None, table: Path | None) -> None:
    """Print, as CSV, the ticks where a condition holds."""
    from companion.export.lines import text_cell
    from companion.research.queries import query

    headings = ["tick", *show]
    indices, columns = query(_open(file, model, table), where, headings)
    print(",".join(text_cell(heading.strip()) for heading in headings))
    for first in range(0, len(indices), ROWS_AT_ONCE):
        some = [column.at(slice(first, first + ROWS_AT_ONCE)) for column in columns]
        cells = [_as_text(column) for column in some]
        print("\n".join(map(",".join, zip(*cells, strict=True))))


@click.command(epilog=EXAMPLES)
@options.recording
@click.option("--when", metavar="EXPR", help="Find what changes in the ticks where this holds.")
@click.option("--follows", metavar="EXPR", help="Find what rises and falls with this value.")
@options.flag("--unnamed", help="Only places with no name. Alone, it lists all of those that ever change.")
@options.as_json
@options.model
@options.table
def find(
    file: Path,
    when: str | None,
    follows: str | None,
    unnamed: bool,
    as_json: bool,
    model: Path | None,
    table: Path | None,
) -> None:
    """Rank the places in the raw bytes, to find an unknown field."""
    from companion.research.fields.ranking import find_places

    if (when is not None) == (follows is not None) and (when is not None or not unnamed):
        raise CompanionError("Say what to look for with one of --when, --follows and --unnamed.")
    # It goes through all the bytes in turn, so the usual fields would only fill memory.
    places = find_places(_open(file, model, table, unpack=()), when, follows, unnamed=unnamed)
    if as_json:
        print_json([place._asdict() for place in places])
    elif not places:
        print("No place in the recorded bytes fits.")
    else:
        shown = places[:PLACES_SHOWN] if when or follows else places
        rows = [
            (f"{place.score:.3f}", f"{place.block}+{place.offset:X}", place.type, place.name, place.detail)
            for place in shown
        ]
        print_table(("Score", "Place (hex)", "Type", "Name", "Evidence"), rows)
        if len(places) > len(shown):
            print(f"and {len(places) - len(shown):,} more; --json lists them all")


@click.command()
@options.recording
@click.option("--finding", type=click.IntRange(1), metavar="N", help="Only for the Nth finding that compare lists.")
@click.option("--reason", metavar="TEXT", help="For the ticks that are unmodelled for this reason, such as falling.")
@options.output("-o", "--output", metavar="FILE.toml", help="Write the model in use, with the new rules added.")
@options.as_json
@options.model
@options.table
@options.force
def suggest(
    file: Path,
    finding: int | None,
    reason: str | None,
    output: Path | None,
    as_json: bool,
    model: Path | None,
    table: Path | None,
    force: bool,
) -> None:
    """Suggest a rule for each finding, as text for a model file."""
    from companion.research.suggesting.cases import chosen_cases, unmodelled_kinds
    from companion.research.suggesting.suggest import suggest
    from companion.sim.model_file import save_model

    session, found = _open(file, model, table), []
    for cases in chosen_cases(session, finding, reason):
        try:
            found.append((cases, suggestion := suggest(session, cases)))
            # So the next rule is tried together with this one, and gets another name.
            session.use(replace(session.model, rules=(*session.model.rules, suggestion.rule)))
        except CompanionError as error:
            say(f"{cases.title} {error}")
    if output:
        if not found:
            raise CompanionError(f"There is no rule to suggest, so {output.name} was not written.")
        save_model(output, session.model, overwrite=force)
        say(f"Wrote the model to {output}")
    if as_json:
        print_json([{"explains": cases.title} | each.as_json() for cases, each in found])
    elif found:
        text = "\n".join(f"# {cases.title}\n# {each.sentence}\n{each.as_json()['toml']}" for cases, each in found)
        print(text, end="")
    elif finding is None and reason is None and (kinds := unmodelled_kinds(session.player)):
        reasons = ", ".join(f"{each.reason} ({len(each.indexes):,})" for each in kinds)
        say(f"There is no rule to suggest for a mismatch. For unmodelled ticks, give --reason: {reasons}.")
    else:
        say("There is no rule to suggest.")


@click.command()
@options.recording
@options.output("-o", "--output", metavar="OUT.edgerec", help="Also write a small recording to go with the report.")
@options.levels
@options.force
def check(file: Path, output: Path | None, levels: Path | None, force: bool) -> None:
    """Print the guided check's report on a recording, as Markdown."""
    from companion.export.formats import export_to_post
    from companion.opening.levels import known_levels
    from companion.research.check_report import check

    session = _open(file, None, None)
    report, kept = check(session.timeline, known_levels(levels))
    if output:
        export_to_post(session, output, kept.start, kept.stop, overwrite=force)
        say(f"Wrote {len(kept):,} ticks to {output}")
    print(report, end="")


@click.command(epilog=EXAMPLES)
@click.argument("name", required=False)
@click.argument("expression", required=False, metavar="[EXPR]")
@options.flag("--forget", help="Forget the channel NAME.")
@options.table
def channel(name: str | None, expression: str | None, forget: bool, table: Path | None) -> None:
    """Define a derived channel, or list yours.

    A channel is a column of every recording from then on.
    """
    from companion.opening import empty_session
    from companion.opening.names import define_channel, forget_channel
    from companion.recording.named_fields import load_channels

    if name is None and not forget:
        channels = load_channels()
    elif name is None or forget == (expression is not None):
        raise CompanionError("Give a name and an expression, or a name and --forget.")
    elif expression is None:
        channels = forget_channel(name)
    else:
        channels = define_channel(empty_session(table=table), name, expression)
    if channels:
        print_table(("Channel", "Expression"), [(each, channels[each].text) for each in channels])
    else:
        print("You have no derived channels.")


def _as_text(column: "Column") -> Iterator[str]:
    from companion.export.lines import text_cell

    cells = map(str, column.cells(""))
    return map(text_cell, cells) if column.is_text else cells


def _open(file: Path, model: Path | None, table: Path | None, **how: Any) -> "Session":
    from companion.opening import open_session
    from companion.sim.model_file import load_model

    if isinstance(sys.stdout, io.TextIOWrapper):  # what these commands print is often saved, and files are UTF-8
        sys.stdout.reconfigure(encoding="utf-8")
    session = open_session(file, load_model(model), table, **how)
    for loss in session.timeline.losses:
        say(f"{file.name}: {loss}")
    if session.timeline.description.simulated:
        say("This recording is simulated: it says nothing about the real game.")
    return session
