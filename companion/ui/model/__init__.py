"""What the window shows, with no widget in it."""
