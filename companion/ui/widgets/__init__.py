"""The parts that panels are made of."""

from companion.ui.widgets.boxes import (
    STRETCH,
    Flow,
    Split,
    card,
    column,
    fitting,
    holding,
    row,
    scrolling,
    spaced,
    tabs,
)
from companion.ui.widgets.buttons import IconButton, Switch, action_button, button, choice, refill, tool_button
from companion.ui.widgets.cells import Cell, Column
from companion.ui.widgets.table import Table
from companion.ui.widgets.text import LEFT, RIGHT, Line, Remark, label, tooltip
from companion.ui.widgets.tiles import Badge, Tile
