"""Where the companion keeps things. EDGE_COMPANION_HOME moves them all into one folder."""

import os
from pathlib import Path

import platformdirs

_DIRS = platformdirs.PlatformDirs("edge-companion", appauthor=False)


def _folder(name: str, usual: Path) -> Path:
    home = os.environ.get("EDGE_COMPANION_HOME")
    return Path(home).absolute() / name if home else usual


def recordings() -> Path:
    return _folder("recordings", _DIRS.user_data_path / "recordings")


def settings() -> Path:
    return _folder("settings", _DIRS.user_config_path)


def cache() -> Path:
    return _folder("cache", _DIRS.user_cache_path)
