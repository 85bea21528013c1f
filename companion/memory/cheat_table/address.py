"""Cheat Engine's way of writing addresses and offsets."""

import re

from companion.memory.chains import Chain
from companion.memory.reader import ADDRESS_SPACE

MAX_ADDRESS_CHARACTERS = 1000

_NUMBER = r"#[0-9]+|(?:0x|\$)?[0-9a-f]+"
_PRODUCT = rf"(?:{_NUMBER})(?:\s*\*\s*(?:{_NUMBER}))*"
_MODULE_FILE = re.compile(r"(?<![\w.-])[\w.-]+\.(?:exe|dll)\b", re.IGNORECASE)


class Unreadable(Exception):
    """An entry has to be skipped. The message says why, as a clause about the entry."""


def is_relative(address: str) -> bool:
    return address.startswith(("+", "-"))


def parse_address(text: str, module: str) -> Chain:
    """Reads `edge.exe+1F9064`, `8E231D8` and `[[edge.exe+1F9064]+34]+148`."""
    _check_length(text)
    start, *steps = (part.strip() for part in text.lstrip("[ \t").split("]"))
    if len(steps) != text.count("[") or not all(is_relative(step) for step in steps if step):
        raise Unreadable(f"its address {_quoted(text)} is in a form that only Cheat Engine can follow")
    number, in_module = _sum(start, module)
    return Chain(
        _signed(number) if in_module else number % ADDRESS_SPACE,
        tuple(parse_offset(step or "0") for step in steps),
        in_module,
    )


def parse_offset(text: str) -> int:
    _check_length(text)
    number, _ = _sum(text.strip(), module=None)
    return _signed(number)


def address_text(chain: Chain, module: str) -> str:
    """Where a chain starts."""
    if not chain.in_module:
        return f"{chain.start % ADDRESS_SPACE:08X}"
    name = module if re.fullmatch(r"[\w.]+", module) else f'"{module}"'
    return f"{name}{chain.start:+X}"


def _sum(text: str, module: str | None) -> tuple[int, bool]:
    """The total of the numbers in a sum, and whether the module is one of its terms."""
    name = re.escape(module) if module else "(?!)"
    term = re.compile(
        rf"""(?P<signs>[-+\s]*)(?:(?P<module>(["']?){name}\3)|(?P<product>{_PRODUCT}))\s*(?=[-+]|\Z)""",
        re.IGNORECASE,
    )
    total, in_module, at = 0, False, 0
    while at < len(text) or at == 0:
        match = term.match(text, at)
        if not match:
            raise Unreadable(_why_not_a_sum(text, module))
        sign = (-1) ** match["signs"].count("-")
        if match["product"]:
            total += sign * _product(match["product"])
        elif in_module or sign < 0:
            raise Unreadable(f"its address {_quoted(text)} does not count from the start of {module}")
        else:
            in_module = True
        at = match.end()
    return total, in_module


def _product(text: str) -> int:
    product = 1
    for factor in map(str.strip, text.split("*")):
        product *= int(factor[1:]) if factor.startswith("#") else int(factor.removeprefix("$"), 16)
    # 64-bit Cheat Engine can write a small negative number with 16 digits.
    if product >= ADDRESS_SPACE and product // ADDRESS_SPACE != ADDRESS_SPACE - 1:
        raise Unreadable(f"{_quoted(text)} is too large for a 32-bit program")
    return product


def _signed(number: int) -> int:
    half = ADDRESS_SPACE // 2
    return (number + half) % ADDRESS_SPACE - half


def _why_not_a_sum(text: str, module: str | None) -> str:
    if not text:
        return "its address or one of its offsets is empty"
    named = _MODULE_FILE.search(text)
    if module and named and named[0].lower() != module.lower():
        return f"its address is in {_quoted(named[0])}, not in {module}"
    return f"{_quoted(text)} is no number: it needs Cheat Engine's symbols or Lua"


def _check_length(text: str) -> None:
    if len(text) > MAX_ADDRESS_CHARACTERS:
        raise Unreadable(f"its address or an offset is longer than {MAX_ADDRESS_CHARACTERS:,} characters")


def _quoted(text: str) -> str:
    return repr(text[:60])
