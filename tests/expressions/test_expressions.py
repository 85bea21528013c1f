"""The language, with Python itself as the reference."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from companion.errors import CompanionError
from companion.expressions import evaluation, one_tick
from companion.expressions.column import Column
from companion.expressions.completion import complete
from companion.expressions.evaluation import evaluate
from companion.expressions.syntax import ExpressionError, parse


class Columns:
    """Lists in which None is unavailable. A gap comes before each index in `gaps`."""

    def __init__(self, columns, gaps=(), dtype=np.int32):
        self.columns, self.gaps, self.dtype = columns, {0, *gaps}, dtype

    def names(self):
        return list(self.columns)

    def column(self, name, start, stop):
        if name not in self.columns:
            return None
        cells = self.columns[name]
        values = np.array([cell or 0 for cell in cells], self.dtype) if name != "verdict" else np.array(cells, object)
        return Column(values, np.array([cell is not None for cell in cells])).at(slice(start, stop))

    def possible_texts(self, name):
        return ("match", "mismatch", "unmodelled") * (name == "verdict")

    def follows(self, start, stop):
        return np.array([index not in self.gaps for index in range(start, stop)], bool)


def values(text, columns=None, **options):
    columns = columns or {"speed": [1], "angle_speed": [2], "verdict": ["match"], "my field": [3]}
    return evaluate(parse(text), Columns(columns, **options), 0, len(next(iter(columns.values())))).cells(None)


def _combined(inner):
    signs = st.sampled_from(["+", "-", "*", "//", "%", "&", "|", "^", "<", "<=", "==", "!=", ">", ">=", "and", "or"])
    shapes = ["({})", "-({})", "~({})", "(not {})", "abs({})", "min({}, {})", "max({}, {}, 2)", "({} if {} else a)"]
    shapes += ["(({}) << 3)", "(({}) >> 2)", "(({}) ** 2)", "(({}) in (0, 1, b))"]
    return st.builds("{} {} {}".format, inner, signs, inner) | st.builds(
        str.format, st.sampled_from(shapes), inner, inner
    )


@settings(max_examples=400)
@given(st.recursive(st.sampled_from(["a", "b", "c", "0", "3", "-7", "0x1F"]), _combined, max_leaves=6))
@example("-a ** 2 + b // -3 % 5")
@example("a < b <= c != 0")
@example("(a > 0) + (b > 0) - (c > 0) * 2")
@example("a / 4 + 1.5 * b")
def test_results_are_pythons(text):
    columns = {"a": [-9, 0, 7, 13, -1], "b": [4, -5, 7, 0, 1], "c": [6, 2, -3, 1, 0]}
    for index, found in enumerate(values(text, columns)):
        try:
            expected = eval(text, {name: cells[index] for name, cells in columns.items()})
        except ZeroDivisionError:
            continue
        assert found == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a * a", 2**62),
        ("-a", 2**31),
        ("abs(a)", 2**31),
        ("a // -1", 2**31),
        ("a * a + (a * a - 1)", 2**63 - 1),
        ("a * a + a * a", None),
        ("a * a * a", None),
        ("a * a * -2 // -1", None),
        ("2 ** 62", 2**62),
        ("9 ** 9 ** 9", None),
        ("2 ** -1", None),
        ("1 << 62", 2**62),
        ("1 << 63", None),
        ("1 << 9999999999", None),
        ("1 << -1", None),
        ("a >> 999", -1),
        ("a // 0", None),
        ("a % 0", None),
        ("a / 0", None),
    ],
)
def test_a_result_is_exact_or_unavailable(text, expected):
    assert values(text, {"a": [-(2**31)]}) == [expected]


@pytest.mark.parametrize(("dtype", "top"), [(np.uint8, 255), (np.uint32, 2**32 - 1)])
def test_unsigned_fields_do_not_wrap(dtype, top):
    assert values("diff(a) + ~a % -7", {"a": [top, 0]}, dtype=dtype) == [None, -top - 1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a + 1", [None, None]),
        ("a != 3", [None, None]),
        ("not a", [None, None]),
        ("a > 0 or b > 0", [None, 1]),
        ("a > 0 and b > 0", [0, None]),
        ("a if b else 5", [5, None]),
        ("a if available(a) else b", [0, 4]),
    ],
)
def test_what_depends_on_an_unavailable_value_is_unavailable(text, expected):
    assert values(text, {"a": [None, None], "b": [0, 4]}) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("prev(a)", [None, 1, 4, None, 16, 25]),
        ("diff(a)", [None, 3, 5, None, 9, 11]),
        ("diff(diff(a))", [None, None, 2, None, None, 2]),
        ("prev(a, 2)", [None, None, 1, None, None, 16]),
        ("prev(a, 9)", [None] * 6),
        ("prev(7)", [None, 7, 7, None, 7, 7]),
    ],
)
def test_prev_never_reaches_across_a_gap_however_the_ticks_are_divided(text, expected, monkeypatch):
    columns = {"a": [1, 4, 9, 16, 25, 36]}
    assert values(text, columns, gaps=[3]) == expected
    monkeypatch.setattr(evaluation, "PART_TICKS", 1)
    assert values(text, columns, gaps=[3]) == expected


@pytest.mark.parametrize(
    "text",
    [
        'verdict == "match"',
        "verdict in ('match', 'mismatch')",
        '"atc" in verdict',
        "verdict == “match” AND Speed − 1 == 0",
        " speed == 1\n\tand `my field` × 2 == 6 ",
        "NOT False and PREV(speed) > 0 or true",
    ],
)
def test_text_as_people_type_it(text):
    assert values(text) == [1]


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ("speed + angel_speed", "angel_speed", "did you mean angle_speed?"),
        ("'é' == 'é' and my_field", "my_field", "did you mean `my field`?"),
        ("my field > 1", "f", "backticks"),
        ("speed = 1", "=", "write =="),
        ("speed && 1", "&&", "write and"),
        ("(speed + 1", "(", "Unclosed bracket"),
        ("speed +", "", "Something is missing"),
        ("verdict == match", "match", "in quotes"),
        ("verdict == 'matched'", "'matched'", "No such verdict"),
        ("1 + (verdict > 3)", "verdict > 3", "one side is text"),
        ("speed > 8,192", "speed > 8,192", "Unexpected comma"),
        ("prev(speed, speed)", "speed", "whole number from 1"),
        ("prev(prev(speed, 900), 900)", "prev(prev(speed, 900), 900)", "too far back"),
        ("min(speed)", "min(speed)", "min(x, y, ...)"),
        ("1 + speed.real", "speed.real", "do not have"),
        ("print(1)", "print(1)", "Unknown function"),
        ("[speed][0]", "[speed][0]", "do not have"),
        ("speed < 0x8000000000000000", "0x8000000000000000", "too large"),
    ],
)
def test_errors_point_at_the_place(text, marked, words):
    with pytest.raises(ExpressionError) as raised:
        values(text)
    place = raised.value.place
    assert text[place.start : place.stop] == marked
    assert words in str(raised.value)
    assert f"character {place.start + 1} " in str(raised.value)


@pytest.mark.parametrize(
    "text",
    ["", "1" * 1001, "-" * 999 + "1", "1+" * 400 + "1", "(" * 400 + "1" + ")" * 400, "1<(" * 90 + "1" + ")<1" * 90],
    ids=len,
)
def test_size_is_bounded(text):
    with pytest.raises(CompanionError):
        parse(text)


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"()[]`'\",.-*<=é\0 1", "speed", "verdict", " in ", "prev(", " if ", "1e999", "j"])))
def test_any_text_gives_values_or_an_error_of_one_line(pieces):
    try:
        outcome = values("".join(pieces))
    except CompanionError as error:
        outcome = str(error).splitlines()
    assert len(outcome) == 1


def test_completion():
    names = ["angle_speed", "speed_limit", "speed", "my speed", "angle"]
    assert complete("1 + spe > 2", 7, names) == (range(4, 7), ["speed", "speed_limit", "`my speed`", "angle_speed"])
    assert complete("`my s", 5, names) == (range(5), ["`my speed`"])
    assert complete("dixx", 2, names) == (range(4), ["diff("])
    assert complete('verdict == "spe', 15, names).choices == []
    assert complete("0xa", 3, names).choices == []


def _with_time_and_gaps(inner):
    shapes = ["prev({})", "prev({}, 2)", "diff({})", "available({})", "({}) / ({})", "({}) ** ({})", "({}) << ({})"]
    return _combined(inner) | st.builds(str.format, st.sampled_from(shapes), inner, inner)


@settings(max_examples=400)
@given(st.recursive(st.sampled_from(["a", "b", "0", "3", "-7", "2147483647"]), _with_time_and_gaps, max_leaves=6))
def test_one_tick_at_a_time_gives_what_whole_columns_do(text):
    columns = {"a": [-9, 0, None, 13, -1, 70, None], "b": [4, None, 7, 0, 1, -(2**31), 0]}
    try:
        expected = values(text, columns, gaps=[4])
    except CompanionError:
        return
    cells = columns | {one_tick.FOLLOWS: [index not in (0, 4) for index in range(7)]}
    compiled = one_tick.compiled(parse(text).root)
    assert [compiled(cells, at) for at in range(7)] == pytest.approx(expected)
