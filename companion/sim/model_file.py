"""Other constants for the cube, in a small TOML file."""

from dataclasses import asdict, fields
from pathlib import Path

from companion.errors import CompanionError
from companion.sim.constants import PUBLISHED, Constants
from companion.toml_file import as_table, as_whole_number, read_toml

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
SINGLE_VALUES = tuple(field.name for field in fields(Constants) if field.name != "acceleration")
STEP_COUNTS = tuple(str(steps) for steps in range(len(PUBLISHED.acceleration)))


def load_model(path: Path) -> Constants:
    """The published constants, with those in the file in their place."""
    return _model(read_toml(path, LARGEST_FILE), path.name)


def check_model(constants: Constants, name: str = "in the best fit") -> None:
    """Raises CompanionError if a model file could not hold these constants."""
    _model(asdict(constants) | {"acceleration": list(constants.acceleration)}, name)


def _model(written: object, name: str) -> Constants:
    table = as_table(written, name, (*SINGLE_VALUES, "acceleration"))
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
    return constants


def model_text(constants: Constants, comment: str) -> str:
    """A model file that holds only what differs from the published constants."""
    comments = [f"# {_printable(line)}".rstrip() for line in comment.splitlines()]
    values = [
        f"{key} = {getattr(constants, key)}"
        for key in SINGLE_VALUES
        if getattr(constants, key) != getattr(PUBLISHED, key)
    ]
    accelerations = [
        f"{steps} = {value}"
        for steps, value in enumerate(constants.acceleration)
        if value != PUBLISHED.acceleration[steps]
    ]
    blocks = (comments, values, accelerations and ["[acceleration]", *accelerations])
    return "\n".join("\n".join(lines) + "\n" for lines in blocks if lines)


def _acceleration(written: object, where: str) -> tuple[int, ...]:
    if isinstance(written, list) and len(written) == len(STEP_COUNTS):
        written = dict(zip(STEP_COUNTS, written, strict=True))
    if not isinstance(written, dict):
        raise CompanionError(
            f"{where} must be a list of {len(STEP_COUNTS)} numbers, or a table with keys from 0 to {STEP_COUNTS[-1]}."
        )
    for key in written:
        if key.lower() in SINGLE_VALUES:
            raise CompanionError(f"{where}: {key} does not belong in this table; move it above [acceleration].")
    table = as_table(written, where, STEP_COUNTS)
    return tuple(
        as_whole_number(table.get(steps, published), f"{where} at {steps} steps", *USUAL_RANGE)
        for steps, published in zip(STEP_COUNTS, PUBLISHED.acceleration, strict=True)
    )


def _printable(line: str) -> str:
    """TOML forbids control characters even in a comment."""
    return "".join(character if character.isprintable() else " " for character in line)
