"""Finding the game and catching each of its ticks once."""

import signal
import sys
from collections.abc import Callable

SAMPLER_ARGUMENT = "--sampler-process"
"""Makes the program, frozen or not, run as the sampler's process."""


def on_interrupt(handler: Callable[..., object]) -> None:
    """Ctrl-C, a polite kill, Ctrl-Break, and the closing of the terminal."""
    for name in ("SIGINT", "SIGTERM", "SIGBREAK" if sys.platform == "win32" else "SIGHUP"):
        number = getattr(signal, name)
        if name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, handler)
