"""The companion's handle to the game can read and nothing more."""

import ctypes
from contextlib import closing, contextmanager
from ctypes import wintypes

import pytest

from companion.memory.reader import AccessDenied, ProcessGone
from companion.memory.system import this_system
from tests.standin.harness import IMAGE_BASE, StandIn, needs_standin
from tests.windows.programs import on_windows

pytestmark = [on_windows, needs_standin]

# From winnt.h and winerror.h.
VM_READ, QUERY_INFORMATION, QUERY_LIMITED_INFORMATION, SYNCHRONIZE = 0x10, 0x400, 0x1000, 0x100000
READING = VM_READ | QUERY_INFORMATION | QUERY_LIMITED_INFORMATION | SYNCHRONIZE
VM_OPERATION, VM_WRITE = 0x8, 0x20
DACL_SECURITY_INFORMATION, WRITE_DAC = 0x4, 0x40000
ERROR_ACCESS_DENIED = 5
SPARE_BYTES = IMAGE_BASE + 0x100000
"""Writable, and left alone by the stand-in."""


@pytest.fixture
def game(tmp_path):
    with StandIn(tmp_path, wait=True) as game:
        yield game


@pytest.fixture
def kernel():
    return ctypes.WinDLL("kernel32", use_last_error=True)


@contextmanager
def opened(kernel, game, rights):
    handle = wintypes.HANDLE(kernel.OpenProcess(rights, False, game.pid))
    yield handle
    kernel.CloseHandle(handle)


def test_writing_through_our_handle_is_refused(game, kernel):
    def write(handle, data):
        return kernel.WriteProcessMemory(handle, ctypes.c_void_p(SPARE_BYTES), data, ctypes.c_size_t(4), None)

    with opened(kernel, game, VM_OPERATION | VM_WRITE | QUERY_INFORMATION) as writer:
        assert write(writer, b"mine")  # so the refusal below is down to the handle, not the address
    with closing(this_system("edge.exe").open(game.pid)) as process:
        assert not write(wintypes.HANDLE(process.handle), b"ours")
        assert ctypes.get_last_error() == ERROR_ACCESS_DENIED
        assert process.read(SPARE_BYTES, 4) == b"mine"


def test_only_rights_to_read_are_asked_for(game, monkeypatch):
    import pymem.process
    from pymem.ressources import kernel32

    asked, privileges, real = [], [], kernel32.OpenProcess
    monkeypatch.setattr(kernel32, "OpenProcess", lambda rights, *rest: asked.append(rights) or real(rights, *rest))
    monkeypatch.setattr(pymem.process, "set_debug_privilege", lambda *arguments: privileges.append(arguments))
    system = this_system("edge.exe")
    assert game.pid in system.find()
    system.open(game.pid).close()
    assert asked
    assert [rights for rights in asked if rights & ~READING] == []
    assert privileges == []


def test_a_refusal_names_its_cure(game, kernel):
    # An empty access list shuts us out of our own stand-in, as running it as administrator would.
    security, descriptor = ctypes.windll.advapi32, ctypes.c_void_p()
    assert security.ConvertStringSecurityDescriptorToSecurityDescriptorW("D:", 1, ctypes.byref(descriptor), None)
    with opened(kernel, game, WRITE_DAC) as handle:
        assert security.SetKernelObjectSecurity(handle, DACL_SECURITY_INFORMATION, descriptor)
    with opened(kernel, game, VM_READ) as handle:
        if handle:
            pytest.skip("this account may read every process")
    with pytest.raises(AccessDenied, match="without 'Run as administrator'"):
        this_system("edge.exe").open(game.pid)


def test_a_process_that_does_not_exist_is_not_called_a_refusal():
    with pytest.raises(ProcessGone):
        this_system("edge.exe").open(2**31 - 4)


def test_a_bad_address_is_told_from_the_end_of_the_game(game):
    with closing(this_system("edge.exe").open(game.pid)) as process:
        assert process.read(IMAGE_BASE, 2) == b"MZ"
        assert (process.read(0, 4), process.alive()) == (None, True)
        game.kill()
        assert (process.read(IMAGE_BASE, 2), process.alive()) == (None, False)
