"""Edit the constants, write rules or have one suggested, and see what that does to the verdicts."""

from functools import partial

from PySide6.QtGui import QFontDatabase

from companion.judge.session import Session
from companion.research.cases import Cases
from companion.research.effects import Effect, Unexplained, effect_on, open_with
from companion.research.suggest import Suggestion, suggest
from companion.runs.library import own_recordings
from companion.sim.model_file import load_model, save_model
from companion.ui import dialogs, theme
from companion.ui.dialogs import reporting
from companion.ui.jobs import Job
from companion.ui.model.reading import signed
from companion.ui.panel import Context
from companion.ui.research.rule_editor import EDITED, ConstantsForm, RulesForm, draft_path
from companion.ui.research.tool import Tool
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
    row,
    tint,
)

TILES = {"match": "Matches", "mismatch": "Mismatches", "unmodelled": "Unmodelled"}
LEAST_NEW_TICKS = 60
INVITATION = "Choose a line above. Small formulas are tried on two thirds of its ticks, and tested on the rest."


class RulesPage(Tool):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace
        self.unexplained: list[Unexplained] = []
        self.suggestion: Suggestion | None = None
        self._measured_length = 0
        self._jobs: dict[str, Job] = {}
        self.rules, self.constants, self.in_use = RulesForm(context), ConstantsForm(context), Badge()
        self.resume = button("My last edits", reporting(self, self._resume), "Go on from where you last were.")
        files = Flow(
            button("Save…", reporting(self, self._save), "Write a model file, for --model or to share."),
            button("Open…", context.actions["model"].trigger),
            self.resume,
            button("Published only", context.actions["published"].trigger, "Put every edit aside."),
        )
        constants = card("Constants", column(self.constants, STRETCH))
        editor = column(card("Your rules", self.rules, self.in_use), constants, grow=constants)

        self.scope = choice(("This recording", "All my recordings"), lambda _: self._measure())
        self.tiles = Tiles(*(Tile(name, room_for="0,000,000", noted=True, in_panel=True) for name in TILES.values()))
        self.tallies, self.simulated = label(wrap=True, faint=True), Badge()
        self.table = Table([Column("Ticks", numeric=True), Column("What the rules do not give", stretch=True)])
        self.table.setMinimumHeight(6 * self.fontMetrics().lineSpacing())
        self.table.opened.connect(lambda _: self._suggest_for_chosen())
        self.suggest_button = button("Suggest a rule", self._suggest_for_chosen, INVITATION, primary=True)
        self.use_button = button("Use this rule", self._use_suggestion, "Add it to your rules, where you can edit it.")
        self.formula, self.support = label(wrap=True), label(wrap=True)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF() * theme.SMALL)
        self.formula.setFont(font)
        effect = card("Effect on", column(self.tiles, self.tallies, margin=theme.TIGHT), self.simulated, self.scope)
        listed = card("Still to explain", self.table)
        advice = column(
            self.formula, self.support, row(self.suggest_button, self.use_button, STRETCH), margin=theme.GAP
        )
        results = column(effect, listed, card("", advice), grow=listed)
        both = Split(holding(editor), holding(results))
        self.setLayout(column(files, both, grow=both))
        self._say(INVITATION)
        self.follow(self._show_name, workspace.constants_changed)
        self.follow(self._forget_the_last_recording, workspace.source_changed)
        self.follow(self._measure, workspace.verdicts_changed)
        self.follow(self._keep_up, workspace.ticks_added)
        workspace.rule_wanted.connect(self.suggest_for)

    def suggest_for(self, cases: Cases) -> None:
        title, failed = "Searching for a rule…", self._say
        self._say(f"Searching… {cases.title}")
        if path := cases.path:
            opened = partial(open_with, path, self.workspace.constants)
            job = self.context.jobs.run(title, lambda _: suggest(opened(), cases), self._show_suggestion, failed)
        else:
            job = self.in_background(title, partial(suggest, cases=cases), self._show_suggestion, failed)
        self._replace_job("suggestion", job)

    def _replace_job(self, purpose: str, job: Job) -> None:
        if purpose in self._jobs:
            self._jobs[purpose].cancel()
        self._jobs[purpose] = job

    def _show_name(self) -> None:
        name, colours = self.workspace.model_name, theme.current()
        self.in_use.show_text("Not saved" if name == EDITED else name[:40], colours.accent)
        self.resume.setVisible(name != EDITED and draft_path().is_file())

    def _forget_the_last_recording(self) -> None:
        self.unexplained = []
        self.table.show_rows([])

    def _keep_up(self) -> None:
        """Each count judges all the play so far, so the longer it is, the less often it is counted."""
        grown = len(self.workspace.session) - self._measured_length
        if grown >= max(LEAST_NEW_TICKS, self._measured_length // 20) and not self.scope.currentIndex():
            self._measure()

    def _measure(self) -> None:
        self._measured_length = len(self.workspace.session)
        if self.scope.currentIndex():
            work = partial(effect_on, own_recordings(), self.workspace.constants)
            job = self.context.jobs.run("Judging your recordings…", work, self._show_effect)
        else:
            job = self.in_background("", _effect_on_one, self._show_effect, self._say)
        self._replace_job("effect", job)

    def _show_effect(self, effect: Effect) -> None:
        colours = theme.current()
        for word, name in TILES.items():
            count, gain = effect.verdicts[word], effect.verdicts[word] - effect.published_verdicts[word]
            note = f"{signed(gain)} by your model" if gain else "as published"
            self.tiles[name].show_value(f"{count:,}", note, colours.bad if word == "mismatch" and count else None)
        lines = [f"“{tally.name}”: {tally.phrase()}." for tally in effect.rules.values()]
        if self.scope.currentIndex():
            counts = {"simulated": effect.simulated, "unreadable": effect.unreadable}
            lines.insert(
                0, ", ".join([f"Recordings: {effect.recordings:,}", *(f"{n} {k}" for k, n in counts.items() if n)])
            )
        self.simulated.show_text("Simulated" * bool(effect.simulated), colours.warning)
        self.tallies.setText("\n".join(lines))
        self.tallies.setVisible(bool(lines))
        chosen = None if self.table.current is None else self.unexplained[self.table.current].what
        self.unexplained = effect.unexplained
        self.table.empty = "Every tick is explained." if effect.verdicts else "Open a recording, or play the game."
        self.table.show_rows([_cells(each) for each in self.unexplained])
        listed = [each.what for each in self.unexplained]
        self.table.select(listed.index(chosen) if chosen in listed else 0 if listed else None)
        self.suggest_button.setEnabled(bool(self.unexplained))

    def _suggest_for_chosen(self) -> None:
        if (number := self.table.current) is not None:
            self.suggest_for(self.unexplained[number].cases)

    def _say(self, sentence: str) -> None:
        self.suggestion = None
        self.formula.hide()
        self.use_button.hide()
        self.support.setText(sentence)
        tint(self.support, theme.current().faint)

    def _show_suggestion(self, suggestion: Suggestion) -> None:
        self.suggestion, rule, colours = suggestion, suggestion.rule, theme.current()
        self.formula.setText("\n".join([f"when {rule.when.text}", *(f"{k} = {v.text}" for k, v in rule.formulas)]))
        self.support.setText(suggestion.sentence)
        tint(self.support, colours.good if suggestion.borne_out else colours.warning)
        self.formula.show()
        self.use_button.show()

    def _use_suggestion(self) -> None:
        if self.suggestion:
            self.rules.add(self.suggestion.rule)
            self._say(INVITATION)

    def _resume(self) -> None:
        self.workspace.use_constants(load_model(draft_path()), EDITED)

    def _save(self) -> None:
        documents, title = self.context.documents, "Save the constants and rules"
        if path := documents.ask_where_to_save(title, "my-model", [dialogs.MODELS], editing_constants=True):
            save_model(path, self.workspace.constants, overwrite=True)
            self.workspace.use_constants(self.workspace.constants, path.name)


def _effect_on_one(session: Session) -> Effect:
    return Effect().add(session)


def _cells(each: Unexplained) -> tuple[Cell, Cell]:
    count = f"{each.count:,} of {each.out_of:,}" if each.out_of else f"{each.count:,}"
    return Cell(count, each.count, theme.current().bad if each.out_of else None), Cell(each.what, hint=each.what)
