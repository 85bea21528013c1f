"""The list of bookmarks, and the question that makes one."""

from companion.recording.bookmarks import Bookmark
from companion.times import game_time
from companion.ui import dialogs, theme
from companion.ui.model import naming
from companion.ui.panel import Context, Panel
from companion.ui.widgets import Column, Flow, Remark, Table, button, column

COLUMNS = (Column("Tick", numeric=True), Column("Note", stretch=True), Column("Time", numeric=True), "Where")


def edit_bookmark(context: Context, row: int | None = None) -> None:
    """Makes a bookmark at a tick, by default the cursor's, or changes its note."""
    session, bookmarks = context.workspace.session, context.bookmarks
    row = (context.workspace.viewport.cursor or 0) if row is None else row
    question = f"A note for tick {session.timeline.ticks['tick'][row]}, if you want one:"
    if (note := dialogs.ask_for_text(context.window, question, bookmarks.note_at(row) or "")) is not None:
        bookmarks.put(session, row, note)
        if bookmarks.trouble:
            context.notify(bookmarks.trouble)


class BookmarksPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.table = table = Table(COLUMNS, self._cells, empty="Press M to bookmark the tick under the cursor.")
        table.chosen.connect(lambda bookmark: self.workspace.go_to(bookmark.row))
        table.selectionModel().selectionChanged.connect(lambda: self._enable())
        self.trouble = Remark()
        add = button("Add…", context.actions["bookmark"].trigger, "Bookmark the tick under the cursor (M)")
        self.edit = button("Edit…", lambda: edit_bookmark(context, table.item.row), "Change the note")
        self.remove = button("Remove", lambda: context.bookmarks.remove(table.item.row))
        self.setLayout(column(table, self.trouble, Flow(add, self.edit, self.remove), margin=theme.GAP, grow=table))
        self.setFocusProxy(table)
        self.follow(self._redraw, context.bookmarks.changed, context.library.changed)

    def _redraw(self) -> None:
        self.table.show_items(self.context.bookmarks.all())
        self.trouble.say(self.context.bookmarks.trouble)
        self._enable()

    def _cells(self, bookmark: Bookmark) -> tuple[object, ...]:
        time = game_time(self.workspace.timeline.ticks.at("timer", bookmark.row))
        return bookmark.tick, bookmark.note, time, naming.subject(self.context, bookmark.row, bookmark.row + 1)

    def _enable(self) -> None:
        for widget in (self.edit, self.remove):
            widget.setEnabled(self.table.current is not None)
