"""Cheat Engine's way of writing addresses and offsets."""

import math
import re
from collections.abc import Mapping

from companion.memory.chains import Chain
from companion.memory.reader import ADDRESS_SPACE

MODULE = "edge.exe"
MAX_ADDRESS_CHARACTERS = 1000
MAX_SYMBOL_DEPTH = 16
MAX_OFFSETS = 64

_NUMBER = re.compile(r"#[0-9]+|(?:0x|\$)?[0-9a-f]+", re.IGNORECASE)
_WORD = r"""(?>"[^"]*"|'[^']*'|[#$]?[\w.@]+)"""
_TERM = re.compile(rf"([-+\s]*)({_WORD}(?:\s*\*\s*{_WORD})*)\s*(?=[-+]|\Z)")
_MODULE_FILE = re.compile(r"(?<![\w.-])[\w.-]+\.(?:exe|dll)\b", re.IGNORECASE)


class Unreadable(Exception):
    """An entry has to be skipped. The message says why, as a clause about the entry."""


def is_relative(address: str) -> bool:
    return address.startswith(("+", "-"))


def address_text(chain: Chain) -> str:
    """Where a chain starts."""
    return f"{MODULE}{chain.start:+X}" if chain.in_module else f"{chain.start % ADDRESS_SPACE:08X}"


class Addresses:
    """Reads the addresses of one table, which may use the module's name and the table's own symbols."""

    def __init__(self, symbols: Mapping[str, str]) -> None:
        self._symbols = {name.lower(): text for name, text in symbols.items()}
        self._resolved: dict[str, Chain | str] = {}
        """Each symbol's chain, or why it has none."""
        self._depth = 0

    def address(self, text: str) -> Chain:
        """Reads `edge.exe+1F9064`, `8E231D8`, `[[edge.exe+1F9064]+34]+148` and `[world]+10C`."""
        first, *steps = (part.strip() for part in text.lstrip("[ \t").split("]"))
        if len(steps) != text.count("[") or not all(is_relative(step) for step in steps if step):
            raise Unreadable(f"its address {_quoted(text)} is in a form that only Cheat Engine can follow")
        start, offsets, in_module = self._sum(first)
        offsets = (*map(_signed, offsets), *(self.offset(step or "0") for step in steps))
        return Chain(_signed(start) if in_module else start % ADDRESS_SPACE, offsets, in_module)

    def offset(self, text: str) -> int:
        total = self._sum(text.strip())
        if not _is_number(total):
            raise Unreadable(f"its offset {_quoted(text)} is no number: it needs Cheat Engine's symbols or Lua")
        return _signed(total.start)

    def _sum(self, text: str) -> Chain:
        """Plain numbers, added to at most one place: the module, or a symbol that lies in it or behind a pointer."""
        if not text:
            raise Unreadable("its address or one of its offsets is empty")
        if len(text) > MAX_ADDRESS_CHARACTERS:
            raise Unreadable(f"its address or an offset is longer than {MAX_ADDRESS_CHARACTERS:,} characters")
        total = 0
        place = _number(0)
        at = 0
        while at < len(text):
            if not (match := _TERM.match(text, at)):
                raise Unreadable(_why_not_a_sum(text))
            sign = (-1) ** match[1].count("-")
            factors = [self._value(word, text) for word in re.findall(_WORD, match[2])]
            if all(map(_is_number, factors)):
                total += sign * _product(factors, match[2])
            elif sign < 0 or len(factors) > 1 or not _is_number(place):
                raise Unreadable(f"its address {_quoted(text)} does not count from the start of {MODULE}")
            else:
                place = factors[0]
            at = match.end()
        return place.shifted(total)

    def _value(self, word: str, text: str) -> Chain:
        if _NUMBER.fullmatch(word):
            return _number(int(word[1:]) if word.startswith("#") else int(word.removeprefix("$"), 16))
        name = word.strip("\"'").lower()
        if name in self._symbols:
            return self._symbol(name)
        if name in (MODULE, "edge"):
            return Chain(0)
        raise Unreadable(_why_not_a_sum(text))

    def _symbol(self, name: str) -> Chain:
        if name not in self._resolved:
            if self._depth >= MAX_SYMBOL_DEPTH:
                raise Unreadable(f"its symbols are defined by others more than {MAX_SYMBOL_DEPTH} deep")
            self._resolved[name] = f"the symbol {_quoted(name)} is defined by itself"  # if it is met on the way
            self._depth += 1
            try:
                self._resolved[name] = self.address(self._symbols[name])
            except Unreadable as why:
                self._resolved[name] = str(why)
            self._depth -= 1
        found = self._resolved[name]
        if isinstance(found, str):
            raise Unreadable(found)
        if len(found.offsets) > MAX_OFFSETS:
            raise Unreadable(f"the symbol {_quoted(name)} lies behind more than {MAX_OFFSETS} pointers")
        return found


def _why_not_a_sum(text: str) -> str:
    named = _MODULE_FILE.search(text)
    if named and named[0].lower() != MODULE:
        return f"its address is in {_quoted(named[0])}, not in {MODULE}"
    return f"{_quoted(text)} is no number: it needs Cheat Engine's symbols or Lua"


def _number(value: int) -> Chain:
    return Chain(value, in_module=False)


def _is_number(chain: Chain) -> bool:
    return not chain.in_module and not chain.offsets


def _product(factors: list[Chain], text: str) -> int:
    product = math.prod(factor.start for factor in factors)
    # 64-bit Cheat Engine can write a small negative number with 16 digits.
    if product >= ADDRESS_SPACE and product // ADDRESS_SPACE != ADDRESS_SPACE - 1:
        raise Unreadable(f"{_quoted(text)} is too large for a 32-bit program")
    return product


def _signed(number: int) -> int:
    half = ADDRESS_SPACE // 2
    return (number + half) % ADDRESS_SPACE - half


def _quoted(text: str) -> str:
    return repr(text[:60])
