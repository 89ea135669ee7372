"""Puts photos in order by what they show, where their names and times do not: a drawing only grows."""

from sprouts_scan.game.ruling import Ruling, Verdict
from sprouts_scan.series.run import Run, Watcher
from sprouts_scan.sources.pages import Page


def in_order_of_growth(run: Run, watch: Watcher) -> Run | None:
    """The same pages judged in another order, if they do not fit in this one and do in that.

    The other order must accept every page that shows a legal position, and must see more moves being
    made. Otherwise a move that was rubbed out would pass for a photo out of turn.
    """
    counts = [_moves_on(page, ruling, run) for page, ruling in zip(run.pages, run.rulings, strict=True)]
    known = [count for count in counts if count is not None]
    if known == sorted(known):
        return None
    # A foul or a bad photo stays behind the one before it. Where names roll over, that is the last.
    ranks, rank = {}, known[-1]
    for page, count in zip(run.pages, counts, strict=True):
        ranks[page] = rank = rank if count is None else count
    must_fit = {page for page, count in zip(run.pages, counts, strict=True) if count is not None}
    other = run.again()
    for page in watch(sorted(run.pages, key=ranks.__getitem__)):
        if not other.judge(page).verdict.accepted and page in must_fit:
            return None
    return other if _photos_of_moves(other) > _photos_of_moves(run) else None


def _moves_on(page: Page, ruling: Ruling, run: Run) -> int | None:
    position = (
        ruling.drawing.position if ruling.verdict.accepted and ruling.drawing else run.position_alone(page)
    )
    return position.moves_played if position else None


def _photos_of_moves(run: Run) -> int:
    return sum(ruling.verdict is Verdict.LEGAL for ruling in run.rulings)
