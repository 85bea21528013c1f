"""Opening and saving files from the window."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from textwrap import shorten

from PySide6.QtCore import QSettings, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from companion.errors import CompanionError, reason
from companion.export.formats import export
from companion.files import refuse_overwriting, whole_or_nothing
from companion.game.save_file import is_named_as_save
from companion.game.watches import as_entries
from companion.home import folders
from companion.judge.session import Session
from companion.level.file import level_files_in
from companion.memory.cheat_table.reader import read_table
from companion.memory.cheat_table.writer import table_xml
from companion.opening.levels import levels_folder_in, use_levels_folder
from companion.recording.privacy import private_in
from companion.recording.timeline import Timeline
from companion.runs.library import own_recordings
from companion.runs.race.ghosts import Rival
from companion.sim.model_file import load_model
from companion.ui import dialogs
from companion.ui.jobs import Job, Jobs, Progress
from companion.ui.model import naming
from companion.ui.model.workspace import Workspace
from companion.ui.opener import Opener
from companion.ui.sources import Sources

MAX_RECENT = 10
TICK_FORMATS = ("CSV, for spreadsheets (*.csv)", "MCAP, for Foxglove and PlotJuggler (*.mcap)", dialogs.RECORDINGS)


def _some(names: list[str]) -> str:
    return shorten(", ".join(names), 200, placeholder="…")


class Documents:
    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        sources: Sources,
        jobs: Jobs,
        settings: QSettings,
        notify: Callable[[str], None],
    ) -> None:
        self._window, self._workspace, self._sources, self._settings = window, workspace, sources, settings
        self._jobs, self._notify, self._opener = jobs, notify, Opener(workspace, jobs)
        self.inputs: set[Path] = set()
        """The tables, constants, saves and ghosts that the window has been given. Nothing is saved over them."""
        self._opening_rival: Job | None = None

    def recent(self) -> list[Path]:
        return [Path(name) for name in self._settings.value("recent", [], list) if isinstance(name, str)]  # type: ignore[attr-defined]

    def open(self, path: Path) -> None:
        """A recording, the game's save, a Cheat Engine table or a file of constants, by its suffix."""
        workspace = self._workspace
        if is_named_as_save(path):
            workspace.saves.open(path)
            self.inputs.add(path)
        elif path.suffix.lower() == ".ct":
            workspace.fields.use_table(read_table(path))
            self.inputs.add(path)
            if not workspace.fields.keep_private and (private := workspace.fields.private_names()):
                self._notify(f"Shown but not recorded, as they may be personal: {_some(private)}")
        elif path.suffix.lower() == ".toml":
            workspace.use_model(load_model(path), path.name)
            self.inputs.add(path)
            workspace.session.check_rules()
        elif (start := Timeline.open_start(path)) is not None:
            self.replay(Session(start, workspace.model, path), only_its_start=True)
        else:
            self.replay(Session.open(path, workspace.model))

    def replay(self, session: Session, *, only_its_start: bool = False) -> None:
        self._sources.replay(session)
        if only_its_start:
            self._opener.read_the_rest()
        if session.path:
            paths = dict.fromkeys([session.path.absolute(), *self.recent()])
            self._settings.setValue("recent", list(map(str, paths))[:MAX_RECENT])

    def ask(self, title: str, kind: str) -> Path | None:
        return dialogs.ask_for_file(self._window, title, kind)

    def ask_where_to_save(
        self,
        title: str,
        name: str,
        kinds: Sequence[str],
        more_inputs: Iterable[Path] = (),
        *,
        editing_model: bool = False,
    ) -> Path | None:
        """Raises if the answer is an input or a recording of the user's. Edited constants may replace their file."""
        path, workspace = dialogs.ask_where_to_save(self._window, title, name, kinds), self._workspace
        if path is None or not path.exists():
            return path
        for source in (workspace.game, workspace.live):
            if source.status and source.status.recording and path.resolve() == source.status.recording.resolve():
                raise CompanionError(f"{path.name} is being recorded to: choose another name.")
        inputs = [each for each in self.inputs if not (editing_model and each.suffix.lower() == ".toml")]
        refuse_overwriting(path, [workspace.session.path, *inputs, *more_inputs, *own_recordings()])
        return path

    def save_in_background(self, path: Path, content: Callable[[], bytes]) -> None:
        def work(progress: Progress) -> None:
            data = content()
            progress(1, 1)  # a cancelled job stops here, with nothing replaced
            with whole_or_nothing(path, overwrite=True) as scratch:
                scratch.write_bytes(data)

        self._jobs.run("Saving…", work, lambda _: self._notify(f"Saved {path.name}."))

    def choose_rival(self) -> None:
        if path := self.ask("Race against", dialogs.RECORDINGS):
            if self._opening_rival:
                self._opening_rival.cancel()
            self.inputs.add(path)
            race = self._workspace.ghosts.race_against
            self._opening_rival = self._jobs.run("Opening the ghost…", partial(Rival.open, path), race)

    def choose_levels_folder(self) -> None:
        if folder := dialogs.ask_for_folder(self._window, "Choose the game's folder, or the levels folder in it"):
            folder = levels_folder_in(folder) or folder
            if not level_files_in(folder):
                raise CompanionError(f"{folder} holds no level files. They are in the folder “levels” beside edge.exe.")
            self._workspace.use_levels(use_levels_folder(folder))

    def show_recordings_folder(self) -> None:
        try:
            folders.recordings().mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise CompanionError(f"Cannot make {folders.recordings()}: {reason(error)}.") from error
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(folders.recordings())):
            raise CompanionError(f"No file manager could be started. Your recordings are in {folders.recordings()}")

    def export_all(self) -> None:
        if self._opener.showing_only_a_start:
            raise CompanionError("Only the start of this recording has been read, so the whole cannot be exported yet.")
        self._export(0, len(self._workspace.timeline))

    def share_attempt(self) -> None:
        usual = str(self._settings.value("player", ""))
        player = dialogs.ask_for_text(self._window, "Your name, as your friend will see it:", usual)
        if player is not None:
            self._settings.setValue("player", player)
            self.export_attempt([dialogs.RECORDINGS], player.strip() or None)

    def export_attempt(self, formats: Sequence[str] = TICK_FORMATS, player: str | None = None) -> None:
        if (attempt := self._workspace.attempt) is None:
            raise CompanionError("The cursor is not in an attempt.")
        self._export(attempt.start, attempt.stop, formats, player)

    def export_between_cursors(self) -> None:
        if (between := self._workspace.viewport.between_cursors()) is None:
            raise CompanionError("Place the second cursor first: right-click the plots, or press B.")
        self._export(*between)

    def export_table(self) -> None:
        if path := self.ask_where_to_save("Save the fields", "edge-companion", [dialogs.TABLES]):
            self.save_in_background(path, partial(table_xml, as_entries(self._workspace.timeline.description.layout)))

    def _export(self, start: int, stop: int, formats: Sequence[str] = TICK_FORMATS, player: str | None = None) -> None:
        session, name = self._workspace.session, naming.file_name(self._workspace, start, stop)
        if path := self.ask_where_to_save("Export ticks", name, formats):
            private = private_in(session.timeline).fields
            question = f"These fields may hold personal text or keys: {_some(private)}. Export them too?"
            keep_private = bool(private) and dialogs.agrees(self._window, question, "Export them", "Leave them out")
            # The session on show may grow meanwhile, so the work has a copy.
            copy, model, stop = session.timeline.copier(), session.model, min(stop, session.final_length)

            def work(progress: Progress) -> None:
                export(
                    Session(copy(), model, session.path),
                    path,
                    start,
                    stop,
                    overwrite=True,
                    progress=progress,
                    player=player,
                    keep_private=keep_private,
                )

            self._jobs.run("Exporting…", work, lambda _: self._notify(f"Saved {path.name}."))
