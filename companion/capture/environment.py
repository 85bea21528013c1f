"""On Linux the game needs the environment that Steam made for it, and the companion must be rid of it.

Steam puts the system's library folders on LD_LIBRARY_PATH, where another Qt 6 beats ours, and preloads its overlay.
"""

import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path

LIBRARY_PATH = "LD_LIBRARY_PATH"
FROZEN = getattr(sys, "frozen", False)


def as_given() -> dict[str, str]:
    """The environment that this program was started with, before Python or PyInstaller added to it."""
    if sys.platform != "linux":
        return without_pyinstaller(os.environ)
    entries = os.fsdecode(Path("/proc/self/environ").read_bytes()).split("\0")
    return without_pyinstaller(dict(entry.split("=", 1) for entry in entries if "=" in entry[1:] and entry[0] != "="))


def without_pyinstaller(environment: Mapping[str, str]) -> dict[str, str]:
    """The portable folder's starter puts the folder on the library path, and keeps the old path in a variable."""
    if not FROZEN:
        return dict(environment)
    kept = {name: value for name, value in environment.items() if not name.startswith("_PYI_")}
    if len(kept) < len(environment):
        kept.pop(LIBRARY_PATH, None)
        if (original := kept.pop("LD_LIBRARY_PATH_ORIG", None)) is not None:
            kept[LIBRARY_PATH] = original
    return kept


def for_the_companion(given: Mapping[str, str]) -> dict[str, str]:
    ours = dict(given)
    folders = ours.pop("SYSTEM_LD_LIBRARY_PATH", ours.get(LIBRARY_PATH, "")).split(":")  # Steam keeps the old value
    preloaded = re.split("[: ]", ours.get("LD_PRELOAD", ""))
    for name, entries, wanted in (
        (LIBRARY_PATH, folders, [folder for folder in folders if not _holds_qt(folder)]),
        ("LD_PRELOAD", preloaded, [each for each in preloaded if not re.search("gameoverlayrenderer|libQt", each)]),
    ):
        if wanted != entries or (name == LIBRARY_PATH and "SYSTEM_LD_LIBRARY_PATH" in given):
            ours.pop(name, None)
            if value := ":".join(filter(None, wanted)):
                ours[name] = value
    return ours


def leave_steams_environment(carried: Mapping[str, str] | None = None) -> None:
    """Starts this same process again if it must, since the library path is read only at a program's start."""
    if sys.platform != "linux":
        return
    given = as_given()
    if (ours := for_the_companion(given)) != given:
        arguments = sys.argv[1:] if FROZEN else sys.orig_argv[1:]
        os.execve(sys.executable, [sys.executable, *arguments], ours | dict(carried or {}))
    if FROZEN:  # a browser or file manager that we open must not be handed the folder's libraries
        restored = without_pyinstaller(os.environ)
        os.environ.clear()
        os.environ.update(restored)
        if os.environ.get("QT_QPA_PLATFORM", "").startswith("wayland"):  # the folder draws through XWayland
            os.environ["QT_QPA_PLATFORM"] = "xcb"


def _holds_qt(folder: str) -> bool:
    return bool(folder) and os.access(folder, os.R_OK) and any(Path(folder).glob("libQt6*.so*"))
