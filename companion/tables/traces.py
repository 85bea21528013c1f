"""Every tick of some cubes that start from rest with the key held."""

from itertools import islice

import numpy as np

from companion.sim.held_key import roll
from companion.sim.model import Model
from companion.sim.state import VALUES, Cube, Phase, State
from companion.tables.batch import States, roll_all

STARTS_AT_ONCE = 16384
"""Few enough that the columns stay in the processor's cache."""


def traces(starts: States, ticks: int, cube: Cube, phase: Phase, model: Model) -> np.ndarray:
    """A (values, ticks, starts) array. Many cubes roll side by side, unless there are user's rules to follow."""
    count = len(starts.speed)
    one_by_one = count == 1 or model.rules
    values = np.empty((len(VALUES), ticks, count), np.int64 if one_by_one else np.int32)
    if one_by_one:
        for number in range(count):
            rolling = roll(State(*(each[number].item() for each in starts)), cube, phase, model, from_rest=True)
            values[:, :, number] = np.fromiter((state for state, _ in rolling), (np.int64, len(VALUES)), ticks).T
        return values
    for first in range(0, count, STARTS_AT_ONCE):
        some = slice(first, first + STARTS_AT_ONCE)
        together = roll_all(States(*(each[some] for each in starts)), cube, phase, model.constants)
        for index, (states, _) in enumerate(islice(together, ticks)):
            for line, column in zip(values, states, strict=True):
                line[index, some] = column
    return values
