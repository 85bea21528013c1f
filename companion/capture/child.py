"""The sampler's own process. A thread would miss ticks whenever the window held the interpreter.

It reads a plan and later changes of plan from standard input, and writes messages to standard output. When its
input closes, as it does however the parent ends, it finishes the recording and exits.
"""

import os
import pickle
import signal
import socket
import sys
import threading
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import BinaryIO

from companion.capture.messages import Message, Stage, Status
from companion.capture.sampler import Plan, Sampler, system_and_clock
from companion.capture.saving.recorder import Recorder
from companion.errors import CompanionError


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    orders, reports = os.fdopen(0, "rb"), os.fdopen(1, "wb")
    try:
        plan, channels = pickle.load(orders)
    except EOFError:
        return
    # The queue has no bound, so a frozen window never makes the sampler wait.
    outbox: SimpleQueue[Message | None] = SimpleQueue()
    sender = threading.Thread(target=_send_all, args=(outbox, reports), daemon=True)
    sender.start()
    try:
        sampler = _sampler(plan, channels, outbox)
        signal.signal(signal.SIGTERM, lambda *_: setattr(sampler, "stopping", True))
        threading.Thread(target=_obey, args=(orders, sampler), daemon=True).start()
        sampler.run(keep_trying=True)
    except CompanionError as error:
        outbox.put(Status(Stage.ENDED, problem=str(error)))
    outbox.put(None)
    sender.join()
    os._exit(0)  # a thread is still blocked on the input, which would hang a normal exit


def _sampler(plan: Plan, channels: list[int], outbox: "SimpleQueue[Message | None]") -> Sampler:
    opener = None
    if sys.platform == "linux" and channels:
        from companion.capture.launch.ancestor import open_through

        opener = partial(open_through, socket.socket(fileno=channels[0]))
    system, clock = system_and_clock(plan, opener)
    return Sampler(plan, system, Recorder(plan.folder), outbox.put, clock)


def _send_all(outbox: "SimpleQueue[Message | None]", reports: BinaryIO) -> None:
    with suppress(OSError):  # the parent has gone, and `_obey` is about to notice
        while (message := outbox.get()) is not None:
            reports.write(pickle.dumps(message))
            reports.flush()


def _obey(orders: BinaryIO, sampler: Sampler) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            sampler.plan = pickle.load(orders)
    sampler.stopping = True
