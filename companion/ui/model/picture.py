"""What the stacked plots are to show, as plain data."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from companion.sim.constants import STALE_STEPS, Constants
from companion.ui.model.axis import Label, round_labels

TITLES = ("Speed", "Angle", "Angle speed", "Steps since last prism", "Prism boost timer")


class Ink(Enum):
    """Each differs in shape as well as in colour. Later ones are drawn on top."""

    PREDICTED = auto()
    GHOST = auto()
    LIVE = auto()
    FORECAST = auto()


class Mark(Enum):
    GAP = "missed ticks"
    ATTEMPT = "attempt"
    STEP = "step"
    APART = "apart"
    GUESS = "a guess begins"
    PRISM = "prism"
    DEATH = "death"
    BOOKMARK = "bookmark"
    MISMATCH = "mismatch"


class Curve(NamedTuple):
    ink: Ink
    x: np.ndarray
    y: np.ndarray
    """NaN breaks the line."""
    thinned: bool = False
    """If so, `y` is (2, buckets): each bucket's lowest and highest value."""


class Band(NamedTuple):
    """How a stretch of a compact lane looks."""

    word: str
    tones: tuple[str, ...]
    """Names of the theme's colours. Several make stripes."""


class Bands(NamedTuple):
    left: np.ndarray
    right: np.ndarray
    kinds: np.ndarray
    """For each stretch, its key in `looks`."""
    looks: Mapping[int, Band]
    excuse: str = ""
    """Why there is nothing to show."""


class Lane(NamedTuple):
    title: str
    curves: Sequence[Curve]
    least_range: tuple[float, float] | None = None
    """Shown whatever the data, so that the scale stays still."""
    guides: Sequence[tuple[float, str]] = ()
    """Level lines, each with its caption; `{}` stands for the value."""
    name: str = ""
    """Its name in `PlotOptions`. With one, the user may move, resize and hide the lane."""
    weight: float = 1.0
    """Its height, as a multiple of a usual lane's."""
    stepped: bool = False
    """Whether its values jump from tick to tick, with no slope between."""
    bands: Bands | None = None
    """With these it is a compact lane, and has no curves."""


Key = tuple[Ink | Mark | None, str]
"""An entry of the legend. With no ink or mark, the text is a warning."""


class Axis(NamedTuple):
    unit: str = "tick"
    labels: Callable[[float, float, float], list[Label]] = round_labels
    """Given the axis's two ends, and the least distance between labels."""
    name_place: Callable[[float], str] = "tick {:.0f}".format


class Picture(NamedTuple):
    """Everything across it is a place on the timeline's axis, in ticks."""

    left: float
    width: float
    lanes: Sequence[Lane]
    marks: dict[Mark, np.ndarray]
    """Each a (2, n) array of where they begin and end."""
    keys: tuple[Key, ...] = ()
    cursors: Sequence[float] = ()
    notes: Sequence[tuple[float, str]] = ()
    """Each bookmark's place and words."""
    opened: tuple[float, float] | None = None
    """The two ends of the attempt that is open. What is outside is dimmed."""
    axis: Axis = Axis()


def value_lanes(constants: Constants, curves: Sequence[Sequence[Curve]]) -> list[Lane]:
    """The five values' lanes, with their thresholds."""
    limit, landing = constants.angle_speed_limit, constants.landing_angle
    guides: Sequence[list[tuple[int, str]]] = (
        [(constants.speed_limit, "fullspeed is {}")],
        [(constants.tipping_angle, "tips at {}"), (landing, "lands past {}")],
        [(limit, "the limit is {}")],
        [(STALE_STEPS, "slowest speed-up from {} on")],
        [],
    )
    tops = (constants.speed_limit, landing, limit, STALE_STEPS, constants.boost_length)
    return [Lane(TITLES[n], curves[n], (0, tops[n]), guides[n]) for n in range(len(TITLES))]


def at(places: np.ndarray | Sequence[float]) -> np.ndarray:
    """Marks that have no length."""
    return np.array((places, places))


def keys_of(*marks: Mark) -> list[Key]:
    return [(mark, mark.value) for mark in marks]
