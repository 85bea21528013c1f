import contextlib
import csv
import random
import struct
import tracemalloc
import zipfile

import numpy as np
import pytest

from companion.errors import CompanionError
from companion.level.file import MAX_FILE_BYTES, find_level, read_level
from companion.level.model import Bumper, Button, Direction, Event, OtherCube, Platform
from tests.level.level_builder import level_bytes, write_level
from tests.paths import ROOT

FURNISHED = {
    "prisms": [(1, 0, 1), (-3, 40, 2)],
    "checkpoints": [((2, 1, 1), 6, 1, 200)],
    "platforms": [[(0, 1, 1), (0, 2, 3)], []],
    "falling_platforms": [(3, 3, 1)],
    "resizers": [((1, 1, 1), False), ((2, 2, 1), True)],
}
MOBILE_FILES = {"level309", "level45", "level54"}


@pytest.fixture
def read(tmp_path):
    def read(data):
        path = tmp_path / "track.bin"
        path.write_bytes(data)
        return read_level(path)

    return read


def header(z, x, y):
    """A nameless level's bytes up to its blocks."""
    return struct.pack("<ii6HB6HBHH", 1, 0, *[0] * 6, z, x, y, x + y, x + y + 2 * z, 0, 0, 10, y - 1, 0)


@pytest.mark.parametrize("scenery", [False, True])
def test_a_level_gives_back_what_was_built_into_it(read, scenery):
    level = read(level_bytes(id=77, name="départ", scenery=scenery, **FURNISHED))
    assert (level.id, level.name, level.size) == (77, "départ", (5, 3, 2))
    assert level.thresholds == (10, 20, 30, 40, 50)
    assert (level.spawn, level.exit) == ((0, 0, 4), (4, 2, 1))
    assert level.prisms == (((1, 0, 1),), ((-3, 40, 2),))
    assert level.checkpoints == (((2, 1, 1), 6, 1, 200),)
    assert level.platforms[0] == Platform((((0, 1, 1), 30, 5), ((0, 2, 3), 30, 5)), starts_with_level=True, loops_to=0)
    assert level.platforms[1].waypoints == ()
    assert level.falling_platforms == (((3, 3, 1), 20),)
    assert level.resizers == (((1, 1, 1), False), ((2, 2, 1), True))


def test_bumpers_events_buttons_and_other_cubes_are_read(read):
    level = read(level_bytes(scenery=True))
    assert level.bumpers == (Bumper((1, 1, 1), True, north=(0, 1), east=(2, 3), south=(4, 5), west=(6, 7)),)
    assert level.events == (Event(kind=1, target=2, amount=3),)
    assert level.buttons == (Button(None, events=(0,), mode=1, platform=0), Button((2, 2, 1), mode=1))
    assert level.other_cubes == (
        OtherCube(trigger=(1, 2, 1), start=(3, 2, 1), script=((9, Direction.EAST, True),)),
        OtherCube(trigger=(1, 2, 1), start=(3, 2, 1), script=(), dark=True, radius_x=1, radius_y=1),
    )


def test_blocks_run_along_x_from_the_top_bit_and_each_layer_starts_a_new_byte(read):
    level = read(header(z=2, x=3, y=2) + bytes([0b110_001_11, 0b010_000_00]) + bytes(14 + 24 + 3))
    assert level.solid.dtype == bool
    assert level.solid.tolist() == [[[1, 1, 0], [0, 0, 1]], [[0, 1, 0], [0, 0, 0]]]


def test_heights_are_those_of_a_cube_on_the_top_block(read):
    level = read(level_bytes(size=(3, 2, 255), blocks=[(0, 0, 0), (1, 0, 0), (1, 0, 2), (2, 1, 254)]))
    assert level.heights().tolist() == [[1, 3, 0], [0, 0, 255]]


def test_a_level_without_layers_has_no_heights(read):
    assert read(level_bytes(size=(2, 1, 0), blocks=[])).heights().tolist() == [[0, 0]]


def test_a_file_cut_short_anywhere_is_refused(read):
    data = level_bytes(scenery=True, **FURNISHED)
    for length in range(len(data)):
        with pytest.raises(CompanionError, match=r"track\.bin .* ends in the middle of its"):
            read(data[:length])


@pytest.mark.parametrize(
    ("data", "why"),
    [
        pytest.param(level_bytes() + b"\0", "goes on after", id="trailing byte"),
        pytest.param(level_bytes()[:-5] + b"\1\0\0\0\0", "leaves empty", id="unused list"),
        pytest.param(struct.pack("<ii", 1, -1), "its name", id="negative name"),
        pytest.param(b"This is a shopping list.", "its name", id="text"),
        pytest.param(bytes(20) + bytes(range(40)), "contradict", id="sizes"),
        pytest.param(header(255, 30000, 30000), "limit is 8,388,608 blocks", id="huge grid"),
        pytest.param(header(0, 30000, 30000) + bytes(41), "limit is 8,388,608 blocks", id="huge flat grid"),
        pytest.param(bytes(MAX_FILE_BYTES + 1), "limit is 2 MiB", id="huge file"),
    ],
)
def test_a_refusal_gives_its_reason(read, data, why):
    with pytest.raises(CompanionError, match=why):
        read(data)


