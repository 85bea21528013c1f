"""Builds level files, since none of the game's own may enter the repository."""

import struct


def pack(layout, *values):
    return struct.pack("<" + layout, *values)


def listed(items):
    items = list(items)
    return pack("H", len(items)) + b"".join(items)


def floor(width, depth, z=0):
    """The blocks of one whole layer. A cube on it is at height z + 1."""
    return [(x, y, z) for x in range(width) for y in range(depth)]


def level_bytes(
    *,
    id=900,
    name="test track",
    size=(5, 3, 2),
    thresholds=(10, 20, 30, 40, 50),
    blocks=None,
    spawn=(0, 0, 4),
    exit=(4, 2, 1),
    prisms=(),
    checkpoints=(),
    platforms=(),
    falling_platforms=(),
    resizers=(),
    scenery=False,
):
    """A level file. Points are (x, y, z), and `blocks` are the solid ones: by default the bottom layer.

    A checkpoint is (point, respawn height, x radius, y radius), a platform a list of points, and a resizer
    (point, grows). `scenery` adds every form of everything that the reader only has to pass over.
    """
    width, depth, height = size
    layers = [bytearray((width * depth + 7) // 8) for _ in range(height)]
    for x, y, z in floor(width, depth) if blocks is None else blocks:
        bit = y * width + x
        layers[z][bit // 8] |= 0x80 >> bit % 8

    def if_scenery(*items):
        return listed(items if scenery else ())

    def platform(path):
        return pack("BBhBB", 2, 1, -1, 1, len(path)) + b"".join(pack("3hHH", *point, 30, 5) for point in path)

    return b"".join(
        [
            pack("ii", id, len(name.encode())) + name.encode() + pack("6H", *thresholds, len(prisms)),
            pack("B4H", height, width, depth, width + depth, width + depth + 2 * height),
            pack("HHBHH", 3, 5, 10, max(depth - 1, 0), 0) + b"\xff\xfe",
            *layers,
            pack("3h", *spawn) + (pack("hhB", -1, 22, 1) if scenery else pack("h", 2)) + pack("3h", *exit),
            listed(map(platform, platforms)),
            if_scenery(pack("B3h8h", 1, 1, 1, 1, *range(8))),
            listed(pack("3hH", *point, 20) for point in falling_platforms),
            listed(pack("3hhBB", *point, *rest) for point, *rest in checkpoints),
            if_scenery(
                pack("3hhBB", 1, 1, 1, 3, 2, 2),
                pack("3hhBB", 2, 1, 1, -1, 2, 2) + pack("BHHhBB", 0, 5, 30, 22, 1, 1),
            ),
            listed(pack("3hB", *point, 1) for point in prisms),
            listed(()),
            if_scenery(pack("BhH", 1, 2, 3)),
            if_scenery(
                pack("3Bh3B", 1, 0, 1, -1, 0, 0, 1) + pack("h", 0) + listed([pack("H", 0)]),
                pack("3Bh3B", 1, 0, 1, -1, 0, 0, 0) + pack("3h", 2, 2, 1) + listed(()),
            ),
            if_scenery(
                pack("3hh", 1, 2, 1, -1) + pack("H3h", 1, 3, 2, 1) + pack("HBB", 9, 1, 0),
                pack("3hhBBh", 1, 2, 1, -2, 1, 1, -1) + pack("H3h", 0, 3, 2, 1),
            ),
            listed(pack("3hBB", *point, 1, grows) for point, grows in resizers),
            listed(()),
            pack("3B", 0, 1, 6),
        ]
    )


def write_level(path, **contents):
    path.write_bytes(level_bytes(**contents))
    return path
