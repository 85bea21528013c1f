"""The commands that hold recordings against the rules."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.cli import options
from companion.cli.output import print_json, print_table, progress_bar, say
from companion.text import counted

if TYPE_CHECKING:
    from companion.research.evidence.findings import Finding
    from companion.research.evidence.report import CubeReport, Report

SIMULATED = "This recording is simulated: it says nothing about the real game."
MAX_SHOWN, TICKS_SHOWN = 40, 8


@click.command()
@options.recording
@options.as_json
@options.flag("--ticks", "each_tick", help="List every mismatch below the findings.")
@options.model
def compare(file: Path, as_json: bool, each_tick: bool, model: Path | None) -> None:
    """Judge a recording against the rules. Exits 1 on a mismatch."""
    from companion.api import open_recording

    report = open_recording(file, model=model).compare()
    for loss in report.losses:
        say(f"{file.name}: {loss}")
    if as_json:
        print_json(report.as_json())
    else:
        _print_report(report, None if each_tick else MAX_SHOWN)
    if not report.clean:
        raise SystemExit(1)


@click.command()
@options.recording
@options.levels
@options.model
@options.as_json
def sync(file: Path, levels: Path | None, model: Path | None, as_json: bool) -> None:
    """Play the level beside a recording, on the same keys, and say where the two part. Exits 1 if they do."""
    from companion.api import open_recording

    recording = open_recording(file, model=model)
    synced = recording.sync(levels)
    for sentence in (*(f"{file.name}: {loss}" for loss in recording.losses), *synced.notes):
        say(sentence)
    if as_json:
        print_json(synced.as_json())
    else:
        print(f"{SIMULATED}\n\n" if synced.simulated else "", end="")
        partings = counted(len(synced.partings), "parting")
        print(f"In step for {synced.in_step:,} of {synced.ticks:,} ticks, with {partings}.")
        rows = [(each.tick, each.level_id, each.rule.title, each.rule.grade, each.outcome) for each in synced.partings]
        if rows:
            print()
            print_table(("Tick", "Level", "Rule", "Grade", "What happened"), rows)
    if synced.partings:
        raise SystemExit(1)


@click.command()
@options.recordings(required=True)
@options.as_json
@options.flag("--markdown", help="Print Markdown, ready for the wiki.")
@options.output("--write-model", metavar="FILE.toml", help="Write the model that the game showed, for --model.")
@options.levels
@options.model
@options.force
def evidence(
    files: list[Path],
    as_json: bool,
    markdown: bool,
    write_model: Path | None,
    levels: Path | None,
    model: Path | None,
    force: bool,
) -> None:
    """Find the constants and alternatives that fit recordings, and how often each rule held."""
    from companion.opening.levels import known_levels
    from companion.research.evidence import presenting
    from companion.research.evidence.gathering import NamedRecording, gather
    from companion.sim.model_file import load_model, save_model

    with progress_bar("Examining") as progress:
        found = gather(
            list(map(NamedRecording.of_file, files)), known_levels(levels), load_model(model), progress=progress
        )
    for note in found.notes:
        say(note)
    heading = f"{found.summary} {found.caveat}".strip()
    if write_model:
        save_model(write_model, found.possible_best(), overwrite=force, comment=f"The best fit. {heading}")
        say(f"Wrote the best-fitting model to {write_model}")
    if as_json:
        print_json(presenting.as_json(found))
    elif markdown:
        print(presenting.markdown(found), end="")
    else:
        print(heading)
        for listing in (presenting.new_to_us(found), *presenting.listings(found)):
            if listing.rows:
                print()
                print_table(listing.headings, listing.rows[: 2 * MAX_SHOWN])


def _print_report(report: "Report", most_ticks: int | None) -> None:
    if report.simulated:
        print(f"{SIMULATED}\n")
    for each in report.new:
        print(f"New to us: {each.rule.title}, {each.phrase()}.\n")
    for finding in report.findings:
        _print_finding(finding)
    for sentence in report.shared_causes:
        print(f"{sentence}.\n")
    if report.failed_rules:
        print("Rules that are not published, and did not always hold (their ticks are no mismatches):")
        for each in report.failed_rules:
            print(f"  {each.statement} ({each.rule.grade}): {each.phrase()}.")
        if report.shared_causes:
            print("  A wrong constant makes them fail too. The evidence command tries them with the best fit.")
        print()

    cubes = {"Cube": report.player}
    if report.other.reasons.get("no such cube", 0) < report.other.ticks:
        cubes["Other cube"] = report.other
    for name, cube in cubes.items():
        _print_counts(name, cube)
    for rule in report.your_rules:
        print(f"Your rule “{rule.name}”: {rule.phrase()}")
    for name, cube in cubes.items():
        _print_mismatches(name, cube, most_ticks)


def _print_finding(finding: "Finding") -> None:
    print(finding.sentence)
    if finding.cause:
        print(f"  Likely cause: {finding.cause.text}.")
    more = f" and {finding.count - TICKS_SHOWN:,} more" if finding.count > TICKS_SHOWN else ""
    print(f"  At tick{'s' if finding.count > 1 else ''} {', '.join(map(str, finding.ticks[:TICKS_SHOWN]))}{more}.\n")


def _print_counts(name: str, cube: "CubeReport") -> None:
    yours = f" ({cube.matched_by_your_rules:,} by your rules)" if cube.matched_by_your_rules else ""
    print(
        f"{name}: {cube.ticks:,} ticks, {cube.missed:,} missed; {cube.matched:,} matched{yours}, "
        f"{cube.mismatched:,} mismatched, {cube.unmodelled:,} unmodelled"
    )
    if cube.extra_updates:
        print(f"A habit of the game: in {cube.extra_updates:,} frames it made two updates, which are judged as a gap.")
    if cube.reasons:
        print("Unmodelled: " + ", ".join(f"{count:,} {reason}" for reason, count in cube.reasons.items()))


def _print_mismatches(name: str, cube: "CubeReport", most: int | None) -> None:
    rows = [
        (each.tick, field, observed, predicted, each.cause.text) if not line else ("", field, observed, predicted, "")
        for each in cube.mismatches[:most]
        for line, (field, (observed, predicted)) in enumerate(each.fields.items())
    ]
    if rows:
        print(f"\n{name}, tick by tick:")
        print_table(("Tick", "Field", "Observed", "Predicted", "Likely cause"), rows)
    if most is not None and cube.mismatched > most:
        print(f"and {cube.mismatched - most:,} more; --ticks lists them all")
