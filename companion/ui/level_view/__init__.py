"""A level as the game shows it, drawn with QPainter from plain data. `widget.LevelView` is the way in."""
