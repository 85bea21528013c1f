"""The commands that judge and convert recordings."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.cli import options
from companion.cli.output import print_json, print_table, progress_bar, say
from companion.errors import CompanionError

if TYPE_CHECKING:
    from companion.evidence.report import CubeReport

MAX_SHOWN = 40


@click.command()
@options.recording
@options.as_json
@options.model
def compare(file: Path, as_json: bool, model: Path | None) -> None:
    """Judge a recording against the rules. Exits 1 on a mismatch."""
    from companion.api import open_recording

    report = open_recording(file, model=model).compare()
    _warn(file, report.losses)
    if as_json:
        print_json(report.as_json())
    else:
        if report.simulated:
            print("This recording is simulated: it says nothing about the real game.\n")
        _print_cube("Cube", report.player)
        if report.other.reasons.get("no such cube", 0) < report.other.ticks:
            print()
            _print_cube("Other cube", report.other)
        for sentence in report.shared_causes:
            print(f"\n{sentence}.")
    if not report.clean:
        raise SystemExit(1)


@click.command()
@options.recording
@options.output("-o", "--output", metavar="OUT", help="Ends in .csv, .mcap or .edgerec.", required=True)
@click.option("--attempt", type=click.IntRange(1), metavar="N", help="Only the file's Nth attempt.")
@click.option("--from", "first", type=int, metavar="TICK", help="The first tick to export.")
@click.option("--to", "last", type=int, metavar="TICK", help="The last tick to export.")
@options.model
@options.table
@options.force
def export(
    file: Path,
    output: Path,
    attempt: int | None,
    first: int | None,
    last: int | None,
    model: Path | None,
    table: Path | None,
    force: bool,
) -> None:
    """Convert a recording, or cut a stretch out of it."""
    from companion.api import open_recording

    recording = open_recording(file, model=model, table=table)
    _warn(file, recording.losses)
    start, stop = 0, len(recording)
    if attempt is not None:
        attempts = recording.attempts()
        if attempt > len(attempts):
            raise CompanionError(f"{file.name} has no attempt {attempt}: it holds {len(attempts)}.")
        start, stop = attempts[attempt - 1].start, attempts[attempt - 1].stop
    rows = recording.rows_between(first, last, start, stop)
    if not rows and (attempt, first, last) != (None,) * 3:
        raise CompanionError(f"{file.name} holds no ticks in that range.")
    with progress_bar("Exporting") as progress:
        recording.export(output, rows.start, rows.stop, overwrite=force, progress=progress)
    say(f"Wrote {len(rows):,} {'simulated ' * recording.simulated}ticks to {output}")


@click.command()
@options.recordings(required=True)
@options.as_json
@options.flag("--markdown", help="Print Markdown, ready for the wiki.")
@options.output("--write-model", metavar="FILE.toml", help="Write the best-fitting constants, for --model.")
@options.force
def evidence(files: list[Path], as_json: bool, markdown: bool, write_model: Path | None, force: bool) -> None:
    """Find the values of the constants that fit recordings."""
    from companion.evidence import gather as lab
    from companion.files import whole_or_nothing

    with progress_bar("Examining") as progress:
        found = lab.gather(list(map(lab.Witness.of_file, files)), progress=progress)
    for loss in found.losses:
        say(loss)
    if write_model:
        with whole_or_nothing(write_model, overwrite=force) as scratch:
            scratch.write_text(found.model(), "utf-8")
        say(f"Wrote the best-fitting constants to {write_model}")
    if as_json:
        print_json(found.as_json())
    elif markdown:
        print(found.markdown(), end="")
    else:
        print(f"{found.summary} {found.caveat}".strip(), end="\n\n")
        print_table(lab.CONSTANT_HEADINGS, found.constant_rows())
        print()
        print_table(lab.BEHAVIOUR_HEADINGS, found.behaviour_rows())
        if found.unexplained:
            print(f"\nTicks that no value explains: {found.unexplained_count:,}")
            print_table(lab.UNEXPLAINED_HEADINGS, found.unexplained_rows()[:MAX_SHOWN])


def _warn(file: Path, losses: Iterable[str]) -> None:
    for loss in losses:
        say(f"{file.name}: {loss}")


def _print_cube(name: str, cube: "CubeReport") -> None:
    print(
        f"{name}: {cube.ticks:,} ticks held, {cube.missed:,} missed; {cube.matched:,} matched, "
        f"{cube.mismatched:,} mismatched, {cube.unmodelled:,} unmodelled"
    )
    if cube.reasons:
        print("Unmodelled: " + ", ".join(f"{count:,} {reason}" for reason, count in cube.reasons.items()))
    rows = [
        (each.tick, field, observed, predicted, each.cause.text) if not line else ("", field, observed, predicted, "")
        for each in cube.mismatches[:MAX_SHOWN]
        for line, (field, (observed, predicted)) in enumerate(each.fields.items())
    ]
    if rows:
        print()
        print_table(("Tick", "Field", "Observed", "Predicted", "Likely cause"), rows)
    if cube.mismatched > MAX_SHOWN:
        print(f"and {cube.mismatched - MAX_SHOWN:,} more; --json lists them all")
