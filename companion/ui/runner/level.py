"""One level's own view: how it is going, what to practise, and its attempts."""

from contextlib import suppress
from functools import partial

import numpy as np

from companion.errors import CompanionError
from companion.level.catalogue import RANKS, RANKS_NEEDING_EVERY_PRISM, published_levels
from companion.runs import summaries
from companion.runs.attempts import Attempt, Player, Replay
from companion.runs.history import History
from companion.runs.progress import RECENT, LevelProgress, SegmentProgress
from companion.runs.progress.records import LevelRecord
from companion.text import counted
from companion.times import TICKS_PER_GAME_SECOND, game_time
from companion.ui import theme
from companion.ui.level_view.scene import Sign
from companion.ui.level_view.widget import LevelView
from companion.ui.model import route
from companion.ui.model.library import Opener
from companion.ui.panel import Context, Panel
from companion.ui.runner.attempts import Attempts
from companion.ui.runner.practise import Practise, show_example
from companion.ui.runner.sheet import rank_cell
from companion.ui.widgets import (
    Badge,
    Cell,
    Column,
    Flow,
    Split,
    Table,
    Tile,
    button,
    card,
    choice,
    column,
    refill,
    tabs,
    tool_button,
    tooltip,
)
from companion.ui.widgets.chart import Chart

MOST_MARKERS = 12
MOST_DOTS = 2000
"""Of more attempts only every so many get a dot, besides the bests."""
FAR_OUT = 3
"""A time more than this many spreads above the middle half lies at the top edge, so that the rest stay readable."""
TIMES = "A diamond is a new best, a dot a clear, and a cross a reset. The middle half of recent times is shaded."
SEGMENT_COLUMNS = (
    "Segment",
    Column("Best", True),
    Column("Usual", True, f"The median of your last {RECENT} attempts"),
    Column("Could save", True, "Your usual time less your best"),
    Column("Deaths", True, "With returns to the checkpoint from the pause menu", optional=True),
    Column("Resets", True, optional=True),
)
RANK_COLUMNS = ("Rank", Column("Needs", True), Column("To go", True, "How much quicker you must be.", stretch=True))


