"""Whole simulated games as a referee gets them: photos in order, each with its true ruling."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, distances, heading
from sprouts_scan.rules.embedding import embed
from sprouts_scan.rules.position import Position
from sprouts_scan.simulator import marks, scribbling
from sprouts_scan.simulator.board import Board, Turn
from sprouts_scan.simulator.camera import Camera, frame
from sprouts_scan.simulator.contacts import contacts_of
from sprouts_scan.simulator.fouls import FOULS, foul_turn
from sprouts_scan.simulator.hand import Habits, Hand
from sprouts_scan.simulator.marks import Curve, Ink
from sprouts_scan.simulator.page import A4_MM, Page
from sprouts_scan.simulator.play import play_out, random_turn, starting_board
from sprouts_scan.simulator.real_pages import PX_PER_MM, RealPage
from sprouts_scan.simulator.render import Exposure, Thing, hand_over, pencil_lying, photograph

PHOTO_SIZE_PX = (1536, 2048)
MISHAPS = ("blurred", "covered", "cropped")
CLOSE_FOULS = ("close crossing", "close overlap")
# This share of the legal moves passes within a millimetre or so of an old line, if one is near.
NEAR_MISSES = 0.25
TRIES = 12
# A line has left its dot at this distance.
RIM_MM = 5.0
# A foul is scribbled out only where that keeps this far from the rest of the game, but for a few places.
SCRIBBLE_ROOM_MM = 4.5
# A game on a real page gets a blank square of at least this side. The page is enlarged if need be.
BLANK_MM = 110.0


@dataclass(frozen=True)
class Tier:
    """How rough a game and its photos are. Each number is the most that is drawn."""

    untidiness: float
    tilt_deg: float
    shadow: float
    noise: float
    blur_px: float
    dot_styles: tuple[str, ...]
    rulings: tuple[str, ...]
    tables: tuple[str, ...]


TIERS = {
    "tidy": Tier(0.15, 15, 0.0, 2, 0.8, ("filled",), ("plain",), ("wood", "speckled")),
    "everyday": Tier(
        0.55,
        28,
        0.45,
        3.5,
        1.1,
        ("filled", "scribble", "oval"),
        ("plain", "lined", "squared"),
        ("wood", "checked", "white"),
    ),
    "hard": Tier(
        1.0,
        38,
        0.6,
        5,
        1.4,
        ("scribble", "ring", "tick", "hatched", "slight"),
        ("plain", "lined", "squared"),
        ("checked", "white", "plain"),
    ),
}


@dataclass(frozen=True, eq=False)
class Shot:
    """One photo and the truth about it. `board` holds the legal turns so far; `cause` names a foul or a mishap."""

    pixels: NDArray[np.uint8]
    verdict: str
    board: Board
    camera: Camera
    cause: str = ""
    close_call: bool = False

    @property
    def jpeg(self) -> bytes:
        return cv2.imencode(".jpg", self.pixels, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()

    def truth(self) -> dict[str, Any]:
        if self.cause:
            return {"verdict": self.verdict, "cause": self.cause}
        return {"verdict": self.verdict} | position_truth(self.board, self.camera)


@dataclass(frozen=True, eq=False)
class Moment:
    """The sheet as it is about to be photographed. `foul_mm` is the path of an illegal curve."""

    ink: Ink
    verdict: str
    board: Board
    cause: str = ""
    foul_mm: Points | None = None
    close_call: bool = False


def position_of(board: Board) -> Position:
    """Lines may swap sides at a dot, so their order round it is taken where they have left it."""
    return embed(
        board.dots,
        [(a, b, _left_straight(_left_straight(path)[::-1])[::-1]) for a, b, path in board.curves()],
    )


def _left_straight(path: Points) -> Points:
    away = distances(path[: len(path) // 2], path[0])
    return np.vstack([path[:1], path[max(1, int(np.minimum(away, RIM_MM).argmax())) :]])


def position_truth(board: Board, camera: Camera) -> dict[str, Any]:
    """Dots as places in the photo; edges and open pairs index them."""
    position, places = position_of(board), camera.to_photo(board.dots)
    closest_px = min(
        (np.sort(distances(places, place))[1] for place in places if len(places) > 1), default=99
    )
    return {
        "dots": places.round(1).tolist(),
        "tolerance_px": round(min(0.5 * closest_px, 5 * camera.px_per_mm(board.dots[0])), 1),
        "edges": [list(edge) for edge in position.edges],
        "open_pairs": [list(pair) for pair in position.open_pairs()],
    }


def finished_board(rng: Generator, starting_dots: int, *, clearance_mm: float = 4.0) -> Board:
    """A game played to its end, in the middle of an A4 page."""
    while True:
        board = play_out(rng, starting_board(rng, starting_dots), clearance_mm=clearance_mm)
        if position_of(board).is_over:
            return board.moved(1.0, (np.array(A4_MM) - board.size_mm) / 2)


def ink_points(board: Board) -> Points:
    return np.vstack([board.dots, *(turn.path for turn in board.turns)])


def _clear_of_dots(move: Ink, others: Ink) -> bool:
    """Whether the move's curve keeps off all dots but those at its ends, and its own dot off all lines."""
    path = move.lines[0].path
    passed = [(path, *dot) for dot in others.dots if distances(path[[0, -1]], dot[0]).min() > dot[1]]
    passed += [(line.path, *dot) for dot in move.dots[:1] for line in others.lines]
    return all(distances(line, centre).min() > radius + 0.8 for line, centre, radius in passed)


