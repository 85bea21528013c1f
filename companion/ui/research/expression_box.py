"""A line for typing an expression. It offers names, and underlines what is wrong."""

from PySide6.QtCore import QEvent, QStringListModel, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCompleter, QLineEdit, QListView

from companion.errors import CompanionError
from companion.export.table import TickTable
from companion.expressions.column import Source
from companion.expressions.completion import complete
from companion.expressions.evaluation import check
from companion.expressions.syntax import MAX_LENGTH, Expression, ExpressionError, parse, pieces
from companion.ui import theme
from companion.ui.model.setting import Setting
from companion.ui.model.workspace import Workspace
from companion.ui.widgets import Remark, tooltip

PAUSE_IN_TYPING = 300
"""Milliseconds."""
HELP = (
    "Python's operators over the fields' names, with prev(x), diff(x), abs, min and max. Text goes in quotes, and a "
    "name with spaces in `backticks`. Tab completes a name."
)


class ExpressionBox(QLineEdit):
    changed = Signal()
    """The user has paused or pressed Enter, and the text is sound. It may be empty."""

    def __init__(self, workspace: Workspace, example: str, *, several: bool = False, numeric: bool = False) -> None:
        """With `several`, it takes expressions separated by commas."""
        super().__init__(placeholderText=example, maxLength=MAX_LENGTH)
        self._workspace, self._several, self._numeric = workspace, several, numeric
        self.expressions: list[Expression] = []
        """From the last text that was sound."""
        self.problem = Remark(scale=theme.SMALL)
        """For the panel to place. It takes no room while nothing is wrong."""
        self.fault = range(0)
        self.setToolTip(tooltip(HELP))
        self.choices = QStringListModel(self)
        self._completer = QCompleter(self.choices, self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._popup = QListView(uniformItemSizes=True)
        self._popup.setObjectName("completions")
        self._completer.setPopup(self._popup)
        self._completer.setWidget(self)
        self._completer.activated.connect(self._insert)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_IN_TYPING)
        self._pause.timeout.connect(self._paused)
        self.textEdited.connect(self._edited)
        self.editingFinished.connect(self.commit)

    @property
    def expression(self) -> Expression | None:
        return self.expressions[0] if self.expressions else None

    def source(self) -> Source:
        """What the names stand for."""
        return TickTable(self._workspace.session)

    def remember_in(self, setting: Setting[str]) -> None:
        self.show_text(setting.value)
        self.changed.connect(lambda: setting.set(self.text()))

    def show_text(self, text: str) -> None:
        """As if it had been typed, but without `changed`."""
        self.setText(text)
        self.setCursorPosition(0)
        self.read()

    def commit(self) -> None:
        before = self.expressions
        if self.read() and self.expressions != before:
            self.changed.emit()

    def read(self) -> bool:
        """Takes on the text if it is sound, and else shows what is wrong with it."""
        self._pause.stop()
        text, found = self.text(), []
        for place in pieces(text) if self._several else [range(len(text))]:
            piece = text[place.start : place.stop]
            start = place.start + len(piece) - len(piece.lstrip())
            try:
                found += [self._checked(piece)] if piece.strip() else []
            except ExpressionError as error:
                self.complain(error.brief, range(start + error.place.start, start + error.place.stop))
                return False
            except CompanionError as error:
                self.complain(str(error), place)
                return False
        self.expressions = found
        self.complain("")
        return True

    def complain(self, sentence: str, place: range = range(0)) -> None:
        self.fault = place
        self.problem.say(sentence, theme.current().bad)
        self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and self._popup.isVisible():
            popup = self._popup
            row, entered = popup.currentIndex().row(), event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            if event.key() == Qt.Key.Key_Tab or (entered and row >= 0):
                popup.hide()
                self._insert(self.choices.stringList()[max(row, 0)])
                event.accept()
                return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.fault:
            text, width, cursor = self.text() + " ", self.fontMetrics().horizontalAdvance, self.cursorRect()
            origin = cursor.center().x() - width(text[: self.cursorPosition()])
            left, right = (origin + width(text[:end]) for end in (self.fault.start, self.fault.stop))
            with QPainter(self) as painter:
                painter.setPen(QPen(theme.current().bad, 2))
                painter.drawLine(left + 1, cursor.bottom(), right + 1, cursor.bottom())

    def _checked(self, text: str) -> Expression:
        expression = parse(text)
        if check(expression, self.source()).is_text and self._numeric:
            raise CompanionError("This needs a number: compare the text with something.")
        return expression

    def _edited(self) -> None:
        self.fault = range(0)
        self._pause.start()
        replaces, choices = complete(self.text(), self.cursorPosition(), self.source().names())
        finished = choices[:1] == [self.text()[replaces.start : replaces.stop]]
        self.choices.setStringList(choices)
        popup = self._popup
        if choices and not (finished and len(choices) == 1):
            place = self.cursorRect()
            place.setWidth(popup.sizeHintForColumn(0) + 3 * theme.MARGIN)
            place.setBottom(self.height())
            self._completer.complete(place)
            popup.setCurrentIndex(self.choices.index(-1))
        else:
            popup.hide()

    def _paused(self) -> None:
        """A name that is half typed is no mistake yet."""
        replaces, choices = complete(self.text(), self.cursorPosition(), self.source().names())
        if not choices or self.text()[replaces.start : replaces.stop] in choices:
            self.commit()

    def _insert(self, choice: str) -> None:
        replaces, _ = complete(self.text(), self.cursorPosition(), ())
        self.setSelection(replaces.start, len(replaces))
        self.blockSignals(True)
        self.insert(choice)
        self.blockSignals(False)
        self._pause.start()
