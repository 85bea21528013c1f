"""Nintendo's LZ11 compression, which the game uses for its save file."""

from io import BytesIO

MARK = 0x11


def unpacked_size(data: bytes) -> int:
    return int.from_bytes(data[1:4], "little")


def unpack(data: bytes) -> bytes:
    """Raises ValueError for damaged data. The result never grows past `unpacked_size`, so check that first."""
    source = BytesIO(data)
    size = unpacked_size(data)
    result = bytearray()
    if _take(source, 4)[0] != MARK:
        raise ValueError("not LZ11")
    while len(result) < size:
        for flag in f"{_take(source, 1)[0]:08b}":
            if len(result) == size:
                break
            if flag == "0":
                result += _take(source, 1)
                continue
            length, distance = _copy(source)
            if distance > len(result) or len(result) + length > size:
                raise ValueError("a copy reaches outside the data")
            # A copy that is longer than its distance repeats itself.
            result += (result[-distance:] * (length // distance + 1))[:length]
    return bytes(result)


def _copy(source: BytesIO) -> tuple[int, int]:
    """Its length, and how far back it begins. Both are written in hex digits, and the first says how many follow."""
    digits = _take(source, 2).hex()
    if digits[0] == "0":
        digits += _take(source, 1).hex()
        length = int(digits[1:3], 16) + 17
    elif digits[0] == "1":
        digits += _take(source, 2).hex()
        length = int(digits[1:5], 16) + 273
    else:
        length = int(digits[0], 16) + 1
    return length, int(digits[-3:], 16) + 1


def _take(source: BytesIO, count: int) -> bytes:
    taken = source.read(count)
    if len(taken) < count:
        raise ValueError("the data ends early")
    return taken
