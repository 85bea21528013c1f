"""Runs through several levels: their history, and one run's splits and pace against the best."""

from PySide6.QtGui import QResizeEvent

from companion.runs.library import Library
from companion.runs.splits import Split as RunSplit
from companion.runs.summaries import when
from companion.runs.whole_runs import WholeRun, find_runs
from companion.runs.whole_runs.categories import Category, find_categories
from companion.runs.whole_runs.livesplit import write_splits
from companion.text import counted
from companion.times import Clock
from companion.ui import dialogs, theme
from companion.ui.jobs import Job
from companion.ui.panel import Context
from companion.ui.panels.splits import gap_cell
from companion.ui.runner.page import RunnerPage
from companion.ui.runner.run_charts import PaceChart, TimeSpent
from companion.ui.widgets import (
    Badge,
    Cell,
    Column,
    Flow,
    Split,
    Table,
    Tile,
    Tiles,
    button,
    card,
    choice,
    column,
    holding,
    label,
    refill,
    row,
)

CLOCKS = {"Real time": Clock.REAL, "Game time": Clock.GAME}
THIS_RUN = {Clock.REAL: "This run, real time", Clock.GAME: "This run, game time"}
OTHERS_DRAWN = 20
NO_RUNS = "No runs yet. Clear a level and go straight on to the next: a run lasts until you return to the menus."
SPLIT_COLUMNS = (
    Column("Level", stretch=True),
    Column("Gap", True, "Behind (+) or ahead of (−) the best run. A star marks your best segment."),
    Column("Split", True, "The time since the run began."),
    Column("Segment", True, "The time since the clear before."),
    Column("Best", True, "Your best segment for this level, in any of these runs."),
    Column("Could save", hint="This segment less your best one.", stretch=True),
    Column("Retries", True, "In this run."),
    Column("Resets", True, "How many of these runs ended at this level."),
)
COLUMNS_WHEN_NARROW = 4


def _categories_in(library: Library) -> list[Category]:
    categories = find_categories(find_runs(library.attempts))
    for category in categories[:1]:  # the one most likely to be shown is worked out here, off the window's thread
        category.best_time(Clock.REAL)
        category.sum_of_best(Clock.REAL)
    return categories


