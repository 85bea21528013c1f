"""The small language of conditions and formulas. Its text is parsed and never run as Python."""
