"""The commands for runners. Their work is in `reports/`, which is too slow to import for `--help`."""

from typing import Any

import click

from companion.cli import options

levels_option = options.path("--levels", "levels_folder", metavar="FOLDER", help="The game's levels folder.")


@click.command()
@options.recordings(required=False)
@options.as_json
@levels_option
def attempts(**given: Any) -> None:
    """List attempts by level, with your bests.

    With no file: all your recordings. An attempt that several files hold is listed once.
    """
    from companion.cli.reports.attempts import list_attempts

    list_attempts(**given)


@click.command()
@options.recordings(required=False)
@click.option("--level", metavar="ID", help="Only this level: its id, its code such as N01, or its name.")
@click.option("--friend", metavar="NAME", help="This friend's attempts, not yours.")
@click.option(
    "--all-prisms/--any-percent",
    default=None,
    help="Count only the attempts at 100%, or only the others. By default, the kind that you mostly play.",
)
@options.as_json
@levels_option
def progress(**given: Any) -> None:
    """Show your usual time, spread, finish rate and segments, and what to practise.

    With no file: all your recordings.
    """
    from companion.cli.reports.progress import show_progress

    show_progress(**given)


@click.command()
@options.recordings(required=False)
@options.as_json
@click.option(
    "--account", type=click.IntRange(0), metavar="N", help="Use Steam's Nth account from now on; 0 lists them."
)
@levels_option
def records(**given: Any) -> None:
    """Show each level's saved record, your recorded bests and your rank.

    FILE is a savedata.ttsav; with none, the one found through Steam. Of several, each level's best record counts.
    """
    from companion.cli.reports.records import show_records

    show_records(**given)


@click.command()
@options.recordings(required=False)
@options.as_json
@options.output("--lss", metavar="OUT", help="Write a category's history as a LiveSplit file.")
@options.force
@click.option("--category", "number", type=click.IntRange(1), metavar="N", help="The Nth category, not the first.")
@click.option("--first", metavar="CODE", help="A category of your own, from this level, such as N01.")
@click.option("--last", metavar="CODE", help="Its last level, such as N04.")
@options.flag("--game-time", help="Compare by the sum of level times, not by real time.")
@levels_option
def runs(**given: Any) -> None:
    """List runs through several levels, with splits against your best.

    With no file: all your recordings. Runs through the same levels make a category.
    """
    from companion.cli.reports.whole_runs import list_runs

    list_runs(**given)


@click.command()
@options.recording
@click.option("--attempt", "number", type=click.IntRange(1), required=True, metavar="N", help="The file's Nth attempt.")
@click.option("--strike/--no-strike", default=None, help="Leave it out of every best and figure, or count it again.")
@click.option("--star/--no-star", default=None, help="Star it, or take its star away.")
@click.option("--text", metavar="TEXT", help="A note of your own. An empty one removes it.")
def note(**given: Any) -> None:
    """Strike out, star or annotate an attempt. The recording is not changed."""
    from companion.cli.reports.attempts import note_attempt

    note_attempt(**given)


@click.command()
@options.recordings(required=True)
@options.flag("--mine", help="They are yours, as from another PC or before a reinstall.")
@click.option("--friend", metavar="NAME", help="They are this friend's.")
@options.flag("--only-these", help="Not the other recordings by the same owner.")
def owner(**given: Any) -> None:
    """Show whose recordings are, or say so. The recordings are not changed."""
    from companion.cli.reports.attempts import show_owners

    show_owners(**given)
