"""The one list of what the game has shown. A line leads to its ticks, and to a rule that would explain them."""

from dataclasses import replace

from PySide6.QtGui import QFontDatabase

from companion.judge.session import Session
from companion.opening import with_users_names
from companion.research.cases import free_name
from companion.research.suggest import Suggestion, suggest
from companion.research.survey import Shown, Weight
from companion.ui import theme
from companion.ui.dialogs import reporting
from companion.ui.jobs import Job
from companion.ui.model.edits import use_edited
from companion.ui.panel import Context, Panel
from companion.ui.widgets import Cell, Column, Flow, Table, button, column, label, tint

SUGGESTING = "Tries small formulas on two thirds of the chosen line's ticks, and tests them on the rest."
TAKING_UP = "From now on, simulate by the constants, alternatives and timings that fit this game best."


class ShownList(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.shown: list[Shown] = []
        self.suggestion: Suggestion | None = None
        self._search: Job | None = None
        self.table = Table([Column("What the game showed", stretch=True), Column("Ticks", numeric=True)], lines=3)
        self.table.setMinimumHeight(8 * self.fontMetrics().lineSpacing())
        self.table.opened.connect(lambda _: reporting(self, self.go_there)())
        self.table.current_changed.connect(lambda _: self._say(""))
        self.take_up = button(
            "Take up what it showed", reporting(self, context.surveyor.take_up), TAKING_UP, primary=True
        )
        self.go = button("Go to the next", reporting(self, self.go_there), "Shows its next tick in the plots (Enter).")
        self.suggest = button("Suggest a rule", self._suggest, SUGGESTING)
        self.use = button("Use this rule", reporting(self, self._use), "Add it to your rules.", primary=True)
        self.formula, self.support = label(wrap=True), label(wrap=True)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF() * theme.SMALL)
        self.formula.setFont(font)
        buttons = Flow(self.take_up, self.use, self.suggest, self.go)
        self.setLayout(column(self.table, self.formula, self.support, buttons, margin=theme.GAP, grow=self.table))
        self.follow(context.surveyor.refresh, context.surveyor.changed, self.workspace.ticks_added)
        self.follow(self._list, context.surveyor.changed)

    @property
    def chosen(self) -> Shown | None:
        return None if self.table.current is None else self.shown[self.table.current]

    def go_there(self) -> None:
        """To the first of the chosen line's ticks after the cursor, and round at the end."""
        workspace, shown = self.workspace, self.chosen
        if shown is None:
            return

        def show(session: Session, after: int = -1) -> None:
            index = int(shown.indexes[shown.indexes.searchsorted(after, "right") % len(shown.indexes)])
            self.context.replay(session, index)
            workspace.show_other_cube(shown.other)

        if self.context.surveyor.is_on_show(shown.recording):
            show(workspace.session, workspace.viewport.cursor or -1)
        else:
            recording, model = shown.recording, workspace.model
            self.context.jobs.run(
                f"Opening {recording.name}…", lambda _: Session(recording.open(), model, recording.path), show
            )

    def _list(self) -> None:
        surveyor, colours, chosen = self.context.surveyor, theme.current(), self.chosen
        latest = surveyor.latest
        self.take_up.setVisible(surveyor.has_a_better_model)
        shown = latest.shown if latest else []
        if shown is self.shown:
            return
        self.shown = shown
        tones = {Weight.NEW: colours.accent, Weight.MISMATCH: colours.bad, Weight.FAILED_RULE: colours.warning}
        self.table.empty = "Play, or open a recording: this list fills by itself." if latest else "Looking…"
        self.table.show_rows(
            [
                (
                    Cell(f"{each.text} {each.detail}", colour=None if each.weight in tones else colours.faint),
                    Cell(f"{count:,}", count, tones.get(each.weight, colours.faint), each.weight in tones),
                )
                for each in shown
                for count in [len(each.indexes) + each.elsewhere]
            ]
        )
        same = (number for number, each in enumerate(shown) if chosen and each.indexes[0] == chosen.indexes[0])
        self.table.select(next(same, 0 if shown else None), scroll=False)
        if self.suggestion is None and not (self._search and self._search.running) and not self.support.text():
            self._say("")

    def _say(self, sentence: str, suggestion: Suggestion | None = None) -> None:
        self.suggestion, chosen, colours = suggestion, self.chosen, theme.current()
        if suggestion:
            formulas = (f"{name} = {each.text}" for name, each in suggestion.rule.formulas)
            self.formula.setText("\n".join([f"when {suggestion.rule.when.text}", *formulas]))
        for widget in (self.formula, self.use):
            widget.setVisible(suggestion is not None)
        self.support.setText(sentence)
        self.support.setVisible(bool(sentence))
        tint(self.support, colours.good if suggestion and suggestion.borne_out else colours.warning)
        self.go.setEnabled(chosen is not None)
        self.suggest.setEnabled(chosen is not None and chosen.cases is not None)

    def _suggest(self) -> None:
        if (shown := self.chosen) and (cases := shown.cases):
            model = self.workspace.model
            if self._search:
                self._search.cancel()
            self._say("Searching…")
            self._search = self.context.jobs.run(
                "Searching for a rule…",
                lambda _: suggest(Session(with_users_names(shown.recording.open()), model, lazily=True), cases),
                lambda found: self._say(found.sentence, found),
                self._say,
            )

    def _use(self) -> None:
        if self.suggestion:
            model, rule = self.workspace.model, self.suggestion.rule
            rule = replace(rule, name=free_name(rule.name, [each.name for each in model.rules]))
            use_edited(self.workspace, replace(model, rules=(*model.rules, rule)))
            self._say("")
