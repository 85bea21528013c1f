"""Writes docs/fields.md from the layout: `python -m scripts.fields_page`."""

from itertools import groupby
from pathlib import Path

from companion.game.layout import GAME, MEANINGS, OTHER, STANDARD
from companion.game.rows import Field

PAGE = Path(__file__).parent.parent / "docs" / "fields.md"
INTRODUCTION = """# Fields

Each is a column of the export, and a name in [expressions](researchers.md#expressions). They come from robin-mu's
memory map on the EDGE wiki, unchecked against the running game.

Addresses and offsets are hex, and `[a]` is the pointer stored at `a`. A field is a signed 32-bit number unless its type
is given. Unnamed bytes of the world and the cubes are [recorded too](researchers.md#finding-fields).

<!-- Made by `python -m scripts.fields_page`. -->"""


def address(block: str) -> str:
    chain = STANDARD.blocks[block].chain
    if not chain.offsets:
        return GAME
    text = f"[{GAME}+{chain.start:X}]"
    for offset in chain.offsets[:-1]:
        text = f"[{text}+{offset:X}]"
    return text


def line(field: Field, earlier: list[Field]) -> str:
    place = f"{field.offset:X}" if field.type.kind == "i32" else f"{field.offset:X}, {field.type.kind}"
    text = f"- `{field.name}` ({place}): {MEANINGS[field.name]}"
    if not field.type.labels:
        return text
    if same := [each.name for each in earlier if each.type == field.type]:
        return f"{text}, as `{same[0]}`"
    values = []
    for word, alike in groupby(field.type.labels.items(), key=lambda label: label[1]):
        first, *more = (number for number, _ in alike)
        values.append(f"{first} to {more[-1]} {word}" if more else f"{first} {word}")
    return f"{text}: {', '.join(values)}"


def page() -> str:
    parts = [INTRODUCTION]
    for block in dict.fromkeys(field.block for field in STANDARD.fields.values()):
        parts.append(f"## {block.capitalize()}: `{address(block)}`")
        fields = [field for field in STANDARD.fields.values() if field.block == block]
        if block == "other":
            parts.append(f"A darkcube or holocube. It has the cube's fields, with `{OTHER}` in front.")
        elif block == "keys":
            parts.append("Each is a u8, set while its key is down. The arrows' offsets are inferred.")
            parts.append("\n".join(f"`{field.name}` ({field.offset:X})," for field in fields).removesuffix(","))
        else:
            parts.append("\n".join(line(field, fields[:at]) for at, field in enumerate(fields)))
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
