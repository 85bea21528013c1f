import pytest

from companion.cog import COLUMNS, load_scenario, simulate
from companion.errors import CompanionError
from tests.paths import PUBLISHED_DATA

COG = "[[cog]]\nx = 0\ny = 0\n"
ONE_COG = "ticks = 2\n" + COG


@pytest.fixture
def load(tmp_path):
    def load(text):
        path = tmp_path / "arena.toml"
        path.write_bytes(text.encode())
        return load_scenario(path)

    return load


def test_the_engines_trace_is_reproduced_exactly():
    rows = simulate(load_scenario(PUBLISHED_DATA / "cog-arena.toml"))
    lines = [",".join(map(str, row)) for row in (COLUMNS, *rows)]
    assert lines == (PUBLISHED_DATA / "cog-arena.csv").read_text().splitlines()


def test_letter_case_does_not_matter(load):
    text = (PUBLISHED_DATA / "cog-arena.toml").read_text()
    assert load(text.upper().replace("TRUE", "true").replace("FALSE", "false")) == load(text)


def test_rank_and_aim_are_read_and_input_runs_out(load):
    scenario = load(ONE_COG + "carrying = true\nrank = 5\naim = 254\ninput = [{ticks = 1, buttons = ['up', 'b']}]")
    assert list(simulate(scenario)) == [(1, 0, 0, 0, 0, -76, 3), (2, 0, 0, 0, 0, -42, 3)]


def test_a_button_listed_twice_is_pressed_once(load):
    assert next(simulate(load(ONE_COG + "input = [{ticks = 1, buttons = ['up', 'UP']}]"))).vy == -76


MISTAKES = {
    "the key ticks is missing": COG,
    "the key cog is missing": "ticks = 1",
    "needs a [[cog]] section": "ticks = 1\n[cog]\nx = 0\ny = 0",
    "unknown key 'wall'; did you mean walls?": "wall = []\n" + ONE_COG,
    "cog 1: unknown key 'carying'; did you mean carrying?": ONE_COG + COG + "carying = true",
    "cog 0: the key y is missing": "ticks = 1\n[[cog]]\nx = 0",
    "cog 0: alive must be true or false, not the text 'no'": ONE_COG + "alive = 'no'",
    "cog 0: aim must be a whole number from 0 to 255, not 256": ONE_COG + "aim = 256",
    "cog 0, input 1 must be a table": ONE_COG + "input = ['up']",
    "cog 0, input 1: ticks must be a whole number": ONE_COG + "input = [{ticks = -1}]",
    "cog 0, input 1: buttons must be a list": ONE_COG + "input = [{ticks = 1, buttons = 'up'}]",
    "input 1: buttons: unknown button 'jump'": ONE_COG + "input = [{ticks = 1, buttons = ['jump']}]",
    "buttons must be a button's name in quotes, not 3": ONE_COG + "input = [{ticks = 1, buttons = [3]}]",
    "wall 2 must be four numbers": "walls = [[0, 0, 1, 1], [0, 0, 1]]\n" + ONE_COG,
    "top left corner first": "walls = [[5, 0, 1, 1]]\n" + ONE_COG,
    "line 2": "ticks = 1\n[[cog]\n",
    "nested too deeply": "walls = " + "[" * 5000,
    "wall 1: x1 must be a whole number from -1000000 to 1000000": "walls = [[0, 0, 1000001, 1]]\n" + ONE_COG,
    "ticks must be a whole number from 1 to 100000": "ticks = 100001\n" + COG,
    "cog has 65 entries: the limit is 64": "ticks = 1\n" + COG * 65,
    "walls has 10,001 entries": "walls = [" + "[]," * 10001 + "]\n" + ONE_COG,
    "1,100,000 rows, and the limit is 1,000,000": "ticks = 100000\n" + COG * 11,
    "too large": ONE_COG + "#" * 2**22,
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named_with_its_place(load, message):
    with pytest.raises(CompanionError) as error:
        load(MISTAKES[message])
    assert str(error.value).startswith("arena.toml")
    assert message in str(error.value)
