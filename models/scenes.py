"""Whole simulated photos, with their truth, on which the classifiers are fitted."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, Vector, distances, heading, length, resample
from sprouts_scan.simulator import clutter, marks
from sprouts_scan.simulator.board import Board, Turn
from sprouts_scan.simulator.camera import Camera
from sprouts_scan.simulator.close_calls import STEP_MM
from sprouts_scan.simulator.contacts import MIN_DOT_WIDTH_MM
from sprouts_scan.simulator.fouls import FOULS, foul_turn
from sprouts_scan.simulator.hand import Habits, Hand
from sprouts_scan.simulator.hasty import hasty_board, hasty_turn
from sprouts_scan.simulator.marks import Ink
from sprouts_scan.simulator.page import noise_field
from sprouts_scan.simulator.play import starting_board
from sprouts_scan.simulator.real_pages import RealPage
from sprouts_scan.simulator.sequences import BLANK_MM, CLOSE_FOULS, SimulatedGame, ink_points

from .blemishes import blemished
from .sheets import Strokes, pick, random_habits

# Small photos are quick to make. Most are close-ups, which show as much of a game as a large photo of the page.
SIZE_PX = (840, 1080)
CLOSE_UPS = 0.8
BOLD_RULING = 0.12
BLEMISHED = 0.3
OPENING_STYLES = {"filled": 0.35, "scribble": 0.25, "ring": 0.1, "oval": 0.12, "hatched": 0.1, "solid": 0.08}
# Shares of the openings in which the other player adds a dot with their own pen, and in which dots have stubs of line.
BOTH_PLAYERS = 0.4
WITH_STUBS = 0.35
# Shares of the lettered openings that really have letters, and a blot. A blot's radius is this share of the dots'.
LETTERED = 0.65
BLOTTED = 0.45
BLOT_SHARES = (0.25, 0.7)
# A stain has this share of a blot's ink.
STAIN_SHARES = (0.12, 0.4)
# In dot widths, how far short a move stops: as hands do, or so far that it has a loose end.
ORDINARY_GAPS = (0.3, 1.9)
LOOSE_GAPS = (2.8, 8.0)


@dataclass(frozen=True, eq=False)
class Scene:
    """All places are in the photo."""

    jpeg: bytes
    dots: list[tuple[Vector, float]]
    lines: list[Points]


def game_scenes(
    rng: Generator, pages: list[RealPage], roomy: list[RealPage], strokes: Strokes, *, steady: bool
) -> list[Scene]:
    """Three moments of one game: early, when bare dots matter most, at a foul, and late. At times a page with no game too.

    `steady` hands draw small dots and smooth lines.
    """
    tier = str(rng.choice(["tidy", "everyday", "hard"], p=[0.2, 0.45, 0.35]))
    game = SimulatedGame(int(rng.integers(2**31)), tier, int(rng.choice([2, 3, 3, 4])), SIZE_PX)
    game.close_ups = CLOSE_UPS
    real = roomy[rng.integers(len(roomy))] if rng.random() < 0.55 else None
    if real:
        game.lay_on(real)
    else:
        game.page = replace(
            game.page, punched=rng.random() < 0.4, ruling="dotted" if rng.random() < 0.1 else game.page.ruling
        )
    if rng.random() < 0.5:
        low, side_mm = (
            ink_points(game.board).min(0),
            np.ptp(ink_points(game.board), axis=0).min() * rng.uniform(0.6, 1),
        )
        game.board = hasty_board(
            rng, int(rng.integers(2, 5)), max(side_mm, 75), room_mm=rng.uniform(6, 11)
        ).moved(1, low)
    if rng.random() < 0.8:
        game.habits = random_habits(rng, strokes)
    if steady:
        game.habits = replace(
            game.habits, dot_size=0.4 * game.habits.dot_size, untidiness=0.6 * game.habits.untidiness
        )
    fouls = (str(rng.choice(CLOSE_FOULS)), str(rng.choice(FOULS)))
    moments = list(game.moments(fouls=fouls, mishaps=()))
    illegal = [moment for moment in moments if moment.verdict == "illegal"] or moments
    chosen = moments[rng.integers(min(3, len(moments)))], illegal[rng.integers(len(illegal))], moments[-1]
    litter, scenes = _litter(rng, game), []
    for moment in chosen:
        shot = game.shoot(moment.ink + litter, "", moment.board, "", moment.foul_mm)
        scenes.append(_scene(shot.jpeg, moment.ink, shot.camera))
    if rng.random() < 0.3:
        page = pages[rng.integers(len(pages))]
        jpeg = cv2.imencode(".jpg", page.pixels)[1].tobytes()
        scenes.append(Scene(jpeg, [], page.lines))
    return scenes


def opening_scenes(rng: Generator, roomy: list[RealPage], strokes: Strokes) -> list[Scene]:
    """Bare dots, and at times the first move. All later rulings rest on their count."""
    game = SimulatedGame(int(rng.integers(2**31)), str(rng.choice(["tidy", "everyday", "hard"])), 1, SIZE_PX)
    game.close_ups = CLOSE_UPS
    if rng.random() < 0.7:
        game.lay_on(roomy[rng.integers(len(roomy))])
    side_mm = rng.uniform(90, 200) if game.page.real is None else BLANK_MM
    middle = ink_points(game.board).mean(0)
    board = starting_board(rng, int(rng.integers(2, 6)), (side_mm, side_mm))
    if rng.random() < 0.3 and (turn := hasty_turn(rng, board, 8.0, may_cross=False)):
        board = board.after(turn)
    game.board = board.moved(1, middle - side_mm / 2)
    style, habits = pick(rng, OPENING_STYLES), random_habits(rng, strokes)
    habits = replace(
        habits, dot_styles=(style, style), dot_size=rng.random() ** 2, letters=rng.random() < 0.35
    )
    hand = Hand(rng, habits, game.board)
    ink = hand.starting_dots()
    if rng.random() < BOTH_PLAYERS:
        other = replace(habits, starting_tool=random_habits(rng, strokes).tools[0], letters=False)
        place = game.board.starting_dots[rng.integers(2)] + heading(rng.uniform(0, 7)) * rng.uniform(18, 30)
        if distances(ink_points(game.board), place).min() > 10:
            ink += Hand(rng, other, Board(board.size_mm, place[None])).starting_dots()
    if rng.random() < WITH_STUBS:
        ink += clutter.stubs(rng, ink)
    for turn in game.board.turns:
        ink += hand.turn(game.board.rewound(0), turn)
    shot = game.shoot(ink + _litter(rng, game), "", game.board)
    return [_scene(shot.jpeg, ink, shot.camera)]


def lettered_scenes(rng: Generator, roomy: list[RealPage], strokes: Strokes) -> list[Scene]:
    """Bare dots in all styles, most with their letters. At times there is a blot too, like a small dot in another pen."""
    game = SimulatedGame(int(rng.integers(2**31)), str(rng.choice(["everyday", "hard"])), 1, SIZE_PX)
    game.close_ups = CLOSE_UPS
    if rng.random() < 0.5:
        game.lay_on(roomy[rng.integers(len(roomy))])
    side_mm = rng.uniform(70, 170) if game.page.real is None else rng.uniform(60, BLANK_MM)
    middle = ink_points(game.board).mean(0)
    game.board = starting_board(rng, int(rng.integers(2, 6)), (side_mm, side_mm)).moved(
        1, middle - side_mm / 2
    )
    habits = game.habits if rng.random() < 0.6 else random_habits(rng, strokes)
    ink = Hand(rng, replace(habits, letters=rng.random() < LETTERED), game.board).starting_dots()
    place = middle + side_mm * rng.uniform(0.2, 0.8) * heading(rng.uniform(0, 7))
    if rng.random() < BLOTTED and distances(game.board.dots, place).min() > 8:
        radius_mm = np.median([radius for _, radius in ink.dots]) * rng.uniform(*BLOT_SHARES)
        ink += clutter.blot(rng, place, radius_mm)
    shot = game.shoot(ink, "", game.board)
    return [_scene(shot.jpeg, ink, shot.camera)]


def stained_scenes(rng: Generator, roomy: list[RealPage], strokes: Strokes) -> list[Scene]:
    """Small bare dots on a real page, seen with its writing, among pale stains of about their size."""
    game = SimulatedGame(int(rng.integers(2**31)), "everyday", 1, SIZE_PX)
    game.lay_on(roomy[rng.integers(len(roomy))])
    middle, side_mm = ink_points(game.board).mean(0), rng.uniform(50, 0.8 * BLANK_MM)
    game.board = starting_board(rng, int(rng.integers(2, 6)), (side_mm, side_mm)).moved(
        1, middle - side_mm / 2
    )
    style = str(rng.choice(["filled", "scribble", "oval"]))
    habits = replace(
        random_habits(rng, strokes), dot_styles=(style, style), dot_size=0.15 * rng.random(), letters=False
    )
    ink = Hand(rng, habits, game.board).starting_dots()
    for place in middle + rng.normal(0, 0.4 * side_mm, (rng.integers(3), 2)):
        if distances(game.board.dots, place).min() > 6:
            blot = clutter.blot(rng, place, ink.dots[0][1] * rng.uniform(0.6, 1.3))
            ink += Ink([replace(mark, smear_mm=0.3, left=rng.uniform(*STAIN_SHARES)) for mark in blot.marks])
    shot = game.shoot(ink, "", game.board, "", middle + 0.6 * BLANK_MM * np.array([[-1, 0], [1, 0]]))
    return [_scene(shot.jpeg, ink, shot.camera)]


def straight_scenes(rng: Generator, roomy: list[RealPage], strokes: Strokes) -> list[Scene]:
    """A game in thin, light strokes, turned so that a straight one follows the ruling. One may have a loose end."""
    game = SimulatedGame(int(rng.integers(2**31)), "everyday", 1, SIZE_PX)
    game.lay_on(roomy[rng.integers(len(roomy))])
    middle, board = ink_points(game.board).mean(0), hasty_board(rng, 4, 0.85 * BLANK_MM, room_mm=8)
    chord = max((t.path for t in board.turns), key=lambda p: distances(p, p[0])[-1] ** 2 / length(p) ** 1.8)
    board = board.turned(rng.normal(0, 0.03) - np.arctan2(*(chord[-1] - chord[0])[::-1]))
    game.board = board.moved(1, middle - ink_points(board).mean(0))
    if rng.random() < 0.4 and (loose := foul_turn(rng, board.rewound(3), "loose_end")):
        game.board = board.rewound(3).after(loose).moved(1, middle - ink_points(board).mean(0))
    habits = random_habits(rng, strokes)
    pencil = replace(marks.pencil(rng), width_mm=rng.uniform(0.2, 0.4), pressure=rng.uniform(0.3, 0.7))
    game.habits = replace(
        habits, tools=(habits.tools[0], pencil), dot_size=0.4 * rng.random(), untidiness=0.5 * rng.random()
    )
    ink = game.ink_by_turn()[-1]
    shot = game.shoot(ink, "", game.board)
    return [_scene(shot.jpeg, ink, shot.camera)]


def stopped_scenes(rng: Generator, roomy: list[RealPage], strokes: Strokes) -> list[Scene]:
    """A game whose last move stops short of its dot: by a little, as hands do, or with a loose end."""
    game = SimulatedGame(int(rng.integers(2**31)), str(rng.choice(["everyday", "hard"])), 2, SIZE_PX)
    game.close_ups = CLOSE_UPS
    if rng.random() < 0.4:
        game.lay_on(roomy[rng.integers(len(roomy))])
    game.board = game.board.rewound(int(rng.integers(1, len(game.board.turns) + 1)))
    ink = _stopped_short(rng, game.board, game.habits if rng.random() < 0.4 else random_habits(rng, strokes))
    shot = game.shoot(ink, "", game.board)
    return [_scene(shot.jpeg, ink, shot.camera)]


def _stopped_short(rng: Generator, board: Board, habits: Habits) -> Ink:
    hand, before, last = Hand(rng, habits, board), board.rewound(len(board.turns) - 1), board.turns[-1]
    ink, loose = hand.by_turn(len(before.turns))[-1], rng.random() < 0.5
    centre, radius = min(ink.dots, key=lambda dot: distances(last.path[-1:], dot[0])[0])
    width_mm = max(MIN_DOT_WIDTH_MM, 2 * np.median([radius for _, radius in ink.dots]))
    gap_mm = radius + width_mm * rng.uniform(*(LOOSE_GAPS if loose else ORDINARY_GAPS))
    path = resample(last.path, STEP_MM)
    kept = path[: np.flatnonzero(distances(path, centre) > gap_mm).max(initial=0)]
    if len(kept) < len(path) // 3:
        return ink + hand.turn(before, last)
    move = hand.turn(before, Turn(last.start, None, kept, (kept[len(kept) // 2],)))
    if not loose:
        meant = resample(np.vstack([move.lines[0].path, centre]), STEP_MM)
        move.lines[0] = replace(move.lines[0], path=meant)
    return ink + move


def flawed(rng: Generator, scene: Scene) -> NDArray[np.uint8]:
    """The photo's pixels, at times with bold ruling, or with a blemish under a line."""
    pixels = cv2.imdecode(np.frombuffer(scene.jpeg, np.uint8), cv2.IMREAD_COLOR)
    if rng.random() < BOLD_RULING:
        pixels = _ruled_over(rng, pixels)
    if scene.dots and scene.lines and rng.random() < BLEMISHED:
        centres, radii = zip(*scene.dots, strict=True)
        pixels = blemished(rng, pixels, np.vstack(scene.lines), np.array(centres), float(np.median(radii)))
    return pixels


