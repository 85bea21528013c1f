"""On Linux the game needs the environment that Steam made for it, and the companion must be rid of it.

Steam puts the system's library folders on LD_LIBRARY_PATH, where another Qt 6 beats ours, and preloads its overlay,
which can hang a process that forks.
"""

import json
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path

LIBRARY_PATH, PRELOAD, SYSTEMS_PATH = "LD_LIBRARY_PATH", "LD_PRELOAD", "SYSTEM_LD_LIBRARY_PATH"
STEAMS = "EDGE_COMPANION_STEAMS_VARIABLES"
"""Holds the three above as Steam gave them, once we have started again without them."""
FROZEN = getattr(sys, "frozen", False)
START_AFRESH = {"PYINSTALLER_RESET_ENVIRONMENT": "1"} if FROZEN else {}
"""How PyInstaller's manual says to start a portable folder's program anew. Its `_PYI_` variables are to be left be."""


def for_the_game() -> dict[str, str]:
    """The environment that this program was first started with."""
    given = _as_started()
    given.update(json.loads(given.pop(STEAMS, "{}")))
    return {name: value for name, value in given.items() if value is not None and not name.startswith("_PYI_")}


def for_the_companion(given: Mapping[str, str]) -> dict[str, str]:
    ours = dict(given)
    folders = ours.pop(SYSTEMS_PATH, ours.get(LIBRARY_PATH, "")).split(":")  # Steam keeps the old value there
    preloaded = re.split("[: ]", ours.get(PRELOAD, ""))
    for name, entries, wanted in (
        (LIBRARY_PATH, folders, [folder for folder in folders if not _holds_qt(folder)]),
        (PRELOAD, preloaded, [each for each in preloaded if not re.search("gameoverlayrenderer|libQt", each)]),
    ):
        if wanted != entries or (name == LIBRARY_PATH and SYSTEMS_PATH in given):
            ours.pop(name, None)
            if value := ":".join(filter(None, wanted)):
                ours[name] = value
    return ours


def leave_steams_environment() -> None:
    """Starts this same process again if it must, since libraries are chosen only at a program's start."""
    if sys.platform != "linux":
        return
    given = _as_started()
    if (ours := for_the_companion(given)) != given:
        ours[STEAMS] = json.dumps({name: given.get(name) for name in (LIBRARY_PATH, PRELOAD, SYSTEMS_PATH)})
        arguments = sys.argv[1:] if FROZEN else sys.orig_argv[1:]
        os.execve(sys.executable, [sys.executable, *arguments], ours | START_AFRESH)
    if FROZEN:  # a browser or file manager that we open must not be handed the folder's libraries
        os.environ.clear()
        os.environ.update(given | START_AFRESH)
        if given.get("QT_QPA_PLATFORM", "").startswith("wayland"):  # the folder draws through XWayland
            os.environ["QT_QPA_PLATFORM"] = "xcb"


def with_the_old_library_path(environment: Mapping[str, str]) -> dict[str, str]:
    """The portable folder's starter puts the folder on the library path, and keeps the old path in a variable."""
    restored = dict(environment)
    restored.pop(LIBRARY_PATH, None)
    if (original := restored.pop("LD_LIBRARY_PATH_ORIG", None)) is not None:
        restored[LIBRARY_PATH] = original
    return restored


def _as_started() -> dict[str, str]:
    """Before Python or the portable folder's starter changed it."""
    if sys.platform != "linux":
        return dict(os.environ)
    entries = os.fsdecode(Path("/proc/self/environ").read_bytes()).split("\0")
    given = dict(entry.split("=", 1) for entry in entries if "=" in entry[1:] and entry[0] != "=")
    return with_the_old_library_path(given) if FROZEN else given


def _holds_qt(folder: str) -> bool:
    return bool(folder) and os.access(folder, os.R_OK) and any(Path(folder).glob("libQt6*.so*"))
