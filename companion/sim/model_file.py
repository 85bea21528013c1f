"""A model as a small TOML file, which holds only what differs from the default."""

import re
from collections.abc import MutableMapping
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from companion.errors import CompanionError
from companion.expressions.syntax import Expression, parse
from companion.files import read_text, whole_or_nothing
from companion.sim.constants import CONSTANT_NAMES, PUBLISHED, Constants
from companion.sim.model import DEFAULT, Model
from companion.sim.rules import RULES
from companion.sim.user_rules import LARGEST, RULED_VALUES, SMALLEST, UserRule, refuse_circles
from companion.text import printable
from companion.toml_file import as_list, as_name, as_table, as_whole_number, read_toml

LARGEST_FILE = 2**20
LARGEST_VALUE = 2**24
"""A tick adds up a handful of constants, and their sum must stay well inside 32 bits."""
LONGEST = 1000
"""Ticks of a drop, of resizing or of a delay, and blocks of a drop."""
USUAL_RANGE = (0, LARGEST_VALUE)
NARROWER_RANGES = {
    "angle_speed_limit": (1, LARGEST_VALUE),
    "landing_divisor": (1, LARGEST_VALUE),
    "climb_divisor": (1, LARGEST_VALUE),
    # An other cube's speed has no limit. At this rate it fits 32 bits for over an hour.
    "other_acceleration": (0, 2**14),
    "resize_ticks": (1, LONGEST),
    "platform_delay": (-LONGEST, LONGEST),
}
TIMINGS = ("resize_ticks", "platform_delay")
TABLES = ("acceleration", "drop_ticks", "alternatives", "rule")
RISING_ANGLES = (("start_angle", "tipping_angle"), ("tipping_angle", "landing_angle"))
STEP_COUNTS = tuple(str(steps) for steps in range(len(PUBLISHED.acceleration)))
MAX_RULES, MAX_RULE_NAME = 50, 100
MAX_RULE_PARTS = 1000
"""In all of a file's expressions together. Each part takes time in every tick."""


def load_model(path: Path | None) -> Model:
    """With no file, the default."""
    return _model(read_toml(path, LARGEST_FILE), path.name) if path else DEFAULT


def check_model(model: Model, name: str) -> None:
    """Raises CompanionError if a model file could not hold this model."""
    _model(_content(model), name)


def save_model(path: Path, model: Model, *, overwrite: bool, comment: str = "A model for EDGE Companion.") -> None:
    """Over a model file, only what has changed is written anew, so that its author's comments stay."""
    check_model(model, path.name)
    text = model_text(model, comment)
    with suppress(CompanionError):  # there is no model file there
        load_model(path)
        text = _written_over(read_text(path, LARGEST_FILE), _content(model))
    with whole_or_nothing(path, overwrite=overwrite) as scratch:
        scratch.write_text(text, "utf-8", newline="")


def model_text(model: Model, comment: str = "") -> str:
    """TOML forbids control characters even in a comment."""
    comments = "".join(f"# {printable(line, ' ')}\n" for line in comment.splitlines())
    return _written_over(comments, _content(model))


def _content(model: Model) -> dict[str, Any]:
    constants = model.constants
    content: dict[str, Any] = {
        name: getattr(ours, name)
        for ours, usual, names in ((constants, PUBLISHED, CONSTANT_NAMES), (model, DEFAULT, TIMINGS))
        for name in names
        if getattr(ours, name) != getattr(usual, name)
    }
    gains = zip(STEP_COUNTS, constants.acceleration, PUBLISHED.acceleration, strict=True)
    tables = {
        "acceleration": {steps: gain for steps, gain, published in gains if gain != published},
        "drop_ticks": {str(blocks): ticks for blocks, ticks in model.drop_ticks},
        "alternatives": dict(model.choices),
        "rule": [rule_content(rule) for rule in model.rules],
    }
    return content | {name: table for name, table in tables.items() if table}


def rule_content(rule: UserRule) -> dict[str, str]:
    return {"name": rule.name} | {key: printable(each.text, " ") for key, each in rule.expressions.items()}


def _written_over(text: str, content: dict[str, Any]) -> str:
    import tomlkit  # only saving needs it, and it would slow the start of every command

    def update(written: MutableMapping[str, Any], wanted: dict[str, Any]) -> None:
        spelt = {key.strip().lower(): key for key in written}
        for key in spelt.keys() - wanted.keys():
            del written[spelt[key]]
        for key, value in wanted.items():
            key = spelt.get(key, key)
            old = written.get(key)
            if isinstance(value, dict) and isinstance(old, MutableMapping):
                update(old, value)
            elif isinstance(value, list):
                written[key] = rules([old] if isinstance(old, MutableMapping) else old or [], value)
            elif str(old) != str(value):
                quotes = isinstance(value, str) and '"' in value and "'" not in value
                written[key] = tomlkit.string(value, literal=True) if quotes else value

    def rules(written: list[Any], wanted: list[dict[str, str]]) -> Any:
        """A rule keeps its table, and so its comments, by its name or else by its place."""
        names = [rule["name"] for rule in wanted]
        kept = {table.get("name"): table for table in written}
        tables = tomlkit.aot()
        for number, rule in enumerate(wanted):
            renamed = [table for table in written[number : number + 1] if table.get("name") not in names]
            table = kept.get(rule["name"]) or next(iter(renamed), None)
            table = table if isinstance(table, tomlkit.items.Table) else tomlkit.table()
            update(table, rule)
            tables.append(table)
        return tables

    document = tomlkit.parse(text)
    update(document, content)
    return document.as_string()


