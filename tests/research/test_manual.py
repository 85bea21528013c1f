"""The first evening of the manual, step by step."""

import re
import shlex

from companion.sim.model_file import load_model
from scripts import fields_page
from tests.paths import ROOT
from tests.support.commands import run

MANUAL = (ROOT / "docs" / "researchers.md").read_text("utf-8")


def test_the_first_evening_in_a_terminal(tmp_path):
    printed = {}
    for line in re.findall(r"^edge-companion (.*)$", MANUAL, re.MULTILINE):
        words = [tmp_path / word if word.endswith((".edgerec", ".toml")) else word for word in shlex.split(line)]
        printed[words[0]] = run(*words).stdout
    assert "tasks are done" in printed["check"]
    assert " 0 mismatched" in printed["compare"]
    assert "with 0 partings" in printed["sync"]
    assert printed["ticks"].startswith("tick,speed,diff(z)\n")
    assert "prisms" in printed["find"].splitlines()[2]
    assert "pull" in printed["channel"]


def test_the_example_of_a_rule_loads(tmp_path):
    (tmp_path / "example.toml").write_text(re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1], "utf-8")
    assert load_model(tmp_path / "example.toml").rules[0].name == "a climb costs speed"


def test_the_example_of_a_model_loads(tmp_path):
    physics = (ROOT / "docs" / "physics.md").read_text("utf-8")
    (tmp_path / "example.toml").write_text(re.search(r"```toml\n(.*?)```", physics, re.DOTALL)[1], "utf-8")
    model = load_model(tmp_path / "example.toml")
    assert (model.platform_delay, model.drop_ticks, len(model.choices)) == (2, ((1, 7),), 1)


def test_the_list_of_fields_is_that_of_the_layout():
    assert fields_page.PAGE.read_text("utf-8") == fields_page.page(), "run: python -m scripts.fields_page"
    assert "## Cube: `[[edge.exe+1F9064]+34]`\n\n- `speed` (148): " in fields_page.page()
