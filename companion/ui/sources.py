"""Starting, stopping and switching between the game, the demo and recordings."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PySide6.QtCore import QObject, QTimer

from companion.capture.messages import Stage, Status
from companion.capture.sampler import Plan
from companion.capture.simulated_history import record_history
from companion.game import steam
from companion.home import folders
from companion.judge.session import Session
from companion.opening.levels import levels_folder_in, use_levels_folder
from companion.runs.attempts import Attempt
from companion.runs.library import load_library, own_recordings
from companion.runs.library.index import has_index
from companion.ui.feed import Feed
from companion.ui.jobs import Job, Jobs
from companion.ui.model.source import Source
from companion.ui.model.workspace import Workspace

READ_AFTER = 700
"""Milliseconds to wait before reading the recordings, so that the window is drawn first."""
UNSEEN_INTERVAL = 1000
"""Milliseconds between catching up while nothing of ours is on screen."""


class Sources(QObject):
    def __init__(self, parent: QObject, workspace: Workspace, jobs: Jobs, pid: int | None) -> None:
        super().__init__(parent)
        self._workspace, self._jobs, self._pid = workspace, jobs, pid
        self.game: Feed | None = None
        self.demo: Feed | None = None
        self._game_stage = Stage.WAITING
        self.found_a_game = False
        self.reading: Job | None = None
        self._read_again = False
        self._scratch: TemporaryDirectory[str] | None = None
        self._history: list[Path] = []
        """The demo's simulated days of practice. They last until the window closes."""
        self._unseen = QTimer(self, interval=UNSEEN_INTERVAL)
        self._unseen.timeout.connect(self.drain)
        workspace.library.wanted.connect(self._read_library)
        workspace.library.wanted.connect(self._find_saves)
        workspace.library.ghost_wanted.connect(self._open_ghost)
        self._read_soon = QTimer(self, singleShot=True, interval=READ_AFTER)
        self._read_soon.timeout.connect(self._read_library)
        if has_index():  # so that the pages are ready when they are first opened
            self._read_soon.start()
        workspace.fields.capture_changed.connect(self._capture_more)

    def watch_game(self) -> None:
        self._stop_demo()
        if self.game and self.game.ended:
            self.game.close()
            self.game = self._pid = None
        if self.game is None:
            self.game = self._feed(self._workspace.game, self._plan(pid=self._pid))
        self._workspace.show(self._workspace.game)

    def play_demo(self) -> None:
        self._stop_demo()
        source = Source.live(self._workspace.model, simulated=True)
        self.demo = self._feed(source, self._plan(simulated=True))
        self._workspace.show(source)
        if self._scratch is None:
            self._make_history()

    def replay(self, session: Session) -> None:
        self._stop_demo()
        self._workspace.show(Source(session))

    def _capture_more(self) -> None:
        self.change_plan(keep_private=self._workspace.fields.keep_private)
        for feed in self._feeds():
            feed.link.watch(self._workspace.fields.capture_layout)

    def change_plan(self, **changes: Any) -> None:
        for feed in self._feeds():
            feed.link.change(**changes)

    def set_seen(self, seen: bool) -> None:
        self.change_plan(watched=seen)
        if seen and self._unseen.isActive():
            self._unseen.stop()
            self.drain()
        elif not seen and not self._unseen.isActive():
            self._unseen.start()

    def drain(self) -> None:
        for feed in self._feeds():
            if messages := feed.drain():
                self._workspace.receive(feed.source, messages)
        self._notice_game()

    def close(self) -> Status | None:
        """Returns the last status of the game's sampler."""
        self._unseen.stop()
        self._read_soon.stop()
        self._read_again = False
        for feed in self._feeds():
            feed.close()
        last = [message for message in self.game.drain() if isinstance(message, Status)] if self.game else []
        self.game = self.demo = None
        return last[-1] if last else None

    def _feeds(self) -> list[Feed]:
        return [feed for feed in (self.game, self.demo) if feed]

    def _plan(self, pid: int | None = None, *, simulated: bool = False) -> Plan:
        fields = self._workspace.fields
        return Plan(
            pid=pid,
            layout=fields.capture_layout,
            simulated=simulated,
            folder=folders.recordings(),
            watched=not self._unseen.isActive(),
            keep_private=fields.keep_private,
        )

    def _feed(self, source: Source, plan: Plan) -> Feed:
        feed = Feed(source, plan)
        feed.arrived.connect(self._arrived)
        feed.start()
        return feed

    def _arrived(self) -> None:
        if not self._unseen.isActive():
            self.drain()

    def _stop_demo(self) -> None:
        if self.demo:
            self.demo.close()
            self.demo = None

    def _notice_game(self) -> None:
        workspace, status = self._workspace, self._workspace.game.status
        if status is None or status.stage is self._game_stage:
            return
        was, self._game_stage = self._game_stage, status.stage
        if was is Stage.WAITING and status.pid is not None:
            self.found_a_game = True
            if folder := status.game_folder and levels_folder_in(status.game_folder):
                workspace.use_levels(use_levels_folder(folder))
            if self.demo:  # the real game takes the place of the demo
                self.watch_game()
        if status.pid is None and self.reading:
            self._read_library()  # the game has ended, so its recording is now complete

    def _read_library(self) -> None:
        self._read_again = bool(self.reading and self.reading.running)
        if self._read_again:
            return
        library, history = self._workspace.library, self._history
        earlier = library.contents
        self.reading = self._jobs.run(
            "", lambda progress: load_library([*own_recordings(), *history], progress, earlier), library.take
        )
        self.reading.progressed.connect(library.note_progress)
        self.reading.ended.connect(lambda: self._read_library() if self._read_again else None)

    def _open_ghost(self, entry: Attempt) -> None:
        take = partial(self._workspace.library.take_ghost, entry.path)
        self._jobs.run("", lambda _: entry.open(), take, take)

    def _find_saves(self) -> None:
        levels = self._workspace.levels

        def work(_: object) -> list[steam.Account]:
            accounts = steam.find_accounts()
            for level_id in {level_id for account in accounts for level_id in account.save}:
                levels.info(level_id)  # a custom level's name is in its file, which is slow to find
            return accounts

        self._jobs.run("", work, self._workspace.saves.take_accounts)

    def _make_history(self) -> None:
        def take(paths: list[Path]) -> None:
            self._history = paths
            self._read_library()

        with suppress(OSError):  # with nowhere to put it, the demo plays without a past
            self._scratch = TemporaryDirectory(prefix="edge-companion-demo-", ignore_cleanup_errors=True)
            folder = Path(self._scratch.name)
            self._jobs.run("", lambda _: record_history(folder), take, lambda _: None)

    def forget_history(self) -> None:
        """Once no job can be using it."""
        if self._scratch:
            self._scratch.cleanup()
