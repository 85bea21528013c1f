"""Choosing whom to race."""

from companion.runs.race.ghosts import Choice, Friend, Own, Rival, choice_name
from companion.ui.panel import Context, Panel
from companion.ui.widgets import choice, label, refill, row, tooltip

LONGEST_NAME = 32
HINT = "Another attempt to race against"


def race(context: Context, ghost: Choice | None) -> None:
    """One of the user's own ghosts, or none, is remembered for the next start."""
    context.settings.setValue("race_best", isinstance(ghost, Own))
    if isinstance(ghost, Own):
        context.settings.setValue("own_ghost", ghost.name)
    context.workspace.ghosts.race_against(ghost)
    if ghost is not None:
        context.workspace.library.load()


def remembered_ghost(context: Context, *, usually: bool) -> Own | None:
    if not context.settings.value("race_best", usually, bool):
        return None
    return Own.__members__.get(str(context.settings.value("own_ghost")), Own.ANY_PERCENT)


class GhostChooser(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._choices: list[Choice | None] = []
        self.box = choice([], self._choose, HINT)
        self.setLayout(row(label("Ghost", faint=True), self.box))
        self.follow(self._redraw, self.workspace.ghosts.changed)

    def _choose(self, number: int) -> None:
        if number < len(self._choices):
            race(self.context, self._choices[number])
        else:
            self.context.actions["file ghost"].trigger()
        self._redraw()  # the choice may have come to nothing

    def _redraw(self) -> None:
        ghosts = self.workspace.ghosts
        friends = [Friend(name) for name in self.workspace.library.current.friends]
        self._choices = [None, *Own, *friends]
        if isinstance(ghosts.choice, Rival) or ghosts.choice not in self._choices:
            self._choices.append(ghosts.choice)
        names = ["none" if each is None else _short(choice_name(each)) for each in self._choices] + ["a recording…"]
        refill(self.box, names, self._choices.index(ghosts.choice))
        self.box.setToolTip(tooltip(f"Racing {ghosts.name}" if ghosts.race() else ghosts.why_not or HINT))


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"
