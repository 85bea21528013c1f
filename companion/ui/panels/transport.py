"""Play, step and scrub."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QResizeEvent

from companion.ui import theme
from companion.ui.model.viewport import RATES
from companion.ui.panel import Context, Panel
from companion.ui.panels.scrubber import Scrubber
from companion.ui.widgets import action_button, button, choice, row


class Transport(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace, actions = self.workspace, context.actions
        self.play = action_button("play", actions["play"])
        self.live = button("Back to live", actions["live"].trigger, "Return to the game as it is now (L)")
        self.slider = Scrubber()
        self.slider.valueChanged.connect(workspace.go_to)
        self.rate = choice(
            [f"{rate:g}×" for rate in RATES],
            lambda number: workspace.viewport.set_rate(RATES[number]),
            "Playback speed (Up and Down)",
        )
        steps = row(action_button("back", actions["back"]), self.play, action_button("forward", actions["forward"]))
        self._extras = [action_button(name, actions[name]) for name in ("previous mismatch", "next mismatch")]
        mismatches = row(*self._extras)
        for group in (steps, mismatches):
            group.setSpacing(0)
        self.setLayout(row(steps, self.rate, self.slider, mismatches, self.live, grow=self.slider))
        self.follow(self._show_attempts, workspace.attempts_changed)
        self.follow(
            self._redraw,
            workspace.cursor_moved,
            workspace.ticks_added,
            workspace.verdicts_changed,
            workspace.status_changed,
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        for each in self._extras:
            each.setVisible(self.window().width() >= theme.NARROW)

    def _show_attempts(self) -> None:
        self.slider.show_attempts(self.workspace.source.attempts())

    def _redraw(self) -> None:
        workspace, viewport = self.workspace, self.workspace.viewport
        self.play.show_icon("pause" if viewport.moving else "play")
        game_is_on = workspace.game.status is not None and workspace.game.status.pid is not None
        self.live.setVisible(viewport.live or game_is_on)
        self.live.setEnabled(not viewport.following)
        self.rate.setCurrentIndex(RATES.index(viewport.rate))
        self.slider.show_mismatches(workspace.comparison.mismatches)
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(max(len(workspace.timeline) - 1, 0))
                self.slider.setValue(viewport.cursor or 0)