def _ruled_over(rng: Generator, pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Bold, wide ruling is what the network is most apt to take for lines."""
    y, x = np.indices(pixels.shape[:2], np.float32)
    dx, dy = heading(rng.uniform(0, 7)).tolist()
    bent = x * dx + y * dy + rng.normal(0, 6e-6) * (y * dx - x * dy) ** 2
    pitch_px = rng.uniform(45, 110)
    cover = rng.uniform(0.2, 0.5) * np.exp(-(((bent % pitch_px - pitch_px / 2) / rng.uniform(1, 2)) ** 2))
    return (pixels * (1 - cover * (1 + 0.15 * noise_field(rng, cover.shape, 8)))[..., None]).astype(np.uint8)


def _litter(rng: Generator, game: SimulatedGame) -> Ink:
    drawn, tool, ink = ink_points(game.board), game.habits.tools[0], Ink()
    for _ in range(rng.choice([0, 0, 2, 6])):
        place = (drawn[rng.integers(len(drawn))] + rng.normal(0, 30, 2)).clip(
            15, np.array(game.page.size_mm) - 15
        )
        if np.hypot(*(drawn - place).T).min() > 20:
            ink += clutter.words(rng, place, tool)
        else:
            ink += clutter.speck(rng, place, tool)
    return ink


def _scene(jpeg: bytes, ink: Ink, camera: Camera) -> Scene:
    return Scene(
        jpeg,
        [(camera.to_photo(centre), radius * camera.px_per_mm(centre)) for centre, radius in ink.dots],
        [camera.to_photo(line.path) for line in ink.lines],
    )
