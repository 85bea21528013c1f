"""Every attempt that the window knows: the user's recordings, what is being played, and what is on show."""

import gc
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace
from psygnal import Signal

from companion.capture.messages import Stage
from companion.errors import CompanionError
from companion.judge.session import Session
from companion.recording.timeline import Timeline
from companion.runs.attempts import Attempt, Ending
from companion.runs.library import Library
from companion.runs.library.notes import change_note
from companion.ui.model.source import Source

if TYPE_CHECKING:
    from companion.ui.model.workspace import Workspace

LARGE = 500
"""Recordings, past which even looking for new ones takes a noticeable time."""
KEPT_OPEN = 6
"""Recordings that stay in memory, such as those of a ghost and of two attempts being compared."""
LONG_RECORDING = 500_000
"""Bytes, past which opening a ghost's file would hold up the window for more than a frame or so."""
FROM_THE_LIBRARY = ("path", "number", "maker", "friend", "note", "growing")


class StillOpening(Exception):
    """A ghost's recording is being opened in the background."""


class _Merged(NamedTuple):
    """How much of a session is in `current`."""

    attempts: int = 0
    last_ending: Ending | None = None


class LibraryModel:
    changed = Signal()
    """`current` is another one: recordings were read, an attempt began or ended, or the user said something of one."""
    progressed = Signal()
    wanted = Signal()
    """Somebody has asked for the recordings to be read."""
    ghost_wanted = Signal(Attempt)
    """Its recording is to be opened in the background, and handed to `take_ghost`."""
    ghost_opened = Signal()

    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.contents = Library({})
        """What was read from the disk. For bests and lists, use `current`."""
        self.loaded = False
        self.progress: tuple[int, int] | None = None
        """While it is being read: the recordings done, and their total."""
        self._current = self.contents
        self._merged: dict[tuple[Session, bool], _Merged] = {}
        """By session, and whether it is still being played."""
        self._live_outline = _Merged()
        self._opened: dict[Path, Timeline] = {}
        self._for_ghost: dict[Path, Timeline | str | None] = {}
        """Each long recording that a ghost is waiting for: None while it is being opened, or why it cannot be."""
        self._judged: Session | None = None
        workspace.attempts_changed.connect(self.changed.emit)
        workspace.status_changed.connect(self._notice_status)
        workspace.live_advanced.connect(self._notice_live)

    @property
    def current(self) -> Library:
        """With the attempts of the live game and of what is on show. One in progress is as it was when it began."""
        sources = self._sources()
        if not self._merged.keys() <= {(source.session, _is_playing(source)) for source in sources}:
            self._current, self._merged = self.contents, {}
        for source in sources:
            session, playing, attempts = source.session, _is_playing(source), source.attempts()
            merged = self._merged.get((session, playing), _Merged())
            if merged != (outline := _outline(attempts)):
                self._merged[session, playing] = outline
                self._current = self._current.including(
                    session.path,
                    session.timeline.description,
                    attempts,
                    live=source.status is not None,
                    growing=playing,
                    skip=max(merged.attempts - 1, 0),
                )
        return self._current

    @property
    def large(self) -> bool:
        return len(self.contents.recordings) > LARGE

    def up_to_date(self, entry: Attempt) -> Attempt:
        """For an attempt in progress, with its newest tick."""
        for source in self._sources() if entry.in_progress else ():
            for attempt in source.attempts()[-1:]:
                if attempt.began == entry.began:
                    return replace(attempt, **{name: getattr(entry, name) for name in FROM_THE_LIBRARY})
        return entry

    def session_holding(self, entry: Attempt) -> Session | None:
        """If the attempt is in what is live or on show, or in the recording last judged."""
        sessions = [source.session for source in self._sources()]
        if self._judged is not None and self._judged.model == self._workspace.model:
            sessions.append(self._judged)
        return next((session for session in sessions if entry.is_in(session.timeline)), None)

    def timeline_in_memory(self, entry: Attempt) -> Timeline | None:
        if (session := self.session_holding(entry)) is not None:
            return session.timeline
        opened = self._opened.get(entry.path)
        return opened if opened is not None and entry.is_in(opened) else None

    def timeline_of(self, entry: Attempt) -> Timeline:
        """Opens its file if need be. Pages use `RunnerPage.open_entries` instead, which does that in the background."""
        timeline = self.timeline_in_memory(entry)
        if timeline is None:
            self.keep_open(entry.path, timeline := entry.open())
        return timeline

    def timeline_for_ghost(self, entry: Attempt) -> Timeline:
        """For a long recording this raises `StillOpening`: ask again at `ghost_opened`."""
        if self.timeline_in_memory(entry) is not None or not _is_long(entry.path):
            return self.timeline_of(entry)
        if entry.path not in self._for_ghost:
            self._for_ghost[entry.path] = None
            self.ghost_wanted.emit(entry)
        opened = self._for_ghost[entry.path]
        if opened is None:
            raise StillOpening
        if isinstance(opened, str):
            raise CompanionError(opened)
        return opened if entry.is_in(opened) else self.timeline_of(entry)

    def take_ghost(self, path: Path, opened: Timeline | str) -> None:
        """`opened` is the recording, or why it could not be opened."""
        self._for_ghost[path] = opened
        if isinstance(opened, Timeline):
            self.keep_open(path, opened)
        self.ghost_opened.emit()

    def release_ghost_files(self) -> None:
        """Until a ghost is made they are all held, since a sum of best may need more than are otherwise kept open."""
        self._for_ghost = {path: None for path, opened in self._for_ghost.items() if opened is None}

    def keep_open(self, path: Path, timeline: Timeline) -> None:
        self._opened.pop(path, None)
        self._opened = dict([*self._opened.items(), (path, timeline)][-KEPT_OPEN:])

    def keep_judged(self, session: Session) -> None:
        self._judged = session

    def load(self) -> None:
        """Has the recordings read in the background; `changed` follows."""
        self.wanted.emit()

    def note_progress(self, done: int, total: int) -> None:
        self.progress = done, total
        self.progressed.emit()

    def take(self, contents: Library) -> None:
        self.loaded, self.progress = True, None
        if contents.outdated:  # the user struck something out while it was being read
            contents = Library(contents.recordings)
        if contents is not self.contents:
            self._use(contents)
            if self.large:
                gc.freeze()  # or each full collection would go through it all, and hold up a frame
        self.progressed.emit()

    def change_note(self, attempt: Attempt, **changes: Any) -> None:
        """Takes `struck`, `starred` or `text`."""
        change_note(attempt, **changes)
        self._use(Library(self.contents.recordings))

    def say_whose(self, entry: Attempt, friend: str | None) -> None:
        """None makes the recording the user's own."""
        self.contents.owners.say_whose([entry.maker], friend)
        self._use(Library(self.contents.recordings))

    def _use(self, contents: Library) -> None:
        self.contents = self._current = contents
        self._merged = {}
        self.changed.emit()

    def _sources(self) -> list[Source]:
        workspace = self._workspace
        return list(dict.fromkeys((workspace.game, workspace.live, workspace.source)))

    def _notice_status(self) -> None:
        if any(
            playing != _is_playing(source)
            for source in self._sources()
            for session, playing in self._merged
            if session is source.session
        ):
            self.changed.emit()

    def _notice_live(self) -> None:
        """While a recording is on show, the game's attempts still begin and end."""
        workspace = self._workspace
        if workspace.live is not workspace.source and self.loaded:
            outline = _outline(workspace.live.attempts())
            if outline != self._live_outline:
                self._live_outline = outline
                self.changed.emit()


def _is_long(path: Path) -> bool:
    try:
        return path.stat().st_size > LONG_RECORDING
    except OSError:  # opening it will say what is wrong
        return False


def _is_playing(source: Source) -> bool:
    return source.status is not None and source.status.stage not in (Stage.WAITING, Stage.REFUSED, Stage.ENDED)


def _outline(attempts: Sequence[Attempt]) -> _Merged:
    return _Merged(len(attempts), attempts[-1].ending if attempts else None)
