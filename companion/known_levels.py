"""Every level that can be shown: the game's own and the demo's."""

from pathlib import Path

from companion.demo.course import DEMO_LEVELS, EARLIER_DEMO_LEVEL
from companion.game import levels_folder
from companion.level.catalogue import Levels


def known_levels(folder: Path | None = None) -> Levels:
    """With no folder given, the game's levels come from the one that was last used."""
    return Levels(folder or levels_folder.remembered(), [*DEMO_LEVELS, EARLIER_DEMO_LEVEL])
