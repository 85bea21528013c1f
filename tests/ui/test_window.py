"""The frame: redraws, jobs, places, layouts, keys, and what is remembered."""

import ast
import os
import shutil
import threading
from graphlib import TopologicalSorter

import pytest
from PySide6.QtCore import QByteArray, QPoint, QSettings, Qt, QUrl
from PySide6.QtGui import QAction, QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QLabel, QScrollArea

from companion.capture.messages import Rows, Stage, Status
from companion.errors import CompanionError
from companion.home import folders
from companion.judge.session import Session
from companion.runs.race.ghosts import Own
from companion.ui import theme
from companion.ui.contents import DOCKS, LAYOUTS, PAGES
from companion.ui.manual import Manual
from companion.ui.panel import Panel
from companion.ui.request import Request
from tests.paths import FIXTURES, ROOT
from tests.support.plays import record
from tests.support.recordings import row, timeline_of
from tests.support.saves import ACCOUNT, OTHER_ACCOUNT, steam_save
from tests.support.window import LEFT, finish_jobs, page, pick, play, press, settle, tell

RELEASED_KEYS = """Ctrl+G Ctrl+D Ctrl+O Ctrl+E Ctrl+Q Ctrl+Shift+O F1 Space K L Home End Left , Right . Shift+Left
Shift+Right PgUp PgDown A R N P Shift+N J Shift+J X Shift+X F3 Shift+F3 M Shift+M Ctrl+Left Ctrl+Right Up ] Down [
B Esc D O T + = - F"""


@pytest.fixture
def start(open_window, tmp_path):
    path = record(tmp_path / "a.edgerec", "ee..CeeX", "eeCeeX", (300, "eeX"))
    return lambda **how: open_window(Request(replay=Session.open(path)), **how)


def probe(window, *signals, **how):
    panel, redraws = Panel(window.context), []
    panel.setParent(window)
    panel.follow(lambda: redraws.append(window.workspace.viewport.cursor), *signals, **how)
    panel.show()
    settle()
    return panel, redraws


def on_show(window):
    settle()
    return {name for name, dock in window.stage.docks.panels.items() if dock.holder.isVisible()}


def turn_wheel_over(widget, notches):
    keys = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(widget, QWheelEvent(QPoint(9, 9), QPoint(9, 9), QPoint(), QPoint(0, 120 * notches), *keys))


def tabs_of(window, name):
    return [dock.entry.name for dock in window.stage.docks.panels[name].tabs.docks]


def test_a_panel_is_redrawn_once_for_its_own_signals_and_only_while_it_is_seen(open_window, qtbot):
    window = open_window(Request(replay=Session(timeline_of([]))))
    workspace = window.workspace
    window.open("Runs")
    workspace.show(workspace.game)
    play(window, [row(tick=0)])
    panel, figures = probe(window, workspace.cursor_moved)
    _, frames = probe(window, workspace.ticks_added, every_frame=True)
    for tick in range(1, 21):
        tell(window, Rows([row(tick=tick, timer=tick)], None))
    qtbot.waitUntil(lambda: figures[-1] == 20)
    assert (frames, len(figures) < 21) == (list(range(21)), True)
    for message in (Rows([], row(tick=21, x=1)), Status(Stage.ATTACHED, pid=7), Rows([], row(tick=21, x=2))):
        tell(window, message)
    assert frames[21:] == [21, 21]  # a corrected tick is drawn again, and a message with no row costs no frame

    figures.clear()
    for index in (5, 6, 7):
        workspace.go_to(index)
    settle()
    workspace.show_other_cube(True)
    panel.hide()
    workspace.go_to(9)
    settle()
    assert figures == [7]
    panel.show()
    assert figures == [7, 9]
    window.menus.colours.actions()[1].trigger()
    settle()
    assert (theme.current(), figures) == (theme.LIGHT, [7, 9, 9])


def test_a_job_works_in_another_thread_and_says_why_it_failed(models):
    def fail(_):
        raise CompanionError("The disk is full.")

    threads = []
    models.jobs.run(lambda _: "too late", threads.append, kind="the same")
    models.jobs.run(lambda _: threading.get_ident(), threads.append, kind="the same")
    models.jobs.run(fail, threads.append)
    finish_jobs(models)
    assert (len(threads), threading.get_ident() in threads, models.failures) == (1, False, ["The disk is full."])


