"""The model, as forms. Every sound edit is in use at once."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFormLayout, QLineEdit, QSpinBox

from companion.errors import CompanionError
from companion.expressions.column import Source
from companion.research.suggesting.cases import free_name
from companion.sim.constants import ACCELERATIONS, CONSTANT_NAMES, PUBLISHED, title
from companion.sim.model import Model
from companion.sim.model_file import LARGEST_VALUE, MAX_RULE_NAME
from companion.sim.rules import RULES, Rule
from companion.sim.state import VALUES
from companion.sim.user_rules import OTHER, UserRule, refuse_circles
from companion.ui import theme
from companion.ui.model.edits import use_edited
from companion.ui.model.picture import TITLES
from companion.ui.model.surveyor import timings
from companion.ui.panel import Context, Panel
from companion.ui.research.expression_box import ExpressionBox
from companion.ui.widgets import Remark, choice, column, label, row, tool_button


class _RuleBox(ExpressionBox):
    def source(self) -> Source:
        return self._workspace.session.rule_source


class _Form(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.setObjectName("form")
        self.problem, self.form = Remark(scale=theme.SMALL), QFormLayout(verticalSpacing=theme.TIGHT)
        self.form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self.setLayout(column(self.form, self.problem, margin=theme.GAP))

    def complain(self, sentence: str) -> None:
        self.problem.say(sentence, theme.current().bad)

    def use(self, model: Model) -> None:
        try:
            use_edited(self.workspace, model)
            self.complain("")
        except CompanionError as error:
            self.complain(str(error))


class ModelForm(_Form):
    """The alternatives of the unpublished rules, and the constants. The accelerations share one box."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.alternatives = {
            rule: choice((each.name for each in rule.alternatives), partial(self._choose, rule), rule.statement)
            for rule in RULES.values()
            if len(rule.alternatives) > 1
        }
        for rule, alternatives in self.alternatives.items():
            self.form.addRow(label(rule.title.capitalize()), alternatives)
        self.timings = label(faint=True, wrap=True)
        self.form.addRow(self.timings)
        self.steps = choice((title(name).capitalize() for name in ACCELERATIONS), lambda _: self._show())
        self._boxes = []
        for words in (*(label(title(name).capitalize()) for name in CONSTANT_NAMES), self.steps):
            self._boxes.append(box := QSpinBox(maximum=LARGEST_VALUE))
            box.setKeyboardTracking(False)
            box.valueChanged.connect(self._edited)
            self.form.addRow(words, box)
        self.follow(self._show, self.workspace.model_changed)

    @property
    def constants(self) -> dict[str, QSpinBox]:
        return dict(zip((*CONSTANT_NAMES, ACCELERATIONS[self.steps.currentIndex()]), self._boxes, strict=True))

    def _show(self) -> None:
        model, published = self.workspace.model, PUBLISHED.by_name()
        for rule, alternatives in self.alternatives.items():
            alternatives.setCurrentText(model.chosen(rule).name)
        self.timings.setText(" ".join(timings(model)))
        for name, box in self.constants.items():
            value = model.constants.by_name()[name]
            with QSignalBlocker(box):
                box.setValue(value)
            box.setSuffix("" if value == published[name] else f"  (published: {published[name]})")

    def _choose(self, rule: Rule[Any], number: int) -> None:
        self.use(self.workspace.model.choosing(rule, rule.alternatives[number].name))

    def _edited(self) -> None:
        model, values = self.workspace.model, {name: box.value() for name, box in self.constants.items()}
        self.use(replace(model, constants=model.constants.with_values(values)))


class RulesForm(_Form):
    """One rule at a time. The last entry in the list is a new one, which joins the model once it is complete."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.which = choice([], lambda _: self._show_rule(), "The rule to edit")
        self.remove = tool_button("close", self._remove, "Delete this rule")
        self.name = QLineEdit(placeholderText="What it says, in a few words", maxLength=MAX_RULE_NAME)
        self.name.editingFinished.connect(self._edited)
        self.cube = choice(("Your cube", "Other cube"), lambda _: self._choose_cube(), "Whose values the rule predicts")
        self.when = self._box("action == 2 and angle == 0")
        self.formulas = {name: self._box("As the built-in rules say") for name in VALUES}
        self.formulas["speed"].setPlaceholderText("predicted_speed - 300")
        self._shown: UserRule | None = None
        self.which.setSizeAdjustPolicy(self.which.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.form.addRow(row(self.which, self.cube, self.remove, grow=self.which))
        self.form.addRow(label("Name"), self.name)
        for words, box in zip(("When", *TITLES), self._boxes(), strict=True):
            self.form.addRow(label(words), column(box, box.problem))
        self.follow(self._list, self.workspace.model_changed)

    def _box(self, example: str) -> ExpressionBox:
        box = _RuleBox(self.workspace, example)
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
            self.which.setCurrentIndex(max(len(rules) - 1, 0))
            self._show_rule()

    @property
    def _is_for_both_cubes(self) -> bool:
        """Only a model file can give such a rule. The form then shows one cube's formulas at a time."""
        return self._shown is not None and self._shown.is_for(other=False) and self._shown.is_for(other=True)

    def _choose_cube(self) -> None:
        if self._is_for_both_cubes:
            self._show_rule(other=bool(self.cube.currentIndex()))
        else:
            self._edited()

    def _show_rule(self, *, other: bool = False) -> None:
        rules, number = self.workspace.model.rules, self.which.currentIndex()
        rule = self._shown = rules[number] if number < len(rules) else None
        texts = {key: each.text for key, each in rule.expressions.items()} if rule else {}
        other = other or (rule is not None and not rule.is_for(other=False))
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
        if shown and self._is_for_both_cubes:
            formulas += [(name, each) for name, each in shown.formulas if name.startswith(OTHER) != bool(prefix)]
        if shown and dict(formulas) == dict(shown.formulas):  # their order is no edit
            formulas = list(shown.formulas)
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