class SimulatedGame:
    """One game between two simulated players. The same seed gives the same photos."""

    def __init__(
        self, seed: int, tier: str = "tidy", starting_dots: int = 3, size_px: tuple[int, int] = PHOTO_SIZE_PX
    ) -> None:
        self.rng = rng = np.random.default_rng(seed)
        self.tier, self.size_px = TIERS[tier], size_px
        self.close_ups = 0.7 * self.tier.untidiness
        self.board = finished_board(rng, starting_dots)
        style, pencil = (
            str(rng.choice(self.tier.dot_styles)),
            marks.pencil(rng, faintest=0.9 - 0.45 * self.tier.untidiness),
        )
        self.habits = Habits(
            (pencil, pencil if rng.random() < 0.5 else marks.pen(rng)),
            (style, style),
            dot_size=rng.uniform(0.2, 0.8),
            untidiness=self.tier.untidiness * rng.uniform(0.6, 1),
            letters=rng.random() < 0.4 and tier != "tidy",
        )
        ruling, table = str(rng.choice(self.tier.rulings)), str(rng.choice(self.tier.tables))
        self.page = Page(ruling, table, rng.uniform(0.2, 0.5), seed=seed, texture_seed=seed)

    def ink_by_turn(self, board: Board | None = None) -> list[Ink]:
        """All ink on the page before the first move and after each."""
        return Hand(self.rng, self.habits, board or self.board).by_turn()

    def lay_on(self, real: RealPage) -> None:
        """Play a new game on the blank part of this page, beside its handwriting."""
        middle_px, side_px = real.blank_square()
        px_per_mm = min(PX_PER_MM, side_px / BLANK_MM)
        side_mm = min(0.92 * side_px / px_per_mm, 170)
        board = play_out(
            self.rng, starting_board(self.rng, len(self.board.starting_dots), (side_mm, side_mm))
        )
        self.board = board.moved(1.0, middle_px / px_per_mm - side_mm / 2)
        height, width = (side / px_per_mm for side in real.pixels.shape[:2])
        self.page = Page(
            table=self.page.table, seed=self.page.seed, size_mm=(width, height), real=real.pixels
        )

    def shots(
        self, *, fouls: tuple[str, ...] | None = None, mishaps: tuple[str, ...] | None = None
    ) -> Iterator[Shot]:
        for moment in self.moments(fouls=fouls, mishaps=mishaps):
            shot = self.shoot(moment.ink, moment.verdict, moment.board, moment.cause, moment.foul_mm)
            yield replace(shot, close_call=moment.close_call)

    def moments(
        self, *, fouls: tuple[str, ...] | None = None, mishaps: tuple[str, ...] | None = None
    ) -> Iterator[Moment]:
        """The whole game, with these fouls and bad photos as early as they fit; by default a random few."""
        rng = self.rng
        waiting = [str(rng.choice(FOULS)), str(rng.choice(CLOSE_FOULS))] if fouls is None else list(fouls)
        accidents = list(rng.choice(MISHAPS, 1) if mishaps is None else mishaps)
        hand = Hand(rng, self.habits, self.board)
        ink = hand.starting_dots()
        yield Moment(ink, "start", self.board.rewound(0))
        for count, turn in enumerate(self.board.turns):
            board = self.board.rewound(count)
            if waiting and count >= 2 and (foul := self._foul(hand, board, ink, waiting[0])):
                name = waiting.pop(0)
                yield Moment(
                    ink + foul, "illegal", board, name.split()[-1], foul.lines[0].path, name in CLOSE_FOULS
                )
                ink = self._erased(foul, count) + ink
            if (move := self._legal(hand, board, ink, turn)) is None:
                return
            ink += move
            if accidents and count >= 3:
                yield Moment(ink, "unresolved", board.after(turn), str(accidents.pop(0)))
            yield Moment(ink, "legal", board.after(turn))

    def _legal(self, hand: Hand, board: Board, ink: Ink, turn: Turn) -> Ink | None:
        """The move, drawn so that it plainly touches nothing and leaves room for the later ones."""
        later = self.board.turns[len(board.turns) + 1 :]
        planned = Ink(
            lines=[Curve(each.path, 0.5) for each in later], dots=[(each.new_dots[0], 1.0) for each in later]
        )
        for attempt in range(TRIES):
            call = "apart" if not attempt and self.rng.random() < NEAR_MISSES else ""
            move, others = hand.turn(board, turn, call, ink), ink + planned if call else ink
            if not contacts_of(others + move, len(others.lines)) and _clear_of_dots(move, others):
                return move
        return None

    def _foul(self, hand: Hand, board: Board, ink: Ink, name: str) -> Ink | None:
        """Ink that plainly commits this foul and no other."""
        kind = name.split()[-1]
        for _ in range(TRIES if name in CLOSE_FOULS else 2):
            turn = random_turn(self.rng, board) if name in CLOSE_FOULS else foul_turn(self.rng, board, name)
            if turn is None:
                return None
            foul = hand.unplanned(board, turn).turn(board, turn, kind if name in CLOSE_FOULS else "", ink)
            met = contacts_of(ink + foul, len(ink.lines))
            found = (bool(met.crossings), bool(met.overlaps), bool(met.debatable))
            if found == (kind == "crossing", kind == "overlap", False) and (
                name in FOULS or _clear_of_dots(foul, ink)
            ):
                return foul
        return None

    def _erased(self, foul: Ink, moves_played: int) -> Ink:
        """Scribbled out by a player with a pen, where there is room. Otherwise rubbed out."""
        tool, path = self.habits.tools[moves_played % 2], foul.lines[0].path
        crowded = (
            np.array([distances(ink_points(self.board), point).min() for point in path[::4]])
            < SCRIBBLE_ROOM_MM
        )
        on_its_curve = all(distances(path, centre).min() < radius for centre, radius in foul.dots)
        if tool.tint in marks.PEN_TINTS and on_its_curve and crowded[8:-8].sum() < 3 * SCRIBBLE_ROOM_MM:
            return scribbling.scribbled_out(self.rng, foul, tool)
        return foul.erased(self.rng)

    def shoot(
        self, ink: Ink, verdict: str, board: Board, cause: str = "", also_mm: Points | None = None
    ) -> Shot:
        rng = self.rng
        subject = np.vstack([ink_points(self.board), *([] if also_mm is None else [also_mm])])
        camera, exposure = self.camera(subject), self.exposure()
        things: tuple[Thing, ...] = ()
        if cause == "blurred":
            exposure = replace(exposure, blur_px=rng.uniform(1.6, 3) * camera.px_per_mm(board.dots[0]))
        elif cause == "covered":
            things = (hand_over(rng, board.dots[-1]),)
        elif cause == "cropped":
            shifted = np.eye(3)
            shifted[0, 2] = -np.median(camera.to_photo(ink_points(board))[:, 0])
            camera = replace(camera, homography=shifted @ camera.homography)
        elif rng.random() < 0.4 * self.tier.untidiness:
            away = heading(rng.uniform(0, 7))
            things = (pencil_lying(rng, subject[(subject @ away).argmax()] + 20 * away, away),)
        return Shot(photograph(rng, self.page, ink, camera, exposure, things), verdict, board, camera, cause)

    def camera(self, subject_mm: Points) -> Camera:
        """The whole page, or at times a close-up of the subject."""
        rng = self.rng
        tilt_deg = rng.uniform(0, self.tier.tilt_deg)
        if self.page.real is not None:
            return frame(rng, subject_mm, self.size_px, tilt_deg=tilt_deg, fill=rng.uniform(0.35, 0.85))
        if rng.random() < self.close_ups:
            return frame(rng, subject_mm, self.size_px, tilt_deg=tilt_deg, fill=rng.uniform(0.6, 0.85))
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * np.array(self.page.size_mm)
        views = [frame(rng, corners, self.size_px, tilt_deg=tilt_deg, fill=0.95) for _ in range(4)]
        return max(views, key=lambda view: view.px_per_mm(corners.mean(0)))

    def exposure(self) -> Exposure:
        rng, tier = self.rng, self.tier
        return Exposure(
            brightness=rng.uniform(1 - 0.45 * tier.untidiness, 1),
            shadow=tier.shadow * rng.uniform(0.5, 1) * (rng.random() < 0.6),
            blur_px=rng.uniform(0.5, tier.blur_px),
            noise=rng.uniform(1, tier.noise),
        )
