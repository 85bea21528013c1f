"""Runs the stand-in with no waiting and no capture. It uses none of the product's code."""

import functools
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from tests.standin import harness

OBJECTS = ("interface", "level", "keys", "world", "cube", "other")
FIRST_KEY = 0x1F8BD0
_NATIVE = not harness.ON_WINDOWS and shutil.which("cc") is not None

needs_offline = pytest.mark.skipif(False, reason="cc is there") if _NATIVE else harness.needs_standin


class Dump(NamedTuple):
    frames: np.ndarray
    """One record a frame: `is_tick`, `ms`, and the bytes of each of OBJECTS."""
    truth: list
    folder: Path


@functools.cache
def _program():
    """The command, and its environment."""
    if _NATIVE:
        return [harness.build_native()], None
    if harness.ON_WINDOWS:
        return [harness.executable()], None
    return ["wine", harness.executable()], harness.wine_environment()


def dumped(folder, *switches):
    """Plays to the end, so the script must have one, or `--ticks` be given."""
    own_files = Path(tempfile.mkdtemp(prefix="standin-", dir=folder))
    dump, log = own_files / "frames.bin", own_files / "truth.csv"
    program, environment = _program()
    command = [*program, *map(str, switches), "--dump", dump, "--log", log]
    result = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if result.returncode:
        raise harness.StandInError(f"the stand-in did not finish (exit code {result.returncode}): {result.stderr}")

    sizes = np.fromfile(dump, "<u4", len(OBJECTS))
    objects = [(name, "u1", (size,)) for name, size in zip(OBJECTS, sizes.tolist(), strict=True)]
    frames = np.fromfile(dump, [("is_tick", "<u4"), ("ms", "<u4"), *objects], offset=sizes.nbytes)
    dump.unlink()  # an hour of it is 180 MB
    return Dump(frames, harness.parse_log(log.read_text(encoding="ascii").splitlines()), own_files)
