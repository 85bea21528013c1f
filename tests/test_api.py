"""The public interface. The manual's examples run here."""

import doctest
import shutil
import time
from itertools import islice

import numpy as np
import pandas as pd
import pytest

import companion
from tests.paths import ROOT
from tests.support.recordings import VALUES, published_trace, standin_fixture


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    shutil.copy(standin_fixture("version-1")[0], tmp_path / "run.edgerec")
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs" / "python-api.md").read_text(encoding="utf-8").replace("```", "")
    test = doctest.DocTestParser().get_doctest(text, {}, "python-api.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert (failed, attempted > 10) == (0, True)


def test_columns_go_straight_into_pandas():
    path, truth = standin_fixture("version-1")
    frame = pd.DataFrame(companion.open_recording(path).columns())
    assert frame["speed"].tolist() == [line["speed"] for line in truth]
    assert (frame["predicted_speed"].isna() == ((frame["verdict"] == "unmodelled") & (frame["rule"] == ""))).all()


def test_an_unknown_column_is_named(demo_file):
    with pytest.raises(companion.CompanionError, match="no column named 'sped'"):
        companion.open_recording(demo_file).columns("sped")


@pytest.mark.parametrize("climb", [0, 1])
def test_many_starts_at_once_are_each_the_wikis_trace(climb):
    steps = np.resize([22, 0], 40_001)
    many = companion.simulate(40, steps_since_prism=steps, climb=bool(climb))
    for start in (0, 1, 39_999, 40_000):
        expected = published_trace(steps=steps[start], climb=climb)[1:41]
        assert {name: many[name][:, start].tolist() for name in VALUES} == {
            name: [tick[name] for tick in expected] for name in VALUES
        }


def test_a_slow_reader_of_live_ticks_falls_behind_but_gets_them_all():
    ticks = companion.live_ticks(demo=True)
    first = next(ticks)["tick"]
    time.sleep(1)
    assert [tick["tick"] for tick in islice(ticks, 20)] == list(range(first + 1, first + 21))
    ticks.close()
