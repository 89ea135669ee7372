"""Training tiles: small simulated photos with maps of their lines, dots and dot centres."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sprouts_scan.photo import scaling
from sprouts_scan.polyline import Points, Vector, as_place, distances, heading, length
from sprouts_scan.seeing.light import even_out
from sprouts_scan.simulator import clutter, marks, writing
from sprouts_scan.simulator.board import Board
from sprouts_scan.simulator.camera import Camera, look_at
from sprouts_scan.simulator.hand import Habits, Hand
from sprouts_scan.simulator.marks import Ink, Mark, Tool
from sprouts_scan.simulator.page import A4_MM, Page
from sprouts_scan.simulator.play import play_out, starting_board
from sprouts_scan.simulator.render import Exposure, Thing, hand_over, outside_bar_mm, pencil_lying, photograph

TILE_PX = 192
TILES_PER_SHEET = 6
DOT_STYLES = {
    "filled": 0.2, "scribble": 0.21, "ring": 0.22, "oval": 0.07,
    "hatched": 0.07, "tick": 0.11, "slight": 0.09, "cross": 0.03,
}  # fmt: skip
RULINGS = {"plain": 0.42, "lined": 0.2, "squared": 0.34, "dotted": 0.04}
TABLES = {"plain": 0.15, "white": 0.45, "wood": 0.13, "speckled": 0.1, "checked": 0.17}


@dataclass(frozen=True)
class Mix:
    """What a set of tiles dwells on. All but `px_per_mm` are shares of the sheets or tiles."""

    finished: float
    lettered: float
    px_per_mm: float
    enlarged: float
    dot_styles: dict[str, float]
    rulings: dict[str, float]
    light_touch: bool = False


BROAD = Mix(0.65, 0.35, 3.7, 0.0, DOT_STYLES, RULINGS)
# What a network trained on the broad mix still gets wrong: bare dots, letters, rings, and wide ruling in
# enlarged, noisy photos.
TRICKY = Mix(
    0.3,
    0.6,
    4.2,
    0.45,
    DOT_STYLES | {"filled": 0.15, "ring": 0.32, "oval": 0.05, "hatched": 0.05, "slight": 0.08},
    {"plain": 0.27, "lined": 0.38, "squared": 0.33, "dotted": 0.02},
)
# Thin, straight and pale strokes among bold ones, which look like ruling, folds or ghosts.
LIGHT = Mix(0.7, 0.25, 3.6, 0.15, TRICKY.dot_styles, {"plain": 0.62, "lined": 0.08, "squared": 0.3}, True)
MIXES = {"broad": BROAD, "tricky": TRICKY, "light": LIGHT}


def random_board(rng: Generator) -> Board:
    board = starting_board(rng, int(rng.integers(2, 6)), (130, 150))
    return play_out(rng, board, clearance_mm=rng.uniform(2.2, 4.5))


def sheet_tiles(rng: Generator, board: Board, other: Board, mix: Mix) -> list[NDArray[np.uint8]]:
    """Tiles of one freshly drawn sheet, each of shape (size, size, 6): evened BGR, then the three maps."""
    scale = rng.uniform(0.45, 1.4)
    offset = (np.array(A4_MM) - np.array(board.size_mm) * scale) * rng.uniform(0.1, 0.9, 2)
    habits = _habits(rng, mix)
    played = len(board.turns) if rng.random() < mix.finished else int(rng.integers(len(board.turns) + 1))
    if mix is TRICKY and rng.random() < 0.25:
        played = min(played, int(rng.integers(3)))
    ink = _game(rng, habits, board.moved(scale, offset).rewound(played))
    if mix.light_touch:
        ink = _with_light_touch(rng, ink, habits.tools[0])
    if rng.random() < 0.55:
        ink = (
            _game(rng, replace(habits, letters=False), other.moved(scale, offset).rewound(4)).erased(rng)
            + ink
        )
    ink += _clutter(rng, ink, habits.tools[int(rng.integers(2))])
    page = Page(
        _draw(rng, mix.rulings),
        _draw(rng, TABLES),
        ruling_strength=rng.uniform(0.15, 0.75),
        punched=rng.random() < 0.4,
        folded=rng.random() < 0.25,
    )
    return [
        _tile(rng, replace(page, seed=int(rng.integers(2**31))), ink, mix) for _ in range(TILES_PER_SHEET)
    ]


def _draw(rng: Generator, shares: dict[str, float]) -> str:
    return str(rng.choice(list(shares), p=list(shares.values())))


def _tool(rng: Generator) -> Tool:
    kind = rng.random()
    if kind < 0.12:
        return replace(marks.pencil(rng), width_mm=rng.uniform(0.2, 0.35), pressure=rng.uniform(0.25, 0.5))
    return (
        marks.pencil(rng, faintest=0.35)
        if kind < 0.55
        else marks.pen(rng)
        if kind < 0.85
        else marks.marker(rng)
    )


def _habits(rng: Generator, mix: Mix) -> Habits:
    tool, style = _tool(rng), _draw(rng, mix.dot_styles)
    return Habits(
        (tool, tool if rng.random() < 0.35 else _tool(rng)),
        (style, style if rng.random() < 0.6 else _draw(rng, mix.dot_styles)),
        dot_size=rng.random(),
        untidiness=rng.random() ** (0.25 if mix.light_touch else 0.6),
        letters=rng.random() < mix.lettered,
        marks_dead_dots=rng.random() < 0.07,
        starting_tool=_tool(rng) if rng.random() < 0.2 else None,
    )


def _game(rng: Generator, habits: Habits, board: Board) -> Ink:
    hand = Hand(rng, habits, board)
    ink = hand.starting_dots()
    for count, turn in enumerate(board.turns):
        ink += hand.turn(board.rewound(count), turn)
    return ink


def _with_light_touch(rng: Generator, game: Ink, tool: Tool) -> Ink:
    """The game with some strokes drawn lightly, and a few straight lines from dot to dot added."""

    def lightly(mark: Mark) -> Mark:
        if np.ptp(mark.path, axis=0).max() < 10:
            return replace(mark, tool=replace(mark.tool, pressure=mark.tool.pressure * rng.uniform(0.6, 1)))
        tint = marks.pencil(rng).tint if rng.random() < 0.7 else mark.tool.tint
        return Mark(
            mark.path, Tool(tint, rng.uniform(0.16, 0.4), rng.uniform(0.22, 0.6), rng.uniform(0, 0.25))
        )

    centres = np.array([centre for centre, _ in game.dots])
    for first, last in centres[rng.integers(len(centres), size=(3, 2))]:
        along = np.linspace(rng.uniform(0, 0.08), 1 - rng.uniform(0, 0.08), 200)[:, None]
        path = (
            first
            + along * (last - first)
            + along * (1 - along) * rng.normal(0, 0.1) * (last - first)[::-1] * [1, -1]
        )
        passed = sum(distances(path, centre).min() < radius + 2.5 for centre, radius in game.dots)
        if length(path) > 20 and passed <= 2:
            game += Ink([Mark(path, tool)], [path])
    share = rng.choice([0.3, 0.5, 1.0])
    return replace(game, marks=[lightly(mark) if rng.random() < share else mark for mark in game.marks])


def _clutter(rng: Generator, game: Ink, tool: Tool) -> Ink:
    centres = np.array([centre for centre, _ in game.dots])
    drawn: Points = np.vstack([centres, *(line[::8] for line in game.lines)])

    def spot(spread_mm: float) -> Vector:
        return np.clip(
            drawn[rng.integers(len(drawn))] + rng.normal(0, spread_mm, 2), 25, np.array(A4_MM) - 25
        )

    ink = Ink()
    for _ in range(rng.integers(0, 14)):
        ink += clutter.speck(rng, spot(12), tool) if rng.random() < 0.8 else clutter.stain(rng, spot(12))
    for _ in range(rng.choice([0, 0, 3, 8])):
        words = clutter.words(rng, spot(30), _tool(rng))
        if all(distances(drawn, mark.path[len(mark.path) // 2]).min() > 5 for mark in words.marks):
            ink += words if rng.random() < 0.85 else words.erased(rng)
    for _ in range(rng.choice([0, 1, 2, 4])):
        extra = (
            clutter.doodle(rng, spot(10), rng.uniform(12, 25), tool)
            if rng.random() < 0.7
            else clutter.close_lines(rng, spot(20), tool)
        )
        points = np.vstack(extra.lines)
        on_page = (points > 20).all() and (points < np.array(A4_MM) - 3).all()
        if on_page and all(distances(points, centre).min() > radius + 1.5 for centre, radius in game.dots):
            ink += extra
    return ink


def _subject(rng: Generator, ink: Ink) -> Vector:
    """Mostly dots, since they are rare and hard; sometimes the page's edge or any mark at all."""
    kind = rng.random()
    if kind < 0.62:
        return ink.dots[rng.integers(len(ink.dots))][0]
    if kind < 0.82:
        path = ink.marks[rng.integers(len(ink.marks))].path
        return path[rng.integers(len(path))]
    if kind < 0.88:
        return np.array([16, A4_MM[1] / 2 + rng.choice([-40, 40, -120])])
    edge = rng.random(2) if kind < 0.97 else rng.integers(2, size=2).astype(float)
    edge[rng.integers(2)] = rng.choice([0.02, 1])
    return edge * A4_MM