def test_every_place_opens_at_any_width_with_plain_text_and_boxes_that_ignore_a_passing_wheel(start):
    window = start(size=None)
    assert window.screen().availableGeometry().height() >= window.frameGeometry().height()
    built = {name for name, dock in window.stage.docks.panels.items() if "panel" in vars(dock.holder)}
    assert built == on_show(window)
    assert [name for name, each in window.pages.items() if "panel" in vars(each)] == ["Live"]
    assert [each.text() for each in window.menuBar().actions()] == ["&File", "&View", "&Overlay", "&Help"]
    window.resize(440, 600)
    for name in (*(each.name for each in (*LAYOUTS, *DOCKS, *PAGES)), "All levels"):
        window.open(name)
        finish_jobs(window)
        assert (name, window.width(), window.height()) == (name, 440, 600)
    labels = window.findChildren(QLabel)
    assert [(each.parent(), each.text()) for each in labels if each.textFormat() != Qt.TextFormat.PlainText] == []

    boxes = [*window.findChildren(QAbstractSpinBox), *window.findChildren(QComboBox)]
    before = [(box.property("value"), box.property("currentIndex")) for box in boxes]
    for box in boxes:
        turn_wheel_over(box, -1)
    assert ([(box.property("value"), box.property("currentIndex")) for box in boxes], len(boxes) > 9) == (before, True)


def test_every_released_key_is_still_there_and_leads_to_one_thing(start):
    window = start()
    keys = [key.toString() for action in window.findChildren(QAction) for key in action.shortcuts()]
    assert [key for key in keys if keys.count(key) > 1] == []
    assert set(RELEASED_KEYS.split()) - set(keys) == set()
    reached = []
    for number in "124578":
        press(window, f"Ctrl+{number}")
        reached.append(window.stage.current.name if window.current == "Live" else window.current)
    assert reached == ["Physics", "Race", "Levels", "Levels", "Levels", "Runs"]

    window.action("mouse").trigger()
    manual = window.findChild(Manual)
    assert (manual.text.toPlainText()[:10], manual.text.verticalScrollBar().value() > 0) == ("The window", True)
    manual.text.anchorClicked.emit(QUrl("overlay.md"))
    assert manual.contents.currentItem().text() == "The overlay"


def test_it_opens_where_it_was_left(start, open_window, qtbot):
    window = start()
    docks = window.stage.docks.panels
    window.open("Fields")
    settle()
    tabs = docks["Fields"].tabs
    qtbot.mouseClick(tabs, LEFT, pos=tabs.tabRect(tabs_of(window, "Fields").index("Bytes")).center())
    assert on_show(window) == {"Plots", "Values", "Bytes"}
    window.workspace.plots.plot("timer", shown=True)
    window.stage.layouts.buttons["Race"].click()
    assert on_show(window) == {"Level", "Timer", "Splits", "Keys"}
    docks["Keys"].shut.click()
    docks["Timer"].float.click()
    pick(window, window.stage.ghost.box, "my sum of best")
    window.kind.buttons["100%"].click()
    pick(window, page(window, "Levels").shown.levels, "training")
    window.close()
    assert not docks["Timer"].isVisible()

    again = open_window(Request(pid=os.getpid()))
    assert (again.current, again.panel("Levels").shown.levels.currentText()) == ("Levels", "training")
    assert (again.kind.buttons["100%"].isChecked(), again.context.standings.choice) == (True, Own.SUM_OF_BEST)
    again.context.documents.replay(window.workspace.session)
    timer = again.stage.docks.panels["Timer"]
    assert (on_show(again), timer.isFloating()) == ({"Level", "Timer", "Splits"}, True)
    again.action("Keys").trigger()
    assert "Keys" in on_show(again)
    again.action("reset layout").trigger()
    again.open("Physics")
    assert (on_show(again), timer.isFloating()) == ({"Plots", "Values", "Bytes"}, False)
    again.action("Timer").trigger()
    assert (again.workspace.plots.plotted, on_show(again)) == (["timer"], {"Plots", "Timer", "Values", "Bytes"})


@pytest.mark.parametrize("moved", [False, True])
def test_the_layouts_that_ce67511_saved_make_room_for_the_new_panels(start, moved):
    folders.settings().mkdir(parents=True, exist_ok=True)
    saved = (FIXTURES / "window-all-layouts.ini").read_text()
    (folders.settings() / "window.ini").write_text(saved.replace("sizes=false", "sizes=true") if moved else saved)
    window = start()
    assert on_show(window) == {"Plots", "Values", "Findings" if moved else "Level"}
    assert (window.context.all_prisms.value, window.overlay.isVisible()) == (True, True)
    window.open("Race")
    assert (on_show(window), tabs_of(window, "Splits")) == ({"Level", "Timer", "Splits"}, ["Splits", "Run splits"])
    assert window.stage.docks.panels["Timer"].findChild(QScrollArea).verticalScrollBar().maximum() == 0
    window.open("Compare")
    assert on_show(window) >= {"Compare", "Timer", "Splits"} | (set() if moved else {"Level"})


