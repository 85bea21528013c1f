"""The sampler's own process. A thread would miss ticks whenever the window held the interpreter.

It reads a plan and later changes of plan from standard input, and writes messages to standard output. When its
input closes, as it does however the parent ends, it finishes the recording and exits.
"""

import os
import pickle
import select
import signal
import socket
import sys
import threading
from contextlib import suppress
from functools import partial
from queue import Queue
from typing import BinaryIO

from companion.capture.messages import Message, Rows, Stage, Status
from companion.capture.sampler import Sampler, system_and_clock
from companion.capture.saving.recorder import Recorder
from companion.errors import CompanionError


class Outbox:
    """Writes messages to standard output. It never waits, so a frozen window costs no tick."""

    def __init__(self) -> None:
        self.backlog: Queue[bytes] = Queue()
        threading.Thread(target=self._send_backlog, daemon=True).start()

    def send(self, message: Message) -> None:
        # Naming a class takes pickle longer than all the rest, so the message of every tick goes as a plain tuple.
        data = pickle.dumps(tuple(message) if isinstance(message, Rows) else message)
        if not self.backlog.unfinished_tasks and _fits_in_the_pipe(data):  # waking the thread would delay the tick
            _write(data)
        else:
            self.backlog.put(data)

    def _send_backlog(self) -> None:
        while True:
            _write(self.backlog.get())
            self.backlog.task_done()


def _fits_in_the_pipe(data: bytes) -> bool:
    if sys.platform == "win32":  # it cannot be asked
        return False
    return len(data) <= select.PIPE_BUF and bool(select.select([], [1], [], 0)[1])


def _write(data: bytes) -> None:
    with suppress(OSError):  # the parent has gone, and `_obey` is about to notice
        while data:
            data = data[os.write(1, data) :]


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    orders = os.fdopen(0, "rb")
    try:
        plan, channels = pickle.load(orders)
    except EOFError:
        return
    outbox, opener = Outbox(), None
    if sys.platform == "linux" and channels:
        from companion.capture.launch.ancestor import open_through

        opener = partial(open_through, socket.socket(fileno=channels[0]))
    try:
        system, clock = system_and_clock(plan, opener)
        sampler = Sampler(plan, system, Recorder(plan.folder), outbox.send, clock)
        signal.signal(signal.SIGTERM, lambda *_: setattr(sampler, "stopping", True))
        threading.Thread(target=_obey, args=(orders, sampler), daemon=True).start()
        sampler.run(keep_trying=True)
    except CompanionError as error:
        outbox.send(Status(Stage.ENDED, problem=str(error)))
    outbox.backlog.join()
    os._exit(0)  # a thread is still blocked on the input, which would hang a normal exit


def _obey(orders: BinaryIO, sampler: Sampler) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            sampler.plan = pickle.load(orders)
    sampler.stopping = True
