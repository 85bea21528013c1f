"""The ways in which a user or the system asks a program to end."""

import signal
import sys
from collections.abc import Callable


def on_interrupt(handler: Callable[..., object]) -> None:
    """Ctrl-C, a polite kill, Ctrl-Break, and the closing of the terminal."""
    for name in ("SIGINT", "SIGTERM", "SIGBREAK" if sys.platform == "win32" else "SIGHUP"):
        number = getattr(signal, name)
        if name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, handler)
