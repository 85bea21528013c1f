"""The parts that panels are made of."""

from companion.ui.widgets.boxes import (
    STRETCH,
    Flow,
    Split,
    card,
    centred_card,
    column,
    fitting,
    holding,
    row,
    scrolling,
)
from companion.ui.widgets.buttons import IconButton, action_button, button, choice, refill, tool_button
from companion.ui.widgets.cells import Cell, Column
from companion.ui.widgets.keys import Keys, draw_keys
from companion.ui.widgets.table import Table
from companion.ui.widgets.text import LEFT, RIGHT, Line, label, tint, tooltip
from companion.ui.widgets.tiles import Badge, Tile, Tiles, draw_bar

__all__ = [
    "LEFT", "RIGHT", "STRETCH", "Badge", "Cell", "Column", "Flow", "IconButton", "Keys", "Line", "Split", "Table",
    "Tile", "Tiles", "action_button", "button", "card", "centred_card", "choice", "column", "draw_bar", "draw_keys",
    "fitting", "holding", "label", "refill", "row", "scrolling", "tint", "tool_button", "tooltip",
]  # fmt: skip
