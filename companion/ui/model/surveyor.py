"""Keeping "what the game has shown" up to date, off the window's thread, for as long as anything shows it."""

import time
from collections.abc import Sequence
from pathlib import Path

from psygnal import Signal
from PySide6.QtCore import QTimer

from companion.errors import CompanionError
from companion.judge.session import Session
from companion.recording.timeline import Progress
from companion.research.evidence.gathering import NamedRecording
from companion.research.survey import Shown, Survey, Weight, survey
from companion.sim.constants import title
from companion.sim.model import Model
from companion.sim.rules import RULES
from companion.text import counted
from companion.ui.jobs import Jobs
from companion.ui.model.edits import use_shown
from companion.ui.model.workspace import Workspace

LISTING_SHARE, GLANCING_SHARE = 0.05, 0.004
"""While ticks keep coming, going through them all again may take at most these shares of the time."""
LEAST_PAUSE = 1.0
LONGEST_GLANCE = 36_000
"""Ticks: twenty minutes. Longer play takes seconds to go through, so that waits until the list is on show."""
TAKING_UP = "From now on, simulate by the constants, alternatives and timings that fit this game best (U)."


class Surveyor:
    changed = Signal()
    """`latest` is another one, or `refresh` has work to do."""

    def __init__(self, workspace: Workspace, jobs: Jobs) -> None:
        self._workspace, self._jobs = workspace, jobs
        self.latest: Survey | None = None
        self.files: Sequence[Path] | None = None
        """The recordings to examine, or None for what is on show."""
        self._earlier_play: list[Session] = []
        """The game's sessions since the window opened. The last may still grow."""
        self._on_show: NamedRecording | None = None
        self._surveyed: object = None
        self._ended = self._cost = 0.0
        """When the last survey ended, and the seconds of work that it took."""
        self._later = QTimer(jobs, singleShot=True)
        self._later.timeout.connect(lambda: self.changed.emit())
        workspace.live_advanced.connect(self._note_the_game)
        workspace.source_changed.connect(self._begin_anew)
        for signal in (workspace.model_changed, workspace.levels_changed):
            signal.connect(self._hurry)

    def examine(self, files: Sequence[Path] | None) -> None:
        self.files = files
        self._hurry()

    def glance(self) -> None:
        """For when only the number of findings is on show. It lets other work, such as opening a file, go first."""
        if len(self._workspace.session) <= LONGEST_GLANCE and not self._jobs.running:
            self.refresh(GLANCING_SHARE)

    def refresh(self, share: float = LISTING_SHARE) -> None:
        workspace = self._workspace
        wanted = (workspace.session, workspace.session.final_length) if self.files is None else self.files
        if wanted == self._surveyed or self._jobs.is_busy(self):
            return
        if (wait := self._ended + max(self._cost / share, LEAST_PAUSE) - time.monotonic()) > 0:
            self._later.start(round(1000 * wait) + 1)
            return
        self._surveyed, recordings = wanted, self.recordings()
        levels, model = workspace.levels, workspace.model

        def work(progress: Progress) -> tuple[Survey, float]:
            began = time.thread_time()
            return survey(recordings, levels, model, progress), time.thread_time() - began

        def take(result: tuple[Survey, float]) -> None:
            (self.latest, self._cost), self._ended = result, time.monotonic()
            self._on_show = recordings[-1] if self.files is None else None
            if self.latest.evidence.ticks and not self.latest.evidence.simulated:
                self._drop_what_was_simulated()
            self.changed.emit()

        self._jobs.run(work, take, title="" if self.files is None else "Examining the recordings…", kind=self)

    def recordings(self) -> list[NamedRecording]:
        """Of the live game, all that it has played since the window opened, however often it was restarted."""
        workspace = self._workspace
        if self.files is not None:
            return list(map(NamedRecording.of_file, self.files))
        earlier = self._earlier_play if workspace.source is workspace.game else []
        sessions = [*(each for each in earlier if each is not workspace.session), workspace.session]
        return [NamedRecording(each.path.name if each.path else "live", each.timeline.copier()) for each in sessions]

    def is_on_show(self, recording: NamedRecording) -> bool:
        return recording is self._on_show or (
            recording.path is not None and recording.path == self._workspace.session.path
        )

    @property
    def has_a_better_model(self) -> bool:
        return self.latest is not None and self.latest.evidence.best != self._workspace.model

    @property
    def findings(self) -> list[Shown]:
        return [each for each in self.latest.shown if each.weight < Weight.UNMODELLED] if self.latest else []

    def take_up(self) -> str:
        """Says what has changed."""
        if not (self.latest and self.has_a_better_model):
            raise CompanionError("Nothing has been found to take up. Rules lists what the game has shown.")
        evidence, workspace = self.latest.evidence, self._workspace
        changes = _changes(workspace.model, evidence.best)
        use_shown(workspace, evidence.possible_best(), simulated=evidence.simulated)
        return f"Taken up. {changes}"

    def _hurry(self) -> None:
        self._jobs.cancel(self)
        self.latest = self._surveyed = None  # what was found by another model must not pass for this one's
        self._ended = self._cost = 0.0
        self.changed.emit()

    def _begin_anew(self) -> None:
        if not self._workspace.timeline.description.simulated:
            self._drop_what_was_simulated()
        if self.files is None:
            self.examine(None)

    def _drop_what_was_simulated(self) -> None:
        if self._workspace.model != self._workspace.own_model:
            self._workspace.use_model(self._workspace.own_model, self._workspace.own_name)

    def _note_the_game(self) -> None:
        session = self._workspace.game.session
        if len(session) and session not in self._earlier_play[-1:]:
            self._earlier_play.append(session)


def timings(model: Model) -> list[str]:
    """A sentence for each."""
    blocks, ticks = (", ".join(map(str, each)) for each in zip(*model.drops, strict=True))
    return [
        f"Drops of {blocks} blocks take {ticks} ticks.",
        f"Resizing takes {counted(model.resize_ticks, 'tick')}.",
        f"Platforms run {counted(model.platform_delay, 'tick')} late.",
    ]


def _changes(before: Model, after: Model) -> str:
    def sentences(model: Model) -> list[str]:
        constants = [f"{title(name).capitalize()} is {value}." for name, value in model.constants.by_name().items()]
        return [*constants, *(f"{model.statement(rule)}." for rule in RULES.values()), *timings(model)]

    return " ".join(new for old, new in zip(sentences(before), sentences(after), strict=True) if new != old)
