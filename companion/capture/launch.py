"""Starting the game as our descendant.

Where Linux's `ptrace_scope` is 1, only an ancestor may open a process's memory. Wine detaches the game
from whatever started it, so we adopt such orphans; and the sampler is the game's sibling, not its
ancestor, so we open the memory, read-only, and hand it over.
"""

import ctypes
import errno
import os
import socket
import struct
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

from companion.errors import CompanionError, reason

PR_SET_CHILD_SUBREAPER = 36
_NUMBER = struct.Struct("<i")


def start_game(command: Sequence[str]) -> "subprocess.Popen[bytes]":
    """In a session of its own, so that nothing which ends the companion ends the game."""
    try:
        if sys.platform == "win32":
            # The game would otherwise inherit the portable folder as a place to look for DLLs.
            ctypes.windll.kernel32.SetDllDirectoryW(None)
            try:
                return subprocess.Popen(command, creationflags=subprocess.CREATE_NEW_PROCESS_GROUP)
            finally:
                ctypes.windll.kernel32.SetDllDirectoryW(getattr(sys, "_MEIPASS", None))
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
        game = subprocess.Popen(command, start_new_session=True)
    except OSError as error:
        raise CompanionError(f"Cannot start {command[0]}: {reason(error)}.") from error
    threading.Thread(target=_reap, daemon=True).start()
    return game


def _reap() -> None:
    """Adopted processes would otherwise stay zombies, which Wine takes for still running."""
    if sys.platform == "win32":
        raise NotImplementedError
    with suppress(ChildProcessError):
        while True:
            os.wait()


class Ancestor:
    """Opens processes' memory for samplers that this process has started. Linux only."""

    def new_channel(self) -> socket.socket:
        ours, theirs = socket.socketpair()
        threading.Thread(target=self._serve, args=(ours,), daemon=True).start()
        return theirs

    def _serve(self, channel: socket.socket) -> None:
        if sys.platform != "linux":
            raise NotImplementedError
        from companion.memory import linux

        with channel, suppress(ConnectionError):
            while request := channel.recv(_NUMBER.size):
                try:
                    descriptor = linux.open_memory(_NUMBER.unpack(request)[0])
                except OSError as error:
                    channel.sendall(_NUMBER.pack(error.errno or errno.EIO))
                    continue
                socket.send_fds(channel, [_NUMBER.pack(0)], [descriptor])
                os.close(descriptor)


def opener_through_ancestor(descriptor: int) -> Callable[[int], int]:
    channel = socket.socket(fileno=descriptor)

    def open_memory(pid: int) -> int:
        if sys.platform != "linux":
            raise NotImplementedError
        channel.sendall(_NUMBER.pack(pid))
        answer, descriptors, _, _ = socket.recv_fds(channel, _NUMBER.size, 1)
        if not descriptors:
            code = _NUMBER.unpack(answer)[0] if answer else errno.EPIPE
            raise OSError(code, os.strerror(code))
        return descriptors[0]

    return open_memory
