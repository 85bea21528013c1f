"""The commands that hold recordings against the rules."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.cli import options
from companion.cli.output import print_json, print_table, progress_bar, say

if TYPE_CHECKING:
    from companion.evidence.report import CubeReport, Report
    from companion.judge.findings import Finding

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
@options.recordings(required=True)
@options.as_json
@options.flag("--markdown", help="Print Markdown, ready for the wiki.")
@options.output("--write-model", metavar="FILE.toml", help="Write the best-fitting constants, for --model.")
@options.force
def evidence(files: list[Path], as_json: bool, markdown: bool, write_model: Path | None, force: bool) -> None:
    """Find the constants that fit recordings, and how often each unpublished rule held."""
    from companion.evidence import evidence as words
    from companion.evidence.gather import NamedRecording, gather
    from companion.files import whole_or_nothing

    with progress_bar("Examining") as progress:
        found = gather(list(map(NamedRecording.of_file, files)), progress=progress)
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
        print_table(words.CONSTANT_HEADINGS, found.constant_rows())
        print()
        print_table(words.RULE_HEADINGS, found.rule_rows())
        print()
        print_table(words.BEHAVIOUR_HEADINGS, found.behaviour_rows())
        if found.unexplained:
            print(f"\nTicks that no value explains: {found.unexplained_count:,}")
            print_table(words.UNEXPLAINED_HEADINGS, found.unexplained_rows()[:MAX_SHOWN])


def _print_report(report: "Report", most_ticks: int | None) -> None:
    if report.simulated:
        print("This recording is simulated: it says nothing about the real game.\n")
    for finding in report.findings:
        _print_finding(finding)
    for sentence in report.shared_causes:
        print(f"{sentence}.\n")
    if report.failed_rules:
        print("Rules that are not published, and did not always hold (their ticks are no mismatches):")
        for each in report.failed_rules:
            print(f"  {each.rule.statement} ({each.rule.grade}): {each.phrase()}.")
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
    print(f"  At tick{'s' * (finding.count > 1)} {', '.join(map(str, finding.ticks[:TICKS_SHOWN]))}{more}.\n")


def _print_counts(name: str, cube: "CubeReport") -> None:
    yours = f" ({cube.matched_by_your_rules:,} by your rules)" if cube.matched_by_your_rules else ""
    print(
        f"{name}: {cube.ticks:,} ticks, {cube.missed:,} missed; {cube.matched:,} matched{yours}, "
        f"{cube.mismatched:,} mismatched, {cube.unmodelled:,} unmodelled"
    )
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
