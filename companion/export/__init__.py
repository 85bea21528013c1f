"""Recordings as tables and as other programs' files."""
