"""Choosing whom to race."""

from companion.runs.attempts import Attempt
from companion.runs.race.ghosts import Choice, Friend, Own
from companion.ui.panel import Context, Panel
from companion.ui.widgets import action_button, choice, refill, row, spaced

LONGEST_NAME = 28


class GhostChooser(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._choices: list[Choice | Attempt] = []
        self.box = choice([], self._choose, "Whom the gap and the splits are measured against (Shift+G)")
        self.setLayout(spaced(2, row(action_button("ghost", context.actions["ghost"], "Ghost"), self.box)))
        self.follow(self._redraw, context.standings.changed)

    def _choose(self, number: int) -> None:
        if number < len(self._choices):
            self.context.documents.race(self._choices[number])
        else:
            self._redraw()  # the choice of a file may come to nothing
            self.context.documents.choose_rival()

    def _redraw(self) -> None:
        chosen = self.context.standings.choice
        self._choices = [*Own, *map(Friend, self.context.library.book.library.friends)]
        if chosen not in self._choices:
            self._choices.append(chosen)
        refill(self.box, [*map(self._name, self._choices), "a recording…"], self._choices.index(chosen))

    def _name(self, ghost: Choice | Attempt) -> str:
        if isinstance(ghost, Own):
            return ghost.value
        name = self.context.library.book.name(ghost) if isinstance(ghost, Attempt) else ghost.name
        return name if len(name) <= LONGEST_NAME else f"{name[:LONGEST_NAME]}…"
