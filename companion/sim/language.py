"""The typed language of `play`, what-if and the demo: "east 20, wait 5, north 3 steps"."""

import re
from pathlib import Path
from typing import NamedTuple

from companion.errors import CompanionError
from companion.files import read_text
from companion.level.model import Direction, Point

MAX_CHARACTERS = 1_000_000

DIRECTIONS = {
    word: direction
    for direction, words in (
        (Direction.NORTH, "north n up ↑"),
        (Direction.EAST, "east e right →"),
        (Direction.SOUTH, "south s down ↓"),
        (Direction.WEST, "west w left ←"),
    )
    for word in words.split()
}
ACTIONS = {
    word: kind
    for kind, words in (
        ("flat", "flat flats roll rolls step steps"),
        ("climb", "climb climbs"),
        ("hold", "hold tap press"),
        ("stop", "stop stops wait pause idle none"),
        ("let go", "release"),
        ("turn", "turn turns"),
        ("prism", "prism prisms"),
        ("fall", "fall falls drop drops"),
        ("shrink", "shrink"),
        ("grow", "grow"),
        ("ignore unknowns", "ignore"),
    )
    for word in words.split()
}
UNITS = {"t": "hold", "tick": "hold", "ticks": "hold", "step": "flat", "steps": "flat"}
UNITS |= {"block": "blocks", "blocks": "blocks"}
"""The kind of leg that each unit makes of a direction."""
OWN_UNITS = {"stop": ("hold",), "let go": ("hold",), "fall": ("blocks",), "climb": ("flat", "blocks")}
"""The units that may follow an action's number and add nothing to it."""
PADDING = {"for", "go", "unknowns", "x", "×", "*", ":", "=", "'", '"'}


class Leg(NamedTuple):
    kind: str
    """A value of ACTIONS, "blocks" or "carried"."""
    amount: int = 1
    """Ticks for a hold, a stop or "carried", blocks for a fall or for "blocks", and otherwise how many times."""
    direction: Direction | None = None
    """None goes on the way that the cube was going."""
    place: Point | None = None
    """The block that a cube is carried to."""


def read_keys(path: Path) -> str:
    return read_text(path, 4 * MAX_CHARACTERS)


def parse_route(text: str) -> list[Leg]:
    if len(text) > MAX_CHARACTERS:
        raise CompanionError(f"The keys are longer than the limit of {MAX_CHARACTERS:,} characters.")
    lines, legs = text.splitlines(), []
    for number, line in enumerate(lines, 1):
        try:
            legs += _legs_in(line.partition("#")[0].lower())
        except CompanionError as error:
            raise CompanionError(f"Line {number}: {error}" if len(lines) > 1 else str(error)) from error
    return legs


def _legs_in(text: str) -> list[Leg]:
    text = re.sub(r"\blet[\s_-]*go\b", "release", text)
    if thousands := re.search(r"\d+[,.']\d{3}\b(?!\s*[a-z])", text):
        raise CompanionError(f"Write “{thousands[0]}” with nothing between its digits: a comma begins the next move.")
    # "east 2s" would otherwise be two ticks east and a step south.
    if seconds := re.search(r"\d\.\d+|(?<=[a-z]{2} )\d{1,9} ?s\b(?! ?\d)|\bsec(ond)?s?\b", text):
        raise CompanionError(f"“{seconds[0]}” is not a count of ticks: give whole ticks, 30 to a real second.")
    legs = []
    for part in re.split(r"[,;.|/]|-?>|\bthen\b|\band\b", text):
        if "carried" in part:
            legs.append(_carried(part))
            continue
        words = [word for word in re.findall(r"[a-z]+|\d{1,9}|\S", part) if word not in PADDING]
        words.reverse()  # the next word is then the cheap one to take
        while words:
            legs.append(_take_leg(words))
    return legs


def _carried(text: str) -> Leg:
    found = re.fullmatch(r"\s*carried\s+to((?:\s+-?\d{1,4}){3})\s+in\s+(\d{1,9})(?:\s*ticks?)?\s*", text)
    if not found:
        raise CompanionError("Give the block's x, y and z and the ticks, as in “carried to 12 5 1 in 20 ticks”.")
    return Leg("carried", int(found[2]), place=Point(*map(int, found[1].split())))


def _take_leg(words: list[str]) -> Leg:
    """A leg is an action, a direction or both, with an amount before or after them."""
    amount, unit = _take_amount(words)
    kind = ACTIONS[words.pop()] if words and words[-1] in ACTIONS and unit != "flat" else None
    if kind == "flat" and words and words[-1] in ("step", "steps"):
        words.pop()
    goes_somewhere = kind in (None, "flat", "climb", "hold", "turn")
    direction = DIRECTIONS[words.pop()] if goes_somewhere and words and words[-1] in DIRECTIONS else None
    if kind is None and direction is None and unit is None:
        raise _not_understood(words[-1] if words else str(amount))
    if amount is None:
        amount, unit = _take_amount(words)

    if kind == "turn" and direction:
        raise CompanionError("A turn takes no direction: name the new direction instead, as in “north 3 steps”.")
    if unit and kind in ("flat", "hold", None):
        kind = unit
    elif unit and unit not in OWN_UNITS.get(kind or "", ()):
        raise CompanionError(f"A {kind} is not counted in {'ticks' if unit == 'hold' else 'steps or blocks'}.")
    if kind == "let go" and amount is not None:
        kind = "stop"
    return Leg(kind or ("flat" if amount is None else "hold"), 1 if amount is None else amount, direction)


def _take_amount(words: list[str]) -> tuple[int | None, str | None]:
    """The number that comes next, if one does, and the kind of leg that its unit stands for."""
    if not words or not words[-1].isdecimal():
        return None, None
    amount = int(words.pop())
    # In "flat 2 step 3" the word begins the next leg.
    begins_a_leg = len(words) > 1 and words[-1] == "step" and words[-2].isdecimal()
    return amount, UNITS[words.pop()] if words and words[-1] in UNITS and not begins_a_leg else None


def _not_understood(word: str) -> CompanionError:
    if word.isdecimal():
        return CompanionError(f"“{word}” belongs to no word: say what it counts, as in “east {word}”.")
    if word in ("a", "d"):
        return CompanionError(f"“{word}” is not a direction: the letters are the compass's n, e, s and w.")
    return CompanionError(
        f"“{word[:30]}” is not part of a route: use north, east, south, west, wait, let go, flat, climb and turn, "
        "or with no level also prism, fall, shrink and grow."
    )
