"""The list of bookmarks, and the question that makes one."""

from PySide6.QtWidgets import QInputDialog

from companion.recording.bookmarks import Bookmark
from companion.times import game_time
from companion.ui import dialogs, theme
from companion.ui.model import naming
from companion.ui.panel import Context, Panel
from companion.ui.widgets import Cell, Column, Flow, Table, button, column, label

COLUMNS = (Column("Tick", numeric=True), Column("Note", stretch=True), Column("Time", numeric=True), "Where")


def edit_bookmark(context: Context, row: int) -> None:
    """Makes a bookmark at a tick, or changes its note."""
    workspace = context.workspace
    session, note = workspace.session, workspace.bookmarks.note_at(row)
    question = f"A note for tick {workspace.timeline.ticks['tick'][row]}, if you want one:"
    note, accepted = QInputDialog.getText(context.window, "Bookmark", question, text=note or "")
    if not accepted:
        return
    workspace.bookmarks.put(session, row, note)
    if workspace.bookmarks.trouble:
        context.notify(workspace.bookmarks.trouble)


class BookmarksPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._shown: list[Bookmark] = []
        self.table = Table(COLUMNS, empty="Press M to bookmark the tick under the cursor.")
        self.table.chosen.connect(lambda number: self.workspace.go_to(self._shown[number].row))
        self.table.selectionModel().selectionChanged.connect(lambda: self._enable())
        self.trouble = label(wrap=True, faint=True)
        self.add = button("Add…", context.actions["bookmark"].trigger, "Bookmark the tick under the cursor (M)")
        self.edit = button("Edit…", dialogs.reporting(self, self._edit), "Change the note")
        self.remove = button("Remove", dialogs.reporting(self, self._remove))
        buttons = Flow(self.add, self.edit, self.remove)
        self.setLayout(column(self.table, self.trouble, buttons, margin=theme.GAP, grow=self.table))
        self.follow(self._redraw, self.workspace.bookmarks.changed, self.workspace.levels_changed)

    def _redraw(self) -> None:
        workspace = self.workspace
        self._shown, timer = workspace.bookmarks.all(), workspace.timeline.ticks["timer"]
        self.table.show_rows(
            [
                (
                    each.tick,
                    each.note,
                    Cell(game_time(int(timer[each.row])), int(timer[each.row])),
                    naming.subject(workspace, each.row, each.row + 1),
                )
                for each in self._shown
            ]
        )
        self.trouble.setText(workspace.bookmarks.trouble)
        self.trouble.setVisible(bool(workspace.bookmarks.trouble))
        self._enable()

    def _enable(self) -> None:
        for widget in (self.edit, self.remove):
            widget.setEnabled(self.table.selectionModel().hasSelection())

    def _edit(self) -> None:
        if (number := self.table.current) is not None:
            edit_bookmark(self.context, self._shown[number].row)

    def _remove(self) -> None:
        if (number := self.table.current) is not None:
            self.workspace.bookmarks.remove(self._shown[number].row)
