"""The whole kit: the game sheet, then the rules and the degree record.

The later pages have no picture of a game and nothing round, so that a photo of them shows no play.
"""

from collections.abc import Sequence

from sprouts_scan.game.sentences import counted
from sprouts_scan.kit.game_sheet import draw_game_sheet, draw_number
from sprouts_scan.kit.pen import BOLD, DISPLAY, GREEN, GREY, INK, RULE, WASH, WHITE, Pen
from sprouts_scan.rules.labels import label_of
from sprouts_scan.rules.position import MAX_DEGREE, Player
from sprouts_scan.vision.kit_layout import Layout

_MARGIN_MM = 20.0
_GUTTER_MM = 10.0
_ROW_MM = 8.5
_MIN_ROW_MM = 6.5
_TICK_BOX_MM = 4.0

_RULES = (
    (
        "Draw a curve",
        "On your turn, join two dots with one unbroken curve, or lead it from a dot back to that same dot.",
    ),
    (
        "Add a dot",
        "Put exactly one new dot somewhere along the curve you have just drawn, never on an older line.",
    ),
    (
        "Keep clear",
        "Your curve must not cross or touch any line, not even itself, and must not run through a dot.",
    ),
    (
        "Three lines at most",
        "A dot with three lines is used up. A new dot starts with two, and a loop adds two to its dot.",
    ),
    (
        "The last move wins",
        "Take turns. Whoever cannot draw a curve loses, or wins if you agreed to play mis\u00e8re.",
    ),
    (
        "Ask first",
        "You may check a route before you draw it. "
        "If you both see a foul before the next move begins, rub it out and redraw.",
    ),
    (
        "Never guess",
        "If the sheet is too crowded to judge, the round is unresolved: nobody wins. Take a new sheet.",
    ),
    ("Change over", "Whoever went second in this round goes first in the next."),
)
_RECORD_HELP = (
    "After each move, write down the two dots that were joined and tick a box for each of them: two boxes "
    "for a loop. The new dot's first two lines are filled in already."
)


def printed(layout: Layout, numbers: Sequence[int | None], *, rules: bool) -> bytes:
    """A game sheet for each number. None stands for a sheet without one."""
    pen = Pen(layout.size_mm, f"Sprouts kit, {counted(layout.starting_dots, 'dot')}")
    (sheet,) = pen.masters(lambda: draw_game_sheet(pen, layout, numbered=any(numbers)))
    later_pages = pen.masters(lambda: _degree_record(pen, layout, _rules(pen, layout))) if rules else []
    for number in numbers:
        pen.stamp(sheet)
        if number:
            draw_number(pen, layout, number)
        pen.end_page()
        for page in later_pages:
            pen.stamp(page)
            pen.end_page()
    return pen.finished()


def _heading(pen: Pen, layout: Layout, y: float, words: str) -> float:
    pen.text(_MARGIN_MM, y, words, 20, font=DISPLAY, colour=GREEN)
    pen.line(_MARGIN_MM, y + 3, layout.size_mm[0] - 2 * _MARGIN_MM, colour=GREEN)
    return y + 10


def _columns(layout: Layout) -> tuple[tuple[float, float], float]:
    """The left edges of the page's two columns, and their width."""
    width = (layout.size_mm[0] - 2 * _MARGIN_MM - _GUTTER_MM) / 2
    return (_MARGIN_MM, _MARGIN_MM + width + _GUTTER_MM), width


def _rules(pen: Pen, layout: Layout) -> float:
    """Returns where the next heading goes."""
    y, (lefts, width), rows = _heading(pen, layout, 24, "How to play") + 1, _columns(layout), len(_RULES) // 2
    for row in range(rows):
        bottoms = []
        for left, number in zip(lefts, (row, row + rows), strict=True):
            title, words = _RULES[number]
            pen.text(left, y + 1.8, str(number + 1), 17, font=DISPLAY, colour=GREEN)
            pen.text(left + 7, y, title, 10, font=BOLD)
            bottoms.append(pen.paragraph(left + 7, y + 4.8, width - 7, words, 9.5))
        y = max(bottoms) + 3
    dots = layout.starting_dots
    lasts = "2 moves" if dots == 1 else f"{2 * dots} to {3 * dots - 1} moves"
    pen.text(_MARGIN_MM, y + 1, f"A game from {counted(dots, 'dot')} lasts {lasts}.", 9.5, colour=GREY)
    return y + 16


def _degree_record(pen: Pen, layout: Layout, top: float) -> None:
    """One row for each dot that the longest game can have. A short table is printed for two rounds."""
    waiting = list(range(4 * layout.starting_dots - 1))
    lefts, width = _columns(layout)
    while waiting:
        y = _heading(pen, layout, top, "Degree record")
        y = pen.paragraph(_MARGIN_MM, y, layout.size_mm[0] - 2 * _MARGIN_MM, _RECORD_HELP, 9.5, GREY) + 1
        room = layout.size_mm[1] - 14 - y
        if waiting[0] == 0 and (row_mm := min(_ROW_MM, (room - 4) / (len(waiting) + 1))) >= _MIN_ROW_MM:
            for number, left in enumerate(lefts, 1):
                pen.text(left, y + 2, f"Round {number}", 10, font=BOLD)
                _table(pen, layout, (left, y + 4), (width, row_mm), waiting)
            return
        rows = min(int(room / _MIN_ROW_MM) - 1, (len(waiting) + 1) // 2)
        for left in lefts:
            _table(pen, layout, (left, y), (width, min(_ROW_MM, room / (rows + 1))), waiting[:rows])
            waiting = waiting[rows:]
        if waiting:
            pen.next_master()
            top = 24


def _table(
    pen: Pen, layout: Layout, corner: tuple[float, float], row_mm: tuple[float, float], dots: list[int]
) -> None:
    (left, y), (width, height) = corner, row_mm
    move_x, player_x, from_x, to_x, dot_x, lines_x = (
        left + width * s for s in (0.02, 0.16, 0.36, 0.5, 0.66, 0.78)
    )
    if dots:
        pen.boxes([(left, y, width, height)], WASH)
        titles = {
            "Move": move_x,
            "Player": player_x,
            "From": from_x,
            "To": to_x,
            "Dot": dot_x,
            "Lines": lines_x,
        }
        for title, x in titles.items():
            pen.text(x, y + height / 2 + 1, title, 8, font=BOLD, colour=GREEN)
    for dot in dots:
        y += height
        move, baseline = dot + 1 - layout.starting_dots, y + height / 2 + 1.2
        pen.text(move_x, baseline, str(move) if move > 0 else "start", 9, colour=INK if move > 0 else GREY)
        pen.text(dot_x, baseline, label_of(dot), 10, font=BOLD)
        if move > 0:
            pen.text(player_x, baseline, Player.of_move(move).value, 9, colour=GREY)
            for x in (from_x, to_x, 2 * to_x - from_x):
                pen.line(x - 1.5, y, 0, height)
        for line in range(MAX_DEGREE):
            box = (
                lines_x + line * (_TICK_BOX_MM + 1.5),
                y + (height - _TICK_BOX_MM) / 2,
                _TICK_BOX_MM,
                _TICK_BOX_MM,
            )
            pen.boxes([box], RULE if move > 0 and line < 2 else WHITE, RULE)
        pen.line(left, y + height, width)
