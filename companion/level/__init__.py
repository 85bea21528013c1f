"""A level's model, its file, and the catalogue of the game's levels."""
