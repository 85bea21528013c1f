"""The simulation that plays beside the game, on the same level and the same keys, and what grows out of it."""
