from companion.level.catalogue import Levels, published_levels
from companion.opening.levels import known_levels, levels_folder_in, use_levels_folder
from tests.level.level_builder import write_level


def test_a_known_level_takes_the_lists_thresholds_and_a_custom_one_its_files(tmp_path):
    write_level(tmp_path / "mobile.bin", id=309, name="other name", thresholds=(900, 2500, 5500, 8500, 14500))
    write_level(tmp_path / "custom.bin", id=4242, name="my level", thresholds=(1, 2, 3, 4, 5))
    levels = Levels(tmp_path)
    assert levels.info(309) == ("1st contact", (9, 25, 55, 85, 145), "N01")
    assert levels.info(4242) == ("my level", (1, 2, 3, 4, 5), None)
    assert levels.info(4243) == ("level 4243", None, None)
    assert len(published_levels()) == 132


def test_the_folder_is_found_beside_the_game_and_remembered(tmp_path):
    (tmp_path / "Levels").mkdir()
    assert known_levels().folder is None
    use_levels_folder(levels_folder_in(tmp_path))
    assert known_levels().folder == tmp_path / "Levels"


def test_a_custom_level_with_a_blank_name_goes_by_its_id(tmp_path):
    write_level(tmp_path / "custom.bin", id=4242, name=" ")
    assert Levels(tmp_path).info(4242).name == "level 4242"
