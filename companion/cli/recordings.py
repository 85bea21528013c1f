"""The command that converts recordings."""

from pathlib import Path

import click

from companion.cli import options
from companion.cli.output import progress_bar, say
from companion.errors import CompanionError


@click.command()
@options.recording
@options.output("-o", "--output", metavar="OUT", help="Ends in .csv, .mcap, .edgerec or .keys.", required=True)
@click.option("--attempt", type=click.IntRange(1), metavar="N", help="Only the file's Nth attempt.")
@click.option("--from", "first", type=int, metavar="TICK", help="The first tick to export.")
@click.option("--to", "last", type=int, metavar="TICK", help="The last tick to export.")
@click.option("--player", metavar="NAME", help="Put your name in an .edgerec, for whoever you give it to.")
@options.keep_private
@options.model
@options.table
@options.force
def export(
    file: Path,
    output: Path,
    attempt: int | None,
    first: int | None,
    last: int | None,
    player: str | None,
    keep_private: bool,
    model: Path | None,
    table: Path | None,
    force: bool,
) -> None:
    """Convert a recording, or cut a stretch out of it."""
    from companion.api import open_recording

    recording = open_recording(file, model=model, table=table)
    for loss in recording.losses:
        say(f"{file.name}: {loss}")
    start = 0
    stop = len(recording)
    if attempt is not None:
        attempts = recording.attempts()
        if attempt > len(attempts):
            raise CompanionError(f"{file.name} has no attempt {attempt}: it holds {len(attempts)}.")
        start = attempts[attempt - 1].start
        stop = attempts[attempt - 1].stop
    rows = recording.rows_between(first, last, start, stop)
    if not rows and (attempt, first, last) != (None,) * 3:
        raise CompanionError(f"{file.name} holds no ticks in that range.")
    with progress_bar("Exporting") as progress:
        recording.export(
            output, rows.start, rows.stop, overwrite=force, progress=progress, player=player, keep_private=keep_private
        )
    if not keep_private and (private := recording.private_names):
        say(f"Left out without --keep-private, as they may be personal: {', '.join(private)}")
    kind = "simulated ticks" if recording.simulated else "ticks"
    say(f"Wrote {len(rows):,} {kind} to {output}")
