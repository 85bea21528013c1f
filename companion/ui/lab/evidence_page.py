"""What recordings say about the constants."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QSplitter

from companion.evidence import evidence
from companion.evidence.evidence import Evidence
from companion.evidence.gather import NamedRecording, gather
from companion.files import whole_or_nothing
from companion.runs.library import own_recordings
from companion.ui import dialogs
from companion.ui.dialogs import reporting
from companion.ui.panel import Context, Panel
from companion.ui.widgets import STRETCH, Table, button, column, label, row

INTRODUCTION = (
    "Two of the cube's constants are guesses. Every rolling tick narrows the values that they can have. "
    "Choose which recordings to examine."
)


class EvidencePage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace
        self.found: Evidence | None = None
        self.summary = label(INTRODUCTION, wrap=True)
        self.constants = Table(evidence.CONSTANT_HEADINGS, [1, 3])
        self.behaviours = Table(evidence.BEHAVIOUR_HEADINGS, lines=2)
        self.unexplained = Table(("Recording", "Tick", "Ticks that no value explains"), [1])
        self.this_run = button("This run", reporting(self, self._examine_this_run))
        sources = (
            self.this_run,
            button("All my recordings", reporting(self, lambda: self.examine(own_recordings(), strict=False))),
            button("Choose files…", reporting(self, lambda: self.examine(dialogs.ask_for_recordings(self)))),
        )
        self.copy = button("Copy as Markdown", self._copy, "Ready to paste into the wiki")
        self.try_best = button("Try the best fit", reporting(self, self._try_best), "Predict with these constants")
        self._results = (self.copy, self.try_best, button("Save the best fit…", reporting(self, self._save_best)))
        right = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        right.addWidget(self.behaviours)
        right.addWidget(self.unexplained)
        both = QSplitter(childrenCollapsible=False)
        both.addWidget(self.constants)
        both.addWidget(right)
        both.setSizes([640, 640])
        buttons = row(label("Examine"), *sources, STRETCH, *self._results)
        self.setLayout(column(buttons, self.summary, both, grow=both))
        self.follow(self.refresh, workspace.ticks_added)

    def refresh(self) -> None:
        self.this_run.setEnabled(bool(len(self.workspace.timeline)))
        for widget in self._results:
            widget.setEnabled(self.found is not None)

    def examine(self, paths: Sequence[Path], *, strict: bool = True) -> None:
        if paths or not strict:
            self._gather([NamedRecording.of_file(path) for path in paths], skip_unreadable=not strict)

    def _examine_this_run(self) -> None:
        timeline = self.workspace.timeline
        self._gather([NamedRecording("this run", lambda: timeline)], skip_unreadable=False)

    def _gather(self, recordings: list[NamedRecording], *, skip_unreadable: bool) -> None:
        work = partial(gather, recordings, skip_unreadable=skip_unreadable)
        self.context.jobs.run("Examining the recordings…", lambda progress: work(progress=progress), self._show)

    def _show(self, found: Evidence) -> None:
        self.found = found
        skipped = f"{len(found.unreadable)} could not be read." if found.unreadable else ""
        self.summary.setText(" ".join(filter(None, (found.summary, found.caveat, skipped))))
        self.constants.show_rows(found.constant_rows())
        self.behaviours.show_rows(found.behaviour_rows())
        self.unexplained.empty = "The best-fitting constants explain every tick."
        self.unexplained.show_rows(found.unexplained_rows())
        self.refresh()

    def _copy(self) -> None:
        if self.found:
            QApplication.clipboard().setText(self.found.markdown())

    def _try_best(self) -> None:
        if self.found and self.found.model():
            self.workspace.use_constants(self.found.best, "the best fit")

    def _save_best(self) -> None:
        path = dialogs.ask_where_to_save(self, "Save the best fit", "best-fit.toml", [dialogs.MODELS])
        if path and self.found:
            with whole_or_nothing(path, overwrite=True) as scratch:
                scratch.write_text(self.found.model(), "utf-8")
