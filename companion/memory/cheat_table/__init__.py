"""Cheat Engine tables (.CT)."""
