"""One player's attempts at a level, and where the chosen one's time went."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QAbstractButton, QMenu

from companion.runs import summaries
from companion.runs.attempts import Attempt
from companion.runs.library.notes import change_note
from companion.runs.progress.budget import Moment, Use, budget_of
from companion.runs.progress.steps import TimedStep
from companion.runs.standing import number_among
from companion.text import printable
from companion.times import game_time
from companion.ui import dialogs, theme
from companion.ui.model.library import Opener
from companion.ui.panel import Context, Panel
from companion.ui.widgets import Cell, Column, Flow, Split, Table, button, card, column, tabs, tool_button

COLUMNS = (
    Column("#", True, "Attempts at this level, counted from the first"),
    Column("When", optional=True),
    Column("Result"),
    Column("Final time", True),
    Column("Rank"),
    Column("Prisms", True, optional=True),
    Column("Deaths", True, optional=True),
    Column("Timer", True, optional=True),
    Column("Real time", True, optional=True),
    Column("Edge time", True, optional=True),
    Column("Splits", optional=True),
    Column("Note", stretch=True),
)
LEVEL_TIME = Column("At", True, "What the game's timer showed when it began. Click a line to replay it.")
STEP_COLUMNS = (
    LEVEL_TIME,
    Column("Step", stretch=True),
    Column("Took", True),
    Column("Lost", True, "More than the same step takes at fullspeed. Blank if that is not known"),
    Column("Speed", True),
    Column("Boost", True, optional=True),
)
LEAST_HEIGHT = 190
"""Of the list. In a window too low for it, the page is scrolled."""
WASTED = (Use.STANDING, Use.ROLLING_BACK, Use.REDONE)


class Attempts(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        documents = context.documents
        self._attempts: Sequence[Attempt] = ()
        self._best: Attempt | None = None
        self._picked: Attempt | None = None
        """Until the user picks one, the chosen attempt is the latest that is over."""
        self._budgeted: Attempt | None = None
        self._timer = np.zeros(0, int)
        """Of the recording that holds the attempt whose budget is shown."""
        empty = "Play this level, and each go at it is listed here."
        self.table = Table(COLUMNS, self._cells, empty=empty)
        self.table.setMinimumHeight(LEAST_HEIGHT)
        self.table.current_changed.connect(self._pick)
        self.table.opened.connect(documents.replay_attempt)
        self.table.menu_opening.connect(self._fill_menu)
        self.uses = Table([Column("Spent"), Column("Time", True), Column("Share", stretch=True)])
        self.moments = Table([Column("Lost", True), LEVEL_TIME, Column("What happened", stretch=True)], self._moment)
        self.steps = Table(STEP_COLUMNS, self._step)
        for table in (self.moments, self.steps):
            table.chosen.connect(lambda each: documents.replay_attempt(self.table.item, each.start))

        def tool(icon: str, text: str, hint: str, act: Callable[[Attempt], object]) -> QAbstractButton:
            return tool_button(icon, lambda: act(self.table.item), hint, text)

        self.buttons = {
            "replay": button("Replay", lambda: documents.replay_attempt(self.table.item), "(Enter)", primary=True),
            "compare": tool("compare", "Compare", "With your ghost, or select any two (Ctrl+6)", self._compare),
            "ghost": tool("ghost", "Race it", "Make this attempt your ghost", self._race),
            "share": tool("share", "Share", "Save it as a small file for a friend", documents.share),
            "star": tool("star", "Star", "Mark it as one to remember", self._star),
            "note": tool("note", "Note", "Write a few words about it", self._annotate),
            "strike": tool("close", "Strike out", "Leave it out of every best and figure", self._strike),
        }
        for name in ("star", "strike"):
            self.buttons[name].setCheckable(True)
        listed = card("", column(Flow(*self.buttons.values()), self.table, grow=self.table))
        details = tabs({"Time spent": self.uses, "Costliest": self.moments, "Every step": self.steps})
        self.setLayout(column(Split(listed, card("", details), shares=(11, 7))))
        self.follow(self._forget_budget, self.workspace.model_changed)

    def show_attempts(self, attempts: Sequence[Attempt], best: Attempt | None) -> None:
        """Oldest first, so that a new attempt moves no row."""
        self._attempts, self._best = attempts, best
        self.table.show_items(attempts)
        picked = [each for each in attempts if self._picked and each.began == self._picked.began]
        over = [each for each in attempts[-2:] if not each.in_progress]
        self._select(next(iter(picked or over[-1:] or attempts), None))

    def choose(self, attempt: Attempt) -> None:
        self._picked = attempt
        self._select(attempt)

    def _pick(self, attempt: Attempt) -> None:
        self._picked = attempt
        self._show_chosen(attempt)

    def _select(self, attempt: Attempt | None) -> None:
        if attempt is not self.table.item:
            self.table.select(number_among(self._attempts, attempt) - 1 if attempt else None)
        self._show_chosen(attempt)

    def _show_chosen(self, attempt: Attempt | None) -> None:
        for widget in self.buttons.values():
            widget.setEnabled(attempt is not None)
        self.buttons["star"].setChecked(bool(attempt and attempt.note.starred))
        self.buttons["strike"].setChecked(bool(attempt and attempt.note.struck))
        if attempt != self._budgeted:
            self._budgeted = attempt
            self._clear_budget("Reading the recording…" if attempt else "")
            self.context.library.with_ticks(self._show_budget, self, self._clear_budget, judged=True)

    def _forget_budget(self) -> None:
        self._budgeted = None
        self._show_chosen(self.table.item)

    def _clear_budget(self, why: str) -> None:
        for table in (self.uses, self.moments, self.steps):
            table.empty = why
            table.show_items([])

    def _show_budget(self, session_of: Opener) -> None:
        if (attempt := self._budgeted) is None or attempt.in_progress:
            self._clear_budget("It is still being played." if attempt else "")
            return
        session, colours = session_of(attempt), theme.current()
        budget, self._timer = budget_of(session, attempt), session.timeline.ticks["timer"]
        tints = dict.fromkeys(WASTED, colours.bad) | {Use.FULLSPEED: colours.good, Use.NOT_CAPTURED: colours.faint}
        rows: list[tuple[object, ...]] = []
        for use, spent in sorted(budget.spent.items(), key=lambda each: -each[1]):
            if spent:
                share = spent / attempt.ticks
                rows.append((use.value, game_time(spent), Cell(f"{share:.0%}", bar=share, colour=tints.get(use))))
            if use is Use.SPEEDING_UP and budget.fresher_prism:
                hint = "What the same steps would have saved with a prism taken just before them"
                saving = Cell(game_time(budget.fresher_prism), colour=colours.faint)
                rows.append((Cell("   a prism would save", colour=colours.faint, hint=hint), saving, ""))
        self._clear_budget("No time was lost.")
        self.uses.show_items(rows)
        self.moments.show_items(budget.moments)
        self.steps.show_items(budget.steps)

    def _moment(self, moment: Moment) -> tuple[object, ...]:
        what = Cell(moment.what, hint="{}, at block {}, {}, {}".format(moment.what.capitalize(), *moment.place))
        return game_time(moment.lost), game_time(int(self._timer[moment.start])), what

    def _step(self, step: TimedStep) -> tuple[object, ...]:
        colours = theme.current()
        lost = Cell(
            "" if step.least is None else game_time(step.lost), colour=colours.bad if step.lost else colours.faint
        )
        took = Cell(game_time(step.ticks), hint=f"{step.ticks} ticks")
        return game_time(int(self._timer[step.start])), step.kind, took, lost, step.speed, step.boost

    def _cells(self, attempt: Attempt) -> tuple[object, ...]:
        note, colours = attempt.note, theme.current()
        texts = summaries.cells(attempt, self.workspace.levels)
        when, result, final, *others = texts.values()
        ink = colours.faint if note.struck or not attempt.completed else None
        if attempt.in_progress:  # the library has it as it was when it began
            ink, others = colours.accent, [""] * len(others)
        in_file = f"Attempt {attempt.number} of the file {attempt.path.name}, as export --attempt takes it"
        whole = "  ·  ".join(f"{name} {text}" for name, text in texts.items())  # some columns may not fit
        return (
            Cell(str(number_among(self._attempts, attempt)), colour=colours.faint, hint=in_file),
            Cell(when, attempt.began, ink),
            Cell(result.replace(", simulated", ""), colour=ink, hint=whole),  # the page's badge says that
            Cell(final, colour=colours.gold, bold=True, icon="trophy")
            if attempt is self._best
            else Cell(final, colour=ink),
            *(Cell(text, colour=ink) for text in others),
            Cell(printable(note.text), icon="starred" if note.starred else "", sort=0 if note.starred else None),
        )

    def _fill_menu(self, menu: QMenu, attempt: Attempt) -> None:
        if attempt.friend is not None:
            menu.addAction("This recording is mine", dialogs.reporting(self, partial(self._say_whose, attempt, None)))
        text = "This recording is a friend's…" if attempt.friend is None else "Rename this friend…"
        menu.addAction(text, dialogs.reporting(self, partial(self._give, attempt)))

    def _compare(self, attempt: Attempt) -> None:
        others = (each for each in self.table.selected_items() if each is not attempt)
        self.context.documents.compare(attempt, next(others, None))

    def _race(self, attempt: Attempt) -> None:
        self.context.documents.race(attempt)
        name = self.context.library.book.name(attempt)
        self.context.notify(f"The ghost is now {name}. Play, replay or compare another attempt to race it.")

    def _star(self, attempt: Attempt) -> None:
        self._change_note(attempt, starred=not attempt.note.starred)

    def _strike(self, attempt: Attempt) -> None:
        self._change_note(attempt, struck=not attempt.note.struck)

    def _annotate(self, attempt: Attempt) -> None:
        if (text := dialogs.ask_for_text(self, "A note on this attempt:", attempt.note.text)) is not None:
            self._change_note(attempt, text=text)

    def _change_note(self, attempt: Attempt, **changes: Any) -> None:
        change_note(attempt, **changes)
        self.context.library.read_notes_again()

    def _give(self, attempt: Attempt) -> None:
        if name := dialogs.ask_for_text(self, "The friend's name:", attempt.friend or ""):
            self._say_whose(attempt, name)

    def _say_whose(self, attempt: Attempt, friend: str | None) -> None:
        self.context.library.book.library.owners.say_whose([attempt.maker], friend)
        self.context.library.read_notes_again()
