"""What EDGE's bytes mean."""
