"""A Cheat Engine entry's type and labels, to and from ValueType."""

import re
from dataclasses import replace
from xml.etree.ElementTree import Element

from companion.memory.cheat_table.address import Unreadable
from companion.memory.cheat_table.document import is_set, text_of
from companion.memory.values import ValueType

SCRIPT = "it is a script, and scripts are never run"

_INTEGER_NAMES = {1: "Byte", 2: "2 Bytes", 4: "4 Bytes", 8: "8 Bytes"}
_FLOAT_NAMES = {"f32": "Float", "f64": "Double"}
_DECIMAL_KEY = re.compile(r"[-+]?[0-9]{1,20}")
_HEX_KEY = re.compile(r"(?:0x)?[0-9a-f]{1,16}", re.IGNORECASE)


def parse_type(entry: Element, drop_down_list: str) -> ValueType:
    try:
        value_type = _plain_type(entry)
    except ValueError as error:
        raise Unreadable(str(error)) from error
    if value_type.numeric and is_set(entry, "showashex"):
        value_type = replace(value_type, hex=True)
    if _has_labels(value_type):
        value_type = replace(value_type, labels=_labels(drop_down_list, in_hex=value_type.hex))
    return value_type


def type_elements(value_type: ValueType) -> dict[str, str | int]:
    """The elements that describe a type, by tag."""
    kind = value_type.kind
    length = value_type.length
    elements: dict[str, str | int] = {}
    if value_type.labels and _has_labels(value_type):
        elements["DropDownList"] = _drop_down_list(value_type)
    if value_type.hex or kind == "bytes":
        elements["ShowAsHex"] = 1
    if kind == "bits":
        return elements | {"VariableType": "Binary", "BitStart": value_type.bit_start, "BitLength": length}
    if kind == "bytes":
        return elements | {"VariableType": "Array of byte", "ByteLength": length}
    if kind in ("text", "wide_text"):
        return elements | {
            "VariableType": "String",
            "Length": length,
            "Unicode": int(kind == "wide_text"),
            "ZeroTerminate": int(value_type.zero_terminated),
        }
    if kind in _FLOAT_NAMES:
        return elements | {"VariableType": _FLOAT_NAMES[kind]}
    # Also when it is 0: left out, it would follow the user's Cheat Engine settings.
    signed = int(kind.startswith("i"))
    return elements | {"ShowAsSigned": signed, "VariableType": _INTEGER_NAMES[value_type.size]}


def _plain_type(entry: Element) -> ValueType:
    written = text_of(entry, "variabletype")
    name = _squeezed(written)
    for size, integer_name in _INTEGER_NAMES.items():
        if name == _squeezed(integer_name):
            signed = is_set(entry, "showassigned") and not is_set(entry, "showashex")
            return ValueType(f"{'i' if signed else 'u'}{8 * size}")
    for kind, float_name in _FLOAT_NAMES.items():
        if name == _squeezed(float_name):
            return ValueType(kind)
    match name:
        case "pointer":
            return ValueType("u32", hex=True)
        case "binary":
            return ValueType("bits", _count(entry, "BitLength"), _count(entry, "BitStart"))
        case "string" | "unicodestring":
            wide = name == "unicodestring" or is_set(entry, "unicode")
            terminated = text_of(entry, "zeroterminate") != "0"
            length = _count(entry, "Length")
            return ValueType("wide_text" if wide else "text", length, zero_terminated=terminated)
        case "arrayofbyte":
            return ValueType("bytes", _count(entry, "ByteLength"))
        case "autoassemblerscript" | "luascript":
            raise Unreadable(SCRIPT)
        case "custom":
            raise Unreadable("its custom type needs a script, and scripts are never run")
        case "":
            raise Unreadable("it has no type")
    raise Unreadable(f"its type {written[:40]!r} is unknown")


def _squeezed(name: str) -> str:
    return "".join(name.lower().split())


def _count(entry: Element, tag: str) -> int:
    try:
        return int(text_of(entry, tag.lower()) or "0")
    except ValueError:
        raise Unreadable(f"its {tag} is not a whole number") from None


def _has_labels(value_type: ValueType) -> bool:
    return value_type.numeric and value_type.kind not in _FLOAT_NAMES


def _labels(drop_down_list: str, *, in_hex: bool) -> dict[int, str]:
    """Lines that are not `number:label`, such as the catch-all `*:label`, are passed over."""
    pattern, base = (_HEX_KEY, 16) if in_hex else (_DECIMAL_KEY, 10)
    lines = (map(str.strip, line.partition(":")) for line in drop_down_list.split("\n") if ":" in line)
    return {int(key, base): label for key, _, label in lines if pattern.fullmatch(key)}


def _drop_down_list(value_type: ValueType) -> str:
    # Cheat Engine matches a key against the value's text, so hex keys need their leading zeros.
    unlabelled = replace(value_type, labels={})
    return "".join(
        f"{unlabelled.show(value)}:{' '.join(label.splitlines())}\n" for value, label in value_type.labels.items()
    )
