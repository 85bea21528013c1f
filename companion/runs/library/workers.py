"""Sharing work among the processor's cores."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
MAX_WORKERS = 61
"""Windows waits on no more."""


def on_every_core(work: Callable[[Item], Result], items: Sequence[Item], batch: int) -> Iterator[Result]:
    """Results in order. What other processes cannot do, as where none may be started, is done in this one."""
    done, count = 0, min(os.cpu_count() or 1, len(items), MAX_WORKERS)
    with suppress(BrokenExecutor, OSError, NotImplementedError):
        pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _begin)
        try:
            for result in pool.map(work, items, chunksize=batch):
                yield result
                done += 1
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    yield from map(work, items[done:])


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    # The game and the window come first.
    if sys.platform == "win32":
        import ctypes

        below_normal_priority = 0x4000
        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), below_normal_priority)
    else:
        os.nice(10)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
