"""Columns as lines of CSV or JSON.

Spelling each cell in Python would take most of an export's time. So each distinct value of a column is spelled once,
the spellings are laid side by side in one array of bytes, padded with zeros, and the padding is then removed.
"""

import json
import math
from collections.abc import Callable, Iterable, Mapping

import numpy as np

from companion.expressions.column import Column
from companion.memory.values import Value
from companion.text import printable

Spell = Callable[[np.ndarray], Iterable[str]]


def finite(value: Value | None) -> Value | None:
    """JSON has no word for a float that is not finite, so such a value becomes null."""
    return None if isinstance(value, float) and not math.isfinite(value) else value


def text_cell(text: str) -> str:
    """Text as a CSV cell that a spreadsheet will not run, even if it splits the line at semicolons or tabs."""
    text = printable(text, " ")
    text = ";".join(f"'{part}" if part.lstrip(' "').startswith(tuple("=+-@")) else part for part in text.split(";"))
    return '"' + text.replace('"', '""') + '"' if any(c in text for c in ',;"') else text


def csv_lines(part: Mapping[str, Column]) -> bytes:
    """A value that is unavailable or not finite is an empty cell: "-inf" would start a formula."""
    pieces: list[np.ndarray] = []
    for column in part.values():
        pieces += [_cells(column, _csv_spelling), _constant(",")]
    return _joined([*pieces[:-1], _constant("\n")], part)


def json_lines(part: Mapping[str, Column]) -> bytes:
    """An object for each row, without the values that are unavailable or not finite."""
    pieces = [_cells(column, _json_spelling, f",{json.dumps(name)}:") for name, column in part.items()]
    # The first column is `tick`, which every row has, so its comma is the one too many.
    return _joined([_constant("{"), pieces[0][:, 1:], *pieces[1:], _constant("}\n")], part)


def _csv_spelling(values: np.ndarray) -> Iterable[str]:
    if values.dtype == object:
        return (text_cell(str(value)) for value in values)
    return map(str, values if values.dtype.kind == "f" else values.tolist())  # numpy spells a float32 shortest


def _json_spelling(values: np.ndarray) -> Iterable[str]:
    return map(repr if values.dtype.kind in "iuf" else json.dumps, values.tolist())


def _constant(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(), np.uint8)[None]


def _cells(column: Column, spell: Spell, lead: str = "") -> np.ndarray:
    """A row of padded bytes for each cell, or a single row if all are the same."""
    values, present = column
    if values.dtype.kind == "f":
        present = present & np.isfinite(values)
    changes = (values[1:] != values[:-1]) | (present[1:] != present[:-1])
    starts = np.concatenate(([0], np.flatnonzero(changes) + 1))
    shown = present[starts]
    distinct, which = np.unique(values[starts[shown]], return_inverse=True)
    spellings = np.array([b"", *[(lead + text).encode() for text in spell(distinct)]])
    chosen = np.zeros(len(starts), np.intp)
    chosen[shown] = which + 1
    if len(starts) > 1:
        chosen = np.repeat(chosen, np.diff(starts, append=len(values)))
    return spellings[chosen].view(np.uint8).reshape(len(chosen), -1)


def _joined(pieces: list[np.ndarray], part: Mapping[str, Column]) -> bytes:
    lines = np.empty((len(next(iter(part.values())).values), sum(piece.shape[1] for piece in pieces)), np.uint8)
    lines[:] = np.concatenate([piece[0] for piece in pieces])
    at = 0
    for piece in pieces:
        if len(piece) > 1:
            lines[:, at : at + piece.shape[1]] = piece
        at += piece.shape[1]
    return lines.tobytes().translate(None, b"\0")
