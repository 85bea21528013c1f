"""The tools for finding rules and fields."""
