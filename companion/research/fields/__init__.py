"""Finding where the game keeps a value that we do not read yet."""
