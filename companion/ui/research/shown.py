"""The one list of what the game has shown. A finding leads to its ticks, and to a rule that would explain them."""

from dataclasses import replace
from typing import NamedTuple

from companion.judge.session import Session
from companion.research.suggesting.cases import free_name
from companion.research.suggesting.suggest import Suggestion, suggest
from companion.research.survey import Shown, Survey, Weight
from companion.sim.constants import title
from companion.sim.rules import RULES
from companion.ui import theme
from companion.ui.model.edits import use_shown
from companion.ui.model.navigation import nearest
from companion.ui.model.surveyor import TAKING_UP
from companion.ui.panel import Context, Panel
from companion.ui.widgets import Cell, Column, Flow, Remark, Table, button, column

SUGGESTING = "Tries small formulas on two thirds of the chosen line's ticks, and tests them on the rest."
GRADES = "Published: on the wiki. Inferred: the game's key scripts need it. Guessed: little speaks for it."
COLUMNS = (Column("Kind", hint=GRADES), Column("What the game showed", stretch=True), Column("Times", True))
TO_DO = "To do"


class Line(NamedTuple):
    kind: str
    text: str
    times: int = 0
    agrees: bool | None = None
    """None where there is nothing to tell by yet."""
    hint: str = ""
    shown: Shown | None = None


def lines_of(survey: Survey) -> list[Line]:
    """What differs comes first, then what is still to do, and last what has not been seen."""
    evidence, findings, unmodelled, records = survey.evidence, list[Line](), list[Line](), []
    for each in survey.shown:
        text, times = f"{each.text} {each.detail}", len(each.indexes) + each.elsewhere
        if each.cases is None:  # a rule's record, which has its own counts
            findings.append(Line("Finding", each.text, 0, False, f"Our rule: {each.detail}", each))
        elif each.weight < Weight.UNMODELLED:
            findings.append(Line("Finding", text, times, False, shown=each))
        else:
            unmodelled.append(Line("Unmodelled", text, times, shown=each))
    tasks = [
        Line(TO_DO, f"{each.task.title} ({each.so_far}). {each.task.how} {each.showed}")
        for each in survey.tasks
        if not each.done
    ]
    if done := [each.task.title for each in survey.tasks if each.done]:
        tasks.append(Line("Done", f"{len(done)} of {len(survey.tasks)} tasks: {'; '.join(done).lower()}.", agrees=True))
    for record in evidence.records.values():
        rule, agrees = record.rule, not record.failed if record.tried else None
        text = f"{rule.title.capitalize()}: {record.phrase()}."
        records.append(Line(rule.grade.capitalize(), text, record.seen, agrees, record.statement))
    for name, constant in evidence.constants.items():
        text = f"{title(name).capitalize()}, published as {constant.published}: {constant.phrase()}."
        line = Line("Constant", text, constant.ticks, constant.consistent)
        # A wrong constant comes before the findings, since it is the cause of many.
        if constant.consistent is False:
            findings.insert(0, line)
        else:
            records.append(line)
    for name, habit in evidence.behaviours.items():
        if name not in RULES:  # a rule's own line already says which of its alternatives fit
            text = f"{habit.question} {habit.phrase().capitalize()}."
            records.append(Line("Question", text, sum(habit.counts.values())))
    rest = sorted([*records, *unmodelled], key=lambda each: (each.agrees is not False, not each.times))
    return [*findings, *tasks, *rest]


