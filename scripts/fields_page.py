"""Writes docs/fields.md from the layout: `python -m scripts.fields_page`."""

from itertools import groupby
from pathlib import Path

from companion.game.layout import GAME, MEANINGS, OTHER, STANDARD
from companion.game.rows import Field

PAGE = Path(__file__).parent.parent / "docs" / "fields.md"
INTRODUCTION = """# Fields

What the companion reads from the game in every tick. Each name is a column of the export, and a name in
[expressions](researchers.md#expressions). The offsets and meanings come from robin-mu's memory map on the EDGE wiki,
and have not been checked here against the running game.

Numbers in addresses and offsets are hex, and `[a]` is the pointer stored at `a`. A type gives the bits, and `i` for a
signed number or `u` for an unsigned one. Bytes of the world and the cubes that have no name are recorded too:
see [Finding fields](researchers.md#finding-fields).

<!-- Made from companion/game/layout.py by `python -m scripts.fields_page`. -->"""


def address(block: str) -> str:
    chain = STANDARD.blocks[block].chain
    if not chain.offsets:
        return GAME
    text = f"[{GAME}+{chain.start:X}]"
    for offset in chain.offsets[:-1]:
        text = f"[{text}+{offset:X}]"
    return text


def meaning(field: Field) -> str:
    values = []
    for word, alike in groupby(field.type.labels.items(), key=lambda label: label[1]):
        first, *more = (number for number, _ in alike)
        values.append(f"{first} to {more[-1]} {word}" if more else f"{first} {word}")
    return f"{MEANINGS[field.name]}: {', '.join(values)}" if values else MEANINGS[field.name]


def page() -> str:
    parts = [INTRODUCTION]
    for block in dict.fromkeys(field.block for field in STANDARD.fields.values()):
        parts.append(f"## {block.capitalize()}")
        if block == "other":
            parts.append(
                f"A darkcube or holocube, at `{address(block)}`. It has the cube's fields, with `{OTHER}` in front."
            )
            continue
        fields = [field for field in STANDARD.fields.values() if field.block == block]
        lines = [f"| `{each.name}` | {each.offset:X} | {each.type.kind} | {meaning(each)} |" for each in fields]
        parts += [
            f"At `{address(block)}`.",
            "\n".join(["| Name | Offset | Type | Meaning |", "|---|---|---|---|", *lines]),
        ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
