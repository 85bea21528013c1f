"""Putting widgets beside and above each other."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QLayoutItem,
    QScrollArea,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from companion.ui import theme
from companion.ui.widgets.text import label

Box = TypeVar("Box", bound=QBoxLayout)
Part = QWidget | QLayout | None
STRETCH = None
STACKED_HEIGHT = 320
WINDOW_FRAME = QSize(16, 48)


def _filled(box: Box, parts: Sequence[Part], margin: int, grow: Part) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(theme.GAP)
    for part in parts:
        if part is STRETCH:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, int(part is grow))
        else:
            box.addWidget(part, int(part is grow))
    return box


def row(*parts: Part, margin: int = 0, grow: Part = None) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, grow)


def column(*parts: Part, margin: int = 0, grow: Part = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, grow)


def spaced(spacing: int, layout: Box) -> Box:
    layout.setSpacing(spacing)
    return layout


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def fitting(window: QWidget, width: int, height: int) -> QSize:
    """That size, or less on a small screen: a window's foot must not begin below the screen's."""
    return QSize(width, height).boundedTo(window.screen().availableSize() - WINDOW_FRAME)


def card(title: str, content: QWidget | QLayout) -> QFrame:
    """A titled surface on a page. The title may be empty."""
    frame = QFrame()
    frame.setObjectName("card")
    layout = column(content, margin=theme.GAP, grow=content)
    if title:
        heading = label(title, bold=True)
        heading.setContentsMargins(theme.GAP, theme.TIGHT, 0, 0)
        layout.insertWidget(0, heading)
    frame.setLayout(layout)
    return frame


def tabs(parts: Mapping[str, QWidget]) -> QTabWidget:
    widget = QTabWidget()
    for name, part in parts.items():
        widget.addTab(part, name)
    return widget


class _Scrolled(QWidget):
    def heightForWidth(self, width: int) -> int:
        """The least height that will do. Qt would use the preferred one, and scroll a page that could still shrink."""
        layout = self.layout()
        return layout.totalMinimumHeightForWidth(width) if layout else -1


def scrolling(layout: QLayout) -> QScrollArea:
    """What does not fit is scrolled to, so that it never forces the window to grow."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    content = _Scrolled()
    content.setLayout(layout)
    area.setWidget(content)
    return area


class Split(QSplitter):
    """Widgets side by side in the given shares, or above each other when `upright` or in a narrow window."""

    def __init__(self, *parts: QWidget, shares: Sequence[int] = (), upright: bool = False) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=theme.GAP)
        self._parts, self._upright = parts, upright
        self._narrow: bool | None = None
        self._shares = [1000 * share for share in shares or [1] * len(parts)]
        for part in parts:
            self.addWidget(part)

    def sizeHint(self) -> QSize:
        """It takes the room that the page has, and makes the page scroll only when its parts can shrink no further."""
        return self.minimumSizeHint()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):  # the second when a part's text changes
            self._arrange(narrow=self.window().width() < theme.NARROW)
        return super().event(event)

    def _arrange(self, *, narrow: bool) -> None:
        for part in self._parts:
            if not isinstance(part, Split):  # a narrow page is scrolled, rather than have every part squeezed
                wrapped = layout.totalMinimumHeightForWidth(self.width()) if narrow and (layout := part.layout()) else 0
                part.setMinimumHeight(max(STACKED_HEIGHT, part.minimumSizeHint().height(), wrapped) if narrow else 0)
        if narrow != self._narrow:
            self._narrow = narrow
            self.setOrientation(Qt.Orientation.Vertical if narrow or self._upright else Qt.Orientation.Horizontal)
            self.setSizes(self._shares)


class Flow(QLayout):
    """A row that goes on in the next line when it is out of room.

    With `fill`, each line's widgets share its width. Otherwise what is spare goes to `grow`, if that is in the line.
    """

    def __init__(self, *widgets: QWidget, fill: bool = False, grow: QWidget | None = None) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self._growing = widgets if fill else [grow]
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max(sum(_height(line) + theme.GAP for line in self._lines(width)) - theme.GAP, 0)

    def sizeHint(self) -> QSize:
        return QSize(_width(self._items), _height(self._items))

    def minimumSize(self) -> QSize:
        return QSize(max((item.minimumSize().width() for item in self._items), default=0), _height(self._items))

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        top = area.top()
        for line in self._lines(area.width()):
            left, growing = area.left(), [item for item in line if item.widget() in self._growing]
            for item in line:
                spare = (area.width() - _width(line)) // len(growing) if item in growing else 0
                width = min(item.sizeHint().width() + spare, area.width())
                item.setGeometry(QRect(left, top, width, _height(line)))
                left += width + theme.GAP
            top += _height(line) + theme.GAP

    def _lines(self, width: int) -> list[list[QLayoutItem]]:
        lines: list[list[QLayoutItem]] = []
        for item in self._items:
            if item.isEmpty():
                continue
            if lines and _width([*lines[-1], item]) <= width:
                lines[-1].append(item)
            else:
                lines.append([item])
        return lines


def _width(items: Sequence[QLayoutItem]) -> int:
    return sum(item.sizeHint().width() + theme.GAP for item in items) - theme.GAP


def _height(items: Sequence[QLayoutItem]) -> int:
    return max((item.sizeHint().height() for item in items), default=0)
