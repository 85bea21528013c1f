"""How a stretch of bytes is read as a value."""

import struct
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

NUMBERS = {
    "i8": "<b", "u8": "<B", "i16": "<h", "u16": "<H", "i32": "<i", "u32": "<I",
    "i64": "<q", "u64": "<Q", "f32": "<f", "f64": "<d",
}  # fmt: skip
"""Each numeric kind's type, as both numpy and struct spell it."""
OTHER_KINDS = ("bits", "text", "wide_text", "bytes")
MAX_LENGTH = 1024

Value = int | float | str
Unpack = Callable[[bytes, int], tuple[Value]]
"""Reads one value at a place in some bytes, as `struct.unpack_from` does."""


@dataclass(frozen=True)
class ValueType:
    kind: str = "i32"
    """A key of NUMBERS, or one of OTHER_KINDS."""
    length: int = 0
    """Bits for `bits`, characters for the texts, bytes for `bytes`."""
    bit_start: int = 0
    zero_terminated: bool = True
    hex: bool = False
    labels: Mapping[int, str] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if self.kind not in NUMBERS and self.kind not in OTHER_KINDS:
            raise ValueError(f"unknown kind of value {self.kind[:40]!r}")
        if self.kind in OTHER_KINDS and not 1 <= self.length <= MAX_LENGTH:
            raise ValueError(f"its length must be from 1 to {MAX_LENGTH}")
        if self.kind == "bits" and not 0 <= self.bit_start <= 64 - self.length:
            raise ValueError("its bits must lie within 8 bytes")

    @property
    def size(self) -> int:
        if self.kind == "bits":
            return (self.bit_start + self.length + 7) // 8
        if self.kind in NUMBERS:
            return int(self.kind[1:]) // 8
        return self.length * (2 if self.kind == "wide_text" else 1)

    @property
    def numeric(self) -> bool:
        return self.kind in NUMBERS or self.kind == "bits"

    def column(self, raw: np.ndarray) -> np.ndarray:
        """One value for each row of a (rows, size) array of bytes."""
        if self.kind in NUMBERS:
            return np.ascontiguousarray(raw).view(NUMBERS[self.kind])[:, 0]
        if self.kind == "bits":
            padded = np.zeros((len(raw), 8), np.uint8)
            padded[:, : self.size] = raw
            return np.asarray(padded.view("<u8")[:, 0] >> self.bit_start & (1 << self.length) - 1)
        return np.array([self._text(row.tobytes()) for row in raw], object)

    def decode(self, data: bytes) -> Value:
        value: Value = self.column(np.frombuffer(data, np.uint8)[None]).tolist()[0]
        return value

    def unpacker(self) -> Unpack:
        if self.kind in NUMBERS:
            return struct.Struct(NUMBERS[self.kind]).unpack_from
        return lambda data, at: (self.decode(data[at : at + self.size]),)

    def show(self, value: Value) -> str:
        """The value as people read it: in hex if asked, with its label if it has one."""
        if isinstance(value, str):
            return value
        if isinstance(value, float):
            return f"{value:.7g}"
        digits = f"{value % (1 << 8 * self.size):0{2 * self.size}X}" if self.hex else str(value)
        return f"{digits} ({self.labels[value]})" if value in self.labels else digits

    def _text(self, data: bytes) -> str:
        if self.kind == "bytes":
            return data.hex(" ").upper()
        text = data.decode("utf-16-le" if self.kind == "wide_text" else "utf-8", "replace")
        return text.partition("\0")[0] if self.zero_terminated else text
