"""A simulated game: our own rules and guesses, laid out in memory as the wiki's memory map describes."""
