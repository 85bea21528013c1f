"""Keeping "what the game has shown" up to date, off the window's thread, for as long as anything shows it."""

import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from psygnal import Signal
from PySide6.QtCore import QTimer

from companion.judge.session import Session
from companion.research.evidence.gathering import NamedRecording
from companion.research.survey import Shown, Survey, Weight, survey
from companion.sim.model import Model
from companion.ui.jobs import Jobs
from companion.ui.model.edits import use_edited
from companion.ui.model.workspace import Workspace

LIVE_SHARE = 0.02
"""While ticks keep coming, going through them all again may take at most this share of the time."""
LEAST_PAUSE = 1.0
TAKING_UP = "From now on, simulate by the constants, alternatives and timings that fit this game best (U)."
TAKEN_UP = "what the simulated game showed"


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
        self._not_before = 0.0
        self._before_the_demos: tuple[Model, str] | None = None
        self._later = QTimer(jobs, singleShot=True)
        self._later.timeout.connect(lambda: self.changed.emit())
        workspace.live_advanced.connect(self._note_the_game)
        workspace.source_changed.connect(self._begin_anew)
        for signal in (workspace.model_changed, workspace.levels_changed):
            signal.connect(self._hurry)

    def examine(self, files: Sequence[Path] | None) -> None:
        self.files = files
        self._hurry()

    def refresh(self) -> None:
        workspace = self._workspace
        wanted = (workspace.session, workspace.session.final_length) if self.files is None else self.files
        if wanted == self._surveyed or self._jobs.is_busy(self):
            return
        if (wait := self._not_before - time.monotonic()) > 0:
            self._later.start(round(1000 * wait) + 1)
            return
        self._surveyed, recordings = wanted, self.recordings()
        title = "" if self.files is None else "Examining the recordings…"
        work = partial(survey, recordings, workspace.levels, workspace.model)
        self._jobs.run(work, partial(self._take, recordings, time.monotonic()), title=title, kind=self)

    def recordings(self) -> list[NamedRecording]:
        """Of the live game, all that it has played since the window opened, however often it was restarted."""
        workspace = self._workspace
        if self.files is not None:
            return [NamedRecording.of_file(path) for path in self.files]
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

    def take_up(self) -> None:
        """What a simulated game showed is used only while one is on show, and is not kept."""
        if self.latest and self.has_a_better_model:
            evidence, workspace = self.latest.evidence, self._workspace
            if evidence.simulated:
                self._before_the_demos = self._before_the_demos or (workspace.model, workspace.model_name)
                workspace.use_model(evidence.possible_best(), TAKEN_UP)
            else:
                use_edited(workspace, evidence.possible_best())

    def _take(self, recordings: list[NamedRecording], began: float, result: Survey) -> None:
        self.latest, self._on_show = result, recordings[-1] if self.files is None else None
        self._not_before = time.monotonic() + max((time.monotonic() - began) / LIVE_SHARE, LEAST_PAUSE)
        self.changed.emit()

    def _hurry(self) -> None:
        self._jobs.cancel(self)
        self.latest = self._surveyed = None  # what was found by another model must not pass for this one's
        self._not_before = 0.0
        self.changed.emit()

    def _begin_anew(self) -> None:
        if self._before_the_demos and not self._workspace.timeline.description.simulated:
            self._workspace.use_model(*self._before_the_demos)
            self._before_the_demos = None
        if self.files is None:
            self.examine(None)

    def _note_the_game(self) -> None:
        session = self._workspace.game.session
        if len(session) and session not in self._earlier_play[-1:]:
            self._earlier_play.append(session)
