"""The contract of panels, jobs, docks and layouts."""

import threading

import pytest
from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QMenu

from companion.capture.messages import Rows, Stage, Status
from companion.errors import CompanionError
from companion.home import folders
from companion.judge.session import Session
from companion.ui import theme
from companion.ui.contents import DOCKS, LAYOUTS, PAGES
from companion.ui.model.source import Source
from companion.ui.panel import Panel
from companion.ui.request import Request
from tests.support.recordings import row, standin_fixture, timeline_of
from tests.support.window import finish_jobs, page, pixels_of, settle

EVENING, _ = standin_fixture("standin-evening")


@pytest.fixture
def window(open_window):
    return open_window(Request(replay=Session.open(EVENING)))


def probe(window, *signals, **how):
    panel, redraws = Panel(window.context), []
    panel.setParent(window)
    panel.follow(lambda: redraws.append(window.workspace.viewport.cursor), *signals, **how)
    panel.show()
    settle()
    return panel, redraws


def on_show(window):
    return {name for name, dock in window.stage.docks.panels.items() if dock.holder.isVisible()}


def test_many_signals_give_one_redraw_and_others_none(window):
    _, redraws = probe(window, window.workspace.cursor_moved)
    for index in (5, 6, 7):
        window.workspace.go_to(index)
    settle()
    window.workspace.show_other_cube(True)
    settle()
    assert redraws == [0, 7]


def test_a_hidden_panel_costs_nothing_and_catches_up_before_it_is_seen(window):
    panel, redraws = probe(window, window.workspace.cursor_moved)
    panel.hide()
    window.workspace.go_to(5)
    settle()
    assert redraws == [0]
    panel.show()
    assert redraws == [0, 5]


def test_new_colours_redraw_everything(window):
    _, redraws = probe(window)
    before = theme.current()
    window.menus.colours.actions()[1 if before is theme.DARK else 2].trigger()
    settle()
    assert (theme.current() is not before, redraws) == (True, [0, 0])
    assert pixels_of(window.rail, theme.current().selection) > 500


def test_streaming_ticks_redraw_figures_seldom_but_never_leave_them_stale(window, qtbot):
    workspace, source = window.workspace, Source(Session(timeline_of([row(tick=0)])), Status(Stage.ATTACHED))
    workspace.show(source)
    _, figures = probe(window, workspace.cursor_moved)
    _, frames = probe(window, workspace.cursor_moved, every_frame=True)
    for tick in range(1, 41):
        workspace.receive(source, [Rows([row(tick=tick, timer=tick)], None)])
        settle()
    qtbot.waitUntil(lambda: figures[-1] == 40)
    assert (frames, len(figures) < 41) == (list(range(41)), True)


def test_panels_are_built_only_when_shown(window):
    def built():
        return {name for name, dock in window.stage.docks.panels.items() if "panel" in vars(dock.holder)}

    assert built() == on_show(window) >= {"Plots", "Values"}
    assert not any("panel" in vars(each.holder) for each in window.pages.values())
    behind = on_show(window) - {"Plots", "Values"}
    page(window, "Bytes")
    assert on_show(window) == {"Plots", "Values", "Bytes"}
    assert built() == on_show(window) | behind


@pytest.mark.parametrize("width", [1280, 480])
def test_every_page_and_panel_opens_without_widening_the_window_or_reading_markup(window, width):
    window.resize(width, 800)
    for entry in (*LAYOUTS, *DOCKS, *PAGES):
        window.open(entry.name)
        settle()
        assert (entry.name, window.width(), window.height()) == (entry.name, width, 800)
    assert {label.textFormat() for label in window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_the_layouts_are_a_click_apart(window, qtbot):
    assert window.current == "Physics"
    qtbot.mouseClick(window.rail.stops["Run"], Qt.MouseButton.LeftButton)
    settle()
    assert on_show(window) == {"Level", "Timer", "Splits", "Keys"}
    assert window.panel("Level").width() > 2 * window.panel("Timer").width()


def test_a_tab_in_a_title_brings_its_panel_forward(window, qtbot):
    page(window, "Fields")
    tabs = window.stage.docks.panels["Fields"].title.tabs
    number = [tabs.tabText(n) for n in range(tabs.count())].index("Bytes")
    qtbot.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tabs.tabRect(number).center())
    settle()
    assert on_show(window) & {"Fields", "Bytes"} == {"Bytes"}