def test_mutated_files_are_read_or_refused_in_little_memory(read):
    chance = random.Random(5)
    original = level_bytes(scenery=True, **FURNISHED)
    tracemalloc.start()
    try:
        for _ in range(600):
            data = bytearray(original)
            for _ in range(chance.randint(1, 4)):
                at = chance.randrange(len(data))
                noise = chance.choice([b"", b"\0", b"\xff\xff", chance.randbytes(2)])
                data[at : at + chance.choice([len(noise), len(noise), 1])] = noise
            with contextlib.suppress(CompanionError):
                level = read(data)
                assert level.heights().shape == (level.size.y, level.size.x)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 16 * 2**20


def test_a_level_is_found_by_its_id_among_foreign_and_damaged_files(tmp_path):
    (tmp_path / "a folder.bin").mkdir()
    (tmp_path / "b empty.bin").touch()
    (tmp_path / "c damaged.bin").write_bytes(level_bytes(id=7)[:-1])
    write_level(tmp_path / "d backup.bak", id=7, name="old")
    write_level(tmp_path / "level7.bin", id=8, name="misleading")
    write_level(tmp_path / "z.BIN", id=7, name="wanted")
    assert find_level(tmp_path, 7).name == "wanted"
    assert find_level(tmp_path, 0) is None
    assert find_level(tmp_path / "missing", 7) is None


@pytest.fixture
def real_levels(reference_data):
    paths = (reference_data / "levels").glob("*.bin")
    levels = {path.stem: read_level(path) for path in paths if path.stem != "font"}
    assert len(levels) >= 11
    return levels


@pytest.fixture
def pc_levels(real_levels):
    return [level for stem, level in real_levels.items() if stem not in MOBILE_FILES]


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def numbers(text, separator=","):
    return tuple(map(int, text.split(separator)))


def test_the_games_font_is_no_level(reference_data):
    with pytest.raises(CompanionError, match="not an EDGE level"):
        read_level(reference_data / "levels" / "font.bin")


def test_real_levels_are_found_by_id(reference_data, real_levels):
    for level in real_levels.values():
        assert find_level(reference_data / "levels", level.id).name == level.name


def test_real_checkpoints_agree_with_the_communitys_list(reference_data, pc_levels):
    listed = rows(reference_data / "community" / "checkpoints.csv")
    for level in pc_levels:
        assert list(level.checkpoints) == [
            (numbers(row["position"]), int(row["respawn_z"]), int(row["radius_x"]), int(row["radius_y"]))
            for row in listed
            if int(row["id"]) == level.id
        ]


def test_real_levels_agree_with_the_published_table(real_levels):
    published = {row["file"]: row for row in rows(ROOT / "companion" / "level" / "levels.csv")}
    assert set(real_levels) - set(published) == {"level554"}
    for stem in set(real_levels) & set(published):
        level, row = real_levels[stem], published[stem]
        assert (level.id, level.name) == (int(row["id"]), row["name"])
        if stem not in MOBILE_FILES:
            assert level.thresholds == tuple(int(row[rank]) for rank in ("s_plus", "s", "a", "b", "c"))
            assert level.size == numbers(row["size"], "x")
            assert (level.spawn, level.exit) == (numbers(row["start"]), numbers(row["exit"]))


def stands(solid, point):
    return (np.argwhere(solid) == (point.z - 1, point.y, point.x)).all(axis=1).any()


def test_real_spawns_are_above_blocks_and_real_exits_on_them(real_levels):
    for level in real_levels.values():
        assert level.solid[: level.spawn.z, level.spawn.y, level.spawn.x].any(), level.name
        assert stands(level.solid, level.exit), level.name


def test_most_real_prisms_stand_on_blocks_and_few_would_in_a_mirrored_grid(real_levels):
    """The others lie on platforms or in the air."""

    def share_standing(mirrored_axes):
        levels = real_levels.values()
        return np.mean([stands(np.flip(it.solid, mirrored_axes), at.position) for it in levels for at in it.prisms])

    assert share_standing(()) > 0.75
    assert all(share_standing(axes) < 0.3 for axes in [0, 1, 2, (1, 2)])


def mod(path, **levels):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mod.xml", "<Mod/>")
        archive.writestr("__MACOSX/levels/._a.bin", "no level")
        for name, data in levels.items():
            archive.writestr(f"levels/{name}.bin", data)
    return path


def test_the_level_in_a_mod_opens_and_each_of_several_is_found(tmp_path):
    seven, eight = (struct.pack("<i", level_id) + level_bytes()[4:] for level_id in (7, 8))
    assert read_level(mod(tmp_path / "one.EDGEMOD", a=seven)).id == 7
    with pytest.raises(CompanionError, match="holds 2 levels"):
        read_level(mod(tmp_path / "two.edgemod", a=seven, b=eight))
    assert find_level(tmp_path, 8).id == 8


def test_a_mod_that_is_cut_or_holds_too_much_is_refused(tmp_path):
    with pytest.raises(CompanionError, match="too large"):
        read_level(path := mod(tmp_path / "a.edgemod", a=bytes(MAX_FILE_BYTES + 1)))
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(CompanionError, match="cannot be unpacked"):
        read_level(path)


def test_a_real_mod_opens(reference_data):
    assert read_level(reference_data / "custom" / "criteria.edgemod").name == "criteria"
