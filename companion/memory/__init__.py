"""Reading bytes from another process or from an image of one. Nothing here can write to a process."""
