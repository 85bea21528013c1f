"""Every attempt at a level, with the bests, and where the chosen one's ticks went."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from companion.judge.session import Session
from companion.recording.timeline import Timeline
from companion.runs import summaries
from companion.runs.attempts import Attempt
from companion.runs.history import final_time
from companion.runs.library.sharing import share, shared_name
from companion.runs.race.ghosts import Own, Rival
from companion.text import counted
from companion.ui import dialogs
from companion.ui.jobs import Job
from companion.ui.panel import Context
from companion.ui.panels.ghost_chooser import race
from companion.ui.runner.attempt_table import AttemptTable
from companion.ui.runner.budget_view import BudgetView
from companion.ui.runner.page import LEAST_HEIGHT, FillingSplit, RunnerPage
from companion.ui.widgets import Flow, Tile, Tiles, button, card, column, row, tool_button

NAME_SETTING = "sharing/name"


class AttemptsPage(RunnerPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace
        self._judging: Job | None = None
        self._budgeted: Attempt | None = None
        self.tiles = Tiles(*(Tile(name, noted=True) for name in ("Any%", "100%", "Sum of best", "Attempts")))
        self.attempts, self.budget = AttemptTable(), BudgetView()
        self.attempts.current_changed.connect(lambda number: self.selection.choose(self.attempts.entries[number]))
        self.attempts.opened.connect(lambda number: self.replay(self.attempts.entries[number]))
        self.attempts.menu_opening.connect(self._fill_menu)
        self.budget.jump.connect(lambda index: self._budgeted and self.replay(self._budgeted, index))
        self.buttons = {
            "replay": button("Replay", self._on_chosen(self.replay), "Watch it, tick by tick", primary=True),
            "compare": tool_button(
                "compare", self._on_chosen(self._compare), "With your best, or Ctrl-click any two attempts", "Compare"
            ),
            "ghost": tool_button("ghost", self._on_chosen(self._use_as_ghost), "Race this attempt", "Use as ghost"),
            "share": tool_button("share", self._on_chosen(self._share), "Save it as a small file", "Share"),
            "star": tool_button("star", self._on_chosen(self._star), "Mark it as one to remember", "Star"),
            "note": tool_button("note", self._on_chosen(self._annotate), "Write a few words about it", "Note"),
            "strike": tool_button(
                "close", self._on_chosen(self._strike), "Leave it out of every best and figure", "Strike out"
            ),
        }
        for name in ("star", "strike"):
            self.buttons[name].setCheckable(True)
        for table in (self.attempts, self.budget.uses, self.budget.moments, self.budget.steps):
            table.setMinimumHeight(LEAST_HEIGHT)
        listed = card("", column(Flow(*self.buttons.values()), self.attempts, grow=self.attempts))
        both = FillingSplit(listed, self.budget, shares=(11, 9), upright=True)
        self.setLayout(column(row(self.level_box, self.badge, self.note, grow=self.note), self.tiles, both, grow=both))
        self.follow(self._show_bests, self.selection.changed)
        self.follow(self._show_attempts, self.selection.changed, workspace.levels_changed, workspace.live_advanced)
        self.follow(self._forget_budget, workspace.model_changed)
        self.follow(self._show_budget, self.selection.changed, workspace.model_changed)

    def _on_chosen(self, act: Callable[[Attempt], object]) -> Callable[[], None]:
        return dialogs.reporting(self, lambda: (entry := self.selection.entry) and act(entry))

    def _show_bests(self) -> None:
        history = self.workspace.library.current.usual_history(self.selection.level_id)
        self.mark_simulated(history)
        for name, best in (("Any%", history.any_percent), ("100%", history.hundred_percent)):
            rank = best.rank(self.workspace.levels) if best else None
            note = f"rank {rank}, " * bool(rank) + summaries.day(best) if best else "none yet"
            self.show_time(self.tiles[name], final_time(best), note)
        self.show_time(self.tiles["Sum of best"], history.sum_of_best, summaries.room_to_improve(history))
        friends = sum(entry.friend is not None for entry in self.selection.attempts)
        clears = counted(sum(entry.completed for entry in history.attempts), "clear")
        self.tiles["Attempts"].show_value(
            f"{len(history.attempts):,}", clears + f"; {friends:,} more are not yours" * bool(friends)
        )

    def _show_attempts(self) -> None:
        library, attempts, entry = self.workspace.library, self.selection.attempts, self.selection.entry
        playing = library.up_to_date(attempts[-1]) if attempts else None
        self.attempts.show_level(library.current, self.selection.level_id, self.workspace.levels, entry, playing)
        for widget in self.buttons.values():
            widget.setEnabled(entry is not None)
        self.buttons["star"].setChecked(bool(entry and entry.note.starred))
        self.buttons["strike"].setChecked(bool(entry and entry.note.struck))

    def _forget_budget(self) -> None:
        self._budgeted = None

    def _show_budget(self) -> None:
        entry = self.selection.entry
        entry = entry and self.workspace.library.up_to_date(entry)
        if entry and self._budgeted and entry == self._budgeted:
            return
        if self._judging:
            self._judging.cancel()
        self._budgeted = entry
        self.budget.clear("Reading the recording…" if entry else "")
        if entry:
            show = partial(self.budget.show_attempt, attempt=entry)
            self._judging = self.open_session(entry, show, self.budget.clear)

    def _fill_menu(self, menu: QMenu, number: int) -> None:
        entry = self.attempts.entries[number]
        acts: dict[str, Callable[[Attempt], object]] = {"Replay": self.replay, "Compare": self._compare}
        if entry.friend is None:
            acts["Share under another name…"] = partial(self._share, ask_name=True)
            acts["This recording is a friend's…"] = self._give
        else:
            acts |= {"This recording is mine": self._claim, "Rename this friend…": self._give}
        for text, act in acts.items():
            menu.addAction(text, dialogs.reporting(self, partial(act, entry)))

    def _compare(self, entry: Attempt) -> None:
        others = [each for each in self.attempts.selected_entries() if each is not entry]
        self.selection.choose(entry, others[0] if others else Own.ANY_PERCENT)
        self.context.open("Compare")

    def _use_as_ghost(self, entry: Attempt) -> None:
        name = summaries.attempt_name(entry)
        self.open_entries([entry], lambda opened: race(self.context, Rival(name, opened[0], [entry])))
        self.context.notify(f"The ghost is now {name}. Replay or play another attempt to race it.")

    def _star(self, entry: Attempt) -> None:
        self.workspace.library.change_note(entry, starred=not entry.note.starred)

    def _strike(self, entry: Attempt) -> None:
        self.selection.choose(entry)
        self.workspace.library.change_note(entry, struck=not entry.note.struck)

    def _annotate(self, entry: Attempt) -> None:
        if (text := self._ask("A note on this attempt:", entry.note.text)) is not None:
            self.workspace.library.change_note(entry, text=text)

    def _claim(self, entry: Attempt) -> None:
        self.workspace.library.say_whose(entry, None)
        self.context.notify("That recording now counts as yours, as does any other by the same owner.")

    def _give(self, entry: Attempt) -> None:
        if name := self._ask("The friend's name:", entry.friend or ""):
            self.workspace.library.say_whose(entry, name)

    def _share(self, entry: Attempt, *, ask_name: bool = False) -> None:
        settings = self.context.settings
        if entry.friend is None and (ask_name or not settings.contains(NAME_SETTING)):
            question = "The name that friends will see. It may be empty:"
            if (answer := self._ask(question, str(settings.value(NAME_SETTING, "")))) is None:
                return
            settings.setValue(NAME_SETTING, answer)
        name = str(settings.value(NAME_SETTING, ""))
        suggested = shared_name(entry, self.workspace.levels, name)
        if path := self.context.documents.ask_where_to_save("Share this attempt", suggested, [dialogs.RECORDINGS]):

            def write(opened: list[Timeline]) -> None:
                copy = opened[0].copier()  # a live timeline grows meanwhile
                self.context.jobs.run(
                    "Sharing…",
                    lambda progress: share(Session(copy(), path=entry.path), entry, path, name, progress),
                    lambda _: self.context.notify(f"Saved {path.name}. A friend can race it or add it to theirs."),
                )

            self.open_entries([entry], write)

    def _ask(self, question: str, text: str) -> str | None:
        answer = dialogs.ask_for_text(self, question, text)
        return answer and answer.strip()
