"""How ticks relate to seconds."""

TICKS_PER_SECOND = 30
TICKS_PER_GAME_SECOND = 22
"""The game's timer and its rank thresholds count these shorter seconds."""