def _tile(rng: Generator, page: Page, ink: Ink, mix: Mix) -> NDArray[np.uint8]:
    px_per_mm = float(np.exp(np.clip(rng.normal(np.log(mix.px_per_mm), 0.38), np.log(1.7), np.log(8))))
    centre = _subject(rng, ink) + rng.uniform(-0.35, 0.35, 2) * TILE_PX / px_per_mm
    camera = look_at(rng, centre, px_per_mm, (TILE_PX, TILE_PX), tilt_deg=rng.uniform(0, 42))
    if rng.random() < 0.15:
        camera = replace(camera, curl_mm=rng.uniform(1, 7))
    if rng.random() < 0.09:
        page = replace(page, printed=_printed_words(rng, ink, centre))
    poor = rng.random() ** (4 if mix.light_touch else 2)
    exposure = Exposure(
        brightness=rng.uniform(0.95 - 0.6 * poor, 1.05),
        shadow=rng.uniform(0.15, 0.65) * (rng.random() < 0.3),
        blur_px=rng.random() ** (4 if mix.light_touch else 2) * min(1.5, 0.32 * px_per_mm) + 0.2,
        shake_px=rng.uniform(1, px_per_mm) * (rng.random() < 0.08),
        noise=rng.uniform(0, 1.5 + 5 * poor),
        sharpening=rng.uniform(0, 1) * (rng.random() < 0.3),
        jpeg_quality=int(rng.integers(55, 100)),
    )
    things = _things(rng, centre)
    if mix.enlarged and rng.random() < mix.enlarged:
        side = round(TILE_PX / rng.uniform(1.15, 2.1))
        coarse = replace(
            camera, size_px=(side, side), homography=scaling(*[side / TILE_PX] * 2) @ camera.homography
        )
        noisy = replace(
            exposure, blur_px=rng.uniform(0.3, 1.0), shake_px=0, noise=exposure.noise * rng.uniform(1, 1.7)
        )
        photo = cv2.resize(photograph(rng, page, ink, coarse, noisy, things), (TILE_PX, TILE_PX))
    else:
        photo = photograph(rng, page, ink, camera, exposure, things)
    targets = np.dstack(_targets(ink, camera))
    for bar in (bar for thing in things for bar in thing.bars):
        targets[outside_bar_mm(bar, camera.page_grid()) < 0] = 0
    return np.dstack([even_out(photo), targets])


