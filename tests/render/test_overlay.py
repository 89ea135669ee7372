import cv2
import numpy as np

from sprouts_scan import Photo, RouteAnswer, check_route, draw_answer, find_route
from sprouts_scan.render.palette import GREEN, VERMILION, bgr
from tests.routing.drawings import drawing_from

BLANK = Photo("blank", np.full((1000, 1000, 3), 255, np.uint8), (1000, 1000))
RING = drawing_from(
    [(300, 500), (700, 500), (500, 500), (900, 900)], [(0, 1, [(500, 300)]), (1, 0, [(500, 700)])]
)


def drawn(answer, drawing=RING, caption=False):
    return cv2.imdecode(np.frombuffer(draw_answer(BLANK, drawing, answer, caption=caption), np.uint8), 1)


def colour_at(picture, place):
    x, y = np.rint(np.array(place) * picture.shape[1] / 1000).astype(int)
    return picture[y, x].astype(int)


def test_a_route_is_green_and_an_illegal_curve_red():
    answer = find_route(RING, "B", "D")
    assert np.abs(colour_at(drawn(answer), answer.path[len(answer.path) // 2]) - bgr(GREEN)).max() < 40
    assert (
        np.abs(
            colour_at(drawn(check_route(RING, [(500, 500), (900, 900)])), (800, 800)) - bgr(VERMILION)
        ).max()
        < 40
    )


def test_walled_regions_get_different_shades():
    picture = drawn(find_route(RING, "C", "D"))
    inside, outside = colour_at(picture, (500, 620)), colour_at(picture, (100, 100))
    assert max(inside.min(), outside.min()) < 220
    assert np.abs(inside - outside).max() > 40
    assert np.abs(colour_at(picture, (400, 400)) - bgr(VERMILION)).max() < 60


def test_an_unjudged_photo_still_gets_its_caption():
    height, width, _ = drawn(RouteAnswer(None, "The photo cannot be judged."), None, caption=True).shape
    assert height > width
