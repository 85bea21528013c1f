"""Searching small whole-number formulas for one that gives some values exactly.

The shapes are a sum of up to three terms and a number, of which one term may be multiplied or divided by a small
number; and a sum of up to two terms and a number, divided as a whole.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

SMALL_NUMBERS = range(2, 17)
SAMPLE = 24
"""Every formula is tried on this many cases first, and on all only if it fits those."""
MOST_CHECKED = 200
SMALL_SAMPLE, SMALL_SAMPLES = 6, 8
"""When nothing fits every case, formulas are fitted to a few at a time, in the hope that those hold no exception."""
SCALING_COST, NUMBER_COST, CONSTANT_COST = 0.9, 0.8, 0.5
"""Of two formulas that fit, the cheaper is suggested. A term costs about 1."""
CASES_PER_COST, SHARE_PER_COST = 2, 0.1
"""A long formula fits a few cases by chance, so it must have enough of them, and must gain enough by its length."""


class Term(NamedTuple):
    text: str
    values: np.ndarray
    """In each case."""
    cost: float


class Formula(NamedTuple):
    text: str
    right: np.ndarray
    """For each case, whether the formula gives its value."""


class _Sum(NamedTuple):
    parts: tuple[tuple[int, int], ...]
    """For each term, its index and its sign."""
    cost: float


def find_formula(wanted: np.ndarray, terms: Sequence[Term], constants: Mapping[str, int]) -> Formula | None:
    """The simplest that fits every case. Failing that, the one that fits the most, if that is over half of them."""
    search = _Search(wanted.astype(np.int64), terms, constants)
    count = len(wanted)
    found = list(search.fitting(np.unique(np.linspace(0, count - 1, SAMPLE).astype(int))))
    if not any(formula.right.all() for _, formula in found) and count >= 2 * SMALL_SAMPLE:
        random = np.random.default_rng(0)
        for _ in range(SMALL_SAMPLES):
            found += search.fitting(random.choice(count, SMALL_SAMPLE, replace=False))
    exact = [(cost, formula) for cost, formula in found if formula.right.all() and count >= CASES_PER_COST * cost]
    if exact:
        return min(exact, key=lambda each: each[0])[1]
    best = max(found, key=lambda each: each[1].right.mean() - SHARE_PER_COST * each[0], default=None)
    return best[1] if best and 2 * best[1].right.sum() > count else None


class _Search:
    def __init__(self, wanted: np.ndarray, terms: Sequence[Term], constants: Mapping[str, int]) -> None:
        self._wanted, self._constants = wanted, constants
        self._terms = sorted(terms, key=lambda term: term.cost)
        self._values = np.array([term.values for term in self._terms], np.int64).reshape(len(terms), len(wanted))
        signed = [(index, sign) for index in range(len(terms)) for sign in (1, -1)]
        pairs = [pair for pair in combinations(signed, 2) if pair[0][0] != pair[1][0]]
        self._sums = [
            _Sum(parts, sum(self._terms[index].cost + (sign < 0) / 100 for index, sign in parts))
            for parts in [(), *((each,) for each in signed), *pairs]
        ]
        self._costs = np.array([each.cost for each in self._sums])
        self._signs = np.zeros((len(self._sums), len(terms)))
        for line, each in enumerate(self._sums):
            for index, sign in each.parts:
                self._signs[line, index] = sign

    def fitting(self, sample: np.ndarray) -> Iterator[tuple[float, Formula]]:
        """The cheapest few that fit the cases in the sample, each with its cost."""
        sums = (self._signs @ self._values[:, sample]).astype(np.int64)
        for shape in (self._constant, self._added, self._divided):
            for cost, formula in shape(sample, sums):
                yield cost, formula
                if formula.right.all():  # the cheapest come first
                    break

    def _constant(self, sample: np.ndarray, _sums: np.ndarray) -> Iterator[tuple[float, Formula]]:
        first = int(self._wanted[sample[0]])
        if (self._wanted[sample] == first).all():
            _, text, cost = self._number(first, first)
            yield cost, Formula(_joined([text]), self._wanted == first)

    def _added(self, sample: np.ndarray, sums: np.ndarray) -> Iterator[tuple[float, Formula]]:
        """Formulas of one scaled term, plus a sum, plus a number.

        Sums are filed by how they vary from case to case. What a scaled term leaves unexplained is then looked up
        there, which is far quicker than trying every term with every sum.
        """
        cheapest: dict[bytes, list[int]] = {}
        shapes = sums - sums[:, :1]
        for line in np.argsort(self._costs, kind="stable").tolist():
            cheapest.setdefault(shapes[line].tobytes(), []).append(line)
        fits = []
        for lead, scaling, cost in self._leads():
            left = self._wanted[sample] - _scaled(self._values[lead][:, sample], *scaling)
            for index, rest in zip(lead, left, strict=True):
                for line in cheapest.get((rest - rest[0]).tobytes(), [])[:SAMPLE]:
                    if self._signs[line, index]:
                        continue  # a term that stands twice would cancel, or is a multiple that is tried anyway
                    number = int(rest[0] - sums[line, 0])
                    total = cost + self._terms[index].cost + self._costs[line] + self._number(number, number)[2]
                    fits.append((total, index, scaling, line, number))
        for total, index, (times, divisor), line, number in sorted(fits)[:MOST_CHECKED]:
            values = _scaled(self._values[index], times, divisor) + self._sum_values(line) + number
            lead_text = _scaled_text(self._terms[index].text, times, divisor)
            text = _joined([lead_text, *self._sum_texts(line), self._number(number, number)[1]])
            yield total, Formula(text, values == self._wanted)

    def _leads(self) -> Iterator[tuple[list[int], tuple[int, int], float]]:
        """The terms, with each way to scale them and what that costs."""
        everything = list(range(len(self._terms)))
        for sign in (1, -1):
            yield everything, (sign, 1), (sign < 0) / 100
            for number in SMALL_NUMBERS:
                yield everything, (sign * number, 1), SCALING_COST + number / 100
                yield everything, (sign, number), SCALING_COST + number / 100

    def _divided(self, sample: np.ndarray, sums: np.ndarray) -> Iterator[tuple[float, Formula]]:
        """(sum + number) // divisor fits if one number puts every remainder between 0 and the divisor."""
        fits = []
        for divisor in SMALL_NUMBERS:
            lines = np.flatnonzero(np.ptp(divisor * self._wanted[sample] - sums, axis=1) < divisor)
            fits += [(self._costs[line] + divisor / 100, line, divisor) for line in lines.tolist() if line]
        for cost, line, divisor in sorted(fits)[:MOST_CHECKED]:
            total = self._sum_values(line)
            needed = divisor * self._wanted - total
            needed = needed if np.ptp(needed) < divisor else needed[sample]
            number, text, number_cost = self._number(int(needed.max()), int(needed.min()) + divisor - 1)
            pieces = [piece for piece in (*self._sum_texts(line), text) if piece]
            text = f"({_joined(pieces)}) // {divisor}" if len(pieces) > 1 else f"{_joined(pieces)} // {divisor}"
            yield cost + SCALING_COST + number_cost, Formula(text, (total + number) // divisor == self._wanted)

    def _sum_values(self, line: int) -> np.ndarray:
        return sum((sign * self._values[index] for index, sign in self._sums[line].parts), np.zeros_like(self._wanted))

    def _sum_texts(self, line: int) -> list[str]:
        return [_scaled_text(self._terms[index].text, sign, 1) for index, sign in self._sums[line].parts]

    def _number(self, low: int, high: int) -> tuple[int, str, float]:
        """The most natural number from `low` to `high`, with its text and its cost."""
        if low <= 0 <= high:
            return 0, "", 0.0
        for name, value in self._constants.items():
            for sign in (1, -1):
                if low <= sign * value <= high:
                    return sign * value, _scaled_text(name, sign, 1), CONSTANT_COST
        number = next((n for n in range(low, high + 1) if n % 10 == 0), low)
        return number, f"{'-' if number < 0 else '+'} {abs(number)}", NUMBER_COST + len(str(abs(number))) / 50


def _scaled(values: np.ndarray, times: int, divisor: int) -> np.ndarray:
    return np.asarray(times * (values // divisor))


def _scaled_text(text: str, times: int, divisor: int) -> str:
    """With its sign in front."""
    text = f"{abs(times)} * {text}" if abs(times) > 1 else f"{text} // {divisor}" if divisor > 1 else text
    return f"{'-' if times < 0 else '+'} {text}"


def _joined(pieces: Sequence[str]) -> str:
    """Signed pieces as one sum, with what is added before what is taken away."""
    text = " ".join(sorted(filter(None, pieces), key=lambda piece: piece[0] == "-"))
    if text.startswith("-"):  # -a // 2 would round the other way from -(a // 2)
        return f"0 {text}" if "//" in text else "-" + text[2:]
    return text[2:] or "0"
