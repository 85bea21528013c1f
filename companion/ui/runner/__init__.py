"""The pages about attempts: Attempts, Progress and Compare."""
