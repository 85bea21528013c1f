"""Holding what the companion captured against the stand-in's own log."""

from contextlib import suppress

from companion import CompanionError, open_recording

FIVE = ("speed", "angle", "angle_speed", "steps_since_last_prism", "prism_boost_timer")
COLUMNS = ("tick", *FIVE, *(f"other_{name}" for name in FIVE), "action", "timer", "level_id", "prisms", "x", "y", "z")
LEAST_SHARE = 0.8
"""Of the ticks, in a test about something else: it must not fail because the machine was busy."""


def recorded(path):
    recording = open_recording(path)
    assert recording.losses == []
    columns = recording.columns(*COLUMNS)
    return [dict(zip(COLUMNS, row, strict=True)) for row in zip(*(columns[name] for name in COLUMNS), strict=True)]


def recordings_in(folder):
    """What a program that was started in `folder` has put in its data folder."""
    return sorted((folder / "home" / "recordings").glob("*.edgerec"))


def ticks_so_far(folder):
    with suppress(CompanionError):  # the file has only just been made
        return sum(len(open_recording(path)) for path in recordings_in(folder))
    return 0


def assert_true_to(truth, captured, *, midway=False):
    """Each captured tick is right, in order and there once.

    With `midway`, the game ran before and after the capture.
    """
    if midway:
        truth = [row for row in truth if captured[0]["tick"] <= row["tick"] <= captured[-1]["tick"]]
    logged = {row["tick"]: {name: row[name] for name in COLUMNS} for row in truth}
    ticks = [row["tick"] for row in captured]
    assert ticks == sorted(set(ticks))
    assert [{name: row[name] for name in COLUMNS} for row in captured] == [logged.get(tick) for tick in ticks]
    assert len(ticks) >= LEAST_SHARE * len(truth) > 0


def missed(truth, captured):
    """The ticks that could be seen but were not captured."""
    return {row["tick"] for row in truth if not row["hidden"]} - {row["tick"] for row in captured}
