"""What the sampler tells whoever started it."""

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from companion.recording.description import Description
from companion.recording.doubts import Doubt


class Stage(Enum):
    WAITING = auto()
    REFUSED = auto()
    """The game cannot be read; `Status.problem` says why."""
    UNCONFIRMED = auto()
    """Attached, but no cube has been seen yet."""
    UNKNOWN_BUILD = auto()
    ATTACHED = auto()
    RESTARTING = auto()
    ENDED = auto()


@dataclass(frozen=True)
class Status:
    stage: Stage = Stage.WAITING
    pid: int | None = None
    passed_over: tuple[int, ...] = ()
    """Older processes of the game's name."""
    moved_build: bool = False
    simulated: bool = False
    game_folder: Path | None = None
    recording: Path | None = None
    problem: str = ""
    recording_problem: str = ""
    unsaved_ticks: int = 0
    """Ticks held only in memory, for as long as there is a `recording_problem`."""
    lost_ticks: int = 0
    """Unsaved ticks that are gone for good."""
    rescued: Path | None = None
    """Where unsaved ticks were put at the last moment, because they could not go where they belong."""
    standing_by: bool = False
    """Another companion is recording this game. This one takes over if that one ends."""

    def sentence(self) -> str:
        return self._attachment() + ("; another companion is recording it" if self.standing_by else "")

    def _attachment(self) -> str:
        if self.stage is Stage.WAITING:
            return "Waiting for EDGE to start"
        if self.stage is Stage.RESTARTING:
            return "The capture process stopped unexpectedly and is being started again"
        if self.stage in (Stage.REFUSED, Stage.ENDED):
            return self.problem or "The game has ended"
        if self.simulated:
            return "Attached to the simulated game"
        text = f"Attached to EDGE (process {self.pid}"
        text += f", the newest of {len(self.passed_over) + 1})" if self.passed_over else ")"
        if self.stage is Stage.UNCONFIRMED:
            return f"{text}; no cube seen yet, so this build is unconfirmed until you enter a level"
        if self.stage is Stage.UNKNOWN_BUILD:
            return f"{text}, but this build's cube is not recognised, so no values are shown"
        return f"{text}, a build whose addresses have moved" if self.moved_build else text


class Began(NamedTuple):
    """The rows that follow belong to a new recording."""

    description: Description


class Described(NamedTuple):
    description: Description


class Rows(NamedTuple):
    final: list[bytes]
    tentative: bytes | None
    """The newest tick as it stands. The next message confirms, corrects or withdraws it."""


class Doubted(NamedTuple):
    doubts: list[Doubt]


Message = Status | Began | Described | Rows | Doubted
