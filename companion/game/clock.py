"""The game's two clocks."""

from companion.rates import TICKS_PER_GAME_SECOND, TICKS_PER_SECOND


def _shown(ticks: int, per_second: int) -> str:
    minutes, hundredths = divmod(abs(ticks) * 100 // per_second, 6000)
    sign = "-" if ticks < 0 else ""
    seconds = f"{hundredths // 100}.{hundredths % 100:02}"
    return f"{sign}{minutes}:{seconds:0>5}" if minutes else sign + seconds


def game_time(ticks: int) -> str:
    """As the game shows it: 22 ticks to its second, rounded down to hundredths."""
    return _shown(ticks, TICKS_PER_GAME_SECOND)


def played_time(ticks: int) -> str:
    """At the game's true rate of 30 ticks a second. It is not real time, which also has the pauses."""
    return _shown(ticks, TICKS_PER_SECOND)
