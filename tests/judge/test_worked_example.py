"""The manual's example of a verdict, with its figures."""

import pytest

from companion.judge.session import Session
from companion.judge.verdicts import Trial, Verdict
from companion.sim import rules
from tests.paths import ROOT
from tests.support.recordings import published_trace, rows_of, timeline_of


@pytest.mark.parametrize(
    ("shown", "key", "verdict", "rule"),
    [
        ("4630, 10615, 35691", 1, Verdict.MATCH, rules.ROLL),
        ("4605, 5985, 31061", 0, Verdict.MATCH, rules.LET_GO),
        ("4605, 5985, 31061", 1, Verdict.MATCH, rules.LET_GO),
        ("4605, 3000, 28076", 0, Verdict.KEY_LET_GO, rules.LET_GO),
        ("4605, 3000, 28076", 1, Verdict.MISMATCH, rules.ROLL),
    ],
)
@pytest.mark.parametrize("name", ["key_w", "key_left"])
def test_the_worked_example(name, shown, key, verdict, rule):
    manual = (ROOT / "docs" / "verdicts.md").read_text("utf-8")
    ticks = [tick | {name: 1} for tick in published_trace()[:5]]
    assert "speed {speed}, angle {angle} and angle speed {angle_speed}".format(**ticks[-1]) in manual
    assert shown in manual
    values = dict(zip(("speed", "angle_speed", "angle"), map(int, shown.split(",")), strict=True))
    judgement = Session(timeline_of(rows_of([*ticks, ticks[-1] | values | {name: key}]))).player.judgement_at(-1)
    assert (judgement.verdict, judgement.rule) == (verdict, rule)
    assert (Trial(rules.LET_GO, False) in judgement.trials) == (verdict is Verdict.KEY_LET_GO)
