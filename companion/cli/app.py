"""The list of commands."""

from contextlib import suppress

import click

from companion.cli import lab, levels, live, recordings, research, runner, verdicts, windows
from companion.cli.guard import guarded
from companion.errors import CompanionError

NAME = "edge-companion"
app = windows.attach
for command in (
    *(windows.demo, windows.replay, windows.launch),
    *(live.record, live.watch, live.doctor, live.read),
    *(verdicts.compare, verdicts.sync, recordings.export, verdicts.evidence),
    *(runner.attempts, runner.progress, runner.records, runner.runs, runner.note, runner.owner),
    *(levels.level, levels.play),
    *(research.ticks, research.find, research.suggest, research.check, research.channel),
    *(lab.simulate, lab.table, lab.cog),
):
    app.add_command(guarded(command))


def run(arguments: list[str]) -> None:
    """Not click's own `main`, which exits with 1 on Ctrl-C or a closed pipe. Here 1 means mismatches."""
    try:
        with suppress(click.exceptions.Exit), app.make_context(NAME, arguments) as context:
            app.invoke(context)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else NAME
        raise CompanionError(f"{error.format_message()} See {command} --help.") from error
