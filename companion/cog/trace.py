"""Logged traces: reading one from CSV, and finding where it leaves the simulation."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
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


@dataclass(frozen=True, slots=True)
class Difference:
    """One cog at one tick. A side is None where it has no such row."""

    tick: int
    cog: int
    simulated: Row | None
    logged: Row | None

    def __str__(self) -> str:
        if self.logged is None:
            what = "the trace has no such row"
        elif self.simulated is None:
            what = "the trace has this row, but the scenario does not"
        else:
            what = "; ".join(
                f"{column} is {logged} in the trace and {simulated} in the model"
                for column, logged, simulated in zip(COLUMNS, self.logged, self.simulated, strict=True)
                if logged != simulated
            )
        return f"First difference at tick {self.tick}, cog {self.cog}: {what}."


def first_difference(simulated: Iterable[Row], logged: Iterable[Row]) -> Difference | None:
    """None only if both hold the same rows. Both must be in order of tick and then cog."""
    for ours, theirs in zip_longest(simulated, logged):
        if ours != theirs:
            tick, cog = place = min(row[:2] for row in (ours, theirs) if row)
            return Difference(tick, cog, *(row if row and row[:2] == place else None for row in (ours, theirs)))
    return None


def read_trace(path: Path) -> list[Row]:
    """At least one row, in order of tick and then cog."""
    lines = io.StringIO(read_text(path, LARGEST_FILE), newline=None)
    header = _find_header(lines, path.name)
    places = [(column, header.names.index(column)) for column in COLUMNS]
    rows: list[Row] = []
    first_given: dict[tuple[int, int], int] = {}
    for line, cells in _records(lines, header, path.name):
        where = f"{path.name}, line {line}"
        if len(rows) == MOST_ROWS:
            raise CompanionError(f"{where}: too many rows; the limit is {MOST_ROWS:,}.")
        if "".join(cells[len(header.names) :]).strip():
            raise CompanionError(f"{where}: the row has more values than the header has columns.")
        cells += [""] * (len(header.names) - len(cells))
        row = Row(*[_whole_number(cells[place], column, where) for column, place in places])
        earlier = first_given.setdefault((row.tick, row.cog), line)
        if earlier != line:
            raise CompanionError(f"{where}: tick {row.tick}, cog {row.cog} is already on line {earlier}.")
        rows.append(row)
    if not rows:
        raise CompanionError(f"{path.name} has no rows under its header on line {header.line}.")
    return sorted(rows)


class _Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]

    def missing(self) -> list[str]:
        return [column for column in COLUMNS if column not in self.names]


def _find_header(lines: Iterator[str], name: str) -> _Header:
    """Reads past any title, up to the first line that names every column."""
    nearest = _Header(0, "", [])
    for line, text in enumerate(islice(lines, HEADER_WITHIN_LINES), 1):
        for delimiter in DELIMITERS:
            cells = next(csv.reader([text[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True))
            header = _Header(line, delimiter, [cell.strip().lower() for cell in cells])
            if not header.missing():
                for column in COLUMNS:
                    if header.names.count(column) > 1:
                        raise CompanionError(f"{name}, line {line}: the header has the column {column} twice.")
                return header
            if len(header.missing()) < len(nearest.missing()):
                nearest = header
    if nearest.line:
        raise CompanionError(f"{name}, line {nearest.line}: the header lacks {', '.join(nearest.missing())}.")
    raise CompanionError(
        f"{name} has no header: one of its first {HEADER_WITHIN_LINES} lines must name the columns "
        f"{', '.join(COLUMNS)}, with commas, semicolons or tabs between them."
    )


def _records(lines: Iterator[str], header: _Header, name: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with the line that it starts on."""
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    line = header.line + 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield line, cells
            line = header.line + reader.line_num + 1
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
