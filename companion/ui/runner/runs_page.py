"""Runs through several levels: their history, and one run's splits and pace against the best."""

from collections.abc import Sequence

from companion.level.catalogue import packs
from companion.runs.splits import Split as RunSplit
from companion.runs.summaries import when
from companion.runs.whole_runs import WholeRun
from companion.runs.whole_runs.categories import Category, chosen_category
from companion.runs.whole_runs.livesplit import write_splits
from companion.text import counted
from companion.times import Clock, wall_time
from companion.ui import theme
from companion.ui.model.runs import CLOCKS
from companion.ui.panel import Context
from companion.ui.panels.race import GAP, gap_cell
from companion.ui.runner.levels_page import RunnerPage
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
    holding,
    label,
    refill,
    row,
)
from companion.ui.widgets.chart import Chart

OTHERS_DRAWN = 20
NO_RUNS = "No runs yet. Clear a level and go straight on to the next: a run lasts until you return to the menus."
SPLIT_COLUMNS = (
    Column("Level", hint="Click one to replay it.", stretch=True),
    GAP,
    Column("Split", True, "The time since the run began."),
    Column("Segment", True, "The time since the clear before."),
    Column("Best", True, "Your best segment for this level, in any of these runs.", optional=True),
    Column("Could save", True, "This segment less your best one.", optional=True),
    Column("Attempts", True, "At this level, in this run.", optional=True),
    Column("Runs reset", True, "How many of these runs were given up at this level.", optional=True),
)


