"""Work done off the window's thread."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QObject, Signal

from companion.capture.launch import Ancestor
from companion.capture.link import SamplerLink
from companion.capture.messages import Message
from companion.capture.sampler import Plan
from companion.ui.model.source import Source


class Feed(QObject):
    """A sampler's messages, queued for the window. It is woken once, however many are waiting."""

    arrived = Signal()

    def __init__(self, source: Source, plan: Plan, ancestor: Ancestor | None = None) -> None:
        super().__init__()
        self.source = source
        self.link = SamplerLink(plan, ancestor)
        self._messages: deque[Message] = deque()
        self._announced = False
        self._thread = threading.Thread(target=self._listen, name="sampler feed", daemon=True)

    @property
    def ended(self) -> bool:
        return not self._thread.is_alive()

    def start(self) -> None:
        self._thread.start()

    def drain(self) -> None:
        self._announced = False
        self.source.receive([self._messages.popleft() for _ in range(len(self._messages))])

    def close(self) -> None:
        self.link.close()
        self._thread.join()

    def _listen(self) -> None:
        for message in self.link:
            self._messages.append(message)
            if not self._announced:
                self._announced = True
                self.arrived.emit()


class Job(QObject):
    """One call in a thread; its result arrives in the window's."""

    done = Signal(object)

    def __init__(self, parent: QObject, work: Callable[[], Any]) -> None:
        super().__init__(parent)
        self._work = work
        self.running = False

    def start(self) -> None:
        if not self.running:
            self.running = True
            threading.Thread(target=self._run, name="background job", daemon=True).start()

    def _run(self) -> None:
        try:
            result = self._work()
        finally:
            self.running = False
        with suppress(RuntimeError):  # the window has closed
            self.done.emit(result)
