"""The findings, and below them the single ticks of the chosen one."""

import time
from bisect import bisect_left

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from companion.judge.causes import mismatch_at
from companion.judge.user_rules import matched_by_user_rules
from companion.judge.verdicts import Verdict
from companion.ui import theme
from companion.ui.model.findings import NOTHING_FOUND, Entry, Listing, listing_of
from companion.ui.panel import Context, Panel
from companion.ui.widgets import STRETCH, Cell, Column, Line, Table, button, column, label, row, tooltip

LIVE_SHARE = 0.02
"""While new mismatches keep coming, grouping them again may take at most this share of the time."""
MOST_TICKS_AT_ONCE = 20_000
"""A longer recording is gone through off the window's thread."""
MOST_ROWS = 100
"""More rows than any screen shows. Qt refuses a height of millions of pixels."""
VERDICTS_HINT = (
    "Match: the tick follows a rule. Mismatch: a published rule applies, and the game differs. "
    "Unmodelled: no rule can be held against it, as when the cube stands, falls or hangs."
)


class Findings(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace
        self._listing = NOTHING_FOUND
        self.chosen: Entry | None = None
        self._counted, self._counts = 0, np.zeros(len(Verdict), int)
        self._troubles, self._grouped_troubles, self._group_after = 0, 0, 0.0
        self._by_your_rules, self.yours = 0, Line(faint=True)
        self.totals, self.summary = Line(), label(bold=True, wrap=True)
        self.totals.setToolTip(tooltip(VERDICTS_HINT))
        self.table = Table([Column("Finding", stretch=True), Column("Ticks", numeric=True)], lines=3)
        self.ticks = Table([Column("Tick", numeric=True), Column("What happened", stretch=True)], lines=2)
        self.table.chosen.connect(lambda number: self._go_to(self._listing.entries[number], 0))
        self.table.current_changed.connect(self._choose)
        self.ticks.chosen.connect(lambda number: self._go_to(self.chosen, number))
        both = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=theme.GAP)
        both.addWidget(self.table)
        both.addWidget(self.ticks)
        both.setSizes([3000, 2000])  # Qt takes sizes that do not fit as shares
        self.suggest = button("Suggest a rule", self._suggest, "Search for a formula that explains the chosen finding.")
        self.setLayout(
            column(self.totals, self.yours, self.summary, both, row(self.suggest, STRETCH), margin=theme.GAP, grow=both)
        )
        self.follow(self._begin_again, workspace.verdicts_changed)
        self.follow(self._take_new_ticks, workspace.verdicts_changed, workspace.ticks_added)
        self.follow(self._select_the_cursors_tick, workspace.verdicts_changed, workspace.cursor_moved)

    def _begin_again(self) -> None:
        self._counted = self._troubles = self._grouped_troubles = self._by_your_rules = 0
        self._counts[:], self._group_after = 0, 0.0
        self._show(NOTHING_FOUND)

    def _take_new_ticks(self) -> None:
        comparison, final = self.workspace.comparison, self.workspace.session.final_length
        new, self._counted = slice(self._counted, final), final
        self._counts += np.bincount(comparison.verdict[new], minlength=len(Verdict))
        matched, mismatched = self._counts[Verdict.MATCH], self._counts[Verdict.MISMATCH]
        unmodelled = self._counts.sum() - matched - mismatched
        self._by_your_rules += matched_by_user_rules(comparison, new)
        self.yours.show_text(f"{self._by_your_rules:,} of the matches are by your rules.")
        self.yours.setVisible(self._by_your_rules > 0)
        self.totals.show_text(f"{matched:,} matched  ·  {mismatched:,} mismatched  ·  {unmodelled:,} unmodelled")
        self._troubles += sum(
            count
            for judgement, count in comparison.tally(new).items()
            if judgement.rule and judgement.verdict is not Verdict.MATCH
        )
        if self._troubles:
            self.table.empty = "Grouping the mismatches…"
        else:
            self.table.empty = "No findings: the cube has followed the rules." if matched else "Nothing judged yet."
        if not len(self.table):
            self.table.viewport().update()
        if self._troubles != self._grouped_troubles and time.perf_counter() >= self._group_after:
            self._grouped_troubles = self._troubles
            self._group()

    def _group(self) -> None:
        session, comparison = self.workspace.session, self.workspace.comparison
        if self.workspace.source.status is None and len(session) > MOST_TICKS_AT_ONCE:
            self.context.jobs.run(
                "",
                lambda _progress: listing_of(session, comparison),
                lambda listing: self._show(listing) if comparison is self.workspace.comparison else None,
            )
            return
        began = time.perf_counter()
        self._show(listing_of(session, comparison))
        self._group_after = began + (time.perf_counter() - began) / LIVE_SHARE

    def _show(self, listing: Listing) -> None:
        chosen, self._listing, colours = self.chosen, listing, theme.current()
        self.summary.setText("\n".join(f"{sentence}." for sentence in listing.constants[:2]))
        self.summary.setVisible(bool(listing.constants))
        self.table.show_rows(
            [
                (
                    Cell(each.text, hint=f"{each.text} {each.cause[:1].upper()}{each.cause[1:]}"),
                    Cell(f"{len(each.indexes):,}", colour=colours.bad if each.finding else colours.warning, bold=True),
                )
                for each in listing.entries
            ]
        )
        number = self._entry_with(chosen.indexes[0]) if chosen else None
        self.table.select(number, scroll=False)
        self._choose(number)
        self._select_the_cursors_tick()

    def _choose(self, number: int | None) -> None:
        entry = self.chosen = None if number is None else self._listing.entries[number]
        comparison = self.workspace.comparison
        self.ticks.setVisible(entry is not None)
        self.suggest.setVisible(entry is not None)
        indexes = entry.indexes if entry else []

        def cells(number: int) -> tuple[int, str]:
            index = indexes[number]
            if comparison.verdict[index] == Verdict.MISMATCH:
                mismatch = mismatch_at(comparison, index)
                return mismatch.tick, mismatch.cause.text
            tick = int(comparison.timeline.ticks["tick"][index])
            return tick, "the rule did not hold; it is not published, so this is no mismatch"

        self.ticks.show_lazily(len(indexes), cells)
        # A finding with few ticks leaves the room to the list of findings.
        rows = min(len(indexes), MOST_ROWS) * self.ticks.verticalHeader().defaultSectionSize()
        self.ticks.setMaximumHeight(self.ticks.horizontalHeader().sizeHint().height() + rows + 2)

    def _suggest(self) -> None:
        from companion.research.cases import cases_among, finding_cases

        if entry := self.chosen:
            comparison = self.workspace.comparison
            cases = finding_cases([entry.finding])[0] if entry.finding else cases_among(comparison, entry.indexes)
            self.context.open("Rules")
            self.workspace.rule_wanted.emit(cases)

    def _entry_with(self, index: int) -> int | None:
        entries = self._listing.entries
        return next((number for number, each in enumerate(entries) if _place_in(each, index) is not None), None)

    def _select_the_cursors_tick(self) -> None:
        viewport = self.workspace.viewport
        if viewport.cursor is None or viewport.moving or (number := self._entry_with(viewport.cursor)) is None:
            return
        if self.chosen is None or _place_in(self.chosen, viewport.cursor) is None:
            self.table.select(number)
            self._choose(number)
        if self.chosen:
            self.ticks.select(_place_in(self.chosen, viewport.cursor))

    def _go_to(self, entry: Entry | None, number: int) -> None:
        if entry:
            self.workspace.go_to(entry.indexes[number])


def _place_in(entry: Entry, index: int) -> int | None:
    place = bisect_left(entry.indexes, index)
    return place if entry.indexes[place : place + 1] == [index] else None
