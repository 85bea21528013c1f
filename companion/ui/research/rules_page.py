"""The Rules page: what the game has shown, and beside it the model to change."""

from PySide6.QtWidgets import QApplication, QTabWidget

from companion.evidence import presenting
from companion.research.survey import Survey, Weight
from companion.runs.library import own_recordings
from companion.sim.constants import title
from companion.sim.model_file import load_model, save_model
from companion.ui import dialogs, theme
from companion.ui.dialogs import reporting
from companion.ui.model.edits import EDITED, draft_path
from companion.ui.model.reading import signed
from companion.ui.panel import Context, Panel
from companion.ui.research.check import Check
from companion.ui.research.rule_editor import AlternativesForm, ConstantsForm, RulesForm
from companion.ui.research.shown import ShownList
from companion.ui.widgets import (
    STRETCH,
    Badge,
    Cell,
    Column,
    Flow,
    Split,
    Table,
    Tile,
    Tiles,
    button,
    card,
    choice,
    column,
    holding,
    label,
    scrolling,
)

TILES = {"match": "Matches", "mismatch": "Mismatches", "unmodelled": "Unmodelled"}
SCOPES = ("What is on show", "All my recordings", "Chosen files…")
RULE_COLUMNS = (
    Column("Rule"),
    Column(
        "Grade", hint="Published: on the wiki. Inferred: the game's key scripts need it. Guessed: little speaks for it"
    ),
    Column("The game showed", stretch=True),
)
CONSTANT_COLUMNS = (
    Column("Constant"),
    Column("Published", numeric=True, hint="The value on the EDGE wiki"),
    Column("The game showed", stretch=True),
    Column("Ticks", numeric=True, hint="How many ticks bear on this constant"),
)


class RulesPage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        surveyor = context.surveyor
        self.shown, self.check = ShownList(context), Check(context)
        self.records, self.constants = Table(RULE_COLUMNS, lines=2), Table(CONSTANT_COLUMNS)
        self.questions = Table((Column("Open question", stretch=True), Column("The game showed (ticks)")), lines=2)
        self.tabs = QTabWidget()
        tabs = {"Findings": self.shown, "To do": self.check, "Rules": self.records, "Constants": self.constants}
        for name, tab in (tabs | {"Questions": self.questions}).items():
            self.tabs.addTab(tab, name)
        self.scope = choice(SCOPES, lambda _: reporting(self, self._choose_scope)(), "Which play to examine")
        self.copy = button("Copy as Markdown", self._copy, "The rules, constants and questions, ready for the wiki.")
        self.tiles = Tiles(*(Tile(name, room_for="0,000,000", noted=True) for name in TILES.values()))
        self.summary, self.simulated = label(wrap=True, faint=True), Badge()
        evidence = column(
            Flow(self.scope, self.copy, self.simulated), self.tiles, self.summary, self.tabs, grow=self.tabs
        )

        self.rules, self.numbers = RulesForm(context), ConstantsForm(context)
        self.alternatives, self.in_use = AlternativesForm(context), Badge()
        self.resume = button("My last edits", reporting(self, self._resume), "Go on from where you last were.")
        files = Flow(
            button("Save…", reporting(self, self._save), "Write a model file, for --model or to share."),
            button("Open…", context.actions["model"].trigger),
            self.resume,
            button("Default", context.actions["published"].trigger, "Put every edit aside."),
            self.in_use,
        )
        forms = (
            card("Your rules", self.rules),
            card("Alternatives", self.alternatives),
            card("Constants", self.numbers),
        )
        editor = scrolling(column(*forms, STRETCH))
        self.setLayout(column(Split(holding(evidence), holding(column(files, editor, grow=editor)), shares=(3, 2))))
        self.follow(self._show_name, self.workspace.model_changed)
        self.follow(surveyor.refresh, surveyor.changed, self.workspace.ticks_added)
        self.follow(self._show_survey, surveyor.changed)

    def show_the_check(self) -> None:
        self.tabs.setCurrentWidget(self.check)

    def _choose_scope(self) -> None:
        number = self.scope.currentIndex()
        files = own_recordings() if number == 1 else dialogs.ask_for_recordings(self) or None if number == 2 else None
        self.scope.setCurrentIndex(0 if files is None else number)
        self.context.surveyor.examine(files)

    def _show_name(self) -> None:
        name = self.workspace.model_name
        self.in_use.show_text("Not saved" if name == EDITED else name[:40], theme.current().accent)
        self.resume.setVisible(draft_path().is_file())

    def _show_survey(self) -> None:
        latest, colours = self.context.surveyor.latest, theme.current()
        self.copy.setEnabled(latest is not None)
        if latest is None:
            return
        evidence = latest.evidence
        for word, name in TILES.items():
            count, gain = latest.verdicts[word], latest.verdicts[word] - latest.default_verdicts[word]
            note = f"{signed(gain)} by your model" if gain else ""
            self.tiles[name].show_value(f"{count:,}", note, colours.bad if word == "mismatch" and count else None)
        yours = [f"“{tally.name}”: {tally.phrase()}." for tally in latest.your_rules]
        caveat = evidence.caveat if evidence.left_out else ""
        self.summary.setText(" ".join([evidence.summary, caveat, *list(evidence.notes)[:2], *yours]))
        self.simulated.show_text("Simulated" if evidence.simulated else "", colours.warning)
        found = sum(each.weight < Weight.UNMODELLED for each in latest.shown)
        self.tabs.setTabText(0, f"Findings ({found})")
        self.tabs.setTabText(1, f"To do ({sum(not each.done for each in latest.tasks)})")
        self._fill_tables(latest)

    def _fill_tables(self, latest: Survey) -> None:
        """What has no evidence comes last, and faint."""
        evidence, colours = latest.evidence, theme.current()

        def said(phrase: str, agrees: bool | None) -> Cell:
            if agrees is None:
                return Cell(phrase, colour=colours.faint)
            return Cell(phrase, colour=None if agrees else colours.warning, icon="check" if agrees else "warning")

        records = sorted(evidence.records.values(), key=lambda each: (not each.failed, not each.outcomes))
        self.records.show_rows(
            [
                (
                    Cell(each.rule.title, hint=each.statement),
                    each.rule.grade.value,
                    said(each.phrase(), not each.failed if each.tried else None),
                )
                for each in records
            ]
        )
        constants = sorted(evidence.constants.items(), key=lambda item: not item[1].ticks)
        self.constants.show_rows(
            [
                (title(name), each.published, said(each.phrase(), each.consistent), each.ticks)
                for name, each in constants
            ]
        )
        questions = sorted(evidence.behaviours.values(), key=lambda each: not each.seen)
        self.questions.show_rows([(each.question, each.phrase()) for each in questions])

    def _copy(self) -> None:
        if latest := self.context.surveyor.latest:
            QApplication.clipboard().setText(presenting.markdown(latest.evidence))

    def _resume(self) -> None:
        self.workspace.use_model(load_model(draft_path()), EDITED)

    def _save(self) -> None:
        documents, files = self.context.documents, self.context.surveyor.files or ()
        if path := documents.ask_where_to_save(
            "Save the model", "my-model", [dialogs.MODELS], files, editing_model=True
        ):
            save_model(path, self.workspace.model, overwrite=True)
            self.workspace.use_model(self.workspace.model, path.name)
