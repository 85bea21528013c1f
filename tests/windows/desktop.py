"""What Windows itself says about the processes that a test started: their children, windows and consoles."""

import ctypes
import subprocess
import sys
from contextlib import contextmanager
from ctypes import wintypes
from pathlib import Path

from tests.windows.programs import PATIENCE

CTRL_C, CTRL_BREAK = 0, 1
WM_CLOSE, SYNCHRONIZE = 0x10, 0x100000
UNDER_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")


def family(pid):
    """A process and its descendants. In a virtual environment, python.exe is only the parent of the real one."""
    import pymem.process

    from companion.memory.windows import start_time

    parents = {entry.th32ProcessID: entry.th32ParentProcessID for entry in pymem.process.list_processes()}
    members = [pid]
    for member in members:
        # Ids are reused, so an older process may name this one as its parent.
        children = [child for child, parent in parents.items() if parent == member and child not in members]
        members += [child for child in children if start_time(child) >= start_time(member)]
    return members


@contextmanager
def ending(pids):
    """On leaving, waits for each of these processes to end."""
    kernel = ctypes.windll.kernel32
    handles = [wintypes.HANDLE(kernel.OpenProcess(SYNCHRONIZE, False, pid)) for pid in pids]
    try:
        assert all(handles)
        yield
        for pid, handle in zip(pids, handles, strict=True):
            assert kernel.WaitForSingleObject(handle, PATIENCE * 1000) == 0, f"process {pid} is still running"
    finally:
        for handle in handles:
            kernel.CloseHandle(handle)


def windows_of(pid):
    """The visible windows of a process's family, by title."""
    user, members, found = ctypes.windll.user32, family(pid), {}

    @ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)
    def note(number, _):
        window, owner, title = wintypes.HWND(number), wintypes.DWORD(), ctypes.create_unicode_buffer(512)
        user.GetWindowThreadProcessId(window, ctypes.byref(owner))
        if owner.value in members and user.IsWindowVisible(window):
            user.GetWindowTextW(window, title, len(title))
            found[title.value] = window
        return True

    user.EnumWindows(note, 0)
    return found


def wait_for_window(program, title):
    return program.wait_until(lambda: windows_of(program.pid).get(title), f"a window called {title!r}")


def close_window(program, window, exit_code=0):
    """As its close button does. The program must end and leave no process behind."""
    with ending(family(program.pid)):
        ctypes.windll.user32.PostMessageW(window, WM_CLOSE, 0, 0)
        assert program.finish() == exit_code


def own_console():
    """Options for a program whose keys must not reach the test run."""
    ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)  # build servers ignore Ctrl-C, and children inherit that
    hidden = subprocess.STARTUPINFO(dwFlags=subprocess.STARTF_USESHOWWINDOW, wShowWindow=subprocess.SW_HIDE)
    return {"creationflags": subprocess.CREATE_NEW_CONSOLE, "startupinfo": hidden}


def press(program, key):
    """Ctrl-C or Ctrl-Break, in the console of a program started with `own_console`."""
    command = [sys.executable, Path(__file__).with_name("press_key.py"), str(program.pid), str(key)]
    subprocess.run(command, input=b"", capture_output=True, timeout=PATIENCE, check=True)
