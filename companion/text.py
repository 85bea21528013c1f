"""Text for people to read."""

import re

# Control characters, line breaks, those that turn the rest of a line around, and what no file can hold. Not
# `str.isprintable`, which also refuses the Japanese space, and the joiners that Persian and emoji need.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str, instead: str = " ") -> str:
    """On one line, with nothing that a terminal would obey."""
    return _CONTROLS.sub(instead, text)


def counted(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"{count:,} {thing}s"
