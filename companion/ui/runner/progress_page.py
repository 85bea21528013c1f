"""How a level is going: times over attempts, segments, where attempts end, and what to practise."""

import numpy as np

from companion.runs import summaries
from companion.runs.attempts import Attempt, Player, Replay
from companion.runs.history import History, final_time
from companion.runs.progress import RECENT, LevelProgress, SegmentProgress, Spot
from companion.runs.progress.practice import Advice, advice_across, advice_for
from companion.text import counted
from companion.times import game_time
from companion.ui import theme
from companion.ui.level_view.scene import Marker, Sign
from companion.ui.level_view.widget import LevelView
from companion.ui.model.route import route_of
from companion.ui.panel import Context
from companion.ui.runner.page import LEAST_HEIGHT, NOTHING_YET, FillingSplit, RunnerPage
from companion.ui.runner.times_chart import TimesChart
from companion.ui.widgets import Cell, Column, Split, Table, Tile, Tiles, card, choice, column, label, refill, row

LEAD_IN = 60
"""An example of a death or a reset begins so many ticks before it."""
MOST_MARKERS = 12
KINDS = ("any%", "100%")
SEGMENT_COLUMNS = (
    "Segment",
    Column("Best", True),
    Column("Usual", True, f"The median of your last {RECENT} attempts"),
    Column("Possible saving", hint="Your usual time less your best", stretch=True),
    Column("Deaths", True, "With returns to the checkpoint from the pause menu"),
    Column("Resets", True, "Attempts that you gave up in this segment"),
)


