"""Logged traces: reading one from CSV, and finding where it leaves the simulation."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import islice, zip_longest
from pathlib import Path
from typing import NamedTuple

from companion.errors import CompanionError
from companion.files import read_text

LARGEST_FILE = 64 * 2**20
MOST_ROWS = 1_000_000
HEADER_WITHIN_LINES = 100
DELIMITERS = ",;\t"
PLAIN_NUMBER = re.compile(r"-?[0-9]{1,18}")
DRESSED_NUMBER = re.compile(r"[+-]?[0-9]{1,18}([.,][0-9]*)?([eE][+-]?[0-9]{1,2})?")
THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")


class Row(NamedTuple):
    tick: int
    cog: int
    x: int
    y: int
    vx: int
    vy: int
    aim: int


COLUMNS = Row._fields


def first_difference(simulated: Iterable[Row], logged: Iterable[Row]) -> str | None:
    """In a sentence; None only if both hold the same rows. Both must be in order of tick and then cog."""
    for ours, theirs in zip_longest(simulated, logged):
        if ours == theirs:
            continue
        if theirs is None or (ours and ours[:2] < theirs[:2]):
            return f"First difference at tick {ours.tick}, cog {ours.cog}: the trace has no such row."
        what = "the trace has this row, but the scenario does not"
        if ours and ours[:2] == theirs[:2]:
            what = "; ".join(
                f"{column} is {in_trace} in the trace and {in_model} in the model"
                for column, in_trace, in_model in zip(COLUMNS, theirs, ours, strict=True)
                if in_trace != in_model
            )
        return f"First difference at tick {theirs.tick}, cog {theirs.cog}: {what}."
    return None


def read_trace(path: Path) -> list[Row]:
    """At least one row, in order of tick and then cog."""
    lines = io.StringIO(read_text(path, LARGEST_FILE), newline=None)
    header_line, delimiter, names = _find_header(lines, path.name)
    rows: list[Row] = []
    first_given: dict[tuple[int, int], int] = {}
    for line, cells in _records(lines, header_line, delimiter, path.name):
        where = f"{path.name}, line {line}"
        if len(rows) == MOST_ROWS:
            raise CompanionError(f"{where}: too many rows; the limit is {MOST_ROWS:,}.")
        if "".join(cells[len(names) :]).strip():
            raise CompanionError(f"{where}: the row has more values than the header has columns.")
        by_name = dict(zip(names, cells, strict=False))
        row = Row(*[_whole_number(by_name.get(column, ""), column, where) for column in COLUMNS])
        earlier = first_given.setdefault((row.tick, row.cog), line)
        if earlier != line:
            raise CompanionError(f"{where}: tick {row.tick}, cog {row.cog} is already on line {earlier}.")
        rows.append(row)
    if not rows:
        raise CompanionError(f"{path.name} has no rows under its header on line {header_line}.")
    return sorted(rows)


def _find_header(lines: Iterator[str], name: str) -> tuple[int, str, list[str]]:
    """Reads past any title, up to the first line that names every column. Gives its number, delimiter and names."""
    fewest_missing = len(COLUMNS)
    complaint = (
        f"{name} has no header: one of its first {HEADER_WITHIN_LINES} lines must name the columns "
        f"{', '.join(COLUMNS)}, with commas, semicolons or tabs between them."
    )
    for line, text in enumerate(islice(lines, HEADER_WITHIN_LINES), 1):
        for delimiter in DELIMITERS:
            cells = next(csv.reader([text[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True))
            names = [cell.strip().lower() for cell in cells]
            missing = [column for column in COLUMNS if column not in names]
            if not missing:
                for column in COLUMNS:
                    if names.count(column) > 1:
                        raise CompanionError(f"{name}, line {line}: the header has the column {column} twice.")
                return line, delimiter, names
            if len(missing) < fewest_missing:
                fewest_missing = len(missing)
                complaint = f"{name}, line {line}: the header lacks {', '.join(missing)}."
    raise CompanionError(complaint)


def _records(lines: Iterator[str], header_line: int, delimiter: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with the line that it starts on."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = header_line + 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield line, cells
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise CompanionError(f"{name}, line {line}: a cell is too long, or its quotes are broken.") from error


def _whole_number(cell: str, column: str, where: str) -> int:
    if PLAIN_NUMBER.fullmatch(cell):
        return int(cell)
    text = cell.strip().replace("−", "-")
    if THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise CompanionError(
            f"{where}: {column} is {text}, which could be thousands or decimals; write plain whole numbers."
        )
    if DRESSED_NUMBER.fullmatch(text) and (number := Decimal(text.replace(",", "."))) == int(number):
        return int(number)
    problem = f"must be a whole number, not {text[:40]!r}" if text else "has no value"
    raise CompanionError(f"{where}: {column} {problem}.")
