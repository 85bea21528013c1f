"""The names that could finish what is being typed."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from companion.expressions.syntax import FUNCTIONS, WORDS, spelled

_FINISHED_QUOTES = re.compile(r"""`[^`]*`|"[^"]*"|'[^']*'""")


class Completion(NamedTuple):
    replaces: range
    """The characters that a choice takes the place of."""
    choices: list[str]


def complete(text: str, cursor: int, names: Iterable[str]) -> Completion:
    """Names that begin with the word at the cursor come first, then those that hold it."""
    before = _FINISHED_QUOTES.sub(lambda quote: " " * len(quote.group()), text[:cursor])
    word = re.search(r"""[`"'].*$|\b[^\W\d]\w*$""", before)
    if word is None or word.group()[0] in "\"'" or word.group().lower() in WORDS:
        return Completion(range(cursor, cursor), [])
    typed = word.group().lstrip("`").lower()
    offered = {name.lower(): spelled(name) for name in names} | {name: f"{name}(" for name in FUNCTIONS}
    fitting = sorted((name for name in offered if typed in name), key=lambda n: (not n.startswith(typed), len(n), n))
    end = cursor + len(re.split(r"\W", text[cursor:], maxsplit=1)[0])
    return Completion(range(word.start(), end), [offered[name] for name in fitting])
