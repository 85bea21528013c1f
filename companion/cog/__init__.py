"""The cog: the player's body in the capture-the-flag world of github.com/Metta-AI/coworld-ctf."""

from companion.cog.model import HALF_SIZE
from companion.cog.scenario import Scenario, load_scenario, simulate
from companion.cog.trace import COLUMNS, first_difference, read_trace

__all__ = ["COLUMNS", "HALF_SIZE", "Scenario", "first_difference", "load_scenario", "read_trace", "simulate"]
