"""Data goes to standard output, messages to standard error."""

import csv
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from companion.text import printable


def plain(text: object) -> str:
    """Text from other people's files must not move the cursor or recolour the terminal."""
    return printable(str(text))


def say(message: str) -> None:
    if sys.stderr:
        with suppress(OSError):  # a closed terminal must not end a recording
            print(plain(message), file=sys.stderr, flush=True)


def end_output() -> None:
    """Raises if the last of it cannot be written. Left to Python's exit, that would be a traceback."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def print_json(content: object) -> None:
    print(json.dumps(content, indent=2))


def print_csv(headings: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(headings)
    writer.writerows(rows)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned and never wrapped or cut. rich takes seconds over the longest tables."""
    lines = [[plain(cell) for cell in row] for row in (headings, *rows)]
    widths = [min(max(map(len, column)), 72) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    print("\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines))


@contextmanager
def progress_bar(what: str) -> Iterator[Callable[[int, int], None]]:
    """Shown only on a terminal, and gone when done."""
    if not sys.stderr or not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(what, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
