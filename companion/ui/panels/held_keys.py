"""The keys that are held at the cursor."""

from companion.ui import theme
from companion.ui.panel import Context, Panel
from companion.ui.widgets import Keys, column, label
from companion.ui.widgets.keys import KEY_FIELDS


class HeldKeys(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.keys, self.unknown = Keys(), label("The keys were not recorded here.", faint=True)
        self.unknown.hide()
        layout = column(self.keys, self.unknown)
        layout.setContentsMargins(theme.MARGIN, 0, theme.MARGIN, theme.TIGHT)
        self.setLayout(layout)
        self.follow(self._redraw, self.workspace.cursor_moved, every_frame=True)

    def _redraw(self) -> None:
        ticks, cursor = self.workspace.timeline.ticks, self.workspace.viewport.cursor
        held = {field: None if cursor is None else ticks.at(field, cursor) for field in KEY_FIELDS}
        known = any(value is not None for value in held.values())
        self.keys.show_held([field for field, value in held.items() if value])
        if known != self.unknown.isHidden():
            self.keys.setVisible(known)
            self.unknown.setVisible(not known)
