"""The list of commands."""

import typer

from companion.cli import lab, live, recordings, runs, windows

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.callback(invoke_without_command=True)(windows.attach)
for command in (
    *(windows.demo, windows.replay),
    *(live.record, live.watch, live.doctor, live.read),
    *(recordings.compare, recordings.export, recordings.evidence),
    *(runs.attempts, runs.level),
    *(lab.simulate, lab.table, lab.cog),
):
    app.command()(command)
app.command(context_settings={"allow_interspersed_args": False})(windows.launch)
