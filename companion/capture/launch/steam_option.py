"""The line for the game's launch options in Steam, for this copy of the companion."""

import getpass
import os
import re
import shlex
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

from companion.capture.launch.environment import FROZEN
from companion.errors import CompanionError

NEEDED = sys.platform == "linux"
WHERE_TO_PASTE = "In Steam, paste this into EDGE's Properties > General > Launch options:"
# If the companion no longer runs, as after a Python upgrade or a move of its folder, this skips to the game's command.
# The shell has to fork to find out, so Steam's overlay is kept out of it and handed on as its first argument.
EVEN_IF_BROKEN = (
    'env -u LD_PRELOAD sh -c \'"$1" --version; s=$?; [ -z "$0" ] || export LD_PRELOAD="$0"; [ $s = 0 ] && exec "$@"; '
    'for a; do shift; [ "$a" = -- ] && exec "$@"; done\' "$LD_PRELOAD"'
)


def launch_option(*, window: bool = True, program: Path | None = None) -> str:
    """It names no user, so it is safe on a stream. Steam gives the line to a shell, which fills the name in."""
    if not NEEDED:
        raise CompanionError("Only Linux needs a launch option: here, start the game and the companion in any order.")
    arguments = f"launch {'' if window else '--no-window '}-- %command%"
    return f"{EVEN_IF_BROKEN} {_without_the_user(program or _this_program())} {arguments}"


def _this_program() -> Path:
    if FROZEN:
        return Path(sys.executable)
    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    places = [Path(sysconfig.get_path("scripts", scheme), "edge-companion") for scheme in schemes]
    return next(filter(Path.exists, places), places[0])


def _without_the_user(program: Path) -> str:
    start, rest = "", str(program)
    for home in (Path.home(), Path.home().resolve()):
        if program.is_relative_to(home) and home != home.parent:
            start, rest = "~/", str(program.relative_to(home))
    with suppress(KeyError, OSError):  # an account with no name has none to hide
        user = getpass.getuser()
        # A Deck mounts its memory card in a folder that is named after the user.
        name = '"$USER"' if os.environ.get("USER") == user else '"$(id -un)"'
        pieces = re.split(rf"\b{re.escape(user)}\b(?=.*/)", rest)
        return start + name.join(shlex.quote(piece) if piece else "" for piece in pieces)
    return start + shlex.quote(rest)
