"""Finding the game and catching each of its ticks once."""
