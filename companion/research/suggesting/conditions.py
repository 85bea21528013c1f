"""Searching for a short condition that holds in some ticks and not in others."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from companion.expressions.column import Column

MOST_CLAUSES = 4
STARTS_TRIED = 8
LARGEST_SMALL = 100
FEW_VALUES = 2
"""The most that a clause lists, as in `action in (1, 2)`."""


class Clause(NamedTuple):
    text: str
    holds: np.ndarray
    """In each of the ticks to be kept out."""


def find_clauses(
    features: Iterable[tuple[str, Column]], wanted: np.ndarray, unwanted: np.ndarray, constants: Collection[int]
) -> tuple[list[str], int]:
    """Clauses that all hold in every wanted tick, and together keep out as many of the unwanted as they can.

    Also returns how many they let in. Ticks are given by index.
    Of two features that serve equally well, the earlier is used.
    """
    offered = [clause for text, column in features for clause in _clauses(text, column, wanted, unwanted, constants)]
    if not offered or not len(unwanted):
        return [], len(unwanted)
    # The clause that keeps out the most is not always part of the shortest answer, so several starts are tried.
    leads = sorted(offered, key=lambda clause: np.count_nonzero(clause.holds))[:STARTS_TRIED]
    answers = [_completed(lead, offered) for lead in leads]
    rank = {clause.text: number for number, clause in enumerate(offered)}
    best = min(answers, key=lambda each: (_let_in(each), len(each), sum(rank[clause.text] for clause in each)))
    let_in = _let_in(best)
    return sorted((clause.text for clause in best if let_in < len(unwanted)), key=rank.__getitem__), let_in


def _let_in(clauses: list[Clause]) -> int:
    return int(np.count_nonzero(np.logical_and.reduce([clause.holds for clause in clauses])))


def _completed(lead: Clause, offered: list[Clause]) -> list[Clause]:
    chosen, left = [lead], np.flatnonzero(lead.holds)
    while len(left) and len(chosen) < MOST_CLAUSES:
        best = min(offered, key=lambda clause: np.count_nonzero(clause.holds[left]))
        if best.holds[left].all():
            break
        chosen.append(best)
        left = left[best.holds[left]]
    for clause in list(chosen):
        others = [each for each in chosen if each is not clause]
        if others and _let_in(others) == len(left):
            chosen = others
    return chosen


def _clauses(
    text: str, column: Column, wanted: np.ndarray, unwanted: np.ndarray, constants: Collection[int]
) -> Iterator[Clause]:
    """What is true of a feature in every wanted tick.

    Play repeats itself, so a threshold or a large number would fit by chance. Only signs, small numbers and the
    model's constants are offered.
    """
    if not column.present[wanted].all():
        return
    seen = sorted(set(column.values[wanted].tolist()))
    if len(seen) > FEW_VALUES and (column.is_text or 0 in seen):
        return
    values, present = column.at(unwanted)
    written = [f'"{value}"' if column.is_text else str(value) for value in seen[:FEW_VALUES]]
    is_telling = column.is_text or all(abs(value) <= LARGEST_SMALL or value in constants for value in seen[:FEW_VALUES])
    if is_telling and len(seen) == 1:
        yield Clause(f"{text} == {written[0]}", present & (values == seen[0]))
    elif is_telling and len(seen) == FEW_VALUES and len(wanted) > 4 * FEW_VALUES:
        yield Clause(f"{text} in ({', '.join(written)})", present & ((values == seen[0]) | (values == seen[1])))
    if not column.is_text and 0 not in seen:
        sign, compare = (">", np.greater) if seen[0] > 0 else ("<", np.less) if seen[-1] < 0 else ("!=", np.not_equal)
        yield Clause(f"{text} {sign} 0", present & compare(values, 0))
