from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from companion.cog.walls import Wall, WallMap

corner, size = st.integers(-8, 8), st.integers(0, 4)
walls = st.builds(lambda x, y, width, height: Wall(x, y, x + width, y + height), corner, corner, size, size)


@given(st.lists(walls, max_size=6))
def test_a_point_touches_exactly_the_wall_pixels_within_reach(walls):
    within_reach = {(x, y) for x0, y0, x1, y1 in walls for x in range(x0 - 2, x1 + 3) for y in range(y0 - 2, y1 + 3)}
    wall_map = WallMap(walls, reach=2)
    assert {point for point in product(range(-15, 16), repeat=2) if wall_map.touches(*point)} == within_reach
