"""The menus and their keys. To add an entry, add its line to `MENUS`."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from companion.errors import CompanionError
from companion.runs.race.ghosts import Own, Rival
from companion.sim.model import DEFAULT
from companion.times import TICKS_PER_SECOND
from companion.ui import dialogs, theme
from companion.ui.actions import Action, Menu, add_choice
from companion.ui.model import navigation
from companion.ui.model.viewport import Viewport
from companion.ui.panels.ghost_chooser import race

if TYPE_CHECKING:
    from companion.ui.panels.plots import Plots
    from companion.ui.window import MainWindow

ABOUT = """EDGE Companion {}

The rules and the memory map are from the EDGE wiki, by robin-mu. EDGE is Mobigame's.

This program has been tested against a stand-in and one real memory snapshot, not against the running game. \
A recording of real play would help us."""


def showing_ticks(window: "MainWindow") -> bool:
    """Elsewhere, plain keys such as the arrows belong to the page."""
    return bool(len(window.workspace.timeline)) and window.current not in window.pages


def _move(name: str, text: str, move: Callable[[Viewport], object], *keys: str) -> Action:
    return Action(name, text, lambda window: move(window.workspace.viewport), keys, showing_ticks)


def _opener(name: str, text: str, kind: str, *keys: str) -> Action:
    def run(window: "MainWindow") -> None:
        if path := window.documents.ask(text.rstrip("…"), kind):
            window.open_file(path)

    return Action(name, text, run, keys)


def _ghost(name: str, text: str, ghost: Own | None) -> Action:
    return Action(
        name,
        text,
        lambda window: race(window.context, ghost),
        checked=lambda window: window.workspace.ghosts.choice is ghost,
    )


def _to_mismatch(window: "MainWindow", *, forward: bool) -> None:
    if not window.workspace.go_to_mismatch(forward=forward):
        window.notify(f"There is no {'later' if forward else 'earlier'} mismatch.")


def _to_found(window: "MainWindow", *, forward: bool) -> None:
    try:
        window.workspace.matches.go(forward=forward)
    except CompanionError as error:
        window.notify(str(error))


def _export_picture(window: "MainWindow") -> None:
    window.open("Plots")
    cast("Plots", window.panel("Plots")).export_picture()


def _jumps(what: str, jump: navigation.Jump, back: str, on: str) -> tuple[Action, Action]:
    def run(window: "MainWindow", *, forward: bool) -> None:
        if not jump(window.workspace, forward):
            window.notify(f"There is no {'later' if forward else 'earlier'} {what}.")

    return (
        Action(f"previous {what}", f"Previous {what}", partial(run, forward=False), [back], showing_ticks),
        Action(f"next {what}", f"Next {what}", partial(run, forward=True), [on], showing_ticks),
    )


def _bookmark(window: "MainWindow") -> None:
    from companion.ui.panels.bookmarks import edit_bookmark

    edit_bookmark(window.context, window.workspace.viewport.cursor or 0)


def _tell(window: "MainWindow", text: str) -> None:
    dialogs.message_box(window, text, QMessageBox.Icon.NoIcon).open()


def _open_manual(window: "MainWindow", page: str) -> None:
    from companion.ui.manual import Manual

    (window.findChild(Manual) or Manual(window)).open_at(page)


def _check_the_rules(window: "MainWindow") -> None:
    from companion.ui.research.rules_page import RulesPage

    window.open("Rules")
    for page in window.findChildren(RulesPage):
        page.show_the_check()


def _to_parting(window: "MainWindow") -> None:
    workspace = window.workspace
    if (index := window.context.beside.standing(workspace.viewport.cursor or 0).parted_at) is not None:
        workspace.go_to(index)


def _check_connection(window: "MainWindow") -> None:
    from companion.ui.doctor_dialog import DoctorDialog

    status = window.workspace.game.status
    dialog = DoctorDialog(window, window.jobs, status.pid if status else None)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.show()


# In these lists `w` is the window.
EXPORT = (
    Action("export all", "The whole recording…", lambda w: w.documents.export_all(), ["Ctrl+E"], showing_ticks),
    Action("export attempt", "This attempt…", lambda w: w.documents.export_attempt(), (), showing_ticks),
    Action(
        "share attempt",
        "This attempt, with my name, for a friend…",
        lambda w: w.documents.share_attempt(),
        (),
        showing_ticks,
    ),
    Action("export between", "Between the cursors…", lambda w: w.documents.export_between_cursors(), (), showing_ticks),
    Action("export picture", "The plots as a picture…", _export_picture, (), showing_ticks),
    Action("export table", "The fields as a Cheat Engine table…", lambda w: w.documents.export_table()),
)
FILE = (
    Action("game", "Watch the game", lambda w: w.watch_game(), ["Ctrl+G"]),
    Action("demo", "Play the demo", lambda w: w.play_demo(), ["Ctrl+D"]),
    None,
    _opener("open", "Open a recording…", dialogs.RECORDINGS, "Ctrl+O"),
    Menu("Recent recordings"),
    Action("folder", "Show my recordings folder", lambda w: w.documents.show_recordings_folder()),
    None,
    _opener("table", "Open a Cheat Engine table…", dialogs.TABLES),
    Action(
        "close table",
        "Close the Cheat Engine table",
        lambda w: w.workspace.fields.close_tables(),
        enabled=lambda w: bool(w.workspace.fields.entries),
    ),
    Action(
        "keep private",
        "Record the table's text and other keys too",
        lambda w: w.workspace.fields.record_private(not w.workspace.fields.keep_private),
        enabled=lambda w: bool(w.workspace.fields.entries),
        checked=lambda w: w.workspace.fields.keep_private,
    ),
    Action("levels", "Choose the levels folder…", lambda w: w.documents.choose_levels_folder()),
    Menu("Export", EXPORT),
    None,
    Action("quit", "Quit", lambda w: w.close(), ["Ctrl+Q"]),
)
GO_TO = (
    Action(
        "previous mismatch", "Previous mismatch", partial(_to_mismatch, forward=False), ["P", "Shift+N"], showing_ticks
    ),
    Action("next mismatch", "Next mismatch", partial(_to_mismatch, forward=True), ["N"], showing_ticks),
    Action("previous found", "Previous tick found", partial(_to_found, forward=False), ["Shift+F3"], showing_ticks),
    Action("next found", "Next tick found", partial(_to_found, forward=True), ["F3"], showing_ticks),
    Action("parting", "Where the simulation last parted", _to_parting, "I"),
    *_jumps("finding", navigation.to_finding, "Shift+J", "J"),
    *_jumps("death", navigation.to_death, "Shift+X", "X"),
    *_jumps("bookmark", navigation.to_bookmark, "Ctrl+Left", "Ctrl+Right"),
)
PLAYBACK = (
    _move("play", "Play or pause", Viewport.toggle_play, "Space", "K"),
    Action("live", "Back to live", lambda w: w.back_to_live(), ["L"], lambda w: w.current not in w.pages),
    _move("start", "To the start", lambda view: view.seek(0), "Home"),
    _move("end", "To the end", Viewport.follow, "End"),
    None,
    _move("back", "One tick back", lambda view: view.step(-1), "Left", ","),
    _move("forward", "One tick on", lambda view: view.step(1), "Right", "."),
    _move("second back", "One second back", lambda view: view.step(-TICKS_PER_SECOND), "Shift+Left"),
    _move("second on", "One second on", lambda view: view.step(TICKS_PER_SECOND), "Shift+Right"),
    Menu("Go to", GO_TO),
    None,
    *_jumps("attempt", navigation.to_attempt, "PgUp", "PgDown"),
    Action("fit attempt", "Fit this attempt", lambda w: navigation.fit_attempt(w.workspace), ["A"], showing_ticks),
    Action(
        "loop",
        "Loop the attempt",
        lambda w: navigation.toggle_loop(w.workspace),
        ["R"],
        showing_ticks,
        checked=lambda w: w.workspace.viewport.looping,
    ),
    None,
    Action("bookmark", "Bookmark this tick…", _bookmark, ["M"], showing_ticks),
    Action("bookmarks", "List the bookmarks", lambda w: w.open("Bookmarks"), ["Shift+M"], showing_ticks),
    None,
    _move("faster", "Faster", lambda view: view.change_rate(1), "Up", "]"),
    _move("slower", "Slower", lambda view: view.change_rate(-1), "Down", "["),
    None,
    _move("second cursor", "Put the second cursor here", lambda view: view.place_second(view.cursor), "B"),
    _move("one cursor", "Remove the second cursor", lambda view: view.place_second(None), "Esc"),
)
VIEW = (
    Action(
        "other cube",
        "Other cube",
        lambda w: w.workspace.show_other_cube(not w.workspace.other_cube),
        ["O"],
        showing_ticks,
        checked=lambda w: w.workspace.other_cube,
    ),
    Action(
        "differences",
        "Plot observed minus predicted",
        lambda w: w.workspace.plots.show_differences(not w.workspace.plots.differences),
        ["D"],
        showing_ticks,
        checked=lambda w: w.workspace.plots.differences,
    ),
    Action(
        "level time",
        "Level time on the axis",
        lambda w: w.workspace.plots.show_level_time(not w.workspace.plots.level_time),
        ["T"],
        showing_ticks,
        checked=lambda w: w.workspace.plots.level_time,
    ),
    None,
    _move("zoom in", "Zoom in", lambda view: view.zoom(1 / 1.5), "+", "="),
    _move("zoom out", "Zoom out", lambda view: view.zoom(1.5), "-"),
    _move("show all", "Show everything", Viewport.show_all, "F"),
    None,
    Menu("Panels"),
    Action("reset layout", "Reset this layout", lambda w: w.stage.docks.reset(), (), showing_ticks),
    Menu("Colours"),
)
GHOST = (
    _ghost("best ghost", "Race my any% best", Own.ANY_PERCENT),
    _ghost("100% ghost", "Race my 100% best", Own.HUNDRED_PERCENT),
    _ghost("sum of best ghost", "Race my sum of best", Own.SUM_OF_BEST),
    _ghost("perfect ghost", "Race my route, played perfectly (simulated)", Own.PERFECT),
    Action(
        "file ghost",
        "Race a recording…",
        lambda w: w.documents.choose_rival(),
        checked=lambda w: isinstance(w.workspace.ghosts.choice, Rival),
    ),
    _ghost("no ghost", "Race nobody", None),
)
RULES = (
    Action("take up", "Take up what the game showed", lambda w: w.context.surveyor.take_up(), "U"),
    _opener("model", "Open a model…", dialogs.MODELS),
    Action("published", "Use the default model", lambda w: w.workspace.use_model(DEFAULT, "")),
)
HELP = (
    Action("manual", "Manual", partial(_open_manual, page="README.md"), ["F1"]),
    Action("mouse", "Mouse and keys", partial(_open_manual, page="docs/window.md#mouse-and-keys")),
    None,
    Action("check", "Check the rules…", _check_the_rules),
    Action("doctor", "Check the connection to the game…", _check_connection),
    Action("about", "About", lambda w: _tell(w, ABOUT.format(version("edge-companion")))),
)
MENUS = (
    Menu("&File", FILE),
    Menu("&Playback", PLAYBACK),
    Menu("&View", VIEW),
    Menu("&Ghost", GHOST),
    Menu("&Rules", RULES),
    Menu("&Help", HELP),
)


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._declared: list[Action] = []
        self._menus: dict[str, QMenu] = {}
        bar = window.menuBar()
        for menu in MENUS:
            self._fill(bar.addMenu(menu.title), menu)
        bar.insertMenu(self._menus["&Help"].menuAction(), window.overlay.menu)
        self.recent = self._menus["Recent recordings"]
        self.recent.aboutToShow.connect(self._list_recent)
        self._menus["Panels"].aboutToShow.connect(self._list_panels)
        self.colours = add_choice(self._menus["Colours"], theme.CHOICES, window.settings, "colours", window.recolour)
        workspace = window.workspace
        signals = (workspace.attempts_changed, workspace.ticks_added, workspace.verdicts_changed)
        window.redraws.add(window, self.update, *signals, workspace.plots.changed, workspace.fields.changed)

    def _list_panels(self) -> None:
        self._menus["Panels"].addActions([dock.toggleViewAction() for dock in self._window.stage.docks.panels.values()])

    def update(self) -> None:
        window = self._window
        answers = {ask: ask(window) for ask in {each.enabled for each in self._declared} if ask}
        for each in self._declared:
            if each.enabled:
                window.action(each.name).setEnabled(answers[each.enabled])
            if each.checked:
                window.action(each.name).setChecked(each.checked(window))

    def _fill(self, widget: QMenu, menu: Menu) -> None:
        self._menus[menu.title] = widget
        widget.aboutToShow.connect(self.update)
        for entry in menu.entries:
            if entry is None:
                widget.addSeparator()
            elif isinstance(entry, Menu):
                self._fill(widget.addMenu(entry.title), entry)
            else:
                self._add(widget, entry)

    def _add(self, menu: QMenu, entry: Action) -> None:
        self._declared.append(entry)
        action = self._window.context.actions[entry.name] = menu.addAction(entry.text)
        action.setShortcuts([QKeySequence(key) for key in entry.keys])
        action.setCheckable(entry.checked is not None)
        run = dialogs.reporting(self._window, partial(entry.run, self._window))
        action.triggered.connect(lambda: run())
        action.triggered.connect(self.update)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._window.documents.recent():
            self.recent.addAction(
                path.name.replace("&", "&&"), dialogs.reporting(self._window, partial(self._window.open_file, path))
            )
        if self.recent.isEmpty():
            self.recent.addAction("None yet").setEnabled(False)
