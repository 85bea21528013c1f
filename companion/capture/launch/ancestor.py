"""Opening the game's memory for the sampler, which is no ancestor of the game and so may not be allowed to."""

import errno
import os
import socket
import struct
import sys
import threading
from contextlib import suppress
from typing import TYPE_CHECKING

from companion.memory import linux

assert not TYPE_CHECKING or sys.platform == "linux"  # mypy checks the rest only for Linux

_NUMBER = struct.Struct("<i")


def new_channel() -> int:
    """A descriptor to hand to a sampler, which gives it to `open_through`."""
    ours, theirs = socket.socketpair()
    threading.Thread(target=_serve, args=(ours,), daemon=True).start()
    return theirs.detach()


def _serve(channel: socket.socket) -> None:
    with channel, suppress(ConnectionError):
        while request := channel.recv(_NUMBER.size):
            try:
                descriptor = linux.open_memory(_NUMBER.unpack(request)[0])
            except OSError as error:
                channel.sendall(_NUMBER.pack(error.errno or errno.EIO))
                continue
            socket.send_fds(channel, [_NUMBER.pack(0)], [descriptor])
            os.close(descriptor)


def open_through(channel: socket.socket, pid: int) -> int:
    channel.sendall(_NUMBER.pack(pid))
    answer, descriptors, _, _ = socket.recv_fds(channel, _NUMBER.size, 1)
    if not descriptors:
        code = _NUMBER.unpack(answer)[0] if answer else errno.EPIPE
        raise OSError(code, os.strerror(code))
    return descriptors[0]
