"""The pages that need no game."""
