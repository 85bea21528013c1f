"""The guided check, in a window of its own so that it can stand beside the game."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QGridLayout

from companion.export.formats import export_to_post
from companion.files import whole_or_nothing
from companion.judge.session import Session
from companion.research.check_report import check_report, stretch_to_attach
from companion.research.checklist import Task, checklist
from companion.research.joined_play import JoinedPlay
from companion.times import TICKS_PER_SECOND
from companion.ui import dialogs, icons, theme
from companion.ui.panel import Context, Panel
from companion.ui.widgets import STRETCH, Badge, Flow, button, card, column, fitting, label, row, scrolling, tint

INTRODUCTION = (
    "Nobody has yet held these rules against the real game. Play any levels, and do each of these things in any "
    "order: it is ticked off as soon as it has been seen often enough."
)
REPORTS = "Markdown (*.md)"
LOOKS_PER_RECORDING = 300
"""Each look goes through the whole recording, so in a long one they come less often than once a second."""


class _Entry:
    def __init__(self, task: Task, grid: QGridLayout, line: int) -> None:
        self.mark, self.progress = label(), Badge()
        self.title, self.text = label(task.title, bold=True), label(scale=theme.SMALL, faint=True, wrap=True)
        words = column(row(self.title, STRETCH, self.progress), self.text)
        words.setSpacing(0)
        grid.addWidget(self.mark, line, 0, Qt.AlignmentFlag.AlignTop)
        grid.addLayout(words, line, 1)

    def show_task(self, task: Task) -> None:
        colours = theme.current()
        colour = colours.warning if task.surprising else colours.good if task.done else colours.faint
        shape = "check" if task.done else "dot"
        self.mark.setPixmap(icons.icon(shape, colour).pixmap(theme.ICON))
        self.progress.show_text(task.progress + ", and differs" * task.surprising, colour)
        self.text.setText(task.showed if task.done else f"{task.how} {task.showed}".strip())
        tint(self.text, colours.text if task.done else colours.faint)


class Check(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.setParent(context.window, Qt.WindowType.Window)
        self.setWindowTitle("Check the rules")
        self._play = JoinedPlay()
        self.tasks, self._looked_at = checklist(self._session()), 0
        grid = QGridLayout()
        grid.setContentsMargins(theme.GAP, theme.GAP, theme.GAP, theme.GAP)
        grid.setSpacing(theme.GAP)
        grid.setColumnStretch(1, 1)
        self.entries = [_Entry(task, grid, line) for line, task in enumerate(self.tasks)]
        self.summary, self.simulated = label(scale=theme.HEADING, bold=True), Badge()
        hint = "Saves the report, and beside it a small recording. Neither holds your name."
        self.save = button("Save report and recording…", dialogs.reporting(self, self._save), hint, primary=True)
        self.copy = button("Copy report", self._copy, "As Markdown, ready to paste into the wiki.")
        self.note = label(faint=True, wrap=True)
        tasks = card("", scrolling(column(grid, STRETCH)))
        heading = row(self.summary, STRETCH, self.simulated)
        parts = (heading, label(INTRODUCTION, faint=True, wrap=True), tasks, Flow(self.save, self.copy), self.note)
        self.setLayout(column(*parts, margin=theme.MARGIN, grow=tasks))
        self.resize(fitting(self, 640, 800))
        self.follow(self._look, self.workspace.verdicts_changed, self.workspace.attempts_changed)
        self.follow(self._keep_up, self.workspace.ticks_added)
        self.workspace.live_advanced.connect(self._note_the_game)  # `follow` would rest while this is hidden

    def _note_the_game(self) -> None:
        self._play.note(self.workspace.game.session)

    def _session(self) -> Session:
        """The recording on show, or all that the game has played since the check was first opened."""
        workspace = self.workspace
        return self._play.session(workspace.session) if workspace.source is workspace.game else workspace.session

    def _keep_up(self) -> None:
        length = len(self.workspace.session)
        if length >= self._looked_at + max(TICKS_PER_SECOND, length // LOOKS_PER_RECORDING):
            self._look()

    def _look(self) -> None:
        session = self._session()
        self.tasks, self._looked_at = checklist(session), len(self.workspace.session)
        for entry, task in zip(self.entries, self.tasks, strict=True):
            entry.show_task(task)
        done = sum(task.done for task in self.tasks)
        self.summary.setText(f"{done} of {len(self.tasks)} done" if len(session) else "Start EDGE and enter a level")
        self.simulated.show_text("Simulated" * session.timeline.description.simulated, theme.current().warning)
        self.save.setEnabled(bool(len(session)))
        self.copy.setEnabled(bool(len(session)))
        self.note.setText("You need not finish the list: a report of any part of it is worth having.")

    def _copy(self) -> None:
        def copied(report: str) -> None:
            QApplication.clipboard().setText(report)
            self.note.setText("The report is on the clipboard.")

        self._in_background(check_report, copied)

    def _save(self) -> None:
        if path := self.context.documents.ask_where_to_save("Save the report", "edge-rules-check", [REPORTS]):
            self._in_background(lambda session: _save(session, path), self.note.setText)

    def _in_background(self, work: Callable[[Session], str], done: Callable[[str], None]) -> None:
        """The work gets a copy of the play, judged by the published rules."""
        copy = self._session().timeline.copier()
        self.context.jobs.run("Writing the report…", lambda _: work(Session(copy())), done, self.note.setText)


def _save(session: Session, path: Path) -> str:
    report = check_report(session)
    # The dialog asked only about the report, so the recording takes a name that is free.
    recording, number = path.with_suffix(".edgerec"), 1
    while recording.exists():
        recording = path.with_name(f"{path.stem}-{(number := number + 1)}.edgerec")
    ticks = stretch_to_attach(checklist(session), len(session))
    export_to_post(session, recording, ticks.start, ticks.stop)
    with whole_or_nothing(path, overwrite=True) as scratch:
        scratch.write_text(report, "utf-8")
    return f"Saved {path.name} and {recording.name}. Please post both on the EDGE wiki or in an issue."
