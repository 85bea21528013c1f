"""Bringing a sampler's messages to the window's thread."""

import threading
from collections import deque

from PySide6.QtCore import QObject, Signal

from companion.capture.link import SamplerLink
from companion.capture.messages import Message
from companion.capture.sampler import Plan
from companion.ui.model.source import Source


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
