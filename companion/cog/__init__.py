"""The cog: the player's body in the capture-the-flag world of github.com/Metta-AI/coworld-ctf."""

from companion.cog.model import HALF_SIZE, TICKS_PER_SECOND, UNITS_PER_PIXEL, sprite_flipped
from companion.cog.scenario import Scenario, load_scenario, simulate
from companion.cog.trace import COLUMNS, Difference, Row, first_difference, read_trace
from companion.cog.walls import Wall

__all__ = [
    "COLUMNS",
    "HALF_SIZE",
    "TICKS_PER_SECOND",
    "UNITS_PER_PIXEL",
    "Difference",
    "Row",
    "Scenario",
    "Wall",
    "first_difference",
    "load_scenario",
    "read_trace",
    "simulate",
    "sprite_flipped",
]
