"""From text to a tree. Python's parser supplies the grammar; whatever is not listed here is refused."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from keyword import iskeyword
from typing import NamedTuple

from companion.errors import CompanionError

MAX_LENGTH, MAX_PARTS, MAX_TICKS_BACK = 1000, 200, 1000
LARGEST_NUMBER = 2**63 - 1
LONGEST_QUOTE = 60


class Function(NamedTuple):
    fewest_arguments: int
    most_arguments: int
    usage: str


FUNCTIONS = {
    "prev": Function(1, 2, "prev(x) or prev(x, ticks)"),
    "diff": Function(1, 2, "diff(x) or diff(x, ticks)"),
    "abs": Function(1, 1, "abs(x)"),
    "min": Function(2, MAX_PARTS, "min(x, y, ...)"),
    "max": Function(2, MAX_PARTS, "max(x, y, ...)"),
    "available": Function(1, 1, "available(x)"),
}
SYMBOLS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**",
    ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.And: "and", ast.Or: "or", ast.Not: "not", ast.USub: "negative", ast.UAdd: "positive", ast.Invert: "~",
}  # fmt: skip
WORDS = ("and", "or", "not", "if", "else", "in")

# What word processors and web pages make of the signs that were typed.
_PLAIN_SIGNS = str.maketrans("−–×“”‘’", "--*\"\"''")
_TOKEN = re.compile(r"""`[^`]*`|"[^"]*"|'[^']*'|\w+|&&|\|\||[<>=!]=|<>|=[<>]|\S""")
_MISTAKEN_SIGNS = {"=": "==", "&&": "and", "||": "or", "!": "not", "<>": "!=", "=>": ">=", "=<": "<="}


class ExpressionError(CompanionError):
    def __init__(self, text: str, place: range, problem: str, advice: str = "") -> None:
        self.place = place
        """The characters at fault."""
        ending = f": {advice}" if advice else ""
        ending += "" if ending.endswith("?") else "."
        self.brief = problem + ending
        """For where the text is on show with its place marked."""
        first = max(0, min(place.start - LONGEST_QUOTE // 2, len(text) - LONGEST_QUOTE))
        last = first + LONGEST_QUOTE
        quote = "..." * (first > 0) + text[first:last] + "..." * (last < len(text))
        super().__init__(f"{problem} at character {place.start + 1} of {quote!r}{ending}")


@dataclass(frozen=True)
class Node:
    operation: str
    """"name", "literal", "if", "contains", a function's name, or one of SYMBOLS."""
    place: range
    operands: tuple["Node", ...] = ()
    value: int | float | str = 0
    """The name, the literal, or how many ticks `prev` and `diff` look back."""

    def walk(self) -> Iterator["Node"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()

    def names_in_this_tick(self) -> set[str]:
        """Those that are read outside any `prev`."""
        if self.operation == "name":
            return {str(self.value)}
        operands = () if self.operation == "prev" else self.operands
        return {name for operand in operands for name in operand.names_in_this_tick()}

    @cached_property
    def size(self) -> int:
        return 1 + sum(operand.size for operand in self.operands)

    @cached_property
    def ticks_back(self) -> int:
        own = int(self.value) if self.operation in ("prev", "diff") else 0
        return own + max((operand.ticks_back for operand in self.operands), default=0)


@dataclass(frozen=True)
class Expression:
    text: str
    root: Node = field(compare=False, repr=False)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(str(node.value) for node in self.root.walk() if node.operation == "name")


def spelled(name: str) -> str:
    """A column's name as it is written in an expression."""
    plain = name.isidentifier() and not iskeyword(name) and name.lower() not in (*WORDS, "true", "false")
    return name if plain else f"`{name}`"


def pieces(text: str) -> list[range]:
    """Where each expression lies in a list of them. Only commas outside brackets and quotes divide it."""
    depth, starts = 0, [0]
    for token in _TOKEN.finditer(text):
        depth += (token.group() in ("(", "[", "{")) - (token.group() in (")", "]", "}"))
        if token.group() == "," and depth <= 0:
            starts.append(token.end())
    return [range(start, after - 1) for start, after in zip(starts, [*starts[1:], len(text) + 1], strict=True)]


@lru_cache(maxsize=1024)
def parse(text: str) -> Expression:
    """Raises ExpressionError. Names are not looked up until the expression is evaluated."""
    text = text.strip()
    if not text:
        raise CompanionError("The expression is empty: write one such as speed > 8000.")
    if len(text) > MAX_LENGTH:
        raise CompanionError(f"The expression is too long: the limit is {MAX_LENGTH:,} characters.")
    too_large = ExpressionError(
        text, range(len(text)), "More than an expression may hold", f"use {MAX_PARTS} parts at most"
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(_as_python(text), mode="eval")
        root = _Reader(text).read(tree.body)
        if root.size > MAX_PARTS:
            raise too_large
    except SyntaxError as error:
        raise _syntax_error(text, error) from error
    except (RecursionError, MemoryError) as error:
        raise too_large from error
    if root.ticks_back > MAX_TICKS_BACK:
        raise ExpressionError(text, root.place, "Looking too far back", f"the limit is {MAX_TICKS_BACK:,} ticks")
    return Expression(text, root)


def _as_python(text: str) -> str:
    """The same text as Python's parser can take it. Odd names and quoted text become underscores of the same length.

    So the parser's positions fit the original, from which names and text are then read.
    """

    def replaced(token: re.Match[str]) -> str:
        word, place = token.group(), range(*token.span())
        if word in _MISTAKEN_SIGNS:
            raise ExpressionError(text, place, f"Unexpected {word}", f"write {_MISTAKEN_SIGNS[word]}")
        if word in ("`", '"', "'"):
            raise ExpressionError(text, place, f"Unclosed {word}")
        if word[0] in "\"'":
            return '"' + "_" * (len(word) - 2) + '"'
        if word.lower() in (*WORDS, "is"):
            return word.lower()
        if word[0] == "`" or word.isidentifier():
            return "_" * len(word) if word[0] == "`" or not word.isascii() or iskeyword(word) else word
        if not (word.isascii() and word.isprintable()) or word in "#\\":
            raise ExpressionError(text, place, f"Unexpected {word!r}")
        return word

    return re.sub(r"\s", " ", _TOKEN.sub(replaced, text.translate(_PLAIN_SIGNS)))


