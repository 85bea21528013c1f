"""Suggesting a rule that would explain what the model gets wrong."""
