"""The wiki's tables, and many cubes simulated at once."""
