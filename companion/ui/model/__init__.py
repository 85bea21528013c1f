"""What the window shows, with no Qt in it."""