class Level(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._level_ids: list[int | None] = []
        self._players: list[Player] = []
        self._player: Player | None = None
        self._best: Attempt | None = None
        self.levels = choice([], lambda number: context.level.set(str(self._level_ids[number])), "The level")
        self.players, self.badge = choice([], self._choose_player, "Whose attempts"), Badge()
        self.replay = button("Replay the best", self._replay_best)
        back = tool_button("back", lambda: context.level.set(""), "The sheet of records (Ctrl+7)", "All levels")
        self.tiles = {
            "Best": Tile("Best"),
            "Sum of best": Tile("Sum of best"),
            "Median": Tile("Median", f"Of the last {RECENT} attempts. Half of the times lie within the spread"),
            "Finish rate": Tile("Finish rate", f"How many of the last {RECENT} attempts ended in a clear"),
            "Attempts": Tile("Attempts"),
        }
        self.chart, self.view, self.attempts = Chart(widest="000.0"), LevelView(), Attempts(context)
        self.chart.setToolTip(tooltip(TIMES))
        self.view.buttons.follow.hide()
        self.practise, self.segments = Practise(context), Table(SEGMENT_COLUMNS, _segment_cells)
        self.segments.chosen.connect(lambda segment: show_example(context.documents, segment))
        self.ranks = Table(RANK_COLUMNS, empty="The thresholds are in the level's file, which was not found.")
        self._advice = tabs({"Practise this": self.practise, "Segments": self.segments})
        upper = Split(
            card("", tabs({"Times": self.chart, "Ranks": self.ranks})),
            card("", tabs({"Deaths and resets": self.view})),
            card("", self._advice),
            shares=(6, 5, 7),
        )
        both = Split(upper, self.attempts, upright=True)
        top = Flow(back, self.levels, self.players, self.replay, self.badge)
        self.setLayout(column(top, Flow(*self.tiles.values(), fill=True), both, grow=both))
        self.setFocusProxy(self.attempts.table)
        self.follow(self._redraw, context.library.changed, context.level.changed)

    def show_part(self, name: str) -> None:
        self.context.redraws.catch_up(self)
        if name == "Practise":
            self._advice.setCurrentWidget(self.practise)
            self.practise.setFocus()
        elif name == "Compare attempts":
            self.attempts.buttons["compare"].click()

    def _replay_best(self) -> None:
        if self._best:
            self.context.documents.replay_attempt(self._best)

    def _choose_player(self, number: int) -> None:
        self._player = self._players[number]
        self._redraw()

    def _redraw(self) -> None:
        book = self.context.library.book
        level_id = self._list_levels()
        player = self._list_players(level_id)
        history, record = book.library.history(level_id, player), book.record(level_id, player)
        attempts, progress, of_kind = book.attempts(level_id, player), book.progress(history), book.of_its_kind(history)
        self._best = of_kind.any_percent
        self.replay.setEnabled(self._best is not None)
        self.tiles["Best"].name.show_text(book.name_of_best(record, player))
        self.tiles["Best"].show_value(
            game_time(book.best(record)), f"your best rank is {record.rank}" if record and record.rank else ""
        )
        self.tiles["Sum of best"].show_value(game_time(of_kind.sum_of_best), summaries.room_to_improve(of_kind))
        struck = len(attempts) - len(history.attempts)
        clears = counted(sum(each.completed for each in history.attempts), "clear")
        self.tiles["Attempts"].show_value(f"{len(attempts):,}", f"{clears}, {struck} struck out" if struck else clears)
        self._show_figures(progress)
        self.attempts.show_attempts(attempts, self._best)
        self.practise.show_level(progress)
        self.segments.show_items(progress.segments)
        self.ranks.show_items(
            [_rank_cells(record, rank) for rank in RANKS] if record and record.info.thresholds else []
        )
        self._show_times(of_kind, progress, {each.began: number for number, each in enumerate(attempts, 1)})
        self.context.library.with_ticks(partial(self._show_level, progress), self)

    def _list_levels(self) -> int | None:
        book, chosen = self.context.library.book, self.context.level.value
        level_id = int(chosen) if chosen.lstrip("-").isdecimal() else None
        wanted = {level_id, *book.library.levels}
        self._level_ids = [each for each in published_levels() if each in wanted]
        self._level_ids += sorted(wanted - published_levels().keys(), key=lambda each: each or 0)
        refill(
            self.levels, [book.levels.info(each).name[:40] for each in self._level_ids], self._level_ids.index(level_id)
        )
        return level_id

    def _list_players(self, level_id: int | None) -> Player:
        """By default it is the user, in the kind of game that is on show."""
        me = Player(simulated=self.workspace.timeline.description.simulated)
        found = {each.player for each in self.context.library.book.library.levels.get(level_id, ())} or {me}
        self._players = sorted(found, key=lambda each: (each.friend or "", each.simulated != me.simulated))
        player = self._player if self._player and self._player in found else self._players[0]
        names = [f"{(name or 'me')[:30]}{', simulated' if simulated else ''}" for name, simulated in self._players]
        refill(self.players, names, self._players.index(player))
        self.players.setVisible(len(found) > 1 or player.friend is not None)
        self.badge.show_simulated(player.simulated)
        return player

    def _show_figures(self, progress: LevelProgress) -> None:
        rate, spread = progress.finish_rate, f"spread {game_time(progress.spread)}, at {progress.kind}"
        self.tiles["Median"].show_value(game_time(progress.median), spread if progress.median else "too few clears")
        finished = f"{progress.clears} of {progress.attempts} at {progress.kind}"
        self.tiles["Finish rate"].show_value("" if rate is None else f"{rate:.0%}", finished)

    def _show_times(self, history: History, progress: LevelProgress, numbers: dict[float, int]) -> None:
        chart, colours, attempts = self.chart, theme.current(), history.attempts
        chart.begin("Attempt", "Final time")
        across = np.array([numbers[each.began] for each in attempts], int)
        finals = np.array([each.final_ticks or np.nan for each in attempts], float) / TICKS_PER_GAME_SECOND
        cleared = ~np.isnan(finals)
        improved = np.isin(across, [numbers[each.began] for each in history.new_bests])
        resets = np.array([each.is_reset for each in attempts], bool)
        if progress.middle_half:
            low, high = np.divide(progress.middle_half, TICKS_PER_GAME_SECOND)
            finals = finals.clip(max=high + FAR_OUT * max(high - low, 1))
            chart.shade(low, high, colours.accent)
        chart.line(
            np.append(across[improved], len(numbers)).repeat(2)[1:-1], finals[improved].repeat(2), colours.gold, 1
        )
        finals[resets] = 0.95 * np.nanmin(finals) if cleared.any() else 0
        sampled = across % (len(across) // MOST_DOTS + 1) == 0
        listed = self.attempts.table
        for which, colour, symbol, size in (
            (resets & sampled, colours.faint, "x", 7),
            (cleared & sampled & ~improved, colours.accent, "o", 6),
            (improved, colours.gold, "d", 10),
        ):
            chart.answer(
                chart.dots(across[which], finals[which], colour, symbol=symbol, size=size),
                lambda number: "Attempt {}, {}: {} {}".format(*listed.text_at(number - 1)),
                lambda number: self.attempts.choose(listed.items[number - 1]),
            )
        chart.getAxis("bottom").setTicks([[(n, str(n)) for n in numbers.values()]] if len(numbers) <= 12 else None)
        chart.enableAutoRange()

    def _show_level(self, progress: LevelProgress, session_of: Opener) -> None:
        history, markers = progress.history, []
        for spots, sign, what in (
            (progress.resets, Sign.RESET, "Reset here"),
            (progress.deaths, Sign.DEATH, route.DIED),
        ):
            for spot in spots[:MOST_MARKERS]:
                text = f"{what} {counted(len(spot.mishaps), 'time')}, losing {game_time(spot.lost)} in all"
                markers.append(route.marker(spot.place, sign, len(spot.mishaps), text))
        level = None if history.level_id is None else self.workspace.levels.file(history.level_id)
        routes = []
        if best := history.any_percent or max(history.attempts, key=lambda each: each.ticks, default=None):
            with suppress(CompanionError):  # the attempts' panel says what is wrong with a recording
                played = route.route_of(Replay(session_of(best).timeline, best))
                routes.append(played._replace(colour=theme.current().accent.name()))
        if level:
            self.view.show_level(level)
        else:
            places = np.reshape([marker.position for marker in markers], (-1, 3))
            self.view.show_visited(np.concatenate([places, *(each.points for each in routes)]))
        self.view.show_routes(routes)
        self.view.show_markers(markers)
        self.view.show_note("" if level else "The level's file is not known")


def _segment_cells(segment: SegmentProgress) -> tuple[object, ...]:
    times = (segment.best.time, segment.usual and segment.usual.time, segment.saving)
    name = summaries.segment_name(*segment.marks).capitalize()
    return name, *map(game_time, times), segment.setbacks or "", segment.resets or ""


def _rank_cells(record: LevelRecord, rank: str) -> tuple[object, ...]:
    seconds = (record.info.thresholds or ())[RANKS.index(rank)]
    needs = game_time(seconds * TICKS_PER_GAME_SECOND)
    wanted = record.distance_to(rank)
    to_go = "earned" if record.rank in RANKS[: RANKS.index(rank) + 1] else wanted and wanted.needs
    return rank_cell(rank), Cell(needs, hint="With every prism" if rank in RANKS_NEEDING_EVERY_PRISM else ""), to_go
