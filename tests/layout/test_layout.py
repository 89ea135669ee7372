from itertools import combinations

import pytest
import shapely
from scipy.spatial.distance import pdist

from sprouts_scan import InputError
from sprouts_scan.layout.drawn import DOT_RADIUS_PX, MAX_DOTS, drawing_of
from sprouts_scan.notation import parse_game
from sprouts_scan.rules.position import Position, same_position
from tests.notation.records import RECORDS
from tests.rules.games import random_game

NESTED = "6+ 1(7)1[2-6] 2(8)2[3-6] 3(9)3[4-6] 4(10)4[5,6] 5(11)5[6] 6(12)6"
POSITIONS = {
    "one dot": Position.start(1),
    "bare dots": Position.start(5),
    "nested loops": parse_game(NESTED).positions[-1],
    "published": parse_game(RECORDS["A6"]).positions[-1],
    "half played": random_game(5, 0)[5],
    **{f"{dots} dots": random_game(dots, dots)[-1] for dots in (1, 3, 8)},
}
ROOM_PX = 4 * DOT_RADIUS_PX


@pytest.mark.parametrize("position", POSITIONS.values(), ids=POSITIONS)
def test_the_drawing_is_the_position_with_room_round_every_line(position):
    drawing = drawing_of(position, tuple(map(str, range(position.dot_count))))
    assert same_position(drawing.position, position)
    lines = [({line.start, line.end}, shapely.LineString(line.path)) for line in drawing.lines]
    assert shapely.MultiLineString([shape for _, shape in lines]).is_simple
    assert all(
        a.distance(b) > ROOM_PX for (ends, a), (others, b) in combinations(lines, 2) if not ends & others
    )
    for dot, place in enumerate(shapely.points(drawing.places)):
        assert all(shape.distance(place) > ROOM_PX for ends, shape in lines if dot not in ends)
    assert (pdist(drawing.places) > ROOM_PX).all()


def test_a_game_too_large_to_draw_is_refused():
    with pytest.raises(InputError, match="too large to draw"):
        drawing_of(Position.start(MAX_DOTS + 1), ())