def test_closed_and_floating_panels_are_remembered_for_each_layout_until_reset(window, open_window):
    window.open("Run")
    docks = window.stage.docks.panels
    docks["Keys"].title.shut.click()
    docks["Timer"].title.float.click()
    window.open("Physics")
    settle()
    assert "Timer" not in on_show(window)
    window.open("Run")
    window.close()
    assert not docks["Timer"].isVisible()

    again = open_window(Request(replay=Session.open(EVENING)))
    timer = again.stage.docks.panels["Timer"]
    assert (again.current, on_show(again), timer.isFloating()) == ("Run", {"Level", "Timer", "Splits"}, True)
    again.action("reset layout").trigger()
    settle()
    assert (on_show(again), timer.isFloating()) == ({"Level", "Timer", "Splits", "Keys"}, False)


def test_released_and_damaged_settings_still_open(open_window):
    settings = QSettings(str(folders.settings() / "window.ini"), QSettings.Format.IniFormat)
    released = {"colours": "Light", "plots/side": 2, "plots/splitter": QByteArray(b"\0\0\0\xff"), "race_best": True}
    damaged = {"layout/current": "Gone", "layout/Physics wide": QByteArray(b"nonsense"), "geometry": 7}
    for key, value in (released | damaged | {"plots/fields": ["timer"]}).items():
        settings.setValue(key, value)
    settings.sync()
    window = open_window(Request(replay=Session.open(EVENING)))
    assert (theme.current(), window.current, "Plots" in on_show(window)) == (theme.LIGHT, "Physics", True)
    assert "timer" in window.workspace.plots.plotted


def test_a_job_works_in_another_thread_and_delivers_in_the_windows(window):
    threads = []
    window.jobs.run("", lambda _: threading.get_ident(), lambda theirs: threads.extend((theirs, threading.get_ident())))
    finish_jobs(window)
    assert threads[0] != threads[1] == threading.get_ident()


def test_a_job_shows_its_progress_and_is_cancelled_from_the_status_bar(window, qtbot):
    may_go_on, reached = threading.Event(), []

    def work(progress):
        progress(1, 4)
        may_go_on.wait(20)
        progress(2, 4)
        reached.append("the end")

    window.jobs.run("Counting…", work, reached.append)
    bar = window.status_bar
    qtbot.waitUntil(lambda: (bar.job.text(), bar.bar.value()) == ("Counting…", 25))
    bar.cancel.click()
    may_go_on.set()
    finish_jobs(window)
    assert (reached, bar.job.isVisible()) == ([], False)


def test_a_failed_job_says_why(window, complaints):
    def work(_):
        raise CompanionError("The disk is full.")

    window.jobs.run("Exporting…", work)
    finish_jobs(window)
    assert complaints(window) == ["The disk is full."]


def test_no_key_belongs_to_two_actions(window):
    keys = [key.toString() for action in window.findChildren(QAction) for key in action.shortcuts()]
    keys += [stop.shortcut().toString() for stop in window.rail.stops.values() if not stop.shortcut().isEmpty()]
    assert [key for key in keys if keys.count(key) > 1] == []
    assert {"Space", "Ctrl+1"} < set(keys)


def test_a_click_on_the_scrubber_goes_to_that_part_of_the_recording(window, qtbot):
    slider = window.stage.transport.slider
    qtbot.mouseClick(slider, Qt.MouseButton.LeftButton, pos=slider.rect().center())
    settle()
    assert window.workspace.viewport.cursor == pytest.approx(len(window.workspace.timeline) / 2, abs=2)
    assert window.stage.attempt.text() == "attempt 2 of 5"


def test_a_closed_panel_opens_again_from_the_view_menu(window):
    window.stage.docks.panels["Values"].title.shut.click()
    menu = next(menu for menu in window.findChildren(QMenu) if menu.title() == "Panels")
    menu.aboutToShow.emit()
    assert "Values" not in on_show(window)
    next(action for action in menu.actions() if action.text() == "Values").trigger()
    settle()
    assert "Values" in on_show(window)


def test_a_panel_asked_for_before_there_are_ticks_is_in_front_once_there_are(open_window):
    window = open_window(Request(replay=Session(timeline_of([]))))
    window.open("Bytes")
    window.replay(Session.open(EVENING), 0)
    settle()
    assert "Bytes" in on_show(window)


def test_the_window_can_become_narrow_in_one_step(window):
    window.resize(440, 600)
    settle()
    assert (window.width(), on_show(window)) == (440, {"Plots"})


def test_a_corrected_tick_is_drawn_again_but_a_message_with_no_row_costs_no_frame(window):
    workspace, source = window.workspace, Source(Session(timeline_of([row(tick=0)])), Status(Stage.ATTACHED))
    workspace.show(source)
    _, frames = probe(window, workspace.ticks_added, every_frame=True)
    for message in (Rows([], row(tick=1, x=1)), Status(Stage.ATTACHED, pid=7), Rows([], row(tick=1, x=2))):
        workspace.receive(source, [message])
        settle()
    assert frames == [0, 1, 1]
