"""Every attempt that the window knows: the user's recordings, what is being played, and what is on show."""

import gc
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from psygnal import Signal

from companion.errors import CompanionError
from companion.judge.session import Session
from companion.runs.attempts import Attempt, Player
from companion.runs.library import Library, load_library, own_recordings
from companion.runs.standing import RecordBook
from companion.ui.discretion import without_user_name
from companion.ui.jobs import Failed, Jobs
from companion.ui.model.saves import Saves
from companion.ui.model.setting import Setting
from companion.ui.model.source import Outline
from companion.ui.model.workspace import Workspace

LARGE = 500
"""Recordings, past which Python's collecting of garbage would hold up a frame."""
KEPT_OPEN = 6
"""Recordings that stay in memory, such as those of a ghost and of the attempt being looked into."""
Opener = Callable[[Attempt], Session]


class _NotOpen(Exception):
    """Its argument is the attempt whose recording is needed."""


class _Opened(NamedTuple):
    session: Session
    is_judged: bool


class LibraryModel:
    changed = Signal()
    """`book` is another one: recordings were read, an attempt began or ended, or the user chose or said something."""

    def __init__(self, workspace: Workspace, jobs: Jobs, saves: Saves, all_prisms: Setting[bool]) -> None:
        self._workspace, self._jobs, self._saves, self._all_prisms = workspace, jobs, saves, all_prisms
        self.loaded = False
        self.demo_history: list[Path] = []
        self._stored = self._current = Library({})
        self._merged: dict[Session, Outline] = {}
        """How much of each open session is in `_current`."""
        self._opened: list[_Opened] = []
        self._read_again = False
        for signal in (workspace.attempts_changed, workspace.levels_changed, saves.changed, all_prisms.changed):
            signal.connect(self.changed.emit)
        workspace.model_changed.connect(lambda: self._opened.clear())

    @property
    def book(self) -> RecordBook:
        """With the attempts of the live game and of what is on show. One in progress is as it was when it began."""
        sources = self._workspace.sources
        if not self._merged.keys() <= {source.session for source in sources}:
            self._current, self._merged = self._stored, {}
        for source in sources:
            session, merged = source.session, self._merged.get(source.session, Outline())
            if merged != (outline := source.outline()):
                self._merged[session] = outline
                self._current = self._current.including(
                    session.path,
                    session.timeline.description,
                    source.attempts(),
                    live=source.status is not None,
                    growing=outline.is_playing,
                    skip=max(merged.attempts - 1, 0),
                )
        saves = {Player(): self._saves.save, Player(simulated=True): self._saves.made_up}
        return RecordBook(self._current, self._workspace.levels, saves, self._all_prisms.value)

    @property
    def note(self) -> str:
        """Why the list of attempts, and so the bests, may not be whole."""
        unreadable = self._stored.unreadable
        if not unreadable:
            return without_user_name(" ".join(self._stored.problems))
        left_out = f"{len(unreadable):,} recordings are left out. The first:"
        return f"{left_out if unreadable[1:] else 'One recording is left out.'} {without_user_name(unreadable[0])}"

    def load(self) -> None:
        """Looks for new recordings and saves in the background; `changed` follows."""
        self._read_again = self._jobs.is_busy(self)
        if not self._read_again:
            more, earlier = self.demo_history, self._stored
            self._saves.search(self._jobs, self._workspace.levels)
            self._jobs.run(
                lambda progress: load_library([*own_recordings(), *more], progress, earlier),
                self.take,
                title="" if self.loaded else "Reading your recordings…",
                kind=self,
            )

    def take(self, stored: Library) -> None:
        if stored.outdated:  # the user has said something more since it was read
            stored = Library(stored.recordings)
        if stored is not self._stored or not self.loaded:
            self.loaded = True
            self._stored = self._current = stored
            self._merged = {}
            if len(stored.recordings) > LARGE:
                gc.freeze()
            self.changed.emit()
        if self._read_again:
            self.load()

    def read_notes_again(self) -> None:
        """After the user has said something of an attempt or an owner."""
        self.take(self._stored)

    def with_ticks(
        self, work: Callable[[Opener], object], kind: object, failed: Failed | None = None, *, judged: bool = False
    ) -> None:
        """Does work that needs the recordings of attempts: at once if they are in memory.

        Otherwise it is broken off, and begun again when the one that it asked for has been opened in the background.
        A later call of the same kind takes the place of this one. Only with `judged` may the work ask for verdicts.
        """
        model = self._workspace.model
        held: list[Session] = []  # a sum of best may need more recordings than are kept open
        problems: dict[Path, str] = {}

        def session_of(attempt: Attempt) -> Session:
            kept = [each.session for each in self._opened if each.is_judged or not judged]
            for session in (*(source.session for source in self._workspace.sources), *held, *kept):
                if attempt.is_in(session.timeline):
                    return session
            if attempt.path in problems:
                raise CompanionError(problems[attempt.path])
            raise _NotOpen(attempt)

        def open_first(attempt: Attempt) -> None:
            def keep(session: Session) -> None:
                held.append(session)
                self._opened = [*self._opened, _Opened(session, judged)][-KEPT_OPEN:]
                begin()

            def give_up(problem: str) -> None:
                problems[attempt.path] = problem
                begin()

            self._jobs.run(
                lambda _: Session(attempt.open(), model, attempt.path, lazily=not judged), keep, give_up, kind=kind
            )

        def begin() -> None:
            try:
                work(session_of)
            except _NotOpen as missing:
                open_first(*missing.args)
            except CompanionError as error:
                (failed or self._jobs.report)(without_user_name(str(error)))

        self._jobs.cancel(kind)
        begin()
