"""The constants and the user's rules, as forms. Every sound edit is in use at once."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QGridLayout, QLineEdit, QSpinBox

from companion.errors import CompanionError, reason
from companion.game.layout import OTHER
from companion.home import folders
from companion.research.cases import free_name
from companion.sim.constant_names import title
from companion.sim.constants import PUBLISHED, STALE_STEPS, Constants
from companion.sim.model_file import LARGEST_VALUE, MAX_RULE_NAME, check_model, save_model
from companion.sim.state import VALUES
from companion.sim.user_rules import CONSTANT_NAMES, UserRule, rules_of, with_rules
from companion.ui import theme
from companion.ui.model.picture import TITLES
from companion.ui.model.workspace import Workspace
from companion.ui.panel import Context, Panel
from companion.ui.research.expression_box import ExpressionBox
from companion.ui.widgets import STRETCH, Flow, choice, column, holding, label, row, tint, tool_button, tooltip

EDITED = "your edits"


def draft_path() -> Path:
    """The last edits are kept here, so that closing the window loses none."""
    return folders.settings() / "edited-model.toml"


def use_edited(workspace: Workspace, constants: Constants) -> None:
    check_model(constants, "Not in use")
    if constants != workspace.constants:
        workspace.use_constants(constants, EDITED)
        try:
            draft_path().parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise CompanionError(f"Cannot keep your edits in {draft_path()}: {reason(error)}.") from error
        save_model(draft_path(), constants, overwrite=True)


class _Form(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.problem = label(scale=theme.SMALL, wrap=True)
        self.problem.hide()

    def complain(self, sentence: str) -> None:
        self.problem.setText(sentence)
        tint(self.problem, theme.current().bad)
        self.problem.setVisible(bool(sentence))

    def use(self, constants: Constants) -> None:
        try:
            use_edited(self.workspace, constants)
            self.complain("")
        except CompanionError as error:
            self.complain(str(error))


class ConstantsForm(_Form):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.boxes = {name: self._box() for name in CONSTANT_NAMES}
        self._labels = {name: label(title(name).capitalize()) for name in CONSTANT_NAMES}
        steps = [f"Acceleration at {number} step{'s' * (number != 1)}" for number in range(STALE_STEPS + 1)]
        self.steps, self.acceleration = choice(steps, lambda _: self._show(), "Steps since a prism"), self._box()
        widest = max(map(self.fontMetrics().horizontalAdvance, map(title, CONSTANT_NAMES)))
        for each in self._labels.values():
            each.setFixedWidth(widest + theme.GAP)
        pairs = [holding(row(self._labels[name], self.boxes[name], STRETCH)) for name in CONSTANT_NAMES]
        self.setLayout(
            column(Flow(*pairs), row(self.steps, self.acceleration, STRETCH), self.problem, margin=theme.GAP)
        )
        self.follow(self._show, self.workspace.constants_changed)

    def _box(self) -> QSpinBox:
        box = QSpinBox(maximum=LARGEST_VALUE)
        box.setKeyboardTracking(False)
        box.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 12)
        box.valueChanged.connect(self._edited)
        return box

    def _show(self) -> None:
        constants, steps, colours = self.workspace.constants, self.steps.currentIndex(), theme.current()
        shown = [(self.acceleration, constants.acceleration[steps], PUBLISHED.acceleration[steps])]
        for name, box in self.boxes.items():
            value, published = getattr(constants, name), getattr(PUBLISHED, name)
            shown.append((box, value, published))
            self._labels[name].setText(title(name).capitalize() + "*" * (value != published))
            tint(self._labels[name], colours.accent if value != published else colours.text)
        for box, value, published in shown:
            box.blockSignals(True)
            box.setValue(value)
            box.blockSignals(False)
            box.setToolTip(tooltip(f"Published: {published}"))

    def _edited(self) -> None:
        acceleration = list(self.workspace.constants.acceleration)
        acceleration[self.steps.currentIndex()] = self.acceleration.value()
        values = {name: box.value() for name, box in self.boxes.items()}
        self.use(replace(self.workspace.constants, acceleration=tuple(acceleration), **values))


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
        self.follow(self._list, self.workspace.constants_changed)

    def add(self, rule: UserRule) -> None:
        rules = rules_of(self.workspace.constants)
        self._shown = rule = replace(rule, name=free_name(rule.name, [each.name for each in rules]))
        self.use(with_rules(self.workspace.constants, [*rules, rule]))
        self._list()
        self._show_rule()

    def _box(self, example: str) -> ExpressionBox:
        box = ExpressionBox(lambda: self.workspace.session.rule_source, example)
        box.changed.connect(self._edited)
        return box

    def _boxes(self) -> list[ExpressionBox]:
        return [self.when, *self.formulas.values()]

    def _list(self) -> None:
        """The form is left alone while it holds one of the rules, since the user may be typing in it."""
        rules, is_new = rules_of(self.workspace.constants), self._shown is None and self.when.text()
        self.which.clear()
        self.which.addItems([*(rule.name for rule in rules), "A new rule"])
        if self._shown in rules or is_new:
            self.which.setCurrentIndex(rules.index(self._shown) if self._shown else len(rules))
            self.remove.setEnabled(not is_new)
        else:
            self._show_rule()

    def _show_rule(self) -> None:
        rules, number = rules_of(self.workspace.constants), self.which.currentIndex()
        rule = self._shown = rules[number] if number < len(rules) else None
        texts = {key: each.text for key, each in rule.expressions.items()} if rule else {}
        other = bool(rule) and not any(name in texts for name in VALUES)
        self.name.setText(rule.name if rule else "")
        self.cube.setCurrentIndex(int(other))
        self.when.show_text(texts.get("when", ""))
        for name, box in self.formulas.items():
            box.show_text(texts.get(OTHER * other + name, ""))
        self.remove.setEnabled(bool(rule))
        self.complain("")

    def _edited(self) -> None:
        if any(box.fault for box in self._boxes()):
            return
        prefix, shown = OTHER * self.cube.currentIndex(), self._shown
        formulas = [(prefix + name, box.expression) for name, box in self.formulas.items() if box.expression]
        if not (self.when.expression and formulas):
            self.complain("A rule needs a condition, and a formula for at least one value." * bool(shown))
            return
        # A model file may give one rule values of both cubes. The form shows the player's, and keeps the rest.
        if shown and not prefix and any(name in VALUES for name, _ in shown.formulas):
            formulas += [(name, each) for name, each in shown.formulas if name not in VALUES]
        rules = list(rules_of(self.workspace.constants))
        name = self.name.text().strip() or free_name("my rule", [each.name for each in rules if each != shown])
        rule = UserRule(name, self.when.expression, tuple(formulas))
        try:
            rule.check(self.workspace.session.rule_source)
        except CompanionError as error:
            self.complain(str(error))
            return
        place = rules.index(shown) if shown in rules else len(rules)
        rules[place : place + 1] = [rule]
        self.use(with_rules(self.workspace.constants, rules))
        if rule in rules_of(self.workspace.constants):
            self._shown = rule

    def _remove(self) -> None:
        kept = [rule for rule in rules_of(self.workspace.constants) if rule != self._shown]
        self.use(with_rules(self.workspace.constants, kept))
