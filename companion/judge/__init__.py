"""Verdicts on ticks, and the causes of mismatches."""
