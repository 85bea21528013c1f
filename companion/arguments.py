"""Checks of what a caller hands to the Python API, so that a bad call is a CompanionError that names the argument."""

import functools
import inspect
import numbers
import os
import reprlib
from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec, TypeVar

from companion.errors import CompanionError, reason

Given = ParamSpec("Given")
Result = TypeVar("Result")


def checked_call(function: Callable[Given, Result]) -> Callable[Given, Result]:
    """Refuses a missing, surplus or misspelled argument, and a path that the system cannot even look up."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def call(*arguments: Given.args, **keywords: Given.kwargs) -> Result:
        try:
            signature.bind(*arguments, **keywords)
        except TypeError as error:
            raise CompanionError(f"{function.__qualname__.removesuffix('.__init__')}(): {error}.") from error
        try:
            return function(*arguments, **keywords)
        except OSError as error:
            raise CompanionError(f"The system refused: {reason(error)}.") from error

    return call


def wrong(name: str, wanted: str, value: object) -> CompanionError:
    # Python refuses to print a number of thousands of digits.
    huge = isinstance(value, int) and value.bit_length() > 100
    return CompanionError(f"{name} must be {wanted}, not {'a number that long' if huge else reprlib.repr(value)}.")


def whole_number(name: str, value: object, low: int = -(2**62), high: int = 2**62) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise wrong(name, "a whole number", value)
    if not low <= int(value) <= high:
        raise wrong(name, f"from {low:,} to {high:,}", value)
    return int(value)


def whole_number_or_none(name: str, value: object, low: int = -(2**62), high: int = 2**62) -> int | None:
    return None if value is None else whole_number(name, value, low, high)


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong(name, "text", value)
    return value


def text_or_none(name: str, value: object) -> str | None:
    return None if value is None else text(name, value)


def flag(name: str, value: object) -> bool:
    """Text is refused, since "no" would count as true."""
    if value is not None and (getattr(value, "shape", ()) != () or value not in (False, True)):
        raise wrong(name, "True or False", value)
    return bool(value)


def file_path(name: str, value: object) -> Path:
    try:
        path = Path(value)  # type: ignore[arg-type]
        possible = b"\0" not in os.fsencode(path)
    except (TypeError, UnicodeError):
        possible = False
    if not possible:
        raise wrong(name, "the path of a file", value)
    return path