def _model(written: object, name: str) -> Model:
    table = as_table(written, name, (*CONSTANT_NAMES, *TIMINGS, *TABLES))
    rules = _rules(table.pop("rule", []), name)
    acceleration = _acceleration(table.pop("acceleration", {}), f"{name}: acceleration")
    drops = _drops(table.pop("drop_ticks", {}), f"{name}: drop_ticks")
    choices = _choices(table.pop("alternatives", {}), f"{name}: alternatives")
    values = {
        key: as_whole_number(value, f"{name}: {key}", *NARROWER_RANGES.get(key, USUAL_RANGE))
        for key, value in table.items()
    }
    resize_ticks, platform_delay = (values.pop(key, getattr(DEFAULT, key)) for key in TIMINGS)
    constants = Constants(acceleration=acceleration, **values)
    for lower, higher in RISING_ANGLES:
        low, high = getattr(constants, lower), getattr(constants, higher)
        if low >= high:
            raise CompanionError(f"{name}: {lower} ({low}) must be below {higher} ({high}).")
    return Model(constants, choices, drops, resize_ticks, platform_delay, rules)


def _refuse_misplaced(written: object, where: str, heading: str) -> None:
    """In TOML, a line below a heading belongs to it."""
    for key in written if isinstance(written, dict) else ():
        if key.lower() in (*CONSTANT_NAMES, *TIMINGS):
            raise CompanionError(f"{where}: {key} does not belong here; move it above {heading}.")


def _choices(written: object, where: str) -> tuple[tuple[str, str], ...]:
    _refuse_misplaced(written, where, "[alternatives]")
    offered = {rule.title: [each.name for each in rule.alternatives] for rule in RULES.values() if rule.alternatives}
    table = as_table(written, where, offered)
    return tuple(
        (rule, as_name(table[rule], f"{where}: {rule}", "alternative", offered[rule])) for rule in sorted(table)
    )


def _drops(written: object, where: str) -> tuple[tuple[int, int], ...]:
    _refuse_misplaced(written, where, "[drop_ticks]")
    if not isinstance(written, dict) or not all(re.fullmatch("[1-9][0-9]{0,2}", blocks) for blocks in written):
        raise CompanionError(f"{where} must be a table of blocks and their ticks, such as 1 = 7.")
    drops = sorted((int(key), as_whole_number(ticks, f"{where}: {key}", 1, LONGEST)) for key, ticks in written.items())
    for (lower, ticks), (higher, more_ticks) in pairwise(drops):
        if more_ticks < ticks:
            raise CompanionError(f"{where}: {higher} blocks cannot take fewer ticks than {lower}.")
    return tuple(drops)


def _rules(written: object, name: str) -> tuple[UserRule, ...]:
    tables = [written] if isinstance(written, dict) else as_list(written, f"{name}: rule", MAX_RULES)
    rules = [_rule(table, number, f"{name}: rule {number}") for number, table in enumerate(tables, 1)]
    for number, rule in enumerate(rules):
        if rule.name in (earlier.name for earlier in rules[:number]):
            raise CompanionError(f"{name}: two rules are named {rule.name!r}; give each a name of its own.")
    if sum(each.root.size for rule in rules for each in rule.expressions.values()) > MAX_RULE_PARTS:
        raise CompanionError(f"{name}: the rules are too large; together they may have {MAX_RULE_PARTS:,} parts.")
    refuse_circles(rules)
    return tuple(rules)


def _rule(written: object, number: int, where: str) -> UserRule:
    _refuse_misplaced(written, where, "the first [[rule]]")
    table = as_table(written, where, ("name", "when", *RULED_VALUES), required=("when",))
    name = table.pop("name", f"rule {number}")
    if not isinstance(name, str) or not 0 < len(name.strip()) <= MAX_RULE_NAME:
        raise CompanionError(f"{where}: name must be text in quotes, of 1 to {MAX_RULE_NAME} characters.")
    expressions = {key: _expression(value, f"{where}: {key}") for key, value in table.items()}
    when = expressions.pop("when")
    if not expressions:
        raise CompanionError(f'{where} predicts nothing: add a line such as speed = "predicted_speed - 300".')
    return UserRule(printable(name.strip(), " "), when, tuple(expressions.items()))


def _expression(written: object, where: str) -> Expression:
    if not isinstance(written, str | int):
        raise CompanionError(f"{where} must be an expression in quotes, or a whole number.")
    text = written if isinstance(written, str) else str(as_whole_number(int(written), where, SMALLEST, LARGEST))
    try:
        return parse(text)
    except CompanionError as error:
        raise CompanionError(f"{where}: {error}") from error


def _acceleration(written: object, where: str) -> tuple[int, ...]:
    if isinstance(written, list) and len(written) == len(STEP_COUNTS):
        written = dict(zip(STEP_COUNTS, written, strict=True))
    if not isinstance(written, dict):
        raise CompanionError(
            f"{where} must be a list of {len(STEP_COUNTS)} numbers, or a table with keys from 0 to {STEP_COUNTS[-1]}."
        )
    _refuse_misplaced(written, where, "[acceleration]")
    table = as_table(written, where, STEP_COUNTS)
    return tuple(
        as_whole_number(table.get(steps, published), f"{where} at {steps} steps", *USUAL_RANGE)
        for steps, published in zip(STEP_COUNTS, PUBLISHED.acceleration, strict=True)
    )
