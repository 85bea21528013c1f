"""Checks that hold for every command, made before it runs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from companion.cli.options import Output
from companion.errors import CompanionError
from companion.files import refuse_overwriting

FORMATS = {"as_json": "--json", "markdown": "--markdown", "as_csv": "--csv"}


def guarded(command: click.Command) -> click.Command:
    work = command.callback
    assert work
    outputs = [each.name for each in command.params if isinstance(each, Output) and each.name]

    def check_then_work(**given: Any) -> Any:
        formats = [flag for name, flag in FORMATS.items() if given.get(name)]
        if len(formats) > 1:
            raise CompanionError(f"Choose one of {' and '.join(formats)}.")
        for name in outputs:
            if given[name]:
                refuse_overwriting(given[name], _inputs({key: given[key] for key in given if key != name}))
        return work(**given)

    command.callback = check_then_work
    return command


def _inputs(given: dict[str, Any]) -> Iterator[Path]:
    for value in given.values():
        for each in value if isinstance(value, list | tuple) else [value]:
            if isinstance(each, Path):
                yield each
                if each.is_dir():
                    yield from each.glob("*")
