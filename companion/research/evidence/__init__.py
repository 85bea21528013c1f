"""What recordings say about the rules and their constants."""
