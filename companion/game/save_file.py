"""The game's own records, from `savedata.ttsav`. The format's facts are from WEGFan's Edge-PC-Savefile-Editor.

The game and Steam's cloud own the file, so it is only read. Its path holds the Steam account's id, so no message
names more of it than the file's name.
"""

import json
import re
import stat
import struct
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from companion.errors import CompanionError, reason
from companion.game import lz11
from companion.level.catalogue import LOWEST_RANK, RANKS

SUFFIX = ".ttsav"
MAGIC = b"TTSAV\0"
VERSION = 1
CHECKSUM = struct.Struct("<I")
HEADER = struct.Struct("<6siBi")
"""The magic, the version, whether the data is compressed, and its length."""
MAX_SIZE = 2**20
"""Packed or unpacked: room for some 15,000 levels, where a large real save has 312."""
RANKS_BY_NUMBER = (LOWEST_RANK, *reversed(RANKS))


class SavedRecord(NamedTuple):
    """The game keeps the best time among the clears with the most prisms."""

    ticks: int
    prisms: int
    rank: str


Save = Mapping[int, SavedRecord]
"""The levels that have been cleared, by id."""


class OnlySettings(CompanionError):
    """The game's other file, `local_savedata.ttsav`."""


def is_named_as_save(path: Path) -> bool:
    """Also a spare copy, such as savedata.ttsav.bak."""
    return SUFFIX in map(str.lower, path.suffixes)


def read_save(path: Path) -> Save:
    # Someone may name the account's folder by mistake, or name a copy after the account.
    name = re.sub(r"\d{4,}", "#", path.name) or "That"
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise CompanionError(f"{name} is not a file: the game's save is called savedata.ttsav.")
        with path.open("rb") as file:
            data = file.read(MAX_SIZE + 1)
    except OSError as error:
        raise CompanionError(f"Cannot read {name}: {reason(error)}.") from None
    try:
        content = json.loads(_unwrapped(data, name).decode("utf-8", "replace"))
        if "levels" not in content and "settings" in content:
            raise OnlySettings(f"{name} holds only the game's settings: the records are in savedata.ttsav.")
        levels = content["levels"] or {}
        return {int(level_id): _record(level) for level_id, level in levels.items() if level["completed"]}
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise CompanionError(f"{name} is damaged: its records cannot be made out.") from error


def summary(save: Save) -> str:
    return f"{len(save)} cleared, {sum(record.rank == RANKS[0] for record in save.values())} {RANKS[0]}"


def best_of(saves: Iterable[Save]) -> Save:
    """For each level, the record that the game would have kept."""
    best: dict[int, SavedRecord] = {}
    for save in saves:
        for level_id, record in save.items():
            best[level_id] = min(best.get(level_id, record), record, key=lambda each: (-each.prisms, each.ticks))
    return best


def _unwrapped(data: bytes, name: str) -> bytes:
    too_large = CompanionError(f"{name} is too large for a save of EDGE: the limit is {MAX_SIZE // 2**20} MiB.")
    if not data.startswith(MAGIC):
        raise CompanionError(f"{name} is {'not a save file of EDGE' if data else 'empty'}.")
    if len(data) > MAX_SIZE:
        raise too_large
    if len(data) < HEADER.size:
        raise CompanionError(f"{name} is damaged: it ends early.")
    _, version, compressed, length = HEADER.unpack_from(data)
    if version != VERSION:
        raise CompanionError(f"{name} is a save of version {version}, and only version {VERSION} can be read.")
    if not 0 <= length <= len(data) - HEADER.size - CHECKSUM.size:
        raise CompanionError(f"{name} is damaged: it ends early.")
    body = data[HEADER.size : HEADER.size + length]
    if CHECKSUM.unpack_from(data, HEADER.size + length)[0] != zlib.crc32(body + MAGIC) ^ 0xFFFFFFFF:
        raise CompanionError(f"{name} is damaged, or is not EDGE's: its checksum is wrong.")
    body = body.translate(bytes(reversed(range(256))))  # every bit is stored inverted
    if compressed and lz11.unpacked_size(body) > MAX_SIZE:
        raise too_large
    return lz11.unpack(body) if compressed else body


def _record(level: Any) -> SavedRecord:
    ticks = level["time"]
    prisms = level["prismCount"]
    rank = level["rank"]
    if any(type(number) is not int or abs(number) >= 2**31 for number in (ticks, prisms, rank)):
        raise TypeError("not one of the game's numbers")
    if prisms < 0 or rank not in range(len(RANKS_BY_NUMBER)):
        raise ValueError("out of range")
    return SavedRecord(ticks, prisms, RANKS_BY_NUMBER[rank])
