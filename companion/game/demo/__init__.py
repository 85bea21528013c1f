"""A simulated game: our own rules and guesses, laid out in memory as the real game is."""
