"""Keeping the user's name and Steam account out of the window's messages: the window may be on a stream."""

import os
import re
from pathlib import Path

from companion.home import folders

_BETWEEN = r"[\\/]"
_IN_A_HOME = re.compile(rf"({_BETWEEN}(?:home|users|media|documents and settings){_BETWEEN})[^\\/:\n]+", re.IGNORECASE)
_STEAM_ACCOUNT = re.compile(rf"({_BETWEEN}userdata{_BETWEEN})\d+", re.IGNORECASE)


def without_user_name(text: str) -> str:
    """The text with our own folders, the home folder and any folder named after the user cut out of its paths."""
    if not re.search(_BETWEEN, text):
        return text
    own = (folders.recordings(), folders.settings(), folders.cache())
    for folder, short in (*((each, str(Path("…", each.name))) for each in own), (Path.home(), "~")):
        if folder.name:
            text = re.sub(re.escape(str(folder)) + r"(?![\w-])", short.replace("\\", r"\\"), text)
    names = {os.environ.get("USER"), os.environ.get("USERNAME"), Path.home().name}
    for name in filter(None, names):
        text = re.sub(rf"(?<={_BETWEEN}){re.escape(name)}(?![\w-])", "…", text, flags=re.IGNORECASE)
    return _IN_A_HOME.sub(r"\1…", _STEAM_ACCOUNT.sub(r"\1…", text))
