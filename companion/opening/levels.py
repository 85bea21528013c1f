"""Every level that can be shown: the demo's, and those in the game's `levels` folder, which is remembered."""

import os
from contextlib import suppress
from pathlib import Path

from companion.demo.course import DEMO_LEVELS, EARLIER_DEMO_LEVEL
from companion.home import store
from companion.level.catalogue import Levels

FOLDER_FILE = "levels-folder.txt"


def known_levels(folder: Path | None = None) -> Levels:
    """With no folder given, the game's levels come from the one that was last used."""
    if folder is None and (remembered := store.recall(FOLDER_FILE).strip(b"\0")):
        folder = Path(os.fsdecode(remembered))
    return Levels(folder, [*DEMO_LEVELS, EARLIER_DEMO_LEVEL])


def use_levels_folder(folder: Path) -> Levels:
    store.remember(FOLDER_FILE, os.fsencode(folder.absolute()))
    return known_levels(folder)


def levels_folder_in(game_folder: Path) -> Path | None:
    with suppress(OSError):
        return next((each for each in game_folder.iterdir() if each.name.lower() == "levels" and each.is_dir()), None)
    return None
