"""Referees and scans simulated games, and grades the rulings strictly against the simulator's truth."""

from collections import Counter
from collections.abc import Iterable, Iterator

from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.ruling import Ruling, ScannedGame, Verdict
from sprouts_scan.polyline import distances
from sprouts_scan.referee.referee import Referee
from sprouts_scan.referee.scanning import scan
from sprouts_scan.rules.embedding import embed
from sprouts_scan.rules.position import same_position
from sprouts_scan.simulator.real_pages import RealPage
from sprouts_scan.simulator.scoring import Grade, grade
from sprouts_scan.simulator.sequences import Shot, SimulatedGame, position_of
from sprouts_scan.simulator.snapshots import hasty_shot
from sprouts_scan.sources.photo import Photo

STARTING_DOTS = (3, 3, 4, 2, 3, 5)


def fresh_game(tier: str, seed: int, page: RealPage | None = None) -> list[Shot]:
    game = SimulatedGame(seed, tier, STARTING_DOTS[seed % len(STARTING_DOTS)])
    if page:
        game.lay_on(page)
    return list(game.shots())


def grade_strictly(said: Ruling | ScannedGame, shot: Shot, *, behind: bool = False) -> Grade:
    """Also wrong: a foul by another name or beside a move never made, and another order of lines round a dot."""
    truth = shot.truth() | ({"verdict": "legal"} if isinstance(said, ScannedGame) else {})
    mark = grade(said.to_json(), truth, behind=behind)
    if mark is not Grade.RIGHT or said.verdict is Verdict.UNRESOLVED or said.drawing is None:
        return mark
    if not shot.cause:
        return Grade.RIGHT if _same_map(said.drawing, shot) else Grade.WRONG
    named = shot.cause in {violation.code for violation in said.violations}
    invented = isinstance(said, Ruling) and said.moves and not behind
    return Grade.RIGHT if named and not invented else Grade.WRONG


def _same_map(drawing: Drawing, shot: Shot) -> bool:
    places = shot.camera.to_photo(shot.board.dots)
    true_dot = [int(distances(places, place).argmin()) for place in drawing.places]
    order = sorted(range(len(true_dot)), key=true_dot.__getitem__)
    read = embed(drawing.places[order], [(true_dot[a], true_dot[b], path) for a, b, path in drawing.curves])
    return same_position(read, position_of(shot.board))


def grade_referee(shots: Iterable[Shot]) -> Iterator[Grade]:
    """A grade for each photo in turn."""
    referee, behind = Referee(), False
    for shot in shots:
        yield (mark := grade_strictly(referee.judge(shot.jpeg), shot, behind=behind))
        behind = leaves_behind(shot, mark, behind=behind)


def leaves_behind(shot: Shot, mark: Grade, *, behind: bool) -> bool:
    """Whether the referee has moves to catch up with after this photo. A foul or a bad photo changes nothing."""
    return behind if shot.cause else mark is not Grade.RIGHT


def grade_scan(shot: Shot) -> Grade:
    """The photo alone, with nothing known about it. A false split counts as wrong unless it is flagged."""
    found = scan(shot.jpeg)
    if not found.games or found.split_guessed:
        return Grade.UNRESOLVED
    return grade_strictly(max(found.games, key=lambda game: len(game.drawing.dots)), shot)


def grade_hasty(seeds: Iterable[int]) -> Counter[Grade]:
    return Counter(grade_scan(hasty_shot(seed)) for seed in seeds)


def grade_no_game(page: RealPage) -> Grade:
    """A real page as it is. Reporting a game on it that cannot be read counts as unresolved."""
    found = scan(Photo("page", page.pixels, (page.pixels.shape[1], page.pixels.shape[0])))
    if any(game.verdict is not Verdict.UNRESOLVED for game in found.games):
        return Grade.WRONG
    return Grade.RIGHT if [doubt.code for doubt in found.doubts] == ["no_game"] else Grade.UNRESOLVED
