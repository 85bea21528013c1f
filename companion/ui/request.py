"""What the window is asked to open."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from companion.judge.session import Session
from companion.memory.cheat_table.reader import Entry
from companion.runs.race.ghosts import Rival
from companion.sim.model import DEFAULT, Model


class Request(NamedTuple):
    """With neither a demo nor a replay, the window waits for the game."""

    pid: int | None = None
    demo: bool = False
    replay: Session | None = None
    only_its_start: bool = False
    """The replay is the start of a long recording, whose rest the window reads in the background."""
    model: Model = DEFAULT
    model_name: str = ""
    entries: Sequence[Entry] = ()
    keep_private: bool = False
    rival: Rival | None = None
    inputs: Sequence[Path] = ()
    """The files that the model, the entries and the rival came from."""
