"""The overlay as a window. What it says is in `test_standing.py`."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from companion.capture.messages import Rows
from companion.judge.session import Session
from companion.ui import desktop, theme
from companion.ui.request import Request
from tests.support.recordings import row, timeline_of
from tests.support.window import LEFT, pixels_of, play, settle, tell

KIND = Qt.WindowType
TRANSLUCENT = Qt.WidgetAttribute.WA_TranslucentBackground


def test_it_stays_on_top_on_screen_and_clear_of_the_navigation_and_says_what_the_desktop_forbids(
    open_window, qapp, monkeypatch
):
    window = open_window(Request(replay=Session(timeline_of([row(tick=1)]))))
    overlay, screen = window.overlay, qapp.primaryScreen().geometry()
    window.overlay_button.click()
    assert overlay.names == ["Level", "Timer", "Gap", "Best", "Splits", "Keys"]
    assert (overlay.geometry().right(), screen.contains(overlay.geometry())) == (screen.right(), True)
    for flag in (KIND.FramelessWindowHint, KIND.WindowStaysOnTopHint, KIND.WindowDoesNotAcceptFocus):
        assert overlay.windowFlags() & flag
    assert (overlay.testAttribute(TRANSLUCENT), overlay.windowType()) == (True, KIND.Tool)
    size, unlit = overlay.size(), pixels_of(overlay, theme.DARK.accent)
    play(window, [row(tick=1, timer=1, key_left=1)])
    assert (overlay.size(), unlit, pixels_of(overlay, theme.DARK.accent) > 100) == (size, 0, True)
    overlay.move(-50, 30)
    QTest.mouseRelease(overlay, LEFT)
    assert overlay.pos() == QPoint(0, 30)

    next(each for each in window.menus.overlay.actions() if each.text() == "For physics").trigger()
    assert [each.name for each in overlay.items] == ["Speed", "Boost left", "Steps since prism", "Last step", "Keys"]
    overlay.background.set("Green, to key out in OBS")
    overlay.click_through.set(True)
    assert (overlay.testAttribute(TRANSLUCENT), overlay.windowType(), overlay.isVisible()) == (False, KIND.Window, True)
    assert overlay.grab().toImage().pixelColor(0, 0).name() == "#00ff00"
    assert overlay.windowFlags() & KIND.WindowTransparentForInput

    monkeypatch.setattr(desktop, "can_see_through", lambda: False)
    overlay.background.set("None")
    assert (overlay.grab().toImage().pixelColor(0, 0).alpha(), "see-through" in window.banner.text()) == (255, True)
    monkeypatch.setattr(desktop, "is_wayland", lambda: True)
    overlay.background.set("Solid")
    assert "on top" in window.banner.text()


def test_though_only_changed_lines_are_painted_the_screen_is_never_stale(open_window):
    window = open_window(Request(replay=Session(timeline_of([row(tick=1)]))))
    overlay = window.overlay
    overlay.background.set("Solid")
    overlay.size_name.set("Large")
    overlay.shown.set(True)
    play(window, [row(tick=1, timer=1)])
    settle()
    first = overlay.grab().toImage()
    tell(window.context, Rows([row(tick=2, timer=2, key_left=1)], None))
    settle()
    on_screen = overlay.screen().grabWindow(overlay.winId()).toImage().convertToFormat(first.format())
    assert first != on_screen == overlay.grab().toImage()
