"""Choosing whom to race."""

from companion.ui.panel import Context, Panel
from companion.ui.widgets import choice, label, row

ACTIONS = ("no ghost", "best ghost", "file ghost")


class GhostChooser(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.box = choice(["none", "my best", "a recording…"], self._choose, "Another attempt to race against")
        self.setLayout(row(label("Ghost", faint=True), self.box))
        self.follow(self._redraw, self.workspace.ghosts.changed)

    def _choose(self, number: int) -> None:
        self.context.actions[ACTIONS[number]].trigger()
        self._redraw()  # the choice may have come to nothing

    def _redraw(self) -> None:
        ghosts = self.workspace.ghosts
        self.box.setItemText(2, ghosts.rival.name[:30] if ghosts.rival else "a recording…")
        self.box.setCurrentIndex(2 if ghosts.rival else ghosts.race_best)
