"""The model, as forms. Every sound edit is in use at once."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QGridLayout, QLineEdit, QSpinBox

from companion.errors import CompanionError
from companion.research.cases import free_name
from companion.sim.constants import ACCELERATIONS, CONSTANT_NAMES, PUBLISHED, title
from companion.sim.model import Model
from companion.sim.model_file import LARGEST_VALUE, MAX_RULE_NAME
from companion.sim.rules import RULES, Rule
from companion.sim.state import VALUES
from companion.sim.user_rules import OTHER, UserRule, refuse_circles
from companion.text import counted
from companion.ui import theme
from companion.ui.model.edits import use_edited
from companion.ui.model.picture import TITLES
from companion.ui.panel import Context, Panel
from companion.ui.research.expression_box import ExpressionBox
from companion.ui.widgets import choice, column, label, row, tint, tool_button, tooltip


class _Form(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.problem = label(scale=theme.SMALL, wrap=True)
        self.problem.hide()

    def complain(self, sentence: str) -> None:
        self.problem.setText(sentence)
        tint(self.problem, theme.current().bad)
        self.problem.setVisible(bool(sentence))

    def use(self, model: Model) -> None:
        try:
            use_edited(self.workspace, model)
            self.complain("")
        except CompanionError as error:
            self.complain(str(error))


class AlternativesForm(_Form):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        form = QFormLayout()
        form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self.boxes = {
            rule: choice((each.name for each in rule.alternatives), partial(self._choose, rule), rule.statement)
            for rule in RULES.values()
            if len(rule.alternatives) > 1
        }
        for rule, box in self.boxes.items():
            form.addRow(label(rule.title.capitalize()), box)
        self.timings = label(faint=True, wrap=True)
        self.setLayout(column(form, self.timings, self.problem, margin=theme.GAP))
        self.follow(self._show, self.workspace.model_changed)

    def _choose(self, rule: Rule[Any], number: int) -> None:
        self.use(self.workspace.model.choosing(rule, rule.alternatives[number].name))

    def _show(self) -> None:
        model = self.workspace.model
        for rule, box in self.boxes.items():
            box.setCurrentText(model.chosen(rule).name)
        drops = ", ".join(f"{blocks} in {ticks}" for blocks, ticks in model.drops)
        late = f" Platforms run {counted(model.platform_delay, 'tick')} late." if model.platform_delay else ""
        self.timings.setText(
            f"Blocks fallen in ticks: {drops}. Resizing takes {counted(model.resize_ticks, 'tick')}.{late}"
        )


class ConstantsForm(_Form):
    """The accelerations share one box."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.steps = choice((title(name).capitalize() for name in ACCELERATIONS), lambda _: self._show())
        self.boxes = [QSpinBox(maximum=LARGEST_VALUE) for _ in range(len(CONSTANT_NAMES) + 1)]
        self._labels = [label(title(name).capitalize()) for name in CONSTANT_NAMES]
        form = QFormLayout()
        for words, box in zip((*self._labels, self.steps), self.boxes, strict=True):
            box.setKeyboardTracking(False)
            box.valueChanged.connect(self._edited)
            form.addRow(words, box)
        self.setLayout(column(form, self.problem, margin=theme.GAP))
        self.follow(self._show, self.workspace.model_changed)

    def box(self, name: str) -> QSpinBox:
        return self.boxes[self._names().index(name)]

    def _names(self) -> list[str]:
        return [*CONSTANT_NAMES, ACCELERATIONS[self.steps.currentIndex()]]

    def _show(self) -> None:
        values, published, colours = self.workspace.model.constants.by_name(), PUBLISHED.by_name(), theme.current()
        for name, words in zip(CONSTANT_NAMES, self._labels, strict=True):
            changed = values[name] != published[name]
            words.setText(title(name).capitalize() + ("*" if changed else ""))
            tint(words, colours.accent if changed else colours.text)
        for name, box in zip(self._names(), self.boxes, strict=True):
            box.blockSignals(True)
            box.setValue(values[name])
            box.blockSignals(False)
            box.setToolTip(tooltip(f"Published: {published[name]}"))

    def _edited(self) -> None:
        model, values = self.workspace.model, {name: self.box(name).value() for name in self._names()}
        self.use(replace(model, constants=model.constants.with_values(values)))


