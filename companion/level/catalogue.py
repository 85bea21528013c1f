"""Levels' names and rank thresholds. `levels.csv` is from the EDGE wiki, by robin-mu."""

import csv
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from companion.level.file import find_level
from companion.level.model import Level
from companion.times import TICKS_PER_GAME_SECOND

RANKS = ("S+", "S", "A", "B", "C")
LOWEST_RANK = "D"
RANKS_NEEDING_EVERY_PRISM = ("S+", "S")
PACKS = {"N": "Normal", "E": "Extended", "B": "Bonus"}
"""The packs of the PC game, by the letter of their levels' codes. The list's other levels are not in it."""


class LevelInfo(NamedTuple):
    name: str
    thresholds: tuple[int, ...] | None = None
    """In-game seconds for each of RANKS."""
    code: str | None = None
    """Such as N01: the pack's letter and the level's place in it."""

    @property
    def pack(self) -> str | None:
        return PACKS.get(self.code[0]) if self.code else None


@cache
def published_levels() -> dict[int, LevelInfo]:
    text = files("companion.level").joinpath("levels.csv").read_text("utf-8")
    return {
        int(row["id"]): LevelInfo(
            row["name"], tuple(int(row[key]) for key in ("s_plus", "s", "a", "b", "c")), row["code"]
        )
        for row in csv.DictReader(text.splitlines())
    }


@cache
def packs() -> dict[str, tuple[int, ...]]:
    """Each pack's level ids, in the game's order."""
    levels = published_levels()
    return {pack: tuple(each for each in levels if levels[each].pack == pack) for pack in PACKS.values()}


def rank(thresholds: tuple[int, ...], final_ticks: int, every_prism: bool) -> str:
    """A time exactly on a threshold meets it, as real save files show."""
    for name, seconds in zip(RANKS, thresholds, strict=True):
        if final_ticks <= seconds * TICKS_PER_GAME_SECOND and (every_prism or name not in RANKS_NEEDING_EVERY_PRISM):
            return name
    return LOWEST_RANK


class Levels:
    """What is known of each level, from the published list and from the game's `levels` folder."""

    def __init__(self, folder: Path | None = None, built_in: Iterable[Level] = ()) -> None:
        self.folder = folder
        self._files: dict[int, Level | None] = {level.id: level for level in built_in}

    def file(self, level_id: int) -> Level | None:
        if level_id not in self._files:
            self._files[level_id] = find_level(self.folder, level_id) if self.folder else None
        return self._files[level_id]

    def info(self, level_id: int | None) -> LevelInfo:
        if level_id is None:
            return LevelInfo("unknown level")
        # The list wins: mobile files of the same ids hold thresholds in other units.
        if level_id in published_levels():
            return published_levels()[level_id]
        level = self.file(level_id)
        unnamed = f"level {level_id}"
        return LevelInfo(level.name.strip() or unnamed, tuple(level.thresholds)) if level else LevelInfo(unnamed)
