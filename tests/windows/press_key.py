"""`press_key.py PID EVENT` raises a control event in that process's console, which it has to join to do so."""

import ctypes
import signal
import sys

pid, event = map(int, sys.argv[1:])
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
if not kernel.AttachConsole(pid):
    raise ctypes.WinError()
signal.signal(signal.SIGINT, signal.SIG_IGN)
signal.signal(signal.SIGBREAK, signal.SIG_IGN)
if not kernel.GenerateConsoleCtrlEvent(event, 0):
    raise ctypes.WinError()
