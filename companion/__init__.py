"""EDGE Companion: the cube of the game EDGE, tick by tick."""

from importlib import import_module
from typing import TYPE_CHECKING

from companion.errors import CompanionError

if TYPE_CHECKING:
    from companion.api import Constants, Recording, Report, live_ticks, open_recording, simulate

__all__ = ["CompanionError", "Constants", "Recording", "Report", "live_ticks", "open_recording", "simulate"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `--help` and the start of `launch` do not wait for numpy.
    if name in __all__:
        return getattr(import_module("companion.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*__all__, *(name for name in globals() if name.startswith("__"))})
