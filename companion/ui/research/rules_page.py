"""The Rules page: what the game has shown, and beside it the model to change."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QMenu

from companion.export.formats import export_to_post
from companion.files import whole_or_nothing
from companion.judge.session import Session
from companion.level.catalogue import Levels
from companion.recording.timeline import Timeline, joined
from companion.research.check_report import check
from companion.research.evidence import presenting
from companion.runs.library import own_recordings
from companion.sim.model_file import load_model, save_model
from companion.ui import dialogs, theme
from companion.ui.documents import free_recording_name
from companion.ui.model.edits import EDITED, TAKEN_UP, draft_path
from companion.ui.model.reading import signed
from companion.ui.panel import Context, Panel
from companion.ui.research.rule_editor import ModelForm, RulesForm
from companion.ui.research.shown import ShownList
from companion.ui.widgets import (
    STRETCH,
    Badge,
    Flow,
    Remark,
    Split,
    Tile,
    button,
    card,
    choice,
    column,
    holding,
    label,
    scrolling,
)

TILES = {"match": "Matches", "mismatch": "Mismatches", "unmodelled": "Unmodelled"}
SCOPES: dict[str, Callable[[Panel], list[Path] | None]] = {
    "What is on show": lambda page: None,
    "All my recordings": lambda page: own_recordings(),
    "Chosen files…": lambda page: dialogs.ask_for_recordings(page) or None,
}
NO_PLAY = "Nothing has been played yet. Start EDGE, or choose File > Play the demo."
REPORTING = "Saves what the game showed, and beside it a small recording, to post. Neither holds your name."


class RulesPage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.shown, self.summary, self.simulated = ShownList(context), Remark(), Badge()
        self.scope = choice(SCOPES, self._choose_scope, "Which play to examine")
        self.report = button("Save the &report…", self._save_report, REPORTING)
        self.copy, menu = button("Copy", lambda: None, "As Markdown, ready for the wiki."), QMenu(self)
        self._copy_report = menu.addAction("The report", partial(self._with_the_play, _report, self._copy))
        menu.addAction("The evidence, by your model", self._copy_evidence)
        self.copy.setMenu(menu)
        self.tiles = {word: Tile(name) for word, name in TILES.items()}
        examine = label("&Examine", faint=True)
        examine.setBuddy(self.scope)
        top, listed = Flow(examine, self.scope, self.report, self.copy, self.simulated), card("", self.shown)
        listed.setMinimumHeight(340)
        evidence = column(top, Flow(*self.tiles.values(), fill=True), self.summary, listed, grow=listed)

        self.rules, self.numbers, self.in_use = RulesForm(context), ModelForm(context), Badge()
        self.resume = button("My last edits", self._resume, "Go on from where you last were.")
        self.save = button("Save the &model…", self._save, "Write a model file, for --model or to share.")
        default = button("Default", context.actions["published"].trigger, "Put every edit aside.")
        files = Flow(self.save, button("Open…", context.actions["model"].trigger), self.resume, default, self.in_use)
        editor = scrolling(
            column(card("Your rules", self.rules), card("Alternatives and constants", self.numbers), STRETCH)
        )
        self.setLayout(column(Split(holding(evidence), holding(column(files, editor, grow=editor)), shares=(3, 2))))
        self.setFocusProxy(self.shown)
        self.follow(self._show_name, self.workspace.model_changed)
        self.follow(self._show_survey, context.surveyor.changed)

    def _choose_scope(self, number: int) -> None:
        files = SCOPES[self.scope.itemText(number)](self)
        self.scope.setCurrentIndex(0 if files is None else number)
        self.context.surveyor.examine(files)

    def _show_name(self) -> None:
        name = self.workspace.model_name
        self.in_use.show_text("Not saved" if name in (EDITED, TAKEN_UP) else name[:40], theme.current().accent)
        self.resume.setVisible(draft_path().is_file())

    def _show_survey(self) -> None:
        surveyor, colours = self.context.surveyor, theme.current()
        latest = surveyor.latest
        self.copy.setEnabled(latest is not None)
        for each in (self.report, self._copy_report):
            each.setEnabled(surveyor.files is None and bool(latest and latest.evidence.ticks))
        if latest is None:
            self.summary.say("Looking…")
            for tile in self.tiles.values():
                tile.show_value("")
            return
        evidence = latest.evidence
        for word, tile in self.tiles.items():
            count, gain = latest.verdicts[word], latest.verdicts[word] - latest.default_verdicts[word]
            note = f"{signed(gain)} by your model" if gain else "of both cubes"
            tile.show_value(f"{count:,}", note, colours.bad if word == "mismatch" and count else None)
        yours = [f"“{tally.name}”: {tally.phrase()}." for tally in latest.your_rules]
        caveat = evidence.caveat if evidence.left_out else ""
        summary = evidence.summary if evidence.ticks else NO_PLAY
        self.summary.say(" ".join([summary, caveat, *list(evidence.notes)[:2], *yours]))
        self.simulated.show_simulated(evidence.simulated)

    def _copy(self, text: str) -> None:
        QApplication.clipboard().setText(text)
        self.context.notify("It is on the clipboard.")

    def _copy_evidence(self) -> None:
        if latest := self.context.surveyor.latest:
            self._copy(presenting.markdown(latest.evidence))

    def _save_report(self) -> None:
        if path := self.context.documents.ask_where_to_save("Save the report", "edge-rules-check", ["Markdown (*.md)"]):
            self._with_the_play(partial(_save_report, path), self.context.notify)

    def _with_the_play(self, work: Callable[[Timeline, Levels], str], done: Callable[[str], None]) -> None:
        parts, levels = self.context.surveyor.recordings(), self.workspace.levels
        title = "Writing the report…"
        self.context.jobs.run(lambda _: work(joined([each.open() for each in parts]), levels), done, title=title)

    def _resume(self) -> None:
        self.workspace.use_model(load_model(draft_path()), EDITED)

    def _save(self) -> None:
        files = self.context.surveyor.files or ()
        if path := self.context.documents.ask_where_to_save("Save the model", "my-model", [dialogs.MODELS], files):
            save_model(path, self.workspace.model, overwrite=True)
            self.workspace.use_model(self.workspace.model, path.name)


def _report(timeline: Timeline, levels: Levels) -> str:
    return check(timeline, levels).report


def _save_report(path: Path, timeline: Timeline, levels: Levels) -> str:
    report, ticks = check(timeline, levels)
    recording = free_recording_name(path)  # the dialog asked only about the report
    export_to_post(Session(timeline, lazily=True), recording, ticks.start, ticks.stop)
    with whole_or_nothing(path, overwrite=True) as scratch:
        scratch.write_text(report, "utf-8")
    request = "" if timeline.description.simulated else " Please post both on the EDGE wiki or in an issue."
    return f"Saved {path.name} and {recording.name}.{request}"
