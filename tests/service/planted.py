"""Readings made from geometry, for tests of the page that should not wait for the reader or depend on it."""

import io

from PIL import Image, ImageDraw

from sprouts_scan import Finding, Scan, ScannedGame, Verdict
from sprouts_scan.game.ruling import Result, State
from tests.routing.drawings import drawing_from

# One move of two dots: A to B, with new dot C.
OPENING = drawing_from([(100, 200), (400, 200), (250, 200)], [(0, 2, []), (2, 1, [])])
# One dot, played out in two moves.
FINISHED = drawing_from(
    [(600, 700), (900, 700), (750, 700)],
    [(0, 1, [(750, 550)]), (1, 0, [(750, 850)]), (0, 2, []), (2, 1, [])],
)
FOULED = drawing_from([(100, 600), (300, 900)], [(0, 1, [])])
FOUL = Finding("missing_dot", "This curve has no new dot.", 200, 750)


def three_games(photo, *, misere=False, **_):
    legal = [
        ScannedGame(Verdict.LEGAL, drawing, Result.of(drawing, misere=misere), misere=misere)
        for drawing in (OPENING, FINISHED)
    ]
    fouled = ScannedGame(Verdict.ILLEGAL, FOULED, Result(State.IN_PROGRESS), (FOUL,), misere=misere)
    return Scan(photo.name, (*legal, fouled), misere=misere)


def photo_of_three_games():
    paper, file = Image.new("RGB", (1000, 1000), "ivory"), io.BytesIO()
    pen = ImageDraw.Draw(paper)
    for drawing in (OPENING, FINISHED, FOULED):
        for line in drawing.lines:
            pen.line(line.path.ravel().tolist(), "black", 3)
        for x, y in drawing.places:
            pen.ellipse((x - 6, y - 6, x + 6, y + 6), "black")
    paper.save(file, "JPEG")
    return file.getvalue()
