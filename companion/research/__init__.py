"""Asking questions of a recording: where unknown fields lie, and what rule would explain its ticks."""
