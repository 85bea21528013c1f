"""Save files made from the format's description, and Steam folders to find them in."""

import json
import os
import struct
import zlib

from companion.game import steam

ACCOUNT, OTHER_ACCOUNT = "87654321", "123456789"


def save_bytes(body, *, compressed=False, version=1):
    stored = bytes(255 - byte for byte in body)
    checksum = ~zlib.crc32(stored + b"TTSAV\0") & 0xFFFFFFFF
    return b"TTSAV\0" + struct.pack("<iBi", version, compressed, len(stored)) + stored + struct.pack("<I", checksum)


def levels_json(levels):
    """`levels` maps an id to (ticks, prisms, rank from 0 for D to 5 for S+), or to None if it was never cleared."""
    names = ("time", "prismCount", "rank")
    entries = {
        str(level_id): {"completed": record is not None, **dict(zip(names, record or (0, 0, 0), strict=True))}
        for level_id, record in levels.items()
    }
    return json.dumps({"levels": entries, "settings": {}}).encode()


def write_save(path, levels):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(save_bytes(levels_json(levels)))
    return path


def steam_save(folder, account, levels, day=0):
    path = write_save(folder / "userdata" / account / "38740" / "remote" / "savedata.ttsav", levels)
    os.utime(path, (1_780_000_000 + 86400 * day,) * 2)
    return path


def only_steam_in(monkeypatch, folder):
    """Keeps a test away from the saves of whoever runs it."""
    monkeypatch.setattr(steam, "steam_folders", lambda: [folder])
    return folder


def all_text_in(folder):
    return "".join(path.read_bytes().decode("latin-1") for path in folder.rglob("*") if path.is_file())
