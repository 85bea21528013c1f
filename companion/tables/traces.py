"""Every tick of some cubes that start from rest with the key held."""

from itertools import islice

import numpy as np

from companion.sim.constants import Constants
from companion.sim.state import VALUES, Cube, Phase, State
from companion.sim.user_rules import rules_of
from companion.tables.batch import States, roll_all
from companion.tables.from_rest import roll_from_rest

STARTS_AT_ONCE = 16384
"""Few enough that the columns stay in the processor's cache."""


def traces(starts: States, ticks: int, cube: Cube, phase: Phase, constants: Constants) -> np.ndarray:
    """A (values, ticks, starts) array. Many cubes roll side by side, unless there are user's rules to follow."""
    count = len(starts.speed)
    one_by_one = count == 1 or rules_of(constants)
    values = np.empty((len(VALUES), ticks, count), np.int64 if one_by_one else np.int32)
    if one_by_one:
        for number in range(count):
            rolling = roll_from_rest(State(*(each[number].item() for each in starts)), cube, phase, constants)
            values[:, :, number] = np.fromiter((state for state, _ in rolling), (np.int64, len(VALUES)), ticks).T
        return values
    for first in range(0, count, STARTS_AT_ONCE):
        some = slice(first, first + STARTS_AT_ONCE)
        together = roll_all(States(*(each[some] for each in starts)), cube, phase, constants)
        for index, (states, _) in enumerate(islice(together, ticks)):
            for line, column in zip(values, states, strict=True):
                line[index, some] = column
    return values