def _syntax_error(text: str, error: SyntaxError) -> ExpressionError:
    start = min((error.offset or len(text) + 1) - 1, len(text))
    place = range(start, start + 1)
    if "never closed" in error.msg:
        return ExpressionError(text, place, "Unclosed bracket")
    if "unmatched" in error.msg:
        return ExpressionError(text, place, "A bracket that closes nothing")
    if "too many nested" in error.msg:
        return ExpressionError(text, place, "Too many brackets within brackets")
    if "leading zeros" in error.msg:
        return ExpressionError(text, place, "A number with a leading zero", "drop it, or write hex as 0x1F")
    if start == len(text):
        return ExpressionError(text, place, "Something is missing")
    spaced_name = re.search(r"\w\s+$", text[:start]) and text[start].isalnum()
    advice = "an operator is missing, or a name with spaces needs `backticks`" if spaced_name else ""
    return ExpressionError(text, place, "Cannot understand this", advice)


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        # A chain such as a < b < c names b twice. Read anew each time, nested chains would take for ever.
        self.read = cache(self._read)

    def _read(self, node: ast.expr) -> Node:
        place = range(node.col_offset, node.end_col_offset or 0)
        written = self._text[place.start : place.stop]
        match node:
            case ast.Name() if written.lower() in ("true", "false"):
                return Node("literal", place, value=int(written.lower() == "true"))
            case ast.Name():
                return Node("name", place, value=written.strip("`"))
            case ast.Constant(str()) if _TOKEN.fullmatch(written.translate(_PLAIN_SIGNS)):
                return Node("literal", place, value=written[1:-1])
            case ast.Constant(int() | float() as number):
                if number > LARGEST_NUMBER:
                    raise ExpressionError(self._text, place, "A number too large", "it must fit 64 bits")
                return Node("literal", place, value=number)
            case ast.UnaryOp(operator, operand):
                return Node(SYMBOLS[type(operator)], place, (self.read(operand),))
            case ast.BinOp(left, operator, right) if type(operator) in SYMBOLS:
                return Node(SYMBOLS[type(operator)], place, (self.read(left), self.read(right)))
            case ast.BoolOp(operator, operands):
                return Node(SYMBOLS[type(operator)], place, tuple(map(self.read, operands)))
            case ast.IfExp(condition, chosen, otherwise):
                return Node("if", place, tuple(map(self.read, (condition, chosen, otherwise))))
            case ast.Compare(first, operators, others):
                links = zip([first, *others], operators, others, strict=False)
                chain = tuple(self._comparison(*link, place) for link in links)
                return chain[0] if len(chain) == 1 else Node("and", place, chain)
            case ast.Call(ast.Name(function), arguments, []):
                return self._call(function.lower(), arguments, place)
            case ast.Tuple():
                raise ExpressionError(self._text, place, "Unexpected comma", "write numbers without one, as in 8192")
        raise ExpressionError(self._text, place, "Something that expressions do not have")

    def _comparison(self, left: ast.expr, operator: ast.cmpop, right: ast.expr, place: range) -> Node:
        if type(operator) in SYMBOLS:
            return Node(SYMBOLS[type(operator)], place, (self.read(left), self.read(right)))
        if isinstance(operator, ast.Is | ast.IsNot):
            raise ExpressionError(self._text, place, "Unexpected is", "write ==, or available(x)")
        wanted = self.read(left)
        if isinstance(right, ast.Tuple | ast.List | ast.Set) and right.elts:
            found = Node("or", place, tuple(Node("==", place, (wanted, self.read(each))) for each in right.elts))
        else:
            found = Node("contains", place, (self.read(right), wanted))
        return found if isinstance(operator, ast.In) else Node("not", place, (found,))

    def _call(self, function: str, arguments: list[ast.expr], place: range) -> Node:
        if function not in FUNCTIONS:
            raise ExpressionError(self._text, place, "Unknown function", f"the functions are {', '.join(FUNCTIONS)}")
        fewest, most, usage = FUNCTIONS[function]
        if not fewest <= len(arguments) <= most:
            raise ExpressionError(self._text, place, "The wrong number of arguments", f"write {usage}")
        operands = tuple(map(self.read, arguments))
        if function not in ("prev", "diff"):
            return Node(function, place, operands)
        back = operands[1] if len(operands) == 2 else Node("literal", place, value=1)
        if back.operation != "literal" or not isinstance(back.value, int) or back.value < 1:
            raise ExpressionError(self._text, back.place, "Not a number of ticks", "write a whole number from 1")
        return Node(function, place, operands[:1], back.value)
