"""What the desktop lets a window do."""

import ctypes

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QApplication


def is_wayland() -> bool:
    """There a window can neither place itself nor stay on top."""
    return QApplication.platformName().startswith("wayland")


def is_x11() -> bool:
    return QApplication.platformName() == "xcb"


def can_see_through() -> bool:
    """X11 needs a compositor for that, which announces itself by owning a selection. Qt has no call that asks."""
    if not is_x11():
        return True
    x11 = ctypes.CDLL("libX11.so.6")  # Qt's X11 plugin has loaded it already
    x11.XOpenDisplay.restype = ctypes.c_void_p
    x11.XInternAtom.restype = x11.XGetSelectionOwner.restype = ctypes.c_ulong
    display = ctypes.c_void_p(x11.XOpenDisplay(None))
    if not display:
        return True
    selection = x11.XInternAtom(display, b"_NET_WM_CM_S%d" % x11.XDefaultScreen(display), 0)
    owner = x11.XGetSelectionOwner(display, ctypes.c_ulong(selection))
    x11.XCloseDisplay(display)
    return bool(owner)


def wholly_on_screen(place: QRect) -> QPoint:
    """The nearest corner at which a window of that size is all on one screen."""
    screen = QApplication.screenAt(place.center()) or QApplication.screenAt(place.topLeft())
    area = (screen or QApplication.primaryScreen()).geometry()
    left = min(place.left(), area.left() + area.width() - place.width())
    top = min(place.top(), area.top() + area.height() - place.height())
    return QPoint(max(left, area.left()), max(top, area.top()))
