"""The menus and their keys."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import version
from typing import Any, NamedTuple

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QMessageBox

from companion.sim.model import DEFAULT
from companion.times import TICKS_PER_SECOND
from companion.ui import dialogs, theme
from companion.ui.contents import DOCKS
from companion.ui.model import navigation
from companion.ui.model.plot_options import Switch
from companion.ui.model.viewport import Viewport
from companion.ui.panel import Context
from companion.ui.panels.bookmarks import edit_bookmark
from companion.ui.widgets.menus import add_choice, add_switch

ABOUT = """EDGE Companion {}

The rules and the memory map are from the EDGE wiki, by robin-mu. EDGE is Mobigame's.

This program has been tested against a stand-in and one real memory snapshot, not against the running game. \
A recording of real play would help us."""
PLACES = {
    "Physics": "Live: Physics",
    "Race": "Live: Race",
    "Research": "Live: Research",
    "Attempts": "Levels: this level's attempts",
    "Practise": "Levels: what to practise",
    "Compare attempts": "Levels: compare the chosen attempt",
    "All levels": "Levels: all levels",
    "Runs": "Runs",
    "Rules": "Rules",
    "Simulate": "Simulate",
}
"""In the order of their keys, from Ctrl+1 to Ctrl+0."""


class Action(NamedTuple):
    name: str
    """Its key in `Context.actions`."""
    text: str
    run: Callable[[], object]
    """A `CompanionError` from it is shown to the user."""
    keys: str = ""
    """With spaces between them."""
    checked: Callable[[], bool] | None = None
    """For a switch: whether it is on."""


Entries = Sequence[Action | None]
"""None is a line between two entries."""


class Menus:
    def __init__(
        self, bar: QMenuBar, context: Context, panel: Callable[[str], Any], is_live: Callable[[], bool]
    ) -> None:
        """`panel` gives a page or a panel by its name, and `is_live` says whether Live is in front."""
        self._context, self._workspace, self._panel = context, context.workspace, panel
        self._entries: list[tuple[Action, Callable[[], bool]]] = []
        # Elsewhere, plain keys such as the arrows belong to the page.
        self._is_live = is_live
        self._has_ticks = lambda: is_live() and len(context.workspace.timeline) > 0
        self._fill_file(bar.addMenu("&File"))
        self._fill_view(bar.addMenu("&View"))
        self.overlay = bar.addMenu("&Overlay")
        self._fill_help(bar.addMenu("&Help"))
        workspace = self._workspace
        changes = (
            workspace.attempts_changed,
            workspace.ticks_added,
            workspace.verdicts_changed,
            workspace.plots.changed,
        )
        context.redraws.add(bar, self.update, *changes, context.fields.changed, context.standings.changed)

    def update(self) -> None:
        for entry, enabled in self._entries:
            action = self._context.actions[entry.name]
            action.setEnabled(enabled())
            if entry.checked:
                action.setChecked(entry.checked())

    def _add(self, menu: QMenu, entries: Entries, enabled: Callable[[], bool] = lambda: True) -> None:
        menu.aboutToShow.connect(self.update)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
                continue
            action = self._context.actions[entry.name] = menu.addAction(entry.text)
            action.setShortcuts(list(map(QKeySequence, entry.keys.split())))
            action.setCheckable(entry.checked is not None)
            action.triggered.connect(dialogs.reporting(self._context.window, entry.run))
            action.triggered.connect(self.update)
            self._entries.append((entry, enabled))

    def _fill_file(self, menu: QMenu) -> None:
        context, workspace = self._context, self._workspace
        documents, fields = context.documents, context.fields

        def opener(name: str, text: str, kind: str, keys: str = "") -> Action:
            return Action(name, f"{text}…", partial(documents.ask_and_open, text, kind), keys)

        def watch(begin: Callable[[], None]) -> None:
            begin()
            context.open("Live")

        sources = (
            Action("game", "Watch the game", partial(watch, context.sources.watch_game), "Ctrl+G"),
            Action("demo", "Play the demo", partial(watch, context.sources.play_demo), "Ctrl+D"),
            opener("open", "Open a recording", dialogs.RECORDINGS, "Ctrl+O"),
        )
        self._add(menu, sources)
        self.recent = menu.addMenu("Recent recordings")
        self.recent.aboutToShow.connect(self._list_recent)
        files = (
            Action("folder", "Show my recordings folder", documents.show_recordings_folder),
            Action("levels", "Choose the levels folder…", documents.choose_levels_folder),
            None,
            opener("model", "Open a model", dialogs.MODELS),
            Action("take up", "Take up what the game showed", lambda: context.notify(context.surveyor.take_up()), "U"),
            Action("published", "Use the default model", partial(workspace.use_model, DEFAULT, "")),
            None,
            opener("table", "Open a Cheat Engine table", dialogs.TABLES),
        )
        self._add(menu, files)
        private = "Record the table's text and other keys too"
        tables = (
            Action("close table", "Close the Cheat Engine table", fields.close_tables),
            Action("keep private", private, fields.toggle_private, checked=lambda: fields.keep_private),
            None,
        )
        self._add(menu, tables, lambda: bool(fields.entries))
        exports = (
            Action("export all", "The whole recording…", documents.export_all, "Ctrl+E"),
            Action("export attempt", "This attempt…", documents.export_attempt),
            Action(
                "share attempt",
                "This attempt, with my name, for a friend…",
                lambda: documents.share(navigation.attempt_at_cursor(workspace)),
            ),
            Action("export between", "Between the cursors…", documents.export_between_cursors),
            Action("export picture", "The plots as a picture…", self._export_picture),
        )
        self._add(export := menu.addMenu("Export"), exports, self._has_ticks)
        self._add(export, [Action("export table", "The fields as a Cheat Engine table…", documents.export_table)])
        self._add(menu, [None, Action("quit", "Quit", context.window.close, "Ctrl+Q")])

    def _fill_view(self, menu: QMenu) -> None:
        context = self._context
        places = [
            Action(name, text, partial(context.open, name), f"Ctrl+{number % 10}")
            for number, (name, text) in enumerate(PLACES.items(), 1)
        ]
        self._add(menu, [*places, None])
        add_switch(menu, "100%, not any%", context.all_prisms, "Ctrl+P")
        self._add(menu, [Action("live", "Back to live", context.sources.back_to_live, "L")], self._is_live)
        choose = Action(
            "choose ghost", "Choose the ghost", lambda: self._panel("Live").ghost.box.showPopup(), "Shift+G"
        )
        self._add(menu, [choose], self._has_ticks)
        for title, entries in (("Playback", self._playback()), ("Go to", self._jumps()), ("Plots", self._plots())):
            self._add(menu.addMenu(title), entries, self._has_ticks)
        keys = {"Ticks": "Ctrl+F", "X-Y": "Ctrl+Shift+X", "Find": "Ctrl+Shift+F"}
        panels = [Action(name, name, partial(self._add_panel, name), keys.get(name, "")) for name, *_ in DOCKS]
        reset = Action("reset layout", "Reset this layout", lambda: self._panel("Live").docks.reset())
        self._add(menu.addMenu("&Panels"), [*panels, None, reset])
        self.colours = menu.addMenu("Colours")
        add_choice(self.colours, theme.CHOICES, context.colours)

    def _fill_help(self, menu: QMenu) -> None:
        entries = (
            Action("manual", "Manual", partial(self._open_manual, "README.md"), "F1"),
            Action("mouse", "Mouse and keys", partial(self._open_manual, "docs/window.md#mouse-and-keys")),
            None,
            Action("check", "Check the rules…", partial(self._context.open, "Rules")),
            Action("doctor", "Check the connection to the game…", self._check_connection),
            Action("about", "About", self._about),
        )
        self._add(menu, entries)

    def _move(self, name: str, text: str, keys: str, method: Callable[..., object], *arguments: object) -> Action:
        """For a method of whichever viewport is on show."""
        return Action(name, text, lambda: method(self._workspace.viewport, *arguments), keys)

    def _playback(self) -> Entries:
        workspace, move = self._workspace, self._move
        loop = partial(navigation.toggle_loop, workspace)
        return (
            move("play", "Play or pause", "Space K", Viewport.toggle_play),
            move("faster", "Faster", "Up ]", Viewport.change_rate, 1),
            move("slower", "Slower", "Down [", Viewport.change_rate, -1),
            Action("loop", "Loop the attempt", loop, "R", lambda: workspace.viewport.looping),
            None,
            move("start", "To the start", "Home", Viewport.seek, 0),
            move("end", "To the end", "End", Viewport.follow),
            move("back", "One tick back", "Left ,", Viewport.step, -1),
            move("forward", "One tick on", "Right .", Viewport.step, 1),
            move("second back", "One second back", "Shift+Left", Viewport.step, -TICKS_PER_SECOND),
            move("second on", "One second on", "Shift+Right", Viewport.step, TICKS_PER_SECOND),
            None,
            Action("bookmark", "Bookmark this tick…", lambda: edit_bookmark(self._context), "M"),
            Action("bookmarks", "List the bookmarks", partial(self._context.open, "Bookmarks"), "Shift+M"),
            move("second cursor", "Put the second cursor here", "B", lambda view: view.place_second(view.cursor)),
            move("one cursor", "Remove the second cursor", "Esc", Viewport.place_second, None),
        )

    def _jumps(self) -> Entries:
        context, workspace = self._context, self._workspace
        targets: dict[str, tuple[Callable[[], navigation.Indexes], str, str]] = {
            "attempt": (lambda: [each.start for each in workspace.source.attempts()], "PgUp", "PgDown"),
            "mismatch": (lambda: workspace.comparison.mismatches, "P Shift+N", "N"),
            "finding": (partial(navigation.first_of_each_finding, workspace), "Shift+J", "J"),
            "death": (lambda: navigation.deaths(workspace, 0, len(workspace.timeline)), "Shift+X", "X"),
            "bookmark": (lambda: [each.row for each in context.bookmarks.all()], "Ctrl+Left", "Ctrl+Right"),
            "tick found": (context.matches.indices, "Shift+F3", "F3"),
        }
        entries = [Action("parting", "Where the simulation last parted", self._to_parting, "I")]
        for what, (indexes, back, on) in targets.items():
            entries += [
                Action(f"previous {what}", f"Previous {what}", partial(self._jump, what, indexes, False), back),
                Action(f"next {what}", f"Next {what}", partial(self._jump, what, indexes, True), on),
            ]
        return entries

    def _plots(self) -> Entries:
        workspace, standings, move = self._workspace, self._context.standings, self._move

        def switch(name: str, text: str, keys: str, is_on: Callable[[], bool], turn: Callable[[bool], None]) -> Action:
            return Action(name, text, lambda: turn(not is_on()), keys, is_on)

        def option(name: Switch, text: str, keys: str) -> Action:
            plots = workspace.plots
            return switch(name, text, keys, partial(getattr, plots, name), partial(plots.switch, name))

        return (
            switch("ghost", "Show the ghost", "G", lambda: standings.shows_ghost, standings.show_ghost),
            switch("other cube", "Other cube", "O", lambda: workspace.other_cube, workspace.show_other_cube),
            option("differences", "Plot observed minus predicted", "D"),
            option("predicted", "Plot each tick's prediction, not the simulation that runs by itself", "S"),
            option("level_time", "Level time on the axis", "T"),
            None,
            move("zoom in", "Zoom in", "+ =", Viewport.zoom, 1 / 1.5),
            move("zoom out", "Zoom out", "-", Viewport.zoom, 1.5),
            Action("fit attempt", "Fit this attempt", partial(navigation.fit_attempt, workspace), "A"),
            move("show all", "Show everything", "F", Viewport.show_all),
        )

    def _jump(self, what: str, indexes: Callable[[], navigation.Indexes], forward: bool) -> None:
        """A search goes round from its last tick to its first, since in live play the cursor is always at the end."""
        workspace = self._workspace
        cursor, is_search = workspace.viewport.cursor or 0, what == "tick found"
        index = navigation.nearest(indexes(), cursor, forward=forward, round_the_end=is_search)
        if index is None:
            self._context.notify(f"There is no {'later' if forward else 'earlier'} {what}.")
        elif what == "attempt":
            navigation.arrive_at(workspace, index)
        else:
            workspace.go_to(index)

    def _to_parting(self) -> None:
        if (index := self._context.beside.agreement(self._workspace.viewport.cursor or 0).parted_at) is not None:
            self._workspace.go_to(index)

    def _export_picture(self) -> None:
        self._context.open("Plots")
        self._panel("Plots").export_picture()

    def _add_panel(self, name: str) -> None:
        """To the layout on show, even if another has a place for it."""
        self._context.open("Live")
        self._panel("Live").docks.bring_forward(name)

    def _list_recent(self) -> None:
        documents = self._context.documents
        self.recent.clear()
        for path in documents.recent():
            open_it = dialogs.reporting(self._context.window, partial(documents.open, path))
            self.recent.addAction(path.name.replace("&", "&&"), open_it)
        if self.recent.isEmpty():
            self.recent.addAction("None yet").setEnabled(False)

    def _open_manual(self, page: str) -> None:
        from companion.ui.manual import Manual

        window = self._context.window
        (window.findChild(Manual) or Manual(window)).open_at(page)

    def _check_connection(self) -> None:
        from companion.ui.doctor_dialog import DoctorDialog

        status = self._workspace.game.status
        DoctorDialog(self._context.window, self._context.jobs, status.pid if status else None).show()

    def _about(self) -> None:
        text = ABOUT.format(version("edge-companion"))
        dialogs.message_box(self._context.window, text, QMessageBox.Icon.NoIcon).open()
