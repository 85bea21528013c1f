import tomllib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.errors import CompanionError
from companion.expressions.syntax import parse
from companion.sim import rules
from companion.sim.constants import PUBLISHED, Constants
from companion.sim.held_key import forecast
from companion.sim.model import DEFAULT, Model
from companion.sim.model_file import load_model, model_text, save_model
from companion.sim.state import Cube, Phase, State


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "model.toml"

    def load(text):
        path.write_bytes(text.encode())
        return load_model(path)

    return load


def test_an_empty_file_is_the_published_model(load):
    assert load("") == DEFAULT
    assert model_text(DEFAULT, "") == ""


def test_values_are_overridden_however_the_file_was_typed(load):
    assert load("\ufeffTipping_Angle = 58_000\r\nGRAVITY = 2400.0\r\n").constants == replace(
        PUBLISHED, tipping_angle=58000, gravity=2400
    )


def test_acceleration_is_a_table_of_some_counts_or_a_list_of_all(load):
    assert load("[Acceleration]\n0 = 1000\n22 = 30").constants.acceleration == (1000, *PUBLISHED.acceleration[1:22], 30)
    assert load(f"acceleration = {list(range(23))}").constants.acceleration == tuple(range(23))


def test_only_differences_are_written():
    constants = replace(PUBLISHED, gravity=2400, acceleration=(*PUBLISHED.acceleration[:22], 30))
    assert model_text(Model(constants), "Best fit") == "# Best fit\ngravity = 2400\n\n[acceleration]\n22 = 30\n"


@given(
    st.builds(
        Constants,
        tipping_angle=st.integers(5000, 60000),
        landing_angle=st.integers(60001, 200000),
        climb_divisor=st.integers(1, 12),
        boost_length=st.integers(0, 200),
        acceleration=st.tuples(*[st.sampled_from([0, 25, 1023])] * 23),
    ),
    st.text(),
)
def test_a_written_model_reads_back(load, constants, comment):
    model = Model(constants, drop_ticks=((1, 7), (2, 7), (12, 20)), resize_ticks=4, platform_delay=-2)
    model = model.choosing(rules.TURN, "keeps speed").choosing(rules.STOP, "resets speed")
    assert load(model_text(model, comment)) == model


def test_saving_over_a_file_keeps_its_authors_comments_and_spelling(tmp_path):
    path = tmp_path / "model.toml"
    kept = [
        "# my game",
        "Gravity = 2_400  # measured",
        "[[rule]]",
        "# seen twice",
        'name = "mine"',
        "when = 'angle == 0'",
    ]
    path.write_text("\n".join(["start_speed = 4000", *kept, 'speed = "prev(speed)"', ""]), "utf-8")
    model = load_model(path).with_constant("start_speed", 4505).choosing(rules.TURN, "keeps speed")
    save_model(path, model, overwrite=True)
    assert load_model(path) == model
    assert [line for line in path.read_text("utf-8").splitlines() if line in kept or "start_speed" in line] == kept


def test_a_renamed_rule_keeps_its_comments_and_text_with_quotes_stays_readable(tmp_path):
    path = tmp_path / "model.toml"
    path.write_text('[[rule]]\n# seen twice\nname = "old"\nwhen = "1"\nspeed = "2"\n', "utf-8")
    (rule,) = load_model(path).rules
    save_model(path, Model(rules=(replace(rule, name="n" * 100, when=parse('move == "rolling"')),)), overwrite=True)
    assert path.read_text("utf-8").splitlines()[1:4] == [
        "# seen twice",
        f'name = "{"n" * 100}"',
        """when = 'move == "rolling"'""",
    ]


@pytest.mark.parametrize("between", ["\n", "\r", "\r\n", "\0", "\x1b", "\x7f", "\u2028", "\udcff"], ids=ascii)
def test_a_comment_stays_a_comment(between):
    text = model_text(DEFAULT, f"from a file{between}gravity = 1")
    assert tomllib.loads(text.encode().decode()) == {}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tiping_angle = 1", "unknown key 'tiping_angle'; did you mean tipping_angle?"),
        ("zzz = 1", "unknown key 'zzz'; the keys are tipping_angle, landing_angle"),
        ("gravity = 1\nGravity = 2", "gravity is given twice"),
        ("gravity = 2.5", "gravity must be a whole number from 0 to 16777216, not 2.5"),
        ("gravity = nan", "gravity must be a whole number"),
        ("gravity = true", "not true"),
        ("gravity = '2457'", "not the text '2457'"),
        ("gravity = -1", "not -1"),
        ("gravity = 2000000000", "gravity must be a whole number from 0 to 16777216"),
        pytest.param("gravity = 0x" + "f" * 5000, "not a number that long", id="long hexadecimal"),
        pytest.param("gravity = " + "9" * 5000, "too long", id="long decimal"),
        ("other_acceleration = 1000000", "other_acceleration must be"),
        ("landing_divisor = 0", "landing_divisor must be a whole number from 1"),
        ("climb_divisor = 0", "climb_divisor must be a whole number from 1"),
        ("tipping_angle = 126976", "tipping_angle (126976) must be below landing_angle (126976)"),
        ("start_angle = 60000", "start_angle (60000) must be below tipping_angle (57344)"),
        ("acceleration = [1, 2]", "acceleration must be a list of 23"),
        ("acceleration = 5", "acceleration must be a list of 23"),
        ("[acceleration]\n23 = 1", "acceleration: unknown key '23'; the keys are 0, 1,"),
        ("[acceleration]\n3 = 1.5", "acceleration at 3 steps must be a whole number"),
        ("[acceleration]\ngravity = 1", "move it above [acceleration]"),
        ("[alternatives]\nturning = 'keeps sped'", "did you mean keeps speed?"),
        ("[alternatives]\nturnin = 'keeps speed'", "did you mean turning?"),
        ("[alternatives]\nresize_ticks = 4", "move it above [alternatives]"),
        ("[drop_ticks]\n0 = 4", "a table of blocks and their ticks"),
        ("[drop_ticks]\n1 = 0", "from 1 to 1000"),
        ("[drop_ticks]\n1 = 9\n2 = 8", "2 blocks cannot take fewer ticks than 1"),
        ("[[rule]]\nname = ' '\nwhen = 1\nspeed = 1", "of 1 to 100 characters"),
        ("[[rule]]\nname = 7\nwhen = 1\nspeed = 1", "must be text in quotes"),
        ("[[rule]]\nwhen = 1\nspeed = 2147483648", "to 2147483647"),
        ("resize_ticks = 0", "from 1 to 1000"),
        ("gravity = 1\nstart_angle 5\n", "line 2"),
        ("gravity = 1\nstart_angle =", "line 2"),
    ],
)
def test_a_mistake_is_named(load, text, message):
    with pytest.raises(CompanionError) as error:
        load(text)
    assert str(error.value).startswith("model.toml")
    assert message in str(error.value)


def test_the_forecast_follows_the_users_rules(tmp_path):
    model = tmp_path / "model.toml"
    model.write_text('[[rule]]\nname = "landing"\nwhen = "angle == 0"\nspeed = "predicted_speed - 300"\n', "utf-8")
    ahead = forecast(State(8192, 115549, 38511, 22, 0), Cube.NORMAL, Phase.FLAT, load_model(model))
    assert [each.speed for each in ahead.states[:2]] == [8192 - 300, 8192 - 300 + 25]
