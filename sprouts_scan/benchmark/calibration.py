"""Calibrates the margin for declining, by grading the same photos at a ladder of margins."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from sprouts_scan.benchmark.accuracy import grade_strictly, leaves_behind
from sprouts_scan.game.ruling import Ruling
from sprouts_scan.referee.decision import at_margin
from sprouts_scan.referee.referee import Referee
from sprouts_scan.simulator.scoring import Grade
from sprouts_scan.simulator.sequences import Shot
from sprouts_scan.sources.photo import Photo, as_photo

# In log-odds.
MARGINS = (0.0, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 5.0)
# Wider margins err less, but a referee that declines more than this share of the readable photos is a nuisance.
MOST_DECLINED_SHARE = 0.05


def grades_by_margin(shots: Iterable[Shot]) -> Iterator[dict[float, Grade]]:
    """For each readable photo. The game goes on by the shipped margin, so that every margin sees the same past.

    It ends at its first wrong ruling, since no margin could mend those that follow from it.
    """
    referee, behind = Referee(), False
    for shot in shots:
        photo = as_photo(shot.jpeg)
        if shot.verdict != "unresolved":
            grades, grade = {}, Grade.UNRESOLVED
            # What stands at one margin stands at the narrower ones.
            for margin in reversed(MARGINS):
                if grade is Grade.UNRESOLVED:
                    grade = grade_strictly(_tried(referee, photo, margin), shot, behind=behind)
                grades[margin] = grade
            yield grades
        if (grade := grade_strictly(referee.judge(photo), shot, behind=behind)) is Grade.WRONG:
            return
        behind = leaves_behind(shot, grade, behind=behind)


def _tried(referee: Referee, photo: Photo, margin: float) -> Ruling:
    with at_margin(margin):
        return Referee(rulings=referee.rulings).judge(photo)


def calibrated_margin(grades: Mapping[float, Counter[Grade]]) -> float | None:
    """The widest that declines few enough photos, if any does."""
    return max(
        (
            margin
            for margin, counts in grades.items()
            if counts[Grade.UNRESOLVED] <= MOST_DECLINED_SHARE * counts.total()
        ),
        default=None,
    )
