"""The list of mismatches."""

import time

import numpy as np

from companion.evidence.gather import shared_causes
from companion.judge.causes import mismatch_at
from companion.judge.comparison import Comparison
from companion.judge.verdicts import Verdict
from companion.ui.panel import Context, Panel
from companion.ui.widgets import Line, Table, column, label

MOST_EXAMINED = 20_000
SUMMARY_SHARE = 0.02
"""Of the time, at most, goes on looking for shared causes while mismatches keep coming."""


class Mismatches(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace
        self._shown: Comparison | None = None
        self._counted, self._counts = 0, np.zeros(len(Verdict), int)
        self._constants: list[str] = []
        self._summarise_after = 0.0
        self.totals, self.summary = Line(), label(bold=True, wrap=True)
        self.totals.setToolTip("A tick is not judged when the rules say nothing of it: standing, falling, edging…")
        self.table = Table(("Tick", "Likely cause"), [0], lines=2)
        self.table.chosen.connect(lambda number: workspace.go_to(int(workspace.comparison.mismatches[number])))
        self.setLayout(column(self.totals, self.summary, self.table, margin=6))
        self.follow(self.refresh, workspace.verdicts_changed, workspace.ticks_added)

    def refresh(self) -> None:
        comparison, final = self.workspace.comparison, self.workspace.session.final_length
        same = comparison is self._shown
        if not same:
            self._shown, self._counted, self._constants, self._summarise_after = comparison, 0, [], 0.0
            self._counts[:] = 0
            self.summary.hide()
        self._counts += np.bincount(comparison.verdict[self._counted : final], minlength=len(Verdict))
        self._counted = final
        matched, mismatched, unjudged = self._counts[0], self._counts[1], self._counts[2:].sum()
        self.totals.show_text(f"{matched:,} matched  ·  {mismatched:,} mismatched  ·  {unjudged:,} not judged")
        self.table.empty = "No mismatches: the game has followed the rules." if matched else "Nothing judged yet."

        def cells(number: int) -> tuple[int, str]:
            mismatch = mismatch_at(comparison, int(comparison.mismatches[number]))
            return mismatch.tick, mismatch.cause.text

        if not same or len(self.table) != len(comparison.mismatches):
            self.table.show_lazily(len(comparison.mismatches), cells, grown=same)
            self.table.setColumnWidth(0, self.fontMetrics().horizontalAdvance("00000000"))
        self._summarise(comparison)

    def _summarise(self, comparison: Comparison) -> None:
        fresh, began = comparison.mismatches[len(self._constants) : MOST_EXAMINED], time.perf_counter()
        if not len(fresh) or began < self._summarise_after:
            return
        self._constants += [mismatch_at(comparison, index).cause.constant for index in fresh.tolist()]
        sentences = shared_causes(self.workspace.session, self._constants)
        self.summary.setText("\n".join(f"{sentence}." for sentence in sentences[:3]))
        self.summary.setVisible(bool(sentences))
        self._summarise_after = began + (time.perf_counter() - began) / SUMMARY_SHARE
