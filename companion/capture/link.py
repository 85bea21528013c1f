"""The parent's end of the sampler's process."""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any

from companion.capture import SAMPLER_ARGUMENT
from companion.capture.messages import Message, Rows, Stage, Status
from companion.capture.sampler import Plan
from companion.game.rows import Layout
from companion.memory.system import LAUNCHED
from companion.recording.writer import check_recordable

RESTART_PAUSE, LONGEST_RESTART_PAUSE = 0.1, 5.0
STOP_PATIENCE, SAVING_PATIENCE = 5.0, 60.0
"""Seconds for a sampler to end. One that records may have to wait for a disk to wake."""


class SamplerLink:
    """Iterate over it for the sampler's messages. A sampler that dies is reported and started again."""

    def __init__(self, plan: Plan) -> None:
        if plan.folder:
            check_recordable(plan.layout)
        self._plan = plan
        self._lock = Lock()
        self._stopping = False
        self._process = self._start()

    @property
    def pid(self) -> int:
        return self._process.pid

    def __iter__(self) -> Iterator[Message]:
        status, pause = Status(), RESTART_PAUSE
        while True:
            assert self._process.stdout
            began, ended = time.perf_counter(), None
            # Only our own child writes to this pipe, so unpickling from it is safe.
            with self._process.stdout as reports, suppress(EOFError, pickle.UnpicklingError):
                while True:
                    message = pickle.load(reports)
                    if type(message) is tuple:
                        message = Rows(*message)
                    elif isinstance(message, Status):
                        if message.stage is Stage.ENDED:
                            ended = message
                            continue
                        # While no game is attached, keep saying which one was, for the next sampler to carry on.
                        status = (
                            message if message.pid else replace(message, pid=status.pid, recording=status.recording)
                        )
                    yield message
            self._close_input()
            self._process.wait()
            plan = self._plan
            meant_to_end = plan.until_exit or plan.pid is not None or plan.seconds is not None
            if self._stopping or (ended and (ended.problem or meant_to_end)):
                yield ended or replace(status, stage=Stage.ENDED)
                return
            yield Rows([], None)
            yield replace(status, stage=Stage.RESTARTING)
            pause = RESTART_PAUSE if time.perf_counter() - began > 2 else min(2 * pause, LONGEST_RESTART_PAUSE)
            time.sleep(pause)
            with self._lock:
                if self._stopping:
                    return
                self._plan = replace(self._plan, resume=status)
                self._process = self._start()

    def watch(self, layout: Layout) -> None:
        """Captures this layout's fields from now on. Blocks that it lacks keep their place in the rows, unread."""
        layout = Layout([*self._plan.layout.blocks.values(), *layout.blocks.values()], layout.fields.values())
        if self._plan.folder:
            check_recordable(layout)
        self.change(layout=layout)

    def change(self, **changes: Any) -> None:
        """Changes the plan's `watched`, `keep_private`, `spare_folder` or `give_up` while the sampler runs."""
        with self._lock:
            plan = replace(self._plan, **changes)
            if plan != self._plan:
                self._plan = plan
                _tell(self._process, plan)

    def stop(self) -> None:
        """Asks the sampler to finish. Its last messages still arrive."""
        self._stopping = True
        self._close_input()

    def close(self) -> None:
        """Stops the sampler and waits for it. Its messages must be being read, or be no longer wanted."""
        with self._lock:
            self.stop()
        try:
            self._process.wait(SAVING_PATIENCE if self._plan.folder else STOP_PATIENCE)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _close_input(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def _start(self) -> "subprocess.Popen[bytes]":
        frozen = getattr(sys, "frozen", False)
        command = [sys.executable, *([] if frozen else ["-m", "companion"]), SAMPLER_ARGUMENT]
        channels: list[int] = []
        if sys.platform == "linux" and LAUNCHED in os.environ:
            from companion.capture.launch.ancestor import new_channel

            channels.append(new_channel())
        # Out of reach of the terminal's Ctrl-C: the parent decides when to stop.
        options: dict[str, Any] = {"start_new_session": True, "pass_fds": channels}
        if sys.platform == "win32":
            options = {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=None if frozen else Path(__file__).parents[2],  # `-m` imports from the working folder
            **options,
        )
        _tell(process, (self._plan, channels))
        for channel in channels:
            os.close(channel)
        return process


def _tell(process: "subprocess.Popen[bytes]", order: object) -> None:
    assert process.stdin
    with suppress(OSError, ValueError):  # it has died or been stopped; a new one gets the current plan
        process.stdin.write(pickle.dumps(order))
        process.stdin.flush()
