"""What recordings say about the constants, the rules and the open questions."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QApplication, QCheckBox, QTabWidget

from companion.evidence import evidence
from companion.evidence.evidence import Evidence
from companion.evidence.gather import NamedRecording, gather
from companion.judge.session import Session
from companion.runs.library import own_recordings
from companion.sim.constant_names import title
from companion.sim.user_rules import rules_of, with_rules
from companion.ui import dialogs, theme
from companion.ui.dialogs import reporting
from companion.ui.panel import Context, Panel
from companion.ui.widgets import Cell, Column, Flow, Table, button, column, label, tooltip

INTRODUCTION = (
    "Two of the cube's constants are guesses, and nobody has published what turning, letting go or falling does. "
    "Every tick of play says something about them. Choose which recordings to examine."
)
BEST_FIT = "The best fit is the set of constants that explains the most ticks of these recordings."
NOT_EXAMINED = "Nothing has been examined yet."
CONSTANT_COLUMNS = (
    Column("Constant"),
    Column("Published", numeric=True, hint="The value on the EDGE wiki"),
    Column("The recordings say", stretch=True),
    Column("Ticks", numeric=True, hint="How many ticks bear on this constant"),
    Column("Agrees", hint="Whether the published value fits the recordings"),
)
RULE_COLUMNS = (
    Column("Rule", stretch=True),
    Column("Grade", hint="Inferred: the key scripts in the game's levels need it. Guessed: little speaks for it"),
    Column("The recordings say"),
    Column("Always held"),
)


class EvidencePage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.found: Evidence | None = None
        self._examined: Session | None = None
        self._files: Sequence[Path] = ()
        self.summary = label(INTRODUCTION, wrap=True)
        self.constants, self.rules = Table(CONSTANT_COLUMNS), Table(RULE_COLUMNS, lines=2)
        self.behaviours = Table(evidence.BEHAVIOUR_HEADINGS, lines=2)
        self.unexplained = Table(evidence.UNEXPLAINED_HEADINGS, [1])
        self.unexplained.setToolTip("Ticks that even the best-fitting constants do not give. Click one to go to it.")
        self.unexplained.chosen.connect(lambda number: reporting(self, lambda: self._go_to(number))())
        self._tables = {
            "Constants": self.constants,
            "Rules": self.rules,
            "Open questions": self.behaviours,
            "Unexplained ticks": self.unexplained,
        }
        self.tabs = QTabWidget()
        for name, table in self._tables.items():
            self.tabs.addTab(table, name)

        self.this_recording = button(
            "Examine this recording", reporting(self, self._examine_what_is_on_show), primary=True
        )
        sources = (
            self.this_recording,
            button("All my recordings", reporting(self, lambda: self.examine(own_recordings(), strict=False))),
            button("Choose files…", reporting(self, lambda: self.examine(dialogs.ask_for_recordings(self)))),
        )
        self.copy = button("Copy as Markdown", self._copy, "Ready to paste into the wiki")
        self.try_best = button("Try the best fit", reporting(self, self._try_best), BEST_FIT)
        self._results = (
            self.copy,
            self.try_best,
            button("Save the best fit…", reporting(self, self._save_best), BEST_FIT),
        )
        self.show_all = QCheckBox("Also list what has no evidence")
        self.show_all.setToolTip(tooltip("Such as the minicube's speed, if the cube never shrank in these recordings."))
        self.show_all.toggled.connect(lambda _: self._fill())
        results = Flow(*self._results, self.show_all)
        self.setLayout(column(Flow(*sources), self.summary, self.tabs, results, grow=self.tabs))
        self.follow(
            lambda: self.this_recording.setEnabled(bool(len(self.workspace.timeline))), self.workspace.ticks_added
        )
        self.follow(self._fill)

    def examine(self, paths: Sequence[Path], *, strict: bool = True) -> None:
        if paths or not strict:
            self._files = paths
            self._gather([NamedRecording.of_file(path) for path in paths], None, skip_unreadable=not strict)

    def _examine_what_is_on_show(self) -> None:
        session = self.workspace.session
        recording = NamedRecording(session.path.name if session.path else "on show", session.timeline.copier())
        self._gather([recording], session, skip_unreadable=False)

    def _gather(self, recordings: list[NamedRecording], session: Session | None, *, skip_unreadable: bool) -> None:
        def show(found: Evidence) -> None:
            self.found, self._examined = found, session
            skipped = f"{len(found.unreadable)} could not be read." if found.unreadable else ""
            self.summary.setText(" ".join(filter(None, (found.summary, found.caveat, skipped))))
            self._fill()

        self.context.jobs.run(
            "Examining the recordings…",
            lambda progress: gather(recordings, skip_unreadable=skip_unreadable, progress=progress),
            show,
        )

    def _fill(self) -> None:
        found, everything = self.found, self.show_all.isChecked()
        for widget in (*self._results, self.show_all):
            widget.setEnabled(found is not None)
        for table in self._tables.values():
            table.empty = "These recordings say nothing of this." if found else NOT_EXAMINED
        if found is None:
            return
        self.constants.show_rows(
            [
                (title(name), each.published, each.phrase(), f"{each.ticks:,}", _answer(each.consistent))
                for name, each in found.constants.items()
                if each.ticks or everything
            ]
        )
        self.rules.show_rows(
            [
                (rule.statement, rule.grade.value, each.phrase(), _answer(not each.failed if each.tried else None))
                for rule, each in found.rules.items()
                if each.tried or everything
            ]
        )
        questions = found.behaviours.values()
        self.behaviours.show_rows([(each.question, each.phrase()) for each in questions if each.seen or everything])
        self.unexplained.empty = "The best-fitting constants explain every tick."
        self.unexplained.show_rows(found.unexplained_rows())
        count = f" ({found.unexplained_count:,})" if found.unexplained_count else ""
        self.tabs.setTabText(self.tabs.indexOf(self.unexplained), f"Unexplained ticks{count}")

    def _go_to(self, number: int) -> None:
        assert self.found
        tick, constants = self.found.unexplained[number], self.workspace.constants

        def show(session: Session) -> None:
            self.context.replay(session, tick.row)
            self.workspace.show_other_cube(tick.other)
            self.workspace.go_to(tick.row)

        if self._examined:
            show(self._examined)
        elif path := tick.path:
            self.context.jobs.run(f"Opening {path.name}…", lambda _progress: Session.open(path, constants), show)

    def _copy(self) -> None:
        if self.found:
            QApplication.clipboard().setText(self.found.markdown())

    def _try_best(self) -> None:
        if self.found and self.found.model():
            rules = rules_of(self.workspace.constants)
            self.workspace.use_constants(with_rules(self.found.best, rules), "the best fit")

    def _save_best(self) -> None:
        documents = self.context.documents
        path = documents.ask_where_to_save("Save the best fit", "best-fit.toml", [dialogs.MODELS], self._files)
        if path and self.found:
            documents.save_in_background(path, self.found.model().encode)


def _answer(agrees: bool | None) -> Cell:
    if agrees is None:
        return Cell("")
    colours = theme.current()
    return (
        Cell("yes", colour=colours.good, icon="check")
        if agrees
        else Cell("no", None, colours.bad, True, icon="warning")
    )
