"""Finding the game and catching each of its ticks once."""

SAMPLER_ARGUMENT = "--sampler-process"
"""Makes the program, frozen or not, run as the sampler's process."""
