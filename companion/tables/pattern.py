"""Sequences of step figures that end in a repeating cycle."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, cycle
from typing import NamedTuple


class Pattern(NamedTuple):
    """Some first figures, then a cycle for ever."""

    first: tuple[int, ...]
    cycle: tuple[int, ...]

    @property
    def average(self) -> float:
        return sum(self.cycle) / len(self.cycle)

    def figures(self) -> Iterator[int]:
        return chain(self.first, cycle(self.cycle))


def find_cycle(landings: Iterable[Hashable]) -> range | None:
    """The steps that repeat for ever, given the state that each step ends in. None if no state recurs."""
    seen: dict[Hashable, int] = {}
    for step, state in enumerate(landings):
        earlier = seen.setdefault(state, step)
        if earlier != step:
            return range(earlier + 1, step + 1)
    return None


def shortest_pattern(figures: Sequence[int], repeating: range) -> Pattern:
    """Figures often repeat sooner, and more often, than the states behind them."""
    start, period = repeating.start, len(repeating)
    if period > 1:
        turn = figures[start : repeating.stop]
        period = next(n for n in range(1, period + 1) if period % n == 0 and turn[n:] == turn[:-n])
    while start and figures[start - 1] == figures[start - 1 + period]:
        start -= 1
    return Pattern(tuple(figures[:start]), tuple(figures[start : start + period]))


def counted_as_the_wiki_does(real_ticks: Sequence[int]) -> list[int]:
    """The ticks of each step from rest, with the first one short: the wiki counts it from zero."""
    return [real_ticks[0] - 1, *real_ticks[1:]]
