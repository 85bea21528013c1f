"""Stacked plots on one tick axis."""