def _printed_words(rng: Generator, ink: Ink, near_mm: Vector) -> NDArray[np.uint8]:
    px_per_mm = 5
    picture = np.full((int(A4_MM[1] * px_per_mm), int(A4_MM[0] * px_per_mm)), 255, np.uint8)
    size = rng.uniform(0.5, 1.2)
    style = (cv2.FONT_HERSHEY_SIMPLEX, size, int(rng.integers(0, 120)), int(rng.integers(1, 3)), cv2.LINE_AA)
    if rng.random() < 0.5:
        side = heading(rng.uniform(0, 7))
        texts = [
            (
                str(rng.choice([*"0123012ABCDEFGOQ"])),
                centre + side * (radius + 1 + 2.6 * size) + [-1.8 * size, 2.2 * size],
            )
            for centre, radius in ink.dots
        ]
    else:
        letters = [*writing.GLYPHS, *"ospdgic0-:"]
        texts = [
            ("".join(rng.choice(letters, rng.choice([1, 4, 9]))), near_mm + rng.normal(0, 18, 2))
            for _ in range(8)
        ]
    for text, corner in texts:
        cv2.putText(picture, text, (corner * px_per_mm).astype(int).tolist(), *style)
    cv2.polylines(picture, [(line * px_per_mm).astype(np.int32) for line in ink.lines], False, 255, px_per_mm)
    for centre, radius in ink.dots:
        cv2.circle(
            picture, (centre * px_per_mm).astype(int).tolist(), int((radius + 0.5) * px_per_mm), 255, -1
        )
    return picture


def _things(rng: Generator, near_mm: Vector) -> tuple[Thing, ...]:
    direction = heading(rng.uniform(0, 7))
    kind = rng.random()
    if kind < 0.08:
        return (pencil_lying(rng, near_mm + direction * rng.uniform(0, 15), direction),)
    return (hand_over(rng, near_mm + direction * rng.uniform(10, 35)),) if kind < 0.11 else ()


def _targets(ink: Ink, camera: Camera) -> list[NDArray[np.uint8]]:
    """Lines about 2 px wide whatever the pen; each dot as a disc; a bump at each dot's centre."""
    fine = np.full((3 * TILE_PX, 3 * TILE_PX), 255, np.uint8)
    paths = [np.rint((camera.to_photo(line) * 3 + 1) * 16).astype(np.int32) for line in ink.lines]
    cv2.polylines(fine, paths, False, 0, 1, cv2.LINE_8, 4)
    off_line = cv2.distanceTransform(fine, cv2.DIST_L2, 3)[1::3, 1::3] / 3
    line = np.clip(1.65 - off_line, 0, 1)
    disc, bump = np.zeros((2, TILE_PX, TILE_PX), np.float32)
    pixels = np.arange(TILE_PX, dtype=np.float32)
    for centre, radius_mm in ink.dots:
        cx, cy = as_place(camera.to_photo(centre))
        if -30 < cx < TILE_PX + 30 and -30 < cy < TILE_PX + 30:
            radius = max(2.2, float(radius_mm) * camera.px_per_mm(centre) + 0.5)
            away = np.sqrt((pixels - cx) ** 2 + (pixels[:, None] - cy) ** 2)
            disc = np.maximum(disc, np.clip(radius + 0.5 - away, 0, 1))
            bump = np.maximum(bump, np.exp(-0.5 * np.minimum(away / (1.0 + 0.3 * radius), 6) ** 2))
    return [np.rint(255 * target).astype(np.uint8) for target in (line, disc, bump)]