class ShownList(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.suggestion: Suggestion | None = None
        self.table = Table(COLUMNS, _cells, empty="Looking…", wraps=True)
        self.table.opened.connect(self.go_there)
        self.table.current_changed.connect(lambda _: self._say(""))
        self.take_up = button("&Take up what it showed", context.actions["take up"].trigger, TAKING_UP, primary=True)
        self.go = button("&Go to its next tick", self.go_there, "Shows it in the plots (Enter).")
        self.suggest = button("&Suggest a rule", self._suggest, SUGGESTING)
        self.use = button("&Use this rule", self._use, "Add it to your rules.", primary=True)
        self.answer = Remark()
        buttons = Flow(self.take_up, self.use, self.suggest, self.go)
        self.setLayout(column(self.table, self.answer, buttons, margin=theme.GAP, grow=self.table))
        self.setFocusProxy(self.table)
        self.follow(context.surveyor.refresh, context.surveyor.changed, self.workspace.ticks_added)
        self.follow(self._list, context.surveyor.changed)
        self.follow(lambda: self._say(""), self.workspace.model_changed, self.workspace.source_changed)

    @property
    def chosen(self) -> Shown | None:
        line: Line | None = self.table.item
        return line and line.shown

    def go_there(self) -> None:
        """To the first of the chosen line's ticks after the cursor, and round at the end."""
        workspace, shown = self.workspace, self.chosen
        if shown is None:
            return

        def show(session: Session, after: int = -1) -> None:
            self.context.documents.replay(session, nearest(shown.indexes, after, forward=True, round_the_end=True))
            self.context.open("Plots")
            workspace.show_other_cube(shown.other)

        recording, model = shown.recording, workspace.model
        if self.context.surveyor.is_on_show(recording):
            show(workspace.session, workspace.viewport.cursor or -1)
        else:
            title = f"Opening {recording.name}…"
            self.context.jobs.run(lambda _: Session(recording.open(), model, recording.path), show, title=title)

    def _list(self) -> None:
        surveyor, before = self.context.surveyor, self.chosen
        lines = lines_of(surveyor.latest) if surveyor.latest else []
        self.take_up.setVisible(surveyor.has_a_better_model)
        self.table.show_items(lines)
        for number, line in enumerate(lines):  # its place may have changed, and so may the count in its words
            if before and line.shown and (line.shown.other, line.shown.indexes[0]) == (before.other, before.indexes[0]):
                self.table.select(number, scroll=False)
        if self.table.current is None:
            self.table.select(0)
        self._enable()

    def _enable(self) -> None:
        chosen = self.chosen
        self.go.setEnabled(chosen is not None)
        self.suggest.setEnabled(chosen is not None and chosen.cases is not None)
        self.use.setVisible(self.suggestion is not None)

    def _say(self, sentence: str, suggestion: Suggestion | None = None) -> None:
        self.context.jobs.cancel(self)
        self.suggestion, colours = suggestion, theme.current()
        if suggestion:
            formulas = (f"{name} = {each.text}" for name, each in suggestion.rule.formulas)
            sentence = "\n".join([f"when {suggestion.rule.when.text}", *formulas, sentence])
        self.answer.say(sentence, colours.good if suggestion and suggestion.borne_out else colours.warning)
        self._enable()

    def _suggest(self) -> None:
        if (shown := self.chosen) and (cases := shown.cases):
            model = self.workspace.model
            self._say("Searching…")
            self.context.jobs.run(
                lambda _: suggest(Session(shown.recording.open(), model, lazily=True), cases),
                lambda found: self._say(found.sentence, found),
                self._say,
                title="Searching for a rule…",
                kind=self,
            )

    def _use(self) -> None:
        if self.suggestion and (latest := self.context.surveyor.latest):
            model, rule = self.workspace.model, self.suggestion.rule
            rule = replace(rule, name=free_name(rule.name, [each.name for each in model.rules]))
            use_shown(self.workspace, replace(model, rules=(*model.rules, rule)), simulated=latest.evidence.simulated)


def _cells(line: Line) -> tuple[Cell, ...]:
    colours = theme.current()
    icon, colour = {True: ("check", colours.good), False: ("warning", colours.warning), None: ("dot", colours.faint)}[
        line.agrees
    ]
    ink = None if line.times or line.shown or line.kind == TO_DO else colours.faint
    times = Cell(f"{line.times:,}" if line.times else "", colour=colours.faint)
    return Cell(line.kind, colour=colour, icon=icon), Cell(line.text, colour=ink, hint=line.hint), times
