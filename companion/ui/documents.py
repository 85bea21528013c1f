"""Opening and saving files from the window."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from textwrap import shorten

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from companion.errors import CompanionError
from companion.export.formats import export
from companion.files import RECORDING_SUFFIX, refuse_overwriting, whole_or_nothing, writing
from companion.game.save_file import is_named_as_save
from companion.game.watches import as_entries
from companion.home import folders
from companion.judge.session import Session
from companion.level.file import level_files_in
from companion.memory.cheat_table.reader import read_table
from companion.memory.cheat_table.writer import table_xml
from companion.opening.levels import levels_folder_in, use_levels_folder
from companion.recording.privacy import private_in
from companion.recording.timeline import Progress, Timeline
from companion.runs.attempts import Attempt
from companion.runs.library import own_recordings
from companion.runs.race.ghosts import Choice, Friend, Rival
from companion.runs.summaries import shared_name
from companion.sim.model_file import load_model
from companion.ui import dialogs
from companion.ui.model import naming, navigation
from companion.ui.model.compact_lanes import KEYS
from companion.ui.model.library import Opener
from companion.ui.model.models import Models
from companion.ui.model.source import Source
from companion.ui.sources import Sources

MAX_RECENT = 10
TICK_FORMATS = ("CSV, for spreadsheets (*.csv)", "MCAP, for Foxglove and PlotJuggler (*.mcap)", dialogs.RECORDINGS)
ONLY_A_START = "These are only the first minutes of the recording. The rest follows once it has been read."


def _some(names: list[str]) -> str:
    return shorten(", ".join(names), 200, placeholder="…")


def free_recording_name(path: Path) -> Path:
    names = (f"{path.stem}{'' if number == 1 else f'-{number}'}{RECORDING_SUFFIX}" for number in count(1))
    return next(each for each in map(path.with_name, names) if not each.exists())


class Documents:
    def __init__(
        self,
        window: QWidget,
        models: Models,
        sources: Sources,
        show: Callable[[str], object],
        notify: Callable[[str], object],
    ) -> None:
        self._window, self._models, self._sources = window, models, sources
        self._workspace, self._jobs = models.workspace, models.jobs
        self._show, self._notify = show, notify
        self.inputs: set[Path] = set()
        """The tables, models, saves and ghosts that the window has been given. Nothing is saved over them."""
        self.kept: set[Path] = set()
        """Friends' files that have been copied to the user's recordings."""
        self._workspace.source_changed.connect(lambda: self._jobs.cancel(self))

    def recent(self) -> list[Path]:
        return [Path(name) for name in self._models.settings.value("recent", [], list) if isinstance(name, str)]  # type: ignore[attr-defined]

    def ask_and_open(self, title: str, kind: str) -> None:
        if path := dialogs.ask_for_file(self._window, title, kind):
            self.open(path)

    def open(self, path: Path) -> None:
        """A recording, the game's save, a Cheat Engine table or a model, by its suffix."""
        workspace, fields = self._workspace, self._models.fields
        if is_named_as_save(path):
            self._models.saves.open(path)
            self._show("All levels")
        elif path.suffix.lower() == ".ct":
            fields.use_table(read_table(path))
            self._show("Fields")
            if not fields.keep_private and (private := fields.private_names()):
                self._notify(f"Shown but not recorded, as they may be personal: {_some(private)}")
        elif path.suffix.lower() == ".toml":
            workspace.use_model(load_model(path), path.name)
            self.inputs.add(path)
            workspace.session.check_rules()
        else:
            start = Timeline.open_start(path)
            timeline = Timeline.open(path) if start is None else start
            self.replay(Session(timeline, workspace.model, path), only_its_start=start is not None)
            return
        self.inputs.add(path)

    def replay(self, session: Session, index: int | None = None, *, only_its_start: bool = False) -> None:
        """Shows it in Live, with the cursor on the tick of that index."""
        if session is not self._workspace.session:
            self._sources.replay(session)
        if index is not None:
            navigation.arrive_at(self._workspace, index)
        if only_its_start:
            self._read_the_rest()
        if session.path:
            paths = dict.fromkeys([session.path.absolute(), *self.recent()])
            self._models.settings.setValue("recent", list(map(str, paths))[:MAX_RECENT])
        self._show("Live")

    def replay_attempt(self, attempt: Attempt, index: int = 0, then: Callable[[], object] = lambda: None) -> None:
        """From its start, or from a later tick."""

        def show(session_of: Opener) -> None:
            self.replay(session_of(attempt), max(index, attempt.start))
            then()

        self._models.library.with_ticks(show, "replay", judged=True)

    def compare(self, attempt: Attempt, other: Attempt | None, stretch: range | None = None) -> None:
        """Opens an attempt against another, or else against the chosen ghost. A stretch of it plays at once."""

        def show() -> None:
            self._models.standings.compare(attempt, other)
            if stretch:
                self._workspace.viewport.open(stretch, stretch.start)
                self._workspace.viewport.play()
            self._show("Race")
            self._show("Compare")
            self._models.standings.show_ghost(True)

        self.replay_attempt(attempt, then=show)

    def race(self, choice: Choice | Attempt) -> None:
        self._models.standings.choose(choice)
        self._models.standings.show_ghost(True)

    def choose_rival(self) -> None:
        if path := dialogs.ask_for_file(self._window, "Race against", dialogs.RECORDINGS):
            self.inputs.add(path)
            self._jobs.run(partial(Rival.open, path), self.race, title="Opening the ghost…", kind="rival")

    def keep_and_race(self) -> None:
        """For a friend's file that is on show."""
        book, path, attempt = self._models.library.book, self._workspace.session.path, self._workspace.attempt
        if path and attempt and (friend := book.listed(attempt).friend):
            maker = book.listed(attempt).maker
            if not book.library.owners.is_sure(maker):  # among the user's recordings it would be taken for theirs
                book.library.owners.say_whose([maker], friend)
            with whole_or_nothing(free_recording_name(_recordings_folder() / path.name), overwrite=False) as scratch:
                scratch.write_bytes(path.read_bytes())
            self.kept.add(path)
            self._models.library.load()
            self.race(Friend(friend))
            self._notify(f"Kept with your recordings. On its levels, your ghost is now {friend}.")

    def choose_levels_folder(self) -> None:
        if folder := dialogs.ask_for_folder(self._window, "Choose the game's folder, or the levels folder in it"):
            folder = levels_folder_in(folder) or folder
            if not level_files_in(folder):
                raise CompanionError(f"{folder} holds no level files. They are in the folder “levels” beside edge.exe.")
            self._workspace.use_levels(use_levels_folder(folder))

    def show_recordings_folder(self) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(_recordings_folder())):
            raise CompanionError(f"No file manager could be started. Your recordings are in {folders.recordings()}")

    def ask_where_to_save(
        self, title: str, name: str, kinds: Sequence[str], inputs: Iterable[Path] = ()
    ) -> Path | None:
        """Raises if the answer is an input or a recording of the user's. Only a model may replace its own file."""
        path = dialogs.ask_where_to_save(self._window, title, name, kinds)
        if path and path.exists():
            opened = [each for each in self.inputs if dialogs.MODELS not in kinds or each.suffix.lower() != ".toml"]
            sessions = [source.session.path for source in self._workspace.sources]
            refuse_overwriting(path, [*sessions, *opened, *inputs, *own_recordings()])
        return path

    def save_in_background(self, path: Path, content: Callable[[], bytes]) -> None:
        def work(progress: Progress) -> None:
            data = content()
            progress(1, 1)  # a cancelled job stops here, with nothing replaced
            with whole_or_nothing(path, overwrite=True) as scratch:
                scratch.write_bytes(data)

        self._save(path, work)

    def export_all(self) -> None:
        if ONLY_A_START in self._workspace.timeline.losses:
            raise CompanionError("Only the start of this recording has been read, so the whole cannot be exported yet.")
        self._export_shown(0, len(self._workspace.timeline))

    def export_attempt(self) -> None:
        attempt = navigation.attempt_at_cursor(self._workspace)
        self._export_shown(attempt.start, attempt.stop)

    def export_between_cursors(self) -> None:
        if (between := self._workspace.viewport.between_cursors()) is None:
            raise CompanionError("Place the second cursor first: right-click the plots, or press B.")
        self._export_shown(*between)

    def export_table(self) -> None:
        if path := self.ask_where_to_save("Save the fields", "edge-companion", [dialogs.TABLES]):
            self.save_in_background(path, partial(table_xml, as_entries(self._workspace.timeline.description.layout)))

    def share(self, attempt: Attempt) -> None:
        """A friend's attempt keeps whatever name they gave it."""
        settings, book = self._models.settings, self._models.library.book
        listed, name = book.listed(attempt), ""
        if listed.friend is None:
            usual = str(settings.value("sharing/name", settings.value("player", "")))
            if (answer := dialogs.ask_for_text(self._window, "Your name, as friends will see it:", usual)) is None:
                return
            settings.setValue("sharing/name", name := answer)
        if path := self.ask_where_to_save("Share", shared_name(listed, book.levels, name), [dialogs.RECORDINGS]):
            self._models.library.with_ticks(
                lambda session_of: self._export(session_of(attempt), path, attempt.start, attempt.stop, name), path
            )

    def _export_shown(self, start: int, stop: int) -> None:
        session = self._workspace.session
        if path := self.ask_where_to_save("Export ticks", naming.file_name(self._models, start, stop), TICK_FORMATS):
            self._export(session, path, start, stop)

    def _export(self, session: Session, path: Path, start: int, stop: int, player: str = "") -> None:
        private = private_in(session.timeline).fields
        question = f"These fields may hold personal text or keys: {_some(private)}. Export them too?"
        keep_private = bool(private) and dialogs.agrees(self._window, question, "Export them", "Leave them out")
        # The session may grow meanwhile, so the work has a copy.
        copy, model, stop = session.timeline.copier(), self._workspace.model, min(stop, session.final_length)
        write = partial(export, overwrite=True, player=player or None, keep_private=keep_private)
        self._save(
            path, lambda progress: write(Session(copy(), model, session.path), path, start, stop, progress=progress)
        )

    def _save(self, path: Path, work: Callable[[Progress], object]) -> None:
        self._jobs.run(work, lambda _: self._notify(f"Saved {path.name}."), title="Saving…")

    def _read_the_rest(self) -> None:
        """Of the long recording whose start has just been put on show."""
        workspace, start = self._workspace, self._workspace.session
        path, named, plotted = start.path, list(self._models.fields.named), [*KEYS, *workspace.plots.plotted]
        assert path

        def read(progress: Progress) -> Source:
            timeline = Timeline.open(path, progress)
            timeline.add_fields(named)  # the user's rules may name them
            timeline.channels = start.timeline.channels
            whole = Source(Session(timeline, start.model, path))
            # The first frame needs these, and they would hold the window up.
            whole.attempts()
            timeline.ticks.load([name for name in plotted if name in timeline.description.layout.fields])
            return whole

        def show(whole: Source) -> None:
            whole.viewport = workspace.viewport
            whole.viewport.move_to(whole.session.timeline)
            workspace.show(whole)

        start.timeline.losses[:] = [ONLY_A_START]
        workspace.status_changed.emit()
        self._jobs.run(read, show, title="Opening…", kind=self)


def _recordings_folder() -> Path:
    with writing(folders.recordings()):
        folders.recordings().mkdir(parents=True, exist_ok=True)
    return folders.recordings()
