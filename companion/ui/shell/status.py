"""What is going on: the status bar, and the banner for what must not be missed."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QProgressBar

from companion.capture.messages import Stage
from companion.ui import theme
from companion.ui.model.discretion import without_user_name
from companion.ui.model.status import problems, status_line, tally
from companion.ui.panel import Context, Panel
from companion.ui.shell.toast import Toast
from companion.ui.widgets import Line, column, holding, label, row, tool_button, tooltip

RESTARTED = "The capture process stopped unexpectedly and was started again. Any lost ticks count as missed."


class StatusBar(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.status = Line(scale=theme.SMALL, faint=True)
        self.tally = Line(right=True, scale=theme.SMALL, faint=True, room_for="0,000,000 ticks, 000 missed")
        self.tally.setToolTip(tooltip("Ticks that were read, and ticks that passed without being read."))
        self.job, self.bar = label(scale=theme.SMALL), QProgressBar(textVisible=False)
        self.bar.setFixedWidth(100)
        self.cancel = tool_button("close", self._cancel, "Cancel")
        self.cancel.setIconSize(QSize(12, 12))
        self._working = holding(row(self.job, self.bar, self.cancel))
        self.setFixedHeight(max(self.cancel.sizeHint().height(), self.status.sizeHint().height()))
        self.setLayout(row(self.status, self._working, self.tally, grow=self.status))
        workspace = self.workspace
        self.follow(self._redraw, workspace.status_changed, workspace.ticks_added, workspace.model_changed)
        self.follow(self._show_job, context.jobs.changed)

    def _redraw(self) -> None:
        workspace = self.workspace
        self.status.show_text(status_line(workspace))
        self.status.setToolTip(tooltip(self.status.text()))
        self.tally.show_text(tally(workspace))

    def _show_job(self) -> None:
        shown = [job for job in self.context.jobs.running if job.title and not job.cancelled]
        self._working.setVisible(bool(shown))
        self.tally.setVisible(not shown)
        for job in shown[-1:]:
            self.job.setText(job.title)
            self.bar.setMaximum(0 if job.share is None else 100)
            self.bar.setValue(round(100 * (job.share or 0)))

    def _cancel(self) -> None:
        for job in [job for job in self.context.jobs.running if job.title and not job.cancelled][-1:]:
            job.cancel()
        self._show_job()


class Banner(Panel):
    """A problem stays for as long as it lasts; a notice floats over the window for a few seconds."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.words, self.toast = label(wrap=True), Toast(context.window)
        self.words.setObjectName("banner")
        self.words.hide()
        self.setLayout(column(self.words))
        self.follow(self._redraw, self.workspace.status_changed)
        self.workspace.status_changed.connect(self._notice_restart)

    def text(self) -> str:
        return "\n".join(filter(None, (self.words.text(), self.toast.text())))

    def notify(self, text: str) -> None:
        self.toast.say(without_user_name(text), "", theme.current().accent)

    def announce(self, text: str, new_best: bool) -> None:
        colours = theme.current()
        self.toast.say(text, "trophy" if new_best else "flag", colours.gold if new_best else colours.good)

    def _notice_restart(self) -> None:
        if (status := self.workspace.source.status) and status.stage is Stage.RESTARTING:
            self.notify(RESTARTED)

    def _redraw(self) -> None:
        text = "\n".join(problems(self.workspace))
        self.words.setText(text)
        self.words.setVisible(bool(text))
        self.setContentsMargins(0, 0, 0, theme.GAP if text else 0)
