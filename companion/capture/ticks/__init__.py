"""Telling each of the game's ticks, whole and once, from looks at its memory."""
