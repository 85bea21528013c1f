"""Verdicts, evidence, attempts and exports, all computed from a timeline."""
