from itertools import islice

from hypothesis import given
from hypothesis import strategies as st

from companion.tables.pattern import Pattern, find_cycle, shortest_pattern

figures = st.lists(st.integers(1, 2), min_size=1, max_size=6)


def test_the_cycle_begins_after_the_state_that_recurs():
    assert find_cycle("abcdb") == range(2, 5)
    assert find_cycle("abcd") is None


def test_a_pattern_is_cut_to_its_shortest_form():
    assert shortest_pattern([9, 7, 6, 7, 6, 7], range(2, 6)) == Pattern((9,), (7, 6))


@given(figures, figures)
def test_shortening_keeps_every_figure(first, cycle):
    pattern = shortest_pattern(first + cycle, range(len(first), len(first + cycle)))
    expected = first + cycle * 8
    assert list(islice(pattern.figures(), len(expected))) == expected
