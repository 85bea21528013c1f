"""The pages for runners: Levels and Runs."""
