"""Other constants for the cube, and rules of the user's own, in a small TOML file."""

import json
from dataclasses import asdict
from pathlib import Path

from companion.errors import CompanionError
from companion.expressions.syntax import Expression, parse
from companion.files import whole_or_nothing
from companion.sim.constants import PUBLISHED, Constants
from companion.sim.user_rules import CONSTANT_NAMES, RULED_VALUES, UserRule, rules_of, with_rules
from companion.text import printable
from companion.toml_file import as_list, as_table, as_whole_number, read_toml

LARGEST_FILE = 2**20
LARGEST_VALUE = 2**24
"""A tick adds up a handful of constants, and their sum must stay well inside 32 bits."""
USUAL_RANGE = (0, LARGEST_VALUE)
NARROWER_RANGES = {
    "angle_speed_limit": (1, LARGEST_VALUE),
    "landing_divisor": (1, LARGEST_VALUE),
    "climb_divisor": (1, LARGEST_VALUE),
    # An other cube's speed has no limit. At this rate it fits 32 bits for over an hour.
    "other_acceleration": (0, 2**14),
}
RISING_ANGLES = (("start_angle", "tipping_angle"), ("tipping_angle", "landing_angle"))
STEP_COUNTS = tuple(str(steps) for steps in range(len(PUBLISHED.acceleration)))
MAX_RULES, MAX_RULE_NAME = 50, 100
MAX_RULE_PARTS = 1000
"""In all of a file's expressions together. Each part takes time in every tick."""


def load_model(path: Path) -> Constants:
    """The published constants, with those in the file in their place, and its rules."""
    return _model(read_toml(path, LARGEST_FILE), path.name)


def save_model(path: Path, constants: Constants, *, overwrite: bool) -> None:
    check_model(constants, path.name)
    with whole_or_nothing(path, overwrite=overwrite) as scratch:
        scratch.write_text(model_text(constants, "Constants and rules for EDGE Companion's --model."), "utf-8")


def check_model(constants: Constants, name: str = "in the best fit") -> None:
    """Raises CompanionError if a model file could not hold these constants."""
    rules = [{"name": rule.name} | {k: v.text for k, v in rule.expressions.items()} for rule in rules_of(constants)]
    _model(asdict(with_rules(constants, ())) | {"acceleration": list(constants.acceleration), "rule": rules}, name)


def _model(written: object, name: str) -> Constants:
    table = as_table(written, name, (*CONSTANT_NAMES, "acceleration", "rule"))
    rules = _rules(table.pop("rule", []), name)
    acceleration = _acceleration(table.pop("acceleration", {}), f"{name}: acceleration")
    values = {
        key: as_whole_number(value, f"{name}: {key}", *NARROWER_RANGES.get(key, USUAL_RANGE))
        for key, value in table.items()
    }
    constants = Constants(acceleration=acceleration, **values)
    for lower, higher in RISING_ANGLES:
        low, high = getattr(constants, lower), getattr(constants, higher)
        if low >= high:
            raise CompanionError(f"{name}: {lower} ({low}) must be below {higher} ({high}).")
    return with_rules(constants, rules)


def model_text(constants: Constants, comment: str) -> str:
    """A model file that holds only what differs from the published constants."""
    comments = [f"# {_printable(line)}".rstrip() for line in comment.splitlines()]
    values = [
        f"{key} = {getattr(constants, key)}"
        for key in CONSTANT_NAMES
        if getattr(constants, key) != getattr(PUBLISHED, key)
    ]
    accelerations = [
        f"{steps} = {value}"
        for steps, value in enumerate(constants.acceleration)
        if value != PUBLISHED.acceleration[steps]
    ]
    rules = [rule_text(rule).splitlines() for rule in rules_of(constants)]
    blocks = (comments, values, accelerations and ["[acceleration]", *accelerations], *rules)
    return "\n".join("\n".join(lines) + "\n" for lines in blocks if lines)


def rule_text(rule: UserRule) -> str:
    entries = {"name": rule.name} | {key: expression.text for key, expression in rule.expressions.items()}
    return "[[rule]]\n" + "".join(f"{key} = {_quoted(text)}\n" for key, text in entries.items())


def _quoted(text: str) -> str:
    text = _printable(text)
    return f"'{text}'" if '"' in text and "'" not in text else json.dumps(text, ensure_ascii=False)


def _rules(written: object, name: str) -> list[UserRule]:
    tables = [written] if isinstance(written, dict) else as_list(written, f"{name}: rule", MAX_RULES)
    rules = [_rule(table, number, f"{name}: rule {number}") for number, table in enumerate(tables, 1)]
    for number, rule in enumerate(rules):
        if rule.name in (earlier.name for earlier in rules[:number]):
            raise CompanionError(f"{name}: two rules are named {rule.name!r}; give each a name of its own.")
    if sum(each.root.size for rule in rules for each in rule.expressions.values()) > MAX_RULE_PARTS:
        raise CompanionError(f"{name}: the rules are too large; together they may have {MAX_RULE_PARTS:,} parts.")
    return rules


def _rule(written: object, number: int, where: str) -> UserRule:
    for key in written if isinstance(written, dict) else ():
        if key.lower() in CONSTANT_NAMES:
            raise CompanionError(f"{where}: {key} does not belong in a rule; move it above the first [[rule]].")
    table = as_table(written, where, ("name", "when", *RULED_VALUES), required=("when",))
    name = table.pop("name", f"rule {number}")
    if not isinstance(name, str) or not 0 < len(name.strip()) <= MAX_RULE_NAME:
        raise CompanionError(f"{where}: name must be text in quotes, of 1 to {MAX_RULE_NAME} characters.")
    expressions = {key: _expression(value, f"{where}: {key}") for key, value in table.items()}
    when = expressions.pop("when")
    if not expressions:
        raise CompanionError(f'{where} predicts nothing: add a line such as speed = "predicted_speed - 300".')
    return UserRule(_printable(name.strip()), when, tuple(expressions.items()))


def _expression(written: object, where: str) -> Expression:
    if not isinstance(written, str | int):
        raise CompanionError(f"{where} must be an expression in quotes, or a whole number.")
    try:
        return parse(written if isinstance(written, str) else str(min(max(written, -(2**64)), 2**64)))
    except CompanionError as error:
        raise CompanionError(f"{where}: {error}") from error


def _acceleration(written: object, where: str) -> tuple[int, ...]:
    if isinstance(written, list) and len(written) == len(STEP_COUNTS):
        written = dict(zip(STEP_COUNTS, written, strict=True))
    if not isinstance(written, dict):
        raise CompanionError(
            f"{where} must be a list of {len(STEP_COUNTS)} numbers, or a table with keys from 0 to {STEP_COUNTS[-1]}."
        )
    for key in written:
        if key.lower() in CONSTANT_NAMES:
            raise CompanionError(f"{where}: {key} does not belong in this table; move it above [acceleration].")
    table = as_table(written, where, STEP_COUNTS)
    return tuple(
        as_whole_number(table.get(steps, published), f"{where} at {steps} steps", *USUAL_RANGE)
        for steps, published in zip(STEP_COUNTS, PUBLISHED.acceleration, strict=True)
    )


def _printable(line: str) -> str:
    """TOML forbids control characters even in a comment."""
    return printable(line, " ")
