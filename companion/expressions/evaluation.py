"""An expression's value over a range of ticks. One live tick is simply a short range."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

import numpy as np

from companion.expressions.column import Column, Source
from companion.expressions.operations import OPERATIONS, WrongKindError
from companion.expressions.syntax import FUNCTIONS, LARGEST_NUMBER, Expression, ExpressionError, Node, spelled

PART_TICKS = 2**17
"""Ticks worked on at once, so that the longest recording needs little memory."""


def evaluate(expression: Expression, source: Source, start: int, stop: int) -> Column:
    """True and false come out as 1 and 0. Raises ExpressionError for an unknown name or a misuse of text."""
    parts = [
        _Stretch(expression, source, low, min(low + PART_TICKS, stop)).result()
        for low in range(start, max(stop, start + 1), PART_TICKS)
    ]
    values, present = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
    return Column(values.view(np.int8) if values.dtype == bool else values, present)


def holds(expression: Expression, source: Source, start: int, stop: int) -> np.ndarray:
    """Where a condition is true. It does not hold where it is unavailable."""
    return evaluate(expression, source, start, stop).holds()


def check(expression: Expression, source: Source) -> Column:
    """Raises as `evaluate` would, at no cost. The empty result shows what kind of value the expression gives."""
    return evaluate(expression, source, 0, 0)


def same_but_for_case(name: str, names: Iterable[str]) -> str | None:
    found = [each for each in names if each.casefold() == name.casefold()]
    return found[0] if len(found) == 1 else None


@lru_cache(maxsize=1024, typed=True)
def _literal(value: int | float | str) -> Column:
    """One value, which numpy stretches to any number of ticks."""
    if isinstance(value, int):
        return Column.complete(np.array([value], np.int32 if value < 2**31 else np.int64))
    return Column.complete(np.array([value], object if isinstance(value, str) else np.float64))


def _computable(column: Column) -> Column:
    """Whole numbers become signed, and floats that are not finite unavailable."""
    values, present = column
    if values.dtype.kind == "f":
        return Column(values.astype(np.float64), present & np.isfinite(values))
    if values.dtype.kind == "u" and values.itemsize < 4:
        return Column(values.astype(np.int32), present)
    if values.dtype.kind == "u":
        return Column(values.astype(np.int64), present & (values <= LARGEST_NUMBER))
    return column


class _Stretch:
    """Some ticks, and as many before them as the expression looks back."""

    def __init__(self, expression: Expression, source: Source, start: int, stop: int) -> None:
        self._expression, self._source = expression, source
        self._first, self._start, self._stop = max(start - expression.root.ticks_back, 0), start, stop
        self._length = stop - self._first
        self._read: dict[str, Column] = {}

    def result(self) -> Column:
        with np.errstate(all="ignore"):
            column = self._value(self._expression.root)
        return self._stretched(column).at(slice(self._start - self._first, None))

    def _stretched(self, column: Column) -> Column:
        return Column(*(each if len(each) == self._length else each.repeat(self._length) for each in column))

    def _value(self, node: Node) -> Column:
        if node.operation == "literal":
            return _literal(node.value)
        if node.operation == "name":
            return self._named(node)
        operands = [self._value(operand) for operand in node.operands]
        try:
            if node.operation == "prev":
                return self._earlier(operands[0], int(node.value))
            if node.operation == "diff":
                return OPERATIONS["-"](operands[0], self._earlier(operands[0], int(node.value)))
            if node.operation in ("==", "!=") and operands[0].is_text:
                self._check_text(*node.operands)
                self._check_text(*reversed(node.operands))
            return OPERATIONS[node.operation](*operands)
        except WrongKindError as error:
            raise ExpressionError(self._expression.text, node.place, "The wrong kind of value", str(error)) from None

    def _earlier(self, column: Column, ticks: int) -> Column:
        """Unavailable unless every tick in between was seen, since a value from before a gap is not the last tick's."""
        values, present = self._stretched(column)
        unbroken = self._source.follows(self._first, self._stop)[ticks:]
        if ticks > 1:
            breaks = np.cumsum(~self._source.follows(self._first, self._stop))
            unbroken = breaks[ticks:] == breaks[:-ticks]
        known = np.zeros(self._length, bool)
        known[ticks:] = present[:-ticks] & unbroken
        return Column(np.concatenate((values[:ticks], values[:-ticks])), known)

    def _named(self, node: Node) -> Column:
        name = str(node.value)
        if name not in self._read:
            column = self._source.column(name, self._first, self._stop)
            if column is None and (meant := same_but_for_case(name, self._source.names())):
                column = self._source.column(meant, self._first, self._stop)
            if column is None:
                raise ExpressionError(self._expression.text, node.place, f"Unknown name {name!r}", self._advice(name))
            self._read[name] = _computable(column)
        return self._read[name]

    def _advice(self, name: str) -> str:
        if name.lower() in FUNCTIONS:
            return f"write {FUNCTIONS[name.lower()].usage}"
        if any(name.lower() in self._source.possible_texts(each) for each in self._source.names()):
            return f'text goes in quotes, as in "{name.lower()}"'
        names = {each.lower(): each for each in self._source.names()}
        nearest = get_close_matches(name.lower(), names, n=1, cutoff=0.7)
        nearest = nearest or sorted((each for each in names if name.lower() in each), key=len)
        return f"did you mean {spelled(names[nearest[0]])}?" if nearest else "the names are the export's columns"

    def _check_text(self, column: Node, text: Node) -> None:
        """A misspelt verdict, reason or move would quietly never be found."""
        while column.operation == "prev":
            column = column.operands[0]
        name = str(column.value).lower()
        possible = self._source.possible_texts(name) if column.operation == "name" else ()
        if possible and text.operation == "literal" and text.value not in possible:
            nearest = get_close_matches(str(text.value).lower(), possible, n=1)
            listed = ", ".join(f'"{each}"' for each in possible if each)
            advice = f'did you mean "{nearest[0]}"?' if nearest else f"write one of {listed}"
            raise ExpressionError(self._expression.text, text.place, f"No such {name}", advice)
