"""Where the companion keeps things. EDGE_COMPANION_HOME moves them all into one folder."""

import os
from pathlib import Path

import platformdirs

NAME = "edge-companion"
MOVED_HOME = "EDGE_COMPANION_HOME"
FLATPAK, SNAP = ".var/app/com.valvesoftware.Steam", "snap/steam/common"
"""Steam's sandboxes, in the home folder. A companion that Steam starts inside one keeps its files there."""
_DIRS = platformdirs.PlatformDirs(NAME, appauthor=False)


def recordings() -> Path:
    return _folder("recordings", _DIRS.user_data_path / "recordings")


def settings() -> Path:
    return _folder("settings", _DIRS.user_config_path)


def cache() -> Path:
    return _folder("cache", _DIRS.user_cache_path)


def all_recordings() -> list[Path]:
    """The recordings folder, and then those in Steam's sandboxes."""
    sandboxed = _in_sandboxes(f"{FLATPAK}/.local/share", f"{FLATPAK}/data", f"{SNAP}/.local/share")
    return [recordings(), *(folder / "recordings" for folder in sandboxed)]


def all_settings() -> list[Path]:
    """The settings folder, and then those in Steam's sandboxes."""
    return [settings(), *_in_sandboxes(f"{FLATPAK}/.config", f"{FLATPAK}/config", f"{SNAP}/.config")]


def manual() -> Path:
    """Holds README.md, CHANGELOG.md and docs/. In a checkout that is the checkout itself."""
    package = Path(__file__).parents[1]
    return package / "manual" if (package / "manual").is_dir() else package.parent


def _folder(name: str, usual: Path) -> Path:
    home = os.environ.get(MOVED_HOME)
    return Path(home).absolute() / name if home else usual


def _in_sandboxes(*places: str) -> list[Path]:
    return [] if os.environ.get(MOVED_HOME) else [Path.home() / place / NAME for place in places]
