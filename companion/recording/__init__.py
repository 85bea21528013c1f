"""The recording file, and the timeline of columns read from it."""
