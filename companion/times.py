"""How ticks relate to seconds, and every time as text."""

from enum import Enum

TICKS_PER_SECOND = 30
TICKS_PER_GAME_SECOND = 22
"""The game's timer and its rank thresholds count these shorter seconds."""


class Clock(Enum):
    """The two ways to time a run, each with how many of its units make a second."""

    REAL = 1000
    GAME = TICKS_PER_GAME_SECOND

    def text(self, time: int | None, *, signed: bool = False) -> str:
        """Rounded down to hundredths, as the game does it. Empty for no time."""
        if time is None:
            return ""
        minutes, hundredths = divmod(abs(time) * 100 // self.value, 6000)
        hours, minutes = divmod(minutes, 60)
        digits = f"{hours}:{minutes:02}:{hundredths / 100:05.2f}".lstrip("0:").rjust(len("0.00"), "0")
        if time < 0:
            return "−" + digits
        return "+" + digits if signed and time else digits


game_time = Clock.GAME.text


def wall_time(seconds: float) -> str:
    return Clock.REAL.text(round(seconds * 1000))


def played_time(ticks: int) -> str:
    """At the game's true rate. It is not real time, which also has the pauses."""
    return wall_time(ticks / TICKS_PER_SECOND)