def test_a_low_window_has_tabs_in_place_of_its_lowest_panels_until_it_is_high_again(start):
    window = start(size=(900, 600))
    window.open("Race")
    assert on_show(window) == {"Level", "Timer", "Splits"}
    assert tabs_of(window, "Splits") == ["Splits", "Run splits", "Keys"]
    assert window.stage.docks.panels["Timer"].findChild(QScrollArea).verticalScrollBar().maximum() == 0
    window.resize(900, 800)
    assert on_show(window) == {"Level", "Timer", "Splits", "Keys"}


def test_a_low_window_keeps_what_the_user_arranged_in_ce67511(start):
    folders.settings().mkdir(parents=True, exist_ok=True)
    saved = (FIXTURES / "window-all-layouts.ini").read_text().replace("sizes=false", "sizes=true")
    (folders.settings() / "window.ini").write_text(saved)
    assert on_show(start(size=(900, 600))) == {"Plots", "Values", "Findings"}


def test_all_else_is_as_the_last_release_left_it(home, open_window, steam):
    shutil.copytree(FIXTURES / "home-0.2.0", home, dirs_exist_ok=True)
    steam_save(steam, ACCOUNT, {309: (189, 5, 5)})
    steam_save(steam, OTHER_ACCOUNT, {}, day=1)
    window = open_window(Request(replay=Session.open(home / "recordings" / "evening.edgerec")))
    context, overlay = window.context, window.overlay
    assert (window.stage.current.name, "Splits" in on_show(window)) == ("Race", False)
    assert (theme.current(), window.stage.ghost.box.currentText()) == (theme.LIGHT, "my sum of best")
    assert (overlay.isVisible(), overlay.pos(), overlay.scale) == (True, QPoint(120, 90), 1.4)
    assert overlay.names == ["Level", "Timer", "Gap", "Best", "Run"]
    assert (window.workspace.plots.plotted, context.bookmarks.note_at(9)) == (["my_timer", "Twice"], "turn here")
    assert window.workspace.levels.folder.as_posix() == "/games/EDGE/levels"
    assert page(window, "Runs").clock.currentText() == "Game time"
    assert (list(context.saves.save), context.saves.choices[-1]) == ([309], "Opened file: 1 cleared, 0 S+")
    page(window, "Rules").resume.click()
    model = window.workspace.model
    assert ([rule.name for rule in model.rules], model.constants.gravity) == (["slow landing"], 2400)
    plot = page(window, "X-Y")
    for box, text in ((plot.x_box, "world_0_f64"), (plot.y_box, "world_0_f64"), (plot.where, "")):
        box.setText(text)
        box.editingFinished.emit()
    for notches in (1, *[100] * 10, *[-100] * 20):  # floats this small once ended in a traceback
        turn_wheel_over(plot.chart.viewport(), notches)
    assert (plot.chart.grab().isNull(), plot.chart.getAxis("left").labelText) == (False, "× 1e-311")
    (home / "settings" / "owner-id.txt").write_bytes(b"")
    context.library.load()
    assert "owner-id.txt is damaged" in page(window, "Runs").note.text()


def test_damaged_settings_still_open_and_a_panel_asked_for_early_waits_for_ticks(open_window):
    settings = QSettings(str(folders.settings() / "window.ini"), QSettings.Format.IniFormat)
    damaged = {"layout/current": "Gone", "layout/Physics wide": QByteArray(b"nonsense"), "geometry": 7, "page": "Gone"}
    for key, value in (damaged | {"own_ghost": "Gone", "levels/level": "x", "runs/levels": "x 7"}).items():
        settings.setValue(key, value)
    settings.sync()
    window = open_window(Request(replay=Session(timeline_of([]))))
    assert window.stage.welcome.heading.text() == "This recording holds no ticks"
    for name in ("Levels", "Runs", "Bytes"):
        page(window, name)
    window.context.documents.replay(Session(timeline_of([row(tick=1)])))
    assert on_show(window) == {"Plots", "Values", "Bytes"}


def test_no_modules_of_the_window_import_each_other_in_a_circle():
    imports = {}
    for file in (ROOT / "companion" / "ui").rglob("*.py"):
        module = ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        found = [node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.ImportFrom)]
        # What is taken from a module may be a module itself.
        imports[module] = {
            name for node in found for each in node.names for name in (node.module, f"{node.module}.{each.name}")
        }
    assert list(TopologicalSorter(imports).static_order()).count("companion.ui.window") == 1
