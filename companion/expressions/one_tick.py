"""An expression's value in one tick. A simulation asks tick by tick, where columns would be forty times as slow.

Results are those of `evaluation.py`, with None for unavailable; a property test holds the two equal. The expression
must have passed `check`.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from math import isfinite
from typing import Any

from companion.expressions.operations import WIDEST_SHIFT
from companion.expressions.syntax import LARGEST_NUMBER, Node

Cells = Mapping[str, Sequence[Any]]
"""Each name in lower case with its value in some ticks, and FOLLOWS."""
FOLLOWS = ""
"""The key for whether each tick comes straight after the one before it."""
_SMALLEST = -LARGEST_NUMBER - 1
Compiled = Callable[[Cells, int], Any]


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(base, float) or isinstance(exponent, float):
        return float(base) ** exponent
    # Past the widest shift only the exponent's being odd or even can matter, and Python would work it all out.
    return None if exponent < 0 else base ** min(exponent, WIDEST_SHIFT + 1 + exponent % 2)


_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge", "contains": "contains"}
_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod", ">>": "rshift"}
_ARITHMETIC |= {"&": "and_", "|": "or_", "^": "xor", "~": "inv", "negative": "neg", "positive": "pos", "not": "not_"}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{symbol: getattr(operator, name) for symbol, name in (_COMPARISONS | _ARITHMETIC).items()},
    "**": _power,
    "<<": lambda value, bits: value << min(bits, WIDEST_SHIFT + 1),
    "abs": abs,
    "min": min,
    "max": max,
}


def compiled(node: Node) -> Compiled:
    operation, value, operands = node.operation, node.value, [compiled(each) for each in node.operands]
    if operation == "literal":
        return lambda cells, at: value
    if operation == "name":
        name = str(value).casefold()
        return lambda cells, at: cells[name][at]
    if operation == "available":
        return lambda cells, at: operands[0](cells, at) is not None
    if operation == "prev":
        return partial(_earlier, operands[0], int(value))
    if operation == "diff":
        return _applied(operator.sub, operands[0], partial(_earlier, operands[0], int(value)))
    if operation == "if":
        return partial(_choose, operands[0], operands[1], operands[2])
    if operation in ("and", "or"):
        return reduce(partial(_logical, operation == "or"), operands)
    function = _FUNCTIONS[operation]
    if len(operands) == 1:
        return _applied(lambda only, _: function(only), operands[0], lambda cells, at: 0)
    return reduce(partial(_applied, function), operands)


def _earlier(operand: Compiled, ticks: int, cells: Cells, at: int) -> Any:
    return operand(cells, at - ticks) if at >= ticks and False not in cells[FOLLOWS][at - ticks + 1 : at + 1] else None


def _choose(condition: Compiled, chosen: Compiled, otherwise: Compiled, cells: Cells, at: int) -> Any:
    truth = condition(cells, at)
    return None if truth is None else (chosen if truth else otherwise)(cells, at)


def _logical(deciding_truth: bool, first: Compiled, second: Compiled) -> Compiled:
    def value(cells: Cells, at: int) -> Any:
        a = first(cells, at)
        if a is not None and bool(a) is deciding_truth:
            return a
        b = second(cells, at)
        return b if a is not None or (b is not None and bool(b) is deciding_truth) else None

    return value


def _applied(function: Callable[[Any, Any], Any], first: Compiled, second: Compiled) -> Compiled:
    def value(cells: Cells, at: int) -> Any:
        a, b = first(cells, at), second(cells, at)
        try:
            result = None if a is None or b is None else function(a, b)
        except (ArithmeticError, ValueError):
            return None
        if isinstance(result, int):
            return result if _SMALLEST <= result <= LARGEST_NUMBER else None
        return result if isinstance(result, float) and isfinite(result) else None

    return value
