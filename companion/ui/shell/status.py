"""What is going on: the status bar, and the banner for what must not be missed."""

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QProgressBar

from companion.capture.messages import Stage
from companion.runs.standing import Contest
from companion.times import game_time
from companion.ui import theme
from companion.ui.discretion import without_user_name
from companion.ui.jobs import Job
from companion.ui.model.status import problems, status_line
from companion.ui.panel import Context, Panel
from companion.ui.widgets import Line, Remark, column, holding, label, row, tool_button, tooltip

RESTARTED = "The capture process stopped unexpectedly and was started again. Any lost ticks count as missed."
NOTICE_STAYS = 8000
"""Milliseconds."""


class Banner(Panel):
    """A problem stays at the top for as long as it lasts. A notice is in the status bar, where it covers nothing."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.words, self.notice = Remark(), Remark(bold=True)
        self.words.setObjectName("banner")
        self._notice_ends = QTimer(self, singleShot=True, interval=NOTICE_STAYS)
        self._notice_ends.timeout.connect(lambda: self.notify(""))
        self.setLayout(column(self.words))
        self.follow(self._redraw, self.workspace.status_changed)
        self.workspace.status_changed.connect(self._notice_restart)
        context.standings.cleared.connect(self._announce)

    def text(self) -> str:
        return "\n".join(filter(None, (self.words.text(), self.notice.text())))

    def notify(self, text: str, colour: QColor | None = None) -> None:
        self.notice.say(without_user_name(text), colour or theme.current().accent)
        self._notice_ends.start()

    def _announce(self, contest: Contest) -> None:
        if result := contest.result:
            level = f"{contest.level} (simulated)" if contest.listed.simulated else contest.level
            parts = (f"{level} cleared in {game_time(result.final_ticks)}", result.rank and f"Rank {result.rank}")
            colours = theme.current()
            self.notify(
                "  ·  ".join(filter(None, (*parts, result.new_best))), colours.gold if result.new_best else None
            )

    def _notice_restart(self) -> None:
        if (status := self.workspace.source.status) and status.stage is Stage.RESTARTING:
            self.notify(RESTARTED)

    def _redraw(self) -> None:
        self.words.say("\n".join(problems(self.workspace)))
        self.setContentsMargins(0, 0, 0, theme.GAP if self.words.text() else 0)


class StatusBar(Panel):
    def __init__(self, context: Context, notice: Remark) -> None:
        super().__init__(context)
        self.status = Line(scale=theme.SMALL, faint=True)
        self.tally = Line(right=True, scale=theme.SMALL, faint=True, room_for="0,000,000 ticks, 000 missed")
        self.tally.setToolTip(tooltip("Ticks that were read, and ticks that passed without being read."))
        self.job, self.bar = label(scale=theme.SMALL), QProgressBar(textVisible=False)
        self.bar.setFixedWidth(100)
        self.cancel = tool_button("close", lambda: context.jobs.cancel(self._titled()[-1].kind), "Cancel")
        self.cancel.setIconSize(QSize(12, 12))
        self._working = holding(row(self.job, self.bar, self.cancel))
        layout = row(notice, self.status, self._working, self.tally, grow=self.status)
        layout.setStretchFactor(notice, 10_000)  # it takes the line from the status
        layout.addStrut(self.cancel.sizeHint().height())
        self.setLayout(layout)
        workspace = self.workspace
        self.follow(self._redraw, workspace.status_changed, workspace.ticks_added, workspace.model_changed)
        self.follow(self._show_job, context.jobs.changed)

    def _titled(self) -> list[Job]:
        return [job for job in self.context.jobs.running if job.title and not job.cancelled]

    def _redraw(self) -> None:
        timeline = self.workspace.timeline
        self.status.show_text(status_line(self.workspace))
        self.status.setToolTip(tooltip(self.status.text()))
        self.tally.show_text(f"{len(timeline):,} ticks, {timeline.missed:,} missed" if len(timeline) else "")

    def _show_job(self) -> None:
        shown = self._titled()
        self._working.setVisible(bool(shown))
        self.tally.setVisible(not shown)
        for job in shown[-1:]:
            self.job.setText(job.title)
            self.bar.setMaximum(0 if job.percent is None else 100)
            self.bar.setValue(job.percent or 0)
