"""Play, step and scrub."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QProxyStyle, QSlider, QStyle, QToolButton

from companion.ui.model.viewport import RATES
from companion.ui.panel import Context, Panel
from companion.ui.widgets import row


class _JumpToClick(QProxyStyle):
    def styleHint(self, hint: QStyle.StyleHint, *rest: Any, **named: Any) -> int:
        if hint == QStyle.StyleHint.SH_Slider_AbsoluteSetButtons:
            return int(Qt.MouseButton.LeftButton.value)
        return super().styleHint(hint, *rest, **named)


class Transport(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace

        action = context.actions.__getitem__

        def tool(name: str, text: str) -> QToolButton:
            widget = QToolButton()
            widget.setText(text)
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            widget.setToolTip(f"{action(name).text()} ({action(name).shortcut().toString()})")
            widget.clicked.connect(action(name).trigger)
            return widget

        self.play, self.live = tool("play", "Pause"), tool("live", "Back to live")
        self.play.setFixedWidth(self.play.sizeHint().width() + 8)
        self.slider, self.rate = QSlider(Qt.Orientation.Horizontal), QComboBox()
        self._style = _JumpToClick("Fusion")
        self.slider.setStyle(self._style)
        self.slider.valueChanged.connect(workspace.go_to)
        self.rate.addItems([f"{rate:g}×" for rate in RATES])
        self.rate.setToolTip("Playback speed (Up and Down)")
        self.rate.activated.connect(self._choose_rate)
        for widget in (self.slider, self.rate):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        steps = (tool("back", "‹ Tick"), self.play, tool("forward", "Tick ›"))
        mismatches = (tool("previous mismatch", "‹ Mismatch"), tool("next mismatch", "Mismatch ›"))
        self.setLayout(row(*steps, self.rate, self.slider, *mismatches, self.live, margin=4, grow=self.slider))
        self.follow(self.refresh, workspace.cursor_moved, workspace.ticks_added)

    def refresh(self) -> None:
        viewport, last = self.workspace.viewport, max(len(self.workspace.timeline) - 1, 0)
        self.play.setText("Pause" if viewport.moving else "Play")
        self.live.setVisible(viewport.live)
        self.live.setEnabled(not viewport.following)
        self.rate.setCurrentIndex(RATES.index(viewport.rate))
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(last)
                self.slider.setValue(viewport.cursor or 0)

    def _choose_rate(self, number: int) -> None:
        self.workspace.viewport.set_rate(RATES[number])
