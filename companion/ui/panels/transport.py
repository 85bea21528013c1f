"""Play, step and scrub."""

from PySide6.QtCore import QSignalBlocker

from companion.ui.model.viewport import RATES
from companion.ui.panel import Context, Panel
from companion.ui.panels.scrubber import Scrubber
from companion.ui.widgets import action_button, button, choice, row, spaced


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
        before = [action_button("previous", actions["previous attempt"]), action_button("back", actions["back"])]
        after = [action_button("forward", actions["forward"]), action_button("next", actions["next attempt"])]
        self._extras = [action_button(name, actions[name]) for name in ("loop", "previous mismatch", "next mismatch")]
        steps, extras = spaced(0, row(*before, self.play, *after)), spaced(0, row(*self._extras))
        self.setLayout(row(steps, self.rate, self.slider, extras, self.live, grow=self.slider))
        self.follow(self._show_attempts, workspace.attempts_changed)
        self.follow(
            self._redraw,
            workspace.cursor_moved,
            workspace.ticks_added,
            workspace.verdicts_changed,
            workspace.status_changed,
        )

    def set_narrow(self, narrow: bool) -> None:
        for each in (*self._extras, self.rate):
            each.setVisible(not narrow)

    def _show_attempts(self) -> None:
        self.slider.show_attempts(self.workspace.source.attempts())

    def _redraw(self) -> None:
        workspace, viewport = self.workspace, self.workspace.viewport
        self.play.show_icon("pause" if viewport.moving else "play")
        self.live.setVisible(viewport.live or workspace.game.is_playing)
        self.live.setEnabled(not viewport.following)
        self.rate.setCurrentIndex(RATES.index(viewport.rate))
        self.slider.show_mismatches(workspace.comparison.mismatches)
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(max(len(workspace.timeline) - 1, 0))
                self.slider.setValue(viewport.cursor or 0)
