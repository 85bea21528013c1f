"""EDGE Companion."""
