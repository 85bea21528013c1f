"""Icons, drawn as lines on a grid of 24 by 24, in any colour."""

from functools import cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from companion.ui import theme
from companion.ui.theme import DARK, LIGHT

_STAR = "M12 3.5l2.6 5.6 6 .8-4.4 4.2 1.1 6-5.3-2.9-5.3 2.9 1.1-6L3.4 9.9l6-.8z"
OUTLINES = {
    "physics": "M2.5 13h4l3-8 5 14 3-8h4",
    "map": "M3.5 6.5l5.5-2 6 2 5.5-2v13l-5.5 2-6-2-5.5 2zM9 4.5v13M15 6.5v13",
    "cube": "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
    "list": "M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1",
    "box": "M4 4h16v16H4z",
    "checked": "M4 4h16v16H4zM8 12l3 3.5 5.5-7",
    "compare": "M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4",
    "trophy": "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3.5c0 4 1.5 5 3.5 5M17 6h3.5c0 4-1.5 5-3.5 5M12 15v5M8 20h8",
    "flag": "M5 21V4h14l-3 4.5 3 4.5H5",
    "evidence": "M12 4v16M8 20h8M5 7h14M5 7l-3 7a3.3 3.3 0 0 0 6 0zM19 7l-3 7a3.3 3.3 0 0 0 6 0z",
    "calculator": "M5 3h14v18H5zM8.5 7.5h7M8.5 13h1M14.5 13h1M8.5 17h1M14.5 17h1",
    "ghost": "M5 21V10a7 7 0 0 1 14 0v11l-3.5-2.5L12 21l-3.5-2.5zM9.5 10v1M14.5 10v1",
    "float": "M14 4h6v6M20 4l-8 8M10 6H5v13h13v-5",
    "close": "M6 6l12 12M18 6L6 18",
    "check": "M5 12.5l5 5 9-10",
    "back": "M15 6l-6 6 6 6",
    "forward": "M9 6l6 6-6 6",
    "previous mismatch": "M8 7l-5 5 5 5M13 8l8 8M21 8l-8 8",
    "next mismatch": "M16 7l5 5-5 5M3 8l8 8M11 8l-8 8",
    "loop": "M4 12V7h16M17 4l3 3-3 3M20 12v5H4M7 14l-3 3 3 3",
    "fit": "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
    "share": "M12 15V3M8 7l4-4 4 4M5 12v8h14v-8",
    "note": "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
    "warning": "M12 4l9.5 16h-19zM12 10v4M12 17v.1",
    "help": "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M9.5 9.5a2.5 2.5 0 1 1 2.5 2.7v1.3M12 17v.1",
    "star": _STAR,
}
SOLIDS = {
    "play": "M8 5l11 7-11 7z",
    "pause": "M7 5h2.5v14H7zM14.5 5H17v14h-2.5z",
    "previous": "M18 6l-9 6 9 6zM6 6v12",
    "next": "M6 6l9 6-9 6zM18 6v12",
    "dot": "M9 12a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "starred": _STAR,
}


def draw(painter: QPainter, name: str, place: QRectF, colour: QColor) -> None:
    _renderer(name, colour.name()).render(painter, place)


def icon(name: str, colour: QColor | None = None) -> QIcon:
    """In today's colours: `widgets.tool_button` makes its icon again when they change."""
    colours = theme.current()
    return _icon(name, (colour or colours.text).name(), colours.disabled.name())


@cache
def _icon(name: str, enabled: str, disabled: str) -> QIcon:
    made = QIcon()
    for mode, ink in ((QIcon.Mode.Normal, enabled), (QIcon.Mode.Disabled, disabled)):
        for size in (theme.ICON, 2 * theme.ICON):
            made.addPixmap(_picture(_renderer(name, ink), size), mode)
    return made


@cache
def _renderer(name: str, colour: str) -> QSvgRenderer:
    path, fill = (SOLIDS[name], colour) if name in SOLIDS else (OUTLINES[name], "none")
    pen = f'stroke="{colour}" stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"'
    return QSvgRenderer(f'<svg viewBox="0 0 24 24"><path d="{path}" fill="{fill}" {pen}/></svg>'.encode())


def program_icon() -> QIcon:
    """A cube on its edge."""
    drawing = f"""<svg width="256" height="256">
        <rect width="256" height="256" rx="44" fill="{DARK.background.name()}"/>
        <rect x="32" y="204" width="192" height="16" fill="{LIGHT.predicted.name()}"/>
        <rect x="30" y="84" width="120" height="120" transform="rotate(30 150 204)" fill="{DARK.live.name()}"/>
    </svg>"""
    return QIcon(_picture(QSvgRenderer(drawing.encode()), 256))


def _picture(renderer: QSvgRenderer, size: int) -> QPixmap:
    picture = QPixmap(size, size)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        renderer.render(painter)
    return picture
