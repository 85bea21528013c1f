"""The time, large, with the gap to the ghost, and the result at a clear."""

from companion.runs.attempts import Attempt
from companion.runs.history import History
from companion.runs.splits import pace_of
from companion.text import counted
from companion.times import game_time
from companion.ui import theme
from companion.ui.glossary import explain
from companion.ui.model.reading import ghost_gap
from companion.ui.model.standing import has_finished, history_before, result_of
from companion.ui.panel import Context, Panel
from companion.ui.widgets import STRETCH, Badge, Line, Tile, column, row, tooltip

NONE = "–"


class Timer(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._before: History | None = None
        self._attempt: Attempt | None = None
        self.clock = Line(scale=theme.CLOCK, bold=True, room_for="0:00.00")
        self.clock.setToolTip(tooltip(explain("game time")))
        self.details, self.rank, self.new_best = Line(faint=True), Badge(), Badge()
        self.gap = Tile("Gap", noted=True, in_panel=True)
        self.best = Tile("Best", "Your quickest recorded clear before this attempt.", noted=True, in_panel=True)
        badges = column(STRETCH, row(STRETCH, self.rank), row(STRETCH, self.new_best), STRETCH)
        badges.setSpacing(theme.TIGHT)
        times = column(row(self.clock, badges, grow=self.clock), self.details)
        times.setSpacing(0)
        layout = column(times, STRETCH, row(self.gap, self.best))
        layout.setContentsMargins(theme.MARGIN, 0, theme.MARGIN, theme.GAP)
        self.setLayout(layout)
        workspace = self.workspace
        if not workspace.library.loaded:
            workspace.library.load()
        results = (workspace.attempt_changed, workspace.library.changed, workspace.levels_changed)
        self.follow(self._show_best, *results)
        self.follow(self._show_standing, workspace.cursor_moved, workspace.ghosts.changed, *results)
        self.follow(self._show_clock, workspace.cursor_moved, workspace.attempt_changed, every_frame=True)

    def _show_best(self) -> None:
        workspace, attempt = self.workspace, self.workspace.attempt
        self._attempt = attempt
        self._before = history_before(workspace, attempt) if attempt else None
        best = self._before.any_percent if self._before else None
        if best is None or best.final_ticks is None:
            self.best.show_value(NONE, "none recorded" if self._before else "")
        else:
            rank = best.rank(workspace.levels)
            self.best.show_value(game_time(best.final_ticks), f"rank {rank}" if rank else "")

    def _show_clock(self) -> None:
        attempt, cursor = self._attempt, self.workspace.viewport.cursor
        if cursor is None:
            self.clock.show_text(NONE)
        elif attempt and attempt.final_ticks is not None and has_finished(attempt, cursor):
            self.clock.show_text(game_time(attempt.final_ticks), theme.current().accent)
        else:
            self.clock.show_text(game_time(self.workspace.timeline.ticks.at("timer", cursor) or 0))

    def _show_standing(self) -> None:
        workspace, colours = self.workspace, theme.current()
        attempt, cursor, ticks = self._attempt, workspace.viewport.cursor, workspace.timeline.ticks
        if cursor is None:
            return
        result = None
        prisms, deaths, edge = (ticks.at(name, cursor) or 0 for name in ("prisms", "deaths", "total_edge_time"))
        if attempt and has_finished(attempt, cursor):
            result = result_of(workspace, attempt, self._before)
            prisms, deaths, edge = attempt.prisms, attempt.deaths, attempt.edge_ticks
        self.rank.show_text(f"Rank {result.rank}" if result and result.rank else "", colours.accent)
        self.new_best.show_text(result.best_words() if result else "", colours.gold)
        total = ticks.at("level_prisms", cursor)
        parts = [f"{prisms}{'' if total is None else f' of {total}'} prisms", counted(deaths, "death")]
        self.details.show_text("  ·  ".join([*parts, *([f"edge time {game_time(edge)}"] if edge else [])]))
        gap = ghost_gap(workspace)
        if gap is None:
            self.gap.show_value(NONE, self._why_no_gap())
        else:
            words = f"{counted(abs(gap), 'tick')} {'behind' if gap > 0 else 'ahead'}"
            self.gap.show_value(game_time(gap, signed=True), words if gap else "even", colours.of_pace(pace_of(gap)))

    def _why_no_gap(self) -> str:
        ghosts = self.workspace.ghosts
        if ghosts.race():
            return "not yet on its route"
        return "no ghost chosen" if ghosts.choice is None else "nothing to race yet"
