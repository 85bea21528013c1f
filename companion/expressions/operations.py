"""What each operator does to whole columns.

Results are Python's. Where Python would raise an error, or a whole number would not fit 64 bits, the result is
unavailable. So is whatever depends on an unavailable value.
"""

import operator
from collections.abc import Callable
from functools import partial, reduce

import numpy as np

from companion.expressions.column import Column

WIDEST_SHIFT = 63


class WrongKindError(Exception):
    """An operator was given text where it needs a number, or the like. The message is advice for the user."""


def _numbers(*columns: Column) -> None:
    if any(column.is_text for column in columns):
        raise WrongKindError("this needs numbers, not text")


def _whole_numbers(*columns: Column) -> None:
    if any(column.is_text or column.is_float for column in columns):
        raise WrongKindError("this needs whole numbers")


def _same_kind(a: Column, b: Column) -> None:
    if a.is_text != b.is_text:
        raise WrongKindError("one side is text and the other a number")


def _both(a: Column, b: Column) -> np.ndarray:
    """Where both are available. The short cut is for speed: the right side is often one number, as in `x > 0`."""
    if len(b.present) == 1 and b.present[0]:
        return a.present
    return np.asarray(a.present & b.present)


def _as_floats(function: np.ufunc, a: Column, b: Column) -> Column:
    _numbers(a, b)
    values = function(a.values, b.values, dtype=np.float64)
    return Column(values, _both(a, b) & np.isfinite(values))


def _arithmetic(function: np.ufunc, a: Column, b: Column) -> Column:
    if a.is_float or b.is_float:
        return _as_floats(function, a, b)
    _numbers(a, b)
    values, present = function(a.values, b.values, dtype=np.int64), _both(a, b)
    if max(a.values.itemsize, b.values.itemsize) > 4 or function is np.power:
        # numpy wraps round silently on overflow. The same sum in floats then differs from it by about 2**64.
        rounded = function(a.values, b.values, dtype=np.float64)
        present = present & (np.abs(rounded - values) < 2.0**62)
    return Column(values, present)


def _only_where(column: Column, allowed: np.ndarray) -> Column:
    """Unavailable elsewhere, with a value there that is safe to compute with."""
    return Column(np.where(allowed, column.values, 1), column.present & allowed)


def _divide(function: np.ufunc, a: Column, b: Column) -> Column:
    _numbers(a, b)
    return _arithmetic(function, a, _only_where(b, b.values != 0))


def _remainder(a: Column, b: Column) -> Column:
    _numbers(a, b)
    b = _only_where(b, b.values != 0)
    return Column(np.remainder(a.values, b.values), _both(a, b))


def _power(a: Column, b: Column) -> Column:
    _numbers(a, b)
    return _arithmetic(np.power, a, b if a.is_float or b.is_float else _only_where(b, b.values >= 0))


def _bitwise(function: np.ufunc, a: Column, b: Column) -> Column:
    _whole_numbers(a, b)
    return Column(function(a.values, b.values), _both(a, b))


def _shift_right(a: Column, b: Column) -> Column:
    _whole_numbers(a, b)
    bits = np.clip(b.values.astype(np.int64), 0, WIDEST_SHIFT)
    return Column(a.values >> bits, _both(a, b) & (b.values >= 0))


def _shift_left(a: Column, b: Column) -> Column:
    _whole_numbers(a, b)
    shifted = Column(a.values << np.maximum(b.values.astype(np.int64), 0), a.present)
    back = _shift_right(shifted, b)
    return Column(shifted.values, back.present & (back.values == a.values))


def _compare(function: np.ufunc, a: Column, b: Column) -> Column:
    _same_kind(a, b)
    return Column(function(a.values, b.values), _both(a, b))


def _contains(text: Column, part: Column) -> Column:
    if not (text.is_text and part.is_text):
        raise WrongKindError('write x in (1, 2, 3), or "word" in a text')
    found = np.frompyfunc(operator.contains, 2, 1)(text.values, part.values)
    return Column(np.asarray(found, bool), text.present & part.present)


def _extreme(function: np.ufunc, *columns: Column) -> Column:
    _numbers(*columns)
    return reduce(lambda a, b: Column(function(a.values, b.values), _both(a, b)), columns)


def _negative(a: Column) -> Column:
    return _arithmetic(np.subtract, Column.complete(np.zeros(1, np.int32)), a)


def _positive(a: Column) -> Column:
    _numbers(a)
    return a


def _invert(a: Column) -> Column:
    _whole_numbers(a)
    return Column(~a.values.astype(np.int64), a.present)


def _choose(condition: Column, chosen: Column, otherwise: Column) -> Column:
    _same_kind(chosen, otherwise)
    truth = condition.truth()
    present = condition.present & np.where(truth, chosen.present, otherwise.present)
    return Column(np.where(truth, chosen.values, otherwise.values), present)


def _logical(deciding_truth: bool, a: Column, b: Column) -> Column:
    """`or` is decided by a true side and `and` by a false one, even if the other side is unavailable."""
    a_decides, b_decides = ((each.truth() if deciding_truth else ~each.truth()) & each.present for each in (a, b))
    present = a_decides | b_decides | (_both(a, b))
    if a.is_text != b.is_text or a.values.dtype == b.values.dtype == bool:
        decided = a_decides | b_decides
        return Column(decided if deciding_truth else ~decided, present)
    return Column(np.where(a_decides, a.values, b.values), present)


OPERATIONS: dict[str, Callable[..., Column]] = {
    "+": partial(_arithmetic, np.add),
    "-": partial(_arithmetic, np.subtract),
    "*": partial(_arithmetic, np.multiply),
    "/": partial(_as_floats, np.true_divide),
    "//": partial(_divide, np.floor_divide),
    "%": _remainder,
    "**": _power,
    "<<": _shift_left,
    ">>": _shift_right,
    "&": partial(_bitwise, np.bitwise_and),
    "|": partial(_bitwise, np.bitwise_or),
    "^": partial(_bitwise, np.bitwise_xor),
    "~": _invert,
    "negative": _negative,
    "positive": _positive,
    "==": partial(_compare, np.equal),
    "!=": partial(_compare, np.not_equal),
    "<": partial(_compare, np.less),
    "<=": partial(_compare, np.less_equal),
    ">": partial(_compare, np.greater),
    ">=": partial(_compare, np.greater_equal),
    "contains": _contains,
    "and": lambda *columns: reduce(partial(_logical, False), columns),
    "or": lambda *columns: reduce(partial(_logical, True), columns),
    "not": lambda a: Column(~a.truth(), a.present),
    "if": _choose,
    "abs": lambda a: _extreme(np.maximum, a, _negative(a)),
    "min": partial(_extreme, np.minimum),
    "max": partial(_extreme, np.maximum),
    "available": lambda a: Column.complete(a.present),
}