class RunsPage(RunnerPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        runs = context.runs
        self.category: Category | None = None
        self._picked: tuple[object, ...] = ()
        """The player and the levels of the category that the user picked."""
        self._picked_run: float | None = None
        self.categories = choice(
            [], lambda number: self._choose(runs.categories()[number]), "Runs through the same levels are compared."
        )
        self.categories.setPlaceholderText("No runs yet")
        self.clock = choice(CLOCKS, lambda _: runs.clock_name.set(self.clock.currentText()), "Which clock times a run")
        self.clock.setCurrentText(runs.clock_name.value)
        self._level_ids: list[int] = []
        hint = "Choose two levels to make a category of your own."
        self.first, self.last = (choice([], lambda _: self._choose_ends(), hint) for _ in range(2))
        self.export, self.badge = button("Export for LiveSplit…", self._export), Badge()
        self.tiles = {name: Tile(name) for name in ("Best run", "Sum of best", *CLOCKS, "Runs reset")}
        self.history = Table(["When", Column("Time", True), Column("Result", stretch=True)], self._cells, empty=NO_RUNS)
        self.history.current_changed.connect(self._choose_run)
        self.splits, self.pace = Table(SPLIT_COLUMNS), Chart(widest="+00.0")
        self.splits.chosen.connect(self._replay_level)
        self.spent = Table(["Spent", Column("Time", True), Column("Share", stretch=True)])
        left = Split(card("History", self.history), card("Where the real time went", self.spent), upright=True)
        pace = card("Pace against the best other run", self.pace)
        both = Split(left, Split(pace, card("Splits", self.splits), shares=(2, 3), upright=True), shares=(5, 8))
        ends = holding(row(label("from", faint=True), self.first, label("to", faint=True), self.last))
        top = Flow(self.categories, ends, self.clock, self.export, self.badge)
        self.setLayout(column(self.note, top, Flow(*self.tiles.values(), fill=True), both, grow=both))
        self.setFocusProxy(self.history)
        self.follow(self._redraw, runs.changed, self.workspace.source_changed)

    def _choose(self, category: Category) -> None:
        self._picked = category.player, category.level_ids
        self.context.runs.choose(category.level_ids)

    def _choose_ends(self) -> None:
        """If the last level does not come after the first, the category goes on to the end of its pack."""
        runs = [run for category in self.context.runs.categories() for run in category.runs]
        first, last = self.first.currentIndex(), self.last.currentIndex()
        ends = self._level_ids[max(first, 0)], self._level_ids[last] if last > first else None
        self._choose(chosen_category(runs, *ends, self.workspace.levels))

    def _choose_run(self, run: WholeRun) -> None:
        self._picked_run = run.began
        self._show_run()

    def _redraw(self) -> None:
        found, clock, levels = self.context.runs.categories(), self.context.runs.clock, self.workspace.levels
        picked = [each for each in found if (each.player, each.level_ids) == self._picked]
        fitting = [each for each in found if each.player.simulated == self.workspace.timeline.description.simulated]
        self.category = category = next(iter(picked or fitting or found), None)
        refill(
            self.categories, [each.name(levels) for each in found], -1 if category is None else found.index(category)
        )
        routes = (*packs().values(), *(each.level_ids for each in found))
        self._level_ids = list(dict.fromkeys(each for route in routes for each in route))
        names = [f"{info.code or ''} {info.name[:16]}".strip() for info in map(levels.info, self._level_ids)]
        for box, end in ((self.first, 0), (self.last, -1)):
            refill(box, names, self._level_ids.index(category.level_ids[end]) if category else -1)
        runs = category.runs[::-1] if category else []
        self.export.setEnabled(bool(runs))
        self.badge.show_simulated(bool(category and category.player.simulated))
        self.history.show_items(runs)
        self.history.select(next((number for number, run in enumerate(runs) if run.began == self._picked_run), 0))
        for tile in self.tiles.values():
            tile.show_value("")
        if category:
            best, quickest, least = category.best[clock], category.best_time(clock), category.sum_of_best(clock)
            self.tiles["Best run"].show_value(clock.text(quickest), when(best.first) if best else "none finished yet")
            room = "" if quickest is None or least is None else f"{clock.text(quickest - least)} under the best run"
            self.tiles["Sum of best"].show_value(clock.text(least), room)
            resets, note = category.resets, f"of {counted(len(runs), 'run')}"
            worst = levels.info(category.level_ids[resets.index(max(resets))]).name
            self.tiles["Runs reset"].show_value(f"{sum(resets):,}", f"{note}, most in {worst}" if any(resets) else note)
        self._show_run()

    def _show_run(self) -> None:
        category, run, clock = self.category, self.history.item, self.context.runs.clock
        self.pace.begin("", "Seconds behind")
        if category is None or run is None:
            self.splits.show_items([])
            self.spent.show_items([])
            return
        so_far = "this run" if category.finished(run) else f"this run, after {counted(len(run.clears), 'level')}"
        for name, each in CLOCKS.items():
            time = run.splits(each).get(len(run.clears) - 1)
            self.tiles[name].show_value(each.text(time), so_far)
        seconds, spent = run.elapsed_seconds or 1, run.spent().items()
        self.spent.show_items(
            [(part, wall_time(each), Cell(f"{each / seconds:.0%}", bar=min(each / seconds, 1))) for part, each in spent]
        )
        splits = category.splits(run, clock)
        names = [self.workspace.levels.info(each).name for each in category.level_ids]
        self.splits.show_items([_split_cells(category, run, clock, each, names[each.mark]) for each in splits])
        self._show_pace(category, run, splits, names)

    def _show_pace(self, category: Category, run: WholeRun, splits: Sequence[RunSplit], names: Sequence[str]) -> None:
        """As in LiveSplit's graph, behind is up. The other recent runs are grey."""
        chart, clock, colours = self.pace, self.context.runs.clock, theme.current()
        to_beat = {each.mark: each.theirs for each in splits if each.theirs is not None}

        def points(one: WholeRun) -> tuple[list[int], list[float]]:
            gaps = {place: time - to_beat[place] for place, time in one.splits(clock).items() if place in to_beat}
            return [-1, *gaps], [0, *(gap / clock.value for gap in gaps.values())]

        for other in category.runs[-OTHERS_DRAWN:]:
            chart.line(*points(other), theme.translucent(colours.faint, 0.3), 1)
        places, gaps = points(run)
        chart.line(places, gaps, colours.text)
        inks = [colours.of_pace(splits[place].pace) or colours.text for place in places[1:]]
        chart.answer(
            chart.dots(places[1:], gaps[1:], inks, size=9),
            lambda place: f"{names[place]} {clock.text(splits[place].gap, signed=True)}",
            self.splits.select,
        )
        # The chosen run sets the scale, so that one disastrous run among the others does not flatten it.
        chart.setRange(xRange=(-1, len(names) - 0.6), yRange=(min(*gaps, -1), max(*gaps, 1)))
        labels = [(place, name[:20]) for place, name in enumerate(names)]
        chart.getAxis("bottom").setTicks([labels[:: len(names) // 6 + 1]])

    def _cells(self, run: WholeRun) -> tuple[object, ...]:
        category, clock, colours = self.category, self.context.runs.clock, theme.current()
        assert category
        time = category.time(run, clock)
        if run is category.best[clock]:
            result = Cell("best", colour=colours.gold, bold=True, icon="trophy")
        elif time is not None:
            result = Cell(clock.text(time - (category.best_time(clock) or 0), signed=True))
        else:
            result = Cell(category.result(run, self.workspace.levels), colour=colours.faint)
        return Cell(when(run.first), run.began), Cell(clock.text(time), bold=True), result

    def _replay_level(self) -> None:
        run, place = self.history.item, self.splits.current or 0
        if place < len(run.levels):
            self.context.documents.replay_attempt(run.levels[place][-1])

    def _export(self) -> None:
        category, documents = self.category, self.context.documents
        if category and (path := documents.ask_where_to_save("Export", "EDGE", ["LiveSplit splits (*.lss)"])):
            write_splits(path, category, self.workspace.levels, self.context.runs.clock, overwrite=True)
            self.context.notify(f"Wrote {path.name}. In LiveSplit, open it with Open Splits > From File.")


def _split_cells(category: Category, run: WholeRun, clock: Clock, split: RunSplit, name: str) -> tuple[object, ...]:
    place, faint = split.mark, theme.current().faint
    best, played = category.best_segment(place, clock), place < len(run.levels)
    return (
        Cell(name, place, None if played else faint),
        gap_cell(split, clock),
        Cell(clock.text(split.ours), bold=True),
        clock.text(split.segment),
        Cell(clock.text(best), colour=faint),
        clock.text((split.segment - best) or None) if split.segment and best else "",
        len(run.levels[place]) if played else "",
        category.resets[place] or "",
    )
