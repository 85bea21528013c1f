"""What the pages about attempts share: the choice of level, and opening an attempt's recording."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QShowEvent

from companion.judge.session import Session
from companion.level.catalogue import published_levels
from companion.recording.timeline import Timeline
from companion.runs.attempts import Attempt
from companion.runs.history import History
from companion.text import counted
from companion.times import game_time
from companion.ui import theme
from companion.ui.jobs import Job, Progress
from companion.ui.model.status import library_note
from companion.ui.panel import Context, Panel
from companion.ui.widgets import Badge, Line, Split, Tile, choice, refill, tooltip

NOTHING_YET = "Play a level, or the demo, and your attempts appear here."
LOOK_LATER = 1000
"""Milliseconds."""
LEAST_HEIGHT = 170
"""Of a table or a picture, in pixels."""


class FillingSplit(Split):
    """It takes the room that the page has, and makes the page scroll only when its parts can shrink no further."""

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()


class RunnerPage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.selection = self.workspace.selection
        self._level_ids: list[int | None] = []
        self._opening: Job | None = None
        self.level_box = choice([], lambda number: self.selection.choose_level(self._level_ids[number]), "The level")
        self.level_box.setMaxVisibleItems(24)
        self.level_box.setPlaceholderText("No levels yet")
        self.note, self.badge = Line(faint=True), Badge()
        self.follow(self._list_levels, self.selection.changed, self.workspace.levels_changed)
        self.follow(self._show_note, self.workspace.library.progressed)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.selection.catch_up()
            if self.workspace.library.large:  # the page comes first
                QTimer.singleShot(LOOK_LATER, self, self.workspace.library.load)
            else:
                self.workspace.library.load()
        super().showEvent(event)

    def mark_simulated(self, history: History) -> None:
        self.badge.show_text("Simulated" * history.simulated, theme.current().warning)

    def show_time(self, tile: Tile, ticks: int | None, note: str) -> None:
        tile.show_value("–" if ticks is None else game_time(ticks), note)

    def open_entries(
        self,
        entries: Sequence[Attempt],
        done: Callable[[list[Timeline]], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Gives the attempts' recordings: at once if they are in memory. A later call takes the place of this one."""
        library = self.workspace.library
        if self._opening:
            self._opening.cancel()
        known = [library.timeline_in_memory(entry) for entry in entries]

        def work(_: Progress) -> list[Timeline]:
            opened: list[Timeline] = []
            for entry, timeline in zip(entries, known, strict=True):
                held = [each for each in (timeline, *opened) if each is not None and entry.is_in(each)]
                opened.append(held[0] if held else entry.open())
            return opened

        def keep(timelines: list[Timeline]) -> None:
            for entry, before, timeline in zip(entries, known, timelines, strict=True):
                if before is None:
                    library.keep_open(entry.path, timeline)
            done(timelines)

        if None in known:
            self._opening = self.context.jobs.run("", work, keep, failed)
        else:
            done([each for each in known if each is not None])

    def open_session(
        self, entry: Attempt, done: Callable[[Session], object], failed: Callable[[str], object] | None = None
    ) -> Job | None:
        """Gives the attempt's recording with its verdicts. There is a job only if it is not in memory."""
        library, model = self.workspace.library, self.workspace.model
        if (session := library.session_holding(entry)) is not None:
            done(session)
            return None

        def keep(opened: Session) -> None:
            library.keep_judged(opened)
            done(opened)

        return self.context.jobs.run("", lambda _: Session(entry.open(), model, entry.path), keep, failed)

    def replay(self, entry: Attempt, index: int | None = None) -> None:
        """From its start, or from the tick of that index."""
        at = entry.start if index is None else max(index, entry.start)
        self.open_session(entry, lambda session: self.context.replay(session, at))

    def _list_levels(self) -> None:
        levels, known = self.workspace.levels, self.workspace.library.current.levels
        self._level_ids = [each for each in published_levels() if each in known]
        self._level_ids += sorted(known.keys() - published_levels().keys(), key=lambda each: each or 0)
        names = [f"{levels.info(each).name[:40]}  ({counted(len(known[each]), 'attempt')})" for each in self._level_ids]
        refill(self.level_box, names, self._level_ids.index(self.selection.level_id) if names else -1)

    def _show_note(self) -> None:
        note = library_note(self.workspace)
        self.note.show_text(note)
        self.note.setToolTip(tooltip(note))
