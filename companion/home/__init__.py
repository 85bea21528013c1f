"""What the companion keeps for the user: its folders, and the small files in them."""
