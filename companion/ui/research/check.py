"""The guided check, as the Rules page's to-do list."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QApplication

from companion.export.formats import export_to_post
from companion.files import whole_or_nothing
from companion.judge.session import Session
from companion.level.catalogue import Levels
from companion.recording.timeline import Timeline, joined
from companion.research.check_report import check
from companion.ui import dialogs, theme
from companion.ui.panel import Context, Panel
from companion.ui.widgets import Cell, Column, Flow, Table, button, column, label

INTRODUCTION = (
    "Nobody has yet held these rules against the real game. Do these things in any levels and any order. "
    "A report of any part of the list is worth having."
)
REPORTS = "Markdown (*.md)"


class Check(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.table = Table([Column("Task"), Column("Seen"), Column("How, or what it showed", stretch=True)], lines=3)
        hint = "Saves the report, and beside it a small recording. Neither holds your name."
        self.save = button("Save report and recording…", dialogs.reporting(self, self._save), hint, primary=True)
        self.copy = button("Copy report", self._copy, "As Markdown, ready to paste into the wiki.")
        self.note = label(INTRODUCTION, faint=True, wrap=True)
        self.setLayout(column(self.note, self.table, Flow(self.save, self.copy), margin=theme.GAP, grow=self.table))
        self.follow(self._list, context.surveyor.changed)

    def _list(self) -> None:
        surveyor, colours, rows = self.context.surveyor, theme.current(), []
        for each in surveyor.latest.tasks if surveyor.latest else ():
            # A green tick is for a rule that was tried and held. One that was only seen gets a plain one.
            tone = colours.warning if each.record.failed else colours.good if each.done and each.record.held else None
            seen = each.so_far + (", differs" if each.record.failed else "")
            words = each.showed if each.done else f"{each.task.how} {each.showed}"
            mark = "check" if each.done else "dot"
            rows.append((Cell(each.task.title, bold=True), Cell(seen, colour=tone or colours.faint, icon=mark), words))
        self.table.show_rows(rows)
        for widget in (self.save, self.copy):
            widget.setEnabled(surveyor.files is None and bool(surveyor.latest and surveyor.latest.evidence.ticks))

    def _copy(self) -> None:
        def copied(report: str) -> None:
            QApplication.clipboard().setText(report)
            self.note.setText("The report is on the clipboard.")

        self._in_background(lambda timeline, levels: check(timeline, levels).report, copied)

    def _save(self) -> None:
        if path := self.context.documents.ask_where_to_save("Save the report", "edge-rules-check", [REPORTS]):
            self._in_background(lambda timeline, levels: _save(timeline, levels, path), self.note.setText)

    def _in_background(self, work: Callable[[Timeline, Levels], str], done: Callable[[str], None]) -> None:
        parts, levels = self.context.surveyor.recordings(), self.workspace.levels
        self.context.jobs.run(
            "Writing the report…",
            lambda _: work(joined([each.open() for each in parts]), levels),
            done,
            self.note.setText,
        )


def _save(timeline: Timeline, levels: Levels, path: Path) -> str:
    report, ticks = check(timeline, levels)
    # The dialog asked only about the report, so the recording takes a name that is free.
    recording, number = path.with_suffix(".edgerec"), 1
    while recording.exists():
        recording = path.with_name(f"{path.stem}-{(number := number + 1)}.edgerec")
    export_to_post(Session(timeline, lazily=True), recording, ticks.start, ticks.stop)
    with whole_or_nothing(path, overwrite=True) as scratch:
        scratch.write_text(report, "utf-8")
    return f"Saved {path.name} and {recording.name}. Please post both on the EDGE wiki or in an issue."
