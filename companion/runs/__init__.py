"""Attempts, bests and races."""
