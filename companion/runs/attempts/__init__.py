"""One go at one level: finding each in a timeline, and what is known of it."""

from companion.runs.attempts.attempt import EXIT, START, Attempt, Ending, Maker, Mark, Note, Player, Replay
from companion.runs.attempts.finding import find_attempts
