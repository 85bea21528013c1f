"""Checked values from TOML files that people write by hand.

Each check takes `where`, the words that lead its reader to the value, such as "arena.toml: cog 2: x".
"""

import tomllib
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path

from companion.errors import CompanionError
from companion.files import read_text

LONGEST_QUOTE = 40


def read_toml(path: Path, limit: int) -> dict[str, object]:
    text = read_text(path, limit)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        last_line = text.rstrip().count("\n") + 1
        cause = str(error).replace("(at end of document)", f"(at the end, line {last_line})")
        raise CompanionError(f"{path.name} is not valid TOML: {cause}.") from error
    except (RecursionError, ValueError) as error:
        raise CompanionError(f"{path.name} is nested too deeply or holds a number too long to read.") from error


def as_table(value: object, where: str, keys: Collection[str], required: Collection[str] = ()) -> dict[str, object]:
    """A table with its keys in lower case, all of them among `keys`."""
    if not isinstance(value, dict):
        raise _wrong(value, where, "a table")
    table: dict[str, object] = {}
    for written, entry in value.items():
        key = as_name(written, where, "key", keys)
        if key in table:
            raise CompanionError(f"{where}: the key {key} is given twice.")
        table[key] = entry
    for key in required:
        if key not in table:
            raise CompanionError(f"{where}: the key {key} is missing.")
    return table


def as_name(value: object, where: str, kind: str, names: Collection[str]) -> str:
    """One of `names`, written in any letter case."""
    if not isinstance(value, str):
        raise _wrong(value, where, f"a {kind}'s name in quotes")
    name = value.strip().lower()
    if name in names:
        return name
    # A number has no spelling to correct.
    nearest = [] if name.isdigit() else get_close_matches(name, names, n=1)
    advice = f"did you mean {nearest[0]}?" if nearest else f"the {kind}s are {', '.join(names)}."
    raise CompanionError(f"{where}: unknown {kind} {_quoted(value)}; {advice}")


def as_list(value: object, where: str, longest: int) -> list[object]:
    if not isinstance(value, list):
        raise _wrong(value, where, "a list")
    if len(value) > longest:
        raise CompanionError(f"{where} has {len(value):,} entries: the limit is {longest:,}.")
    return value


def as_whole_number(value: object, where: str, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high or value % 1:
        raise _wrong(value, where, f"a whole number from {low} to {high}")
    return int(value)


def as_flag(value: object, where: str) -> bool:
    if not isinstance(value, bool):
        raise _wrong(value, where, "true or false")
    return value


def _wrong(value: object, where: str, wanted: str) -> CompanionError:
    return CompanionError(f"{where} must be {wanted}, not {_described(value)}.")


def _described(value: object) -> str:
    match value:
        case dict():
            return "a table"
        case list():
            return "a list"
        case str():
            return f"the text {_quoted(value)}"
        case int() if abs(value) >= 10**LONGEST_QUOTE:
            return "a number that long"
        case _:
            return str(value).lower()


def _quoted(text: str) -> str:
    return repr(text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "...")
