"""Where the game's `levels` folder is: found beside the running game or chosen once, and remembered."""

import os
from contextlib import suppress
from pathlib import Path

from companion import folders


def _note() -> Path:
    return folders.settings() / "levels-folder.txt"


def beside(game_folder: Path) -> Path | None:
    with suppress(OSError):
        return next((each for each in game_folder.iterdir() if each.name.lower() == "levels" and each.is_dir()), None)
    return None


def remember(folder: Path) -> None:
    with suppress(OSError):  # it is then found or asked for again next time
        _note().parent.mkdir(parents=True, exist_ok=True)
        _note().write_bytes(os.fsencode(folder.absolute()))


def remembered() -> Path | None:
    with suppress(OSError, ValueError):
        return Path(os.fsdecode(_note().read_bytes()))
    return None
