"""What a table holds: its columns and cells, how they sort, and how they are copied."""

import math
import re
from collections.abc import Sequence
from numbers import Real
from typing import NamedTuple

from PySide6.QtGui import QColor

from companion.text import printable

_FIGURE = re.compile(r"([-−+]?)(?:(\d+):)?(?:(\d+):)?(\d[\d,]*(?:\.\d+)?)(?:%| [a-z]+)?")
_FIGURE_WITH_A_LABEL = re.compile(r"([-−]?\d+) \(.*\)")
BLANKS = ("", "–")


class Column(NamedTuple):
    heading: str
    numeric: bool = False
    """Aligned to the right."""
    hint: str = ""
    """The heading's tooltip, if the glossary does not have it."""
    stretch: bool = False
    """Takes the spare width, and gives it up first. If no column does, the last one of text does."""
    room_for: str = ""
    """A text that must fit. Only the first and last rows are measured, and the others may hold more."""
    optional: bool = False
    """It is left out while the table is too narrow, the last first. It is still copied."""


class Cell(NamedTuple):
    """Any plain value will do for a cell; this is for one that needs more."""

    text: str
    sort: float | str | None = None
    """What to sort by, if the text does not say. Figures and times such as −1:02.50 sort by value anyway."""
    colour: QColor | None = None
    bold: bool = False
    bar: float | None = None
    """A bar beside the text, filled to this share between 0 and 1, in the cell's colour."""
    icon: str = ""
    hint: str = ""


def as_cell(value: object) -> Cell:
    return value if isinstance(value, Cell) else Cell("" if value is None else str(value))


def sort_key(value: object) -> tuple[float, str] | None:
    """Figures by value, and then text by its letters. None for a blank, which is last in either direction."""
    if isinstance(value, Cell):
        value = value.text if value.sort is None else value.sort
    if isinstance(value, Real):
        return None if math.isnan(value) else (float(value), "")
    text = "" if value is None else str(value).strip()
    if text in BLANKS:
        return None
    if labelled := _FIGURE_WITH_A_LABEL.fullmatch(text):  # such as "1 (moving)"
        text = labelled[1]
    if figure := _FIGURE.fullmatch(text):
        sign, *parts = figure.groups()
        total = 0.0
        for part in filter(None, parts):
            total = 60 * total + float(part.replace(",", ""))
        return -total if sign in ("-", "−") else total, ""
    return math.inf, text.casefold()


def sorted_order(values: Sequence[object], descending: bool) -> list[int]:
    """The values' numbers, in the order of `sort_key`."""
    keys = list(map(sort_key, values))
    filled = {number: key for number, key in enumerate(keys) if key is not None}
    blank = [number for number, key in enumerate(keys) if key is None]
    return sorted(filled, key=filled.__getitem__, reverse=descending) + blank


def for_spreadsheet(text: str) -> str:
    """On one line, with a minus that a spreadsheet knows, and never read as a formula or as a quotation."""
    text = printable(text).strip()
    if _FIGURE.fullmatch(text):
        return text.replace("−", "-")
    return f"'{text}" if text.startswith(("=", "+", "-", "@", '"')) else text
