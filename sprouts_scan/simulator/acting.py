"""A simulated game as it is played: what the hands and the sheet do from one frame to the next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from sprouts_scan.polyline import Vector, heading
from sprouts_scan.simulator.marks import Mark
from sprouts_scan.simulator.sequences import Moment, SimulatedGame, ink_points
from sprouts_scan.simulator.sheet_in_play import SheetInPlay

PEN_MM_PER_S = 90.0
REACHING_S = 0.45
# A hand this far from the middle of the game is out of the picture.
AWAY_MM = 330.0
THINKING_S = (1.5, 3.0)
# A player stops for so long in the middle of a move, and a foul stays on the sheet for so long.
HESITATING_S = (1.5, 3.5)
FOUL_STANDS_S = 7.0
# What happens with a legal move, and in what share of them.
MANNERS = {
    "plain": 0.34,
    "half drawn": 0.1,
    "dot later": 0.1,
    "no pause": 0.12,
    "hand beside": 0.12,
    "hand on it": 0.08,
    "nudged": 0.08,
    "turned round": 0.06,
}
# A mark that is smaller than this is a dot or a letter.
CURVE_MM = 8.0


@dataclass(frozen=True, eq=False)
class Pose:
    """The pen's tip is on the page, in millimetres. The sheet is turned about the game's middle, and shifted."""

    tip_mm: Vector
    arm: Vector
    player: int
    turn_rad: float
    shift_mm: Vector


@dataclass
class Span:
    """The truth about one moment. It is `drawn_s`, then the hand is `clear_s` of the game, and a foul is `erased_s`."""

    moment: Moment
    began_s: float
    drawn_s: float = np.inf
    clear_s: float | None = None
    erased_s: float = np.inf


@dataclass
class Acting:
    """`spans` grows as the `poses` are taken. Without `manners`, each move gets one by chance."""

    game: SimulatedGame
    sheet: SheetInPlay
    fps: float
    fouls: tuple[str, ...]
    manners: Sequence[str] = ()
    spans: list[Span] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._rng, self._ink = self.game.rng, ink_points(self.game.board)
        self.middle_mm = (self._ink.min(0) + self._ink.max(0)) / 2
        self._side_rad, self._player = self._rng.uniform(0, 7), 0
        self._turn_rad, self._shift_mm, self._time_s = 0.0, np.zeros(2), 0.0
        self._tip_mm = self._away

    def poses(self) -> Iterator[Pose]:
        moments = list(self.game.moments(fouls=self.fouls, mishaps=()))
        for _ in self._play(moments):
            yield Pose(self._tip_mm, self._arm, self._player, self._turn_rad, self._shift_mm)
            self._time_s += 1 / self.fps

    @property
    def _arm(self) -> Vector:
        """The players sit opposite each other, however the sheet is turned."""
        return heading(self._side_rad + np.pi * self._player - self._turn_rad)

    @property
    def _away(self) -> Vector:
        return self.middle_mm + AWAY_MM * self._arm

    def _play(self, moments: list[Moment]) -> Iterator[None]:
        standing, manner = moments[0].ink.marks, "plain"
        self.sheet.show(standing)
        self.spans.append(Span(moments[0], 0, 0, 0))
        yield from self._wait(THINKING_S[0])
        chosen = chain(
            self.manners, iter(lambda: self._rng.choice(list(MANNERS), p=list(MANNERS.values())), None)
        )
        for at, moment in enumerate(moments[1:], 1):
            marks = moment.ink.marks
            old = marks[: marks.index(standing[-1]) + 1]
            if (foul := self.spans[-1]).moment.foul_mm is not None:
                yield from self._follow(self.sheet.erasing(foul.moment.foul_mm, old, PEN_MM_PER_S / self.fps))
                foul.erased_s = self._time_s
                yield from self._withdraw(self._rng.uniform(*THINKING_S))
            self._player = (len(moment.board.turns) - (moment.verdict == "legal")) % 2
            self._tip_mm = self._tip_mm if manner == "no pause" else self._away
            self.spans.append(span := Span(moment, self._time_s))
            if moment.verdict == "illegal":
                yield from self._draw(marks[len(old) :], "plain")
                yield from self._leave(span, FOUL_STANDS_S)
                standing = old
                continue
            manner = str(next(chosen))
            yield from self._draw(marks[len(old) :], manner)
            may_hurry = [later.verdict for later in moments[at + 1 : at + 2]] == ["legal"]
            manner = "plain" if manner == "no pause" and not may_hurry else manner
            yield from self._after(span, manner)
            standing = marks

    def _draw(self, marks: list[Mark], manner: str) -> Iterator[None]:
        first_small = next((m for m in marks[1:] if np.ptp(m.path, axis=0).max() < CURVE_MM), None)
        yield from self._glide(marks[0].path[0])
        for mark in marks:
            if manner == "dot later" and mark is first_small:
                yield from self._hesitate(mark.path[0])
            for place in self.sheet.drawing(mark, PEN_MM_PER_S / self.fps):
                self._tip_mm = place
                yield
                if manner == "half drawn" and np.hypot(*(place - mark.path[len(mark.path) // 2])) < CURVE_MM:
                    manner = "plain"
                    yield from self._hesitate(place)
        self.spans[-1].drawn_s = self._time_s

    def _after(self, span: Span, manner: str) -> Iterator[None]:
        thinking_s = self._rng.uniform(*THINKING_S)
        if manner == "no pause":
            return
        if manner == "hand beside":
            yield from self._glide(self._ink[(self._ink @ self._arm).argmax()] + 25 * self._arm)
            span.clear_s = self._time_s
            yield from self._wait(thinking_s)
            yield from self._glide(self._away)
        elif manner == "hand on it":
            yield from self._wait(2 * thinking_s)
            yield from self._leave(span, thinking_s)
        else:
            yield from self._leave(span, thinking_s)
        if manner in ("nudged", "turned round"):
            yield from self._move_sheet(np.pi * (manner == "turned round") + self._rng.normal(0, 0.08))

    def _leave(self, span: Span, for_s: float) -> Iterator[None]:
        span.clear_s = self._time_s + REACHING_S
        yield from self._withdraw(for_s)

    def _withdraw(self, for_s: float) -> Iterator[None]:
        yield from self._glide(self._away)
        yield from self._wait(for_s)

    def _hesitate(self, back_to_mm: Vector) -> Iterator[None]:
        yield from self._withdraw(self._rng.uniform(*HESITATING_S))
        yield from self._glide(back_to_mm)

    def _move_sheet(self, by_rad: float) -> Iterator[None]:
        count = round(self.fps * (0.4 + abs(by_rad) / 3))
        turns = np.linspace(self._turn_rad, self._turn_rad + by_rad, count)
        shifts = np.linspace(self._shift_mm, self._rng.normal(0, 5, 2), count)
        for self._turn_rad, self._shift_mm in zip(turns, shifts, strict=True):
            self._tip_mm = self.middle_mm + 100 * self._arm
            yield
        yield from self._withdraw(THINKING_S[0])

    def _glide(self, to_mm: Vector) -> Iterator[None]:
        return self._follow(iter(np.linspace(self._tip_mm, to_mm, round(REACHING_S * self.fps) + 1)[1:]))

    def _follow(self, places: Iterator[Vector]) -> Iterator[None]:
        for self._tip_mm in places:
            yield

    def _wait(self, for_s: float) -> Iterator[None]:
        """No hand keeps quite still."""
        return self._follow(iter(self._tip_mm + self._rng.normal(0, 0.2, (round(for_s * self.fps), 2))))
