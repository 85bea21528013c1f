"""The rules of movement. Pure: no game and no screen."""
