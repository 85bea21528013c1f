"""The list of commands."""

from contextlib import suppress

import click

from companion.cli import lab, levels, live, recordings, research, runner, verdicts, windows
from companion.cli.guard import guarded
from companion.errors import CompanionError

NAME = "edge-companion"
WHOLE_SENTENCE = 200
JOBS = {
    "Attach, compare and replay": (windows.demo, windows.replay, windows.launch, verdicts.compare, verdicts.sync),
    "Without a window": (live.record, live.watch, recordings.export, live.doctor),
    "Your times": (runner.attempts, runner.progress, runner.records, runner.runs, runner.note, runner.owner),
    "Find rules and fields": (
        *(verdicts.evidence, research.check, research.suggest),
        *(research.ticks, research.find, research.channel, live.read),
    ),
    "Simulate": (levels.play, levels.level, lab.simulate, lab.table, lab.cog),
}


class _ListedByJob(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, commands in JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(f"{each.name:8}", each.get_short_help_str(WHOLE_SENTENCE)) for each in commands])


app = click.group(
    cls=_ListedByJob,
    commands=[guarded(command) for commands in JOBS.values() for command in commands],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)(windows.attach)


def run(arguments: list[str]) -> None:
    """Not click's own `main`, which exits with 1 on Ctrl-C or a closed pipe. Here 1 means mismatches."""
    try:
        with suppress(click.exceptions.Exit), app.make_context(NAME, arguments) as context:
            app.invoke(context)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else NAME
        raise CompanionError(f"{error.format_message()} See {command} --help.") from error