class RunsPage(RunnerPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.category: Category | None = None
        self.run: WholeRun | None = None
        self._categories: list[Category] = []
        self._finding: Job | None = None
        self._chosen_category: object = None
        self._chosen_run: float | None = None
        self._split_columns = len(SPLIT_COLUMNS)
        self.category_box = choice([], self._choose_category, "Runs through the same levels are compared.")
        self.category_box.setPlaceholderText("No runs yet")
        self.clock_box = choice(CLOCKS, self._choose_clock, "The wall clock, or the sum of the levels' final times.")
        self.clock_box.setCurrentText(str(context.settings.value("runs/clock", "")))
        self.export = button("Export for LiveSplit…", dialogs.reporting(self, self._export), "These runs, as an .lss.")
        self.badge = Badge()
        self.tiles = Tiles(
            Tile("Best run", room_for="0:00:00.00", noted=True),
            Tile("Sum of best", room_for="0:00:00.00", noted=True),
            *(Tile(name, "Of the run chosen below.", room_for="0:00:00.00", noted=True) for name in THIS_RUN.values()),
            Tile("Resets", "Runs that ended before the last level was cleared.", room_for="0:00:00.00", noted=True),
        )
        self.history = Table([Column("When"), Column("Time", True), Column("Result", stretch=True)], empty=NO_RUNS)
        self.history.current_changed.connect(self._choose_run)
        self.splits, self.pace, self.spent = Table(SPLIT_COLUMNS), PaceChart(), TimeSpent()
        self.splits.chosen.connect(self._open_level)
        self.pace.empty = "Finish a run, and the others are drawn against it here."
        self.pace.picked.connect(self.splits.select)
        self._lay_out()
        workspace = self.workspace
        self.follow(self._show_categories, workspace.levels_changed, workspace.source_changed)
        self.follow(self._find_runs, workspace.library.changed)

    @property
    def clock(self) -> Clock:
        return CLOCKS[self.clock_box.currentText()]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        count = COLUMNS_WHEN_NARROW if self.window().width() < theme.NARROW else len(SPLIT_COLUMNS)
        if count != self._split_columns:
            self._split_columns = count
            self.splits.set_columns(SPLIT_COLUMNS[:count])
            self._show_run()

    def _lay_out(self) -> None:
        self.history.setMinimumHeight(170)
        self.splits.setMinimumHeight(220)
        history = card("History", self.history)
        left = holding(column(history, card("Where the real time went", self.spent), grow=history))
        key = label("grey: other runs", faint=True, scale=theme.SMALL)
        hint = label("click a level to replay it", faint=True, scale=theme.SMALL)
        pace, splits = card("Pace against the best run", self.pace, key), card("Splits", self.splits, hint)
        both = Split(left, Split(pace, splits, shares=(2, 3), upright=True), shares=(1, 2))
        top = row(Flow(self.category_box, self.clock_box, self.export, self.badge), self.note, grow=self.note)
        self.setLayout(column(top, self.tiles, both, grow=both))

    def _find_runs(self) -> None:
        library = self.workspace.library.current
        if self._finding:
            self._finding.cancel()
        self._finding = self.context.jobs.run("", lambda _: _categories_in(library), self._take)

    def _take(self, categories: list[Category]) -> None:
        self._categories = categories
        self._show_categories()

    def _choose_category(self, number: int) -> None:
        category = self._categories[number]
        self._chosen_category, self._chosen_run = (category.player, category.level_ids), None
        self._show_categories()

    def _choose_clock(self, _: int) -> None:
        self.context.settings.setValue("runs/clock", self.clock_box.currentText())
        self._show_category()

    def _choose_run(self, number: int) -> None:
        if self.category:
            self.run = self.category.runs[-1 - number]
            self._chosen_run = self.run.began
            self._show_run()

    def _show_categories(self) -> None:
        found, simulated = self._categories, self.workspace.timeline.description.simulated
        chosen = [each for each in found if (each.player, each.level_ids) == self._chosen_category]
        fitting = [each for each in found if each.player.simulated == simulated]
        self.category = next(iter(chosen or fitting or found), None)
        names = [each.name(self.workspace.levels) for each in found]
        refill(self.category_box, names, found.index(self.category) if self.category else -1)
        self._show_category()

    def _show_category(self) -> None:
        category, clock = self.category, self.clock
        runs = category.runs[::-1] if category else []
        number = next((number for number, run in enumerate(runs) if run.began == self._chosen_run), 0)
        self.run = runs[number] if runs else None
        self.export.setEnabled(bool(runs))
        self.badge.show_text("Simulated" * bool(category and category.player.simulated), theme.current().warning)
        if category:
            self.history.show_lazily(len(runs), lambda number: self._run_cells(category, runs[number]))
            self.history.select(number)
            best, quickest, least = category.best[clock], category.best_time(clock), category.sum_of_best(clock)
            self._show_time("Best run", quickest, when(best.first) if best else "none finished yet")
            room = "" if quickest is None or least is None else f"{clock.text(quickest - least)} under the best run"
            self._show_time("Sum of best", least, room)
            resets = category.resets
            worst = self.workspace.levels.info(category.level_ids[resets.index(max(resets))]).name
            note = f"of {counted(len(runs), 'run')}" + f", most in {worst}" * any(resets)
            self.tiles["Resets"].show_value(f"{sum(resets):,}", note)
        else:
            self.history.show_rows([])
            for name in ("Best run", "Sum of best", "Resets"):
                self.tiles[name].show_value("–")
        self._show_run()

    def _show_run(self) -> None:
        category, run, clock, levels = self.category, self.run, self.clock, self.workspace.levels
        if category is None or run is None:
            for name in THIS_RUN.values():
                self.tiles[name].show_value("–")
            self.splits.show_rows([])
            self.spent.show_seconds({})
            self.pace.show_pace([], [], [], clock)
            return
        splits, names = category.splits(run, clock), [levels.info(each).name for each in category.level_ids]
        for each in Clock:
            self._show_total(category, run, each)
        self.spent.show_seconds(run.spent())
        others = [category.splits(each, clock) for each in category.runs[-OTHERS_DRAWN:] if each is not run]
        self.pace.show_pace(names, splits, others, clock)
        self._show_splits(category, run, names, splits)

    def _show_total(self, category: Category, run: WholeRun, clock: Clock) -> None:
        last = category.splits(run, clock)[len(run.clears) - 1]
        pace = "the best" if run is category.best[clock] else clock.text(last.gap, signed=True)
        so_far = "" if category.finished(run) else f"after {counted(len(run.clears), 'level')}"
        note = "not all captured" if last.ours is None else f"{pace} {so_far}".strip()
        self.tiles[THIS_RUN[clock]].show_value(clock.text(last.ours) or "–", note)

    def _show_splits(self, category: Category, run: WholeRun, names: list[str], splits: list[RunSplit]) -> None:
        clock, faint, rows = self.clock, theme.current().faint, []
        bests = [category.best_segment(split.mark, clock) for split in splits]
        savings = [
            split.segment - best if split.segment and best else 0 for split, best in zip(splits, bests, strict=True)
        ]
        for place, split in enumerate(splits):
            played, saving = place < len(run.levels), savings[place]
            retries = len(run.levels[place]) - 1 if played else 0
            cells = (
                Cell(names[place], place, None if played else faint),
                gap_cell(split, clock),
                Cell(clock.text(split.ours), bold=True),
                clock.text(split.segment),
                Cell(clock.text(bests[place]), colour=faint),
                Cell(clock.text(saving), bar=saving / max(savings)) if saving else "",
                retries or "",
                category.resets[place] or "",
            )
            rows.append(cells[: self._split_columns])
        self.splits.show_rows(rows)

    def _run_cells(self, category: Category, run: WholeRun) -> tuple[Cell, ...]:
        colours, time = theme.current(), category.time(run, self.clock)
        if run is category.best[self.clock]:
            result = Cell("best", colour=colours.gold, bold=True, icon="starred")
        elif time is not None:
            result = Cell(self.clock.text(time - (category.best_time(self.clock) or 0), signed=True))
        else:
            result = Cell(category.result(run, self.workspace.levels), colour=colours.faint)
        return Cell(when(run.first), run.began), Cell(self.clock.text(time), bold=True), result

    def _show_time(self, tile: str, time: int | None, note: str) -> None:
        self.tiles[tile].show_value(self.clock.text(time) or "–", note)

    def _open_level(self, place: int) -> None:
        if self.run and place < len(self.run.levels):
            self.replay(self.run.levels[place][-1])

    def _export(self) -> None:
        category, documents = self.category, self.context.documents
        if category and (path := documents.ask_where_to_save("Export", "EDGE", ["LiveSplit splits (*.lss)"])):
            write_splits(path, category, self.workspace.levels, self.clock, overwrite=True)
            self.context.notify(f"Wrote {path.name}. In LiveSplit, open it with Open Splits > From File.")