class ProgressPage(RunnerPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._player: Player | None = None
        self._players: list[Player] = []
        self._advice: list[Advice] = []
        self._progress = LevelProgress(History(None))
        self.player_box = choice([], self._choose_player, "Whose attempts")
        self._all_prisms: bool | None = None
        self.kind_box = choice(KINDS, self._choose_kind, "Attempts at 100% are never compared with the others")
        self.tiles = Tiles(
            Tile("Best", "The quickest clear", noted=True),
            Tile("Sum of best", noted=True),
            Tile("Median", f"The middle final time of the last {RECENT} attempts", noted=True),
            Tile("Spread", "How far apart the middle half of those times lie. Less is steadier", noted=True),
            Tile("Finish rate", f"How many of the last {RECENT} attempts ended in a clear", noted=True),
        )
        self.chart, self.view = TimesChart(), LevelView()
        self.chart.picked.connect(self._go_to_attempt)
        self.segments = Table(SEGMENT_COLUMNS)
        self.segments.chosen.connect(lambda number: self._show_example(self._progress.segments[number]))
        cost = Column("Costs", True, "The time that it takes from an average attempt")
        self.advice = Table(["What", cost, Column("Why", stretch=True)], lines=2)
        self.advice.chosen.connect(lambda number: self._show_example(self._advice[number].about))
        self.scope = choice(["this level", "all levels"], lambda _: self._show_advice(), "Which levels to rank")
        self._key = label(faint=True, scale=theme.SMALL)

        for part in (self.chart, self.view, self.segments, self.advice):
            part.setMinimumHeight(LEAST_HEIGHT)
        self.view.buttons.follow.hide()
        key = label("◆ new best    ● clear    × gave up    shaded: usual", faint=True, scale=theme.SMALL)
        upper = Split(card("Times", self.chart, key), card("Deaths and resets", self.view, self._key))
        example = label("click for an example", faint=True, scale=theme.SMALL)
        lower = Split(card("Segments", self.segments), card("Practise this", self.advice, example, self.scope))
        both = FillingSplit(upper, lower, shares=(11, 9), upright=True)
        top = row(self.level_box, self.player_box, self.kind_box, self.badge, self.note, grow=self.note)
        self.setLayout(column(top, self.tiles, both, grow=both))
        self.follow(self._redraw, self.selection.changed, self.workspace.levels_changed)

    @property
    def history(self) -> History:
        level_id = self.selection.level_id
        histories = self.workspace.library.current.players(level_id)
        if self._player in histories:
            return histories[self._player]
        return next(iter(histories.values()), History(level_id))

    def _choose_kind(self, number: int) -> None:
        self._all_prisms = KINDS[number] == "100%"
        self._redraw()

    def _choose_player(self, number: int) -> None:
        self._player = self._players[number]
        self._redraw()

    def _redraw(self) -> None:
        history = self.history
        self._progress = progress = LevelProgress(history, self._all_prisms)
        self._players = players = list(self.workspace.library.current.players(history.level_id))
        names = [(name or "me")[:30] + ", simulated" * simulated for name, simulated in players]
        shown = history.attempts[0].player if history.attempts else None
        refill(self.player_box, names, players.index(shown) if shown in players else -1)
        self.player_box.setVisible(len(players) > 1 or bool(shown and shown[0]))
        self.mark_simulated(history)
        self.kind_box.setCurrentText(progress.kind)
        self._show_figures(progress.history if progress.history.all_prisms else history, progress)
        self.chart.show_progress(progress)
        self._show_segments(progress)
        self._show_advice()
        self._show_level(progress.history, progress)

    def _show_figures(self, history: History, progress: LevelProgress) -> None:
        def show(name: str, ticks: int | None, note: str) -> None:
            self.show_time(self.tiles[name], ticks, note)

        best, too_few = history.any_percent, "too few clears to tell"
        show("Best", final_time(best), summaries.day(best) if best else "no clear yet")
        show("Sum of best", history.sum_of_best, summaries.room_to_improve(history))
        show("Median", progress.median, too_few if progress.median is None else f"of {progress.clears} clears")
        low, high = map(game_time, progress.middle_half or (0, 0))
        show("Spread", progress.spread, f"half lie from {low} to {high}" if progress.middle_half else too_few)
        rate, count = progress.finish_rate, counted(progress.attempts, "attempt")
        self.tiles["Finish rate"].show_value("–" if rate is None else f"{rate:.0%}", f"{progress.clears} of {count}")

    def _show_segments(self, progress: LevelProgress) -> None:
        most = max((each.saving or 0 for each in progress.segments), default=0) or 1
        self.segments.empty = "No checkpoint or exit has been reached yet." if progress.attempts else NOTHING_YET
        self.segments.show_rows(
            [
                (
                    summaries.segment_name(*each.marks).capitalize(),
                    game_time(each.best.time),
                    Cell("–", hint="Too few times to tell") if each.usual is None else game_time(each.usual.time),
                    "" if each.saving is None else Cell(game_time(each.saving), bar=each.saving / most),
                    each.setbacks or "",
                    each.resets or "",
                )
                for each in progress.segments
            ],
            grown=True,
        )

    def _show_advice(self) -> None:
        history, everywhere = self.history, self.scope.currentIndex() == 1
        if everywhere:
            friend = history.attempts[0].friend if history.attempts else None
            self._advice = advice_across(
                [LevelProgress(each, self._all_prisms) for each in self.workspace.library.current.histories(friend)]
            )
            self.advice.empty = "No level has enough attempts to tell, or nothing stands out."
        else:
            self._advice = advice_for(self._progress)
            self.advice.empty = self._progress.caveat or "Nothing stands out to practise."

        def cells(number: int) -> tuple[object, ...]:
            each = self._advice[number]
            level = f"{self.workspace.levels.info(each.example.level_id).name[:24]}: " * everywhere
            return level + each.what, Cell(game_time(each.cost), bold=True), each.reason

        self.advice.show_lazily(len(self._advice), cells, grown=True)

    def _show_level(self, history: History, progress: LevelProgress) -> None:
        level = None if history.level_id is None else self.workspace.levels.file(history.level_id)
        markers = [_marker(spot, Sign.RESET, "Gave up here") for spot in progress.resets[:MOST_MARKERS]]
        markers += [_marker(spot, Sign.DEATH, "Died or went back here") for spot in progress.deaths[:MOST_MARKERS]]
        deaths, resets = (sum(len(spot.mishaps) for spot in spots) for spots in (progress.deaths, progress.resets))
        self._key.setText(f"{counted(deaths, 'death')}, {counted(resets, 'reset')}")
        self.view.show_markers(markers)
        self.view.show_note("" if level or not history.attempts else "No level file: only the route's blocks are drawn")

        def draw(runs: list[Replay]) -> None:
            routes = [route_of(run)._replace(colour=theme.current().accent.name()) for run in runs]
            if level:
                self.view.show_level(level)
            else:
                places = np.reshape([marker.position for marker in markers], (-1, 3))
                self.view.show_visited(np.concatenate([places, *(route.points for route in routes)]))
            self.view.show_routes(routes)

        best = history.any_percent or max(history.attempts, key=lambda entry: entry.ticks, default=None)
        if best:
            self.open_entries([best], lambda opened: draw([Replay(opened[0], best)]), lambda _: draw([]))
        else:
            self.open_entries([], lambda _: draw([]))

    def _go_to_attempt(self, entry: Attempt) -> None:
        self.selection.choose(entry)
        self.context.open("Attempts")

    def _show_example(self, trouble: SegmentProgress | Spot) -> None:
        if isinstance(trouble, Spot):
            self.replay(trouble.typical.attempt, trouble.typical.at - LEAD_IN)
        elif trouble.usual and trouble.usual.attempt is not trouble.best.attempt:
            self.selection.choose(trouble.usual.attempt, trouble.best.attempt, trouble.marks)
            self.context.open("Compare")
        else:
            self._go_to_attempt(trouble.best.attempt)


def _marker(spot: Spot, sign: Sign, what: str) -> Marker:
    x, y, z = spot.place
    count = len(spot.mishaps)
    text = f"{what} {counted(count, 'time')}, losing {game_time(spot.lost)} in all"
    return Marker((x + 0.5, y + 0.5, z), sign, count, text)
