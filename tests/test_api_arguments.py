"""Whatever the API is given, it answers or raises CompanionError."""

import inspect
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import companion
from companion import CompanionError, Constants, live_ticks, open_recording, simulate

ODD_VALUES = [
    *(None, True, -1, 0, 2.0, 1.5, float("nan"), 10**30, 10**5000, 1j, "", "no", "a\0b.csv", "\ud800.csv", b"x"),
    *("x" * 5000 + ".csv", [], [1, 2], [[1], [2, 3]], ["a"], {}, {1}, object(), int, Path()),
    *(np.array([1, 2]), np.array(1.5), np.zeros((0,), int), np.ones((2, 2), int), np.int8(3)),
]


def test_no_odd_value_in_any_argument_raises_another_error(demo_file, monkeypatch):
    monkeypatch.chdir(demo_file.parent)
    open_recording(demo_file).export("short.edgerec", 0, 20)
    recording = open_recording("short.edgerec")
    good_calls = [
        (simulate, {"ticks": 3}),
        (open_recording, {"path": "short.edgerec"}),
        (live_ticks, {}),  # it looks for the game only once it is asked for a tick
        (recording.rows_between, {"first": 1, "last": 9}),
        (recording.export, {"path": "out.csv", "overwrite": True}),
        (lambda name: recording.columns(name), {"name": "speed"}),
        (companion.Recording, {}),
    ]
    for function, good in good_calls:
        for name in [*inspect.signature(function).parameters]:
            for value in ODD_VALUES:
                if not (name == "progress" and callable(value)):  # what a caller's function raises is the caller's
                    with suppress(CompanionError):
                        function(**good | {name: value})
    for name in inspect.signature(Constants).parameters:
        for value in ODD_VALUES:
            with suppress(CompanionError):
                assert len(simulate(30, climb=True, model=Constants(**{name: value}))["speed"]) == 30


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: simulate(2.0), "ticks must be a whole number, not 2.0"),
        (lambda: simulate(), "missing a required argument: 'ticks'"),
        (lambda: simulate(3, prisms=True), "unexpected keyword argument 'prisms'"),
        (lambda: simulate(3, prism="no"), "prism must be True or False"),
        (lambda: simulate(3, boost=[1, 2], steps_since_prism=[1, 2, 3]), "of one length"),
        (lambda: simulate(3, model=Constants(tipping_angle=200_000)), "must be below landing_angle"),
        (lambda: Constants(gravity=1.5), "gravity must be a whole number"),
        (lambda: Constants(landing_divisor=0), "landing_divisor must be 1 or more"),
        (lambda: Constants(acceleration=(1, 2)), "a list of 23"),
        (lambda: Constants(gravty=1), "gravty"),
        (lambda: live_ticks(pid="12"), "pid must be a whole number"),
        (lambda: live_ticks(pid=12, demo=True), "does not go with a pid"),
        (lambda: open_recording(None), "path must be the path of a file"),
    ],
)
def test_a_bad_call_names_its_cause(call, words):
    with pytest.raises(CompanionError, match=words):
        call()


def test_numpys_numbers_are_as_good_as_pythons():
    assert Constants(gravity=np.int16(2457), acceleration=np.array(Constants().acceleration)) == Constants()


def test_an_export_spares_the_model_that_was_read(demo_file, tmp_path):
    (model := tmp_path / "model.csv").write_text("gravity = 2400")
    with pytest.raises(CompanionError, match="being read"):
        open_recording(demo_file, model=model).export(model, overwrite=True)


def test_dir_lists_the_api():
    assert {"simulate", "open_recording", "live_ticks", "Constants", "CompanionError"} <= set(dir(companion))
