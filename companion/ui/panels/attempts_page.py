"""The library: every attempt by level, with the bests, and where the chosen one's ticks went."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter

from companion.errors import CompanionError
from companion.judge.session import Session
from companion.runs import summaries
from companion.runs.entry import Entry
from companion.runs.library import LevelAttempts
from companion.ui.dialogs import reporting
from companion.ui.model.ghosts import Rival
from companion.ui.model.status import library_note
from companion.ui.panel import Context, Panel
from companion.ui.panels.budget_view import BudgetView
from companion.ui.widgets import Line, Table, button, column, holding, label, row

ON_SHOW = Path()
"""Stands for the session that the window is showing, which may have no file."""


class AttemptsPage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace
        self._by_level: dict[int | None, list[Entry]] = {}
        self._level_ids: list[int | None] = []
        self._entries: list[Entry] = []
        self._chosen: Entry | None = None
        self._opened: Session | None = None
        self._budgeted: Entry | None = None
        self._filling = False
        self.levels = Table(("Level", "Attempts"), [1], empty="Play a level, or the demo, and it appears here.")
        self.attempts = Table(summaries.HEADINGS, [2, 5, 6, 7, 8])
        self.note, self.records, self.budget = label(wrap=True), Line(bold=True), BudgetView()
        self.levels.current_changed.connect(self._show_level)
        self.attempts.current_changed.connect(self._choose)
        watch = reporting(self, lambda: self._replay(None))
        self.attempts.opened.connect(lambda _: watch())
        self.budget.jump.connect(lambda index: reporting(self, lambda: self._replay(index))())
        self.ghost_button = button("Use as ghost", reporting(self, self._use_as_ghost), "Then replay or play another")
        self.buttons = (button("Replay", watch), self.ghost_button)

        upper = QSplitter(childrenCollapsible=False)
        upper.addWidget(self.levels)
        upper.addWidget(holding(column(row(self.records, *self.buttons, grow=self.records), self.attempts)))
        upper.setStretchFactor(1, 1)
        upper.setSizes([230, 900])
        both = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=10)
        both.addWidget(upper)
        both.addWidget(self.budget)
        both.setSizes([400, 400])
        self.setLayout(column(self.note, both, grow=both))
        self.follow(self._show_note, workspace.library.progressed)
        self.follow(self._forget_sessions, workspace.verdicts_changed)
        self.follow(
            self.refresh,
            workspace.attempts_changed,
            workspace.verdicts_changed,
            workspace.library.changed,
            workspace.levels_changed,
        )

    def showEvent(self, event: QShowEvent) -> None:
        self.workspace.library.load()
        super().showEvent(event)

    def _show_note(self) -> None:
        self.note.setText(library_note(self.workspace))
        self.note.setVisible(bool(self.note.text()))

    def _forget_sessions(self) -> None:
        self._opened = self._budgeted = None

    def refresh(self) -> None:
        workspace = self.workspace
        own = workspace.source.attempts()
        entries = [*workspace.library.earlier_entries(), *(Entry(ON_SHOW, attempt) for attempt in own)]
        self._by_level = {}
        for entry in sorted(entries, key=lambda entry: -entry.attempt.began):
            self._by_level.setdefault(entry.attempt.level_id, []).append(entry)
        self._level_ids = list(self._by_level)

        wanted = self._chosen and next((each for each in entries if _same(each, self._chosen)), None)
        if wanted is None and own:
            finished = [each for each in own if each.ending != "unfinished"]
            current = (finished or own)[-1] if workspace.viewport.following else workspace.attempt or own[-1]
            wanted = Entry(ON_SHOW, current)
        self._filling = True
        self.levels.show_lazily(
            len(self._level_ids),
            lambda n: (workspace.levels.info(self._level_ids[n]).name, len(self._by_level[self._level_ids[n]])),
            grown=True,
        )
        level = self._level_ids.index(wanted.attempt.level_id) if wanted else 0
        self.levels.select(level)
        self._filling = False
        self._show_level(level, wanted)

    def _show_level(self, number: int, wanted: Entry | None = None) -> None:
        if self._filling:
            return
        known = 0 <= number < len(self._level_ids)
        entries = self._by_level[self._level_ids[number]] if known else []
        levels, same = self.workspace.levels, len(entries) == len(self._entries) and wanted is not None
        self._entries, self._filling = entries, True
        own = [each for each in entries if each.path != ON_SHOW or self.workspace.library.showing_own]
        visitors = len(entries) - len(own)
        history = LevelAttempts(own[0].attempt.level_id if own else None, own).history()
        notes = [f"{summaries.counted(len(own), 'attempt')}; {summaries.best_times(history)}"] * bool(own) + [
            f"{visitors} from the open file, not counted as yours"
        ] * bool(visitors)
        self.records.show_text("; ".join(notes))
        self.attempts.show_lazily(len(entries), lambda n: summaries.cells(entries[n], levels), grown=same)
        chosen = entries.index(wanted) if wanted in entries else 0
        if self.attempts.current != chosen:
            self.attempts.select(chosen)
        self._filling = False
        self._choose(chosen)

    def _choose(self, number: int) -> None:
        entry = self._entries[number] if 0 <= number < len(self._entries) else None
        for widget in self.buttons:
            widget.setEnabled(entry is not None)
        if self._filling or entry == self._budgeted:
            return
        self._chosen = self._budgeted = entry
        self.budget.clear()
        try:
            if entry:
                self.budget.show_attempt(self._session(entry), entry.attempt)
        except CompanionError as error:
            self.budget.uses.empty = str(error)

    def _session(self, entry: Entry) -> Session:
        workspace, opened = self.workspace, self._opened
        if entry.path == ON_SHOW:
            return workspace.session
        if opened is None or opened.path != entry.path or len(opened) < entry.attempt.stop:
            opened = self._opened = Session.open(entry.path, workspace.constants)
        if len(opened) < entry.attempt.stop:
            raise CompanionError(f"{entry.path.name} has changed since it was listed.")
        return opened

    def _replay(self, index: int | None) -> None:
        if self._chosen:
            session, start = self._session(self._chosen), self._chosen.attempt.start
            if session is not self.workspace.session:
                self._chosen = self._chosen._replace(path=ON_SHOW)
            self.context.replay(session, start if index is None else index)

    def _use_as_ghost(self) -> None:
        if self._chosen:
            attempt = self._chosen.attempt
            cells = summaries.cells(self._chosen, self.workspace.levels)
            name = f"{cells[2] or cells[1]} of {cells[0]}"
            self.workspace.ghosts.race_against(Rival(name, self._session(self._chosen).timeline, [attempt]))
            self.records.show_text(f"The ghost is now your {name}. Replay or play another attempt to race it.")


def _same(one: Entry, other: Entry) -> bool:
    return one.path == other.path and one.attempt.began == other.attempt.began