class RulesForm(_Form):
    """One rule at a time. The last entry in the list is a new one, which joins the model once it is complete."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.which = choice([], lambda _: self._show_rule(), "The rule to edit")
        self.remove = tool_button("close", self._remove, "Delete this rule")
        self.name = QLineEdit(placeholderText="What it says, in a few words", maxLength=MAX_RULE_NAME)
        self.name.editingFinished.connect(self._edited)
        self.cube = choice(("Your cube", "Other cube"), lambda _: self._edited(), "Whose values the rule predicts")
        self.when = self._box("For example: action == 2 and angle == 0")
        self.formulas = {name: self._box("As the built-in rules say") for name in VALUES}
        self.formulas["speed"].setPlaceholderText("For example: predicted_speed - 300")
        self._shown: UserRule | None = None
        grid = QGridLayout()
        grid.setSpacing(theme.TIGHT)
        grid.addWidget(label("Name"), 0, 0)
        grid.addLayout(row(self.name, self.cube, grow=self.name), 0, 1)
        for line, (words, box) in enumerate(zip(("When", *TITLES), self._boxes(), strict=True), 1):
            grid.addWidget(label(words), line, 0)
            grid.addLayout(column(box, box.problem), line, 1)
        top = row(self.which, self.remove, grow=self.which)
        self.which.setSizeAdjustPolicy(self.which.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setLayout(column(top, grid, self.problem, margin=theme.GAP))
        self.follow(self._list, self.workspace.model_changed)

    def _box(self, example: str) -> ExpressionBox:
        box = ExpressionBox(lambda: self.workspace.session.rule_source, example)
        box.changed.connect(self._edited)
        return box

    def _boxes(self) -> list[ExpressionBox]:
        return [self.when, *self.formulas.values()]

    def _list(self) -> None:
        """The form is left alone while it holds one of the rules, since the user may be typing in it."""
        rules, is_new = self.workspace.model.rules, self._shown is None and self.when.text()
        self.which.clear()
        self.which.addItems([*(rule.name for rule in rules), "A new rule"])
        if self._shown in rules or is_new:
            self.which.setCurrentIndex(rules.index(self._shown) if self._shown else len(rules))
            self.remove.setEnabled(not is_new)
        else:
            self._show_rule()

    def _show_rule(self) -> None:
        rules, number = self.workspace.model.rules, self.which.currentIndex()
        rule = self._shown = rules[number] if number < len(rules) else None
        texts = {key: each.text for key, each in rule.expressions.items()} if rule else {}
        other = bool(rule) and not any(name in texts for name in VALUES)
        self.name.setText(rule.name if rule else "")
        self.cube.setCurrentIndex(int(other))
        self.when.show_text(texts.get("when", ""))
        for name, box in self.formulas.items():
            box.show_text(texts.get(OTHER + name if other else name, ""))
        self.remove.setEnabled(bool(rule))
        self.complain("")

    def _edited(self) -> None:
        if any(box.fault for box in self._boxes()):
            return
        prefix, shown = OTHER if self.cube.currentIndex() else "", self._shown
        formulas = [(prefix + name, box.expression) for name, box in self.formulas.items() if box.expression]
        if not (self.when.expression and formulas):
            self.complain("A rule needs a condition, and a formula for at least one value." if shown else "")
            return
        # A model file may give one rule values of both cubes. The form shows the player's, and keeps the rest.
        if shown and not prefix and any(name in VALUES for name, _ in shown.formulas):
            formulas += [(name, each) for name, each in shown.formulas if name not in VALUES]
        rules = list(self.workspace.model.rules)
        name = self.name.text().strip() or free_name("my rule", [each.name for each in rules if each != shown])
        rule = UserRule(name, self.when.expression, tuple(formulas))
        try:
            rule.check(source := self.workspace.session.rule_source)
            refuse_circles([rule], source.values_behind)
        except CompanionError as error:
            self.complain(str(error))
            return
        place = rules.index(shown) if shown in rules else len(rules)
        rules[place : place + 1] = [rule]
        self.use(replace(self.workspace.model, rules=tuple(rules)))
        if rule in self.workspace.model.rules:
            self._shown = rule

    def _remove(self) -> None:
        kept = [rule for rule in self.workspace.model.rules if rule != self._shown]
        self.use(replace(self.workspace.model, rules=tuple(kept)))
