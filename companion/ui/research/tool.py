"""What the research panels share."""

from collections.abc import Callable
from typing import TypeVar

from companion.export.table import TickTable
from companion.judge.session import Session
from companion.ui.jobs import Job
from companion.ui.panel import Panel
from companion.ui.research.expression_box import ExpressionBox

Result = TypeVar("Result")


class Tool(Panel):
    def source(self) -> TickTable:
        return TickTable(self.workspace.session)

    def remembering(self, box: ExpressionBox, key: str, default: str = "") -> ExpressionBox:
        """The box's text is kept for the next time that the program runs."""
        settings, key = self.context.settings, f"research/{key}"
        box.show_text(str(settings.value(key, default)))
        box.changed.connect(lambda: settings.setValue(key, box.text()))
        return box

    def in_background(
        self,
        title: str,
        work: Callable[[Session], Result],
        done: Callable[[Result], object],
        failed: Callable[[str], object],
    ) -> Job:
        """The work gets a session of its own, since the one on show may grow meanwhile."""
        copy, model = self.workspace.timeline.copier(), self.workspace.model
        return self.context.jobs.run(title, lambda _: work(Session(copy(), model, lazily=True)), done, failed)
