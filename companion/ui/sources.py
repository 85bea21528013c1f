"""Starting, stopping and switching between the game, the demo and recordings."""

import threading
from collections import deque
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from companion.capture.link import SamplerLink
from companion.capture.messages import Message, Stage, Status
from companion.capture.sampler import Plan
from companion.capture.simulated import record_history
from companion.demo.save import made_up_save
from companion.home import folders
from companion.judge.session import Session
from companion.opening.levels import levels_folder_in, use_levels_folder
from companion.ui.model.models import Models
from companion.ui.model.source import Source

UNSEEN_INTERVAL = 1000
"""Milliseconds between catching up while nothing of ours is on screen."""


class Feed(QObject):
    """A sampler's messages, queued for the window. It is woken once, however many are waiting."""

    arrived = Signal()

    def __init__(self, source: Source, plan: Plan) -> None:
        super().__init__()
        self.source = source
        self.link = SamplerLink(plan)
        self._messages: deque[Message] = deque()
        self._announced = False
        """Whether `arrived` has been sent since the last `drain`."""
        self._thread = threading.Thread(target=self._listen, name="sampler feed", daemon=True)

    @property
    def ended(self) -> bool:
        return not self._thread.is_alive()

    def start(self) -> None:
        self._thread.start()

    def drain(self) -> list[Message]:
        self._announced = False
        return [self._messages.popleft() for _ in range(len(self._messages))]

    def close(self) -> None:
        self.link.close()
        self._thread.join()

    def _listen(self) -> None:
        for message in self.link:
            self._messages.append(message)
            if not self._announced:
                self._announced = True
                self.arrived.emit()


class Sources(QObject):
    def __init__(self, parent: QObject, models: Models, pid: int | None) -> None:
        super().__init__(parent)
        self._models, self._workspace, self._pid = models, models.workspace, pid
        self.game: Feed | None = None
        self.demo: Feed | None = None
        self._game_stage = Stage.WAITING
        self.found_a_game = False
        self._scratch: TemporaryDirectory[str] | None = None
        """For the demo's simulated days of practice. They last until the window closes."""
        self._unseen = QTimer(self, interval=UNSEEN_INTERVAL)
        self._unseen.timeout.connect(self.drain)
        models.fields.capture_changed.connect(self._capture_more)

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

    def back_to_live(self) -> None:
        """A replay that was opened with no game being watched has only its own end to go to."""
        if self._workspace.source.status is None and self.game:
            self.watch_game()
        self._workspace.viewport.follow()

    def replay(self, session: Session) -> None:
        self._stop_demo()
        self._workspace.show(Source(session))

    def _capture_more(self) -> None:
        self.change_plan(keep_private=self._models.fields.keep_private)
        for feed in self._feeds():
            feed.link.watch(self._models.fields.capture_layout)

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
        """Ends all work, and returns the last status of the game's sampler."""
        self._unseen.stop()
        for feed in self._feeds():
            feed.close()
        last = [message for message in self.game.drain() if isinstance(message, Status)] if self.game else []
        self.game = self.demo = None
        self._models.jobs.close()
        if self._scratch:  # no job can be using it now
            self._scratch.cleanup()
        return last[-1] if last else None

    def _feeds(self) -> list[Feed]:
        return [feed for feed in (self.game, self.demo) if feed]

    def _plan(self, pid: int | None = None, *, simulated: bool = False) -> Plan:
        fields = self._models.fields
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
            self._models.library.load()  # its attempts are now only in its recording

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
        if status.pid is None:
            self._models.library.load()  # the game has ended, so its recording is now complete

    def _make_history(self) -> None:
        library = self._models.library

        def take(paths: list[Path]) -> None:
            library.demo_history = paths
            library.load()

        self._models.saves.made_up = made_up_save()
        with suppress(OSError):  # with nowhere to put it, the demo plays without a past
            self._scratch = TemporaryDirectory(prefix="edge-companion-demo-", ignore_cleanup_errors=True)
            folder = Path(self._scratch.name)
            self._models.jobs.run(lambda _: record_history(folder), take, lambda _: None)
