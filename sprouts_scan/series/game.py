"""Rules on the photos of one game, from a folder or as they were named."""

from collections.abc import Sequence
from dataclasses import dataclass

from sprouts_scan.errors import InputError
from sprouts_scan.game.edits import Edit
from sprouts_scan.game.ruling import Verdict
from sprouts_scan.referee.referee import Referee
from sprouts_scan.series import resuming
from sprouts_scan.series.next_game import set_aside_next_game
from sprouts_scan.series.ordering import in_order_of_growth
from sprouts_scan.series.run import Run, Watcher
from sprouts_scan.sources.folders import Skipped
from sprouts_scan.sources.pages import Page


@dataclass(frozen=True)
class JudgedSeries:
    """`held` pages were in the record already. `next_game` names the first photo of another game."""

    run: Run
    held: list[Page]
    skipped: list[Skipped]
    reordered: bool
    next_game: str | None


def judge_series(
    start: Referee,
    pages: Sequence[Page],
    *,
    has_folder: bool,
    may_reorder: bool,
    watch: Watcher,
    edits: Sequence[Edit] = (),
) -> JudgedSeries:
    """The order of a folder is only a guess. `may_reorder` says that no file was named beside it.

    `edits` correct the last page.
    """
    held = (resuming.held_in_folder if has_folder else resuming.held_of_named)(pages, start.rulings)
    older = resuming.before_last_accepted(pages, start.rulings) if has_folder else []
    new = [page for page in pages if page not in held]
    run, skipped = Run(start), []
    for page in watch(new):
        try:
            ruling = run.judge(page, is_last=page is pages[-1])
        except InputError as error:
            run.error = error
            break
        # Judged against a later position, an old photo would be a false foul. One that adds a move is not old.
        if page in older and len(run.pages) == 1 and ruling.verdict is not Verdict.LEGAL:
            run.undo()
            reason = "comes before the record's last position and adds no move to it."
            skipped.append(Skipped(page.path, f"{page.titled(page.path.name)} {reason}"))
    better = in_order_of_growth(run, watch) if has_folder and may_reorder else None
    run = better or run
    if edits and not run.error:
        if run.pages[-1:] != [pages[-1]]:
            raise InputError(
                "bad_option", f"{pages[-1].path} is not the game's last photo, so it takes no edits."
            )
        run.undo()
        run.judge(pages[-1], is_last=True, edits=edits)
    return JudgedSeries(run, held, skipped, better is not None, set_aside_next_game(run))
